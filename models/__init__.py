"""Keras: the normaliser, encoders, layers, losses, the task model and its export."""
