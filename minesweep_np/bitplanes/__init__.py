"""Masks with one bit a cell: their `planes`, arithmetic on `digits`, and `labelling`.

The packed method, the solver and Dask's seams all stand on these.
"""
