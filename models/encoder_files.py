"""Finds a pretrained encoder's files and reads its tokeniser's settings, without TensorFlow."""

import json
from pathlib import Path

from ..schema.errors import InputError

_NEEDED = ("config.json", "model.safetensors", "vocab.txt")
ENCODER_FILES = (*_NEEDED, "tokenizer_config.json")
_MODEL_TYPES = ("bert", "distilbert")


def encoder_folder(name: str) -> Path:
    """A local folder, or the cached download of a Hugging Face name."""
    folder = Path(name) if Path(name).is_dir() else _download(name.removeprefix("hf://"))
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise InputError(f'encoder "{name}" has no {" or ".join(missing)}; it must be a BERT-style checkpoint')
    model_type = json.loads((folder / "config.json").read_bytes()).get("model_type")
    if model_type not in _MODEL_TYPES:
        raise InputError(f'encoder "{name}" is of type {model_type}; supported are {" and ".join(_MODEL_TYPES)}')
    return folder


def read_vocabulary(folder: Path) -> list[str]:
    return (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")


def strips_accents(folder: Path) -> bool:
    """BERT's tokeniser strips them when it lower-cases, unless told otherwise."""
    file = folder / "tokenizer_config.json"
    settings = json.loads(file.read_bytes()) if file.exists() else {}
    return settings.get("do_lower_case", True) if settings.get("strip_accents") is None else settings["strip_accents"]


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, file) for file in ENCODER_FILES]
        if all(isinstance(file, str) for file in cached):
            return Path(str(cached[0])).parent
        return Path(snapshot_download(name, allow_patterns=list(ENCODER_FILES)))
    except (OSError, ValueError) as error:
        raise InputError(
            f'encoder "{name}" is not a folder, and could not be downloaded from huggingface.co '
            f"({type(error).__name__}). Check the name and the network, or copy its {', '.join(ENCODER_FILES)} "
            "to a folder and set model.encoder to that."
        ) from None
