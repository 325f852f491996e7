"""TF Serving's gRPC services, in front of a ModelService."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest
from tensorflow_serving.apis.predict_pb2 import PredictRequest, PredictResponse

from ...schema.errors import InputError
from ...schema.serving_contract import MODEL_NAME, REQUEST_BYTES
from ..status import ServingError
from ..tensors import to_proto
from .admission import Admission, Ticket
from .grpc_reading import MessageReader
from .inference import Columns, size_of
from .model_service import ModelService, PredictCall
from .protobuf_parsing import parse_message

type Method = Callable[[Ticket, bytes], Awaitable[bytes]]

_OPTIONS = {
    # With gRPC's default, a second server would quietly share a busy port.
    "grpc.so_reuseport": 0,
    "grpc.max_receive_message_length": REQUEST_BYTES,
    # Otherwise the window grows, and a call that waits for its turn can send megabytes meanwhile.
    "grpc.http2.bdp_probe": 0,
    "grpc.max_allowed_incoming_connections": 8192,
    "grpc.server_handshake_timeout_ms": 10_000,
    # The only way to let go of a reply that is never read. Clients reconnect by themselves, and lose no call.
    "grpc.max_connection_age_ms": 300_000,
    "grpc.max_connection_age_grace_ms": 600_000,
}


def grpc_server(service: ModelService, admission: Admission) -> grpc.aio.Server:
    """Any other method is answered UNIMPLEMENTED."""
    predictions, probes = (partial(_handler, admission, MessageReader()) for _ in range(2))
    services = {
        "tensorflow.serving.PredictionService": {
            "Predict": predictions(partial(_predict, service)),
            "GetModelMetadata": probes(partial(_look_up, service.metadata, GetModelMetadataRequest)),
        },
        "tensorflow.serving.ModelService": {
            "GetModelStatus": probes(partial(_look_up, service.status, GetModelStatusRequest))
        },
    }
    handlers = [grpc.method_handlers_generic_handler(name, methods) for name, methods in services.items()]
    return grpc.aio.server(handlers=handlers, options=list(_OPTIONS.items()))


def _handler(admission: Admission, reader: MessageReader, method: Method) -> grpc.RpcMethodHandler:
    """On the wire, a unary call is a stream of one message. Taken as a stream, it is not read until we ask."""

    async def handle(_: object, context: grpc.aio.ServicerContext) -> None:
        try:
            with Ticket(admission) as ticket:
                ticket.hold(len(message := await reader.read(context)))
                ticket.hold_reply(len(reply := await method(ticket, message)))
                await context.write(reply)
        except ServingError as error:
            context.set_code(error.code)
            context.set_details(error.message)

    return grpc.stream_stream_rpc_method_handler(handle)


async def _predict(service: ModelService, ticket: Ticket, message: bytes) -> bytes:
    prediction = await ticket.convert(len(message), lambda: service.prediction(_parsed(PredictRequest, message)))
    outputs = await prediction.outputs(ticket)
    return await ticket.convert(size_of(outputs), _response, prediction, outputs)


def _response(prediction: PredictCall, outputs: Columns) -> bytes:
    spec = {"name": MODEL_NAME, "version": {"value": prediction.model.version}, "signature_name": prediction.signature}
    tensors = {name: to_proto(column) for name, column in outputs.items()}
    return PredictResponse(model_spec=spec, outputs=tensors).SerializeToString()


async def _look_up(method: Callable[[Any], Any], request_type: Any, ticket: Ticket, message: bytes) -> bytes:
    return await ticket.convert(len(message), lambda: method(_parsed(request_type, message)).SerializeToString())


def _parsed(request_type: Any, message: bytes) -> Any:
    try:
        return parse_message(request_type, message)
    except InputError as error:
        raise ServingError.invalid(str(error)) from None
    except DecodeError:
        raise ServingError(grpc.StatusCode.INTERNAL, f"the message is not a {request_type.__name__}") from None
