"""Files that appear whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gdanim.errors import SceneError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of the system, such as a full disk, as a failure to write `path`."""
    try:
        yield
    except OSError as error:
        raise SceneError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield an absolute scratch path that becomes `path` if the block ends well, and vanishes if not."""
    with writing(path):
        target = Path(os.path.realpath(path))
        scratch = target.with_name(f".gdanim-{os.urandom(6).hex()}{target.suffix}")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            scratch.touch()  # a folder that cannot be written to is reported before any work
            yield scratch
            scratch.replace(target)
        finally:
            with suppress(OSError):
                scratch.unlink()


@contextmanager
def whole_series(pattern: Path) -> Iterator[Path]:
    """Yield the pattern in a scratch folder, whose files all move beside `pattern` if the block ends well."""
    with writing(pattern):
        pattern.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".gdanim-", dir=pattern.parent) as scratch:
            yield Path(scratch, pattern.name)
            move_all(Path(scratch), pattern.parent)


def move_all(scratch: Path, folder: Path) -> None:
    """Move finished files over the older ones, once it is clear that none has a folder in its way."""
    moves = {file: folder / file.name for file in scratch.iterdir()}
    if blocked := [target for target in moves.values() if target.is_dir()]:
        raise SceneError(f"Cannot write {blocked[0]}: it is a folder.")
    for file, target in moves.items():
        file.replace(target)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write text whole, with its line ends as they are on every system."""
    with whole_file(path) as scratch:
        scratch.write_bytes(text.encode(encoding))


def protect(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """Refuse to write over an input, under any of its names."""
    existing = [output for output in outputs if os.path.exists(output)]  # noqa: PTH110 (never raises)
    for source in inputs:
        for output in existing:
            if source.exists() and source.samefile(output):
                raise SceneError(f"{output} is an input of this scene. Write to another file.")
