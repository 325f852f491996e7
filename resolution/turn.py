"""One request with the model's prediction for it, and the reasons that they give for taking a match as a slot."""

import math
from functools import cached_property

from ..schema.answer import SLOTS_PER_WORD, Prediction
from ..schema.corpus.utterance import ImpliedSlot
from ..schema.request import Request
from .knowledge import Knowledge
from .matches import Clarity, Match, Source, matches_in, trained_values_in
from .names import Name, NameIndex
from .nbest import HeardText, NBest
from .types.sentence import FILLERS

# Log-odds that a match is its slot: what its words show, and then what each reason adds.
_OF_THE_WORDS = {
    Clarity.EXPLICIT: 3.0,
    Clarity.DISTINCTIVE: 1.5,
    Clarity.BARE_NUMBER: -2.5,
    Clarity.COUNT: -3.25,
    Clarity.ORDINARY: -2.5,
    Clarity.WEAK: -4.5,
}
EXPECTED, _WHOLE_SENTENCE, _CUE, _FURTHER_WORD, _OTHER_INTENT, _NEVER_LABELLED = 3.5, 4.0, 3.0, 1.5, -2.0, 3.0
_FULL_CUE = 0.3
_TAG_FLOOR = 0.01  # a tag's probability says nothing below this
_PADDING = {*FILLERS, "yes", "yeah", "ok", "okay", "please"}  # of a short reply
_NO_NAMES = NameIndex()


class Turn:
    def __init__(self, request: Request, prediction: Prediction, knowledge: Knowledge) -> None:
        self.request, self.prediction, self.knowledge = request, prediction, knowledge
        self.intent = prediction.answer.intent
        # The model reads only one hypothesis of an overlong list.
        hypotheses = request.hypotheses[: prediction.hypothesis + 1 if prediction.answer.truncated else None]
        self.nbest = NBest(hypotheses, prediction.hypothesis, knowledge.language)
        own = (Name(slot, value, value) for slot, value in request.values)
        self.private = NameIndex.of(own, knowledge.language) if request.values else _NO_NAMES
        self.matches = {each: matches_in(each, knowledge, self.private, request.now) for each in self.nbest.sentences}
        for sentence, matches in self.matches.items():
            if sentence is not self.nbest.best:
                matches += trained_values_in(sentence, self.nbest.best, knowledge)

    @cached_property
    def _explicit(self) -> set[tuple[str, HeardText]]:
        every = (match for matches in self.matches.values() for match in matches)
        return {(match.slot, match.sentence) for match in every if match.clarity is Clarity.EXPLICIT}

    def implied(self) -> list[tuple[ImpliedSlot, float]]:
        return self.knowledge.learnt_slots.implied(self.nbest, self.intent)

    def tag_probability(self, slot: str, span: range) -> float:
        """The highest that the model gives the slot in those words of the best hypothesis."""
        cells = slice(span.start * SLOTS_PER_WORD, span.stop * SLOTS_PER_WORD)
        pairs = zip(self.prediction.word_slots[cells], self.prediction.word_slot_probabilities[cells], strict=True)
        return max((each for place, each in pairs if each and self.knowledge.slots[place] == slot), default=0.0)

    def log_odds(self, match: Match, span: range) -> float:
        """`span` is the match's place in the best hypothesis."""
        usage, sentence, slot = self.knowledge.usage, match.sentence, match.slot
        expected = slot in self.request.context.expects
        fits = expected or usage.fits(slot, self.intent)
        if match.source is Source.TRAINED:
            rate = usage.tag_rates[slot]["".join(sentence.words_of(match.span))]
            return math.log(rate / (1 - rate)) + EXPECTED * expected if fits else -math.inf
        odds = _OF_THE_WORDS[match.clarity] + math.log1p(self.tag_probability(slot, span) / _TAG_FLOOR)
        # Beside an explicit value, the bot's question is no reason for another: "the last four are 0017".
        is_answered = match.clarity is not Clarity.EXPLICIT and (slot, sentence) in self._explicit
        odds += EXPECTED * (expected and not is_answered) + _WHOLE_SENTENCE * _is_all_said(match)
        odds += _CUE * fits * min(usage.cue(slot, sentence.word_before(match.span)) / _FULL_CUE, 1)
        if match.source is not Source.TYPE:
            return odds + _FURTHER_WORD * min(len(match.span) - 1, 2) + _OTHER_INTENT * (not fits)
        # The model cannot speak for values that training leaves unlabelled.
        return odds + _NEVER_LABELLED * (match.clarity is Clarity.BARE_NUMBER and fits and not usage.labelled_as[slot])


def _is_all_said(match: Match) -> bool:
    """A weak match must stand quite alone, since "yes" would make a name of "will"."""
    words, span = match.sentence.words, match.span
    others = words[: span.start] + words[span.stop :]
    return not others if match.clarity is Clarity.WEAK else _PADDING.issuperset(others)
