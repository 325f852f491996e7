"""The local server, which speaks TF Serving's protocols."""
