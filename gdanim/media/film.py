"""An animation not yet drawn, as `draw` hands it to `media`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Size = tuple[int, int]  # width, height


@dataclass(frozen=True)
class Film:
    """`draw(steps, size)` yields an opaque (H, W, 4) RGBA frame for each of any rising steps, at any size.

    A frame is a view that the next one overwrites. The first call at a size lays the picture out, which
    costs about as much as a hundred frames; later calls at that size reuse the layout, one at a time.
    """

    draw: Callable[[Sequence[int], Size], Iterator[Pixels]]
    size: Size
    steps: tuple[int, ...]  # the step that each frame shows
    delays: tuple[float, ...]  # seconds that each frame stays, the final hold included
    loop: bool
    colours: tuple[str, ...]  # the flat colours, as #rrggbb, which a palette must keep exact
    lang: str
    title: str
    alt: Callable[[int], str]  # the clip in words, as far as a step
    caption: Callable[[int], str]  # a step's numbers as text, a line for each run
    notes: tuple[str, ...] = ()  # what the author should know about the picture, as sentences
