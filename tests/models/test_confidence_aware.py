import keras
import numpy as np
import pytest
import tensorflow as tf

from misheard.models.confidence_aware import ConfidenceAware, ConfidenceAwareDense, equal_count_thresholds


def four_buckets(**options):
    """Given 1, the buckets at thresholds 0, 0.25, 0.5 and 0.75 answer 1, 2, 3 and 6."""
    layer = ConfidenceAwareDense(units=1, buckets=4, **options)
    layer.build((None, 1))
    layer.dense.set_weights([np.array([[1.0, 2, 3, 6]]), np.zeros(4)])
    return layer


def test_buckets_under_the_confidence_are_averaged_and_unknown_turns_on_all():
    confidences = tf.constant([0, 0.25, 0.3, 0.6, 1, -1])
    np.testing.assert_allclose(four_buckets()(tf.ones([6, 1]), confidences)[:, 0], [1, 1, 1.5, 2, 3, 3])


def test_max_and_attention_pool_only_the_active_buckets():
    np.testing.assert_allclose(four_buckets(pooling="max")(tf.ones([2, 1]), tf.constant([0.6, 0])), [[3], [1]])
    layer = four_buckets(pooling="attention")
    layer.attention.set_weights([np.log([[3.0]]), np.zeros(1)])  # the two buckets weigh 3 and 9
    np.testing.assert_allclose(layer(tf.ones([1, 1]), tf.constant([0.3])), [[1.75]], rtol=1e-5)


def test_equal_count_thresholds_share_the_hypotheses_out():
    assert equal_count_thresholds({0.1: 1, 0.8: 4, 0.9: 5, 0.95: 5, 0.99: 5}, 4) == [0.8, 0.9, 0.95]


@pytest.mark.parametrize("pooling", ["average", "max", "attention"])
def test_inactive_buckets_get_no_gradient(pooling):
    layer = four_buckets(pooling=pooling)
    with tf.GradientTape() as tape:
        output = layer(tf.ones([1, 1]), tf.constant([0.3]))
    (gradient,) = tape.gradient(output, layer.dense.kernel).numpy()
    assert gradient[:2].sum() == pytest.approx(1) and not gradient[2:].any()


@pytest.mark.parametrize(
    "new_layer",
    [
        lambda: ConfidenceAwareDense(3, 3, "tanh", thresholds=[0.5, 0.9], pooling="attention"),
        lambda: ConfidenceAware(keras.layers.Conv1D(3, 2), 3, pooling="max"),
    ],
)
def test_it_survives_saving_and_loading(tmp_path, new_layer):
    inputs = [keras.Input((4, 2)), keras.Input(())]
    model = keras.Model(inputs, new_layer()(*inputs))
    model.save(tmp_path / "model.keras")
    batch = [np.tile(np.random.default_rng(0).normal(size=(1, 4, 2)), (2, 1, 1)), np.array([0.1, 0.7])]
    doubtful, surer = outputs = keras.saving.load_model(tmp_path / "model.keras")(batch)
    np.testing.assert_allclose(outputs, model(batch))
    assert not np.allclose(doubtful, surer)
