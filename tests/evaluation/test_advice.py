from types import SimpleNamespace

import pytest

from misheard.evaluation.advice import advise
from misheard.pipeline.config import Config
from misheard.schema.corpus.utterance import Hypothesis, Utterance

NEW = '1.10: "no"'


def card(lists, **augmentation):
    settings = Config(augmentation=augmentation).model_settings()
    return SimpleNamespace(hypothesis_lists={"old": {"used": 50}, **lists}, settings=settings, language="en")


def heard(count, text, confidence):
    return [Utterance("lights off", "off", asr=(Hypothesis(NEW, text, confidence),))] * count


@pytest.fixture
def pasted(tmp_path):
    def load(advice):
        (tmp_path / "config.yaml").write_text(advice.config)
        return Config.load(tmp_path / "config.yaml").augmentation

    return load


def test_keeps_a_model_that_nothing_hurts_or_that_has_learnt_the_release():
    for advice in (advise(card({}), [], []), advise(card({}), ["old"], [])):
        assert (advice.retrain, advice.config) == (False, "")
        assert advice.text.startswith("Keep the model")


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
