"""PocketSphinx, with the US English model that its package holds."""

from itertools import islice
from statistics import fmean

import numpy as np
from pocketsphinx import Decoder

from .waveform import SAMPLE_RATE, Waveform

N_BEST = 5
# Paths through the lattice often differ only in silences and pronunciations.
_PATHS_SEARCHED = 50


class SphinxRecogniser:
    def __init__(self) -> None:
        self._decoder = Decoder(samprate=SAMPLE_RATE, loglevel="FATAL")

    def recognise(self, samples: Waveform) -> list[tuple[str, float | None]]:
        """Only the best hypothesis has a confidence: the mean posterior of its words."""
        decoder = self._decoder
        decoder.reinit_feat()  # or the noise estimate carries over, and results depend on the order of rows
        decoder.start_utt()
        decoder.process_raw((np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes(), full_utt=True)
        decoder.end_utt()
        if not (best := decoder.hyp()) or not best.hypstr:
            return [("", None)]
        posteriors = [min(word.prob, 1.0) for word in decoder.seg() if word.word[0] not in "<[("]
        heard: dict[str, float | None] = {best.hypstr: fmean(posteriors)}
        for path in islice(decoder.nbest(), _PATHS_SEARCHED):
            if path and path.hypstr:
                heard.setdefault(path.hypstr, None)
        return list(heard.items())[:N_BEST]
