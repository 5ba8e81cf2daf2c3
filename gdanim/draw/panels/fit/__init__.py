"""The model on its data: a curve over one feature, a boundary between two, or else predicted against actual."""

from collections.abc import Sequence

from gdanim.draw.page.layout import Cell
from gdanim.draw.panels.base import Panel
from gdanim.draw.panels.fit.boundary import Boundary
from gdanim.draw.panels.fit.curve import Curve
from gdanim.draw.panels.fit.parity import Parity
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun


def panel(page: Page, cell: Cell, runs: Sequence[StyledRun]) -> Panel:
    data = page.picture.data
    assert data is not None
    kind = Curve if len(data.x) == 1 else Boundary if len(data.x) == 2 and data.labels else Parity
    return kind(page, cell, runs)
