"""The stages that train: the Trainer, and those before and after it that the config asks for."""

from typing import Any

from tfx import v1 as tfx
from tfx.dsl.components.base.base_node import BaseNode

from ..components.pretrainer.data import ConfusionData, LanguageData
from ..schema.corpus.splits import DEV, TRAIN
from ..schema.settings import KINDS
from .job import Job, has_real_pairs

Channel = Any
_TASK, _PRETRAINING = "misheard.components.trainer.run.run_fn", "misheard.components.pretrainer.run.run_fn"
_EXPORTERS_OWN = {"ngrams", "sure_slots_only"}


def training_stages(job: Job, examples: Channel, transform: BaseNode) -> list[BaseNode]:
    """The last one's model is the one to serve."""
    config, stages = job.config, list[BaseNode]()
    language, pretraining = config.language, config.pretraining
    # Each stage is given only what it reads, so that other changes leave it cached.
    model = config.model.model_dump(mode="json", exclude=_EXPORTERS_OWN)
    encoder = {name: model[name] for name in ("kind", "encoder", "width", "dropout")}

    def add_trainer(name: str, run_fn: str, settings: dict[str, Any], **inputs: Channel) -> None:
        before = [stage for stage in stages if isinstance(stage, tfx.components.Trainer)]
        trainer = tfx.components.Trainer(
            **inputs,
            base_model=before[-1].outputs["model"] if before else None,
            run_fn=run_fn,
            train_args=tfx.proto.TrainArgs(splits=[TRAIN]),
            eval_args=tfx.proto.EvalArgs(splits=[DEV]),
            custom_config={"language": language, "cache_key": job.fingerprints["encoder"], **settings},
        )
        stages.append(trainer.with_id(name))

    def add_pretrainer(name: str, data: BaseNode, beta: float) -> None:
        stages.append(data)
        schedule = pretraining.model_dump(mode="json", exclude={"method", "text"}) | {"beta": beta}
        settings = {"model": encoder, "pretraining": schedule, "seed": config.training.seed}
        add_trainer(name, _PRETRAINING, settings, examples=data.outputs["texts"])

    traits = KINDS[config.model.kind]
    if (traits.language_model and not traits.checkpoint) or pretraining.text:
        text = {"text_file": pretraining.text or "", "cache_key": job.fingerprints["text"]}
        add_pretrainer("LanguageModel", LanguageData(examples=examples, language=language, **text), 0.0)
    if pretraining.method != "none":
        data = ConfusionData(
            examples=examples,
            supervised=pretraining.method != "unsupervised",
            unlabelled_file=str(job.unlabelled or ""),
            augmentation=config.augmentation.model_dump_json(include={"releases"}),
            language=language,
            simulated=not has_real_pairs(job.corpus, config),
            cache_key=job.fingerprints["unlabelled"],
        )
        add_pretrainer("Pretrainer", data, 0.0 if pretraining.method == "lm" else pretraining.beta)

    training = config.training.model_dump(mode="json")
    inputs = {
        "examples": transform.outputs["transformed_examples"],
        "transform_graph": transform.outputs["transform_graph"],
    }
    add_trainer("Trainer", _TASK, {"model": model, "training": training}, **inputs)
    if config.distillation.enabled:
        schedule = config.distillation.model_dump(mode="json", exclude={"enabled", "width"})
        student = config.served_architecture().model_dump(mode="json", exclude=_EXPORTERS_OWN)
        add_trainer("Distiller", _TASK, {"model": student, "teacher": model, "training": training | schedule}, **inputs)
    return stages
