"""A corpus: its rows, their checks, its splits, and the files that go with it."""
