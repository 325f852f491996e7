"""Files for the TFX command line to run, as its --pipeline-path."""
