"""The frames between two chapters. A panel that both have stays, or glides to its new place if it must move."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from gdanim.media.film import Pixels, Place, Sides


class Shot(NamedTuple):
    frame: Pixels
    places: Mapping[str, Place]


def dissolved(before: Shot, after: Shot, shares: Sequence[float]) -> Iterator[Pixels]:
    """A frame for each share of the way, from 0 to 1."""
    shared = [name for name in before.places if name in after.places]
    ways = {name: (before.places[name].plot, after.places[name].plot) for name in shared}
    for share in shares:
        eased = share**2 * (3 - 2 * share)
        plots = {name: tuple(np.dot((1 - eased, eased), way)) for name, way in ways.items() if way[0] != way[1]}
        yield np.asarray(Image.blend(_moved(before, plots), _moved(after, plots), eased))


def _moved(shot: Shot, plots: Mapping[str, Sides]) -> Image.Image:
    """With these panels stretched so that their plots have these sides."""
    source = Image.fromarray(shot.frame)
    image = source.copy() if plots else source
    for name in plots:
        image.paste(tuple(shot.frame[0, 0].tolist()), _whole(shot.places[name].region))
    for name, plot in plots.items():
        region, own, wanted = np.reshape([*shot.places[name], plot], (3, 2, 2))  # as corners
        stretch = (wanted[1] - wanted[0]) / (own[1] - own[0])
        left, top, right, bottom = _whole(wanted[0] + (region - own[0]) * stretch)
        panel = source.crop(_whole(region)).resize((right - left, bottom - top), Image.Resampling.BILINEAR)
        image.paste(panel, (left, top))
    return image


def _whole(sides: ArrayLike) -> tuple[int, int, int, int]:
    left, top, right, bottom = map(round, np.ravel(sides))
    return left, top, right, bottom
