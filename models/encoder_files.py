"""Finds a pretrained encoder's files and reads its tokeniser's settings, without TensorFlow."""

from pathlib import Path

from ..schema.errors import InputError
from ..schema.storage.stored_json import read_object

CONFIG, WEIGHTS, TOKENISER_CONFIG = "config.json", "model.safetensors", "tokenizer_config.json"
WORD_PIECES, SENTENCE_PIECES = "vocab.txt", "sentencepiece.bpe.model"
ENCODER_FILES = (CONFIG, WEIGHTS, WORD_PIECES, SENTENCE_PIECES, TOKENISER_CONFIG)
_MODEL_TYPES = ("bert", "distilbert")


def encoder_folder(name: str) -> Path:
    """A local folder, or the cached download of a Hugging Face name."""
    folder = Path(name) if Path(name).is_dir() else _download(name.removeprefix("hf://"))
    if missing := _missing(folder):
        raise InputError(f'encoder "{name}" has no {missing}; it must be a BERT-style Hugging Face checkpoint')
    config = read_object(folder / CONFIG)
    if "registered_name" in config:  # keras-hub would then build whatever classes the file names
        raise InputError(f'encoder "{name}" is a Keras preset; it must be a BERT-style Hugging Face checkpoint')
    if (model_type := config.get("model_type")) not in _MODEL_TYPES:
        raise InputError(f'encoder "{name}" is of type {model_type}; supported are {" and ".join(_MODEL_TYPES)}')
    return folder


def checkpoint_files(folder: Path) -> list[Path]:
    """All that loading can read. Where an index names shards, keras-hub takes the weights from those."""
    weights = folder.rglob("*.safetensors*", recurse_symlinks=True)
    return sorted(file for file in {*weights, *(folder / name for name in ENCODER_FILES)} if file.is_file())


def read_vocabulary(folder: Path) -> list[str]:
    return (folder / WORD_PIECES).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def strips_accents(folder: Path) -> bool:
    """BERT's tokeniser strips them when it lower-cases, unless told otherwise."""
    file = folder / TOKENISER_CONFIG
    settings = read_object(file) if file.exists() else {}
    return settings.get("do_lower_case", True) if settings.get("strip_accents") is None else settings["strip_accents"]


def _missing(folder: Path) -> str | None:
    needs = ([CONFIG], [WEIGHTS], [WORD_PIECES, SENTENCE_PIECES])
    return next((" or ".join(any_of) for any_of in needs if not any((folder / f).is_file() for f in any_of)), None)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        # A cached copy is used as it is, so that a rerun needs no network and the hub cannot change under it.
        cached = try_to_load_from_cache(name, CONFIG)
        if isinstance(cached, str) and not _missing(Path(cached).parent):
            return Path(cached).parent
        return Path(snapshot_download(name, allow_patterns=list(ENCODER_FILES)))
    except Exception as error:  # the hub's client raises from several libraries, with no common base
        raise InputError(
            f'encoder "{name}" is not a folder, and could not be downloaded from huggingface.co '
            f"({type(error).__name__}). Check the name and the network, or copy its files to a folder on this "
            "machine and set model.encoder to that folder."
        ) from None
