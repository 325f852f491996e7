"""`misheard evaluate`: the served model on labelled rows or on logs."""
