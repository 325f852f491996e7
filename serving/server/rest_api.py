"""TF Serving's REST API and `/v1/understand`, in front of a ModelService."""

import re
from typing import Any

from aiohttp import web
from google.protobuf.json_format import MessageToDict
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest, SignatureDefMap
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest
from tensorflow_serving.apis.model_pb2 import ModelSpec
from tensorflow_serving.apis.predict_pb2 import PredictRequest

from ...schema.serving_contract import MODEL_NAME
from ..status import ServingError
from . import rest_json
from .admission import Ticket
from .inference import size_of
from .model_service import SIGNATURE_FIELD, ModelService, PredictCall
from .understand import understand

_PATH = re.compile(
    r"/v1/models/(?P<name>[^/:]+)(?:/versions/(?P<version>[0-9]{1,18})|/labels/(?P<label>[^/:]+))?"
    r"(?P<action>:predict|/metadata|)",
    re.IGNORECASE,
)


async def rest_reply(service: ModelService, ticket: Ticket, request: web.BaseRequest, body: bytes) -> bytes:
    if (request.method, request.path) == ("POST", "/v1/understand"):
        return await understand(ticket, service.find(ModelSpec(name=MODEL_NAME)), body)
    if parts := _PATH.fullmatch(request.path):
        version = parts["version"] and {"value": int(parts["version"])}
        spec = ModelSpec(name=parts["name"], version=version, version_label=parts["label"])
        match request.method, parts["action"]:
            case "POST", ":predict":
                prediction, in_rows = await ticket.convert(len(body), _prediction, service, spec, body)
                outputs = await prediction.outputs(ticket)
                return await ticket.convert(size_of(outputs), rest_json.output_body, outputs, in_rows)
            case "GET", "/metadata":
                return rest_json.write_json(_metadata(service, spec))
            case "GET", "":
                return rest_json.write_json(_as_json(service.status(GetModelStatusRequest(model_spec=spec))))
    raise ServingError.invalid(f"Malformed request: {request.method} {request.path}")


def _prediction(service: ModelService, spec: ModelSpec, body: bytes) -> tuple[PredictCall, bool]:
    document = rest_json.parse_body(body)
    spec.signature_name = document[rest_json.SIGNATURE]
    request = PredictRequest(model_spec=spec, inputs=rest_json.input_tensors(document, service.input_types(spec)))
    return service.prediction(request), rest_json.ROWS in document


def _metadata(service: ModelService, spec: ModelSpec) -> dict[str, Any]:
    response = service.metadata(GetModelMetadataRequest(model_spec=spec, metadata_field=[SIGNATURE_FIELD]))
    signatures = SignatureDefMap.FromString(response.metadata[SIGNATURE_FIELD].value)
    return {"model_spec": _as_json(response.model_spec), "metadata": {SIGNATURE_FIELD: _as_json(signatures)}}


def _as_json(message: Any) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
