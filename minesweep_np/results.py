"""What results share: details beside their fields, and their form as JSON data."""

import json
from typing import Any, Self

from . import migrations

SHORT = 50  # in characters
UNSET = "None", "()", "[]", "''"


class Detailed:
    """For a named tuple that has details beside its fields, and still unpacks as the fields alone.

    A subclass lists its details as annotated attributes, with their defaults. They are given as
    keywords, and never change. Comparisons go by the fields.
    """

    def __new__(cls, *fields: Any, **keywords: Any) -> Self:
        details = {name: keywords.pop(name) for name in cls.__annotations__ if name in keywords}
        value = super().__new__(cls, *fields, **keywords)
        vars(value).update(details)
        return value

    def _replace(self: Any, /, **changes: Any) -> Any:
        """A copy with some fields or details changed, and all the others kept."""
        return type(self)(**(self._asdict() | vars(self) | changes))

    __replace__ = _replace  # for copy.replace

    def __repr__(self: Any) -> str:
        """The fields, and the details that are set and short."""
        fields = [f"{name}={value!r}" for name, value in self._asdict().items()]
        details = [
            f"{name}={text}"
            for name, value in vars(self).items()
            if (text := repr(value)) not in UNSET and len(text) <= SHORT and "\n" not in text
        ]
        return f"{type(self).__name__}({', '.join(fields + details)})"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} does not change")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(migrations.pickled_details(self, state))


def as_data(fields: dict[str, Any]) -> dict[str, Any]:
    """With lists in the place of tuples, as it would come back from JSON."""
    return dict(json.loads(json.dumps(fields)))
