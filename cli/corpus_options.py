"""The arguments of every command that reads labelled data."""

import argparse
from pathlib import Path
from typing import Any


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        type=Path,
        help="a file (JSON, CSV, TSV, Rasa YAML, SLURP, MASSIVE) or a folder (train, dev, test; Rasa; seq.in)",
    )
    parser.add_argument(
        "--column",
        dest="columns",
        metavar="FIELD=HEADER",
        action=AddColumn,
        default={},
        help="the CSV or TSV column that holds a field, as in text=Question (repeatable)",
    )


class AddColumn(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, value: Any, option: str | None = None
    ) -> None:
        field, equals, header = (part.strip() for part in value.partition("="))
        if not (field and equals):
            raise argparse.ArgumentError(self, f'write FIELD=HEADER, as in text=Question, not "{value}"')
        if field.lower() in namespace.columns:
            raise argparse.ArgumentError(self, f"{field} is given twice")
        namespace.columns = {**namespace.columns, field.lower(): header}
