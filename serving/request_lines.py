"""Requests as JSON lines: {"text": ...}, or {"asr": [{"text": ..., "confidence": ...}, ...]} with the best first."""

from collections.abc import Iterator
from io import BufferedIOBase

from ..schema import limits
from ..schema.errors import InputError
from ..schema.jsonl import parse_line
from ..schema.rows import heard_text_and_confidence
from ..schema.signatures import Request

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
    return Request(tuple(map(heard_text_and_confidence, heard)))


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
