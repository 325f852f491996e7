"""What a run folder and a model store, and how it is written safely."""
