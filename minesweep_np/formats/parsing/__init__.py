"""The text dialects, and the helpers that they share."""
