import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from ...pipeline import exit_status
from ...pipeline.evaluating.folder import EvaluationFolder
from ...schema.corpus.logs import is_log, read_logs
from ...schema.errors import InputError
from ...schema.storage.atomic_writes import write_json
from ...schema.storage.model_card import ModelCard
from ...schema.storage.run_folder import RunFolder
from ..corpus_options import add_corpus_arguments
from ..terminal import plain_console, stage_shown

if TYPE_CHECKING:
    from ...pipeline.evaluating.job import Conclusion, EvaluationJob


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="the folder given to train as --out")
    add_corpus_arguments(parser)
    parser.add_argument("--release", metavar="NEW", help="the ASR release to judge")
    parser.add_argument("--against", metavar="OLD", help="the ASR release that it would replace")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--out", metavar="DIR", type=Path, help="where to write (default: RUN/evaluations/NUMBER)")
    parser.epilog = (
        'Of a folder, the test split is scored. CORPUS may also be unlabelled logs: JSON lines with "asr" or "text". '
        "Exit status: 0 done, 3 NEW is significantly worse than OLD, 2 bad input, 1 anything else."
    )


def run(arguments: argparse.Namespace) -> int:
    from ...pipeline.evaluating.job import EvaluationJob
    from ..summary import print_conclusion

    releases = tuple(release for release in (arguments.release, arguments.against) if release is not None)
    if len(set(releases)) == 1:
        raise InputError("--release NEW and --against OLD go together, and name two different releases")
    folder = RunFolder(arguments.run)
    model_dir = folder.require_served()
    card = ModelCard.read(model_dir)
    job = EvaluationJob(folder, model_dir, card, arguments.corpus, arguments.columns, releases, arguments.out)
    conclusion = _of_logs(job) if is_log(job.corpus) and not job.columns else _of_labelled_rows(job)

    result = conclusion.to_json(job)
    write_json(conclusion.folder.result, result)
    if arguments.json:
        print(json.dumps(result, indent=1))
    else:
        print_conclusion(plain_console(), conclusion)
    return exit_status.REFUSED if conclusion.worse else exit_status.OK


def _of_labelled_rows(job: "EvaluationJob") -> "Conclusion":
    from ...pipeline.evaluating import labelled

    corpus = labelled.read_corpus(job)
    folder = EvaluationFolder.create(job.run, job.out)
    with stage_shown("Evaluator", folder.log):
        labelled.score(job, corpus, folder)
    with stage_shown("Report", folder.log):
        return labelled.conclude(job, corpus, folder)


def _of_logs(job: "EvaluationJob") -> "Conclusion":
    from ...pipeline.evaluating import unlabelled

    turns = read_logs(job.corpus)
    job.require_releases({release for turn in turns for release in turn})
    folder = EvaluationFolder.create(job.run, job.out)
    with stage_shown("Drift", folder.log):
        return unlabelled.conclude(job, turns, folder)
