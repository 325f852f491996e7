# Subword embeddings under two layers of 256 (Nechaev et al.).
model:
  kind: ffnn
  alternatives: false
  ngrams: false
  confidence_buckets: 0
training:
  epochs: 8
  learning_rate: 0.002
