"""The two-sided test of Ruan et al.: a model succeeds if it is better on ASR output, and no worse on transcripts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..schema.corpus.rows import TRANSCRIPT
from .clusters import cluster_sums
from .measures import INTENT_ERROR, SEMER, Score
from .outcomes import View
from .significance import sign_flip_p_value

SUCCESS_TEST = "Better on ASR output, no worse on transcripts"
_SIGNIFICANCE = 0.025  # one side of a 95% interval


@dataclass(frozen=True)
class Success:
    better_on_asr: bool  # by SemER, over all releases
    worse_on_transcripts: bool  # by SemER or by intent error

    @classmethod
    def of(cls, scored: Iterable[tuple[View, Score, Score]], clusters: Mapping[int, int]) -> "Success":
        """Each view comes with the model's score and the baseline's, once for each seed."""
        gains: list[tuple[int, int]] = []
        losses: dict[str, list[tuple[int, int]]] = {INTENT_ERROR: [], SEMER: []}
        for view, own, baseline in scored:
            if view.name == TRANSCRIPT:
                for figure, differences in losses.items():
                    differences.append((view.line, own.errors(figure) - baseline.errors(figure)))
            else:
                gains.append((view.line, baseline.errors(SEMER) - own.errors(SEMER)))

        def significant(differences: list[tuple[int, int]]) -> bool:
            return sign_flip_p_value(cluster_sums(differences, clusters)) < _SIGNIFICANCE

        return cls(significant(gains), any(map(significant, losses.values())))

    @property
    def met(self) -> bool:
        return self.better_on_asr and not self.worse_on_transcripts

    def __str__(self) -> str:
        asr = f"{'' if self.better_on_asr else 'not '}significantly better on ASR output"
        transcripts = f"{'' if self.worse_on_transcripts else 'no '}worse on transcripts"
        return f"{'' if self.met else 'not '}met: {asr}, and {transcripts}"
