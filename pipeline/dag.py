"""The pipeline, for any TFX runner."""

import json
import uuid
from collections.abc import Mapping
from pathlib import Path

import tensorflow_data_validation as tfdv
from tfx import v1 as tfx
from tfx.dsl.components.base.base_node import BaseNode
from tfx.dsl.components.base.executor_spec import ExecutorClassSpec

from ..components.evaluator.component import Evaluator
from ..components.example_gen import CorpusExampleGen
from ..components.exporter.component import Exporter
from ..components.gate import Gate
from ..components.pusher.executor import CheckedPusher
from ..components.simulator import Simulator
from ..schema.corpus.splits import DEV, TRAIN
from ..schema.features import SCHEMA_DIR
from ..schema.storage.baselines import earlier_baselines
from ..schema.storage.run_folder import RunFolder
from .config import Config
from .job import Job
from .training_stages import training_stages

# Beam's default local runner downloads a program. Without a dependency flag, TFX packs itself up for every stage.
LOCAL_BEAM = ("--runner=FnApiRunner", "--sdk_container_image=unused")


def build_pipeline(
    corpus: Path | str, out: Path | str, config: Config | None = None, columns: Mapping[str, str] | None = None
) -> tfx.dsl.Pipeline:
    """Checks the corpus, and gives the pipeline that `misheard train CORPUS --out OUT` runs."""
    return pipeline_for(Job.prepare(Path(corpus), RunFolder(out), config or Config(), columns))


def trains(node: BaseNode) -> bool:
    """Whether a stage has a use for GPUs."""
    return isinstance(node, tfx.components.Trainer)


def pipeline_for(job: Job) -> tfx.dsl.Pipeline:
    stages = evaluated_stages(job)
    outputs = {stage.id: stage.outputs for stage in stages}
    gate = Gate(
        evaluation=outputs["Evaluator"]["evaluation"],
        anomalies=outputs["ExampleValidator"]["anomalies"],
        limits=job.config.gate.model_dump_json(),
    )
    pusher = tfx.components.Pusher(
        model=outputs["Exporter"]["model"],
        model_blessing=gate.outputs["blessing"],
        # TFX's cache is all or nothing, and a push must never be skipped as already done.
        custom_config={
            "run_folder": str(job.run.path),
            "inputs_fingerprint": job.fingerprint,
            "nonce": uuid.uuid4().hex,
        },
        custom_executor_spec=ExecutorClassSpec(CheckedPusher),
    )
    return pipeline_of([*stages, gate, pusher], job)


def pipeline_of(stages: list[BaseNode], job: Job) -> tfx.dsl.Pipeline:
    return tfx.dsl.Pipeline(
        pipeline_name="misheard",
        pipeline_root=str(job.run.stages),
        components=stages,
        enable_cache=True,
        metadata_connection_config=tfx.orchestration.metadata.sqlite_metadata_connection_config(str(job.run.metadata)),
        beam_pipeline_args=[*LOCAL_BEAM, *job.config.beam_options],
    )


def evaluated_stages(job: Job) -> list[BaseNode]:
    """From the corpus to an exported model and its evaluation."""
    config, run, augmentation = job.config, job.run, job.config.augmentation.in_effect()
    cache_key = job.fingerprints["code"] + job.lineage
    examples = CorpusExampleGen(job.corpus, str(config.language), augmentation.hypotheses, cache_key)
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
        augmentation=augmentation.model_dump_json(exclude={"confidence_floor"}),
        language=config.language,
        corpus_has_asr=bool(job.corpus.releases),
    )
    simulator.add_upstream_node(validator)
    transform = tfx.components.Transform(
        examples=simulator.outputs["completed"],
        schema=schema.outputs["result"],
        preprocessing_fn="misheard.components.transform.preprocessing_fn",
        custom_config={"language": config.language, "augmentation": augmentation.model_dump(mode="json")},
        splits_config=tfx.proto.SplitsConfig(analyze=[TRAIN], transform=[TRAIN, DEV]),
        disable_analyzer_cache=True,
        disable_statistics=True,
    )
    training = training_stages(job, simulator.outputs["completed"], transform)
    exporter = Exporter(
        trained=training[-1].outputs["model"],
        examples=simulator.outputs["completed"],
        transformed_examples=transform.outputs["transformed_examples"],
        transform_graph=transform.outputs["transform_graph"],
        architecture=config.served_architecture().model_dump_json(),
        config=json.dumps(config.model_settings()),
        corpus_fingerprint=job.corpus.fingerprint,
        corpus_lists=str(run.corpus_lists),
        cache_key=f"catalogues:{job.fingerprints['catalogues']}",
    )
    evaluator = Evaluator(
        examples=simulator.outputs["completed"],
        model=exporter.outputs["model"],
        run_folder=str(run.path),
        since_version=config.gate.since_version,
        cache_key=f"served:{run.served_model_id()}, earlier:{earlier_baselines(run, config.gate.since_version)}",
    )
    return [examples, schema, statistics, validator, simulator, transform, *training, exporter, evaluator]
