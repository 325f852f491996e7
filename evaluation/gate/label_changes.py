"""Labels that a baseline has and the candidate lacks: renamed or removed on purpose, or else a fault."""

from collections.abc import Iterable, Iterator, Mapping, Set
from copy import replace
from typing import Any

from ...schema.answer import Answer
from ...schema.corpus.utterance import Utterance
from ..measures import Score
from ..outcomes import CANDIDATE, SERVED, Outcome, View
from ..slicing import DOMAIN, INTENT, SLOT
from .labels import Label, labels_text

type Successors = Mapping[str, str | None]  # an old name to the new one, or to None if it is removed


class LabelChanges:
    def __init__(self, labels: Mapping[str, Set[Label]], declared: Successors) -> None:
        """`labels` is by model. A declaration applies only to a label that the candidate lacks."""
        known = labels.get(CANDIDATE, set())
        self._gone_from_served = labels.get(SERVED, set()) - known
        self._successors: dict[Label, str | None] = {}
        for label in set[Label]().union(*labels.values()) - known:
            name, passed = label.name, set()
            while name in declared and name not in passed:  # it may have been renamed more than once
                passed.add(name)
                if (successor := declared[name]) is None or Label(label.kind, successor) in known:
                    self._successors[label] = successor
                    break
                name = successor

    def in_effect(self) -> Successors:
        return {label.name: successor for label, successor in sorted(self._successors.items())}

    def faults(self) -> Iterator[str]:
        if missing := self._gone_from_served - self._successors.keys():
            yield (
                f"the train split no longer has the served model's {labels_text(missing)} (if that is meant, "
                "say so in the config, with gate.removed: [NAME] or gate.renamed: [OLD -> NEW])"
            )

    def remarks(self) -> Iterator[str]:
        for label in sorted(self._gone_from_served & self._successors.keys()):
            successor = self._successors[label]
            yield f"the {label} is " + (f'renamed "{successor}"' if successor else "removed") + " on purpose"

    def applied_to(self, outcomes: Iterable[Outcome], language: str) -> Iterator[Outcome]:
        """In the candidate's names, so that no baseline is counted wrong for using the old ones."""
        for outcome in outcomes:
            if not self._successors:
                yield outcome
            elif self._successor(INTENT, outcome.view.utterance.intent):
                utterance = self._renamed(outcome.view.utterance)
                utterance = replace(utterance, implied=self._renamed_slots(utterance.implied))
                answers = {model: self._renamed(answer) for model, answer in outcome.answers.items()}
                scores = {model: Score.of(utterance, answer, language) for model, answer in answers.items()}
                yield Outcome(View(outcome.view.line, utterance), answers, scores)

    def _renamed[Labelled: (Utterance, Answer)](self, record: Labelled) -> Labelled:
        return replace(
            record,
            intent=self._successor(INTENT, record.intent) or record.intent,
            domain=record.domain and self._successor(DOMAIN, record.domain),
            slots=self._renamed_slots(record.slots),
        )

    def _renamed_slots(self, slots: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(replace(slot, name=name) for slot in slots if (name := self._successor(SLOT, slot.name)))

    def _successor(self, kind: str, name: str) -> str | None:
        return self._successors.get(Label(kind, name), name)
