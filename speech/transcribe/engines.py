"""The real voices and recognisers. Their packages are an optional extra, so they are imported on use."""

import importlib.util
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...schema.errors import InputError
from .listener import Clip, Listener, Recogniser
from .model_files import voice_files
from .waveform import read_recording

EXTRA_MODULES = ("ctranslate2", "onnxruntime", "piper_tts", "pocketsphinx", "soundfile", "tokenizers")


def require_extra() -> None:
    if missing := [name for name in EXTRA_MODULES if not importlib.util.find_spec(name)]:
        raise InputError(
            f"transcribe needs its optional extra (missing: {', '.join(missing)}). "
            "In a checkout, `./run transcribe` installs it; so does `pip install '.[transcribe]'`."
        )


@dataclass(frozen=True)
class Engines:
    voices: tuple[str, ...]
    whisper_model: str
    language: str
    seed: int

    @contextmanager
    def prepared(self, clips: Sequence[Clip]) -> Iterator[Callable[[], Listener]]:
        """Downloads and converts what the clips need, once, and gives the function that loads it in a worker."""
        releases = {release for clip in clips for release in clip.releases}
        voices = [voice_files(voice) for voice in self.voices] if any(not clip.recording for clip in clips) else []
        with TemporaryDirectory(prefix="misheard-whisper-") as folder:
            if "whisper" in releases:
                from .whisper_conversion import convert_whisper

                convert_whisper(self.whisper_model, Path(folder), self.language)
            yield partial(self._load, releases, voices, Path(folder))

    def _load(self, releases: set[str], voices: list[tuple[Path, Path]], whisper: Path) -> Listener:
        from .piper_voice import PiperVoice
        from .sphinx_recogniser import SphinxRecogniser
        from .whisper_recogniser import WhisperRecogniser

        recognisers: dict[str, Recogniser] = {}
        if "sphinx" in releases:
            recognisers["sphinx"] = SphinxRecogniser()
        if "whisper" in releases:
            recognisers["whisper"] = WhisperRecogniser(whisper, self.language)
        return Listener([PiperVoice(*files) for files in voices], recognisers, read_recording, self.seed)
