"""Encoding on other threads, while the first draws the next frame."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


@contextmanager
def in_background(
    work: Callable[[Job], Result], store: Callable[[Result], object], threads: int = 1
) -> Iterator[Callable[[Job], None]]:
    """Gives a function that takes each job. `store` gets the results in order, and an error is raised in its place."""
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)

    def send(job: Job) -> None:
        waiting.append(pool.submit(work, job))
        if len(waiting) > threads + 1:  # so that memory does not grow with the number of frames
            store(waiting.popleft().result())

    try:
        yield send
        for future in waiting:
            store(future.result())
    finally:
        pool.shutdown(cancel_futures=True)
