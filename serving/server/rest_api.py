"""TF Serving's REST API, in front of a ModelService."""

import asyncio
import json
import re
from concurrent.futures import Executor
from typing import Any

from aiohttp import web
from google.protobuf.json_format import MessageToDict
from grpc import StatusCode
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest, SignatureDefMap
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest
from tensorflow_serving.apis.model_pb2 import ModelSpec
from tensorflow_serving.apis.predict_pb2 import PredictRequest

from ...schema.serving_contract import REQUEST_BYTES
from ..status import ServingError
from . import rest_json
from .model_service import SIGNATURE_FIELD, ModelService

_PATH = re.compile(
    r"/v1/models/(?P<name>[^/:]+)(?:/versions/(?P<version>[0-9]{1,18})|/labels/(?P<label>[^/:]+))?"
    r"(?P<action>:predict|/metadata|)",
    re.IGNORECASE,
)
_HTTP_STATUSES = {StatusCode.INVALID_ARGUMENT: 400, StatusCode.FAILED_PRECONDITION: 400, StatusCode.NOT_FOUND: 404}


def rest_application(service: ModelService, workers: Executor) -> web.Application:
    async def handle(request: web.Request) -> web.Response:
        try:
            body = await _read(request)
            loop = asyncio.get_running_loop()
            reply, status = (
                await loop.run_in_executor(workers, _reply, service, request.method, request.path, body),
                200,
            )
        except ServingError as error:
            reply, status = {"error": error.message}, _HTTP_STATUSES.get(error.code, 500)
        text = json.dumps(reply, ensure_ascii=False, default=bytes.decode) + "\n"
        return web.Response(body=text.encode(errors="replace"), status=status, content_type="application/json")

    application = web.Application(client_max_size=REQUEST_BYTES)
    application.router.add_route("*", "/v1/{rest:.*}", handle)
    return application


async def _read(request: web.Request) -> bytes:
    try:
        return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise ServingError.invalid(f"the body is larger than {REQUEST_BYTES} bytes") from None
    except (web.RequestPayloadError, ConnectionError):
        raise ServingError.invalid("the body is cut short, or not encoded as its headers say") from None


def _reply(service: ModelService, method: str, path: str, body: bytes) -> dict[str, Any]:
    if parts := _PATH.fullmatch(path):
        version = parts["version"] and {"value": int(parts["version"])}
        spec = ModelSpec(name=parts["name"], version=version, version_label=parts["label"])
        match method, parts["action"]:
            case "POST", ":predict":
                return _predict(service, spec, body)
            case "GET", "/metadata":
                return _metadata(service, spec)
            case "GET", "":
                return _as_json(service.status(GetModelStatusRequest(model_spec=spec)))
    raise ServingError.invalid(f"Malformed request: {method} {path}")


def _predict(service: ModelService, spec: ModelSpec, body: bytes) -> dict[str, Any]:
    document = rest_json.parse_body(body)
    spec.signature_name = document[rest_json.SIGNATURE]
    request = PredictRequest(model_spec=spec, inputs=rest_json.input_tensors(document, service.input_types(spec)))
    return rest_json.output_body(document, service.predict(request).outputs)


def _metadata(service: ModelService, spec: ModelSpec) -> dict[str, Any]:
    response = service.metadata(GetModelMetadataRequest(model_spec=spec, metadata_field=[SIGNATURE_FIELD]))
    signatures = SignatureDefMap.FromString(response.metadata[SIGNATURE_FIELD].value)
    return {"model_spec": _as_json(response.model_spec), "metadata": {SIGNATURE_FIELD: _as_json(signatures)}}


def _as_json(message: Any) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)
