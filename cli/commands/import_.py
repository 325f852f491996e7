"""`misheard import`: labelled data and recogniser output, printed as corpus JSON lines."""

import argparse
import sys
from pathlib import Path

from ...pipeline import exit_status
from ...schema.corpus.layout import corpus_files
from ...schema.corpus.loading import json_line
from ...schema.corpus.records import read_records
from ...schema.corpus.rows import hypothesis_from_row
from ...schema.corpus.splits import SPLITS
from ...schema.errors import InputError
from ...schema.findings import Findings
from ..corpus_options import add_corpus_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--asr",
        metavar="NAME=PATH",
        type=_release,
        action="append",
        default=[],
        help="join a release's output, a file or a folder, by id or file name: Whisper, faster-whisper, whisper.cpp, "
        "Google, AWS, Azure, Deepgram, Speechmatics, Twilio, Web Speech, Vosk, Kaldi, CTM or NeMo (repeatable)",
    )
    parser.add_argument(
        "--said",
        metavar="FILE",
        type=Path,
        help="for rows without ids: a line for each recording, with its name and its transcript",
    )
    parser.add_argument("--split", choices=SPLITS, help="print only this split of a corpus that has its own")


def run(arguments: argparse.Namespace) -> int:
    findings = Findings()
    records = list(read_records(corpus_files(arguments.corpus, findings), arguments.columns, findings))
    findings.raise_faults()
    if arguments.said and not arguments.asr:
        raise InputError("--said tells which row each recogniser output belongs to, so it goes with --asr")
    if arguments.asr:
        # Only when needed: the vendors' readers bring in pydantic.
        from ...schema.recognisers.join import join
        from ...schema.recognisers.said import with_recordings

        if arguments.said:
            records = with_recordings(records, arguments.said, findings)
            findings.raise_faults()
        releases: dict[str, list[Path]] = {}
        for name, path in arguments.asr:
            releases.setdefault(name, []).append(path)
        records = join(records, releases, findings)
        findings.raise_faults()

    if arguments.split:
        records = [record for record in records if record.split == arguments.split]
        if not records:
            raise InputError(f"{arguments.corpus} has no {arguments.split} split of its own; leave out --split")
    elif len({record.split for record in records}) > 1:
        findings.note("The splits are printed as one; to keep them apart, import each with --split")
    # As bytes, since a corpus is UTF-8 whatever the terminal's locale.
    sys.stdout.buffer.writelines(map(json_line, records))
    sys.stdout.buffer.flush()
    for note in findings.notes:
        print(note, file=sys.stderr)
    return exit_status.OK


def _release(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    if not (name.strip() and path):
        raise argparse.ArgumentTypeError(f'write NAME=PATH, as in whisper=results/, not "{argument}"')
    try:
        release = hypothesis_from_row({"release": name, "text": ""}).release
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    # The shell leaves a "~" that follows "=" alone.
    return release, Path(path).expanduser() if path.startswith("~/") else Path(path)
