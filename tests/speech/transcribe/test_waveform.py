import numpy as np
import pytest

from misheard.speech.transcribe.waveform import SAMPLE_RATE, resampled, with_noise


def tone(rate, amplitude=0.1):
    return (amplitude * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype(np.float32)


@pytest.mark.parametrize("rate", [8_000, 16_000, 22_050, 44_100])
def test_resampling_keeps_length_and_pitch(rate):
    samples = resampled(tone(rate), rate)
    assert samples.size == SAMPLE_RATE
    assert np.abs(np.fft.rfft(samples)).argmax() == 440


@pytest.mark.parametrize(("snr_db", "noise_power"), [(10, 5e-4), (30, 5e-6)])
def test_noise_is_at_the_level_asked_for(snr_db, noise_power):
    clean = tone(SAMPLE_RATE)  # its power is 0.1 ** 2 / 2
    noise = with_noise(clean, snr_db, np.random.default_rng(0), margin_seconds=0.5) - np.pad(clean, 8_000)
    assert np.mean(noise**2) == pytest.approx(noise_power, rel=1e-3)


def test_loud_speech_is_scaled_to_fit():
    assert np.abs(with_noise(tone(SAMPLE_RATE, 1.0), 0, np.random.default_rng(0))).max() == 1


def test_silence_stays_silent():
    assert not with_noise(np.zeros(1, np.float32), 20, np.random.default_rng(0)).any()
