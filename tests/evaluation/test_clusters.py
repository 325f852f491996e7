from hypothesis import given
from hypothesis import strategies as st

from misheard.evaluation.clusters import cluster_sums, clusters_of
from misheard.evaluation.outcomes import View, views_of
from misheard.schema.corpus.utterance import Hypothesis, Utterance


def views(sentences):
    return [View(line, Utterance(sentence, "intent")) for line, sentence in enumerate(sentences)]


def test_copies_of_a_sentence_share_a_cluster_however_they_are_written():
    assert clusters_of(views(["Wake me at 5", "stop", "wake me at five!"])) == {0: 0, 1: 1, 2: 0}


def test_the_views_of_a_row_are_not_copies():
    heard = tuple(Hypothesis(f"release {number}", f"text {number}") for number in range(30))
    assert clusters_of(views_of(7, Utterance("stop", "intent", asr=heard))) == {7: 0}


def test_a_far_commoner_sentence_weighs_as_several():
    assert len(set(clusters_of(views(["no", "stop", *["yes"] * 41])).values())) == 2 + 3


@given(st.lists(st.sampled_from(["yes"] * 20 + ["no", "stop", "go on"]), max_size=80), st.integers(2, 50))
def test_neither_repeating_nor_reordering_the_rows_adds_evidence(sentences, times):
    once = clusters_of(views(sentences))
    assert set(clusters_of(views(sentences * times)).values()) == set(once.values())
    assert clusters_of(reversed(views(sentences))) == once


def test_values_are_summed_by_cluster():
    assert cluster_sums([(5, 1), (3, 2), (4, -1), (5, 1)], {3: 1, 4: 0, 5: 0, 6: 2}) == [1, 2]
