# A convolution over characters, and two variational LSTMs of 768 (Nechaev et al.).
model:
  kind: lstmcnn
  alternatives: false
  ngrams: false
  confidence_buckets: 1
training:
  epochs: 8
  learning_rate: 0.001
