"""Files that appear whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdanim.errors import SceneError


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield an absolute scratch path that becomes `path` if the block ends well, and vanishes if not."""
    target = path.resolve()
    scratch = target.with_name(f".gdanim-{os.urandom(6).hex()}{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise SceneError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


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
