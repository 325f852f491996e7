"""A training's inputs, checked. Nothing here imports TensorFlow, so bad input is refused in seconds."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..models.encoder_files import ENCODER_FILES, encoder_folder
from ..schema.corpus import Corpus, open_corpus
from ..schema.errors import InputError
from ..schema.jsonl import read_file
from ..schema.run_folder import RunFolder
from ..schema.splits import TRAIN
from ..speech.language import ENGLISH, detect_language
from . import claim
from .config import Config, suggestion

_PACKAGE = Path(__file__).parents[1]
_LANGUAGE_ROWS = 5_000
_STAGE_SOURCES = ("schema/**/*.py", "schema/tfdv/*", "speech/*.py", "models/**/*.py", "components/*.py")


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    run: RunFolder
    config: Config
    # TFX's cache knows a stage by its parameters, so what can change behind those is given to it as a fingerprint.
    code_fingerprint: str
    encoder_fingerprint: str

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

        def opened(language: str) -> Corpus:
            return open_corpus(
                corpus_path, language, run.pinned_to_train(), columns=columns, converted_dir=run.converted
            )

        corpus = opened(config.language or ENGLISH)
        language = config.language or _language_of(corpus)
        if not config.language and language != ENGLISH:
            corpus = opened(language)  # a file is split by its normalised words
            corpus.notes.append(f'The transcripts do not read as English, so they are taken to be "{language}".')
        config = config.for_language(language)
        corpus.files = {split: str(Path(file).resolve()) for split, file in corpus.files.items()}
        for release in config.augmentation.releases or ():
            if release not in corpus.releases:
                hint = suggestion(release, sorted(corpus.releases))
                raise InputError(f'augmentation.releases names "{release}", which {corpus_path} does not have. {hint}')
        folder = encoder_folder(str(config.model.encoder))
        encoder = _fingerprint(folder / name for name in ENCODER_FILES if (folder / name).exists())
        run.pin_to_train(corpus.pinned_to_train)
        code = _fingerprint(file for pattern in _STAGE_SOURCES for file in _PACKAGE.glob(pattern))
        return cls(corpus, run, config, code, encoder)

    @classmethod
    def outline(cls, run: RunFolder, config: Config) -> "Job":
        """Enough to lay out the DAG where the corpus is out of reach. So the config alone decides its nodes."""
        return cls(Corpus({}), run, config.for_language(config.language or ENGLISH), "", "")

    @property
    def fingerprint(self) -> str:
        inputs = [
            self.corpus.fingerprint,
            self.config.model_settings(),
            self.code_fingerprint,
            self.encoder_fingerprint,
        ]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def _language_of(corpus: Corpus) -> str:
    rows = read_file(Path(corpus.files.get(TRAIN) or corpus.files[""]))
    return detect_language(utterance.transcript for _, utterance in islice(rows, _LANGUAGE_ROWS))


def _fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()
