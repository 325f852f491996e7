from misheard.evaluation.releases.mishearings import aligned_pairs, costliest_mishearings

from ...made_up import answer, cases, row


def costliest(rows, limit=5):
    return [(str(each), each.broke, each.times) for each in costliest_mishearings(cases(rows)["new"], "en", limit)]


def test_counts_what_a_mishearing_broke_and_how_often_it_happened():
    broken = [row("order pizza", new=answer("order heater", "wrong"))] * 3
    survived = [row("order pizza", new=answer("Order heater!")), row("the news", new=answer("a news"))]
    wrong_anyway = [row("order pizza", transcript=answer("x", "wrong"), new=answer("order heater", "wrong"))]
    assert costliest(broken + survived + wrong_anyway) == [('"pizza" heard as "heater"', 3, 5)]


def test_a_common_harmless_mishearing_does_not_outrank_the_culprit():
    both = [row("the hot pizza", new=answer("a hot heater", "wrong"))] * 2
    rows = both + [row("the old news", new=answer("a old noose", "wrong"))] + [row("the end", new=answer("a end"))] * 9
    assert costliest(rows, limit=1) == [('"pizza" heard as "heater"', 2, 2)]


def test_a_broken_slot_is_blamed_on_its_own_words():
    rows = [row("order a [item: pizza]", new=answer("border a [item: heater]"))]
    assert costliest(rows) == [('"pizza" heard as "heater"', 1, 1)]


def test_dropped_and_added_words():
    rows = [row("lights off", new=answer("lights", "wrong")), row("play", new=answer("dont play", "wrong"))]
    assert [said for said, *_ in costliest(rows)] == ['"dont" heard but not said', '"off" not heard']


def test_an_example_lines_up_words_and_phrases():
    (case,) = cases([row("set an alarm for noon", new=answer("sentinel arm for new"))])["new"]
    aligned = [column[:2] for column in aligned_pairs(case)]
    assert aligned == [("set an alarm", "sentinel arm"), ("for", "for"), ("noon", "new")]
