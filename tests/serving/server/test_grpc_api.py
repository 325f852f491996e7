"""`misheard serve`, as stock stubs see it."""

import grpc
import pytest
import tensorflow as tf
from grpc import StatusCode
from tensorflow_serving.apis.get_model_metadata_pb2 import GetModelMetadataRequest, SignatureDefMap
from tensorflow_serving.apis.get_model_status_pb2 import GetModelStatusRequest, ModelVersionStatus
from tensorflow_serving.apis.model_service_pb2_grpc import ModelServiceStub
from tensorflow_serving.apis.predict_pb2 import PredictRequest
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from misheard.schema.serving_contract import REQUEST_BYTES, REQUEST_ROWS
from misheard.schema.signatures import answers_from, inputs_for

SPEC = {"name": "misheard"}


@pytest.fixture(scope="module")
def channel(server):
    with server.channel() as channel:
        yield channel


def request(spec=None, output_filter=(), **inputs):
    tensors = {
        name: value if isinstance(value, dict) else tf.make_tensor_proto(value) for name, value in inputs.items()
    }
    return PredictRequest(model_spec=SPEC | (spec or {}), inputs=tensors, output_filter=output_filter)


def strings(rows, *values):
    return {"dtype": "DT_STRING", "tensor_shape": {"dim": [{"size": rows}]}, "string_val": values}


def predict(channel, message):
    return PredictionServiceStub(channel).Predict(message, timeout=60)


def answers(response):
    return answers_from({name: tf.make_ndarray(tensor) for name, tensor in response.outputs.items()})


def code_of(call, message):
    with pytest.raises(grpc.RpcError) as refusal:
        call(message, timeout=60)
    return refusal.value.code()


def test_a_stock_stub_gets_the_answers_of_predict(channel, lines, requests, predicted, assert_same):
    texts = [line["text"] for line in lines if "text" in line]
    assert_same(answers(predict(channel, request(text=texts))), predicted[: len(texts)])
    assert_same(answers(predict(channel, request({"signature_name": "asr"}, **inputs_for(requests)[1]))), predicted)


def test_the_response_is_laid_out_as_tf_servings(channel):
    response = predict(channel, request(text=["stop", "go"], output_filter=["confidence"]))
    spec = response.model_spec
    assert (spec.name, spec.version.value, spec.signature_name) == ("misheard", 1, "serving_default")
    assert list(response.outputs) == ["confidence"]
    assert len(response.outputs["confidence"].float_val) == 2


def test_values_that_are_left_out_are_empty_texts(channel):
    assert [answer.abstain for answer in answers(predict(channel, request(text=strings(2))))] == [True, True]
    assert answers(predict(channel, request(text=strings(0)))) == []


def test_invalid_utf8_harms_no_other_row(channel, lines, predicted, assert_same):
    response = predict(channel, request(text=[b"wake me at \xff\xfe", lines[0]["text"].encode()]))
    assert_same(answers(response)[1:], predicted[:1])


ASR = {"signature_name": "asr"}
REFUSALS = {
    StatusCode.NOT_FOUND: {
        "model": lambda: request({"name": "other"}, text=["a"]),
        "long name": lambda: request({"name": "é" * 100_000}, text=["a"]),
        "version": lambda: request({"version": {"value": 9}}, text=["a"]),
    },
    StatusCode.FAILED_PRECONDITION: {"signature": lambda: request({"signature_name": "other"}, text=["a"])},
    StatusCode.INVALID_ARGUMENT: {
        "no spec": PredictRequest,
        "no name": lambda: request({"name": ""}, text=["a"]),
        "label": lambda: request({"version_label": "stable"}, text=["a"]),
        "no input": request,
        "init op": lambda: request({"signature_name": "__saved_model_init_op"}),
        "extra input": lambda: request(text=["a"], more=["a"]),
        "type": lambda: request(text=[1.0]),
        "scalar": lambda: request(text="a"),
        "rank": lambda: request(text=[["a"]]),
        "negative rows": lambda: request(text=strings(-1, b"a")),
        "too many values": lambda: request(text=strings(1, b"a", b"b")),
        "too many rows": lambda: request(text=["a"] * (REQUEST_ROWS + 1)),
        "too many fields": lambda: request(text=strings(1, b"a") | {"variant_val": [{}] * 40_000}),
        "rows only claimed": lambda: request(text=strings(1 << 40, b"a")),
        "width": lambda: request(ASR, hypotheses=[["a"]], confidences=[[0.5]]),
        "unequal rows": lambda: request(ASR, hypotheses=[["a"] * 10] * 2, confidences=[[0.5] * 10]),
        "example": lambda: request({"signature_name": "examples"}, examples=[b"\xff"]),
        "output": lambda: request(text=["a"], output_filter=["other"]),
        "output twice": lambda: request(text=["a"], output_filter=["intent", "intent"]),
    },
    StatusCode.RESOURCE_EXHAUSTED: {
        "too many bytes": lambda: request(text=strings(1, b"a" * (REQUEST_BYTES + 1))),
        "bytes by repetition": lambda: request(text=strings(REQUEST_ROWS, b"a" * (1 << 20))),
    },
}


@pytest.mark.parametrize(
    ("code", "make"),
    [pytest.param(code, make, id=name) for code, cases in REFUSALS.items() for name, make in cases.items()],
)
def test_a_bad_request_gets_its_status_and_the_next_an_answer(channel, code, make):
    assert code_of(PredictionServiceStub(channel).Predict, make()) == code
    assert len(answers(predict(channel, request(text=["stop"])))) == 1


def test_an_unknown_input_is_named(channel):
    with pytest.raises(grpc.RpcError, match=r'unknown input .?"more'):
        predict(channel, request(text=["a"], more=["a"]))


def test_bytes_that_are_no_message(channel):
    assert code_of(channel.unary_unary("/tensorflow.serving.PredictionService/Predict"), b"\xff") == StatusCode.INTERNAL


def test_status(channel):
    call = ModelServiceStub(channel).GetModelStatus
    (status,) = call(GetModelStatusRequest(model_spec=SPEC), timeout=60).model_version_status
    assert (status.version, status.state, status.status.error_code) == (1, ModelVersionStatus.AVAILABLE, 0)
    for spec in ({"name": "other"}, SPEC | {"version": {"value": 2}}):
        assert code_of(call, GetModelStatusRequest(model_spec=spec)) == StatusCode.NOT_FOUND


def test_metadata(channel):
    call, signatures = PredictionServiceStub(channel).GetModelMetadata, SignatureDefMap()
    response = call(GetModelMetadataRequest(model_spec=SPEC, metadata_field=["signature_def"]), timeout=60)
    assert response.metadata["signature_def"].Unpack(signatures)
    assert set(signatures.signature_def["asr"].inputs) == {"hypotheses", "confidences"}
    assert code_of(call, GetModelMetadataRequest(model_spec=SPEC)) == StatusCode.INVALID_ARGUMENT
