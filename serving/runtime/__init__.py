"""Runs a SavedModel in this process, through TensorFlow's C API."""
