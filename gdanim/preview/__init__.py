"""A page that follows a scene or a post as it is edited. docs/posts.md describes it."""

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from gdanim.post.figures import Summarise
from gdanim.preview.board import Board
from gdanim.preview.server import Server
from gdanim.preview.subject import Subject
from gdanim.preview.watcher import Watcher

__all__ = ["Subject", "open_browser", "serving"]

SHUTDOWN_POLL = 0.1  # seconds


@contextmanager
def serving(subject: Subject, summarise: Summarise, port: int | None) -> Iterator[tuple[str, Board]]:
    """The page's address, and its board. Nothing is drawn until one thread calls `board.work()`."""
    board = Board(subject, summarise)
    watcher = Watcher(subject, board)
    with Server(board, port) as server:
        Thread(target=server.serve_forever, args=(SHUTDOWN_POLL,), daemon=True).start()
        Thread(target=watcher.watch, daemon=True).start()
        try:
            yield server.address, board
        finally:
            board.close()
            server.shutdown()


def open_browser(address: str) -> None:
    """In a thread of its own, because some browsers' commands return only when the window is closed."""
    Thread(target=webbrowser.open, args=(address,), daemon=True).start()
