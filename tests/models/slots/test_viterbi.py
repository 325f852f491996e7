from itertools import pairwise, product

import numpy as np
import tensorflow as tf

from misheard.models.slots.viterbi import well_formed_tags


def well_formed(tags):
    return all(tag % 2 == 1 or tag == 0 or before in (tag, tag - 1) for before, tag in pairwise([0, *tags]))


def test_it_finds_the_best_of_all_well_formed_sequences():
    random = np.random.default_rng(0)
    logits, counts = random.normal(size=(200, 4, 5)).astype(np.float32), random.integers(0, 5, 200)
    row, position = np.nonzero(np.arange(4) < counts[:, None])
    found = well_formed_tags(tf.constant(logits[row, position]), tf.constant(row, tf.int32)).numpy()
    for scores, count, tags in zip(logits, counts, np.split(found, np.cumsum(counts)[:-1]), strict=True):
        candidates = filter(well_formed, product(range(5), repeat=count))
        best = max(candidates, key=lambda tags, scores=scores: sum(scores[at, tag] for at, tag in enumerate(tags)))
        assert tags.tolist() == list(best)
