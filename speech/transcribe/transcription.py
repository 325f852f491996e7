"""A corpus's rows on their way to new hypotheses: what each needs heard, and how it is written back."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...schema.corpus.jsonl import file_lines, parse_line
from ...schema.corpus.rows import utterance_from_row
from ...schema.corpus.utterance import Hypothesis
from ...schema.errors import InputError
from ...schema.findings import Findings
from ...schema.labelled import native, reader_for
from ...schema.storage.atomic_writes import replacing
from ...schema.storage.paths import require_local, require_new
from .listener import Clip
from .spoken_text import spoken_text


@dataclass(frozen=True)
class PendingRow:
    file: Path
    line: int
    fields: dict[str, Any]
    clip: Clip

    def with_hypotheses(self, hypotheses: Sequence[Hypothesis]) -> dict[str, Any]:
        kept = [old for old in self.fields.get("asr") or [] if str(old["release"]).strip() not in self.clip.releases]
        return self.fields | {"asr": kept + [hypothesis.to_row() for hypothesis in hypotheses]}


def read_rows(files: Iterable[Path], releases: Sequence[str], redo: bool, language: str) -> list[PendingRow]:
    """A row's clip leaves out the releases that it already has, unless `redo`."""
    rows, findings = [], Findings()
    spoken: Counter[str] = Counter()
    for file in files:
        if reader_for(file) is not native:
            raise InputError(f"{file} is not corpus JSON lines; convert it first with `misheard import`")
        for number, line in file_lines(file):
            with findings.at(file, number):
                fields = parse_line(line)
                utterance = utterance_from_row(fields)
                wanted = tuple(name for name in releases if redo or name not in utterance.by_release())
                recording = _recording(fields.get("audio"), file) if wanted else None
                text = spoken_text(utterance.transcript, language)
                rows.append(PendingRow(file, number, fields, Clip(wanted, text, spoken[text], recording)))
                spoken[text] += 1
    findings.raise_faults()
    return rows


def write_rows(files: Mapping[Path, Iterable[dict[str, Any]]]) -> None:
    """All the files or none, since one that is left behind would be in the next run's way."""
    with ExitStack() as written:
        for path, rows in files.items():
            path.parent.mkdir(exist_ok=True)
            partial, opener = (
                written.enter_context(replacing(path)),
                gzip.open if path.suffix.lower() == ".gz" else open,
            )
            # A lone surrogate, which JSON allows, goes back out as the escape that it came in as.
            with opener(partial, "wt", encoding="utf-8", errors="backslashreplace") as stream:
                stream.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
            require_new(path, "--out")  # again, since hours may have passed


def _recording(audio: object, corpus_file: Path) -> Path | None:
    if audio is None or audio == "":
        return None
    if not isinstance(audio, str):
        raise InputError('"audio" must be the name of a file')
    require_local(audio)
    if not (path := corpus_file.parent / audio).is_file():
        raise InputError(f"the audio file {path} does not exist; names are relative to the corpus file")
    return path.resolve()
