"""Judging the variants of a study against their baselines."""
