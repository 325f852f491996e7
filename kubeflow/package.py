"""The DAG as a KFP v2 pipeline: a container task for each node, on one shared volume.

TFX's own Kubeflow runner writes for Vertex AI, and open-source Kubeflow Pipelines refuses its output.
"""

import json
import tempfile
from collections.abc import Mapping
from typing import Any

from kfp import dsl, kubernetes
from kfp.dsl.graph_component import GraphComponent

from ..pipeline.config import Config
from ..pipeline.dag import pipeline_for, trains
from ..pipeline.job import Job
from ..schema.storage.run_folder import RunFolder
from .placement import Placement
from .tasks import PREPARE, REFUSED, REPORT, STAGE


def kfp_pipeline(
    placement: Placement, config: Config, columns: Mapping[str, str], default_corpus: str
) -> GraphComponent:
    # Laying out the DAG makes folders, and the real run folder is not on this machine.
    with tempfile.TemporaryDirectory() as scratch:
        dag = pipeline_for(Job.outline(RunFolder(scratch), config))
    plan = {"config": config.model_dump(mode="json"), "columns": columns, "stages": [n.id for n in dag.components]}
    # Kubeflow and Kubernetes fill in {{...}} and $(...) wherever they stand in a command.
    plan_text = json.dumps(plan).replace("$", r"\u0024").replace("{{", r"\u007b\u007b")

    def container(action: str, run_id: Any, *arguments: Any, image: str = "") -> dsl.ContainerSpec:
        command = ["misheard", "kubeflow", "task", action, placement.run_folder]
        return dsl.ContainerSpec(image or placement.image, command, [run_id, "--", *arguments])

    # Open-source KFP fills in the run's id only where it is a task's input.
    def prepare(run_id: str, corpus: str):  # type: ignore[no-untyped-def]
        return container(PREPARE, run_id, corpus, plan_text)

    def report(run_id: str, verdict: dsl.OutputPath(str)):  # type: ignore[no-untyped-def,valid-type]
        return container(REPORT, run_id, verdict)

    def refused(run_id: str):  # type: ignore[no-untyped-def]
        return container(REFUSED, run_id)

    def add_stage(node: Any) -> dsl.PipelineTask:
        def stage(run_id: str):  # type: ignore[no-untyped-def]
            return container(STAGE, run_id, node.id, image=placement.trainer_image if trains(node) else "")

        task = _add_task(node.id, stage, placement)
        return _for_training(task, placement) if trains(node) else task

    @dsl.pipeline(name=dag.pipeline_info.pipeline_name, description="Trains, gates and pushes an ASR-robust model.")
    def pipeline(corpus: str = default_corpus):  # type: ignore[no-untyped-def]
        task = _add_task(PREPARE, prepare, placement, corpus=corpus)
        # One after another, since the metadata store is an SQLite file on the volume.
        for node in dag.components:
            task = add_stage(node).after(task)
        verdict = _add_task(REPORT, report, placement).after(task).outputs["verdict"]
        # KFP's API gives no exit statuses, so a refusal is told from a fault by the name of the task that fails.
        with dsl.If(verdict == REFUSED):
            _add_task(REFUSED, refused, placement)

    return pipeline


def _add_task(name: str, container: Any, placement: Placement, **inputs: Any) -> dsl.PipelineTask:
    container.__name__ = name
    task = dsl.container_component(container)(run_id=dsl.PIPELINE_JOB_ID_PLACEHOLDER, **inputs)
    # KFP's cache cannot see the volume. TFX's can, and works inside the task.
    task.set_display_name(name).set_caching_options(False).set_memory_request(placement.memory)
    task.set_env_variable("HF_HOME", f"{placement.mount}/huggingface")
    return kubernetes.mount_pvc(task, placement.volume, placement.mount)


def _for_training(task: dsl.PipelineTask, placement: Placement) -> dsl.PipelineTask:
    # No set_retry: it gives up an hour after the first try, where KFP 2.17's default retries a deleted pod at any time.
    task.set_memory_request(placement.trainer_memory)
    if placement.gpus:
        task.set_accelerator_type(placement.gpu_resource).set_accelerator_limit(placement.gpus)
        kubernetes.add_toleration(task, key=placement.gpu_resource, operator="Exists", effect="NoSchedule")
    for selector in placement.node_selector:
        kubernetes.add_node_selector(task, *selector.split("="))
    return task
