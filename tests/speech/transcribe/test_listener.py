from pathlib import Path

import numpy as np
import pytest

from misheard.schema.errors import InputError
from misheard.speech.transcribe.listener import SPEEDS, Clip, Listener
from misheard.speech.transcribe.waveform import SAMPLE_RATE


class Hum:
    """Takes a second a word."""

    def __init__(self):
        self.speeds = []

    def speak(self, text, speed):
        self.speeds.append(speed)
        return np.full(SAMPLE_RATE * len(text.split()), 0.1, np.float32)


class Summer:
    """Any change to the audio changes what it hears."""

    def recognise(self, samples):
        return [(str(samples.sum()), 0.12345), ("", None)]


def listener(seed=0):
    return Listener([Hum(), Hum()], {"a": Summer(), "b": Summer()}, lambda path: np.ones(7, np.float32), seed)


def test_a_row_sounds_the_same_whatever_came_before():
    used = listener()
    used.hear(Clip(("a",), "other"))
    assert used.hear(Clip(("a",), "hello")) == listener().hear(Clip(("a",), "hello"))


def test_the_seed_and_a_repeat_each_change_the_audio():
    heard = [listener(seed).hear(Clip(("a",), "hello", repeat))[0] for seed, repeat in [(0, 0), (1, 0), (0, 1)]]
    assert len(set(heard)) == 3


def test_every_voice_is_used_at_many_speeds():
    used = listener()
    for number in range(40):
        used.hear(Clip(("a",), str(number)))
    for voice in used.voices:
        assert len(set(voice.speeds)) > 10
        assert SPEEDS[0] <= min(voice.speeds) < 1 < max(voice.speeds) <= SPEEDS[1]


def test_each_release_hears_a_recording_as_it_is():
    heard = listener().hear(Clip(("a", "b"), "hello", recording=Path("hello.wav")))
    expected = [("a", "7.0", 0.123), ("a", "", None), ("b", "7.0", 0.123), ("b", "", None)]
    assert [(h.release, h.text, h.confidence) for h in heard] == expected


def test_speech_past_the_window_is_refused():
    with pytest.raises(InputError, match="the limit is 30"):
        listener().hear(Clip(("a",), "word " * 31))
