"""Labels that a baseline gets right and the candidate hardly ever does. A rare one barely moves the totals."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from scipy import stats

from ...schema.answer import Answer
from ...schema.corpus.rows import TRANSCRIPT
from ...schema.corpus.utterance import Utterance
from ...schema.settings import GateLimits
from ..measures import labelled_slots, wrong_slots
from ..outcomes import CANDIDATE, Outcome
from ..significance import p_text, sign_flip_p_value
from ..slicing import DOMAIN, INTENT, SLOT
from .labels import Label, labels_text
from .regressions import LEAST_ROWS, baseline_name

# A label has collapsed when at most this share of the baseline's right answers is left.
COLLAPSED = 0.25
# Shares of `gate.significance`: for the collapse of one label, and for the number of labels that collapsed.
ONE_LABEL, MANY_LABELS = 0.4, 0.2
_USUAL_MISS_RATE = 0.2  # counts as one more label, as there may be no other


class LabelRecall:
    """Counts clusters of test transcripts, by label."""

    def __init__(self, outcomes: Sequence[Outcome], clusters: Mapping[int, int], baseline: str, language: str) -> None:
        self._baseline = baseline
        hits: dict[tuple[Label, int], tuple[bool, bool]] = {}
        for outcome in outcomes:
            if outcome.view.name == TRANSCRIPT and baseline in outcome.answers:
                old, new = (
                    _hits(outcome.view.utterance, outcome.answers[it], language) for it in (baseline, CANDIDATE)
                )
                for label in old:
                    hits.setdefault((label, clusters[outcome.view.line]), (old[label], new[label]))
        self._tested = Counter(label for label, _ in hits)
        self._before = Counter(label for (label, _), (old, _) in hits.items() if old)
        self._now = Counter(label for (label, _), (_, new) in hits.items() if new)
        self._in_reach = {Label(INTENT, intent) for outcome in outcomes for intent in _intents_in_reach(outcome)}
        self._missed = Counter(label for (label, _), (old, new) in hits.items() if old and not new)

    def lead(self) -> float:
        """How far the baseline is ahead on single labels. Gains on others make up for nothing."""
        return sum(lost**2 / self._tested[label] for label, lost in (self._before - self._now).items())

    def faults(self, limits: GateLimits) -> Iterator[str]:
        baseline = baseline_name(self._baseline)
        collapsed, gained = (
            [label for label in more if self._has_collapsed(label, more, fewer, limits.margin)]
            for more, fewer in ((self._before, self._now), (self._now, self._before))
        )
        lost = [label for label in collapsed if self._p_value(label) < ONE_LABEL * limits.significance]
        for label in sorted(lost):
            yield (
                f"it has lost the {label}: it gets {self._now[label]:,} of {self._tested[label]:,} test sentences "
                f"right without abstaining, and {baseline} gets {self._before[label]:,}"
            )
        # Labels with a row or two each can prove a loss only together.
        p_value = sign_flip_p_value([1] * len(collapsed) + [-1] * len(gained))
        if p_value < MANY_LABELS * limits.significance and (rare := set(collapsed) - set(lost)):
            yield f"it has lost rare labels that {baseline} gets right ({p_text(p_value)}): {labels_text(rare)}"
        elif not lost and (forgotten := self._forgotten(collapsed)):
            yield f"it has forgotten rare intents that {baseline} gets right: {labels_text(forgotten)}"

    def _forgotten(self, collapsed: list[Label]) -> list[Label]:
        """Another seed may miss a rare intent, but still ranks it high. So a few that it does not are proof enough."""
        intents = [label for label in collapsed if label.kind == INTENT and label not in self._in_reach]
        return intents if len(intents) > 1 and sum(self._before[label] for label in intents) >= LEAST_ROWS else []

    def _has_collapsed(self, label: Label, more: Counter[Label], fewer: Counter[Label], margin: float) -> bool:
        points = 100 * (more[label] - fewer[label]) / self._tested[label]
        return fewer[label] <= COLLAPSED * more[label] and points > margin

    def _p_value(self, label: Label) -> float:
        """Of losing as many by chance, at the rate at which the candidate misses the baseline's hits on other labels.

        A label that the baseline itself often misses is lost at least that easily.
        """
        before = self._before[label]
        if (lost := before - self._now[label]) < LEAST_ROWS:
            return 1.0
        others = [
            self._missed[it] / count for it, count in self._before.items() if it.kind == label.kind and it != label
        ]
        rate = max(fmean([_USUAL_MISS_RATE, *others]), 1 - before / self._tested[label])
        return float(stats.binom.sf(lost - 1, before, rate))


def _intents_in_reach(outcome: Outcome) -> set[str]:
    """The candidate's answer, and the true intent if that is among its next best."""
    answer = outcome.answers[CANDIDATE]
    return {answer.intent} | ({ranked.intent for ranked in answer.next_intents} & {outcome.view.utterance.intent})


def _hits(utterance: Utterance, answer: Answer, language: str) -> dict[Label, bool]:
    """For each of the row's labels, whether it is served."""
    right = {Label(INTENT, utterance.intent): answer.intent == utterance.intent}
    if utterance.domain is not None:
        right[Label(DOMAIN, utterance.domain)] = answer.domain == utterance.domain
    missed = wrong_slots(utterance, answer, language)[1]
    for slot in labelled_slots(utterance):
        right.setdefault(Label(SLOT, slot.name), slot not in missed)
    return {label: is_right and not answer.abstain for label, is_right in right.items()}
