"""Whole games: one at a time, or thousands at once."""
