"""TFDV's drift comparator, on samples that have been counted by class."""

from collections.abc import Mapping

import tensorflow_data_validation as tfdv
from tensorflow_metadata.proto.v0 import schema_pb2, statistics_pb2

Counts = Mapping[str, Mapping[str, int]]  # by feature, then by class


def divergences(now: Counts, before: Counts) -> dict[str, float]:
    """Jensen-Shannon, from 0 to 1, for each feature that both have."""
    schema = schema_pb2.Schema()
    for name in now.keys() & before.keys():
        feature = schema.feature.add(name=name, type=schema_pb2.BYTES)
        feature.drift_comparator.jensen_shannon_divergence.threshold = 1
    anomalies = tfdv.validate_statistics(_statistics(now), schema, previous_statistics=_statistics(before))
    return {info.path.step[0]: info.drift_measurements[0].value for info in anomalies.drift_skew_info}


def _statistics(counts: Counts) -> statistics_pb2.DatasetFeatureStatisticsList:
    statistics = statistics_pb2.DatasetFeatureStatisticsList()
    dataset = statistics.datasets.add(num_examples=max(sum(classes.values()) for classes in counts.values()))
    for name, classes in counts.items():
        feature = dataset.features.add(type=statistics_pb2.FeatureNameStatistics.STRING)
        feature.path.step.append(name)
        feature.string_stats.common_stats.num_non_missing = sum(classes.values())
        for label, count in classes.items():
            feature.string_stats.rank_histogram.buckets.add(label=label, sample_count=count)
    return statistics
