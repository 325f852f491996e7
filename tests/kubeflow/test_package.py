import json

import pytest
import yaml
from google.protobuf.json_format import ParseDict
from kfp.pipeline_spec import pipeline_spec_pb2 as protos

from misheard import Config


@pytest.fixture
def compiled(kubeflow, tmp_path):
    def compile_with(*options):
        status, said = kubeflow("compile", "--package", tmp_path / "package.yaml", "--image", "misheard:cpu", *options)
        assert status == 0, said
        spec, platform = yaml.safe_load_all((tmp_path / "package.yaml").read_text())
        containers = {name[5:]: part["container"] for name, part in spec["deploymentSpec"]["executors"].items()}
        pods = platform["platforms"]["kubernetes"]["deploymentSpec"]["executors"]
        return spec, platform, containers, {name[5:]: pod for name, pod in pods.items()}

    return compile_with


def test_the_package_is_strict_kfp_with_a_task_for_each_node_in_turn(compiled, tmp_path):
    from kfp.kubernetes.kubernetes_executor_config_pb2 import KubernetesExecutorConfig

    from misheard.pipeline.dag import pipeline_for
    from misheard.pipeline.job import Job
    from misheard.schema.storage.run_folder import RunFolder

    spec, platform, containers, pods = compiled()
    assert ParseDict(spec, protos.PipelineSpec()).schema_version == "2.1.0"
    ParseDict(platform, protos.PlatformSpec())
    for container in containers.values():
        ParseDict(container, protos.PipelineDeploymentConfig.PipelineContainerSpec())
        assert container["command"][-1] == "/misheard/run"
    for name in containers:
        (mount,) = ParseDict(pods[name], KubernetesExecutorConfig()).pvc_mount
        assert (mount.constant, mount.mount_path) == ("misheard", "/misheard")
    assert spec["root"]["inputDefinitions"]["parameters"]["corpus"]["defaultValue"] == "/misheard/corpus"

    nodes = [node.id.lower() for node in pipeline_for(Job.outline(RunFolder(tmp_path), Config())).components]
    tasks = spec["root"]["dag"]["tasks"]
    assert [tasks[name]["dependentTasks"] for name in [*nodes, "report"]] == [[name] for name in ["prepare", *nodes]]
    assert not any(task.get("cachingOptions", {}).get("enableCache") for task in tasks.values())


def test_only_training_asks_for_gpus(compiled):
    options = "--gpus 4 --trainer-image misheard:cuda --trainer-memory 32G --memory 2G --node-selector a.io/pool=gpu"
    _, _, containers, pods = compiled(*options.split())
    trainer, pod = containers.pop("trainer"), pods.pop("trainer")
    gpus = trainer["resources"]["accelerator"]
    assert (gpus["resourceType"], gpus["resourceCount"]) == ("nvidia.com/gpu", "4")
    assert (trainer["image"], trainer["resources"]["resourceMemoryRequest"]) == ("misheard:cuda", "32G")
    assert pod["nodeSelector"] == {"labels": {"a.io/pool": "gpu"}} and pod["tolerations"]
    for name, container in containers.items():
        assert (container["image"], container["resources"]["resourceMemoryRequest"]) == ("misheard:cpu", "2G")
        assert "accelerator" not in container["resources"] and set(pods[name]) == {"pvcMount"}
    assert "accelerator" not in compiled("--gpus", 0)[2]["trainer"]["resources"]


def test_the_users_text_is_no_placeholder(compiled):
    header = "{{{$.inputs.parameters['corpus']}} $(HOME) \\$ {{channel:task=;name=a;type=String;}}"
    plan = compiled("--column", f"text={header}")[2]["prepare"]["args"][-1]
    assert "{{" not in plan and "$" not in plan
    assert json.loads(plan)["columns"] == {"text": header}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["corpus.jsonl"], "a whole path as a pod sees it"),
        (["/misheard/$(HOME)"], "would rewrite"),
        (["--out", "/elsewhere"], "must be under /misheard"),
        (["--out", "/misheard/../run"], "must be under /misheard"),
        (["--gpus", "-1"], "0 or more"),
        (["--memory", "lots"], "as in 4Gi"),
        (["--memory", "1.5Gi"], "as in 4Gi"),
        (["--node-selector", "gpu"], "as in pool=gpu"),
        (["--trainer-image", "two words"], "must be an image"),
        (["--package", "package.zip"], "must end in .yaml"),
    ],
)
def test_bad_options_are_refused_with_the_cause(kubeflow, options, cause):
    status, said = kubeflow("compile", "--image", "misheard", *options)
    assert status == 2 and cause in said
