"""Rasa's NLU training data in YAML: a file, a folder of them, or a whole project."""

import json
from collections.abc import Callable, Iterator
from itertools import batched
from math import ceil
from pathlib import Path

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from .. import limits
from ..corpus.rows import required_label, shown
from ..corpus.slot_lists import SlotLists, checked_pattern, checked_spelling, checked_value
from ..errors import InputError
from ..findings import Findings
from ..text.files import extension, files_under
from . import inline_slots
from .reader import Row
from .yaml_file import YamlFile, line_of

EXTENSIONS = (".yml", ".yaml")
_BLOCK_KINDS = ("intent", "synonym", "regex", "lookup")


def matches(path: Path, opening: str) -> bool:
    return bool(yaml_files(path))


def read(path: Path, findings: Findings) -> Iterator[Row]:
    found, faults = False, len(findings.faults)
    rows, lists = list[Row](), _Lists(findings)
    for file in files_under(path / "data" if yaml_files(path / "data") else path):
        if extension(file) in (".json", ".md"):
            findings.note("Only YAML is read; `rasa data convert nlu` converts Rasa's older formats", file)
    for file in yaml_files(path):
        with findings.at():
            parser = _Parser(file, lists, findings)
            for block in parser.nlu_blocks():
                found = True
                with findings.at():
                    rows += parser.rows(block)
    if not found and len(findings.faults) == faults:
        raise InputError(f'{path}: no Rasa training data, which is a list of intents under the key "nlu"')
    lists.attach(rows)
    yield from rows


def yaml_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if extension(path) in EXTENSIONS else []
    # Rasa trains on a project's data folder alone; what lies beside it may be held-out tests.
    in_data = yaml_files(path / "data")
    return in_data or [file for file in files_under(path) if extension(file) in EXTENSIONS]


