"""Readers of recogniser output. `misheard import --asr` and the Python client share them."""

from pydantic import ValidationError

from ..errors import InputError
from ..findings import Findings
from .response import ScoredText, Vendor, folded_keys, joined
from .vendors import aws, azure, deepgram, google, nemo, whisper

# The first that matches reads the response.
VENDORS: tuple[Vendor, ...] = (
    nemo,
    azure,
    aws,
    deepgram,
    google,
    whisper,
)


def hypotheses_from_response(response: object, findings: Findings | None = None) -> list[ScoredText]:
    """A vendor's parsed response as (text, confidence or None), best first. Silence is one empty text.

    Raises InputError, with the cause alone, for a failed request or an unknown layout.
    """
    document = {"recognizedphrases": response} if azure.is_list_of_phrases(response) else folded_keys(response)
    if isinstance(document, dict):
        if failure := document.get("error") or document.get("errmsg"):
            raise InputError(f"this is a failed request, not a transcript: {str(failure)[:200]!r}")
        for vendor in VENDORS:
            if vendor.matches(document):
                try:
                    return joined(vendor.segments(document), findings or Findings())
                except ValidationError as error:
                    first = error.errors()[0]
                    where = ".".join(map(str, first["loc"]))
                    raise InputError(f"not laid out as {vendor.NAME} writes it, at {where}: {first['msg']}") from None
    names = ", ".join(vendor.NAME for vendor in VENDORS)
    raise InputError(f"not the output of a known recogniser ({names})")
