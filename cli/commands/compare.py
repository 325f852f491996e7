import argparse
import sys
from dataclasses import replace
from pathlib import Path

from rich import box
from rich.table import Table

from ...pipeline import exit_status
from ...pipeline.built_in import STUDIES
from ...schema.errors import InputError
from ...schema.storage.run_folder import RunFolder
from ..corpus_options import add_corpus_arguments
from ..terminal import plain_console, stages_shown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument("--out", metavar="DIR", required=True, help="where to work; use the same one to carry on")
    parser.add_argument(
        "--study",
        metavar="FILE",
        default="methods",
        help=f"a YAML file, or one of {', '.join(STUDIES)} (default: %(default)s)",
    )
    parser.add_argument(
        "--config", metavar="FILE", type=Path, help="YAML settings for every variant, such as a smaller size"
    )
    parser.add_argument(
        "--seeds", metavar="N", type=int, help="how many times to train each variant (default: the study's)"
    )
    parser.add_argument("--old", metavar="RELEASE", help="for table3, the older release")
    parser.add_argument("--new", metavar="RELEASE", help="for table3, the newer release")


def run(arguments: argparse.Namespace) -> int:
    from ...pipeline.comparing.study import Study
    from ...pipeline.comparing.trials import plan_trials

    study = Study.load(arguments.study, arguments.config, {"old": arguments.old, "new": arguments.new})
    if arguments.seeds is not None:
        if arguments.seeds < 1:
            raise InputError("--seeds is at least 1")
        study = replace(study, seeds=arguments.seeds)
    folder, messages = RunFolder(arguments.out), plain_console(sys.stderr)
    folder.create()
    with folder.locked():
        trials, left_out = plan_trials(study, arguments.corpus, folder, arguments.columns)
        for name, why in left_out.items():
            messages.print(f"{name} is left out: {why}")
        for trial in trials:
            done = trial.record.exists()
            messages.print(f"{trial.variant}, seed {trial.job.config.training.seed}{': reused' if done else ''}")
            if not done:
                with stages_shown(folder.log):
                    trial.train()

        from ...pipeline.comparing.results import publish

        report = publish(study, trials, Path(folder.name))
    console = plain_console()
    console.width = console.width if console.is_terminal else 160
    for title, lines in report.tables.items():
        table = Table(*report.headings, title=title, box=box.SIMPLE_HEAD)
        for line in lines:
            table.add_row(*line)
        console.print(table, soft_wrap=False)
    verdicts = (f"  {line}" for line in report.headline.details)
    console.print(*report.facts, report.headline.reason, *verdicts, f"Report: {report.page}", sep="\n")
    return exit_status.OK
