"""Exact reasoning on views, for whole stacks.

`plain` is the whole idea, on Python integers: read it first. `arrays/` is the same count for all
the boards of a stack at once. Both start from what the rules in `local` leave unsettled.
"""
