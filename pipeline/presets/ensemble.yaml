# The features of bow and ffnn together (Nechaev et al.).
model:
  kind: ensemble
  alternatives: false
  ngrams: false
  confidence_buckets: 0
training:
  epochs: 8
  learning_rate: 0.002
