"""Draw steps.svg, the picture in the README."""

from pathlib import Path

import minesweep_np as ms

BOARD = """
    ....*......
    ...........
    ....*....*.
    .....*.....
    ...........
    *....*....*
"""

if __name__ == "__main__":
    picture = ms.show(ms.reveal_steps(ms.parse(BOARD), 2, 1), highlight=(2, 1))
    picture.save(Path(__file__).with_suffix(".svg"))
