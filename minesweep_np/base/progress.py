"""A progress bar for long runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from .extras import require
from .inputs.options import check_boolean

PATIENCE = 1.0  # seconds that a run may take before it counts as long


@contextmanager
def progress_bar(total: int, wanted: bool | None) -> Iterator[Callable[[int], object]]:
    """Yield a function that advances the bar. If `wanted` is None, show one only where it helps."""
    tqdm = None
    if wanted is not None and check_boolean(wanted, "progress"):
        tqdm = _import_tqdm()
    elif wanted is None and _is_watched():
        with suppress(ImportError):  # nobody asked for a bar, so the run goes on without one
            tqdm = _import_tqdm()
    if tqdm is None:
        yield lambda boards: None
        return
    delay = PATIENCE if wanted is None else 0
    with tqdm(total=total, unit=" boards", unit_scale=True, delay=delay) as bar:
        yield bar.update


def _import_tqdm() -> Any:
    # In a notebook without ipywidgets, tqdm.auto would warn, and a text bar does as well.
    return require("tqdm.auto" if find_spec("ipywidgets") else "tqdm.std", "progress").tqdm


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
