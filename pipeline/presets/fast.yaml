# The default model teaches a three-layer convolutional one, which is served in its place.
distillation:
  enabled: true
