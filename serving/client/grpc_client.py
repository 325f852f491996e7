"""A gRPC client for TF Serving and `misheard serve`."""

import json
import re
import threading
from base64 import b64decode
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import grpc
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, ModelVersionStatus
from tensorflow_serving.apis.model_service_pb2_grpc import ModelServiceStub
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from ...resolution.knowledge import Knowledge
from ...resolution.resolver import Resolver
from ...schema import signatures
from ...schema.answer import Answer, Prediction
from ...schema.errors import InputError
from ...schema.request import Request
from ...schema.serving_contract import LOADED_VERSIONS, MODEL_NAME, REQUEST_BYTES
from ...schema.signatures import inputs_for, predictions_from
from ..batching import answer_in_batches
from ..status import ServingError
from ..tensors import as_arrays, to_array, to_proto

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
        self._resolvers, self._fetching = dict[str, Resolver](), threading.Lock()  # by model id, the newest last

    def predict(self, heard: object, values: Mapping[str, Sequence[str]] | None = None, **keys: Any) -> Answer:
        """`heard` is a text, a list of texts or (text, confidence) pairs, best first, or a recogniser's response.

        `values` are the caller's own, by slot, such as contacts. `keys` are a request's others: `now` and `context`.
        """
        return self.predict_batch([Request.parse(heard).with_keys({"values": values, **keys})])[0]

    def predict_batch(self, utterances: Iterable[object]) -> list[Answer]:
        """Any number of what `predict` takes, answered in order. All are checked before any is sent."""
        if isinstance(utterances, str | bytes | Mapping):
            raise InputError("predict_batch takes a list of utterances; for one, use predict")
        requests = list(map(Request.parse, utterances))
        for request in requests:
            self.check(request)
        return answer_in_batches(requests, self._answer)

    def check(self, request: Request) -> None:
        """Raises InputError if the request names a slot that the served model does not have."""
        if not (request.values or request.context.expects):
            return
        for known in list(self._resolvers.values())[-1:]:
            with suppress(InputError):  # a version pushed since may have the slot
                known.check(request)
                return
        if resolver := self._predicted([Request.of_text("")])[1]:
            resolver.check(request)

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
        predictions, resolver = self._predicted(requests)
        return list(map(resolver.resolve, requests, predictions)) if resolver else [it.answer for it in predictions]

    def _predicted(self, requests: Sequence[Request]) -> tuple[list[Prediction], Resolver | None]:
        """With the resolver of the version that answered. A model of 0.1.0 has none."""
        outputs, version = self._run(*inputs_for(requests), self._pin)
        predictions = predictions_from(outputs)
        if not (model_id := predictions[0].model_id):
            return predictions, None
        if (resolver := self._resolvers.get(model_id)) is None:
            with self._fetching:
                resolver = self._resolvers.get(model_id) or self._fetch_resolver(model_id, version)
        return predictions, resolver

    def _fetch_resolver(self, model_id: str, version: int) -> Resolver:
        inputs = {signatures.MODEL_ID_INPUT: [model_id.encode()]}
        outputs, _ = self._run(signatures.RESOLVER_SIGNATURE, inputs, {"version": {"value": version}})
        if not (stored := outputs[signatures.RESOLVER_OUTPUT][0]):
            raise ServingError(grpc.StatusCode.UNAVAILABLE, f"{self._address}: version {version} changed; try again")
        resolver = Resolver(Knowledge.from_bytes(b64decode(stored)))
        self._resolvers = dict([*self._resolvers.items(), (model_id, resolver)][-LOADED_VERSIONS:])
        return resolver

    def _run(self, signature: str, inputs: Mapping[str, Any], pin: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
        """The outputs, and the version that gave them."""
        request = PredictRequest(
            model_spec={"name": self._model_name, "signature_name": signature, **pin},
            inputs={name: to_proto(array) for name, array in as_arrays(inputs).items()},
        )
        response = self._call(self._predictions.Predict, request)
        return {name: to_array(tensor) for name, tensor in response.outputs.items()}, response.model_spec.version.value

    def _call(self, method: Callable[..., Any], request: object) -> Any:
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            raise ServingError(error.code(), f"{self._address}: {error.details()}") from None


def _channel_options(retries: int) -> list[tuple[str, Any]]:
    policy = {
        "maxAttempts": retries + 1,
        "initialBackoff": "0.2s",
        "maxBackoff": "2s",
        "backoffMultiplier": 2,
        "retryableStatusCodes": ["UNAVAILABLE"],
    }
    methods = [{"name": [{}], "retryPolicy": policy}] if retries else []
    return [
        ("grpc.service_config", json.dumps({"methodConfig": methods})),
        ("grpc.max_receive_message_length", -1),  # a resolver holds the catalogues
        ("grpc.service_config_disable_resolution", 1),
        # A request that outgrows this buffer is not retried.
        ("grpc.per_rpc_retry_buffer_size", REQUEST_BYTES),
        # By default, gRPC may wait two minutes before it looks for a restarted server.
        ("grpc.initial_reconnect_backoff_ms", 200),
        ("grpc.max_reconnect_backoff_ms", 1000),
    ]
