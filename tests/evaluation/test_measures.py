from types import SimpleNamespace

import pytest

from misheard.evaluation.measures import Score, Tally
from misheard.schema.corpus.utterance import Slot, Utterance


def slots(*pairs):
    return tuple(Slot(*pair.split("="), 0, 0) for pair in pairs)


@pytest.mark.parametrize(
    ("wanted", "given", "errors", "right"),
    [
        (["time=five am"], ["time=5 A.M."], 0, 1),
        (["time=five"], ["time=nine"], 1, 0),
        (["time=five"], ["date=five"], 2, 0),
        (["city=rome", "city=oslo"], ["city=oslo"], 1, 1),
        ([], ["city=oslo"], 1, 0),
        (["level=-5"], ["level=5"], 1, 0),
    ],
)
def test_slot_errors_are_substitutions_insertions_and_deletions(wanted, given, errors, right):
    answer = SimpleNamespace(intent="x", slots=slots(*given))
    assert Score.of(Utterance("", "x", slots=slots(*wanted)), answer, "en") == Score(0, errors, right)


def test_figures_against_worked_values():
    cases = [
        (Utterance("", "set", domain="alarm", slots=slots("time=six")), ("alarm", "set", slots("time=six"))),
        (Utterance("", "set", domain="alarm", slots=slots("time=six")), ("music", "play", slots("time=ten"))),
        (Utterance("", "play", domain="music"), ("music", "play", slots("song=it"))),
        (Utterance("", "never_trained", domain="music"), ("music", "play", ())),
    ]
    halves = Tally(), Tally()
    for index, (utterance, (domain, intent, given)) in enumerate(cases):
        answer = SimpleNamespace(domain=domain, intent=intent, slots=given)
        halves[index % 2].add(utterance, answer, Score.of(utterance, answer, "en"))
    halves[0].merge(halves[1])
    fdcer = 100 * (1 - (2 / 3 + 4 / 5) / 2)
    expected = {"count": 4, "intent_error": 50, "semer": 100 * 4 / 6, "fdcer": fdcer, "slot_f1": 40}
    assert halves[0].figures() == pytest.approx(expected)
