import keras
import numpy as np
import tensorflow as tf

from misheard.models.confidence_aware import ConfidenceAwareDense


def four_buckets():
    """Given 1, the buckets at thresholds 0, 0.25, 0.5 and 0.75 answer 1, 2, 3 and 6."""
    layer = ConfidenceAwareDense(units=1, buckets=4)
    layer.build((None, 1))
    layer.set_weights([np.array([[1.0, 2, 3, 6]]), np.zeros(4)])
    return layer


def test_buckets_under_the_confidence_are_averaged_and_unknown_turns_on_all():
    confidences = tf.constant([0, 0.25, 0.3, 0.6, 1, -1])
    np.testing.assert_allclose(four_buckets()(tf.ones([6, 1]), confidences)[:, 0], [1, 1, 1.5, 2, 3, 3])


def test_inactive_buckets_get_no_gradient():
    layer = four_buckets()
    with tf.GradientTape() as tape:
        output = layer(tf.ones([1, 1]), tf.constant([0.3]))
    np.testing.assert_allclose(tape.gradient(output, layer.dense.kernel), [[0.5, 0.5, 0, 0]])


def test_it_survives_saving_and_loading(tmp_path):
    inputs = [keras.Input((1,)), keras.Input(())]
    keras.Model(inputs, four_buckets()(*inputs)).save(tmp_path / "model.keras")
    reloaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(reloaded([tf.ones([1, 1]), tf.constant([0.6])]), [[2]])
