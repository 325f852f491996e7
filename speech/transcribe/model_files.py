"""Finds the files of voices and recognisers, on disk or on the Hugging Face Hub."""

import re
from pathlib import Path

from ...schema.errors import InputError
from ...schema.storage.paths import require_local

_PIPER_VOICES = "rhasspy/piper-voices"


def model_file(model: str, name: str) -> Path:
    """`model` is a folder or a repository on the Hub."""
    require_local(model)
    if Path(model).is_dir():
        return _existing(Path(model) / name)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model, name))
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"cannot download {name} from {model}; check the name and the connection ({reason})") from None


def voice_files(voice: str) -> tuple[Path, Path]:
    """A Piper voice's model and its settings."""
    require_local(voice)
    if voice.endswith(".onnx"):
        return _existing(Path(voice)), _existing(Path(f"{voice}.json"))
    if not (parts := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", voice)):
        raise InputError(f'voice "{voice}" is neither an .onnx file nor a Piper name such as en_US-john-medium')
    locale, language, speaker, quality = parts.groups()
    name = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return model_file(_PIPER_VOICES, name), model_file(_PIPER_VOICES, f"{name}.json")


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    return path
