"""A network's diagram: what each unit computes, and each weight as a line whose width and colour follow it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.contours import mesh
from gdanim.draw.landscape.window import Window
from gdanim.draw.moment import Moment
from gdanim.draw.page.axes import Axis, View, padded
from gdanim.draw.page.geometry import Box
from gdanim.draw.page.layout import Cell
from gdanim.draw.page.marks import Area, Dots, Line, Mark
from gdanim.draw.page.text import CENTRE, SMALL, Span
from gdanim.draw.panels.base import Panel, Scenery
from gdanim.draw.panels.network import tiles
from gdanim.draw.panels.network.plan import MOST_SIDE, Stack, columns_of, wires
from gdanim.draw.part import Page
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.theme import CLASS_SHAPES

KEY_LINE, ROOM_FOR_KEY = 21, 330  # a lower panel has one line of key, and not two
THICKEST = 9  # points
MESH, CURVE = 32, 48  # points along a tile
FEW_ROWS, ROOM_FOR_ROWS = 12, 56  # so few rows are drawn in a tile that is so wide
PLAIN_SIDE = 30  # of a unit that has no picture


class Diagram(Panel):
    rests = True

    def __init__(self, page: Page, cell: Cell, runs: Sequence[StyledRun]) -> None:
        super().__init__(page, cell, runs)
        fit = runs[0].run.fit
        assert fit is not None
        assert fit.form.layers is not None
        self.fit, self.layers, self.data = fit, fit.form.layers, fit.data
        # The signs of weights and hidden units have nothing to do with the classes, so their colours differ.
        taken = self.theme.classes[: len(self.data.labels.classes or ())] if self.data.labels else ()
        spare = [self.theme.runs[index] for index in (8, 2, 4, 3, 6, 7, 10, 9)] if taken else self.theme.runs[1::-1]
        self.low, self.high = sorted(spare, key=taken.__contains__)[:2]
        self.has_pictures = len(self.data.x) <= 2
        self.names = [self.picture.name_of(column.name) for column in self.data.x]

        ends = np.array([styled.run.path[styled.framed - 1] for styled in runs])
        widest = max(self.type.width(name) for name in self.names) + 20
        self.key = self._key() if cell.numbers and self.picture.shows("labels") else []
        room = self.box.inset(left=1, top=2, right=6, bottom=8 + KEY_LINE * len(self.key))
        columns = columns_of(
            room,
            self.layers.matrices(np.abs(ends).max(axis=0)),
            input_width=float(np.clip(widest, 36, max(0.25 * room.width, 36))),
            most_side=MOST_SIDE if self.has_pictures else PLAIN_SIDE,
        )
        self.columns = [each._replace(boxes=[box.snapped(page.zoom) for box in each.boxes]) for each in columns]
        self.wires = [(a, b, wires(a, b)) for a, b in pairwise(self.columns) if b.layer == a.layer + 1]
        self._tiles = [box for column in self.columns[1:] for box in column.boxes if self.has_pictures]

    @cached_property
    def _largest(self) -> list[float]:
        """The weight of each layer's thickest line. It is the same in every frame, so that weights are seen to grow."""
        sizes = np.max([np.abs(styled.run.path[: styled.framed]).max(axis=0) for styled in self.runs], axis=0)
        return [float(matrix[:, 1:].max()) or 1 for matrix in self.layers.matrices(sizes)]

    @cached_property
    def _limits(self) -> list[tuple[float, float]]:
        return [padded([column.values.min(), column.values.max()], 0.12) for column in self.data.x[:2]]

    @cached_property
    def _probes(self) -> Array:
        """The rows of features that a tile shows."""
        if len(self._limits) == 1:
            return np.linspace(*self._limits[0], CURVE)[:, None]
        return mesh(Window(*self._limits), MESH, MESH).reshape(-1, 2)

    # What stays

    def backdrop(self, scenery: Scenery) -> list[Mark]:
        """The units are drawn over the ends of the lines."""
        theme, inputs, over = self.theme, self.columns[0], scenery.over
        for box in self._tiles:
            over += [*self._rows(box), tiles.frame(box, theme.muted)]
        for box in (box for column in self.columns[: 1 if self.has_pictures else None] for box in column.boxes):
            outline = tiles.pill(box)
            over += [Area(outline, theme.ground), Line(outline, theme.muted, 1.3)]
        for unit, box in zip(inputs.units, inputs.boxes, strict=True):
            lines = self.type.wrapped(self.names[unit], box.width - 14, most=2 if box.height > 40 else 1)
            for row, line in enumerate(lines):
                baseline = box.centre[1] + 5 + 17 * (row - (len(lines) - 1) / 2)
                over.append(self.type.set(line, box.centre[0], baseline, theme.ink, align=CENTRE))
        return self._left_out()

    def _rows(self, box: Box) -> list[Mark]:
        """Those of a small table, such as a truth table, to show which side of a unit each is on."""
        labels = self.data.labels
        if labels is None or len(self.data.x) != 2 or self.data.rows > FEW_ROWS or box.width < ROOM_FOR_ROWS:
            return []
        points = View(box, *(Axis(limits) for limits in self._limits)).place_points(self.data.features)  # type: ignore[arg-type]
        styles = zip(range(len(labels.classes or ())), self.theme.classes, CLASS_SHAPES, strict=False)
        return [Dots(points[labels.values == k], 9, fill, self.theme.ground, 0.7, shape) for k, fill, shape in styles]

    def _left_out(self) -> list[Mark]:
        marks: list[Mark] = []
        for column in (column for column in self.columns if column.left_out):
            words = self.type.first_fitting([self.say("more", count=column.left_out)], 0.22 * self.box.width)
            marks += self._centred(words or f"+{column.left_out}", column.middle, column.boxes[-1].bottom + 19)
        for before, after in pairwise(self.columns):
            if after.layer > before.layer + 1:
                between = np.linspace(before.boxes[0].right, after.boxes[0].left, 7)[2:5]
                height = (before.boxes[0].top + before.boxes[-1].bottom) / 2
                marks.append(Dots(np.column_stack([between, np.full(3, height)]), 3.5, self.theme.muted))
        return marks

    def _centred(self, words: str, x: float, baseline: float) -> list[Mark]:
        half = self.type.width(words) / 2
        x = float(np.clip(x, self.box.left + half, self.box.right - half))
        return [self.type.set(words, x, baseline, self.theme.muted, align=CENTRE)] if words else []

    def fixed(self) -> list[Mark]:
        if not (self.picture.shows("labels") and self.cell.numbers):
            return []
        say, (inputs, *hidden, output) = self.say, self.columns
        baseline, middle = self.box.top - 9, (hidden[0].middle + hidden[-1].middle) / 2
        first, last = say("inputs" if len(self.names) > 1 else "input"), say("output")
        reach = [self.type.width(words) / 2 for words in (first, last)]
        left = max(inputs.middle, self.box.left + reach[0]) + reach[0]
        right = min(output.middle, self.box.right - reach[1]) - reach[1]
        choices = [say("what units compute")] * self.has_pictures + [say("hidden layer")]
        between = self.type.first_fitting(choices, 2 * min(middle - left, right - middle) - 24)
        headings = ((first, inputs.middle), (between, middle), (last, output.middle))
        marks = [mark for words, x in headings for mark in self._centred(words, x, baseline)]
        for row, spans in enumerate(reversed(self.key)):
            marks += self.type.set_spans(spans, self.box.left, self.box.bottom - 6 - row * KEY_LINE, SMALL)
        return marks

    def _key(self) -> list[list[Span]]:
        """What the colours mean, in the fullest words that fit."""
        muted = self.theme.muted

        def line(what: str, high: str, low: str, *more: str) -> list[Span]:
            spans = [
                Span(self.say(what), muted),
                Span(self.say(high), self.high, True),
                Span(self.say("or"), muted, gap=4),
            ]
            spans.append(Span(self.say(low), self.low if low != "zero" else muted, True, gap=4))
            choices = ([*spans, *(Span(self.say(each), muted) for each in more)], spans)
            return next((each for each in choices if self.type.span_width(each, SMALL) <= self.box.width), [])

        lines = [line("lines are weights", "positive", "negative", "thicker is larger")]
        if len(self.names) == 2 and self.box.height > ROOM_FOR_KEY:
            lines.insert(0, line("squares are units", "high", "zero" if self.layers.activation == "relu" else "low"))
        return list(filter(None, lines))

    # What moves

    def moving(self, scenery: Scenery, moment: Moment) -> list[Mark]:
        styled, state = moment.of(self.runs)[0]
        w = np.nan_to_num(styled.position(state))
        pictures: list[Mark] = [Area(box.corners, self.theme.plot) for box in self._tiles]
        if self.has_pictures and (fit := styled.run.fit) and fit.hidden:
            signals = fit.hidden(w, self._probes)
            for column in self.columns[1:-1]:
                sums, values = signals[column.layer - 1]
                for unit, box in zip(column.units, column.boxes, strict=True):
                    pictures += self._hidden(box, sums[unit], values[unit])
            pictures += self._outputs(self.columns[-1], fit.outputs(w, self._probes))
        return [*self._lines(w), *pictures, *scenery.over]

    def _lines(self, w: Array) -> list[Mark]:
        """The strongest on top. Where there are many, all are thinner and the weak ones fade."""
        matrices, marks = self.layers.matrices(w), list[Mark]()
        thickest = min(THICKEST, *(1.2 + self.box.height / 2 / curves[..., 0, 0].size for _, _, curves in self.wires))
        for before, after, curves in self.wires:
            weights = matrices[before.layer][np.ix_(after.units, before.units + 1)].ravel()
            sizes = np.minimum(np.abs(weights) / self._largest[before.layer], 1) ** 0.8
            for k in sizes.argsort():
                colour, size = self.high if weights[k] > 0 else self.low, round(float(sizes[k]), 2)
                points = curves.reshape(len(weights), -1, 2)[k]
                marks.append(Line(points, colour, 0.5 + thickest * size, alpha=min(0.25 + size, 0.85), gid="weight"))
        return marks

    def _hidden(self, box: Box, sums: Array, values: Array) -> list[Mark]:
        activation, theme = self.layers.activation, self.theme
        top = max(float(values.max()), 1) if activation == "relu" else 1
        if len(self.data.x) == 1:
            return tiles.curved(box, values, (-1 if activation == "tanh" else 0, top), self.high, self.low, theme)
        if activation == "relu":  # it is zero, and has no colour, where its sum is below zero
            return tiles.shaded(box, 2 * sums.reshape(MESH, MESH) / top, self.high, None, theme)
        levels = values if activation == "tanh" else 2 * values - 1
        return tiles.shaded(box, levels.reshape(MESH, MESH), self.high, self.low, theme)

    def _outputs(self, column: Stack, h: Array) -> list[Mark]:
        theme, y, marks = self.theme, self.data.y, list[Mark]()
        if self.fit.heads > 1:  # each class by its lead over the others
            leads = [h[k] - np.delete(h, k, axis=0).max(axis=0) for k in column.units]
            colours = [(theme.classes[k % len(theme.classes)], None) for k in column.units]
        else:
            pair = theme.classes[1::-1] if self.data.labels else (self.high, self.low)  # as in `fit`
            leads, colours = [h], [pair]  # type: ignore[list-item]
        middle, half = (y.values.max() + y.values.min()) / 2, np.ptp(y.values) / 2 or 1
        for box, lead, (high, low) in zip(column.boxes, leads, colours, strict=True):
            levels = np.tanh(lead / 2) if y.classes else (lead - middle) / half
            if len(self.data.x) == 1:
                marks += tiles.curved(box, levels, (-1, 1), high, low or theme.plot, theme)
            else:
                marks += tiles.shaded(box, levels.reshape(MESH, MESH), high, low, theme)
        return marks

    def trace(self, view: View, moment: Moment) -> Array:
        """Points that move as far as the edges of the lines do."""
        styled, state = moment.of(self.runs)[0]
        shares = np.clip(np.nan_to_num(styled.position(state)[:200]) / max(self._largest), -1, 1)
        return np.column_stack([np.full(len(shares), self.box.left), self.box.centre[1] + 2 * THICKEST * shares])


panel = Diagram
