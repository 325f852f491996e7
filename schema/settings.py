"""The sections of the config that stages read. `pipeline.config` puts them together."""

from pydantic import BaseModel, ConfigDict, Field

from .signatures import HYPOTHESES

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Augmentation(Section):
    """Which hypotheses are paired with their transcript in training."""

    releases: tuple[str, ...] | None = None  # None is all of them
    confidence_floor: float = Field(default=0.2, ge=0, le=1)
    hypotheses: int = Field(default=1, ge=1, le=HYPOTHESES)
    simulated_lists: int = Field(default=4, ge=0, le=50)  # for each training row that no chosen release heard


class Architecture(Section):
    encoder: str | None = Field(default=None, min_length=1)  # None chooses by the language
    confidence_buckets: int = Field(default=5, ge=1, le=100)
    dropout: float = Field(default=0.1, ge=0, lt=1)


class Training(Section):
    epochs: int = Field(default=6, ge=1)
    min_steps: int = Field(default=400, ge=0)
    patience: int = Field(default=3, ge=1)
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=2e-4, gt=0)
    alpha: float = Field(default=0.3, ge=0, lt=1)
    seed: int = Field(default=0, ge=0, lt=2**31)


class GateLimits(Section):
    significance: float = Field(default=0.05, gt=0, lt=1)
    margin: float = Field(default=10, gt=0, le=100)  # percentage points
