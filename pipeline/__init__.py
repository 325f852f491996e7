"""The config, the DAG, results and the command line."""
