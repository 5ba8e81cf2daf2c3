"""A picture at one size: its header, its legend and its panels, each in its place."""

import math
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import numpy as np

from gdanim.draw.header import Header, Note
from gdanim.draw.legend import ColumnHead, Legend
from gdanim.draw.look import SIZES
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import GAP, MARGIN, Cell, Contents, Layout, Needs, arrange
from gdanim.draw.page.marks import Mark
from gdanim.draw.panels import PANELS
from gdanim.draw.panels.base import Panel
from gdanim.draw.part import Page, Part
from gdanim.draw.picture import Picture
from gdanim.media.film import Margins, Place, Size

USUAL_AREA = 960 * 540
ZOOMS = {SIZES["slide"]: 2, SIZES["square"]: 1.5, SIZES["phone"]: 1.5, SIZES["card"]: 1.625}
LEAST_PLOT = (70, 40)  # points. Type shrinks only if a plot would be smaller.
FIRST_GUTTER = 30


@dataclass(frozen=True, eq=False)
class Composition:
    page: Page
    parts: list[Part]
    margins: Margins

    @property
    def panels(self) -> list[Panel]:
        return [part for part in self.parts if isinstance(part, Panel)]

    @property
    def places(self) -> dict[str, Place]:
        shared = {panel.cell.panel: (panel.region, panel.box) for panel in self.panels if panel.cell.run is None}
        return {name: Place(*map(tuple, np.multiply(boxes, self.page.zoom).tolist())) for name, boxes in shared.items()}

    @cached_property
    def fixed(self) -> list[Mark]:
        return [mark for part in self.parts for mark in part.fixed()]


@np.errstate(all="ignore")
def compose(picture: Picture, contents: Contents, size: Size, least: Margins) -> Composition:
    zoom = _zoom(picture.look.size, size) * picture.look.text_scale
    while (composition := _composed(Page(picture, size, zoom), contents, least)) is None:
        zoom *= 0.88
    return composition


def _zoom(own: Size, size: Size) -> float:
    """Type grows with a large picture, and shrinks far less than a small one does."""
    if size[0] > own[0]:  # the same layout, with more pixels
        return _zoom(own, own) * size[0] / own[0]
    named = own in ZOOMS and abs(own[0] / own[1] * size[1] / size[0] - 1) < 0.02
    zoom = ZOOMS[own] * size[0] / own[0] if named else math.sqrt(size[0] * size[1] / USUAL_AREA)
    return zoom if zoom >= 1 else min(1, 1.06 * zoom**0.55)


def _composed(page: Page, contents: Contents, least: Margins) -> Composition | None:
    """None if the panels have too little room. The layout is made again once they have said what they need."""
    header, note = Header(page), Note(page)
    top, below = max(header.region.bottom, least.get("header", 0)), max(note.region.height, least.get("note", 0))
    note.region = page.box.inset(top=page.box.height - below).snapped(page.zoom)
    body = Box(MARGIN, top, page.box.right - MARGIN + GAP, note.region.top)
    if body.width < LEAST_PLOT[0] or body.height < LEAST_PLOT[1]:
        return None
    legend = Legend(page, body, contents.panels)
    gutters: dict[tuple[str, int | None], float] = {
        (name, None): least.get(name, FIRST_GUTTER) for name in contents.panels
    }
    gutters |= {(name, run): FIRST_GUTTER for name in contents.own for run in range(contents.runs)}
    texts = [_panel(page, Cell(name, None, body, body)) for name in contents.panels if PANELS[name].shape == "text"]
    evenly = f"{len(contents.panels)} even places"
    needs = Needs(
        gutters,
        text_height=lambda width: max((panel.height_at(width) for panel in texts), default=0),
        legend_height=legend.height_at,
        legend_width=legend.wanted_width if contents.legend else 0,
        even=bool(least.get(evenly)),
    )
    for _ in range(3):
        layout = arrange(body, contents, needs)
        if any(cell.box.width < LEAST_PLOT[0] or cell.box.height < LEAST_PLOT[1] for cell in layout.cells):
            return None
        panels = [_panel(page, cell) for cell in layout.cells]
        wider = {(p.cell.panel, p.cell.run): p.gutter for p in panels if p.gutter > gutters[p.cell.panel, p.cell.run]}
        if not wider:
            break
        gutters |= wider
    for panel in panels:
        panel.neighbours = panels
    margins = {"header": top, "note": below} | {name: gutters[name, None] for name in contents.panels}
    margins[evenly] = not contents.own and all(PANELS[name].shape == "plot" for name in contents.panels)
    return Composition(page, [header, note, *_keys(page, layout, contents), *panels], margins)


def _panel(page: Page, cell: Cell) -> Panel:
    runs = page.picture.runs if cell.run is None else [page.picture.runs[cell.run]]
    panel: Panel = import_module(f"gdanim.draw.panels.{cell.panel}").panel(page, cell, runs)
    return panel


def _keys(page: Page, layout: Layout, contents: Contents) -> list[Part]:
    headings = [ColumnHead(page, box, styled) for box, styled in zip(layout.headings, page.picture.runs, strict=False)]
    return [Legend(page, layout.legend, contents.panels)] if layout.legend else list(headings)
