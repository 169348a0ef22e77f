"""Boards in files and in text: one module a format."""
