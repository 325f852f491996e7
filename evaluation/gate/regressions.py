"""The candidate's errors and abstentions against one baseline's, on the same rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...schema.corpus.rows import TRANSCRIPT
from ...schema.settings import GateLimits
from ..measures import FIGURE_NAMES, INTENT_ERROR, SEMER, chances
from ..outcomes import CANDIDATE, SERVED, Outcome
from ..significance import holm, p_text, sign_flip_p_value

# One or two rows decide nothing, though they may be all that a view or a label has.
LEAST_ROWS = 3
# A gap past the margin needs less proof than a small one, but some, or one of many small views would often have it.
MARGIN_SIGNIFICANCE, POOLED_MARGIN_SIGNIFICANCE = 0.2, 0.1
_ABSTENTIONS = "abstentions"


@dataclass(frozen=True)
class PairedTest:
    """The candidate against a baseline, on one figure of one view."""

    view: str
    figure: str
    extra_errors: int
    points: float  # positive is worse
    p_worse: float  # corrected for the number of comparisons


class PairedErrors:
    def __init__(
        self, outcomes: Sequence[Outcome], clusters: Mapping[int, int], baseline: str, limits: GateLimits
    ) -> None:
        if baseline != SERVED:
            # An earlier version is a baseline for having scored best, which is partly luck.
            limits = limits.model_copy(update={"tolerance": 2 * limits.tolerance})
        self._baseline, self._limits = baseline, limits
        # By view and figure: what the figure divides by, and the candidate's extra errors in each cluster.
        self._chances = Counter[tuple[str, str]]()
        self._extra: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self._extra_on_asr = Counter[int]()  # a row's releases are not independent of each other
        for outcome in outcomes:
            if baseline in outcome.answers:
                self._add(outcome, clusters[outcome.view.line])

        # Without slots SemER is intent error again, and counting it would only weaken the test.
        tests = [
            (view, figure)
            for view, figure in sorted(self._chances)
            if figure == INTENT_ERROR or (figure == SEMER and self._has_slots(view))
        ]
        self.comparisons = self._compared(tests, limits.tolerance / 2)

    def _add(self, outcome: Outcome, cluster: int) -> None:
        view, new, old = outcome.view.name, outcome.scores[CANDIDATE], outcome.scores[self._baseline]
        for figure in (INTENT_ERROR, SEMER):
            self._chances[view, figure] += chances(outcome.view.utterance, figure)
            self._extra[view, figure][cluster] += new.errors(figure) - old.errors(figure)
        if view != TRANSCRIPT:
            self._extra_on_asr[cluster] += new.errors(SEMER) - old.errors(SEMER)
        self._chances[view, _ABSTENTIONS] += 1
        # An abstention is a loss where the other model serves the right intent.
        abstains = outcome.answers[CANDIDATE].abstain
        if abstains != outcome.answers[self._baseline].abstain and not (old if abstains else new).wrong_intent:
            self._extra[view, _ABSTENTIONS][cluster] += 1 if abstains else -1

    def _has_slots(self, view: str) -> bool:
        return any(sums[view, SEMER] != sums[view, INTENT_ERROR] for sums in (self._chances, self._extra))

    def _compared(self, tests: list[tuple[str, str]], usual_gap: float) -> list[PairedTest]:
        """Each is tested against the points that two seeds usually differ by, which a large test split would detect."""
        p_values = holm(
            [sign_flip_p_value(self._extra[test].values(), usual_gap * self._chances[test] / 100) for test in tests]
        )
        return [
            PairedTest(*test, extra := self._extra[test].total(), 100 * extra / self._chances[test], p_value)
            for test, p_value in zip(tests, p_values, strict=True)
        ]

    def lead(self) -> int:
        """How many fewer errors the baseline makes, over all views."""
        return self._extra[TRANSCRIPT, SEMER].total() + self._extra_on_asr.total()

    def faults(self) -> Iterator[str]:
        baseline, limits = baseline_name(self._baseline), self._limits
        for each in self.comparisons:
            if why := self._refusal(each):
                figure = f"{FIGURE_NAMES[each.figure]} on {_view_name(each.view)}"
                yield f"{figure} is {each.points:.1f} points worse than {baseline}'s ({why})"
        # Seeds differ more here than in errors, since the limits for abstaining are fitted on dev.
        abstentions = [test for test in sorted(self._chances) if test[1] == _ABSTENTIONS]
        for each in self._compared(abstentions, limits.margin / 2):
            if each.points > limits.margin and each.p_worse < limits.significance:
                yield (
                    f"on {_view_name(each.view)} it abstains on {each.points:.1f}% more of the rows, "
                    f"where {baseline} answers rightly ({p_text(each.p_worse)})"
                )

    def _refusal(self, test: PairedTest) -> str | None:
        """Why the test refuses the candidate, if it does."""
        limits = self._limits
        if test.p_worse < limits.significance and test.points > limits.tolerance:
            return p_text(test.p_worse)
        is_wide = self._baseline == SERVED and test.points > limits.margin
        if is_wide and test.extra_errors >= LEAST_ROWS and self._has_some_proof(test):
            return f"the margin is {limits.margin:g}"
        return None

    def _has_some_proof(self, test: PairedTest) -> bool:
        return (
            test.view == TRANSCRIPT
            or test.p_worse < MARGIN_SIGNIFICANCE
            or sign_flip_p_value(self._extra_on_asr.values()) < POOLED_MARGIN_SIGNIFICANCE
        )


def baseline_name(baseline: str) -> str:
    return "the served model" if baseline == SERVED else baseline


def _view_name(view: str) -> str:
    return "transcripts" if view == TRANSCRIPT else view
