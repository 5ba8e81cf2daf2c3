"""Reads the figures again whenever one of their files is saved.

It asks for each file by its name, several times a second. That works alike on every system and disk, and for
editors that save by renaming, and there are only a few files.
"""

import time
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import STANDARD_INPUT
from gdanim.preview.board import Board
from gdanim.preview.card import Save, Stamp
from gdanim.preview.subject import Subject

POLL = 0.05  # seconds


class Watcher:
    def __init__(self, subject: Subject, board: Board) -> None:
        """Refuses a subject of which nothing can be read. Later faults go to the page."""
        self._subject, self._board = subject, board
        self._stamps = {subject.file: stamp_of(subject.file)} if subject.file else {}
        saves = self._saves()
        if not any(isinstance(save, Save) for save in saves.values()):
            raise SceneError(next(iter(saves.values())))
        if not subject.file and (missing := [file for file, stamp in self._stamps.items() if stamp is None]):
            raise SceneError(f"There is no file {missing[0]}.")
        board.read(saves)

    def watch(self) -> None:
        before = self._stamps
        while not self._board.closed:
            time.sleep(POLL)
            now = {file: stamp_of(file) for file in self._stamps}
            if now == before != self._stamps:  # the editor has finished writing
                self._stamps = dict(now)
                try:
                    self._board.read(self._saves())
                except SceneError as error:
                    self._board.read(str(error))
            before = now

    def _saves(self) -> dict[str, Save | str]:
        return {name: self._save(source) for name, source in self._subject.sources().items()}

    def _save(self, source: str | None) -> Save | str:
        try:
            scene = self._subject.load(source, {})
        except SceneError as error:
            return str(error)
        stamps = {file: stamp_of(file) for file in scene.inputs if file != STANDARD_INPUT}
        self._stamps = stamps | self._stamps
        return Save(source, scene, {file: stamps.get(file) for file in scene.files})


def stamp_of(file: Path) -> Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
