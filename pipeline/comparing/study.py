"""A study: variants of the config, each to be held against a baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from ...schema.errors import InputError, suggestion
from ...schema.settings import Section
from ..built_in import PRESETS, STUDIES
from ..config import Config
from ..settings_file import SettingsFile

_SECTIONS = ("all", "variants")
_OWN_KEYS = ("preset", "against")


@dataclass(frozen=True)
class Variant:
    name: str
    config: Config
    against: str  # its own name, for a baseline


class _Heading(Section):
    title: str = "A study"
    seeds: int = Field(default=3, ge=1, le=100)
    by_domain: bool = False


@dataclass(frozen=True)
class Study:
    title: str
    seeds: int
    by_domain: bool
    variants: list[Variant]

    @classmethod
    def load(cls, name: str, config: Path | None = None, releases: Mapping[str, str | None] | None = None) -> "Study":
        """A variant is its preset, then the study's `all`, the user's config, and its own settings.

        `releases` gives the names that `$old` and `$new` stand for.
        """
        if name not in STUDIES and not Path(name).is_file():
            raise InputError(f'"{name}" is not a file or a built-in study. {suggestion(name, list(STUDIES))}')
        file = SettingsFile.read(STUDIES.get(name) or Path(name), depth=4)
        top, keys = file.under(without=_SECTIONS).values, [*_Heading.model_fields, *_SECTIONS]
        heading = file.validated(_Heading, top, lambda where: suggestion(where[0], keys))
        names = list(file.under("variants").values)
        if len(names) < 2:
            raise file.fault(("variants",), "a study needs two or more variants, under `variants`")

        variants, users = [], [SettingsFile.read(config)] if config else []
        for variant in names:
            own = file.under("all").values | file.under("variants", variant).values
            preset, against = str(own.get("preset", "default")), str(own.get("against", names[0]))
            for key, value, known in (("preset", preset, list(PRESETS)), ("against", against, names)):
                if value not in known:
                    where = ("variants", variant, key) if ("variants", variant, key) in file.lines else ("all", key)
                    raise file.fault(where, f'{key} is "{value}". {suggestion(value, known)}')
            settings = Config.load(preset=preset)
            shared, own_settings = (file.under(*it, without=_OWN_KEYS) for it in (["all"], ["variants", variant]))
            for layer in (shared, *users, own_settings):
                settings = settings.overlaid(layer)
            variants.append(Variant(variant, _with_releases(settings, releases or {}), against))
        return cls(heading.title, heading.seeds, heading.by_domain, variants)


def _with_releases(config: Config, names: Mapping[str, str | None]) -> Config:
    if (releases := config.augmentation.releases) is None:
        return config
    named = tuple(names.get(release[1:]) if release in ("$old", "$new") else release for release in releases)
    if None in named:
        raise InputError("this study needs --old RELEASE and --new RELEASE")
    return config.model_copy(update={"augmentation": config.augmentation.model_copy(update={"releases": named})})
