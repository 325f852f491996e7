import pytest

from misheard.evaluation.measures import Score, Tally
from misheard.evaluation.outcomes import CANDIDATE, Outcome, View
from misheard.evaluation.variants.bootstrap import ClusterTotals, changes
from misheard.schema.answer import Answer
from misheard.schema.corpus.utterance import Utterance


def outcomes(said, answered):
    for line, (label, given) in enumerate(zip(said, answered, strict=True)):
        utterance, answer = Utterance("x", label, domain=label), Answer(given, given, 1, False, (), (), False)
        yield Outcome(View(line, utterance), {CANDIDATE: answer}, {CANDIDATE: Score.of(utterance, answer, "en")})


def totals(said, *seeds, only=None):
    clusters = {line: line for line in range(len(said))}
    return [ClusterTotals(outcomes(said, seed), clusters, sorted(set(said)), only) for seed in seeds]


def figures(said, answered, only=None):
    own = totals(said, answered, only=only)
    return {name: change.figure for name, change in changes(own, own).items()}


def test_the_figures_are_those_that_tfma_reports():
    said, answered, tally = "aaaabbbcc", "aaabbbzca", Tally()
    for outcome in outcomes(said, answered):
        tally.add(outcome.view.utterance, outcome.answers[CANDIDATE], outcome.scores[CANDIDATE])
    assert figures(said, answered) | {"count": 9} == pytest.approx(tally.figures())


def test_one_domains_f1_counts_the_rows_that_were_taken_for_it():
    of_b = figures("aaaabbbcc", "aaabbbzca", only="b")
    assert (of_b["fdcer"], of_b["intent_error"]) == pytest.approx((100 - 400 / 6, 100 / 3))


def test_the_interval_is_paired_and_seeds_are_averaged():
    said, base = "a" * 1000, "b" * 200 + "a" * 800
    better = totals(said, "b" * 190 + "a" * 810, "b" * 170 + "a" * 830)
    found = changes(better, totals(said, base))["semer"]
    assert (found.figure, found.relative) == pytest.approx((18, -10))
    # Ten rows gain 1 and twenty gain a half: a standard error of 3.8 errors in 200.
    assert (found.low, found.high) == pytest.approx((-10 - 1.96 * 1.9, -10 + 1.96 * 1.9), abs=0.6)
