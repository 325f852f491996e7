"""The features by which an evaluation's views are sliced."""

from collections.abc import Sequence

from ..speech.alignment import word_error_rate
from .outcomes import View

SOURCE, RELEASE = "source", "release"
DOMAIN, INTENT, SLOT = "domain", "intent", "slot"  # the kinds of label
CONFIDENCE_BAND, WORD_ERROR_BAND = "confidence_band", "word_error_band"
# A transcript's release is "transcript", so that RELEASE names the view.
SLICES = [[SOURCE], [RELEASE], *([RELEASE, key] for key in (DOMAIN, INTENT, CONFIDENCE_BAND, WORD_ERROR_BAND))]

CONFIDENCE_BANDS = ("0.0 to 0.2", "0.2 to 0.4", "0.4 to 0.6", "0.6 to 0.8", "0.8 to 1.0")
NO_CONFIDENCE = "unknown"
_MOST_WORD_ERROR = {"none": 0.0, "to 20%": 0.2, "to 40%": 0.4, "to 60%": 0.6, "over 60%": float("inf")}
WORD_ERROR_BANDS = tuple(_MOST_WORD_ERROR)


def slice_features(view: View, said: Sequence[str], heard: Sequence[str]) -> dict[str, str | None]:
    """`said` and `heard` are the words of the transcript and of the best hypothesis. None is in no slice."""
    utterance = view.utterance
    return {
        SOURCE: "asr" if utterance.asr else "transcript",
        RELEASE: view.name,
        DOMAIN: utterance.domain,
        INTENT: utterance.intent,
        CONFIDENCE_BAND: confidence_band(utterance.asr[0].confidence) if utterance.asr else None,
        WORD_ERROR_BAND: word_error_band(said, heard) if utterance.asr else None,
    }


def confidence_band(confidence: float | None) -> str:
    if confidence is None:
        return NO_CONFIDENCE
    return CONFIDENCE_BANDS[min(int(confidence * len(CONFIDENCE_BANDS)), len(CONFIDENCE_BANDS) - 1)]


def word_error_band(said: Sequence[str], heard: Sequence[str]) -> str:
    rate = word_error_rate([(said, heard)])
    return next(band for band, most in _MOST_WORD_ERROR.items() if rate <= most)
