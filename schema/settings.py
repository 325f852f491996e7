"""The sections of the config that stages read. `pipeline.config` puts them together."""

from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import PydanticCustomError

from .request import HYPOTHESES

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_ARROW = "->"


class Traits(NamedTuple):
    checkpoint: bool = False  # starts from `model.encoder`
    language_model: bool = False  # can be pretrained
    vectors: bool = False  # takes `model.vectors`
    teacher: bool = False  # can be distilled


# Each is a module of `models.encoders`.
KINDS = {
    "transformer": Traits(checkpoint=True, language_model=True, teacher=True),
    "cnn": Traits(checkpoint=True),
    "bow": Traits(),
    "ffnn": Traits(vectors=True),
    "ensemble": Traits(vectors=True),
    "lstm": Traits(vectors=True),
    "lstmcnn": Traits(vectors=True),
    "spokenvec": Traits(language_model=True),
}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Augmentation(Section):
    """Which hypotheses are paired with their transcript in training."""

    enabled: bool = True
    releases: tuple[str, ...] | None = None  # None is all of them
    confidence_floor: float = Field(default=0.2, ge=0, le=1)
    hypotheses: int = Field(default=1, ge=1, le=HYPOTHESES)
    simulate: Literal["gaps", "everywhere", "instead"] = "everywhere"
    simulated_lists: int = Field(default=4, ge=0, le=50)  # a row
    simulated_word_error: float | None = Field(default=None, gt=0, le=80)  # percent; None is each release's own

    def in_effect(self) -> "Augmentation":
        """Switched off, it chooses no release and simulates nothing."""
        return self if self.enabled else Augmentation(releases=(), simulated_lists=0)

    def allows(self, release: str) -> bool:
        return self.releases is None or release in self.releases


class Architecture(Section):
    kind: Literal[*KINDS] = "transformer"  # type: ignore[valid-type]
    encoder: str | None = Field(default=None, min_length=1)  # None chooses by the language
    width: int | None = Field(default=None, ge=2, le=4096)  # None is the kind's own
    vectors: str | None = Field(default=None, min_length=1)
    alternatives: bool = True
    ngrams: bool = True
    sure_slots_only: bool = True
    domain_head: Literal["softmax", "one_vs_all"] = "softmax"
    confidence_buckets: int = Field(default=5, ge=0, le=100)
    confidence_thresholds: Literal["uniform", "equal_count"] = "uniform"
    confidence_pooling: Literal["average", "max", "attention"] = "average"
    dropout: float = Field(default=0.1, ge=0, lt=1)


class Schedule(Section):
    epochs: int = Field(default=6, ge=1)
    min_steps: int = Field(default=400, ge=0)
    patience: int = Field(default=3, ge=1)
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=2e-4, gt=0)


class Training(Schedule):
    alpha: float = Field(default=0.3, ge=0, lt=1)
    gamma: Literal["1", "confidence"] = "1"
    q: float = Field(default=0, ge=0, le=1)  # 0 is cross-entropy
    adaptive_q: bool = False
    seed: int = Field(default=0, ge=0, lt=2**31)


class Pretraining(Schedule):
    method: Literal["none", "lm", "supervised", "unsupervised"] = "none"
    beta: float = Field(default=0.1, ge=0)
    text: str | None = Field(default=None, min_length=1)  # None is the train split's transcripts
    epochs: int = Field(default=2, ge=1)
    min_steps: int = Field(default=200, ge=0)


class Distillation(Schedule):
    """The model that `model` and `training` describe teaches a `cnn`, which is served in its place."""

    enabled: bool = False
    width: int | None = Field(default=None, ge=2, le=4096)
    epochs: int = Field(default=12, ge=1)
    patience: int = Field(default=12, ge=1)
    learning_rate: float = Field(default=2e-3, gt=0)


class Repair(Section):
    enabled: bool = True
    least_uses: int = Field(default=3, ge=2)


def _require_two_names(renaming: str) -> str:
    if len(names := renaming.split(_ARROW)) != 2 or not all(map(str.strip, names)):
        raise PydanticCustomError("renaming", f"write each as in [old_name {_ARROW} new_name]")
    return renaming


class GateLimits(Section):
    significance: float = Field(default=0.05, gt=0, lt=1)
    tolerance: float = Field(default=0.5, ge=0, le=100)  # percentage points; models of two seeds differ by as much
    margin: float = Field(default=10, gt=0, le=100)  # percentage points
    # Intents, domains and slots that the served model has, and the train split no longer has on purpose.
    renamed: tuple[Annotated[str, AfterValidator(_require_two_names)], ...] = ()
    removed: tuple[str, ...] = ()
    since_version: int = Field(default=1, ge=1)  # no earlier one is a baseline, unless it is served

    def label_changes(self) -> dict[str, str | None]:
        """Each old name to the new one, or to None if it is removed."""
        pairs = (renaming.split(_ARROW) for renaming in self.renamed)
        return dict.fromkeys(self.removed) | {old.strip(): new.strip() for old, new in pairs}
