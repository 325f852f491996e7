"""Parses a client's protobuf message, unless it has far more fields than any request.

Two bytes can stand for a submessage of a hundred, and the parser lets no other thread run.
"""

from collections.abc import Iterator
from itertools import islice, repeat
from typing import Any

from google.protobuf.message import DecodeError

from ...schema.errors import InputError
from .admission import SMALL_BYTES

MOST_FIELDS = 20_000  # the largest batch has about 5,500
_VARINT, _LENGTH_DELIMITED, _FIXED_BYTES = 0, 2, {1: 8, 5: 4}  # wire types


def parse_message(message_type: Any, data: bytes) -> Any:
    """Raises InputError past the limit, and DecodeError for bytes that are no such message."""
    try:
        fields = _fields(memoryview(data), message_type.DESCRIPTOR)
        if len(data) > SMALL_BYTES and any(islice(fields, MOST_FIELDS, None)):
            raise InputError(f"the {message_type.__name__} has more than {MOST_FIELDS:,} fields")
    except RecursionError:
        raise DecodeError("it is nested too deeply") from None
    return message_type.FromString(data)


def _fields(data: memoryview, descriptor: Any) -> Iterator[bool]:
    """Yields once for each field at any depth, and for each four bytes of packed numbers."""
    while data:
        yield True
        tag, data = _varint(data)
        number, wire_type = divmod(tag, 8)
        if number >= 1 << 29:
            raise DecodeError("a field's number is too large")
        if wire_type == _VARINT:
            _, data = _varint(data)
        elif wire_type == _LENGTH_DELIMITED:
            size, data = _varint(data)
            field = descriptor.fields_by_number.get(number)
            if field and field.message_type:
                yield from _fields(data[:size], field.message_type)
            elif field and field.is_packed:
                yield from repeat(True, len(data[:size]) // 4)
            data = data[size:]
        else:
            data = data[_FIXED_BYTES.get(wire_type, 0) :]


def _varint(data: memoryview) -> tuple[int, memoryview]:
    """Its value, and what follows it."""
    value = 0
    for place, byte in enumerate(data[:10]):
        value |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return value, data[place + 1 :]
    raise DecodeError("a number is cut short")
