"""The gate's rules: from outcomes on the test split to a verdict."""
