"""TF Serving's Predict, GetModelStatus and GetModelMetadata, with its statuses, apart from any transport."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from grpc import StatusCode
from tensorflow.core.framework.types_pb2 import DataType
from tensorflow_serving.apis import get_model_metadata_pb2 as metadata_pb2
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, GetModelStatusResponse
from tensorflow_serving.apis.model_pb2 import ModelSpec
from tensorflow_serving.apis.predict_pb2 import PredictRequest

from ...schema.corpus.rows import shown
from ...schema.serving_contract import MODEL_NAME, REQUEST_BYTES, REQUEST_ROWS
from ...schema.signatures import RESOLVER_SIGNATURE, TEXT_SIGNATURE
from ..runtime.c_api import Session
from ..status import ServingError
from ..tensors import to_array
from .admission import Ticket
from .inference import Columns, infer, size_of
from .loaded_versions import LoadedModel, LoadedVersions

SIGNATURE_FIELD = "signature_def"


@dataclass(frozen=True)
class PredictCall:
    """A Predict request that has been checked against its signature."""

    model: LoadedModel
    signature: str
    inputs: Columns
    wanted: list[str]

    async def outputs(self, ticket: Ticket) -> Columns:
        if self.signature == RESOLVER_SIGNATURE:
            outputs = await ticket.compute(0, self.model.session.run, self.signature, self.inputs)
        else:
            outputs = await infer(ticket, self.model, self.signature, self.inputs)
        # Before they wait to be written out: a few bytes can ask for all the catalogues.
        ticket.hold_reply(size_of(wanted := {name: outputs[name] for name in self.wanted}))
        return wanted


class ModelService:
    """Each method raises ServingError for a request that TF Serving would refuse."""

    def __init__(self, versions: LoadedVersions) -> None:
        self._versions = versions

    def prediction(self, request: PredictRequest) -> PredictCall:
        model = self.find(_spec_of(request))
        name, signature = _signature(model.session, request.model_spec)
        wanted = list(request.output_filter or signature.outputs)
        if unknown := set(wanted) - set(signature.outputs):
            raise ServingError.invalid(f"output tensor alias not found in signature: {min(unknown)}")
        if len(set(wanted)) < len(wanted):
            raise ServingError.invalid("duplicate output tensor alias")
        return PredictCall(model, name, _inputs(request.inputs, signature.inputs), wanted)

    def status(self, request: GetModelStatusRequest) -> GetModelStatusResponse:
        spec, faults, loaded = _spec_of(request), self._versions.faults, self._versions.models
        versions = sorted({*faults, *loaded}, reverse=True) if spec.name == MODEL_NAME else []
        if spec.HasField("version"):
            if spec.version.value not in versions:
                raise ServingError.not_found(f"Could not find version {spec.version.value} of model {spec.name}")
            versions = [spec.version.value]
        if not versions:
            raise ServingError.not_found(f"Could not find any versions of model {spec.name}")
        response = GetModelStatusResponse()
        for version in versions:
            fault = "" if version in loaded else faults[version]
            health = {"error_code": "UNKNOWN" if fault else "OK", "error_message": fault}
            state = "AVAILABLE" if version in loaded else "END"
            response.model_version_status.add(version=version, state=state, status=health)
        return response

    def metadata(self, request: metadata_pb2.GetModelMetadataRequest) -> metadata_pb2.GetModelMetadataResponse:
        spec = _spec_of(request)
        if set(request.metadata_field) != {SIGNATURE_FIELD}:
            raise ServingError.invalid(f"the request must specify the metadata_field {SIGNATURE_FIELD} only")
        model = self.find(spec)
        signatures = metadata_pb2.SignatureDefMap()
        for name, signature in model.session.signatures.items():
            # The session's are TensorBoard's copy of the same message type.
            signatures.signature_def[name].ParseFromString(signature.SerializeToString())
        served = {"name": MODEL_NAME, "version": {"value": model.version}}
        response = metadata_pb2.GetModelMetadataResponse(model_spec=served)
        response.metadata[SIGNATURE_FIELD].Pack(signatures)
        return response

    def input_types(self, spec: ModelSpec) -> dict[str, int]:
        _, signature = _signature(self.find(spec).session, spec)
        return {name: info.dtype for name, info in signature.inputs.items()}

    def find(self, spec: ModelSpec) -> LoadedModel:
        if not spec.name:
            raise ServingError.invalid("ModelSpec has no name specified.")
        if spec.HasField("version_label"):
            raise ServingError.invalid(f"Unrecognized servable version label: {spec.version_label}")
        models, pinned = self._versions.models, spec.HasField("version")
        version = spec.version.value if pinned else max(models)
        if spec.name != MODEL_NAME or version not in models:
            wanted = f"Specific({spec.name}, {version})" if pinned else f"Latest({spec.name})"
            raise ServingError.not_found(f"Servable not found for request: {wanted}")
        return models[version]


def require_inputs(given: Iterable[str], expected: Collection[str]) -> None:
    known, found = f"the signature's inputs are {', '.join(sorted(expected))}", set()
    for name in given:
        if name not in expected:
            raise ServingError.invalid(f"unknown input {shown(name)}; {known}")
        found.add(name)
    if missing := set(expected) - found:
        raise ServingError.invalid(f"the input {shown(min(missing))} is missing; {known}")


def _spec_of(request: Any) -> ModelSpec:
    if not request.HasField("model_spec"):
        raise ServingError.invalid("Missing ModelSpec")
    return request.model_spec


def _signature(session: Session, spec: ModelSpec) -> tuple[str, Any]:
    name = spec.signature_name or TEXT_SIGNATURE
    if name not in session.signatures:
        raise ServingError(StatusCode.FAILED_PRECONDITION, f'Serving signature key "{name}" not found.')
    if not session.signatures[name].inputs:
        raise ServingError.invalid(f"Failed to get input map for signature: {name}")
    return name, session.signatures[name]


def _inputs(given: Mapping[str, Any], expected: Mapping[str, Any]) -> Columns:
    require_inputs(given, expected)
    arrays = {name: _input(name, given[name], info) for name, info in expected.items()}
    if len({len(array) for array in arrays.values()}) > 1:
        raise ServingError.invalid("input tensors must have equal 0th-dimension size")
    return arrays


def _input(name: str, tensor: Any, info: Any) -> np.ndarray:
    """The shape is checked first: a few bytes can describe a tensor that fills the memory."""
    if tensor.dtype != info.dtype:
        raise ServingError.invalid(f"{name} must be of type {DataType.Name(info.dtype)}")
    shape, expected = ([dim.size for dim in each.tensor_shape.dim] for each in (tensor, info))
    if not shape or shape[0] < 0 or shape[1:] != expected[1:]:
        raise ServingError.invalid(f"{name} must have the shape {expected}, not {shape}")
    if shape[0] > REQUEST_ROWS:
        raise ServingError.invalid(f"Task size {shape[0]} is larger than maximum input batch size {REQUEST_ROWS}")
    if max(len(tensor.string_val), len(tensor.float_val)) > math.prod(shape):
        raise ServingError.invalid(f"{name} has more values than its shape holds")
    try:
        array = to_array(tensor)
    except ValueError:
        raise ServingError.invalid(f"tensor parsing error: {name}") from None
    # The last value given is repeated to fill the shape.
    if array.dtype == object and sum(map(len, array.flat)) > REQUEST_BYTES:
        raise ServingError(StatusCode.RESOURCE_EXHAUSTED, f"{name} is larger than {REQUEST_BYTES} bytes")
    return array
