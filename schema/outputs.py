"""Reads a record from the model's output tensors, as its fields' annotations say."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache, partial
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

type Row = Mapping[str, Any]  # one request's part of each output, as Python's values


@dataclass(frozen=True)
class Output:
    """The name of a field's output. A model that lacks it leaves the field at its default."""

    name: str


class _Column(NamedTuple):
    field: str
    output: str
    convert: Callable[[Any], Any]


_CONVERTERS: dict[Any, Callable[[Any], Any]] = {
    str: bytes.decode,
    str | None: lambda text: text.decode() or None,
    float: partial(round, ndigits=4),
    float | None: partial(round, ndigits=4),
    int | None: int,
}


def read_record[Record](kind: Callable[..., Record], row: Row) -> Record:
    columns, nested = _layout(kind)
    fields = {name: convert(row[output]) for name, output, convert in columns if output in row}
    return kind(**fields, **{name: read(row) for name, read in nested})


def _read_records[Record](kind: Callable[..., Record], row: Row) -> tuple[Record, ...]:
    """From outputs that have a list for each request. An item that is empty in all of them is padding."""
    columns = [column for column in _layout(kind)[0] if column.output in row]
    return tuple(
        kind(**{column.field: column.convert(cell) for column, cell in zip(columns, cells, strict=True)})
        for cells in zip(*(row[column.output] for column in columns), strict=True)
        if any(cells)
    )


@cache
def _layout(kind: Any) -> tuple[list[_Column], list[tuple[str, Callable[[Row], Any]]]]:
    columns, nested = list[_Column](), list[tuple[str, Any]]()
    for name, hint in get_type_hints(kind, include_extras=True).items():
        declared, *notes = get_args(hint) or [hint]
        if output := next((note for note in notes if isinstance(note, Output)), None):
            columns.append(_Column(name, output.name, _CONVERTERS.get(declared) or get_origin(declared) or declared))
        elif isinstance(declared, type) and is_dataclass(declared):
            nested.append((name, partial(_read_records if get_origin(hint) else read_record, declared)))
    return columns, nested
