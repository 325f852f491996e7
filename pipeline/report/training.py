"""The report of a training."""

from collections import Counter
from pathlib import Path

from ...evaluation.headline import Headline
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.splits import TRAIN
from ...schema.corpus.utterance import SIMULATED
from ...schema.storage.run_folder import RunFolder
from ...schema.text.words import words
from ..last_training import LastTraining
from .evaluation import Evaluation
from .loading import evaluation_of
from .page import write_page
from .remarks import SIMULATED_REMARK, hypothesis_remarks, left_out_remarks, overlap_remark, verdict_remarks


def write_report(run: RunFolder) -> Path:
    training = LastTraining.of(run)
    evaluation, result = evaluation_of(training), training.result
    verdict, version = result["verdict"], result["served_version"]
    reason, details = f"{verdict['reason'][0].upper()}{verdict['reason'][1:]}.", verdict_remarks(verdict)
    details += [SIMULATED_REMARK] * (SIMULATED in evaluation.cases)
    if verdict["passed"]:
        headline = Headline("good", f"Pushed as version {version}", reason, details)
    else:
        served = f"Version {version} is still served." if version else "Nothing is served."
        headline = Headline("bad", "Refused by the gate", reason, [served, *details])
    subject, facts = f"training in {run.path.name}", _facts(training, evaluation)
    return write_page(run.path, evaluation, headline, subject, facts, gate=verdict["comparisons"])


def _facts(training: LastTraining, evaluation: Evaluation) -> list[str]:
    card, facts = training.result["model"], []
    if splits := training.transcripts():
        sizes = ", ".join(f"{len(texts):,} {split}" for split, texts in splits.items())
        said = Counter(case.said for case in evaluation.cases.get(TRANSCRIPT, []))
        repeated = sum(said.pop(tuple(words(text, evaluation.language)), 0) for text in splits[TRAIN])
        facts += [f"Rows read: {sizes}.", overlap_remark(repeated, len(evaluation.cases.get(TRANSCRIPT, [])))]
    lists = hypothesis_remarks(card["hypothesis_lists"], card["simulated_lists"])
    return [
        *facts,
        *left_out_remarks(training.result),
        *(lists or ["No training row had recogniser output."]),
        f"The confidence floor was {card['settings']['augmentation']['confidence_floor']:g}. No test row is filtered.",
        f"The model is epoch {card['best_epoch']} of {card['epochs_run']}, chosen on dev.",
    ]
