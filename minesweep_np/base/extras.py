"""Optional dependencies, imported when a feature is first used."""

from importlib import import_module
from typing import Any


def require(module: str, extra: str) -> Any:
    """Import `module`, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {module.partition('.')[0]}, from the {extra!r} extra: "
            f"pip install 'minesweep_np[{extra}]'",
            name=error.name,
        ) from error
