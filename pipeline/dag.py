"""The pipeline, for any TFX runner."""

import uuid
from collections.abc import Mapping
from pathlib import Path

import tensorflow_data_validation as tfdv
from tfx import v1 as tfx
from tfx.dsl.components.base.base_node import BaseNode
from tfx.dsl.components.base.executor_spec import ExecutorClassSpec

from ..components.evaluator import Evaluator
from ..components.example_gen import CorpusExampleGen
from ..components.gate import Gate
from ..components.pusher import CheckedPusher
from ..components.simulator import Simulator
from ..schema.features import SCHEMA_DIR
from ..schema.run_folder import RunFolder
from ..schema.splits import DEV, TRAIN
from .config import Config
from .job import Job

# Beam's default local runner downloads a program. Without a dependency flag, TFX packs itself up for every stage.
_LOCAL_BEAM = ("--runner=FnApiRunner", "--sdk_container_image=unused")


def build_pipeline(
    corpus: Path | str, out: Path | str, config: Config | None = None, columns: Mapping[str, str] | None = None
) -> tfx.dsl.Pipeline:
    """Checks the corpus, and gives the pipeline that `misheard train CORPUS --out OUT` runs."""
    return pipeline_for(Job.prepare(Path(corpus), RunFolder(out), config or Config(), columns))


def trains(node: BaseNode) -> bool:
    """Whether a stage has a use for GPUs."""
    return isinstance(node, tfx.components.Trainer | tfx.components.Tuner)


def pipeline_for(job: Job) -> tfx.dsl.Pipeline:
    config, run = job.config, job.run
    examples = CorpusExampleGen(job.corpus, str(config.language), config.augmentation.hypotheses, job.code_fingerprint)
    schema = tfx.dsl.Importer(source_uri=str(SCHEMA_DIR), artifact_type=tfx.types.standard_artifacts.Schema)
    examples.with_id("ExampleGen")
    schema.with_id("Schema")
    statistics = tfx.components.StatisticsGen(
        examples=examples.outputs["examples"],
        stats_options=tfdv.StatsOptions(experimental_use_sketch_based_topk_uniques=True),
    )
    validator = tfx.components.ExampleValidator(
        statistics=statistics.outputs["statistics"], schema=schema.outputs["result"]
    )
    simulator = Simulator(
        examples=examples.outputs["examples"],
        augmentation=config.augmentation.model_dump_json(),
        language=config.language,
        corpus_has_asr=bool(job.corpus.releases),
    )
    simulator.add_upstream_node(validator)
    transform = tfx.components.Transform(
        examples=simulator.outputs["completed"],
        schema=schema.outputs["result"],
        preprocessing_fn="misheard.components.preprocessing.preprocessing_fn",
        custom_config={"language": config.language, "augmentation": config.augmentation.model_dump(mode="json")},
        splits_config=tfx.proto.SplitsConfig(analyze=[TRAIN], transform=[TRAIN, DEV]),
        disable_analyzer_cache=True,
        disable_statistics=True,
    )
    trainer = tfx.components.Trainer(
        examples=transform.outputs["transformed_examples"],
        transform_graph=transform.outputs["transform_graph"],
        run_fn="misheard.components.trainer.run_fn",
        train_args=tfx.proto.TrainArgs(splits=[TRAIN]),
        eval_args=tfx.proto.EvalArgs(splits=[DEV]),
        custom_config={
            "settings": config.model_settings(),
            "checkpoints": str(run.checkpoints),
            "corpus_fingerprint": job.corpus.fingerprint,
            "encoder_fingerprint": job.encoder_fingerprint,
        },
    )
    evaluator = Evaluator(
        examples=simulator.outputs["completed"],
        model=trainer.outputs["model"],
        run_folder=str(run.path),
        cache_key=f"served:{run.served_model_id()}",
    )
    gate = Gate(
        evaluation=evaluator.outputs["evaluation"],
        anomalies=validator.outputs["anomalies"],
        limits=config.gate.model_dump_json(),
    )
    pusher = tfx.components.Pusher(
        model=trainer.outputs["model"],
        model_blessing=gate.outputs["blessing"],
        # TFX's cache is all or nothing, and a push must never be skipped as already done.
        custom_config={"run_folder": str(run.path), "inputs_fingerprint": job.fingerprint, "nonce": uuid.uuid4().hex},
        custom_executor_spec=ExecutorClassSpec(CheckedPusher),
    )

    return tfx.dsl.Pipeline(
        pipeline_name="misheard",
        pipeline_root=str(run.stages),
        components=[examples, schema, statistics, validator, simulator, transform, trainer, evaluator, gate, pusher],
        enable_cache=True,
        metadata_connection_config=tfx.orchestration.metadata.sqlite_metadata_connection_config(str(run.metadata)),
        beam_pipeline_args=[*_LOCAL_BEAM, *config.beam_options],
    )
