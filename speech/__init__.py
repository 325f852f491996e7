"""What speakers and recognisers do to text: alignment, sounds, simulated errors and transcription."""