class _Lists:
    """Gathers lookup tables, synonyms and regular expressions, and hands them to the rows."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._entries: list[SlotLists] = []
        self._synonyms: dict[str, str] = {}

    def add(self, kind: str, name: str, example: str, file: Path, line: int) -> None:
        """One example of a block. Raises InputError with the cause alone."""
        if kind == "regex":
            self._entries.append(SlotLists(patterns={name: (checked_pattern(example),)}))
        elif (spelling := _if_valid(checked_spelling, example)) is None:
            self._findings.note(f"A {kind} entry that is too long or has no word was left out", file, line)
        elif kind == "lookup":
            self._entries.append(SlotLists(names={name: {spelling: ()}}))
        else:
            if self._synonyms.get(spelling, name) != name:
                self._findings.note(f"{shown(spelling)} is a synonym of two values; the later one holds", file, line)
            self._synonyms[spelling] = name

    def attach(self, rows: list[Row]) -> None:
        """Puts the lists in the first row, or in as many as it takes for each to fit a line of JSON."""
        synonyms = _inline_synonyms(rows) | self._synonyms
        entries = [*self._entries, *(SlotLists(synonyms={spelling: value}) for spelling, value in synonyms.items())]
        if entries and rows:
            size = len(json.dumps(SlotLists.merged(entries).to_json()))
            parts = min(len(rows), ceil(10 * size / limits.LINE_BYTES))  # a tenth, as entries differ in length
            for row, part in zip(rows, batched(entries, ceil(len(entries) / parts), strict=False), strict=False):
                row.fields["lists"] = SlotLists.merged(part).to_json()


class _Parser:
    def __init__(self, file: Path, lists: _Lists, findings: Findings) -> None:
        self.file, self.lists, self.findings = file, lists, findings
        self._yaml = YamlFile(file)
        self._visited: set[Node] = set()

    def nlu_blocks(self) -> Iterator[Node]:
        for document in self._yaml.documents:
            sections = self._mapping(document) if isinstance(document, MappingNode) else {}
            for key, section in sections.items():
                if key not in ("nlu", "version"):
                    self.findings.unused(f"section {shown(key)}")
                elif key == "nlu" and section.value:
                    if not isinstance(section, SequenceNode):
                        raise self._yaml.fault(section, '"nlu" must be a list, with "- " before each "intent:"')
                    yield from self._once(section).value

    def rows(self, block: Node) -> Iterator[Row]:
        """Of an intent's block. The examples of any other go to the lists."""
        keys = self._mapping(block)
        if not (kind := next((kind for kind in _BLOCK_KINDS if kind in keys), None)):
            raise self._yaml.fault(block, f"expected intent, synonym, regex or lookup, not {shown(list(keys))}")
        name = self._text(keys.pop(kind))
        try:
            name = required_label({kind: name}, kind, "the block")
        except InputError as error:
            raise self._yaml.fault(block, str(error)) from None
        if (examples := keys.pop("examples", None)) is None:
            raise self._yaml.fault(block, f'the {kind} {shown(name)} has no "examples"')
        if not examples.value:
            self.findings.note("A block without examples was left out", self.file, line_of(block))
        for key in keys:
            self.findings.unused(f"{shown(key)} of a block")
        listed = self._listed if isinstance(examples, SequenceNode) else self._in_block
        for line, example in listed(self._once(examples)):
            with self.findings.at(self.file, line):
                if kind != "intent":
                    self.lists.add(kind, name, example.strip(), self.file, line)
                elif not example.strip():
                    raise InputError("the example is empty")
                else:
                    fields = inline_slots.unmark(example, inline_slots.RASA, self.findings, self.file, line)
                    yield Row(self.file, line, fields | {"intent": name})

    def _listed(self, examples: Node) -> Iterator[tuple[int, str]]:
        for example in examples.value:
            with self.findings.at():
                keys = {"text": example} if isinstance(example, ScalarNode) else self._mapping(example)
                if (text := keys.pop("text", None)) is None:
                    raise self._yaml.fault(example, 'the example has no "text"; is a "|" missing after "examples:"?')
                for key in keys:
                    self.findings.unused(f"{shown(key)} of an example")
                example = self._text(self._once(text))
                yield next((line for line, _ in self._yaml.filled_lines(text)), line_of(text)), example

    def _in_block(self, examples: Node) -> Iterator[tuple[int, str]]:
        if getattr(examples, "style", None) == ">":
            raise self._yaml.fault(examples, '">" runs the examples together; write "examples: |"')
        self._text(examples)
        for line, text in self._yaml.filled_lines(examples):
            if text.startswith("-"):
                yield line, text[1:]
            elif text.startswith("#"):
                self.findings.note("A comment among the examples was left out", self.file, line)
            else:
                self.findings.fault(f'the example {shown(text)} needs "- " first', self.file, line)

    def _mapping(self, node: Node) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            raise self._yaml.fault(node, 'expected "key: value", with a plain space after the colon')
        mapping: dict[str, Node] = {}
        for key, value in self._once(node).value:
            if (name := self._text(key).strip().lower()) in mapping:
                raise self._yaml.fault(key, f'the key {shown(name)} is given twice; is a "- " missing?')
            mapping[name] = value
        return mapping

    def _text(self, node: Node) -> str:
        if not isinstance(node, ScalarNode):
            raise self._yaml.fault(node, "expected text, not a list or a mapping")
        return node.value

    def _once(self, node: Node) -> Node:
        """Aliases of aliases could otherwise make a small file into millions of rows."""
        if node in self._visited:
            raise self._yaml.fault(node, "a YAML alias repeats these examples; write each out once")
        self._visited.add(node)
        return node


def _inline_synonyms(rows: list[Row]) -> dict[str, str]:
    """An entity's `value` is a synonym too, unless another example gives the same words another value."""
    values: dict[str, set[str | None]] = {}
    for row in rows:
        for slot in row.fields["slots"]:
            said = row.fields["transcript"][slot["start"] : slot["end"]]
            if "resolved" in slot and (spelling := _if_valid(checked_spelling, said)):
                values.setdefault(spelling, set()).add(_if_valid(checked_value, slot["resolved"]))
    return {spelling: value for spelling, (value, *others) in values.items() if value and not others}


def _if_valid(check: Callable[[object], str], value: object) -> str | None:
    try:
        return check(value)
    except InputError:
        return None
