"""The demo corpus and its settings."""
