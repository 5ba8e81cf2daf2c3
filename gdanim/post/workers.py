"""Jobs done in parallel by processes that never outlive their parent."""

import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from gdanim.errors import SceneError
from gdanim.process import settle, take_over
from gdanim.progress import listening, report

T = TypeVar("T")

MOST_WORKERS = 8
POLL_SECONDS = 0.1
# A terminal sends these to every process of the command. The parent hears them, and stops the workers.
TERMINAL_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGHUP") if hasattr(signal, name)]

_shared: dict[str, Any] = {}  # in a worker: memory shared with the parent, which is handed over as it starts


def in_parallel(stage: str, jobs: Sequence[Callable[[], T]], scratch: Sequence[Path]) -> list[T]:
    """The result of each job. The first failure is raised at once.

    If the parent is killed, the workers remove the `scratch` folders and end.
    """
    context = multiprocessing.get_context("spawn")  # the one that every system has
    stop = context.RawValue("b", False)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with _deaf_to_the_terminal():
        pool = ProcessPoolExecutor(min(len(jobs), cores, MOST_WORKERS), context, _start, (stop, scratch))
    try:
        with _deaf_to_the_terminal():
            futures = [pool.submit(_work, job) for job in jobs]
        while True:
            finished, pending = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
            results = [future.result() for future in futures if future in finished]
            if not pending:
                return results
            report(stage, len(finished), len(futures))
    except BrokenProcessPool:
        raise SceneError("A drawing process died: it lacked memory or failed to start. No file changed.") from None
    finally:
        stop.value = True
        pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_the_terminal() -> Iterator[None]:
    """Processes that start meanwhile inherit this, and so print no traceback if a signal comes while they load."""
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in TERMINAL_SIGNALS}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _start(stop: Any, scratch: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass it on
    take_over()
    import_module("gdanim.draw.animation")
    settle()
    _shared["stop"] = stop
    threading.Thread(target=_end_with_parent, args=(scratch,), daemon=True).start()


def _end_with_parent(scratch: Sequence[Path]) -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    for folder in scratch:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


def _work(job: Callable[[], T]) -> T:
    def stop_if_told(*_: object) -> None:
        if _shared["stop"].value:
            raise CancelledError

    stop_if_told()
    with listening(stop_if_told):
        result = job()
    settle()
    return result
