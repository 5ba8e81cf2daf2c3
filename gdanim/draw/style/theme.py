"""Colours and markers. With its marker, each run stays apart from the others for colour-blind readers."""

import math
from functools import lru_cache
from typing import NamedTuple

SHAPES = (
    *("circle", "square", "diamond", "down", "up", "pentagon"),
    *("star", "cross", "plus", "left", "right", "hexagon"),
)
CONTRAST = 0.36  # the least difference in lightness between text and its ground
ALIKE = 45  # the distance in RGB within which two colours are taken for one
CLASS_SHAPES = ("circle", "up", "square", "diamond", "down", *SHAPES[5:])


class Theme(NamedTuple):
    ground: str
    ink: str
    muted: str
    faint: str  # what has not happened yet
    plot: str  # the ground of a plot
    grid: str
    dots: str
    bands: tuple[str, str]  # of the lowest cost and the highest
    relief: tuple[str, str]  # of a surface, in shadow and in light
    runs: tuple[str, ...]
    ramp: tuple[str, ...]  # for a setting that rises from run to run
    taken: tuple[str, ...] = ()  # by the runs of a picture, so not for its classes

    @property
    def classes(self) -> tuple[str, ...]:
        return _class_colours(self.runs, self.taken)

    @property
    def held_out(self) -> str:
        return self.runs[3]

    @property
    def is_dark(self) -> bool:
        return lightness(self.ground) < lightness(self.ink)

    def legible(self, colour: str) -> str:
        """For text: the same colour, with as much ink in it as it takes to stand out from the ground."""
        shades = (mix(colour, self.ink, tenths / 10) for tenths in range(10))
        return next((each for each in shades if abs(lightness(each) - lightness(self.ground)) >= CONTRAST), self.ink)

    def tint(self, colour: str, strength: float) -> str:
        return mix(self.plot, colour, strength)

    def on_ramp(self, place: float) -> str:
        stop, share = divmod(place, 1)
        return mix(self.ramp[int(stop)], self.ramp[min(int(stop) + 1, len(self.ramp) - 1)], share)


THEMES = {
    "light": Theme(
        ground="#ffffff",
        ink="#1c2430",
        muted="#5f6b7a",
        faint="#cfd6df",
        plot="#f4f6fa",
        grid="#ffffff",
        dots="#44546a",
        bands=("#f7fafe", "#a9c0dc"),
        relief=("#5f83b0", "#f1f6fc"),
        runs=(
            *("#d55e00", "#0072b2", "#009e73", "#b0508f", "#a87b00", "#1c2430"),
            *("#2f9fd8", "#7a3e12", "#6a4fc9", "#e0457b", "#5f8000", "#727e8c"),
        ),
        ramp=("#46309a", "#0072b2", "#009e73", "#a08a00", "#d55e00", "#a3123a"),
    ),
    "dark": Theme(
        ground="#12161d",
        ink="#e8ecf2",
        muted="#9aa6b6",
        faint="#394352",
        plot="#1a202a",
        grid="#12161d",
        dots="#a9b7cb",
        bands=("#151b24", "#506c92"),
        relief=("#1f3250", "#8fb0dc"),
        runs=(
            *("#ff8c42", "#56b4e9", "#2fd0a0", "#e58fc6", "#f0e442", "#ffffff"),
            *("#9fe8ff", "#c99a6b", "#a794ff", "#ff6b8e", "#a5d44a", "#9aa6b6"),
        ),
        ramp=("#a794ff", "#56b4e9", "#2fd0a0", "#e6d84a", "#ff8c42", "#ff5c7c"),
    ),
}


def theme_on(ground: str) -> Theme:
    """For an author's own background: the inks that can be read on it, and tints made from it."""
    dark = lightness(ground) < 0.48
    base = THEMES["dark" if dark else "light"]
    strong = abs(lightness(ground) - lightness(base.ground)) > 0.15  # which leaves less contrast to spend
    return base._replace(
        ground=ground,
        muted=mix(ground, base.ink, 0.88 if strong else 0.68),
        faint=mix(ground, base.ink, 0.2),
        plot=mix(ground, base.dots, 0.06),
        grid=ground,
        bands=(mix(ground, base.bands[1], 0.06), mix(ground, "#6d90bf" if dark else "#5f83b0", 0.45)),
    )


@lru_cache(maxsize=16)
def _class_colours(runs: tuple[str, ...], taken: tuple[str, ...]) -> tuple[str, ...]:
    """Blue and orange or, if a run has either, two others. Those that are like a run's come last."""

    def is_taken(colour: str) -> bool:
        return any(math.dist(bytes.fromhex(colour[1:]), bytes.fromhex(each[1:])) < ALIKE for each in taken)

    usual = (runs[1], runs[0], *runs[2:])
    others = tuple(runs[index] for index in (8, 4, 9, 7, 11, 3, 10, 6, 5, 2, 1, 0))
    return tuple(sorted(others if any(map(is_taken, usual[:2])) else usual, key=is_taken))


@lru_cache(maxsize=1024)
def mix(a: str, b: str, share: float) -> str:
    """The colour that share of the way from `a` to `b`."""
    pairs = zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True)
    return "#" + bytes(round(x + share * (y - x)) for x, y in pairs).hex()


def lightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255
