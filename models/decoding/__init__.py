"""From the network's scores to an intent, its confidence and whether to abstain."""
