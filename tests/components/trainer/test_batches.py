"""From utterances, through ExampleGen's examples and Transform, to the Trainer's batches."""

import apache_beam as beam
import pytest
import tensorflow as tf
import tensorflow_data_validation as tfdv
import tensorflow_transform as tft
import tensorflow_transform.beam as tft_beam
from tfx_bsl.public import tfxio

from misheard.components.examples import from_example, to_example
from misheard.components.gate import schema_faults
from misheard.components.trainer.batches import Batcher
from misheard.components.transform import TrainCounts, preprocessing_fn
from misheard.models.encoder_files import read_vocabulary
from misheard.models.inputs.piece_inputs import PieceInputs
from misheard.models.inputs.tokenisers import WordPieces
from misheard.schema.corpus.utterance import Hypothesis, Slot, Utterance
from misheard.schema.features import SCHEMA_DIR

SCHEMA = tfdv.load_schema_text(str(SCHEMA_DIR / "schema.pbtxt"))
ALARM = Utterance(
    "Wake me at 6:30",
    "set alarm",
    id="a",
    domain="alarm",
    slots=(Slot("time", "6:30", 11, 15),),
    asr=(
        Hypothesis("old", "take me at six", 0.2),
        Hypothesis("old", "take me at ten", 0.9),
        Hypothesis("new", "make me at six thirty", 0.7),
        Hypothesis("new", "wake me at six thirty", 0.1),
        Hypothesis("excluded", "stop it", 0.9),
    ),
)
MUSIC = Utterance("play it", "play", asr=(Hypothesis("old", "pay it"),))
UNHEARD = Utterance("stop", "play", domain="music")
ROWS = [ALARM, MUSIC, UNHEARD]


@pytest.fixture(scope="module")
def transformed(tmp_path_factory, tiny_encoder):
    folder = tmp_path_factory.mktemp("transform")
    config = {"language": "en", "augmentation": {"releases": ["old", "new"]}}
    source = tfxio.TFExampleBeamRecord("inmem", schema=SCHEMA)
    with beam.Pipeline("FnApiRunner") as pipeline, tft_beam.Context(str(folder / "temp")):
        examples = [to_example(1, row, "en", 1).SerializeToString() for row in ROWS]
        raw = (pipeline | beam.Create(examples) | source.BeamSource(), source.TensorAdapterConfig())
        dataset, graph = raw | tft_beam.AnalyzeAndTransformDataset(
            lambda inputs: preprocessing_fn(inputs, config), output_record_batches=True
        )
        _ = (
            dataset
            | tft_beam.EncodeTransformedDataset()
            | beam.io.WriteToTFRecord(str(folder / "data"), file_name_suffix=".gz")
        )
        _ = graph | tft_beam.WriteTransformFn(str(folder))
    output, vocabulary = tft.TFTransformOutput(str(folder)), read_vocabulary(tiny_encoder)
    counts = TrainCounts.read(output)
    batcher = Batcher(output.transformed_feature_spec(), PieceInputs(WordPieces(vocabulary, True)), counts.labels)

    def text_of(ids):
        return (
            " ".join(vocabulary[piece] for piece in ids.numpy()[1:] if piece).replace(" ##", "").replace("[SEP]", "|")
        )

    return counts, batcher, [str(folder / "data*")], text_of


@pytest.mark.parametrize("utterance", ROWS)
def test_an_example_gives_its_utterance_back(utterance):
    assert from_example(to_example(7, utterance, "en", 1)) == (7, utterance)


def test_transform_counts_labels_and_what_became_of_each_list(transformed):
    counts, *_ = transformed
    assert (counts.rows, counts.labels.slots) == (3, ("time",))
    assert counts.labels.pairs == (("alarm", "set alarm"), ("music", "play"))
    assert counts.hypothesis_lists == {
        "excluded": {"excluded": 1},
        "new": {"used": 1},
        "old": {"under_floor": 1, "used": 1},
    }


def test_training_pairs_only_chosen_lists_whose_best_is_above_the_floor(transformed):
    _, batcher, files, text_of = transformed
    seen = {}
    for batch in batcher.training(files, 3, 3, seed=0).take(30):
        for (said, heard), tags in zip(batch["piece_ids"], batch["tags"].numpy().tolist(), strict=True):
            seen[text_of(said), text_of(heard)] = tags
    assert seen == {
        ("wake me at six thirty |", "make me at six thirty | wake"): [[0, 0, 0, 1, 2], [0, 0, 0, 1, 2]],
        ("wake me at six thirty |", "make me at six thirty |"): [[0, 0, 0, 1, 2], [0, 0, 0, 1, 2]],
        ("play it |", "pay it |"): [[0, 0, -1, -1, -1], [0, 0, -1, -1, -1]],
        ("stop |", "|"): [[0, -1, -1, -1, -1], [-1, -1, -1, -1, -1]],
    }


def test_dev_keeps_lists_under_the_floor_but_not_an_excluded_release(transformed):
    _, batcher, files, text_of = transformed
    (batch,) = batcher.dev(files)
    assert sorted(map(text_of, batch["piece_ids"])) == [
        "make me at six thirty | wake",
        "pay it |",
        "play it |",
        "stop |",
        "take me at six | ten",
        "wake me at six thirty |",
    ]


def test_the_smallest_sample_for_calibration_has_every_intent_and_slot(transformed):
    _, batcher, files, _ = transformed
    (batch,) = batcher.paired_views(files, texts=1)
    assert set(batch["pair"].numpy()) == {0, 1} and 1 in batch["tags"].numpy()


def test_the_gate_hears_of_examples_that_break_the_schema(tmp_path):
    example = to_example(1, ALARM, "en", 1)
    example.features.feature["asr_confidence"].float_list.value[0] = 7
    with tf.io.TFRecordWriter(str(tmp_path / "data")) as writer:
        writer.write(example.SerializeToString())
    options = beam.options.pipeline_options.PipelineOptions(["--runner=FnApiRunner"])
    statistics = tfdv.generate_statistics_from_tfrecord(str(tmp_path / "data"), pipeline_options=options)
    (tmp_path / "Split-train").mkdir()
    (tmp_path / "Split-train/SchemaDiff.pb").write_bytes(
        tfdv.validate_statistics(statistics, SCHEMA).SerializeToString()
    )
    (fault,) = schema_faults(tmp_path)
    assert fault.startswith("asr_confidence in Split-train: Unexpectedly high value")
