"""Encoding on a second thread, while the first draws the next frame."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

MOST_WAITING = 3  # so that memory does not grow with the number of frames


@contextmanager
def in_background(work: Callable[[T], None]) -> Iterator[Callable[[T], None]]:
    """Gives a function that has `work` done in order. An error in that work is raised here, a little later."""
    waiting: deque[Future[None]] = deque()
    thread = ThreadPoolExecutor(max_workers=1)

    def send(item: T) -> None:
        waiting.append(thread.submit(work, item))
        if len(waiting) > MOST_WAITING:
            waiting.popleft().result()

    try:
        yield send
        for future in waiting:
            future.result()
    finally:
        thread.shutdown(cancel_futures=True)
