"""Reads the figures again whenever one of their files is saved.

It asks for each file by its name, several times a second. That works alike on every system and disk, and for
editors that save by renaming, and there are only a few files.
"""

import time
from itertools import count, takewhile
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import STANDARD_INPUT
from gdanim.options import scenefile
from gdanim.options.conflicts import Layer
from gdanim.preview.board import Board
from gdanim.preview.card import Save, Saves, Stamp
from gdanim.preview.subject import Subject

POLL = 0.05  # seconds
POLLS_PER_RETRY = 20


class Watcher:
    def __init__(self, subject: Subject, board: Board) -> None:
        """Refuses a subject of which nothing can be read. Later faults go to the page."""
        self._subject, self._board = subject, board
        self._flags: dict[str | None, tuple[Subject, Layer]] = {}  # by figure: the flags that hold, and its last save
        self._stamps = {subject.file: stamp_of(subject.file)} if subject.file else {}
        self._saves = saves = self._read()
        if isinstance(saves, str) or not any(isinstance(save, Save) for save in saves.values()):
            raise SceneError(_faults(saves)[0])
        if not subject.file and (missing := [file for file, stamp in self._stamps.items() if stamp is None]):
            raise SceneError(f"There is no file {missing[0]}.")
        board.read(saves)

    def watch(self) -> None:
        before = self._stamps
        for poll in takewhile(lambda _: not self._board.closed, count()):
            time.sleep(POLL)
            now = {file: stamp_of(file) for file in self._stamps}
            if now == before != self._stamps:  # the editor has finished writing
                self._stamps = dict(now)
                self._tell(self._read())
            elif now == self._stamps and poll % POLLS_PER_RETRY == 0:
                self._retry()
            before = now

    def _retry(self) -> None:
        """A figure that cannot be read does not say which files it needs."""
        if (faults := _faults(self._saves)) and _faults(saves := self._read()) != faults:
            self._tell(saves)

    def _tell(self, saves: Saves) -> None:
        self._saves = saves
        self._board.read(saves)

    def _read(self) -> Saves:
        try:
            return {name: self._save(source) for name, source in self._subject.sources().items()}
        except SceneError as error:
            return str(error)

    def _save(self, source: str | None) -> Save | str:
        try:
            subject = self._subject_of(source)
            scene = subject.load(source, {})
        except SceneError as error:
            return str(error)
        stamps = {file: stamp_of(file) for file in scene.inputs if file != STANDARD_INPUT}
        self._stamps = stamps | self._stamps
        return Save(subject, source, scene, {file: stamps.get(file) for file in scene.files})

    def _subject_of(self, source: str | None) -> Subject:
        stored = {} if source is None else scenefile.read(source).options
        subject, before = self._flags.get(source, (self._subject, stored))
        self._flags[source] = subject.after_save(before, stored), stored
        return self._flags[source][0]


def stamp_of(file: Path) -> Stamp:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _faults(saves: Saves) -> list[str]:
    return [saves] if isinstance(saves, str) else [save for save in saves.values() if isinstance(save, str)]
