"""What recognisers do to text: alignment, error measures and back-transcription. No TensorFlow."""
