"""Answering requests with a pushed model."""
