"""The Trainer and Distiller stages."""
