"""YAML as a tree of nodes, which keep their lines, leave every value a string and never expand an alias."""

from pathlib import Path

import yaml

from .. import limits
from ..errors import InputError
from ..text.files import read_document

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


def documents(path: Path) -> list[yaml.Node]:
    text = read_document(path)
    try:
        _check_size(path, text)
        return list(yaml.compose_all(text, _LOADER))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = ", ".join(filter(None, (error.context, error.problem)))
        advice = "look for wrong indentation, a tab, a no-break space or an open quote"
        raise InputError.at(path, line, f"bad YAML ({cause}); {advice}") from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character))[0].count("\n") + 1
        raise InputError.at(path, line, f"bad YAML (the control character U+{error.character:04X})") from None


def line_of(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def _check_size(path: Path, text: str) -> None:
    """Before any tree is built: building recurses in C, where going too deep would crash."""
    depth = values = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        if depth > limits.YAML_DEPTH or values > limits.DOCUMENT_VALUES:
            excess = (
                f"{limits.YAML_DEPTH} levels" if depth > limits.YAML_DEPTH else f"{limits.DOCUMENT_VALUES:,} values"
            )
            line = event.start_mark.line + 1 if event.start_mark else 1
            raise InputError.at(path, line, f"the YAML has more than {excess}, which is the limit")
