"""What the user's own Python functions are called."""

from collections.abc import Callable
from typing import Any

NAMELESS = "custom"


def name_of(function: Callable[..., Any]) -> str:
    """A partial has its function's name. A lambda has none to show."""
    name = getattr(getattr(function, "func", function), "__name__", "")
    return name if name.isidentifier() else NAMELESS
