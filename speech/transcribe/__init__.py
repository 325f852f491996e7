"""Real recogniser output, from recordings or from synthetic speech."""
