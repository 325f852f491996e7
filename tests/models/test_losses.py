from math import log

import numpy as np
import pytest
import tensorflow as tf

from misheard.models.losses import adversarial_loss, cross_entropy, divergence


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
    value = cross_entropy(tf.constant([0, -1]), logits([0.8, 0.2], [0.8, 0.2]), smoothing=0.1)
    np.testing.assert_allclose(value, [-0.95 * log(0.8) - 0.05 * log(0.2), 0], rtol=1e-5)
