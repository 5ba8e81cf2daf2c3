"""A progress bar for long renders, on terminals only."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

WIDTH = 30


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Callable[[int, int], None] | None]:
    """Yields `report(done, total)`. The bar appears only once the wait is noticeable, and leaves no trace."""
    if quiet or not sys.stderr.isatty():
        yield None
        return
    due, shown = time.monotonic() + 1.5, ""

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            bar = f"[{'#' * (WIDTH * done // total):.<{WIDTH}}] {done:,} / {total:,} frames"
            shown = bar.ljust(len(shown))
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
