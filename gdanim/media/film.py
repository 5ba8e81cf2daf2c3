"""An animation not yet drawn, as `draw` hands it to `media`."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.backend_bases import RendererBase
    from matplotlib.figure import Figure

Pixels = NDArray[np.uint8]
Size = tuple[int, int]  # width, height
Sides = tuple[float, ...]  # left, top, right and bottom, in pixels
Margins = Mapping[str, float]  # the room that a layout leaves, by what takes it, such as a panel's ticks

# Frames for which each stage of the work is done in one go. Work on a frame's pixels pushes all else out of the
# processor's cache, so that frames taken through all stages one by one would take about a third longer.
BATCH = 16


class Place(NamedTuple):
    """Of a panel."""

    region: Sides  # with its ticks and titles
    plot: Sides


class Stage(NamedTuple):
    """A film as it is laid out at one size."""

    draw: Callable[[Sequence[float]], Iterator[Pixels]]
    margins: Margins
    places: Mapping[str, Place]  # of the panels that all its runs share


class Vectors(NamedTuple):
    """A still, as what paints each of its marks. Marks with equal keys look the same."""

    width: float  # in points
    height: float
    marks: Sequence[tuple[Hashable, Callable[["RendererBase"], None]]]


class Chapter(NamedTuple):
    title: str
    first: int  # its times
    last: int


def widest(needs: Sequence[Margins]) -> Margins:
    """Within these margins, all can put their panels in the same places."""
    return {name: max(each.get(name, 0) for each in needs) for name in set().union(*needs)}


@dataclass(frozen=True)
class Film:
    """`draw(times, size)` yields an opaque (H, W, 4) RGBA frame for each of any rising times, at any size.

    A time counts steps of the longest run, so 2.5 is halfway from step 2 to step 3. In a sweep it counts values.
    A frame is a view that the next one overwrites. The first call at a size lays the picture out, which
    costs about as much as a hundred frames; later calls at that size reuse the layout, one at a time.
    """

    draw: Callable[[Sequence[float], Size], Iterator[Pixels]]
    stage: Callable[[Size, Margins], Stage]  # with at least these margins, as a chapter among others
    figure: Callable[[int, Size], "Figure"]  # a step, with real text and lines
    vectors: Callable[[int, Size], Vectors]  # the same with no parts to change, which is far quicker to save as a PDF
    size: Size
    times: tuple[float, ...]  # of every frame: the snapshots, and the frames that glide between them
    delays: tuple[float, ...]  # seconds that each frame stays, the final hold included
    snapshots: tuple[int, ...]  # the whole steps, which frame data, series of stills and the player's arrows go by
    loop: bool
    colours: tuple[str, ...]  # the flat colours, as #rrggbb, which a palette must keep exact
    lang: str
    words: Mapping[str, str]  # the player's labels in that language, by key
    title: str
    alt: Callable[[float], str]  # the clip in words, as far as a time
    counter: Callable[[float], str]  # as in the picture's header at a time, such as "3 / 100"
    caption: Callable[[float], str]  # the numbers at a time, as text, a line for each run
    note: Callable[[float], str]  # the author's note that is shown at a time, or ""
    # The start, in the data's units, under a click at these fractions of the picture from its top left, at a time.
    start_at: Callable[[float, float, float], tuple[float, ...] | None]
    notes: tuple[str, ...] = ()  # what the author should know about the picture, as sentences
    chapters: tuple[Chapter, ...] = ()  # if it is made of several figures
