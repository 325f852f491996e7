"""Mono audio as float32 samples from -1 to 1, at the rate that both recognisers expect."""

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

SAMPLE_RATE = 16_000

type Waveform = NDArray[np.float32]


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
