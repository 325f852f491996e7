"""TF Serving's Predict, GetModelStatus and GetModelMetadata, with its statuses, apart from any transport."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from grpc import StatusCode
from tensorflow.core.framework.types_pb2 import DataType
from tensorflow_serving.apis.get_model_metadata_pb2 import (
    GetModelMetadataRequest,
    GetModelMetadataResponse,
    SignatureDefMap,
)
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, GetModelStatusResponse
from tensorflow_serving.apis.model_pb2 import ModelSpec
from tensorflow_serving.apis.predict_pb2 import PredictRequest, PredictResponse

from ...schema.serving_contract import MODEL_NAME, REQUEST_BYTES, REQUEST_ROWS
from ...schema.signatures import TEXT_SIGNATURE
from ..runtime.c_api import Session
from ..runtime.c_library import TensorFlowError
from ..status import ServingError
from ..tensors import to_array, to_proto
from .loaded_versions import LoadedVersions

SIGNATURE_FIELD = "signature_def"
_CODES = {code.value[0]: code for code in StatusCode}


class ModelService:
    """Each method raises ServingError for a request that TF Serving would refuse."""

    def __init__(self, versions: LoadedVersions) -> None:
        self._versions = versions

    def predict(self, request: PredictRequest) -> PredictResponse:
        version, session = self._find(_spec_of(request))
        name, signature = _signature(session, request.model_spec)
        inputs = _inputs(request.inputs, signature.inputs)
        wanted = list(request.output_filter or signature.outputs)
        if unknown := set(wanted) - set(signature.outputs):
            raise ServingError.invalid(f"output tensor alias not found in signature: {min(unknown)}")
        if len(set(wanted)) < len(wanted):
            raise ServingError.invalid("duplicate output tensor alias")
        try:
            outputs = session.run(name, inputs)
        except TensorFlowError as error:
            raise ServingError(_CODES[error.code], str(error)) from None
        return PredictResponse(
            model_spec={"name": MODEL_NAME, "version": {"value": version}, "signature_name": name},
            outputs={output: to_proto(outputs[output]) for output in wanted},
        )

    def status(self, request: GetModelStatusRequest) -> GetModelStatusResponse:
        spec, faults, loaded = _spec_of(request), self._versions.faults, self._versions.sessions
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

    def metadata(self, request: GetModelMetadataRequest) -> GetModelMetadataResponse:
        spec = _spec_of(request)
        if set(request.metadata_field) != {SIGNATURE_FIELD}:
            raise ServingError.invalid(
                f"GetModelMetadataRequest must specify the metadata_field {SIGNATURE_FIELD} only"
            )
        version, session = self._find(spec)
        signatures = SignatureDefMap()
        for name, signature in session.signatures.items():
            # The session's are TensorBoard's copy of the same message type.
            signatures.signature_def[name].ParseFromString(signature.SerializeToString())
        response = GetModelMetadataResponse(model_spec={"name": MODEL_NAME, "version": {"value": version}})
        response.metadata[SIGNATURE_FIELD].Pack(signatures)
        return response

    def input_types(self, spec: ModelSpec) -> dict[str, int]:
        _, signature = _signature(self._find(spec)[1], spec)
        return {name: info.dtype for name, info in signature.inputs.items()}

    def _find(self, spec: ModelSpec) -> tuple[int, Session]:
        if not spec.name:
            raise ServingError.invalid("ModelSpec has no name specified.")
        if spec.HasField("version_label"):
            raise ServingError.invalid(f"Unrecognized servable version label: {spec.version_label}")
        sessions, pinned = self._versions.sessions, spec.HasField("version")
        version = spec.version.value if pinned else max(sessions)
        if spec.name != MODEL_NAME or version not in sessions:
            wanted = f"Specific({spec.name}, {version})" if pinned else f"Latest({spec.name})"
            raise ServingError.not_found(f"Servable not found for request: {wanted}")
        return version, sessions[version]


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


def _inputs(given: Mapping[str, Any], expected: Mapping[str, Any]) -> dict[str, np.ndarray]:
    if set(given) != set(expected):
        raise ServingError.invalid(f"the signature's inputs are {sorted(expected)}, not {sorted(given)}")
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
    try:
        array = to_array(tensor)
    except ValueError:
        raise ServingError.invalid(f"tensor parsing error: {name}") from None
    # The last value given is repeated to fill the shape.
    if array.dtype == object and sum(map(len, array.flat)) > REQUEST_BYTES:
        raise ServingError(StatusCode.RESOURCE_EXHAUSTED, f"{name} is larger than {REQUEST_BYTES} bytes")
    return array
