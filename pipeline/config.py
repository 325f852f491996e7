"""The one config: a preset, then the user's YAML over it."""

import difflib
import os
import re
from pathlib import Path
from typing import Any

from pydantic import Field

from ..resolution.types import TYPES, supported_types
from ..schema import settings as s
from ..schema.errors import InputError, suggestion
from ..schema.storage.paths import require_local
from .built_in import PRESETS
from .language_code import LANGUAGE_CODE
from .settings_file import Keys, SettingsFile

# Beam's other options can name a program to run, or a server to take work from.
_BEAM_OPTION = re.compile(r"--direct_(num_workers|running_mode)=\w+")


class Config(s.Section):
    language: str | None = Field(default=None, pattern=LANGUAGE_CODE)  # None tells it from the transcripts
    augmentation: s.Augmentation = s.Augmentation()
    model: s.Architecture = s.Architecture()
    pretraining: s.Pretraining = s.Pretraining()
    training: s.Training = s.Training()
    distillation: s.Distillation = s.Distillation()
    repair: s.Repair = s.Repair()
    catalogues: dict[str, str] = Field(default_factory=dict)  # a slot's name to a file
    types: dict[str, str] = Field(default_factory=dict)  # a slot's name to its type
    gate: s.GateLimits = s.GateLimits()
    beam_options: tuple[str, ...] = ()

    @classmethod
    def load(cls, file: Path | str | None = None, preset: str = "default") -> "Config":
        if preset not in PRESETS:
            raise InputError(f'there is no preset "{preset}". {suggestion(preset, list(PRESETS))}')
        config = cls()
        for path in [PRESETS[preset], *([Path(file)] if file else [])]:
            config = config.overlaid(SettingsFile.read(path))
        return config

    def for_language(self, language: str) -> "Config":
        """With nothing left to choose."""
        self.require_consistent()
        for slot, kind in self.types.items():
            if kind not in (supported := supported_types(language)):
                cause = f'types gives "{slot}" the type "{kind}", which is not read in the language "{language}"'
                raise InputError(f"{cause}. {suggestion(kind, supported)}")
        usual = s.ENGLISH_ENCODER if language == "en" else Config.load(preset="multilingual").model.encoder
        model = self.model.model_copy(update={"encoder": self.model.encoder or usual})
        return self.model_copy(update={"language": language, "model": model})

    def model_settings(self) -> dict[str, Any]:
        """Everything that shapes the trained model."""
        return self.model_dump(mode="json", exclude={"gate", "beam_options"})

    def served_architecture(self) -> s.Architecture:
        student = {"kind": "cnn", "width": self.distillation.width}
        return self.model.model_copy(update=student) if self.distillation.enabled else self.model

    def overlaid(self, file: SettingsFile) -> "Config":
        settings = self.model_dump()
        for name, value in file.values.items():
            if isinstance(settings.get(name), dict) and isinstance(value, dict | None):
                value = settings[name] | {key: _located(item, (name, key), file) for key, item in (value or {}).items()}
            settings[name] = value
        config = file.validated(type(self), settings, _nearest_key)
        for slot, kind in config.types.items():
            if kind not in TYPES:
                raise file.fault(("types", slot), f'there is no type "{kind}". {suggestion(kind, TYPES)}')
        for option in config.beam_options:
            if option not in self.beam_options and not _BEAM_OPTION.fullmatch(option):
                cause = "a config can give only --direct_num_workers=N and --direct_running_mode=MODE"
                raise file.fault(("beam_options",), f"{cause}; give {option} on the command line, with --beam")
        return config

    def require_consistent(self) -> None:
        """No method may be asked for that the other settings leave without effect."""
        model, pretraining, augmentation = self.model, self.pretraining, self.augmentation.in_effect()
        needs = {
            "model.vectors": (model.vectors, "vectors"),
            "pretraining": (pretraining.text or pretraining.method != "none", "language_model"),
            "distillation": (self.distillation.enabled, "teacher"),
        }
        for name, (given, trait) in needs.items():
            kinds = [kind for kind, traits in s.KINDS.items() if getattr(traits, trait)]
            if given and model.kind not in kinds:
                raise InputError(f"{name} goes with model.kind {' or '.join(kinds)}, not with {model.kind}")
        if self.training.adaptive_q and not self.training.q:
            raise InputError("training.adaptive_q needs a training.q above 0")
        if augmentation.simulate == "instead" and not augmentation.simulated_lists:
            raise InputError("augmentation.simulate is instead, and augmentation.simulated_lists is 0")


def _located(value: Any, keys: Keys, file: SettingsFile) -> Any:
    """A file is named from the config's own folder."""
    is_path = keys[0] == "catalogues" or keys in (("model", "vectors"), ("pretraining", "text"))
    if not (is_path and isinstance(value, str) and value):
        return value
    require_local(value)
    return str(file.path.parent.absolute() / os.path.expanduser(value))  # noqa: PTH111  (Path's raises on "~nobody")


def _nearest_key(where: Keys) -> str:
    """Looks in the same section first, then for the same name in another."""
    defaults = Config().model_dump()
    siblings = list(defaults[where[0]] if len(where) > 1 else defaults)
    sections = sorted(defaults.items())  # of those that share a key, training comes last and is the one named
    homes = {key: f"{name}.{key}" for name, keys in sections if isinstance(keys, dict) for key in keys}
    elsewhere = difflib.get_close_matches(where[-1], homes, n=1, cutoff=0.8)
    if elsewhere and not difflib.get_close_matches(where[-1], siblings, cutoff=0.8):
        return f'Did you mean "{homes[elsewhere[0]]}"?'
    return suggestion(where[-1], siblings)
