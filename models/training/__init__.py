"""The losses, the task that owns them, pretraining and the optimiser."""
