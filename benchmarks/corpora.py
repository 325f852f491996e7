"""A corpus in memory, by split, for the benchmarks that cut or change one."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from misheard.schema.corpus.jsonl import read_file
from misheard.schema.corpus.loading import open_corpus
from misheard.schema.corpus.utterance import Utterance

type Splits = dict[str, list[Utterance]]


def read_splits(corpus: Path) -> Splits:
    return {split: [row for _, row in read_file(Path(file))] for split, file in open_corpus(corpus).files.items()}


def write_splits(splits: Mapping[str, Iterable[Utterance]], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for split, rows in splits.items():
        with (folder / f"{split}.jsonl").open("w") as file:
            file.writelines(json.dumps(row.to_row()) + "\n" for row in rows)
    return folder
