"""matplotlib's settings as it ships them, in place of the user's. It has one set for all threads."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from threading import RLock
from typing import Any

import matplotlib

OF_LETTERS = ("text.hinting", "text.hinting_factor", "text.kerning_factor")

_one_at_a_time = RLock()


@contextmanager
def default_settings(changes: Mapping[str, Any]) -> Iterator[None]:
    """The user's could crop a page, or make it transparent."""
    from matplotlib import style  # a clip does not wait for all the style sheets

    with _one_at_a_time, style.context(["default", dict(changes)]):
        yield


@contextmanager
def default_letters() -> Iterator[None]:
    """Only the settings that change the shapes of letters. It costs nothing unless the user has changed them."""
    with _one_at_a_time:
        users: Any = matplotlib.rcParams
        defaults: Any = matplotlib.rcParamsDefault
        changed: Any = {key: defaults[key] for key in OF_LETTERS if users.get(key) != defaults.get(key)}
        with matplotlib.rc_context(changed) if changed else nullcontext():
            yield
