"""Domain, intent and slot models that stand up to speech recognition errors."""
