import random
from copy import replace

import pytest

from misheard.evaluation.gate.verdict import judge
from misheard.evaluation.measures import Score
from misheard.evaluation.outcomes import CANDIDATE, SERVED, Outcome, View
from misheard.schema.answer import Answer, RankedIntent
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance
from misheard.schema.settings import GateLimits


def outcomes(view, rows, candidate=(), served=(), slot_errors=(), intents=4, model_intents=4, copies=1):
    """`candidate` and `served` are the rows whose intent each gets wrong; None is no served model."""
    heard = () if view == "transcript" else (Hypothesis(view, "x"),)
    for row in range(rows):
        intent = f"intent{row // copies % intents}"
        utterance = Utterance(f"x {row // copies}", intent, slots=(Slot("s", "x", 0, 1),), asr=heard)
        scores = {CANDIDATE: Score(int(row in candidate), int(row in slot_errors), 0)}
        if served is not None:
            scores[SERVED] = Score(int(row in served), 0, 0)
        others = (RankedIntent(None, "other", 0.1),) * (model_intents - 1)
        answers = {
            model: Answer(None, "wrong" if score.wrong_intent else intent, 0.9, False, (), others, False)
            for model, score in scores.items()
        }
        yield Outcome(View(row, utterance), answers, scores)


def verdict_on(*views):
    return judge((outcome for view in views for outcome in view), GateLimits())


def test_a_first_model_passes_with_nothing_to_compare():
    verdict = verdict_on(outcomes("transcript", 100, range(10), None), outcomes("new", 300, range(50), None))
    assert (verdict.passed, verdict.meets_papers_test, verdict.too_small) == (True, None, ["transcript"])


def test_a_small_but_significant_loss_on_one_release_is_refused():
    verdict = verdict_on(outcomes("transcript", 1000), outcomes("old", 1000), outcomes("new", 1000, range(12)))
    assert not verdict.passed
    assert "intent error on new is 1.2 points worse" in verdict.reason


def test_a_loss_as_small_as_that_between_seeds_is_not_refused_however_significant():
    def passes(lost, gained):
        return verdict_on(outcomes("transcript", 10_000, range(lost), range(9_000, 9_000 + gained))).passed

    assert passes(50, 0) and not passes(51, 0)
    # 0.6 points: significantly more than none, but not than a quarter.
    assert passes(230, 170)


def test_worse_slots_alone_are_refused():
    verdict = verdict_on(outcomes("transcript", 500, slot_errors=range(20)))
    assert verdict.reason.startswith("SemER on transcripts is 2.0 points worse")


def test_significance_is_corrected_for_the_number_of_comparisons():
    # Six losses and no gain have p = 1/64: enough among two comparisons, but not among four.
    assert not verdict_on(outcomes("transcript", 500, range(6))).passed
    assert verdict_on(outcomes("transcript", 500, range(6)), outcomes("new", 500)).passed


def test_a_wide_gap_is_refused_where_the_test_is_too_small_for_significance():
    verdict = verdict_on(outcomes("transcript", 20, range(4)))
    assert verdict.reason.endswith("20.0 points worse than the served model's (the margin is 10)")


def test_one_error_on_a_rare_release_is_not_a_wide_gap():
    assert verdict_on(outcomes("transcript", 200), outcomes("rare", 3, [0])).passed


def test_a_model_no_better_than_the_commonest_intent_is_refused():
    verdict = verdict_on(outcomes("transcript", 100, range(75), None))
    assert not verdict.passed
    assert 'commonest intent, "intent0", gets 25' in verdict.reason


def test_nothing_to_judge_by_is_a_refusal():
    assert not verdict_on().passed


def test_the_papers_test_needs_a_gain_on_asr_and_no_loss_on_transcripts():
    def better():
        return outcomes("new", 500, served=range(20))

    assert verdict_on(outcomes("transcript", 500), better()).meets_papers_test is True
    assert verdict_on(outcomes("transcript", 500, range(20)), better()).meets_papers_test is False
    assert verdict_on(outcomes("transcript", 500), outcomes("new", 500, served=range(3))).meets_papers_test is False


@pytest.mark.parametrize(("rows", "doubtful", "copies"), [(200, 30, 1), (20, 6, 1), (200, 8, 10)])
def test_equally_good_models_are_seldom_refused_however_many_releases_there_are(rows, doubtful, copies):
    chance = random.Random(0)

    def errors():
        sentences = {sentence for sentence in range(doubtful) if chance.random() < 0.5}
        return {row for row in range(rows) if row // copies in sentences}

    def verdict():
        heard = (outcomes(release, rows, errors(), errors(), copies=copies) for release in "abcdefg")
        return verdict_on(outcomes("transcript", rows, copies=copies), *heard)

    assert sum(not verdict().passed for _ in range(50)) <= 5


@pytest.mark.parametrize(("releases", "errors", "passes"), [("a", 3, True), ("a", 4, False), ("abc", 4, False)])
def test_a_wide_gap_on_a_release_needs_some_proof(releases, errors, passes):
    # Over all releases, p is 1/8 and 1/16.
    heard = (outcomes(release, 10, range(errors)) for release in releases)
    assert verdict_on(outcomes("transcript", 10), *heard).passed is passes


def test_getting_the_commonest_sentence_wrong_is_refused():
    common = list(outcomes("transcript", 170, range(170), None, copies=170))
    assert "it gets 30 of 200" in verdict_on(common, list(outcomes("transcript", 200, (), None))[170:]).reason


def test_a_perfect_model_passes_on_a_lopsided_test_split():
    rows = list(outcomes("transcript", 80, (), None))
    assert verdict_on([*rows[::4], rows[1]]).passed


def test_copies_of_a_sentence_are_one_cluster_unless_it_is_far_commoner_than_others():
    assert verdict_on(outcomes("transcript", 2000, range(20), copies=20)).passed
    common, others = outcomes("transcript", 160, range(160), copies=160), list(outcomes("transcript", 2000))[160:]
    assert "8.0 points worse" in verdict_on(common, others).reason


@pytest.mark.parametrize(
    ("rows", "copies", "right", "passes"), [(40, 1, 19, False), (40, 1, 20, True), (400, 10, 19, False)]
)
def test_a_first_model_must_be_far_from_guessing(rows, copies, right, passes):
    # Of 40 sentences at one in four, 19 or more are right by luck 17 times in 10,000, and 20 or more 6 times.
    def spread(outcome):
        if outcome.answers[CANDIDATE].intent == "wrong":
            intent = f"intent{(outcome.view.line // copies + 1) % 4}"
            outcome.answers[CANDIDATE] = replace(outcome.answers[CANDIDATE], intent=intent)
        return outcome

    wrong = range(right * copies, rows)
    assert verdict_on(map(spread, outcomes("transcript", rows, wrong, None, copies=copies))).passed is passes


def test_a_model_of_one_intent_is_judged_by_its_slots():
    def verdict(wrong_slots, model_intents=1):
        return verdict_on(outcomes("transcript", 30, (), None, range(wrong_slots), 1, model_intents))

    assert verdict(29).passed and "beats finding no slots" in verdict(29).reason
    assert not verdict(30).passed and "30 errors on the test transcripts' 30 slots" in verdict(30).reason
    assert not verdict(0, 2).passed and 'every test row has the intent "intent0"' in verdict(0, 2).reason
