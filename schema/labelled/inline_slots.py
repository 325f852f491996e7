"""Slots marked within a text: Rasa's `[words](slot)` and `[words]{"entity": "slot"}`, and SLURP's `[slot : words]`."""

import json
import re
from pathlib import Path
from typing import Any

from ..corpus.rows import shown, tidy
from ..errors import InputError
from ..findings import Findings

# No part may hold its own opening bracket, which keeps matching linear. "[words](https://...)" is a link.
_RASA = (
    r"\[(?P<words>[^\[\]]*)\]"
    r"(?:\((?!\w+://)(?P<name>[^()\[\]]*)\)|(?P<json>\{[^{}]*\}|\[ ?\{[^{}]*\}(?: ?, ?\{[^{}]*\})* ?\]))"
)
_SLURP_OPENING = r"\[ ?(?P<slot>[^\W\d][\w.-]*(?: [\w.-]+){0,3}) ?:"
RASA = re.compile(_RASA)
ANY = re.compile(rf"{_RASA}|{_SLURP_OPENING}(?P<value>[^\[\]]*)\]")
# Rasa's keys of an entity, and ours.
SLOT_KEYS = {"entity": "name", "value": "resolved", "role": "role", "group": "group"}
_BROKEN = re.compile(r"\]\((?!\w+://)|\]\[?\{|\[[^\W\d][\w.-]* : [^\[\]]*(?:\[|$)")


def unmark(marked: str, markup: re.Pattern[str], findings: Findings, file: Path, line: int) -> dict[str, Any]:
    """A row's "transcript" and "slots". Raises InputError with the cause alone."""
    marked = tidy(marked)
    text, slots, position = "", [], 0
    for match in markup.finditer(marked):
        words = match["value"].strip() if match["words"] is None else match["words"]
        text += marked[position : match.start()]
        start = len(text) + len(words) - len(words.lstrip())
        slots.append({**_labels(match, findings), "start": start, "end": start + len(words.strip())})
        text, position = text + words, match.end()
    text += marked[position:]
    if broken := _BROKEN.search(text):
        near = shown(text[max(0, broken.start() - 20) : broken.end() + 20])
        raise InputError(f"broken slot markup near {near}; a slot is written [words](slot), and cannot hold another")
    if "[" in text or "]" in text:
        findings.note("Square brackets that mark no slot were kept as text", file, line)
    return {"transcript": text, "slots": slots}


def _labels(match: re.Match[str], findings: Findings) -> dict[str, Any]:
    if match["words"] is None:
        return {"name": match["slot"]}
    if match["json"] is None:
        name, _, synonym = match["name"].partition(":")
        return {"name": name} | ({"resolved": synonym.strip()} if synonym.strip() else {})
    try:
        parsed = json.loads(match["json"])
    except (ValueError, RecursionError):
        raise InputError(f"the entity {shown(match[0])} is not JSON; it needs straight double quotes") from None
    first, *others = parsed if isinstance(parsed, list) else [parsed]
    if "entity" not in first:
        raise InputError(f'{shown(match[0])} has no "entity"')
    for key in sorted(first.keys() - SLOT_KEYS.keys()):
        findings.unused(f"entity {shown(key)}")
    if others:
        findings.unused("further entities on the same words")
    return {ours: first[key] for key, ours in SLOT_KEYS.items() if first.get(key) not in (None, "")}
