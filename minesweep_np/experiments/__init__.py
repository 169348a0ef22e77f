"""Experiments on any number of random boards: surveys of difficulty, and win rates."""
