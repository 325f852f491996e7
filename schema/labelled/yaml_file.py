"""YAML as a tree of nodes, which keep their lines, leave every value a string and never expand an alias."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from .. import limits
from ..errors import InputError
from ..text.files import read_document

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
# YAML 1.1 ends a line at these, but editors and YAML 1.2 do not.
_NOT_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_ESCAPE = re.compile(r"\\(x..|u....|U........|.|$)")


class YamlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = _NOT_LINE_ENDS.sub(" ", read_document(path))
        self._lines = text.split("\n")
        try:
            self._check_size(text)
            self.documents: list[yaml.Node] = list(yaml.compose_all(text, _LOADER))
        except yaml.MarkedYAMLError as error:
            # An open quote or a missing colon is only noticed further down, but the scanner knows where it began.
            mark = (isinstance(error, yaml.scanner.ScannerError) and _unfinished(error)) or error.problem_mark
            cause = ", ".join(filter(None, (error.context, error.problem)))
            advice = "look for wrong indentation, a tab, a no-break space or an open quote"
            line = min(mark.line + 1, len(self._lines) - 1) if mark else 1
            raise InputError.at(path, line, f"bad YAML ({cause}); {advice}") from None
        except yaml.reader.ReaderError as error:
            line = text.partition(chr(error.character))[0].count("\n") + 1
            raise InputError.at(path, line, f"bad YAML (the control character U+{error.character:04X})") from None

    def fault(self, node: yaml.Node | yaml.Event, cause: str) -> InputError:
        return InputError.at(self.path, line_of(node), cause)

    def filled_lines(self, scalar: yaml.Node) -> Iterator[tuple[int, str]]:
        """The lines of a text that are not blank, each with the line of the file in which it starts.

        Every style folds spaces and line ends in its own way, but keeps the other characters. So those are counted,
        from the end, which leaves out any anchor, tag or comment before the text.
        """
        found, number, unmatched = [], scalar.end_mark.line + 2, 0
        for text in reversed(scalar.value.split("\n")):
            if text.strip():
                unmatched += _visible(text)
                while unmatched > 0 and number > line_of(scalar):
                    number -= 1
                    unmatched -= _visible(self._unescaped(scalar, number))
                found.append((number, text.strip()))
        return reversed(found)

    def _unescaped(self, scalar: yaml.Node, number: int) -> str:
        """A line of the file, up to the end of the text."""
        line, style = self._lines[number - 1], getattr(scalar, "style", None)
        if number == scalar.end_mark.line + 1:
            line = line[: scalar.end_mark.column - (style in ("'", '"'))]
        if style == '"':
            return _ESCAPE.sub(lambda escape: yaml.load(f'"{escape[0]}"', _LOADER) if escape[1] else "", line)
        return line.replace("''", "'") if style == "'" else line

    def _check_size(self, text: str) -> None:
        """Before any tree is built: building recurses in C, where going too deep would crash."""
        depth = values = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            values += isinstance(event, yaml.NodeEvent)
            if depth > limits.YAML_DEPTH:
                raise self.fault(event, f"the YAML has more than {limits.YAML_DEPTH} levels, which is the limit")
            if values > limits.DOCUMENT_VALUES:
                raise self.fault(event, f"the YAML has more than {limits.DOCUMENT_VALUES:,} values, which is the limit")


def line_of(node: yaml.Node | yaml.Event) -> int:
    return node.start_mark.line + 1 if node.start_mark else 1


def _unfinished(error: yaml.MarkedYAMLError) -> yaml.Mark | None:
    return error.context_mark if re.search("quoted scalar|simple key", error.context or "") else None


def _visible(text: str) -> int:
    return sum(map(len, text.split()))
