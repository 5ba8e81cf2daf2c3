"""What blogs and forums accept. docs/publishing.md says how well each limit is sourced."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gdanim.media.film import Size

MB = 1_000_000


class Limits(NamedTuple):
    """Of one file. It is reduced to meet the first four, and refused if it misses the others."""

    bytes: int
    size: Size | None = None
    frames: int | None = None
    pixels: int | None = None  # of all frames together
    seconds: tuple[float, float] = (0, math.inf)
    aspect: float = math.inf  # the longer side over the shorter


@dataclass(frozen=True)
class Site:
    name: str
    takes: Mapping[str, Limits]  # by suffix
    tags: tuple[str, ...] = ("img", "picture", "video", "iframe", "a")  # the HTML that survives in a post
    image_folder: str | None = None  # the folder, at the site's root, that pictures must be in
    lower_case_suffixes: bool = False
    drops_escapes: bool = False  # a character of alt text that is escaped in any way is lost


def _each(suffixes: str, most_bytes: int) -> dict[str, Limits]:
    return dict.fromkeys(suffixes.split(), Limits(most_bytes))


SITES = {
    "zenn": Site(
        "Zenn",
        _each(".gif .webp .png", 3 * 1024 * 1024),
        tags=(),
        image_folder="images",
        lower_case_suffixes=True,
        drops_escapes=True,
    ),
    "qiita": Site("Qiita", _each(".gif .png", 10 * MB), tags=("img",)),
    "hatena": Site("Hatena", _each(".gif .png", 10 * MB)),
    "github": Site("GitHub", _each(".gif .mp4 .png .svg", 10 * MB), tags=("img", "picture")),
    "x": Site(
        "X",
        {
            ".gif": Limits(15 * MB, (1280, 1080), frames=350, pixels=300_000_000),
            ".mp4": Limits(512 * MB, (1280, 1024), seconds=(0.5, 140), aspect=3),
            **_each(".webp .png", 5 * MB),
        },
        tags=("img", "video"),
    ),
    "wordpress": Site("WordPress", _each(".gif .webp .mp4 .png .pdf", 2 * MB)),
}
