"""Whisper, on CTranslate2."""

import math
from pathlib import Path

import ctranslate2
import numpy as np
from scipy.signal import get_window
from tokenizers import Tokenizer

from .waveform import LONGEST_SECONDS, SAMPLE_RATE, Waveform

N_BEST = 3
# Given less than its full window, Whisper repeats itself.
_WINDOW = LONGEST_SECONDS * SAMPLE_RATE
_FRAME, _HOP = 400, 160


class WhisperRecogniser:
    def __init__(self, folder: Path, language: str) -> None:
        """`folder` is what convert_whisper wrote."""
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=1)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._mel_filters = np.load(folder / "mel_filters.npy")
        self._prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]

    def recognise(self, samples: Waveform) -> list[tuple[str, float | None]]:
        """A confidence is the geometric mean of the tokens' probabilities."""
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(self._log_mel(samples)[np.newaxis]),
            [self._prompt],
            beam_size=N_BEST,
            num_hypotheses=N_BEST,
            return_scores=True,
            # Far more than anyone says in the time, yet it cuts a loop short.
            max_length=min(448, 40 + 30 * samples.size // SAMPLE_RATE),
        )
        heard: dict[str, float | None] = {}
        for tokens, score in zip(result.sequences_ids, result.scores, strict=True):
            heard.setdefault(self._tokenizer.decode(tokens).strip(), math.exp(score))
        return list(heard.items())

    def _log_mel(self, samples: Waveform) -> Waveform:
        window = np.pad(np.pad(samples, (0, _WINDOW - samples.size)), _FRAME // 2, mode="reflect")
        frames = np.lib.stride_tricks.sliding_window_view(window, _FRAME)[::_HOP][:-1]
        power = np.abs(np.fft.rfft(frames * get_window("hann", _FRAME).astype(np.float32))) ** 2
        # einsum, unlike matmul, stays on this worker's core.
        log_mel = np.log10(np.maximum(np.einsum("mf,tf->mt", self._mel_filters, power), 1e-10))
        return np.ascontiguousarray((np.maximum(log_mel, log_mel.max() - 8) + 4) / 4, np.float32)
