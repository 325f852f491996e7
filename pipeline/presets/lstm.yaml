# Two bidirectional LSTMs of 256 (Nechaev et al.).
model:
  kind: lstm
  alternatives: false
  ngrams: false
  confidence_buckets: 0
training:
  epochs: 8
  learning_rate: 0.002
