# A shorter training, for a first look or a small corpus.
augmentation:
  simulated_lists: 1
training:
  epochs: 2
  min_steps: 200
