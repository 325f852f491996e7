"""`misheard transcribe`: add real recogniser output to a corpus."""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...pipeline import exit_status
from ...pipeline.language_code import language_code
from ...schema.corpus.layout import corpus_files
from ...schema.errors import InputError
from ...schema.findings import Findings
from ...schema.storage.paths import require_new

if TYPE_CHECKING:
    from ...speech.transcribe.engines import Engines
    from ...speech.transcribe.journal import Journal
    from ...speech.transcribe.transcription import PendingRow

RECOGNISERS = ("sphinx", "whisper")
ENGLISH_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a JSON lines file, or a folder of splits")
    add("--out", type=Path, required=True, metavar="FILE", help="the new corpus; a folder if CORPUS is one")
    add("--recogniser", action="append", choices=RECOGNISERS, help="repeatable (default: all that know the language)")
    add("--voice", action="append", help="a Piper voice's name or .onnx file; repeatable (default: two US voices)")
    add("--whisper-model", default="openai/whisper-tiny", metavar="NAME", help="or a folder (default: %(default)s)")
    add("--language", type=language_code, default="en", metavar="CODE", help="the language spoken (default: en)")
    add("--replace", action="store_true", help="redo a release in rows that already have it")
    add("--seed", type=int, default=0, metavar="N", help="decides voices, speeds and noise (default: %(default)s)")
    add("--workers", type=int, default=len(os.sched_getaffinity(0)), metavar="N", help="default: one for each core")


def run(arguments: argparse.Namespace) -> int:
    from ...speech.transcribe.engines import Engines, require_extra
    from ...speech.transcribe.journal import Journal
    from ...speech.transcribe.transcription import read_rows, write_rows

    require_extra()
    if arguments.workers < 1 or arguments.seed < 0:
        raise InputError("--workers must be 1 or more, and --seed 0 or more")
    releases = _releases(arguments)
    findings = Findings()
    outputs = _outputs(arguments.corpus, arguments.out, findings)
    for note in findings.notes:
        print(note, file=sys.stderr)
    rows = read_rows(outputs, releases, arguments.replace, arguments.language)
    if not rows:
        raise InputError(f"{arguments.corpus} has no rows")
    wanted = [row for row in rows if row.clip.releases]
    spoken = sum(not row.clip.recording for row in wanted)
    if spoken and arguments.language != "en" and not arguments.voice:
        raise InputError(f'the default voices speak English; give --voice for "{arguments.language}"')

    engines = Engines(
        tuple(arguments.voice or ENGLISH_VOICES), arguments.whisper_model, arguments.language, arguments.seed
    )
    progress_file = Path(f"{arguments.out.resolve()}.progress")
    progress_file.parent.mkdir(parents=True, exist_ok=True)
    with closing(Journal(progress_file, repr(engines))) as journal:
        _hear(wanted, engines, journal, arguments.workers)
        heard: dict[Path, list[dict[str, Any]]] = {output: [] for output in outputs.values()}
        for row in rows:
            heard[outputs[row.file]].append(row.with_hypotheses(journal.get(row.clip) or []))
        write_rows(heard)
    progress_file.unlink()

    print(f"Wrote {len(rows):,} rows to {arguments.out}: {spoken:,} spoken, {len(wanted) - spoken:,} from recordings.")
    for release in releases:
        if kept := sum(release not in row.clip.releases for row in rows):
            print(f"{kept:,} rows kept the {release} hypotheses that they had; --replace redoes them.")
    return exit_status.OK


def _releases(arguments: argparse.Namespace) -> list[str]:
    if arguments.language == "en":
        return sorted(set(arguments.recogniser or RECOGNISERS))
    if "sphinx" in (arguments.recogniser or []):
        raise InputError(f'sphinx knows only English; use --recogniser whisper for "{arguments.language}"')
    return ["whisper"]


def _outputs(corpus: Path, out: Path, findings: Findings) -> dict[Path, Path]:
    """Where each of the corpus's files goes."""
    if out.exists() and corpus.exists() and out.is_dir() != corpus.is_dir():
        raise InputError(f"{out}: --out must be a {'folder' if corpus.is_dir() else 'file'}, as the corpus is")
    sources = corpus_files(corpus, findings).values()
    outputs = {source: out / source.name if corpus.is_dir() else out for source in sources}
    for output in outputs.values():
        require_new(output, "--out")
    return outputs


def _hear(rows: list[PendingRow], engines: Engines, journal: Journal, workers: int) -> None:
    """Puts every row's hypotheses in the journal."""
    from tqdm import tqdm

    from ...speech.transcribe.worker_pool import hear_all

    waiting = [row for row in rows if journal.get(row.clip) is None]
    if done := len(rows) - len(waiting):
        print(f"Resuming: {done:,} of {len(rows):,} rows are done.", file=sys.stderr)
    if not waiting:
        return
    clips, findings = [row.clip for row in waiting], Findings()
    with (
        engines.prepared(clips) as load,
        closing(hear_all(clips, load, workers)) as outcomes,
        tqdm(total=len(rows), initial=done, unit="row", mininterval=0.2 if sys.stderr.isatty() else 30) as progress,
    ):
        for row, outcome in zip(waiting, outcomes, strict=True):
            if isinstance(outcome, InputError):
                findings.fault(str(outcome), row.file, row.line)
            else:
                journal.add(row.clip, outcome)
            progress.update()
    findings.raise_faults()
