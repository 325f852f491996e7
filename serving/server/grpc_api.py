"""TF Serving's gRPC services, in front of a ModelService."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from tensorflow_serving.apis import model_service_pb2_grpc, prediction_service_pb2_grpc

from ...schema.serving_contract import REQUEST_BYTES
from ..status import ServingError
from .model_service import ModelService


class _Servicer(prediction_service_pb2_grpc.PredictionServiceServicer, model_service_pb2_grpc.ModelServiceServicer):
    """The base classes answer UNIMPLEMENTED to every other method."""

    def __init__(self, service: ModelService) -> None:
        self.Predict = _handler(service.predict)
        self.GetModelMetadata = _handler(service.metadata)
        self.GetModelStatus = _handler(service.status)


def grpc_server(service: ModelService, workers: ThreadPoolExecutor) -> grpc.Server:
    # With gRPC's default, a second server would quietly share a busy port.
    options = [("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", REQUEST_BYTES)]
    server, servicer = grpc.server(workers, options=options), _Servicer(service)
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(servicer, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(servicer, server)
    return server


def _handler(method: Callable[[Any], Any]) -> Callable[[Any, grpc.ServicerContext], Any]:
    def handle(request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return method(request)
        except ServingError as error:
            context.abort(error.code, error.message)

    return handle
