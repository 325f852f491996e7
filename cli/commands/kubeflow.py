import argparse
import dataclasses
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...kubeflow.placement import Placement, require_pod_path
from ...pipeline import exit_status
from ...schema.errors import InputError
from ...schema.storage.paths import require_new
from ...schema.storage.run_folder import RunFolder
from ...serving.runtime.quiet import loading_quietly
from ..config_options import add_config_arguments, config_from
from ..corpus_options import AddColumn
from ..terminal import plain_console

if TYPE_CHECKING:
    from ...kubeflow.client import Pipelines
    from ...pipeline.config import Config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    compile_ = actions.add_parser("compile", help="write a package to upload to Kubeflow Pipelines")
    compile_.set_defaults(action=_compile)
    compile_.add_argument("--package", metavar="FILE", default="misheard.yaml", help="default: %(default)s")
    _add_pipeline_arguments(compile_)

    submit = actions.add_parser("run", help="submit a run and follow it, or schedule recurring runs")
    submit.set_defaults(action=_submit)
    submit.epilog = "Exit status: 0 pushed (or scheduled), 3 refused by the gate, 2 bad input, 1 anything else."
    submit.add_argument("--host", metavar="URL", required=True, help="the Kubeflow Pipelines API")
    submit.add_argument("--schedule", metavar="CRON", help='recur, as in "0 3 * * 1" or @daily, instead of running now')
    submit.add_argument("--namespace", default="", help="your profile, on a multi-user Kubeflow")
    submit.add_argument("--experiment", metavar="NAME", default="misheard", help="default: %(default)s")
    submit.add_argument("--token-file", metavar="FILE", type=Path, help="holds a bearer token")
    submit.add_argument("--tls-ca", metavar="FILE", type=Path, help="trust the certificates in this PEM file")
    _add_pipeline_arguments(submit)

    worker = actions.add_parser("worker", help="train beside a chief's `misheard train`, as TF_CONFIG says")
    worker.set_defaults(action=_work)
    worker.add_argument("run", metavar="RUN", help="the chief's run folder")

    # What a compiled task runs. With no `help`, it is not listed.
    task = actions.add_parser("task")
    task.set_defaults(action=_do_task)
    for name in ("kind", "run", "run_id"):
        task.add_argument(name)
    task.add_argument("values", nargs="*")


def _add_pipeline_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", nargs="?", help="its path in a pod (default: MOUNT/corpus)")
    parser.add_argument(
        "--column", dest="columns", metavar="FIELD=HEADER", action=AddColumn, default={}, help="as for train"
    )
    add_config_arguments(parser)
    group = parser.add_argument_group("the cluster")
    group.add_argument("--image", required=True, help="built from kubeflow/Dockerfile")
    group.add_argument("--node-selector", metavar="KEY=VALUE", action="append", default=[], help="for training stages")
    group.add_argument("--gpus", metavar="N", type=int, default=Placement.gpus, help="for training stages (default: 1)")
    for name, metavar, meaning in (
        ("trainer_image", "IMAGE", "for training stages, with CUDA (default: --image)"),
        ("gpu_resource", "NAME", "default: %(default)s"),
        ("trainer_memory", "AMOUNT", "requested by training stages (default: %(default)s)"),
        ("memory", "AMOUNT", "requested by the others (default: %(default)s)"),
        ("volume", "NAME", "the PersistentVolumeClaim (default: %(default)s)"),
        ("mount", "MOUNT", "where pods mount it (default: %(default)s)"),
        ("out", "RUN", "the run folder (default: MOUNT/run)"),
    ):
        group.add_argument(
            f"--{name.replace('_', '-')}", metavar=metavar, default=getattr(Placement, name), help=meaning
        )


def run(arguments: argparse.Namespace) -> int:
    return arguments.action(arguments)


def _compile(arguments: argparse.Namespace) -> int:
    package = Path(arguments.package)
    if package.suffix not in (".yaml", ".yml"):
        raise InputError(f"--package is {arguments.package}; its name must end in .yaml")
    if not (package.is_file() and _is_our_package(package)):
        require_new(package, "--package")
    placement, config, corpus = _checked(arguments)
    pipeline = _pipeline(placement, config, arguments.columns, corpus)

    from kfp.compiler import Compiler

    Compiler().compile(pipeline, arguments.package)
    print(f"Wrote {arguments.package}. Its one run parameter is corpus, by default {corpus}.")
    return exit_status.OK


