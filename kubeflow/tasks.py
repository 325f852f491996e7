"""What runs inside each Kubeflow task. Each takes the run folder and KFP's id of the run."""

import json
import logging
from pathlib import Path
from typing import Any

from ..pipeline import claim
from ..pipeline.config import Config
from ..pipeline.job import Job
from ..schema.errors import InputError
from ..schema.storage.run_folder import RunFolder

PREPARE, STAGE, REPORT, REFUSED = "prepare", "stage", "report", "refused"
_PUSHED = "pushed"


def prepare(run: RunFolder, run_id: str, corpus: str, plan_text: str) -> None:
    """Checks the corpus, claims the folder, and leaves the compiled TFX pipeline there for the stages."""
    if run_id.startswith("{{"):
        raise InputError("this Kubeflow Pipelines does not give tasks the run's id; version 2.5 or later does")
    plan = json.loads(plan_text)
    run.create()
    with run.locked():
        job = Job.prepare(Path(corpus), run, Config(**plan["config"]), plan["columns"], owner=run_id)
        print(*job.corpus.notes, sep="\n")

        from tfx.dsl.compiler import compiler, constants
        from tfx.orchestration.portable.runtime_parameter_utils import substitute_runtime_parameter

        from ..pipeline.dag import pipeline_for

        dag = pipeline_for(job)
        if (stages := [node.id for node in dag.components]) != plan["stages"]:
            raise InputError(
                f"the package has the stages {', '.join(plan['stages'])}, but its image has {', '.join(stages)}. "
                "Compile with the version of misheard that is in the image."
            )
        compiled = compiler.Compiler().compile(dag)
        # A stage finds its inputs among the outputs of the same run.
        substitute_runtime_parameter(compiled, {constants.PIPELINE_RUN_ID_PARAMETER_NAME: run_id})
        run.stages.mkdir(exist_ok=True)
        _compiled_file(run).write_bytes(compiled.SerializeToString())
        claim.keep(run, run_id)


def stage(run: RunFolder, run_id: str, node_id: str) -> None:
    with claim.continued(run, run_id):
        from tfx.orchestration.local.local_dag_runner import LocalDagRunner
        from tfx.proto.orchestration import pipeline_pb2

        compiled = pipeline_pb2.Pipeline.FromString(_compiled_file(run).read_bytes())
        for node in compiled.nodes:
            if node.pipeline_node.node_info.id != node_id:
                node.pipeline_node.execution_options.skip.SetInParent()
        logging.basicConfig(format="%(asctime)s %(message)s", force=True)
        logging.getLogger("misheard").setLevel(logging.INFO)
        LocalDagRunner().run_with_ir(compiled)


def report(run: RunFolder, run_id: str, verdict_file: str) -> tuple[dict[str, Any], Path | None]:
    """Gives the run's result and its report's page."""
    with claim.continued(run, run_id, last=True):
        result, page = json.loads(run.result.read_bytes()), _report_page(run)
    Path(verdict_file).parent.mkdir(parents=True, exist_ok=True)
    Path(verdict_file).write_text(_PUSHED if result["verdict"]["passed"] else REFUSED)
    return result, page


def _report_page(run: RunFolder) -> Path | None:
    """A model may have been pushed by now, so a failure here must not fail the run."""
    from ..pipeline.report.training import write_report

    try:
        return write_report(run)
    except Exception:
        logging.exception("the report page could not be written")
        return None


def _compiled_file(run: RunFolder) -> Path:
    return run.stages / "pipeline.pb"
