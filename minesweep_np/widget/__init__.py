"""The clickable game for Jupyter."""
