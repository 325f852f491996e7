"""Speech from text, by Piper."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import piper_tts

from .waveform import Waveform, resampled


class PiperVoice:
    def __init__(self, model: Path, settings: Path) -> None:
        # Piper's own loader takes every core, and each worker is meant to take one.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._voice = piper_tts.PiperVoice(session, piper_tts.PiperConfig.from_dict(json.loads(settings.read_bytes())))

    def speak(self, text: str, speed: float) -> Waveform:
        # Piper's sampling can't be seeded for one utterance, so it is off.
        manner = piper_tts.SynthesisConfig(length_scale=1 / speed, noise_scale=0.0, noise_w_scale=0.0, volume=0.7)
        sentences = [chunk.audio_float_array for chunk in self._voice.synthesize(text, manner)]
        return resampled(np.concatenate([np.zeros(1, np.float32), *sentences]), self._voice.config.sample_rate)
