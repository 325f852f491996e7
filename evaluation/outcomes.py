"""What each model answered on each view of a test row. An evaluation stores these beside TFMA's metrics."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..schema.answer import Answer
from ..schema.corpus.rows import TRANSCRIPT, utterance_from_row
from ..schema.corpus.utterance import Utterance
from ..schema.request import Request
from .measures import Score

CANDIDATE, SERVED = "candidate", "served"
OUTCOMES_PREFIX, OUTCOMES_SUFFIX = "outcomes", ".jsonl.gz"


@dataclass(frozen=True, slots=True)
class View:
    """A row as its transcript, or as one release heard it. `utterance.asr` holds only that release's list."""

    line: int
    utterance: Utterance

    @property
    def name(self) -> str:
        return self.utterance.asr[0].release if self.utterance.asr else TRANSCRIPT

    @property
    def text(self) -> str:
        """The transcript, or the best hypothesis."""
        return self.utterance.asr[0].text if self.utterance.asr else self.utterance.transcript

    @property
    def request(self) -> Request:
        if not self.utterance.asr:
            return Request.of_text(self.utterance.transcript)
        return Request(tuple((hypothesis.text, hypothesis.confidence) for hypothesis in self.utterance.asr))

    def to_json(self) -> dict:
        return {"line": self.line, "utterance": self.utterance.to_row()}

    @classmethod
    def from_json(cls, fields: dict) -> "View":
        return cls(fields["line"], utterance_from_row(fields["utterance"]))


def views_of(line: int, utterance: Utterance) -> list[View]:
    lists = [[], *utterance.by_release().values()]
    return [View(line, replace(utterance, asr=tuple(hypotheses))) for hypotheses in lists]


@dataclass(frozen=True, slots=True)
class Outcome:
    """`answers` and `scores` have CANDIDATE and, when there was one to compare with, SERVED."""

    view: View
    answers: dict[str, Answer]
    scores: dict[str, Score]

    def to_line(self) -> str:
        answers = {model: answer.to_json() for model, answer in self.answers.items()}
        scores = {model: asdict(score) for model, score in self.scores.items()}
        return json.dumps({**self.view.to_json(), "answers": answers, "scores": scores})


def read_outcomes(evaluation_dir: Path) -> Iterator[Outcome]:
    for file in sorted(evaluation_dir.glob(f"{OUTCOMES_PREFIX}*{OUTCOMES_SUFFIX}")):
        with gzip.open(file) as lines:
            for fields in map(json.loads, lines):
                answers = {model: Answer.from_json(answer) for model, answer in fields["answers"].items()}
                scores = {model: Score(**score) for model, score in fields["scores"].items()}
                yield Outcome(View.from_json(fields), answers, scores)
