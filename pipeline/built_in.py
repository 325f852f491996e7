"""The presets and studies that ship with misheard, by name."""

from pathlib import Path

PRESETS, STUDIES = (
    {file.stem: file for file in sorted((Path(__file__).parent / folder).glob("*.yaml"))}
    for folder in ("presets", "comparing/studies")
)
