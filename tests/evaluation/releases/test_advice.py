from types import SimpleNamespace

import pytest

from misheard.evaluation.releases.advice import Adviser
from misheard.evaluation.releases.comparison import compare_releases
from misheard.evaluation.releases.labelled_headlines import comparison_headline, survey_headline
from misheard.pipeline.config import Config
from misheard.schema.corpus.utterance import Hypothesis, Utterance

from ...made_up import answer, distinct, row, samples

RIGHT, WRONG = answer("hello"), answer("yellow", "wrong")
NEW = '1.10: "no"'


def card(lists, **augmentation):
    settings = Config(augmentation=augmentation).model_settings()
    return SimpleNamespace(
        hypothesis_lists={"old": {"used": 50}, **lists}, settings=settings, language="en", intents=["right"]
    )


def advise(card, hurting, unscored_rows):
    return Adviser(card, unscored_rows).retraining(hurting)


def heard(count, text, confidence):
    return [Utterance("lights off", "off", asr=(Hypothesis(NEW, text, confidence),))] * count


@pytest.fixture
def pasted(tmp_path):
    def load(advice):
        (tmp_path / "config.yaml").write_text(advice.config)
        return Config.load(tmp_path / "config.yaml").augmentation

    return load


def test_the_lines_add_the_release_and_keep_the_other_settings(pasted):
    trained = card({NEW: {"excluded": 9}, "unwanted": {"excluded": 9}}, releases=["old"], hypotheses=3)
    advice = advise(trained, [NEW], [])
    settings = pasted(advice)
    assert (settings.releases, settings.hypotheses, settings.confidence_floor) == ((NEW, "old"), 3, 0.2)
    assert "First add labelled rows" in advice.text


def test_the_floor_drops_garbled_lists_and_few_others(pasted):
    advice = advise(card({}), [NEW], heard(20, "my cough", 0.33) + heard(300, "lights off", 0.38))
    assert pasted(advice).confidence_floor == 0.35
    assert "drops 20 of the 320 best hypotheses" in advice.text
    assert "First add" not in advice.text


def test_the_floor_stays_when_doubtful_lists_are_sound(pasted):
    rows = heard(20, "lights off", 0.33) + heard(300, "lights off", 0.9)
    assert pasted(advise(card({}), [NEW], rows)).confidence_floor == 0.2


def test_a_floor_that_starved_a_release_is_lowered(pasted):
    advice = advise(card({NEW: {"used": 5, "under_floor": 95}}), [NEW], heard(100, "lights off", 0.1))
    assert pasted(advice).confidence_floor == 0


def rows(count, intent="right", transcript=RIGHT, new=RIGHT, old=RIGHT):
    return [row("hello", intent, transcript=transcript, new=new, old=old)] * count


def headlines(labelled, learnt=True):
    """With the releases named, and without."""
    views = samples(labelled)
    adviser = Adviser(card({"new": {"used": 50}} if learnt else {}), tested={"intent_error": 5})
    named = comparison_headline(views, compare_releases(views["new"], views["old"]), adviser)
    return named, survey_headline(views, adviser)


def test_keeps_a_model_that_enough_rows_show_to_be_unharmed():
    for headline in headlines(distinct(rows(290) + rows(10, "right", WRONG, WRONG, WRONG))):
        assert (headline.tone, headline.advice.retrain) == ("good", False)
        assert headline.advice.text.startswith("Keep the model")


@pytest.mark.parametrize(
    ("labelled", "retrain", "said"),
    [
        (distinct(rows(10)), False, "cannot rule out a loss of 27.7 points"),
        (distinct(rows(10)) * 40, False, "cannot rule out a loss of 27.7 points"),
        (distinct(rows(96) + rows(4, new=WRONG)), False, "cannot rule out a loss of 8.7 points"),
        (distinct(rows(250) + rows(50, new=WRONG)), False, "will not mend the errors with new"),
        (distinct(rows(300, new=WRONG, old=WRONG)), False, "will not mend the errors with new"),
        (distinct(rows(297) + rows(3, "unmet")), True, 'never learnt, such as "unmet": 3.'),
        (distinct(rows(240) + rows(60, "right", WRONG, WRONG, WRONG)), True, "is 20.0%, against 5.0%"),
        (distinct(rows(300, new=answer("hello", confidence=0.1))), False, 'abstains on 100% of the rows of "new"'),
    ],
    ids=[
        "few rows",
        "few sentences",
        "wide interval",
        "learnt and worse",
        "both bad",
        "new intent",
        "model is off",
        "mute",
    ],
)
def test_never_keeps_a_model_on_figures_that_do_not_support_it(labelled, retrain, said):
    for headline in headlines(labelled):
        assert headline.tone != "good"
        assert (headline.advice.retrain, "Keep" in headline.advice.text) == (retrain, False)
        assert said in headline.advice.text


def test_a_model_that_was_always_poor_is_not_kept():
    views = samples(distinct(rows(150) + rows(150, "right", WRONG, WRONG, WRONG)))
    advice = survey_headline(views, Adviser(card({}), tested={"intent_error": 50})).advice
    assert advice.text.startswith("Even on transcripts, intent error is 50.0%.")


def test_an_unlearnt_release_that_hurts_is_worth_learning_even_if_the_old_one_hurt_as_much():
    named, _ = headlines(distinct(rows(270) + rows(30, new=WRONG, old=WRONG)), learnt=False)
    assert (named.title, named.advice.text[:16]) == ("new is not significantly worse than old", "Retrain with new")
