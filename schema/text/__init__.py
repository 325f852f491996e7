"""From bytes to lines, and from raw text to normalised words."""
