"""Masks with one bit a cell: their `planes`, arithmetic on `digits`, and `labelling` by `graphs`.

The packed method, the solver and Dask's seams all stand on these.
"""
