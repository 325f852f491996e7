from math import log
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf

from misheard import AdversarialLoss, ConfidenceAwareDense, QLoss
from misheard.models.training.losses import confusion_loss, divergence, q_loss


def logits(*rows):
    return tf.math.log(tf.constant(rows))


PAIR = tf.stack([logits([0.8, 0.2]), logits([0.5, 0.5])], axis=1)
KL = 0.8 * log(1.6) + 0.2 * log(0.4)


@pytest.mark.parametrize(
    ("settings", "confidence", "expected"),
    [
        ({"alpha": 0.3}, 0.5, 0.35 * (-log(0.8) - log(0.5)) + 0.3 * KL),
        ({"alpha": 0}, 0.5, (-log(0.8) - log(0.5)) / 2),  # data augmentation
        ({"alpha": 0.4, "gamma": "confidence"}, 0.5, 0.4 * (-log(0.8) - 0.5 * log(0.5)) + 0.4 * KL),
        ({"alpha": 0, "q": 1}, 0.5, (-log(0.8) + 0.5) / 2),
        ({"alpha": 0, "q": 0.5, "adaptive_q": True}, 0.75, (-log(0.8) + (1 - 0.5**0.5) / 0.5) / 2),
        ({"alpha": 0, "q": 0.5, "adaptive_q": True}, -1, (-log(0.8) - log(0.5)) / 2),  # unknown counts as sure
    ],
)
def test_adversarial_loss_against_worked_values(settings, confidence, expected):
    assert float(AdversarialLoss(**settings)(np.array([[0, confidence]]), PAIR)) == pytest.approx(expected, rel=1e-5)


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


def test_confusion_loss_sums_cosine_distances_over_layers():
    first, second = [[[3.0, 4]], [[1.0, 0]]], [[[4.0, 3]], [[0.0, 2]]]
    np.testing.assert_allclose(
        confusion_loss(*(list(map(tf.constant, x)) for x in (first, second))), [0.04 + 1], rtol=1e-5
    )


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


def test_a_model_saved_by_the_first_release_loads_and_scores_as_it_did():
    """It has both layers and both losses. It names modules that have moved, and is found by its registered names."""
    model = keras.saving.load_model(Path(__file__).with_name("saved_by_0_1_0.keras"))
    inputs, labels = [np.linspace(-1, 1, 24).reshape(3, 2, 4), np.array([0.1, 0.6, -1])], np.array([0, 1, 1])
    assert [type(loss) for loss in model.loss] == [AdversarialLoss, QLoss]
    scores = model.evaluate(inputs, [np.stack([labels, inputs[1]], axis=1), labels], verbose=0)
    assert scores[1:] == pytest.approx([0.4833441, 0.5706194], rel=1e-5)
