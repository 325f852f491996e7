"""The step after the model, with no TensorFlow: slots found by lists and types, resolved, and weighed."""
