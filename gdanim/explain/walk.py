"""The one descent that a lesson follows, and the problems that have none to teach."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gdanim.arrays import Array
from gdanim.errors import SceneError, folded
from gdanim.options.lesson import LESSON_OPTIONS
from gdanim.recording.descended import Descended
from gdanim.recording.frames.export import SceneRecording
from gdanim.recording.run import ARRIVED
from gdanim.scene import Scene

PLAIN_STEP = 0.2  # of the whole way. If the first step is shorter, the rate is doubled where that does no harm.
MOST_DOUBLINGS = 3
NEARER = 0.7  # of the way from the best line to the usual start
FINEST = 1e-2  # of the whole way, by which a point may move when its numbers are cut short


class Unexplainable(SceneError):
    """A scene can draw it, with these further `flags`."""

    def __init__(self, message: str, flags: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.flags = flags


@dataclass(frozen=True, eq=False)
class Walk:
    scene: Scene  # with its picks pinned
    recording: SceneRecording

    @classmethod
    def of(cls, scene: Scene) -> Self:
        if others := [name for name in scene.given() if name not in LESSON_OPTIONS]:
            raise Unexplainable(f"explain sets {others[0]} itself. Leave it out, or edit the post that explain writes.")
        walk = cls._recorded(scene if scene.function is not None else _posed(scene))
        _refuse_dull(walk.recording)
        run, picks = walk.run, walk.recording.picks
        if "start" in picks and run.critical_lr and run.fit:  # a line, whose squares would bury the rows
            nearer = run.params[-1] + NEARER * (run.params[0] - run.params[-1])
            walk = cls._recorded(walk.but(start=walk.shortened(nearer)))
        for _ in range(MOST_DOUBLINGS if "lr" in picks else 0):
            first, whole = np.linalg.norm(walk.run.path[[1, -1]] - walk.run.path[0], axis=1)
            if first > PLAIN_STEP * whole:
                break
            brisk = cls._recorded(walk.but(lr=2 * walk.rate, steps=None))
            if brisk.run.verdict is not run.verdict or _turns_back(brisk.run.path):
                break
            walk = brisk
        return walk

    @classmethod
    def _recorded(cls, scene: Scene) -> Self:
        recording = scene.record()
        starts = [run.settings["start"] for run in recording.runs]
        return cls(scene.pinned(recording.picks | {"start": starts}), recording)

    @property
    def run(self) -> Descended:
        run = self.recording.runs[0]
        assert isinstance(run, Descended)  # a lesson takes no replay
        return run

    @property
    def rate(self) -> float:
        return float(self.run.settings["lr"])

    @property
    def arrives(self) -> bool:
        return self.run.verdict in ARRIVED and self.run.no_optimum != "separable"

    def but(self, **options: Any) -> Scene:
        return self.scene.replace(**options)

    def shortened(self, params: Array) -> list[float]:
        """With no more digits than the picture needs, for an author to edit."""
        place, way = self.run.problem.from_data, np.ptp(self.run.path, axis=0).max()
        for digits in range(2, 18):
            short = [float(f"{value:.{digits}g}") for value in params]
            if np.abs(place(np.array(short)) - place(params)).max() < FINEST * way:
                break
        return short


def _posed(scene: Scene) -> Scene:
    """A line or an S-curve, on a scaled x, so that its bowl is round."""
    asked = folded(",".join(scene.model)) if "model" in scene.given() else ""
    data = scene.dataset({"line": False, "logistic": True}.get(asked))
    model = "logistic" if data.y.classes else "line"
    flags = ("--model", model) if data.y.classes and not asked else ()
    if asked not in ("", model):
        raise Unexplainable("explain tells the story of a line, or of a logistic curve, and of no other model.")
    if len(data.x) > 1:
        raise Unexplainable(f"explain takes one x, and this table gives {len(data.x)}. Choose one with --x.", flags)
    if len(data.y.classes or ()) > 2:
        raise Unexplainable(f"explain takes numbers or two classes, and {data.y.name} has more classes.", flags)
    return scene.replace(model=model, scale="on")


def _turns_back(path: Array) -> bool:
    """Whether any step undoes a part of the one before, as after an overshoot."""
    steps = np.diff(path, axis=0)
    return bool(((steps[1:] * steps[:-1]).sum(axis=1) < -1e-12 * np.ptp(path, axis=0).max() ** 2).any())


def _refuse_dull(recording: SceneRecording) -> None:
    run, *others = recording.runs
    if others:
        raise Unexplainable("explain follows one run. Give one start and one rate.")
    if len(run.parameters) > 2:
        raise Unexplainable("explain takes a function of one or two variables.")
    if run.last < 2 or not run.costs[1] < run.costs[0]:
        raise Unexplainable("The first step does not go downhill, so there is no lesson. Try another --start or --lr.")
    steepens = run.fit and run.fit.data.y.classes and (run.no_optimum == "separable" or "lr" in recording.picks)
    if run.verdict not in ARRIVED and not steepens:  # between classes that hardly overlap, a curve goes on for long
        raise Unexplainable(
            "Plain descent reaches no minimum here, so the lesson has no end. Try another --start or --lr."
        )
