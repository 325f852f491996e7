"""Compiles the pipeline for open-source Kubeflow Pipelines, and runs it there."""
