"""A YAML file of settings, read as nested text with the line of every key."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from ..schema.errors import InputError
from .language_code import LANGUAGE_ADVICE

Keys = tuple[str, ...]

_MOST_BYTES = 100_000
_MOST_KEYS = 10_000  # aliases can repeat a part many times


@dataclass(frozen=True)
class SettingsFile:
    """Scalars stay text until their types say otherwise, or YAML would rewrite releases like 1.10 or `no`."""

    path: Path
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, depth: int = 2) -> "SettingsFile":
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path} is too large to be a config; the limit is {_MOST_BYTES:,} bytes")
        try:
            root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError.at(path, line, f"bad YAML: {error.problem}") from None
        except (yaml.YAMLError, RecursionError):
            raise InputError(f"{path} is not YAML text; save it as UTF-8") from None
        file = cls(path)
        if not isinstance(values := (root and file._value_of(root, (), depth)) or {}, dict):
            raise InputError.at(path, 1, "a config is made of `name: value` lines")
        return cls(path, values, file.lines)

    def fault(self, keys: Keys, cause: str) -> InputError:
        return InputError.at(self.path, self.lines.get(keys) or self.lines.get((), 1), cause)

    def validated[M: BaseModel](self, model: type[M], values: dict[str, Any], nearest_key: Callable[[Keys], str]) -> M:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            raise InputError("\n".join(self._explained(fault, nearest_key) for fault in error.errors())) from None

    def _explained(self, fault: Any, nearest_key: Callable[[Keys], str]) -> str:
        where = tuple(part for part in fault["loc"] if isinstance(part, str))
        name = ".".join(where)
        if fault["type"] == "extra_forbidden":
            cause = f'unknown key "{name}". {nearest_key(where)}'
        elif fault["type"] == "string_pattern_mismatch":
            cause = f"{name} is {fault['input']}: {LANGUAGE_ADVICE}"
        elif fault["type"] == "tuple_type":
            cause = f"{name} must be a list, as in [{fault['input']}]"
        elif fault["type"] in ("model_type", "dict_type"):
            cause = f"{name} is a section: put its settings under it, indented"
        else:
            cause = f"{name} is {fault['input']}: {fault['msg'][0].lower()}{fault['msg'][1:]}"
        return str(self.fault(where, cause))

    def under(self, *keys: str, without: Keys = ()) -> "SettingsFile":
        """A part, as if it were a file of its own."""
        values: Any = self.values
        for key in keys:
            if not isinstance(values := values.get(key) or {}, dict):
                raise self.fault(keys, f"{key} is a section: put its settings under it, indented")
        lines = {where[len(keys) :]: line for where, line in self.lines.items() if where[: len(keys)] == keys}
        return SettingsFile(self.path, {name: value for name, value in values.items() if name not in without}, lines)

    def _value_of(self, node: yaml.Node, where: Keys, depth: int) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag == "tag:yaml.org,2002:null" else node.value
        if isinstance(node, yaml.SequenceNode) and all(isinstance(item, yaml.ScalarNode) for item in node.value):
            return [item.value for item in node.value]
        if isinstance(node, yaml.SequenceNode) or len(where) >= depth or len(self.lines) > _MOST_KEYS:
            raise InputError.at(self.path, node.start_mark.line + 1, "no setting is nested like this")
        mapping: dict[str, Any] = {}
        for key, item in node.value:
            if (name := self._value_of(key, where, 0)) in list(mapping) or not isinstance(name, str):
                raise InputError.at(self.path, key.start_mark.line + 1, f'"{name}" is given twice, or is not a name')
            self.lines[*where, name] = key.start_mark.line + 1
            mapping[name] = self._value_of(item, (*where, name), depth)
        return mapping
