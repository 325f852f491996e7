"""The one config: a preset, then the user's YAML over it."""

import difflib
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, ValidationError

from ..schema.errors import InputError
from ..schema.settings import ENGLISH_ENCODER, Architecture, Augmentation, GateLimits, Section, Training

PRESETS = {file.stem: file for file in sorted(Path(__file__).with_name("presets").glob("*.yaml"))}
_MOST_BYTES = 100_000


class Config(Section):
    language: str | None = Field(default=None, pattern="^[a-z]{2,3}$")  # None tells it from the transcripts
    augmentation: Augmentation = Augmentation()
    model: Architecture = Architecture()
    training: Training = Training()
    gate: GateLimits = GateLimits()
    beam_options: tuple[str, ...] = ()

    @classmethod
    def load(cls, file: Path | str | None = None, preset: str = "default") -> "Config":
        if preset not in PRESETS:
            raise InputError(f'there is no preset "{preset}". {suggestion(preset, list(PRESETS))}')
        config = cls()
        for path in [PRESETS[preset], *([Path(file)] if file else [])]:
            config = config._overlaid(path)
        return config

    def for_language(self, language: str) -> "Config":
        """With nothing left to choose."""
        usual = ENGLISH_ENCODER if language == "en" else Config.load(preset="multilingual").model.encoder
        model = self.model.model_copy(update={"encoder": self.model.encoder or usual})
        return self.model_copy(update={"language": language, "model": model})

    def model_settings(self) -> dict[str, Any]:
        """Everything that shapes the trained model."""
        return self.model_dump(mode="json", exclude={"gate", "beam_options"})

    def _overlaid(self, path: Path) -> "Config":
        lines: dict[tuple[str, ...], int] = {}
        settings = self.model_dump()
        for name, value in _read(path, lines).items():
            if isinstance(settings.get(name), dict) and isinstance(value, dict | None):
                value = settings[name] | (value or {})
            settings[name] = value
        try:
            return self.model_validate(settings)
        except ValidationError as error:
            raise InputError("\n".join(_explained(fault, path, lines) for fault in error.errors())) from None


def suggestion(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"The choices are: {', '.join(known) or 'none'}."


def _read(path: Path, lines: dict[tuple[str, ...], int]) -> dict[str, Any]:
    """Scalars stay text until the config's types say otherwise, or YAML would rewrite releases like 1.10 or `no`."""
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path} is too large to be a config; the limit is {_MOST_BYTES:,} bytes")

    def value_of(node: yaml.Node, where: tuple[str, ...]) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag == "tag:yaml.org,2002:null" else node.value
        if isinstance(node, yaml.SequenceNode) and all(isinstance(item, yaml.ScalarNode) for item in node.value):
            return [item.value for item in node.value]
        if isinstance(node, yaml.SequenceNode) or len(where) > 1:
            raise InputError.at(path, node.start_mark.line + 1, "no setting is nested like this")
        mapping: dict[str, Any] = {}
        for key, item in node.value:
            if (name := value_of(key, (*where, ""))) in list(mapping) or not isinstance(name, str):
                raise InputError.at(path, key.start_mark.line + 1, f'"{name}" is given twice, or is not a name')
            lines[*where, name] = key.start_mark.line + 1
            mapping[name] = value_of(item, (*where, name))
        return mapping

    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise InputError.at(
            path, error.problem_mark.line + 1 if error.problem_mark else 1, f"bad YAML: {error.problem}"
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path} is not YAML text; save it as UTF-8") from None
    settings = (root and value_of(root, ())) or {}
    if not isinstance(settings, dict):
        raise InputError.at(path, 1, "a config is made of `name: value` lines")
    return settings


def _explained(fault: Any, path: Path, lines: dict[tuple[str, ...], int]) -> str:
    where = tuple(part for part in fault["loc"] if isinstance(part, str))
    name = ".".join(where)
    if fault["type"] == "extra_forbidden":
        cause = f'unknown key "{name}". {_nearest_key(where)}'
    elif fault["type"] == "tuple_type":
        cause = f"{name} must be a list, as in [{fault['input']}]"
    elif fault["type"] == "model_type":
        cause = f"{name} is a section: put its settings under it, indented"
    else:
        cause = f"{name} is {fault['input']}: {fault['msg'][0].lower()}{fault['msg'][1:]}"
    return str(InputError.at(path, lines.get(where, 1), cause))


def _nearest_key(where: tuple[str, ...]) -> str:
    """Looks in the same section first, then for the same name in another."""
    defaults = Config().model_dump()
    siblings = list(defaults[where[0]] if len(where) > 1 else defaults)
    homes = {key: f"{name}.{key}" for name, keys in defaults.items() if isinstance(keys, dict) for key in keys}
    elsewhere = difflib.get_close_matches(where[-1], homes, n=1, cutoff=0.8)
    if elsewhere and not difflib.get_close_matches(where[-1], siblings, cutoff=0.8):
        return f'Did you mean "{homes[elsewhere[0]]}"?'
    return suggestion(where[-1], siblings)
