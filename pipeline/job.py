"""A training's inputs, checked. Nothing here imports TensorFlow, so bad input is refused in seconds."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from ..models.encoder_files import checkpoint_files, encoder_folder
from ..schema.corpus.catalogue import read_catalogue
from ..schema.corpus.jsonl import read_file
from ..schema.corpus.layout import unlabelled_file
from ..schema.corpus.loading import Corpus, open_corpus
from ..schema.corpus.logs import logged_turns
from ..schema.corpus.splits import TRAIN
from ..schema.errors import InputError, suggestion
from ..schema.settings import KINDS
from ..schema.storage.atomic_writes import write_json
from ..schema.storage.lineage import lineage_of
from ..schema.storage.run_folder import RunFolder
from ..schema.text.files import filled_lines, require_readable
from ..schema.text.word_vectors import read_vectors
from ..speech.language import ENGLISH, detect_language
from . import claim
from .config import Config
from .fingerprints import code_fingerprint, fingerprint

_LANGUAGE_ROWS = 5_000


class NoListsError(InputError):
    """The corpus has no n-best lists for a method that needs them."""


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    run: RunFolder
    config: Config
    fingerprints: Mapping[str, str]  # of the code and of the files that the config names, for the cache
    unlabelled: Path | None = None
    lineage: str = ""

    @classmethod
    def prepare(
        cls,
        corpus_path: Path,
        run: RunFolder,
        config: Config,
        columns: Mapping[str, str] | None = None,
        owner: str = "",
    ) -> "Job":
        """`owner` names a Kubeflow run, whose own claim on the folder is no obstacle."""
        run.create()
        claim.require_free(run, owner)
        run.served_model_id()  # a damaged card would otherwise show only after the training
        corpus, language = _open(corpus_path, run, config.language, columns)
        config = config.for_language(language)
        _require_known("augmentation.releases", config.augmentation.releases or (), corpus.releases, corpus_path)
        _require_known("catalogues", config.catalogues, corpus.trained_slots, f"the train split of {corpus_path}")
        logs = _logs_to_pretrain_on(corpus_path, corpus, config)
        files = _checked_files(config) | {"unlabelled": [logs] if logs else []}
        run.pin_to_train(corpus.pinned_to_train)
        run.corpus_lists.parent.mkdir(parents=True, exist_ok=True)
        write_json(run.corpus_lists, corpus.lists.to_json())
        fingerprints = {name: fingerprint(each) for name, each in files.items()} | {"code": code_fingerprint()}
        return cls(corpus, run, config, fingerprints, logs, lineage_of(run))

    @classmethod
    def outline(cls, run: RunFolder, config: Config) -> "Job":
        """Enough to lay out the DAG where the corpus is out of reach. So the config alone decides its nodes."""
        return cls(Corpus({}), run, config.for_language(config.language or ENGLISH), defaultdict(str))

    def with_seed(self, seed: int) -> "Job":
        training = self.config.training.model_copy(update={"seed": seed})
        return replace(self, config=self.config.model_copy(update={"training": training}))

    @property
    def fingerprint(self) -> str:
        inputs = [self.corpus.fingerprint, self.config.model_settings(), self.fingerprints]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def _open(path: Path, run: RunFolder, language: str | None, columns: Mapping[str, str] | None) -> tuple[Corpus, str]:
    def opened(language: str) -> Corpus:
        return open_corpus(path, language, run.pinned_to_train(), columns=columns, converted_dir=run.converted)

    corpus = opened(language or ENGLISH)
    if not language:
        rows = read_file(Path(corpus.files.get(TRAIN) or corpus.files[""]))
        language = detect_language(utterance.transcript for _, utterance in islice(rows, _LANGUAGE_ROWS))
        if language != ENGLISH:
            corpus = opened(language)  # a file is split by its normalised words
            corpus.notes.append(f'The transcripts do not read as English, so they are taken to be "{language}".')
    corpus.files = {split: str(Path(file).resolve()) for split, file in corpus.files.items()}
    return corpus, language


def _require_known(setting: str, names: Iterable[str], known: Collection[str], source: object) -> None:
    for name in names:
        if name not in known:
            raise InputError(
                f'{setting} names "{name}", which {source} does not have. {suggestion(name, sorted(known))}'
            )


def _logs_to_pretrain_on(corpus_path: Path, corpus: Corpus, config: Config) -> Path | None:
    """Refuses a method that would have nothing to learn from."""
    logs, method, augmentation = unlabelled_file(corpus_path), config.pretraining.method, config.augmentation
    if method != "unsupervised":
        corpus.notes += [f"{logs} is not used: only pretraining.method: unsupervised reads it."] * bool(logs)
        if method != "none" and not (has_real_pairs(corpus, config) or augmentation.in_effect().simulated_lists):
            raise InputError(
                f"{method} pretraining needs hypotheses, and the train split of {corpus_path} has none of a chosen "
                "release. Add some, turn on augmentation to have them simulated, or set pretraining.method: none."
            )
        return None
    with_lists = {release for release, length in corpus.longest_lists.items() if length > 1}
    for _, requests in logged_turns(logs) if logs else ():
        with_lists |= {release for release, request in requests.items() if len(request.hypotheses) > 1}
    if not any(map(augmentation.allows, with_lists)):
        raise NoListsError(
            "unsupervised pretraining needs n-best lists, and no chosen release has more than one hypothesis in "
            f"the train split of {corpus_path} or in an unlabelled.jsonl beside it. Use pretraining.method: supervised."
        )
    return logs and logs.resolve()


def has_real_pairs(corpus: Corpus, config: Config) -> bool:
    """Whether a chosen release's hypotheses are still in train after the Simulator."""
    replaced = config.augmentation.in_effect().simulate == "instead"
    return not replaced and any(map(config.augmentation.allows, corpus.longest_lists))


def _checked_files(config: Config) -> dict[str, list[Path]]:
    """The files that the config names, read through once."""
    model, files = config.model, dict[str, list[Path]](encoder=[], text=[])
    files["catalogues"] = list(map(Path, config.catalogues.values()))
    for catalogue in files["catalogues"]:
        read_catalogue(catalogue)
    if config.pretraining.text:
        require_readable(text := Path(config.pretraining.text))
        if not sum(1 for _ in filled_lines(text)):
            raise InputError(f"{text} holds no text to pretrain on")
        files["text"] = [text]
    if model.vectors:
        read_vectors(Path(model.vectors), str(config.language))
        files["encoder"] = [Path(model.vectors)]
    if KINDS[model.kind].checkpoint:
        files["encoder"] = checkpoint_files(encoder_folder(str(model.encoder)))
    return files
