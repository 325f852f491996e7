"""How many typed values are read rightly?

    ./run python -m misheard.benchmarks.typed_values benchmarks/typed_values.tsv

A line has a type, a sentence with the value in brackets, and each reading that must be offered, parted by tabs. A lone
reading must come first. A sentence with no brackets must give no explicit value of its type. Money is "2.5 USD" or
"2.5 null". Prints each miss, the share that is right by type, and the processor time that a sentence takes.
"""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from misheard.resolution.types import TYPES, find_values

NOW = datetime.fromisoformat("2027-03-10T14:20:00-05:00")  # a Wednesday


class Example(NamedTuple):
    type: str
    text: str
    span: tuple[int, int]
    readings: list[Any]


def examples(path: Path) -> Iterator[Example]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            type, marked, *readings = line.rstrip("\t").split("\t")
            text, span = marked.replace("[", "").replace("]", ""), (marked.find("["), marked.find("]") - 1)
            yield Example(type, text, span, [_value(type, reading) for reading in readings])


def _value(type: str, reading: str) -> Any:
    if type == "money":
        amount, currency = reading.split()
        return {"amount": float(amount), "currency": None if currency == "null" else currency}
    return reading if type in ("date", "time") else json.loads(reading)


def is_right(example: Example) -> bool:
    spans = find_values(example.text, [example.type], NOW)
    if not example.readings:
        return not any(span.explicit for span in spans)
    found = [value for span in spans if (span.start, span.end) == example.span for value, _ in span.readings]
    return bool(found) and found[0] in example.readings and all(value in found for value in example.readings)


def main(path: Path) -> None:
    sentences = list(examples(path))
    results = defaultdict(list)
    for example in sentences:
        results[example.type].append(right := is_right(example))
        if not right:
            print(f"{example.text!r} wants {example.readings}: {find_values(example.text, [example.type], NOW)}")
    results["all"] = [right for rights in results.values() for right in rights]
    for name, rights in results.items():
        print(f"{name:10}{sum(rights):4} of {len(rights):<4}{sum(rights) / len(rights):7.1%}")
    for label, types in (("its own type", None), ("all types", TYPES)):
        start = time.process_time()
        for example in sentences * 5:
            find_values(example.text, types or [example.type], NOW)
        print(f"{label}: {200 * (time.process_time() - start) / len(sentences):.2f} ms a sentence")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
