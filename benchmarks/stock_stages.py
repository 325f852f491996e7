"""The peer of `stages`: TFX's own CsvExampleGen, StatisticsGen, Transform and Evaluator, on a row for each text.

They normalise the same texts, and score the same model's intents by release and domain, from the best hypothesis.
"""

import csv
import shutil
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_transform as tft
from tensorflow_model_analysis.proto import config_pb2
from tfx import v1 as tfx

from misheard.cli.terminal import stages_shown
from misheard.evaluation.outcomes import views_of
from misheard.models.inputs.normaliser import Normaliser
from misheard.pipeline.dag import LOCAL_BEAM
from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.rows import TRANSCRIPT
from misheard.schema.corpus.splits import DEV, SPLITS, TEST, TRAIN
from misheard.schema.signatures import TEXT_INPUT


def preprocessing_fn(inputs: dict[str, Any]) -> dict[str, Any]:
    normaliser = tft.make_and_track_object(lambda: Normaliser("en"), "normaliser")
    text, label = (tf.reshape(inputs[name], [-1]) for name in (TEXT_INPUT, "label"))
    return {"words": normaliser.joined(text), "label": tft.compute_and_apply_vocabulary(label)}


def write_tables(corpus: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for split in SPLITS:
        with (folder / f"{split}.csv").open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow([TEXT_INPUT, "release", "label", "area"])
            for line, row in read_file(corpus / f"{split}.jsonl"):
                texts = [(row.transcript, TRANSCRIPT), *((heard.text, heard.release) for heard in row.asr)]
                if split == TEST:
                    texts = [(view.text, view.name) for view in views_of(line, row)]
                table.writerows([*text, row.intent, row.domain or "none"] for text in texts)


def stages(work: Path) -> list[Any]:
    splits = [tfx.proto.Input.Split(name=split, pattern=f"{split}.csv") for split in SPLITS]
    reader = tfx.components.CsvExampleGen(str(work / "tables"), tfx.proto.Input(splits=splits))
    examples = reader.outputs["examples"]
    statistics = tfx.components.StatisticsGen(examples)
    schema = tfx.components.SchemaGen(statistics.outputs["statistics"])
    transform = tfx.components.Transform(
        examples,
        schema.outputs["schema"],
        preprocessing_fn=f"{__package__}.stock_stages.preprocessing_fn",
        splits_config=tfx.proto.SplitsConfig(analyze=[TRAIN], transform=[TRAIN, DEV]),
    )
    model = tfx.dsl.Importer(str(work / "model"), tfx.types.standard_artifacts.Model)
    config = config_pb2.EvalConfig(
        model_specs=[{"model_type": "tf_generic", "label_key": "label", "prediction_key": "intent"}],
        metrics_specs=[{"metrics": [{"class_name": "ExampleCount"}, {"class_name": "ExactMatch"}]}],
        slicing_specs=[{"feature_keys": keys} for keys in ([], ["release"], ["release", "area"])],
    )
    evaluator = tfx.components.Evaluator(examples, model.outputs["result"], eval_config=config, example_splits=[TEST])
    return [reader, statistics, schema, transform, model, evaluator]


if __name__ == "__main__":
    corpus, served, work = map(Path, sys.argv[1:])
    write_tables(corpus, work / "tables")
    shutil.copytree(served, work / "model/Format-Serving")
    pipeline = tfx.dsl.Pipeline(
        "stock",
        str(work / "stages"),
        tfx.orchestration.metadata.sqlite_metadata_connection_config(str(work / "metadata.sqlite")),
        stages(work),
        beam_pipeline_args=list(LOCAL_BEAM),
    )
    with stages_shown(work / "log"):
        tfx.orchestration.LocalDagRunner().run(pipeline)
