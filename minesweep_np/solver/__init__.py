"""Exact reasoning on views, for whole stacks.

`reference` defines the answers in a page: read it first. The rest finds them faster. `rules`
settles the easy cells, `counting/` counts the layouts of the others, and `guessing` chooses a
click. `reasons/` says why a cell is certain, and how hard a board is.
"""
