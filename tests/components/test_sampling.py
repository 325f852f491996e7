"""No cap on the number of rows loses a rare intent, slot or release."""

from collections import Counter

import apache_beam as beam
import tensorflow as tf
from apache_beam.testing.util import assert_that, equal_to

from misheard.components import simulator
from misheard.components.examples import from_example, to_example
from misheard.components.sampling import stratified_sample
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance


def examples(rows):
    return [to_example(line, row, "en", 1) for line, row in enumerate(rows)]


def test_each_intent_domain_and_slot_keeps_its_least_rows(tmp_path):
    rare = [Utterance("a", "rare")] * 9 + [Utterance("a", "single"), Utterance("a", "common", domain="other")]
    rare += [Utterance("a", "common", slots=(Slot("slot", "a", 0, 1),))] * 2
    with tf.io.TFRecordWriter(str(tmp_path / "data"), "GZIP") as writer:
        for example in examples([Utterance("a", "common")] * 2_000 + rare):
            writer.write(example.SerializeToString())
    sample = stratified_sample([str(tmp_path / "data")], 20, 3)
    rows = [from_example(tf.train.Example.FromString(example))[1] for example in sample]
    assert [Counter(rows)[row] for row in dict.fromkeys(rare)] == [3, 1, 1, 2]
    assert 20 <= len(rows) <= 27


def test_the_simulator_learns_from_a_rare_release_and_a_rare_intent(monkeypatch):
    monkeypatch.setattr(simulator, "_SAMPLE_ROWS", 5)
    sizes = {("old", "common"): 500, ("new", "common"): 20, ("old", "rare"): 1}
    rows = [
        Utterance("a", intent, id=f"{release}{intent}{number}", asr=(Hypothesis(release, "b"),))
        for (release, intent), size in sizes.items()
        for number in range(size)
    ]

    def strata(sample):
        return Counter((row.asr[0].release, row.intent) for _, row in set(map(from_example, sample)))

    with beam.Pipeline("FnApiRunner") as pipeline:
        sample = simulator.sample_to_learn_from(pipeline | beam.Create(examples(rows)))
        assert_that(sample | beam.Map(strata), equal_to([sizes | {("old", "common"): 20}]))
