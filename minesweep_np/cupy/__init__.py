"""The three operations on a GPU, as kernels in Python that CuPy compiles.

They take a device array, such as CuPy's or a PyTorch CUDA tensor, or one on the host. They work on
that array's device, and return a CuPy array once it is complete. The arguments, results and errors
are otherwise those of the top-level functions.

The idea is the usual pipeline, with a thread for each word of 32 cells:

    board         mines         zeros         chosen        after a click on (0, 0)
    . . . * . .   0 0 0 1 0 0   1 1 0 0 0 1   1 1 0 0 0 0   _ _ 1 * . .
    . . . . . .   0 0 0 0 0 0   1 1 0 0 0 1   1 1 0 0 0 0   _ _ 1 . . .
                  `layout`      `openings`    `regions`     `openings`

`holes` and `counts` have the other two operations, `bits` names the tricks that they share, and
`inputs` brings a caller's arrays to the device.
"""

from .operations import capture_surrounded, count_adjacent, reveal

__all__ = ["capture_surrounded", "count_adjacent", "reveal"]
