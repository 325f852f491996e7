"""Judging answers: measures, significance, the gate, release comparison, drift and advice. No TensorFlow."""
