"""What every vendor's response comes down to: stretches of audio, each with its alternatives."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Annotated, Any, NamedTuple, Protocol

from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, model_validator

from .. import limits
from ..corpus.rows import tidy
from ..errors import InputError
from ..findings import Findings

type ScoredText = tuple[str, float | None]

# The key under which vendors find a response that is a list. No folded key has capitals.
ITEMS = "ITEMS"
# What says which utterance a response belongs to: ours, NeMo's, AWS's and Azure's.
NAME_FIELDS = ("id", "audio", "audio_filepath", "jobName", "source")

# Posteriors summed in single precision come out a little over 1.
HIGHEST_CONFIDENCE = 1.01
Confidence = Annotated[float, Field(ge=0, le=HIGHEST_CONFIDENCE), AfterValidator(lambda value: min(value, 1.0))]

# A list that stops at its first bad item, since an error for each could fill the memory.
type Many[Item] = Annotated[list[Item], FailFast()]


class Segment(NamedTuple):
    """Segments follow one another; alternatives, best first, are rivals for the same stretch."""

    alternatives: Sequence[ScoredText]
    channel: int | str = 0


class Vendor(Protocol):
    """Both functions get the response with its top-level keys folded, and a list as {ITEMS: the list}."""

    NAME: str

    def matches(self, response: dict[str, Any]) -> bool: ...

    def segments(self, response: dict[str, Any]) -> Iterable[Segment]: ...


def _folded(key: str) -> str:
    return key.replace("_", "").lower()


NAME_KEYS = set(map(_folded, NAME_FIELDS))


def folded_keys(value: object) -> Any:
    """A vendor's REST interface and client libraries spell one key as channelTag, channel_tag or ChannelTag."""
    if not isinstance(value, dict):
        return value
    return {_folded(str(key)): item for key, item in value.items() if item is not None}


def within(parent: dict[str, Any], key: str) -> dict[str, Any]:
    """The object under a key, with its keys folded. Empty if there is none."""
    return child if isinstance(child := folded_keys(parent.get(key)), dict) else {}


def items(response: dict[str, Any]) -> list[Any]:
    """The messages of a live recogniser, which people save as a list; or the response alone."""
    return response.get(ITEMS, [response])


def has_item(listed: object, *keys: str) -> bool:
    """Whether it is a list with an object that has all these keys."""
    return isinstance(listed, list) and any(isinstance(each, dict) and each.keys() >= set(keys) for each in listed)


class Part(BaseModel):
    """The fields that we use of one object in a response."""

    model_config = ConfigDict(alias_generator=_folded, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _fold(cls, value: object) -> object:
        return folded_keys(value)


def mean_confidence(confidences: Iterable[float | None]) -> float | None:
    """Of the words that have one."""
    known = [confidence for confidence in confidences if confidence is not None]
    return fmean(known) if known else None


def joined(segments: Iterable[Segment], findings: Findings) -> list[ScoredText]:
    """The n-th hypothesis takes each segment's n-th alternative, or its best where it has fewer."""
    spoken = [segment for segment in segments if any(text.strip() for text, _ in segment.alternatives)]
    if not spoken:
        return [("", None)]
    channels = {segment.channel for segment in spoken}
    if len(channels) > 1:
        findings.note("Where several audio channels have speech, only the first is used")
    first = min(channels)
    lists = [segment.alternatives for segment in spoken if segment.channel == first]

    # Checked before joining, which multiplies the two.
    depth, length = max(map(len, lists)), sum(max(len(text) for text, _ in each) for each in lists)
    if depth > limits.HYPOTHESES_PER_UTTERANCE:
        raise InputError(f"{depth:,} alternatives; the limit is {limits.HYPOTHESES_PER_UTTERANCE:,}")
    if length > limits.TEXT_CHARACTERS:
        raise InputError(
            f"the text has {length:,} characters; the limit for one utterance is {limits.TEXT_CHARACTERS:,}"
        )
    hypotheses: dict[str, float | None] = {}
    for rank in range(depth):
        hypotheses.setdefault(*_in_a_row([each[rank if rank < len(each) else 0] for each in lists]))
    return list(hypotheses.items())


def _in_a_row(parts: list[ScoredText]) -> ScoredText:
    """The confidence is the parts' mean, weighted by words, and is unknown if any part's is."""
    text = tidy(" ".join(text for text, _ in parts))
    known = [(confidence, len(text.split()) or 1) for text, confidence in parts if confidence is not None]
    if len(known) < len(parts):
        return text, None
    return text, round(fmean(*zip(*known, strict=True)), 10)
