"""The gate's rules: from outcomes on the test split to a verdict."""

# Under this many rows, the 95% interval of an error rate near 15% is wider than 5 points either way.
ENOUGH_ROWS = 200
