"""The Exporter stage."""
