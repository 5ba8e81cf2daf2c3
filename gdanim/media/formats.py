"""Which format a file name asks for, and the names that cannot work."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

from gdanim.errors import SceneError, suggest
from gdanim.media.sites import SITES, Site

SUFFIXES = (".gif", ".mp4", ".webp", ".png", ".html")
MAX_STILLS = 36
STEP_NUMBER = re.compile(r"%(0\d)?d")


def format_of(path: Path) -> str:
    """The suffix without its dot, or `series` for numbered stills such as `%05d.png`."""
    name = path.suffix.lower().removeprefix(".")
    return "series" if name == "png" and STEP_NUMBER.search(path.name) else name


def numbered(pattern: Path, step: int) -> Path:
    """The file of a series that shows this step."""
    return pattern.with_name(STEP_NUMBER.sub(lambda number: number[0] % step, pattern.name))


def grid(count: int) -> tuple[int, int]:
    """Columns and rows of a sheet of stills: a strip of up to three, then about square."""
    columns = count if count <= 3 else math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def check_outputs(paths: Sequence[Path], *, site: str | None = None, at: Sequence[int] | None = None) -> None:
    """Refuse what cannot be written, before anything is computed."""
    if site is not None and site not in SITES:
        raise SceneError(f"Unknown site {site!r}. {suggest(site, SITES)}")
    seen = set()
    for path in paths:
        _check_path(path, SITES[site] if site else None)
        if (real := os.path.normcase(os.path.realpath(path))) in seen:
            raise SceneError(f"{path} is given twice as an output. Name each file once.")
        seen.add(real)
    if at is None:
        return
    if "png" not in map(format_of, paths):
        raise SceneError("`at` picks the steps that one .png shows. Add an output such as steps.png.")
    if not 1 <= len(set(at)) <= MAX_STILLS:
        raise SceneError(f"`at` takes 1 to {MAX_STILLS} steps. For every snapshot, write frames/%05d.png.")


def _check_path(path: Path, site: Site | None) -> None:
    suffix = path.suffix.lower()
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise SceneError(f"{path} is a folder. Name a file, such as {path / 'figure.gif'}.")
    if suffix not in SUFFIXES:
        raise SceneError(f"Cannot tell a format from {path}. End the name in {_either(SUFFIXES)}.")
    if site and suffix not in site.suffixes:
        raise SceneError(f"{site.name} does not take {suffix} files. Write {_either(site.suffixes)}.")
    if suffix != ".png" and STEP_NUMBER.search(path.name):
        raise SceneError(f"Only stills are numbered by step. Write {path.with_suffix('.png')}.")


def _either(choices: Sequence[str]) -> str:
    return f"{', '.join(choices[:-1])} or {choices[-1]}"