def _is_our_package(path: Path) -> bool:
    """By the comment with which KFP's compiler begins it."""
    with path.open("rb") as file:
        return file.read(100).startswith(b"# PIPELINE DEFINITION\n# Name: misheard\n")


def _submit(arguments: argparse.Namespace) -> int:
    from ...kubeflow.client import Pipelines, cron_with_seconds

    placement, config, corpus = _checked(arguments)
    cron = None if arguments.schedule is None else cron_with_seconds(arguments.schedule)
    server = Pipelines(arguments.host, arguments.namespace, arguments.token_file, arguments.tls_ca)
    experiment = server.experiment(arguments.experiment)
    pipeline = _pipeline(placement, config, arguments.columns, corpus)
    if cron:
        recurring = server.schedule(experiment, pipeline, corpus, cron)
        print(f"Scheduled: {server.host}/#/recurringrun/details/{recurring}")
        return exit_status.OK
    return _follow(server, server.submit(experiment, pipeline, corpus), pipeline, placement.run_folder)


def _follow(server: "Pipelines", run_id: str, pipeline: Any, run_folder: str) -> int:
    from ...kubeflow.tasks import REFUSED, REPORT

    print(f"Submitted: {server.host}/#/runs/details/{run_id}\nThe run goes on if you stop this.", file=sys.stderr)
    # The server also lists the helpers that it adds to each task.
    ours = pipeline.pipeline_spec.root.dag.tasks
    names = {key: task.task_info.name for key, task in ours.items() if not task.HasField("trigger_policy")}
    shown: dict[str, str] = {}
    for state, tasks in server.follow(run_id):  # noqa: B007
        for key, task_state in tasks.items():
            if key in names and shown.get(key) != task_state:
                shown[key] = task_state
                print(f"  {names[key]:<18} {str(task_state).lower()}", file=sys.stderr)

    details = f"The figures and the reason are in the log of {REPORT}, and in {run_folder}/result.json."
    if tasks.get(REFUSED) == "FAILED":
        print(f"Refused by the gate. {details}")
        return exit_status.REFUSED
    if state == "SUCCEEDED":
        print(f"Pushed. {details}")
        return exit_status.OK
    failed = "".join(f"; the log of {names[key]} says why" for key in shown if shown[key] == "FAILED")
    print(f"misheard: the run ended as {state.lower()}{failed}", file=sys.stderr)
    return exit_status.FAILED


def _checked(arguments: argparse.Namespace) -> tuple[Placement, "Config", str]:
    placement = Placement(**{field.name: getattr(arguments, field.name) for field in dataclasses.fields(Placement)})
    corpus = arguments.corpus or f"{placement.mount}/corpus"
    require_pod_path("CORPUS", corpus)
    return placement, config_from(arguments), corpus


def _pipeline(placement: Placement, config: "Config", columns: dict[str, str], corpus: str) -> Any:
    with loading_quietly():
        from ...kubeflow.package import kfp_pipeline

        return kfp_pipeline(placement, config, columns, corpus)


def _work(arguments: argparse.Namespace) -> int:
    if not os.environ.get("TF_CONFIG"):
        raise InputError("TF_CONFIG is not set. A TFJob sets it: see kubeflow/manifests/tfjob.yaml.")

    from ...components.trainer.worker import join

    join(RunFolder(arguments.run).checkpoints)
    return exit_status.OK


def _do_task(arguments: argparse.Namespace) -> int:
    from ...kubeflow import tasks
    from ..summary import print_result

    folder, run_id = RunFolder(arguments.run), arguments.run_id
    match arguments.kind:
        case tasks.PREPARE:
            tasks.prepare(folder, run_id, *arguments.values)
        case tasks.STAGE:
            tasks.stage(folder, run_id, *arguments.values)
        case tasks.REPORT:
            result, page = tasks.report(folder, run_id, *arguments.values)
            print_result(plain_console(), result, folder.name, page)
        case _:
            why = f"the log of {tasks.REPORT} says why"
            print(f"The gate refused the model of run {run_id}; {why}. {folder.name} serves what it did.")
            return exit_status.REFUSED
    return exit_status.OK
