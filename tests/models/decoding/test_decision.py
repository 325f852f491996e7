import numpy as np
import pytest
import tensorflow as tf
from scipy.special import softmax

from misheard.models.decoding.decision import Novelty, fit_weights
from misheard.models.decoding.ngrams import NgramModel, ngrams_of
from misheard.models.inputs.nbest import merge_hypotheses
from misheard.models.inputs.normaliser import split_joined


def ngrams(*texts):
    return ngrams_of(merge_hypotheses(*split_joined(tf.constant(texts)), -tf.ones([len(texts), 1])))


@pytest.mark.parametrize("classes", [2, 3])
def test_ngrams_know_misspelt_and_merged_words(classes):
    texts = ["weather forecast", "the forecast", "pause music", "pause it", "order pizza", "a pizza"][: 2 * classes]
    model = NgramModel(ngrams(*texts), np.repeat(np.arange(classes), 2), classes)
    assert np.argmax(model(ngrams("theforcast", "pausse", "pitza order"), 3), axis=1)[:classes].tolist() == [
        *range(classes)
    ]


def test_the_cap_on_weights_leaves_each_rare_intent_its_own_ngrams(monkeypatch):
    monkeypatch.setattr("misheard.models.decoding.ngrams._MAX_WEIGHTS", 4 * 40)
    common = ["what is the weather forecast for tomorrow morning", "please play some relaxing piano music"] * 30
    model = NgramModel(ngrams(*common, "quiz", "quiz me", "jukebox"), np.array([0, 1] * 30 + [2, 2, 3]), 4)
    assert np.argmax(model(ngrams(*common[:2], "quiz", "jukebox"), 4), axis=1).tolist() == [0, 1, 2, 3]


def test_novelty_is_the_distance_to_the_nearest_class_in_its_own_spread():
    random = np.random.default_rng(0)
    labels = random.integers(0, 2, 20_000)
    novelty = Novelty(random.normal(size=(20_000, 2)) * [1, 3] + labels[:, None] * [100, 0], labels)
    np.testing.assert_allclose(novelty(tf.constant([[2.0, 0], [100, 6], [103, 0]])), [4, 4, 9], rtol=0.05)


def test_the_weights_that_made_the_labels_are_recovered():
    random = np.random.default_rng(0)
    network, ngram = random.normal(size=(2, 10_000, 4))
    labels = np.argmax(random.multinomial(1, softmax(2 * network + 0.5 * ngram, axis=1)), axis=1)
    np.testing.assert_allclose(fit_weights(network, ngram, labels), [2, 0.5], rtol=0.1)


def test_ngram_scores_take_no_tensor_of_ngrams_by_intents():
    model = NgramModel(ngrams("pause it", "pause", "a pizza", "pizza"), np.array([0, 0, 1, 1]), 3000)
    heard = ngrams("pause the pizza " * 20, "", "pizza")
    graph = tf.function(lambda: model(heard, 3), autograph=False).get_concrete_function().graph
    shapes = [output.shape for op in graph.get_operations() for output in op.outputs]
    assert [len(heard.row), 3000] not in shapes and [3, 3000] in shapes

    column, values = model._tf_idf(heard, 3)
    dense = tf.math.unsorted_segment_sum(tf.gather(model._kernel, column) * values[:, None], heard.row, 3)
    np.testing.assert_allclose(model(heard, 3), dense + model._bias, atol=1e-6)
    np.testing.assert_array_equal(model(ngrams(""), 1), [model._bias])
