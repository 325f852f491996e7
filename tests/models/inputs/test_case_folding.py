import sys

import tensorflow as tf

from misheard.models.inputs.normaliser import CaseFolder
from misheard.schema.text.words import folded


def in_graph(texts):
    return [text.decode() for text in CaseFolder()(tf.constant(texts, tf.string)).numpy()]


def test_worked_values():
    texts = ["Straße", "", "ＯＫ", "ﬁ", "E\u0301", "ｶﾞ", "ΟΔΟΣ"]
    assert in_graph(texts) == ["strasse", "", "ok", "fi", "é", "ガ", "οδοσ"]
    assert in_graph([]) == []


def test_every_letter_and_number_folds_as_in_python():
    characters = [each for each in map(chr, range(sys.maxunicode + 1)) if each.isalnum()]
    assert in_graph(characters) == list(map(folded, characters))
