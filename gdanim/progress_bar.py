"""A line of progress for work that takes long, on terminals and in notebooks only."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gdanim.progress import is_heard, listening

PATIENCE = 1.0  # seconds before anything is shown
REFRESH = 0.1  # seconds
WIDTH = 30
SPINNER = "|/-\\"


@contextmanager
def progress_bar(quiet: bool) -> Iterator[None]:
    """It has a thread of its own, so that it also moves during one long call. It leaves no trace."""
    if quiet or is_heard() or not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        yield
        return
    latest, finished = ("starting", 0, 0), threading.Event()

    def listen(stage: str, done: int, total: int) -> None:
        nonlocal latest
        latest = stage, done, total

    def show() -> None:
        shown, turn = "", 0
        while not finished.wait(REFRESH if shown else PATIENCE):
            shown, turn = line(*latest, turn).ljust(len(shown)), turn + 1
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        with listening(listen):
            yield
    finally:
        finished.set()
        thread.join()


def line(stage: str, done: int, total: int, turn: int) -> str:
    start = f"{SPINNER[turn % len(SPINNER)]} {stage.capitalize()}"
    if not total:
        return f"{start} {done:,}" if done else start
    return f"{start} [{'#' * (WIDTH * min(done, total) // total):.<{WIDTH}}] {done:,} / {total:,}"
