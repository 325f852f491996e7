# For a GPU: an encoder twice as deep, more simulated errors and a longer training.
augmentation:
  simulated_lists: 10
model:
  encoder: sentence-transformers/all-MiniLM-L12-v2
training:
  epochs: 12
  learning_rate: 0.00015
