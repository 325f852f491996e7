"""Judging ASR releases, on labelled rows and on logs, and what to do about them."""
