from itertools import pairwise, product

import numpy as np
import tensorflow as tf

from misheard.models.slot_decoding import best_tags, spans


def well_formed(tags):
    return all(tag % 2 == 1 or tag == 0 or before in (tag, tag - 1) for before, tag in pairwise([0, *tags]))


def test_it_finds_the_best_of_all_well_formed_sequences():
    random = np.random.default_rng(0)
    logits, counts = random.normal(size=(200, 4, 5)).astype(np.float32), random.integers(0, 5, 200)
    for scores, count, tags in zip(logits, counts, best_tags(tf.constant(logits), counts).numpy(), strict=True):
        candidates = filter(well_formed, product(range(5), repeat=count))
        best = max(candidates, key=lambda tags, scores=scores: sum(scores[at, tag] for at, tag in enumerate(tags)))
        assert tags.tolist() == [*best, *[0] * (4 - count)]


def test_neighbouring_values_of_one_slot_stay_apart():
    first, last = spans(tf.constant([[1, 2, 1, 0], [0, 0, 3, 4]]))
    assert first.numpy().tolist() == [[0, 0], [0, 2], [1, 2]]
    assert last.numpy().tolist() == [[0, 1], [0, 2], [1, 3]]
