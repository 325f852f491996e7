"""From tag scores to slots and their repair, in the graph."""
