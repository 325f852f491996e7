"""Every kind of encoder, under the one task model and the one export."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from misheard import Config
from misheard.models.confidence_aware import ConfidenceAwareDense
from misheard.models.decoding.decision import Decision, Novelty
from misheard.models.encoders import prepare
from misheard.models.export import ServedModel
from misheard.models.inputs.normaliser import Normaliser, split_joined
from misheard.models.labels import Labels
from misheard.models.precision import serving_precision
from misheard.models.slots.sounds import Sounds
from misheard.models.task_model import TaskModel
from misheard.models.training.optimiser import FineTuningAdam
from misheard.models.training.task import PairedTraining, Task
from misheard.schema.request import Request
from misheard.schema.settings import Training
from misheard.schema.signatures import answers_from, inputs_for
from misheard.serving.runtime.c_api import Session
from misheard.serving.runtime.load_check import unlinked_ops

LABELS = Labels((("music", "play"), ("weather", "forecast")), ("what",))
# Each transcript, then its hypothesis.
TEXTS = ["play some jazz", "pay some jazz", "will it rain", ""]


def batch_of(inputs):
    views = inputs(inputs.hear(*split_joined(tf.constant(TEXTS)), -tf.ones([4, 1])), 4)
    views["piece_mask"] &= tf.constant(TEXTS)[:, None] != ""
    views |= {
        "confidence": [1.0, 0.5, 1.0, -1.0],
        "asr_confidence": [1.0, 0.5, 1.0, -1.0],
        "domain": [0, 0, 1, 1],
        "intent": [1, 1, 0, 0],
        "tags": [[0, 0, 1], [0, 0, 1], [0, 0, 0], [-1] * 3],
        "alignment": [[-2] * 3, [0, 1, 2], [-2] * 3, [-2] * 3],
    }
    return {name: tf.stack([column[0::2], column[1::2]], axis=1) for name, column in views.items()}


def network_of(preset, served=False, **changes):
    keras.utils.set_random_seed(0)
    architecture = Config.load(preset=preset).served_architecture().model_copy(update={"width": 16} | changes)
    inputs, new_encoder = prepare(architecture, "xx")
    encoder = new_encoder(serving_precision(architecture.kind) if served else "float32")
    return TaskModel(encoder, LABELS, ConfidenceAwareDense(encoder.width)), inputs


# The transformer and spokenvec go through whole pipelines in other tests.
@pytest.mark.parametrize("preset", ["bow", "ffnn", "ensemble", "lstm", "lstmcnn", "fast"])
def test_it_learns_with_every_loss_and_is_served_by_linked_ops(preset, tiny_encoder, tmp_path):
    (vectors := tmp_path / "words.vec").write_text("2 3\nJazz 0.1 0.2 0.3\nrain -1 0 1\n")
    files = {"encoder": str(tiny_encoder), "vectors": str(vectors) if preset == "ffnn" else None}
    network, inputs = network_of(preset, **files)
    model = PairedTraining(network, Task(Training(gamma="confidence", q=0.5, adaptive_q=True), one_vs_all=True))
    model.compile(FineTuningAdam(0.02, 80, network.high_rate_variables()))
    model.optimizer.build(model.trainable_variables)
    step, batch = tf.function(model.train_step, autograph=False), batch_of(inputs)
    for _ in range(80):
        step(batch)

    trained, (network, inputs) = network, network_of(preset, served=True, **files)
    network.set_weights(trained.get_weights())
    novelty = Novelty(np.random.default_rng(0).normal(size=(9, network.encoder.width)), np.zeros(9))
    decision = Decision(None, novelty, 1.0, 0.0, np.inf)
    ServedModel(network, inputs, LABELS, Normaliser("xx"), Sounds("xx"), decision, None).save(
        str(tmp_path / "model"), b""
    )
    session, requests = Session(tmp_path / "model"), list(map(Request.of_text, [*TEXTS, "it " * 30]))
    assert not unlinked_ops(session.meta_graph.graph_def)
    answers = answers_from(session.run(*inputs_for(requests)))
    assert [(answer.domain, answer.intent, [slot.value for slot in answer.slots]) for answer in answers[:3]] == [
        ("music", "play", ["jazz"]),
        ("music", "play", ["jazz"]),
        ("weather", "forecast", []),
    ]
    (alone,) = answers_from(session.run(*inputs_for(requests[3:4])))
    assert alone.confidence == pytest.approx(answers[3].confidence, abs=1e-3)


def test_with_alpha_zero_a_pair_costs_what_its_two_texts_do_as_training_rows():
    network, inputs = network_of("ffnn")
    model, batch = PairedTraining(network, Task(Training(alpha=0))), batch_of(inputs)
    as_rows = {name: tf.stack([column[0], [column[1, 1]] * 2], axis=1) for name, column in batch.items()}
    assert float(model(batch)[0]) == pytest.approx(float(np.mean(model(as_rows))), rel=1e-5)
    assert float(PairedTraining(network, Task(Training(alpha=0.5)))(batch)[0]) > float(model(batch)[0]) / 2
