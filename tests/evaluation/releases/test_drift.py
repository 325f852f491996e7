from collections import Counter

import pytest

from misheard.evaluation.releases.advice import Adviser
from misheard.evaluation.releases.drift import Drift, Profile, divergence, one_view_per_row, without_copies
from misheard.evaluation.releases.drift_headline import drift_headline
from misheard.schema.request import Request

from ...made_up import answer


def profile(*groups):
    answered = [
        (Request(((text, heard_confidence),)), answer(text, intent, confidence)[1])
        for count, text, heard_confidence, intent, confidence in groups
        for _ in range(count)
    ]
    return Profile.of("name", answered, {"lights", "off"}, "en")


USUAL, GARBLED = ("lights off", 0.9, "off", 0.9), ("Lights cough", 0.3, "on", 0.2)


def test_every_signal_moves():
    drift = Drift.between(profile((50, *USUAL), (50, *GARBLED)), profile((100, *USUAL)), 0.05)
    assert drift.drifted == ["ASR confidence", "new words", "abstentions", "predicted intents"]
    # The entropy of (3/4, 1/4), less half that of (1/2, 1/2).
    assert [signal.divergence for signal in drift.signals] == pytest.approx([0.3113] * 4, abs=1e-4)
    assert (drift.abstains_more, drift.new_words, drift.intents) == (True, {"cough": 50}, ["off", "on"])


def test_fewer_abstentions_are_drift_but_not_worse():
    drift = Drift.between(profile((100, *USUAL)), profile((50, *USUAL), (50, *GARBLED)), 0.05)
    assert "abstentions" in drift.drifted
    assert not drift.abstains_more


@pytest.mark.parametrize(("now", "before"), [((2, 2), (4, 0)), ((8700, 1300), (9000, 1000))])
def test_a_change_must_be_both_significant_and_sizeable(now, before):
    now, before = (profile((usual, *USUAL), (garbled, *GARBLED)) for usual, garbled in (now, before))
    assert Drift.between(now, before, 0.05).drifted == []


def test_logs_without_confidences_have_no_such_signal():
    drift = Drift.between(profile((20, "lights off", None, "off", 0.9)), profile((20, *USUAL)), 0.05)
    assert [signal.name for signal in drift.signals] == ["new words", "abstentions", "predicted intents"]


def test_a_test_row_counts_once_however_many_releases_heard_it():
    old, new = {1: "old 1", 2: "old 2", 3: "old 3"}, {1: "new 1", 2: "new 2", 4: "new 4"}
    assert one_view_per_row([old, new]) == ["old 1", "new 2", "old 3", "new 4"]


def test_a_divergence_near_zero_is_a_number():
    for count in range(10**6, 10**6 + 20):
        assert divergence(Counter(a=count, b=count + 1), Counter(a=count + 1, b=count + 2)) == pytest.approx(0)


def test_a_repeated_line_counts_once_but_each_silence_counts():
    said, other, silence = ({"new": Request.of_text(text)} for text in ("stop", "go", ""))
    paired = said | {"old": Request.of_text("shop")}
    assert without_copies([said, other, said, paired, silence, silence]) == [said, other, paired, silence, silence]


@pytest.mark.parametrize(("requests", "tone"), [(3, "mixed"), (300, "good")])
def test_logs_never_say_to_keep_the_model(requests, tone):
    same = profile((requests, *GARBLED))
    headline = drift_headline([Drift.between(same, same, 0.05)], Adviser(None))
    assert (headline.title, headline.tone) == ("No drift found", tone)
    assert headline.advice.text.startswith("Logs cannot show whether the answers are right")
