"""The task's loss against values worked out by hand, with no encoder."""

from math import log

import numpy as np
import pytest
import tensorflow as tf

from misheard import AdversarialLoss
from misheard.models.training.task import Task
from misheard.schema.settings import Training

# The transcript has two words. The hypothesis has one, which stands for the second.
LOGITS = {
    "intent": np.log([[[0.8, 0.2], [0.5, 0.5]]]),
    "domain": np.log([[[0.9, 0.1], [0.6, 0.4]]]),
    "tags": np.log([[[[0.7, 0.3], [0.2, 0.8]], [[0.4, 0.6], [0.9, 0.1]]]]),
}
INTENT = [-0.95 * log(0.8) - 0.05 * log(0.2), -log(0.5)]
DOMAIN = [-0.95 * log(0.9) - 0.05 * log(0.1), -0.95 * log(0.6) - 0.05 * log(0.4)]
TAGS = [-log(0.7) - log(0.8), -log(0.6)]
TRANSCRIPT, HYPOTHESIS = np.dot([1, 0.5, 0.25], [INTENT, DOMAIN, TAGS])


def kl(p, q):
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))


KL = kl(0.8, 0.5) + 0.5 * kl(0.9, 0.6) + 0.25 * kl(0.2, 0.4)


def loss(task, paired=True, teacher=None):
    batch = {
        "intent": [[0, 0]],
        "domain": [[0, 0]],
        "tags": [[[0, 1], [1, -1]]],
        "alignment": [[[-2, -2], [1, -2]]],
        "word_starts": [[[1, 2], [1, 0]]],
        "piece_mask": [[[True], [paired]]],
        "asr_confidence": [[1, 0.5]],
    }
    logits = {head: tf.constant(values, tf.float32) for head, values in LOGITS.items()}
    return float(task({name: tf.constant(values) for name, values in batch.items()}, logits, teacher)[0])


def test_the_heads_losses_and_divergences_are_weighed_and_summed():
    assert loss(Task(Training())) == pytest.approx(0.35 * (TRANSCRIPT + HYPOTHESIS) + 0.3 * KL, rel=1e-5)
    by_confidence = Task(Training(alpha=0.4, gamma="confidence"))
    assert loss(by_confidence) == pytest.approx(0.4 * (TRANSCRIPT + 0.5 * HYPOTHESIS) + 0.4 * KL, rel=1e-5)


def test_a_transcript_without_a_hypothesis_has_a_gamma_of_zero():
    assert loss(Task(Training()), paired=False) == pytest.approx(0.7 * TRANSCRIPT, rel=1e-5)


def test_one_vs_all_takes_each_domains_logit_as_a_sigmoids():
    binary = [-log(p / (1 + p)) - log(1 / (1 + 1 - p)) for p in (0.9, 0.6)]
    expected = np.dot([1, 0.5, 0.25], [INTENT, binary, TAGS]).mean()
    assert loss(Task(Training(alpha=0), one_vs_all=True)) == pytest.approx(expected, rel=1e-5)


def test_a_student_learns_from_its_teacher_at_every_word_but_padding():
    def soft(*probabilities):
        return sum(4 * kl(0.5, p**0.5 / (p**0.5 + (1 - p) ** 0.5)) for p in probabilities)

    taught = soft(0.8, 0.5) + 0.5 * soft(0.9, 0.6) + 0.25 * soft(0.7, 0.2, 0.4)
    expected = 0.35 * (0.2 * (TRANSCRIPT + HYPOTHESIS) + 0.8 * taught) + 0.3 * KL
    undecided = {head: tf.zeros(values.shape) for head, values in LOGITS.items()}
    assert loss(Task(Training(), distillation=True), teacher=undecided) == pytest.approx(expected, rel=1e-5)


def test_every_term_is_the_loss_that_users_import(monkeypatch):
    monkeypatch.setattr(AdversarialLoss, "call", lambda *_: tf.ones([1]))
    assert loss(Task(Training())) == 1 + 0.5 + 0.25
