"""The arrows that explain a step on the contours."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gdanim.arrays import Array
from gdanim.draw.landscape.terrain import Terrain
from gdanim.draw.page.axes import View
from gdanim.draw.page.geometry import Box, strokes, unit
from gdanim.draw.page.labels import Space
from gdanim.draw.page.marks import DASHED, Line, Mark, arrow
from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import significant
from gdanim.recording.run import State

GRADIENT_LENGTH, FIELD_SPACING, LEAST_LABELLED, LEAST_STEP = 50, 38, 14, 85  # points
ALONG = np.linspace(0, 1, 12)[1:-1, None]  # the places on a shaft that labels keep clear of
HEAD_ROOM = 6  # points, from the middle of a run's marker to its edge


class Arrow(NamedTuple):
    tail: Array
    tip: Array
    colour: str
    label: str
    width: float = 2


class Arrows:
    """Of one run in one view."""

    def __init__(self, terrain: Terrain, styled: StyledRun, view: View) -> None:
        self.land, self.styled, self.view, self.picture = terrain.land, styled, view, terrain.picture
        self._minima = view.place_points(self.land.minima)

    def marks(self, state: State, head: Array, downhill: bool, space: Space | None, avoid: list[Box]) -> list[Mark]:
        """Those that were asked for or else, with `downhill`, that way. With a `space`, they are named."""
        added = self.picture.look.add
        shown, guides = self.components(state) if "components" in added else ([], [])
        shown += self.velocity(state) if "velocity" in added else []
        shown += self.step(state, head) if "step" in added else []
        if not shown and downhill and self.picture.shows("gradient") and not self.land.without_penalty:
            shown = self.gradient(state, head)
        marks: list[Mark] = [*guides]
        marks += [mark for each in shown for mark in arrow(each.tail, each.tip, each.colour, each.width, self.view.box)]
        shafts = [(each.tail, each.tip) for each in shown] + [pair for line in guides for pair in pairwise(line.points)]
        avoid += [Box.around(x, y, 2) for tail, tip in shafts for x, y in (tail + ALONG * (tip - tail)).tolist()]
        for each in shown:
            if space and np.hypot(*(each.tip - each.tail)) > LEAST_LABELLED:
                ends = [each.tip + 2 * unit(each.tip - each.tail), (each.tail + each.tip) / 2]
                anchors = ends[::-1] if "velocity" in added else ends
                marks += space.label(each.label, anchors, each.colour, gaps=(7, 16), avoid=avoid)
        return marks

    def gradient(self, state: State, head: Array) -> list[Arrow]:
        """Only its direction. It shrinks away as the run arrives, where the direction is noise."""
        if not self._crosses_squarely:
            return []
        noisy = self.styled.run.noisy and state.gradient is not None
        room = np.hypot(*(self._minima - head).T).min(initial=np.inf) - 12
        if (length := min(GRADIENT_LENGTH, np.inf if noisy else room)) < 14:
            return []
        if (gradient := state.gradient if noisy else self.styled.run.gradient(state.position)) is None:
            return []
        in_symbols = "equation" in self.picture.look.panels
        name = f"−∇{self.picture.cost_symbol}" if in_symbols else self.picture.say("downhill")
        if noisy:
            name = self.picture.say("of the batch" if state.rows is not None else "with noise", gradient=name)
        tip = head + length * unit(self._on_page(-gradient))
        if not self.view.box.contains(*tip):
            tip = self.view.box.way_out(head, tip)[0]
        return [Arrow(head, tip, self.picture.theme.ink, name)]

    def step(self, state: State, head: Array) -> list[Arrow]:
        """The way downhill at the gradient's true length, and the part of it that the step goes. The last stays."""
        run, say = self.styled.run, self.picture.say
        w = run.path[max(min(state.index, len(run.path) - 2), 0)]
        if (gradient := run.gradient(w)) is None or not self.land.is_descended_by(run):
            return []
        tail = self._place(w)
        if not self.view.box.contains(*tail):
            return []
        tip = tail + self._on_page(-gradient)
        name = say("step arrow") if state.time == run.last else ""
        stride = Arrow(tail, head - HEAD_ROOM * unit(head - tail), self.styled.colour, name, 5)
        downhill = Arrow(tail, tip, self.picture.theme.ink, say("downhill"))
        return [downhill, stride] if np.hypot(*(head - tail)) > HEAD_ROOM else [downhill]

    def components(self, state: State) -> tuple[list[Arrow], list[Line]]:
        """The way downhill and its part along each axis. Of a plain step they are the true parts, with their sizes."""
        picture, theme, run = self.picture, self.picture.theme, self.styled.run
        if (gradient := run.gradient(state.w)) is None or (at_start := run.gradient(run.path[0])) is None:
            return [], []
        rate = run.state_at(min(state.step, run.last - 1)).lr if self._is_plain else None
        longest = 0.42 * min(self.view.box.width, self.view.box.height)
        factor = rate * self.magnification if rate else longest / (np.hypot(*self._on_page(at_start)) or 1)
        whole, tail = factor * self._on_page(-gradient), self._place(state.w)
        minus = f"−{picture.notation.rate} " if rate else "−"
        symbols, arrows = picture.parameters(run), []
        for part, (kind, j, *_) in zip(np.diag(whole), self.land.directions, strict=True):
            label = ""  # unless the axis is in the units of the descent, no derivative is the part along it
            if kind == "parameter" and not run.scaled:
                label = f"{minus}∂{picture.cost_symbol}/∂{symbols[j]}"
                label += f" = {significant(-rate * gradient[j])}" if rate and picture.shows("numbers") else ""
            arrows.append(Arrow(tail, tail + part, theme.runs[1], label))
        name = picture.say("step arrow")
        if rate:
            arrows.append(Arrow(tail, tail + whole, self.styled.colour, f"{name} = {minus}∇{picture.cost_symbol}", 3.2))
        else:
            arrows.append(Arrow(tail, tail + whole, theme.ink, picture.say("downhill")))
            if state.next is not None:
                arrows.append(Arrow(tail, self._place(state.next), self.styled.colour, name, 3.2))
        corner = np.array([arrows[0].tip, tail + whole, arrows[1].tip])
        return arrows, [Line(corner, theme.runs[1], 1, DASHED, clip=self.view.box)]

    @cached_property
    def _is_plain(self) -> bool:
        """Whether its steps are the true gradient times the rate, and nothing more."""
        run = self.styled.run
        states = [] if run.noisy or run.settings.get("clip") else [*map(run.state_at, self.styled.times[:-1][:3])]
        return bool(states) and all(
            state.lr
            and state.gradient is not None
            and state.next is not None
            and np.allclose(state.next - state.w, -state.lr * state.gradient, atol=0)
            for state in states
        )

    @cached_property
    def magnification(self) -> int:
        """Of the arrows that take a step apart, so that a short one can be seen."""
        added = self.picture.look.add
        if not ("velocity" in added or ("components" in added and self._is_plain)):
            return 1
        moves = np.diff(self.land.path(self.styled.run)[: self.styled.framed], axis=0) * self.view.per_unit
        if not len(steps := np.hypot(*moves[:200].T)):
            return 1
        usual = np.quantile(steps, 0.8) if "velocity" in added else 1.5 * steps.max()
        return next((times for times in (1, 2, 3, 4, 5, 10, 20, 50) if usual * times >= LEAST_STEP), 100)

    def velocity(self, state: State) -> list[Arrow]:
        """The step as the sum of what momentum carries over and what the new gradient adds."""
        settings, say, theme = self.styled.run.settings, self.picture.say, self.picture.theme
        if state.next is None or state.velocity is None or state.gradient is None or state.lr is None:
            return []
        step, pull = state.next - state.w, -state.lr * state.gradient
        if state.squares is not None:  # each parameter has a rate of its own
            pull = np.nan_to_num(step * (1 - settings.get("momentum", 0)) * state.gradient / state.velocity)
        tail = self._place(state.w)
        bend, tip = (tail + self.magnification * self._on_page(move) for move in (step - pull, step))
        return [
            Arrow(tail, tip, self.styled.colour, say("step arrow"), 5.5),  # wide, to show when its parts lie along it
            Arrow(tail, bend, theme.runs[1], say("velocity arrow"), 2.4),
            Arrow(bend, tip, theme.ink, say("gradient arrow"), 2.4),
        ]

    @cached_property
    def _crosses_squarely(self) -> bool:
        """Whether the run's gradient is at right angles to the contours as they are drawn."""
        across, up = np.abs(self.view.per_unit) * self.land.units
        return self.land.is_descended_by(self.styled.run) and abs(across / up - 1) <= 0.05

    def _place(self, w: Array) -> Array:
        return self.view.place_points(self.land.place(self.styled.run, w))

    def _on_page(self, move: Array) -> Array:
        tip, tail = self.land.place(self.styled.run, np.array([move, 0 * move]))
        return np.asarray((tip - tail) * self.view.per_unit)


def field(terrain: Terrain, view: View) -> Line:
    """The way downhill at points all over the plot, longer where it is steeper."""
    box = view.box.grown(-FIELD_SPACING / 2)
    across, down = (max(int(side / FIELD_SPACING) + 1, 2) for side in (box.width, box.height))
    x, y = np.meshgrid(np.linspace(box.left, box.right, across), np.linspace(box.top, box.bottom, down))
    points = np.column_stack([x.ravel(), y.ravel()])
    moves = np.nan_to_num(terrain.land.downhill(view.values_at(points)) * view.per_unit, posinf=0, neginf=0)
    lengths = np.hypot(*moves.T)[:, None]
    moves *= 0.85 * FIELD_SPACING / np.maximum(lengths, np.quantile(lengths, 0.92) or 1)
    tips, normals = points + moves / 2, moves[:, ::-1] * (1, -1)
    barb = np.minimum(5 / np.hypot(*moves.T), 0.45)[:, None]
    barbs = [strokes(tips, tips - barb * (moves + side * normals)) for side in (0.5, -0.5)]
    lines = np.concatenate([strokes(points - moves / 2, tips), *barbs])
    return Line(lines, terrain.picture.theme.muted, 1.1, clip=view.box, gid="field")
