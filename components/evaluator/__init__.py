"""The Evaluator stage."""
