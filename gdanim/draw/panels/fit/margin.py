"""The name of a support vector machine's margin."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.page.geometry import unit
from gdanim.draw.page.marks import Mark, arrow
from gdanim.draw.page.text import CENTRE
from gdanim.draw.panels.base import Panel

PLACES = (0.15, 0.25, 0.85, 0.75, 0.35, 0.5, 0.65)  # along an edge, from its upper end


def named_margin(panel: Panel, edges: Sequence[Array], rows: Array, colour: str) -> list[Mark]:
    """An arrow between its two straight edges, and the word beyond one tip, at the first place that is clear."""
    if np.isnan(np.vstack(edges)).any():
        return []
    word = panel.say("margin")
    half = np.array([panel.type.width(word) / 2 + 4, 12])
    for share, (edge, other) in product(PLACES, (edges, edges[::-1])):
        upper, lower = sorted(edge[[0, -1]], key=lambda point: point @ (0.3, 1))
        normal = unit(lower - upper)[::-1] * (1, -1)
        tip = upper + share * (lower - upper)
        across = (other[0] - tip) @ normal * normal
        x, y = tip - unit(across) * (half @ np.abs(normal))
        text = panel.type.set(word, x, y + 5, colour, align=CENTRE)
        is_inside = panel.box.holds(np.vstack([text.box.grown(2).corners, tip + across])).all()
        if is_inside and not text.box.grown(7).holds(rows).any():
            middle = tip + across / 2
            return [*arrow(middle, tip, colour, 1.3), *arrow(middle, tip + across, colour, 1.3), text]
    return []
