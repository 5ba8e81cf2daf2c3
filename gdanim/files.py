"""The files that one command writes: they appear whole and together, or not at all."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from gdanim.errors import SceneError

STANDARD_INPUT = Path("-")
PRIVATE = 0o700 if os.name == "posix" else 0o777  # on Windows, a file made in a private folder would stay private
HELD_OPEN = (5, 32)  # Windows's errors for a file that another program is using

Identity = tuple[int, int]  # device and inode, which all names of a file share


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of the system, such as a full disk, as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        hint = " If a player or another program has it open, close that first."
        in_use = getattr(error, "winerror", None) in HELD_OPEN
        raise SceneError(f"Cannot write {path}: {error.strerror or error}.{hint if in_use else ''}") from error


class Batch:
    """Files are written in scratch folders, and replace the older ones only if the `with` block ends well.

    A name is resolved once, and that one path is both guarded and written. No input is ever replaced.
    """

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        self._inputs = {identity for path in inputs if (identity := _identity(0 if path == STANDARD_INPUT else path))}
        self._names: dict[Path, Path] = {}  # each target, and what the user called it
        self._waiting: dict[Path, Path] = {}  # each target folder, and where its files wait
        self._targets: dict[Path, Path] = {}  # by the user's name
        self.scratch_folders: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                self._commit()
        finally:
            for scratch in self.scratch_folders:
                shutil.rmtree(scratch, ignore_errors=True)

    def target(self, path: Path) -> Path:
        """The file that `path` leads to, through any links and `..`."""
        if path not in self._targets:
            self._targets[path] = Path(os.path.realpath(path))
        return self._targets[path]

    def add(self, path: Path) -> Path:
        """Where to write the file that will become `path`. A name that cannot work is refused at once."""
        with writing(path):
            target = self.target(path)
            if self._names.setdefault(target, path) != path:
                raise SceneError(f"{path} and {self._names[target]} are the same file. Name each output once.")
            self._check(target, path)
            if target.parent not in self._waiting:
                self._waiting[target.parent] = self._new_scratch(target.parent)
            return self._waiting[target.parent] / target.name

    def scratch_folder(self, near: Path) -> Path:
        """A folder on the same disk as `near`, which vanishes with the batch."""
        with writing(near):
            return self._new_scratch(self.target(near))

    def write_text(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        """The line ends stay as they are, on every system."""
        with writing(path):
            self.add(path).write_bytes(text.encode(encoding, "backslashreplace"))

    def _new_scratch(self, folder: Path) -> Path:
        # The outputs' own folders are made last of all, so that a failure leaves none behind.
        existing = next(parent for parent in (folder, *folder.parents) if parent.exists())
        self.scratch_folders.append(existing / f".gdanim-{os.urandom(6).hex()}")
        self.scratch_folders[-1].mkdir(PRIVATE)
        return self.scratch_folders[-1]

    def _check(self, target: Path, path: Path) -> None:
        if _identity(target) in self._inputs:
            raise SceneError(f"{path} is an input of this scene or its post. Write to another file.")
        if target.exists() and not target.is_file():
            raise SceneError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not an ordinary file'}.")

    def _commit(self) -> None:
        moves = [(self._waiting[target.parent] / target.name, target, path) for target, path in self._names.items()]
        for scratch, target, path in moves:
            with writing(path):
                self._check(target, path)
                _settle(scratch, target)
        with ExitStack() as undo:
            for number, (scratch, target, path) in enumerate(moves, 1):
                with writing(path):
                    for folder in reversed([folder for folder in target.parents if not folder.exists()]):
                        folder.mkdir(exist_ok=True)
                        undo.callback(folder.rmdir)
                    if not target.exists():
                        undo.callback(target.unlink, missing_ok=True)
                    elif number < len(moves):  # after the last file, nothing is left that could fail
                        older = scratch.with_name(f".gdanim-older-{number}")
                        undo.callback(_restore, older, target)
                        target.rename(older)
                    scratch.replace(target)
            undo.pop_all()
        for folder in self._waiting:
            with suppress(OSError):  # not every system can sync a folder
                _sync(folder, os.O_RDONLY)


def _identity(file: Path | int) -> Identity | None:
    try:
        status = os.stat(file)  # noqa: PTH116 (also takes a descriptor)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _settle(scratch: Path, target: Path) -> None:
    """Hand a file's bytes to the disk, and give it the owner and mode of the one that it replaces."""
    _sync(scratch, os.O_RDWR)
    if target.exists():
        older = target.stat()
        with suppress(OSError, AttributeError):  # only root may give a file away, and Windows has no such call
            os.chown(scratch, -1, older.st_gid)
            os.chown(scratch, older.st_uid, -1)
        with suppress(PermissionError):  # some disks keep no modes
            scratch.chmod(stat.S_IMODE(older.st_mode))


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _restore(older: Path, target: Path) -> None:
    if older.exists():
        older.replace(target)
