"""One module for each vendor's JSON response."""
