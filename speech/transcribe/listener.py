"""One utterance to its hypotheses, with any voices and recognisers."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from ...schema.corpus.utterance import Hypothesis
from ...schema.errors import InputError
from .waveform import LONGEST_SECONDS, SAMPLE_RATE, Waveform, with_noise

SPEEDS = (0.85, 1.2)
SNR_DB = (15.0, 35.0)


class Voice(Protocol):
    def speak(self, text: str, speed: float) -> Waveform: ...


class Recogniser(Protocol):
    def recognise(self, samples: Waveform) -> list[tuple[str, float | None]]:
        """Texts and their confidences, best first."""


@dataclass(frozen=True)
class Clip:
    """What a row needs heard. `repeat` counts earlier rows with its text, so that each is spoken differently."""

    releases: tuple[str, ...]
    text: str
    repeat: int = 0
    recording: Path | None = None


@dataclass
class Listener:
    voices: Sequence[Voice]
    recognisers: Mapping[str, Recogniser]
    read_recording: Callable[[Path], Waveform]
    seed: int = 0

    def hear(self, clip: Clip) -> list[Hypothesis]:
        """Raises InputError with the cause alone."""
        samples = self.read_recording(clip.recording) if clip.recording else self._speak(clip)
        if (seconds := samples.size / SAMPLE_RATE) > LONGEST_SECONDS:
            raise InputError(f"the transcript takes {seconds:.1f} seconds to say; the limit is {LONGEST_SECONDS}")
        return [
            Hypothesis(release, text, None if confidence is None else round(confidence, 3))
            for release in clip.releases
            for text, confidence in self.recognisers[release].recognise(samples)
        ]

    def _speak(self, clip: Clip) -> Waveform:
        # Seeded by the row's own text, so that neither other rows nor the number of workers can change it.
        random = np.random.default_rng([self.seed, clip.repeat, zlib.crc32(clip.text.encode(errors="replace"))])
        voice = self.voices[int(random.integers(len(self.voices)))]
        return with_noise(voice.speak(clip.text, random.uniform(*SPEEDS)), random.uniform(*SNR_DB), random)
