"""`misheard check`: what a corpus holds and what is wrong with it, without training."""

import argparse
import gc
import io
import sys
from contextlib import suppress

from ...pipeline import exit_status
from ...pipeline.language_code import language_code
from ...schema.corpus.layout import corpus_files
from ...schema.corpus.records import Record, read_records, slot_lists
from ...schema.corpus.splitting import Splitter
from ...schema.errors import InputError
from ...schema.findings import Findings
from ..corpus_description import described
from ..corpus_options import add_corpus_arguments

FAULTS_LISTED = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--language", type=language_code, default="en", help="the corpus's language code, as for training (default: en)"
    )


def run(arguments: argparse.Namespace) -> int:
    # The records have no cycles, and searching them for some would take a third of the time.
    gc.disable()
    try:
        return _check(arguments)
    finally:
        gc.enable()


def _check(arguments: argparse.Namespace) -> int:
    findings = Findings(FAULTS_LISTED)
    files = corpus_files(arguments.corpus, findings)
    records: list[Record] = []
    # Raised only at the limit on faults.
    with suppress(InputError):
        records.extend(read_records(files, arguments.columns, findings))
    stopped = len(findings.faults) == FAULTS_LISTED

    splitter = Splitter(arguments.language)
    records = splitter.with_whole_splits(records, findings)
    for record in records:
        splitter.add(record)
    splitter.finish()
    if not findings.faults:
        with findings.at():
            splitter.require_every_split(arguments.corpus)
    records = [record if record.split else record._replace(split=splitter.split_of(record)) for record in records]

    slots = {slot.name for record in records for slot in record.utterance.slots}
    lists = slot_lists((record.lists for record in records if record.lists), slots, findings)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for section in [*described(records, lists, arguments.language), findings.notes]:
        if lines := list(section):
            print(*lines, "", sep="\n")
    if not findings.faults:
        print("No faults.")
        return exit_status.OK
    count = f"{len(findings.faults):,} fault{'s' * (len(findings.faults) > 1)}"
    print(f"Stopped after {count}:" if stopped else f"{count} to mend before training:", *findings.faults, sep="\n")
    return exit_status.BAD_INPUT
