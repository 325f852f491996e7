"""Which test rows count as one piece of evidence. Tests and intervals treat clusters as independent, not rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import batched
from statistics import median_low

from ..schema.text.words import words
from .outcomes import View

# A sentence that callers say far more often than others, such as "yes", weighs as several.
CLUSTER_SIZE = 20  # times the copies that the median sentence has


def clusters_of(views: Iterable[View], language: str = "en") -> dict[int, int]:
    """Each row's line to its cluster, numbered from 0.

    A model answers the copies of a sentence alike, so they share a cluster, and so do all views of a row.
    """
    transcripts = {view.line: view.utterance.transcript for view in views}
    copies = defaultdict(list)
    for line in sorted(transcripts):
        copies[tuple(words(transcripts[line], language))].append(line)
    size = CLUSTER_SIZE * median_low([len(lines) for lines in copies.values()] or [1])
    clusters = (cluster for lines in copies.values() for cluster in batched(lines, size, strict=False))
    return {line: number for number, cluster in enumerate(clusters) for line in cluster}


def cluster_sums(values: Iterable[tuple[int, int]], clusters: Mapping[int, int]) -> list[int]:
    """From (line, value) pairs, a sum for each cluster that has any, in the order of the clusters."""
    sums = Counter[int]()
    for line, value in values:
        sums[clusters[line]] += value
    return [sums[cluster] for cluster in sorted(sums)]
