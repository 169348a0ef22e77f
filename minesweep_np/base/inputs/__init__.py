"""The input rule: every argument is judged here, before anything is written."""
