"""Mono audio as float32 samples from -1 to 1, at the rate that both recognisers expect."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from ...schema.errors import InputError

SAMPLE_RATE = 16_000
# Whisper's window. It would drop the rest without a word.
LONGEST_SECONDS = 30

type Waveform = NDArray[np.float32]


def read_recording(path: Path) -> Waveform:
    """Raises InputError with the cause alone; the caller knows the row."""
    import soundfile  # of the optional extra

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


def resampled(samples: Waveform, rate: int) -> Waveform:
    return resample_poly(samples, SAMPLE_RATE, rate).astype(np.float32)


def with_noise(samples: Waveform, snr_db: float, random: np.random.Generator, margin_seconds: float = 0.2) -> Waveform:
    """Adds pink noise `snr_db` below the samples' power. It runs on past both ends, as a microphone's does."""
    padded = np.pad(samples, round(margin_seconds * SAMPLE_RATE))
    if not samples.any():
        return padded
    spectrum = np.fft.rfft(random.standard_normal(padded.size))
    # Flat below 100 Hz, or much of the power would be rumble that no recogniser listens to.
    spectrum /= np.sqrt(np.maximum(np.fft.rfftfreq(padded.size, 1 / SAMPLE_RATE), 100))
    noise = np.fft.irfft(spectrum, padded.size)
    noise *= np.sqrt(np.mean(samples**2) / np.mean(noise**2) / 10 ** (snr_db / 10))
    noisy = padded + noise
    return (noisy / max(1.0, np.abs(noisy).max())).astype(np.float32)
