"""Requests as JSON lines: {"text": ...}, or {"asr": [{"text": ..., "confidence": ...}, ...]} with the best first."""

from collections.abc import Iterator, Mapping
from io import BufferedIOBase

from ..schema import limits
from ..schema.corpus.jsonl import parse_line
from ..schema.corpus.rows import heard_text_and_confidence, optional_label
from ..schema.errors import InputError
from ..schema.request import Request

_READ_BYTES = 1 << 18


def parse_request(line: bytes) -> Request:
    """Raises InputError with the cause alone."""
    return request_from_json(parse_line(line))


def request_from_json(fields: object) -> Request:
    if not isinstance(fields, dict) or (fields.get("text") is None and not isinstance(fields.get("asr"), list)):
        raise InputError('a request is {"text": "..."} or {"asr": [{"text": "...", "confidence": 0.9}, ...]}')
    heard = fields.get("asr") or ([] if fields.get("text") is None else [fields])
    if not isinstance(heard, list):
        raise InputError('"asr" must be a list')
    request = Request(tuple(map(heard_text_and_confidence, heard)))
    return request if fields.get("values") is None else with_values(request, fields["values"])


def with_values(request: Request, values: object) -> Request:
    """`values` maps a slot's name to the caller's own values for it."""
    if not isinstance(values, Mapping) or not all(isinstance(each, list | tuple) for each in values.values()):
        raise InputError('"values" gives a list for each slot, as in {"contact": ["Siobhan", "Jon"]}')
    if (count := sum(map(len, values.values()))) > limits.PRIVATE_VALUES:
        raise InputError(f"the request has {count:,} values; the limit is {limits.PRIVATE_VALUES:,}")
    entries = ({"slot": slot, "value": value} for slot, each in values.items() for value in each)
    pairs = [(optional_label(entry, "slot"), optional_label(entry, "value")) for entry in entries]
    return Request(request.hypotheses, tuple((slot, value) for slot, value in pairs if slot and value))


def arrived_lines(stream: BufferedIOBase) -> Iterator[list[bytes]]:
    """Each time, the whole lines that have come so far: many from a file, one from someone who waits for an answer."""
    unfinished = b""
    while chunk := stream.read1(_READ_BYTES):
        *lines, rest = chunk.split(b"\n")
        if lines:
            yield [unfinished + lines[0], *lines[1:]]
            unfinished = b""
        # What is past the limit need not be kept for the line to be refused.
        unfinished = (unfinished + rest)[: limits.LINE_BYTES + 1]
    if unfinished:
        yield [unfinished]
