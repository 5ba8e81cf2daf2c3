"""Other versions of a figure, among which the reader's browser chooses."""

from collections.abc import Collection, Mapping
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple


class Variant(NamedTuple):
    query: str  # the CSS media query of the readers who get it
    options: Mapping[str, str | None]  # laid over the scene; None takes an option out


VARIANTS = {
    "dark": Variant("(prefers-color-scheme: dark)", {"theme": "dark", "background": None}),
    "phone": Variant("(max-width: 600px)", {"size": "phone"}),
}

Version = tuple[str, ...]  # the variants that hold together in one file; none in the plain one


def versions(variants: Collection[str]) -> list[Version]:
    """Every mix of these variants, the plain version first."""
    names = [name for name in VARIANTS if name in variants]
    return [mix for count in range(len(names) + 1) for mix in combinations(names, count)]


def path_of(path: Path, version: Version) -> Path:
    """Such as a.dark.phone.gif for a.gif."""
    return path.with_name(".".join([path.stem, *version]) + path.suffix)


def options_of(version: Version) -> dict[str, Any]:
    return {option: value for name in version for option, value in VARIANTS[name].options.items()}


def query_of(version: Version) -> str:
    return " and ".join(VARIANTS[name].query for name in version)
