"""The gate's rules: from outcomes on the test split to a verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..schema.corpus.rows import TRANSCRIPT
from ..schema.settings import GateLimits
from ..schema.text.words import words
from .measures import FIGURE_NAMES, INTENT_ERROR, SEMER
from .outcomes import CANDIDATE, SERVED, Outcome, View
from .significance import guessing_p_value, holm, p_text, sign_flip_p_value

# Under this many rows, the 95% interval of an error rate near 15% is wider than 5 points either way.
ENOUGH_ROWS = 200
# On a view of a handful of rows, one or two more errors would pass any margin.
LEAST_EXTRA_ERRORS = 3
# A gap past the margin needs less proof than a small one, but some, or one of many small views would often have it.
MARGIN_SIGNIFICANCE, POOLED_MARGIN_SIGNIFICANCE = 0.2, 0.1
# A model answers the copies of a sentence alike, so they are one witness. A far commoner sentence weighs as several.
COPIES_TO_A_WITNESS = 20

_Witness = tuple[str, int]


@dataclass(frozen=True)
class Comparison:
    """The candidate against the served model, on one figure of one view."""

    view: str
    figure: str
    extra_errors: int
    points: float  # positive is worse
    p_worse: float  # corrected for the number of comparisons


@dataclass(frozen=True)
class Verdict:
    passed: bool
    reason: str
    comparisons: list[Comparison] = field(default_factory=list)
    too_small: list[str] = field(default_factory=list)  # views
    # Significantly better on ASR output and no worse on transcripts; None with nothing to compare.
    meets_papers_test: bool | None = None


def judge(outcomes: Iterable[Outcome], limits: GateLimits) -> Verdict:
    evidence = _Evidence(outcomes)
    if not evidence.answers:
        return Verdict(False, "no test row is left to judge by: a model was trained on every one")
    comparisons = evidence.comparisons(limits.tolerance / 2)
    p_worse_on_asr = sign_flip_p_value(-gain for gain in evidence.asr_gains.values())
    refusals = [_regression(comparison, p_worse_on_asr, limits) for comparison in comparisons]
    unlearnt = _unlearnt_intents(evidence) if evidence.chooses_intents else _unlearnt_slots(evidence)
    reasons = [reason for reason in (unlearnt, *refusals) if reason]

    meets_papers_test = None
    if evidence.asr_gains:
        no_worse = not any(why for why, of in zip(refusals, comparisons, strict=True) if of.view == TRANSCRIPT)
        meets_papers_test = no_worse and sign_flip_p_value(evidence.asr_gains.values()) < limits.significance
    if comparisons:
        praise = "it is no worse than the served model, on transcripts or on any release"
    else:
        floor = "always answering the commonest intent" if evidence.chooses_intents else "finding no slots"
        praise = f"it is the first model, and it beats {floor}"
    too_small = sorted(view for view, rows in evidence.rows.items() if rows < ENOUGH_ROWS)
    return Verdict(not reasons, "; ".join(reasons) or praise, comparisons, too_small, meets_papers_test)


class _Evidence:
    def __init__(self, outcomes: Iterable[Outcome]) -> None:
        # On transcripts. Each sentence with its label, to the answer.
        self.answers: dict[tuple[str, str], str] = {}
        self.labels: Counter[str] = Counter()
        self.chooses_intents, self.wrong_intents, self.slot_errors = False, 0, 0
        self.rows: Counter[str] = Counter()
        self.slots: Counter[str] = Counter()
        self.differences: dict[tuple[str, str], Counter[_Witness]] = defaultdict(Counter)
        # Summed over a row's releases, which are not independent of each other.
        self.asr_gains: Counter[_Witness] = Counter()
        self._copies: Counter[str] = Counter()
        self._witnesses: dict[int, _Witness] = {}
        for outcome in outcomes:
            self._add(outcome)

    def _add(self, outcome: Outcome) -> None:
        view, utterance, witness = outcome.view.name, outcome.view.utterance, self._witness(outcome.view)
        self.rows[view] += 1
        self.slots[view] += len(utterance.slots)
        if view == TRANSCRIPT:
            self.answers.setdefault((witness[0], utterance.intent), outcome.answers[CANDIDATE].intent)
            self.chooses_intents |= bool(outcome.answers[CANDIDATE].next_intents)
            self.labels[utterance.intent] += 1
            self.wrong_intents += outcome.scores[CANDIDATE].wrong_intent
            self.slot_errors += outcome.scores[CANDIDATE].slot_errors
        if SERVED in outcome.scores:
            candidate, served = outcome.scores[CANDIDATE], outcome.scores[SERVED]
            self.differences[view, INTENT_ERROR][witness] += candidate.wrong_intent - served.wrong_intent
            self.differences[view, SEMER][witness] += candidate.semantic_errors - served.semantic_errors
            if view != TRANSCRIPT:
                self.asr_gains[witness] += served.semantic_errors - candidate.semantic_errors

    def _witness(self, view: View) -> _Witness:
        if view.line not in self._witnesses:
            sentence = " ".join(words(view.utterance.transcript))
            self._witnesses[view.line] = sentence, self._copies[sentence] // COPIES_TO_A_WITNESS
            self._copies[sentence] += 1
        return self._witnesses[view.line]

    def comparisons(self, usual_gap: float) -> list[Comparison]:
        """Each is tested against the points that two seeds usually differ by, which a large test split would detect."""
        # Without slots SemER is intent error again, and counting it would only weaken the test.
        distinct = {
            (view, figure): differences
            for (view, figure), differences in sorted(self.differences.items())
            if figure == INTENT_ERROR or self.slots[view] or differences != self.differences[view, INTENT_ERROR]
        }
        # Errors for each point.
        scales = [(self.rows[view] + (self.slots[view] if figure == SEMER else 0)) / 100 for view, figure in distinct]
        tests = zip(distinct.values(), scales, strict=True)
        p_values = holm([sign_flip_p_value(differences.values(), usual_gap * scale) for differences, scale in tests])
        return [
            Comparison(view, figure, differences.total(), differences.total() / scale, p_value)
            for ((view, figure), differences), scale, p_value in zip(distinct.items(), scales, p_values, strict=True)
        ]


def _regression(comparison: Comparison, p_worse_on_asr: float, limits: GateLimits) -> str | None:
    is_wide = comparison.points > limits.margin and comparison.extra_errors >= LEAST_EXTRA_ERRORS
    has_some_proof = comparison.p_worse < MARGIN_SIGNIFICANCE or p_worse_on_asr < POOLED_MARGIN_SIGNIFICANCE
    if comparison.p_worse < limits.significance and comparison.points > limits.tolerance:
        ground = p_text(comparison.p_worse)
    elif is_wide and (comparison.view == TRANSCRIPT or has_some_proof):
        ground = f"the margin is {limits.margin:g}"
    else:
        return None
    where = "transcripts" if comparison.view == TRANSCRIPT else comparison.view
    figure = FIGURE_NAMES[comparison.figure]
    return f"{figure} on {where} is {comparison.points:.1f} points worse than the served model's ({ground})"


def _unlearnt_slots(evidence: _Evidence) -> str | None:
    if not (slots := evidence.slots[TRANSCRIPT]):
        return "train has only one intent and the test split has no slots, so there is nothing for a model to tell"
    if evidence.slot_errors >= slots:
        return f"it has one intent, and makes {evidence.slot_errors:,} errors on the test transcripts' {slots:,} slots"
    return None


def _unlearnt_intents(evidence: _Evidence) -> str | None:
    rows = evidence.labels.total()
    commonest, count = min(evidence.labels.items(), key=lambda item: (-item[1], item[0]))
    if count == rows:
        return f'every test row has the intent "{commonest}", so no model could prove itself; add rows of the others'
    got = f"it gets {rows - evidence.wrong_intents:,} of {rows:,} test transcripts right"
    if rows - evidence.wrong_intents <= count:
        return f'{got}, and always answering the commonest intent, "{commonest}", gets {count:,}'
    if _may_be_guessing([label for _, label in evidence.answers], list(evidence.answers.values())):
        return f"{got}, which guessing could do; check the labels, or add rows of the rarer intents"
    return None


def _may_be_guessing(labels: list[str], answers: list[str]) -> bool:
    """On few sentences, or few of the rarer intents, even a good model could not show one chance in a thousand."""
    errors = sum(label != answer for label, answer in zip(labels, answers, strict=True))
    errors_of_commonest = len(labels) - max(Counter(labels).values())
    return errors > errors_of_commonest / 4 and guessing_p_value(labels, answers) >= 10 ** -min(len(labels) / 10, 3)
