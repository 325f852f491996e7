# A shorter training, for a first look or a small corpus.
training:
  epochs: 3
  min_steps: 200
