from copy import replace

import numpy as np
import pytest

from misheard.evaluation.releases.comparison import compare_releases, worse_than_transcripts

from ...made_up import answer, distinct, row, samples

RIGHT, WRONG = answer("hello"), answer("yellow", "wrong")


def compared(rows):
    views = samples(distinct(rows))
    return compare_releases(views["new"], views["old"])


def test_the_same_utterances_are_paired():
    broken = [row("hello", domain="music", new=WRONG, old=RIGHT)] * 7 + [row("hello", new=WRONG, old=RIGHT)]
    rows = [*broken, row("hello", domain="alarm", new=RIGHT, old=WRONG), *[row("hello", new=WRONG, old=WRONG)] * 11]
    comparison = compared([*rows, row("hello", new=WRONG)])
    (difference,) = comparison.differences
    assert (comparison.paired, comparison.new_rows, comparison.unpaired_rows) == (True, 20, 1)
    assert difference.points == pytest.approx(35)
    # Eight or nine of the nine rows on which they differ.
    assert difference.p_worse == pytest.approx(10 / 2**9)
    assert comparison.worse
    assert comparison.behind_it == {"music": 7, "right": 1}


def test_a_better_release_is_not_worse():
    comparison = compared([row("hello", new=RIGHT, old=WRONG)] * 20)
    assert (comparison.worse, comparison.differences[0].points, comparison.behind_it) == (False, -100, {})


def test_broken_slots_alone_make_a_release_worse():
    comparison = compared([row("at [time: two]", new=answer("at [time: you]"), old=answer("at [time: 2]"))] * 6)
    assert [(each.figure, each.points) for each in comparison.differences] == [("intent_error", 0), ("semer", 50)]
    assert comparison.differences[1].p_worse == pytest.approx(2 / 2**6)
    assert comparison.worse


def test_harder_requests_are_not_blamed_on_the_recogniser():
    old = [row("hello", old=WRONG)] * 10 + [row("hello", old=RIGHT)] * 90
    hard = [row("hello", transcript=WRONG, new=WRONG)] * 50
    comparison = compared(old + hard + [row("hello", new=WRONG)] * 10 + [row("hello", new=RIGHT)] * 40)
    assert (comparison.paired, comparison.worse, comparison.differences[0].points) == (False, False, 0)


def test_easier_requests_do_not_hide_a_worse_recogniser():
    old = [row("hello", transcript=WRONG, old=WRONG)] * 40 + [row("hello", old=WRONG)] * 10
    new = [row("hello", new=WRONG)] * 30 + [row("hello", new=RIGHT)] * 70
    comparison = compared(old + [row("hello", old=RIGHT)] * 50 + new)
    (difference,) = comparison.differences
    # The sums of squares are 21 and 9, and each is padded with 2.
    standard_error = (23 + 11) ** 0.5
    assert (difference.points, difference.high) == pytest.approx((20, 20 + 1.96 * standard_error), abs=0.001)
    assert comparison.worse
    assert comparison.behind_it == {"right": 20}


def test_two_rows_each_prove_nothing():
    assert not compared([row("hello", new=WRONG)] * 2 + [row("hello", old=RIGHT)] * 2).worse


def test_equal_releases_are_seldom_flagged_on_unequal_samples():
    random = np.random.default_rng(0)
    rows = [row("a", **{release: given}) for release in ("new", "old") for given in (WRONG, RIGHT) for _ in range(200)]
    views = samples(distinct(rows))

    def drawn(release, size):
        wrong, cases = random.binomial(size, 0.1), views[release].cases
        return replace(views[release], cases=cases[:wrong] + cases[200 : 200 + size - wrong])

    assert sum(compare_releases(drawn("new", 200), drawn("old", 40)).worse for _ in range(300)) <= 300 * 0.06


def test_releases_that_are_worse_than_their_transcripts():
    views = samples(distinct([row("hello", new=WRONG, old=RIGHT)] * 6 + [row("hello", new=RIGHT, old=WRONG)] * 2))
    assert worse_than_transcripts([views["new"], views["old"]]) == ["new"]


@pytest.mark.parametrize("paired", [True, False])
def test_copies_of_the_rows_add_no_evidence(paired):
    heard = [{"new": WRONG, "old": RIGHT}] * 2 + [{"new": RIGHT, "old": RIGHT}] * 10
    apart = [{release: given} for each in heard for release, given in each.items()]
    rows = distinct([row("hello", **each) for each in (heard if paired else apart)])
    once, copied = (compare_releases(views["new"], views["old"]) for views in (samples(rows), samples(rows * 50)))
    assert (copied.paired, copied.worse) == (paired, False)
    assert vars(copied.differences[0]) == pytest.approx(vars(once.differences[0]))
    assert worse_than_transcripts([samples(rows * 50)["new"]]) == []
