import numpy as np
import pytest

from misheard.evaluation.release_comparison import compare_releases, worse_than_transcripts

from ..made_up import answer, cases, row

RIGHT, WRONG = answer("hello"), answer("yellow", "wrong")


def compared(rows):
    views = cases(rows)
    return compare_releases(views["new"], views["old"], 0.05)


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
    # The sums of squares are 21 and 9 apart and 32 pooled, and each is padded with 2.
    spread = max(23 + 11, 32 + 2) ** 0.5
    assert (difference.points, difference.high) == pytest.approx((20, 20 + 1.96 * spread), abs=0.001)
    assert comparison.worse
    assert comparison.behind_it == {"right": 20}


def test_two_rows_each_prove_nothing():
    assert not compared([row("hello", new=WRONG)] * 2 + [row("hello", old=RIGHT)] * 2).worse


def test_equal_releases_are_seldom_flagged_on_unequal_samples():
    random, broken, sound = np.random.default_rng(0), cases([row("a", new=WRONG)]), cases([row("a", new=RIGHT)])
    others = cases([row("a"), row("a", old=WRONG), row("a", old=RIGHT)])["old"]

    def sample(size, wrong, right):
        return [wrong if draw < 0.1 else right for draw in random.random(size)]

    trials = [(sample(200, *broken["new"], *sound["new"]), sample(40, *others)) for _ in range(300)]
    assert sum(compare_releases(new, old, 0.05).worse for new, old in trials) <= 300 * 0.06


def test_releases_that_are_worse_than_their_transcripts():
    views = cases([row("hello", new=WRONG, old=RIGHT)] * 6 + [row("hello", new=RIGHT, old=WRONG)] * 2)
    assert worse_than_transcripts({name: views[name] for name in ("new", "old")}, 0.05) == ["new"]
