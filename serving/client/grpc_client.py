"""A gRPC client for TF Serving and `misheard serve`."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import grpc
import numpy as np
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, ModelVersionStatus
from tensorflow_serving.apis.model_service_pb2_grpc import ModelServiceStub
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from ...schema import limits, signatures
from ...schema.answer import Answer
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.serving_contract import MODEL_NAME, REQUEST_BYTES
from ...schema.signatures import answers_from, inputs_for
from ..batching import answer_in_batches
from ..request_lines import with_values
from ..status import ServingError
from ..tensors import to_array, to_proto
from .heard import request_from

_ADDRESS = re.compile(r"(?:\[[^\s\]]+\]|[^\s:/]+):([0-9]{1,5})")
_MOST_RETRIES = 4  # gRPC's own limit
_LONGEST_TIMEOUT = 86_400


class Client:
    """One client serves any number of threads. Bad input raises InputError, and a failed call ServingError.

    `timeout` is the deadline, in seconds, of each call to the server with its retries. Only UNAVAILABLE is retried.
    `tls` is True for gRPC's default root certificates, or credentials from `grpc.ssl_channel_credentials`.
    """

    def __init__(
        self,
        address: str,
        *,
        version: int | None = None,
        timeout: float = 10.0,
        retries: int = 3,
        tls: bool | grpc.ChannelCredentials = False,
        model_name: str = MODEL_NAME,
    ) -> None:
        if not (parts := _ADDRESS.fullmatch(address)) or not 0 < int(parts[1]) < 1 << 16:
            raise InputError(f"a server's address is HOST:PORT, such as 127.0.0.1:8500, not {address!r}")
        if not 0 < timeout <= _LONGEST_TIMEOUT:
            raise InputError(f"the timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds, not {timeout}")
        if retries not in range(_MOST_RETRIES + 1):
            raise InputError(f"retries must be 0 to {_MOST_RETRIES}, not {retries}")
        if version is not None and not 0 <= version < 1 << 63:
            raise InputError(f"{version} is not a version's number")
        self._address, self._timeout, self._model_name = address, timeout, model_name
        self._pin = {} if version is None else {"version": {"value": version}}
        if tls:
            credentials = grpc.ssl_channel_credentials() if tls is True else tls
            self._channel = grpc.secure_channel(address, credentials, _channel_options(retries))
        else:
            self._channel = grpc.insecure_channel(address, _channel_options(retries))
        self._predictions, self._models = PredictionServiceStub(self._channel), ModelServiceStub(self._channel)

    def predict(self, heard: object, values: Mapping[str, Sequence[str]] | None = None) -> Answer:
        """`heard` is a text, a list of texts or (text, confidence) pairs, best first, or a vendor's response.

        `values` are the caller's own, by slot, such as contacts.
        """
        return self.predict_batch([with_values(request_from(heard), values) if values else heard])[0]

    def predict_batch(self, utterances: Iterable[object]) -> list[Answer]:
        """Any number of what `predict` takes, answered in order. All are checked before any is sent."""
        if isinstance(utterances, str | bytes | Mapping):
            raise InputError("predict_batch takes a list of utterances; for one, use predict")
        return answer_in_batches([_cut(request_from(heard)) for heard in utterances], self._answer)

    def versions(self) -> list[int]:
        """Those that the server has ready, oldest first."""
        response = self._call(self._models.GetModelStatus, GetModelStatusRequest(model_spec={"name": self._model_name}))
        return sorted(
            status.version for status in response.model_version_status if status.state == ModelVersionStatus.AVAILABLE
        )

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answer(self, requests: Sequence[Request]) -> list[Answer]:
        (signature, inputs), types = inputs_for(requests), {signatures.CONFIDENCES_INPUT: np.float32}
        request = PredictRequest(
            model_spec={"name": self._model_name, "signature_name": signature, **self._pin},
            inputs={name: to_proto(np.array(rows, types.get(name, object))) for name, rows in inputs.items()},
        )
        response = self._call(self._predictions.Predict, request)
        outputs: dict[str, Any] = {name: to_array(tensor) for name, tensor in response.outputs.items()}
        return answers_from(outputs)

    def _call(self, method: Callable[..., Any], request: object) -> Any:
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            raise ServingError(error.code(), f"{self._address}: {error.details()}") from None


def _cut(request: Request) -> Request:
    """The model reads no further. One character more lets it report the cut."""
    return Request(
        tuple((text[: limits.TEXT_CHARACTERS + 1], score) for text, score in request.hypotheses), request.values
    )


def _channel_options(retries: int) -> list[tuple[str, Any]]:
    policy = {
        "maxAttempts": retries + 1,
        "initialBackoff": "0.2s",
        "maxBackoff": "2s",
        "backoffMultiplier": 2,
        "retryableStatusCodes": ["UNAVAILABLE"],
    }
    return [
        (
            "grpc.service_config",
            json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": policy}] if retries else []}),
        ),
        ("grpc.service_config_disable_resolution", 1),
        # A request that outgrows this buffer is not retried.
        ("grpc.per_rpc_retry_buffer_size", REQUEST_BYTES),
        # By default, gRPC may wait two minutes before it looks for a restarted server.
        ("grpc.initial_reconnect_backoff_ms", 200),
        ("grpc.max_reconnect_backoff_ms", 1000),
    ]
