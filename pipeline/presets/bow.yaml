# Logistic regression on word 1- to 3-grams (Nechaev et al.).
model:
  kind: bow
  alternatives: false
  ngrams: false
  confidence_buckets: 0
training:
  epochs: 8
  learning_rate: 0.005
