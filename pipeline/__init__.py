"""The config, the DAG, the jobs that run it, and their reports."""
