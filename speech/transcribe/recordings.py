"""The user's audio files."""

from pathlib import Path

import soundfile

from ...schema.errors import InputError
from .listener import LONGEST_SECONDS
from .waveform import Waveform, resampled


def read_recording(path: Path) -> Waveform:
    """Raises InputError with the cause alone; the caller knows the row."""
    try:
        with soundfile.SoundFile(path) as file:
            if (seconds := file.frames / file.samplerate) > LONGEST_SECONDS:
                raise InputError(f"{path} lasts {seconds:.1f} seconds; the limit is {LONGEST_SECONDS} an utterance")
            samples, rate = file.read(dtype="float32", always_2d=True), file.samplerate
    except (soundfile.SoundFileError, TypeError):  # TypeError: a .raw file, which states no sample rate
        raise InputError(f"{path} cannot be read as audio; use WAV, FLAC, Ogg or MP3") from None
    if not samples.size:
        raise InputError(f"{path} holds no sound")
    return resampled(samples.mean(axis=1), rate)
