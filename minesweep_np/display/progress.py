"""A progress bar for long runs."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ..extras import require

PATIENCE = 1.0  # seconds that a run may take before it counts as long


@contextmanager
def progress_bar(total: int, wanted: bool | None) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar. If `wanted` is None, show one only where it helps."""
    if not (_is_watched() and find_spec("tqdm") if wanted is None else wanted):
        yield lambda boards: None
        return
    with warnings.catch_warnings(action="ignore"):  # without ipywidgets, a text bar does as well
        tqdm = require("tqdm.auto", "progress").tqdm
    delay = PATIENCE if wanted is None else 0
    with tqdm(total=total, unit=" boards", unit_scale=True, delay=delay) as bar:
        yield bar.update


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
