"""Slow work says how far it has come, to whoever listens. By default nobody does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """`stage` is a word such as "reading", "fitting" or "drawing". A `total` of 0 means that it is not known."""
    if listener := _listener.get():
        listener(stage, done, total)


def is_heard() -> bool:
    return _listener.get() is not None


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send this thread's reports to `listener`, which may raise an exception to cancel the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
