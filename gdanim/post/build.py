"""Draw a post's figures in parallel. They replace the older files together, once all are done."""

import multiprocessing
import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from gdanim.errors import SceneError
from gdanim.files import move_all, writing
from gdanim.media import Clip
from gdanim.post.figures import SNIPPETS, Figure, naming
from gdanim.scene import Scene

# In a worker: the memory that it shares with the parent, which can only be handed over as it starts.
_shared: dict[str, Any] = {}


def build_post(
    figures: Sequence[Figure], folder: Path, progress: Callable[[int, int], None] | None = None
) -> list[Clip]:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".gdanim-", dir=folder) as name:
            staging = Path(name)
            drawn = [
                [replace(clip, path=folder / clip.path.name) for clip in clips]
                for clips in _draw_all(figures, staging, progress)
            ]
            sections = [_section(figure, clips, folder) for figure, clips in zip(figures, drawn, strict=True)]
            (staging / SNIPPETS).write_bytes("\n".join(sections).encode())
            move_all(staging, folder)
    return [clip for clips in drawn for clip in clips]


def _section(figure: Figure, clips: Sequence[Clip], folder: Path) -> str:
    snippets = [clip.html(folder) if figure.delivery.embed == "html" else clip.markdown(folder) for clip in clips]
    return "\n\n".join(["## " + figure.name.replace("_", r"\_"), *snippets]) + "\n"


def _draw_all(
    figures: Sequence[Figure], staging: Path, progress: Callable[[int, int], None] | None
) -> list[list[Clip]]:
    context = multiprocessing.get_context("spawn")  # the one that every system has
    done, stop = context.RawArray("d", len(figures)), context.RawValue("b", False)
    workers = min(len(figures), os.cpu_count() or 1, 8)
    with ProcessPoolExecutor(workers, context, _start_worker, (done, stop)) as pool:
        try:
            with _deaf_to_ctrl_c():
                futures = [pool.submit(_draw, index, figure, staging) for index, figure in enumerate(figures)]
            while True:
                finished, pending = wait(futures, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()  # raises a figure's failure at once
                if not pending:
                    return [future.result() for future in futures]
                if progress:
                    progress(round(sum(done)), sum(figure.frames for figure in figures))
        except BrokenProcessPool:
            raise SceneError("A drawing process was killed, perhaps for lack of memory. No file was changed.") from None
        finally:
            stop.value = True
            pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers that start meanwhile inherit this, and so print no traceback if it comes while they load."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(done: Any, stop: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and tells the workers to stop
    _shared.update(done=done, stop=stop)


def _draw(index: int, figure: Figure, staging: Path) -> list[Clip]:
    def report(frame: int, frames: int) -> None:
        if _shared["stop"].value:
            raise CancelledError
        _shared["done"][index] = max(_shared["done"][index], figure.frames * frame / frames)

    report(0, 1)
    with naming(figure.name):
        try:
            return Scene(**figure.options).render([staging / file for file in figure.files], figure.delivery, report)[1]
        except SceneError as error:
            raise SceneError(str(error).replace(f"{staging}{os.sep}", "")) from None
