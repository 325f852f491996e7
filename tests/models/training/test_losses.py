from math import log

import keras
import numpy as np
import pytest
import tensorflow as tf

from misheard import AdversarialLoss, ConfidenceAwareDense, QLoss
from misheard.models.training.losses import adversarial_loss, confusion_loss, divergence, q_for, q_loss


def logits(*rows):
    return tf.math.log(tf.constant(rows))


def test_adversarial_loss_against_worked_values():
    assert adversarial_loss(1.0, 3.0, 2.0, alpha=0.3, gamma=1.0) == pytest.approx(0.35 * 4 + 0.6)
    assert adversarial_loss(1.0, 3.0, 2.0, alpha=0.4, gamma=0.5) == pytest.approx(0.4 * 2.5 + 0.8)


def test_alpha_zero_is_data_augmentation():
    assert adversarial_loss(1.0, 3.0, 99.0, alpha=0.0, gamma=1.0) == (1.0 + 3.0) / 2


def test_divergence_runs_from_the_transcript_and_moves_only_the_hypothesis():
    transcript, asr = tf.Variable(logits([0.8, 0.2])), tf.Variable(logits([0.5, 0.5]))
    with tf.GradientTape() as tape:
        value = divergence(transcript, asr)
    np.testing.assert_allclose(value, [0.8 * log(1.6) + 0.2 * log(0.4)], rtol=1e-5)
    on_transcript, on_asr = tape.gradient(value, [transcript, asr])
    assert on_transcript is None
    np.testing.assert_allclose(on_asr, [[-0.3, 0.3]], rtol=1e-5)


def test_cross_entropy_smooths_and_skips_unlabelled_rows():
    value = q_loss(tf.constant([0, -1]), logits([0.8, 0.2], [0.8, 0.2]), smoothing=0.1)
    np.testing.assert_allclose(value, [-0.95 * log(0.8) - 0.05 * log(0.2), 0], rtol=1e-5)


@pytest.mark.parametrize(("q", "expected"), [(1.0, 0.36), (0.5, 0.4), (1e-6, -log(0.64)), (1e-12, -log(0.64))])
def test_q_loss_runs_from_absolute_error_to_cross_entropy(q, expected):
    assert float(q_loss(tf.constant([0]), logits([0.64, 0.36]), q)[0]) == pytest.approx(expected, rel=1e-4)
    assert float(QLoss(q)(np.array([0]), logits([0.64, 0.36]))) == pytest.approx(expected, rel=1e-4)


def test_adaptive_q_grows_with_doubt_and_takes_an_unknown_confidence_as_sure():
    np.testing.assert_allclose(q_for(tf.constant([1, 0.75, 0, -1]), 0.5, adaptive=True), [0, 0.5, 1, 0])


def test_confusion_loss_sums_cosine_distances_over_layers():
    first, second = [[[3.0, 4]], [[1.0, 0]]], [[[4.0, 3]], [[0.0, 2]]]
    np.testing.assert_allclose(
        confusion_loss(*(list(map(tf.constant, x)) for x in (first, second))), [0.04 + 1], rtol=1e-5
    )


def test_the_keras_loss_takes_gamma_from_the_confidence():
    both = tf.stack([logits([0.8, 0.2]), logits([0.5, 0.5])], axis=1)
    expected = 0.4 * (-log(0.8) - 0.5 * log(0.5)) + 0.4 * (0.8 * log(1.6) + 0.2 * log(0.4))
    assert float(AdversarialLoss(0.4, "confidence")(np.array([[0, 0.5]]), both)) == pytest.approx(expected, rel=1e-5)


def test_a_model_of_ones_own_trains_with_the_loss_and_the_layer_and_reloads(tmp_path):
    random = np.random.default_rng(0)
    labels, confidence = random.integers(0, 2, 64), random.uniform(size=64)
    pairs = random.normal(size=(64, 2, 4)) + 2 * labels[:, None, None]
    inputs = [keras.Input((2, 4)), keras.Input(())]
    model = keras.Model(inputs, keras.layers.Dense(2)(ConfidenceAwareDense(8)(*inputs)))
    model.compile(keras.optimizers.Adam(0.05), AdversarialLoss(alpha=0.2, q=0.3))
    first, *_, last = model.fit([pairs, confidence], labels, epochs=15, verbose=0).history["loss"]
    assert last < first / 2
    model.save(tmp_path / "own.keras")
    reloaded = keras.saving.load_model(tmp_path / "own.keras")
    assert reloaded.evaluate([pairs, confidence], labels, verbose=0) == model.evaluate(
        [pairs, confidence], labels, verbose=0
    )
