"""From the model's prediction to the answer. `predict`, `serve`, the client and evaluation all go through here."""

import json
import zlib
from collections.abc import Iterator, Sequence
from copy import replace
from pathlib import Path
from typing import Self

from ..schema.answer import Alternative, Answer, FoundSlot, Prediction
from ..schema.corpus.utterance import Slot
from ..schema.errors import InputError
from ..schema.request import Request
from ..schema.request_cost import cost_of_request
from ..schema.serving_contract import require_known_slot
from ..schema.storage.model_card import RESOLVER_FILE, ModelCard
from .knowledge import Knowledge
from .matches import Source
from .mentions import Mention, mentions_in
from .readings import Reading, confidences, evidence_for, evidence_for_implied, readings_of
from .turn import Turn

_ALTERNATIVES = 4
_LEAST_CONFIDENCE = 0.01  # of an alternative
_LEAST_UNTAGGED_CONFIDENCE = 0.2


class Resolver:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    @classmethod
    def read(cls, model_dir: Path) -> Self:
        """A model of 0.1.0 has only its card."""
        if not (file := model_dir / RESOLVER_FILE).exists():
            card = ModelCard.read(model_dir)
            return cls(Knowledge(card.language, tuple(card.slots)))
        try:
            return cls(Knowledge.from_bytes(file.read_bytes()))
        except (ValueError, OSError, EOFError, zlib.error):
            raise InputError(f"{file} is damaged") from None

    def check(self, request: Request) -> None:
        """Refuses the name of a slot that the model does not have, and private values past the limit."""
        if request.values:
            cost_of_request(request)
        for name in dict(request.values):
            require_known_slot("values", name, self.knowledge.slots)
        for name in request.context.expects:
            require_known_slot("expects", name, list(dict.fromkeys([*self.knowledge.slots, *self.knowledge.types])))

    def resolve(self, request: Request, prediction: Prediction) -> Answer:
        if not (prediction.model_id and (self.knowledge.slots or self.knowledge.types or self.knowledge.learnt)):
            return prediction.answer  # a model of 0.1.0 gives no evidence to weigh
        turn = Turn(request, prediction, self.knowledge)
        slots = [slot for mention in mentions_in(turn) if (slot := self._slot(mention, turn))]
        if self.knowledge.learnt:
            spans = [Slot(slot.name, slot.heard, slot.start or 0, slot.end or 0) for slot in slots]
            roles = self.knowledge.learnt_slots.roles_and_groups(turn.nbest.best.text, spans)
            slots = [replace(slot, role=role, group=group) for slot, (role, group) in zip(slots, roles, strict=True)]
        if prediction.hypothesis:  # offsets count in the first hypothesis, which is then empty
            slots = [replace(slot, start=0, end=0, heard="") for slot in slots]
        return replace(prediction.answer, slots=(*slots, *self._implied(turn, slots)))

    def judged(self, answer: Answer) -> Answer:
        """Without the typed values that the corpus does not label, since its labels cannot say if they are right."""
        labelled_as = self.knowledge.usage.labelled_as
        slots = tuple(slot for slot in answer.slots if not slot.type or slot.name in labelled_as[slot.name])
        return answer if len(slots) == len(answer.slots) else replace(answer, slots=slots)

    def _slot(self, mention: Mention, turn: Turn) -> FoundSlot | None:
        readings = readings_of(mention, turn)
        evidence = [evidence_for(reading, mention, turn) for reading in readings]
        (first, confidence), *others = zip(readings, confidences(evidence, self.knowledge.weights), strict=True)
        if evidence[0].untagged and confidence < _LEAST_UNTAGGED_CONFIDENCE:
            return None
        start, end = turn.nbest.best.offsets(mention.span)
        return FoundSlot(
            mention.slot,
            first.value,
            start,
            end,
            heard=turn.nbest.best.text[start:end],
            resolved=first.resolved,
            confidence=round(confidence, 4),
            alternatives=_alternatives(others),
            type=self.knowledge.types[mention.slot] if first.source is Source.TYPE else None,
        )

    def _implied(self, turn: Turn, tagged: Sequence[FoundSlot]) -> Iterator[FoundSlot]:
        for slot, probability in turn.implied():
            if not any((other.name, other.resolved) == (slot.name, slot.resolved) for other in tagged):
                (confidence,) = confidences([evidence_for_implied(probability)], self.knowledge.weights)
                value = slot.resolved if isinstance(slot.resolved, str) else json.dumps(slot.resolved)
                yield FoundSlot(slot.name, value, None, None, "", slot.resolved, round(confidence, 4))


def _alternatives(readings: Sequence[tuple[Reading, float]]) -> tuple[Alternative, ...]:
    likeliest = sorted(readings, key=lambda pair: -pair[1])[:_ALTERNATIVES]
    return tuple(
        Alternative(reading.value, reading.resolved, round(confidence, 4))
        for reading, confidence in likeliest
        if confidence >= _LEAST_CONFIDENCE
    )
