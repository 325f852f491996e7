"""The pushed folder, the compose file and the Deployment fit together."""

from pathlib import Path

import pytest
import tensorflow as tf
import yaml
from google.protobuf import text_format
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def model_config(trained_run):
    text = (trained_run / "serving" / "models.config").read_text()
    (config,) = text_format.Parse(text, ModelServerConfig()).model_config_list.config
    return config


def files_named(flags):
    return [Path(flag.partition("_file=")[2]) for flag in flags if "_file=" in flag]


def test_the_model_config(model_config):
    assert (model_config.name, model_config.model_platform) == ("misheard", "tensorflow")
    assert model_config.model_version_policy.latest.num_versions == 2


def test_the_warm_up_requests_are_answered(trained_run, server):
    records = tf.data.TFRecordDataset(str(trained_run / "serving/1/assets.extra/tf_serving_warmup_requests"))
    requests = [PredictionLog.FromString(record.numpy()).predict_log.request for record in records]
    with server.channel() as channel:
        responses = [PredictionServiceStub(channel).Predict(request, timeout=60) for request in requests]
    assert [response.model_spec.signature_name for response in responses] == [
        "serving_default",
        "asr",
        "asr_with_values",
    ]


def test_compose_and_kubernetes_run_the_same_server_on_the_pushed_files(trained_run, model_config):
    (compose,) = yaml.safe_load((CHECKOUT / "serving/compose.yaml").read_text())["services"].values()
    deployment, service = yaml.safe_load_all((CHECKOUT / "kubeflow/manifests/tf-serving.yaml").read_text())
    template = deployment["spec"]["template"]
    (container,) = template["spec"]["containers"]
    assert (container["image"], container["args"]) == (compose["image"], compose["command"])

    base = Path(model_config.base_path)
    assert (
        base == Path(compose["volumes"][0]["target"]) == Path(container["volumeMounts"][0]["mountPath"], "run/serving")
    )
    files = files_named(container["args"])
    assert len(files) == 2 and all((trained_run / "serving" / file.relative_to(base)).is_file() for file in files)
    assert container["readinessProbe"]["httpGet"]["path"] == f"/v1/models/{model_config.name}/metadata"
    assert service["spec"]["selector"] == template["metadata"]["labels"]
