# A BiLSTM, trained on transcripts only, over a frozen character language model (Huang and Chen).
model:
  kind: spokenvec
  alternatives: false
  ngrams: false
  confidence_buckets: 0
training:
  epochs: 8
  learning_rate: 0.002
augmentation:
  enabled: false
pretraining:
  method: supervised
  epochs: 4
  learning_rate: 0.003
