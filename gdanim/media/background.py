"""Encoding on other threads, while the first draws the next frame."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")
Job = Callable[[], Result]


@contextmanager
def in_background(store: Callable[[Result], object], threads: int = 1) -> Iterator[Callable[[Job[Result]], None]]:
    """Gives a function that takes each job. `store` gets the results in order, and an error is raised in its place."""
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)

    def send(job: Job[Result]) -> None:
        waiting.append(pool.submit(job))
        if len(waiting) > threads + 1:  # so that memory does not grow with the number of frames
            store(waiting.popleft().result())

    try:
        yield send
        for future in waiting:
            store(future.result())
    finally:
        pool.shutdown(cancel_futures=True)
