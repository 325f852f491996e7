"""Simulated recogniser output, learnt from how each release mishears."""
