"""What the name of an output asks for, and the requests that cannot work."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from gdanim.errors import SceneError, suggest
from gdanim.media.film import Film
from gdanim.media.formats import FORMATS, format_of
from gdanim.media.sites import SITES, Site

At = Sequence[int] | Literal["all"]

STEP_NUMBER = re.compile(r"%(0\d)?d")
STILL_SUFFIXES = [suffix for suffix, format in FORMATS.items() if format.most_stills]


def is_series(path: Path) -> bool:
    """Whether it stands for numbered stills, as `%05d.png` does."""
    return bool(STEP_NUMBER.search(path.name))


def numbered(pattern: Path, step: int) -> Path:
    """The file of a series that shows this step."""
    return pattern.with_name(STEP_NUMBER.sub(lambda number: number[0] % step, pattern.name))


def check_outputs(paths: Sequence[Path], *, site: str | None = None, at: At = ()) -> None:
    """Refuse what cannot be written, before anything is computed."""
    if site is not None and site not in SITES:
        raise SceneError(f"Unknown site {site!r}. {suggest(site, SITES)}")
    for number, path in enumerate(paths):
        _check_name(path, SITES[site] if site else None)
        if path in paths[:number]:
            raise SceneError(f"{path} is given twice as an output. Name each file once.")
        if at != "all":
            _check_count(path, len(set(at)))
    if at and not any(format_of(path).most_stills for path in paths):
        raise SceneError(f"`at` picks the steps that a {_either(STILL_SUFFIXES)} shows. Add an output such as a.png.")


def steps_of(path: Path, film: Film, at: At) -> tuple[int, ...]:
    """The steps that an output of stills shows."""
    last = film.snapshots[-1]
    asked = at or ("all" if is_series(path) else [last])
    steps = film.snapshots if asked == "all" else tuple(sorted(set(asked)))
    if outside := [step for step in steps if not 0 <= step <= last]:
        raise SceneError(f"There is no step {outside[0]}. Give `at` steps from 0 to {last}.")
    _check_count(path, len(steps))
    return steps


def _check_name(path: Path, site: Site | None) -> None:
    suffix = path.suffix.lower()
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        raise SceneError(f"{path} is a folder. Name a file, such as {path / 'figure.gif'}.")
    if suffix not in FORMATS:
        raise SceneError(f"Cannot tell a format from {path}. End the name in {_either(FORMATS)}.")
    if site and suffix not in site.takes:
        raise SceneError(f"{site.name} does not take {suffix} files. Write {_either(site.takes)}.")
    if site and site.lower_case_suffixes and suffix != path.suffix:
        raise SceneError(f"{site.name} takes only lower-case suffixes. Write {path.with_suffix(suffix)}.")
    if is_series(path) and suffix not in STILL_SUFFIXES:
        raise SceneError(f"Only stills are numbered by step. Write {path.with_suffix('.png')}.")


def _check_count(path: Path, stills: int) -> None:
    if 0 < (most := format_of(path).most_stills) < stills and not is_series(path):
        raise SceneError(
            f"`at` asks for {stills:,} steps, and {path} holds at most {most:,}. "
            f"Ask for fewer, or write a file for each: frames/%05d{path.suffix}"
        )


def _either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}"
