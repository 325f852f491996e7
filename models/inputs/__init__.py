"""From raw strings to an encoder's inputs, in the graph."""
