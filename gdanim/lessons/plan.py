"""Fill in what the requests leave open, and say what was filled in."""

from collections.abc import Sequence
from typing import Any

from gdanim.fit.descent.setup import Setup
from gdanim.lessons.lesson import Lesson
from gdanim.lessons.picks.picker import Picker
from gdanim.options.settings import SETTINGS, Request

Picks = dict[str, list[Any]]  # by option: one value for all runs, or one for each


def settle(requests: Sequence[Request], lesson: Lesson, picker: Picker) -> list[Request]:
    """A rate that is a number leaves no scaling, start or optimizer to pick."""
    by_words = all(isinstance(request["lr"], str) for request in requests)
    may_adapt = by_words and all(request["lr"] != "large" for request in requests)  # no rate blows Adam up
    requests = [each | {"optimizer": each["optimizer"] or _optimizer(each, picker, may_adapt)} for each in requests]
    if by_words:
        requests = lesson.outsets(requests, picker)
    return lesson.rates([each | {"scale": "off"} if each["scale"] == "auto" else each for each in requests], picker)


def _optimizer(request: Request, picker: Picker, may_adapt: bool) -> str:
    solver = picker.problems.solver(request)
    return solver.task.model.usual_optimizer if solver and may_adapt else "gd"


def differing(requests: Sequence[Request]) -> list[str]:
    """The settings in which the runs differ, the one that matters most first. A run that lacks one is no difference."""
    values = {
        name: {repr(each[name]) for each in requests if each.get(name) is not None} for name in ("replay", *SETTINGS)
    }
    return [name for name, kinds in values.items() if len(kinds) > 1]


def picks_of(asked: Sequence[Request], settled: Sequence[Request], setups: Sequence[Setup]) -> Picks:
    """What was left open, as options that repeat the runs."""
    descents = [(old, new) for old, new, setup in zip(asked, settled, setups, strict=True) if setup.optimizer]
    has_rows, by_words = setups[0].problem.rows, all(isinstance(each["lr"], str) for each in asked)
    picks: Picks = {}
    if any(old["start"] is None and (new["start"] or not has_rows) for old, new in descents):
        picks["start"] = _one_or_each([tuple(setup.start.tolist()) for setup in setups])
    if has_rows and by_words and any(old["scale"] == "auto" for old, _ in descents):
        picks["scale"] = _one_or_each([each["scale"] for each in settled], [new["scale"] for _, new in descents])
    if any(old["optimizer"] is None and new["optimizer"] != "gd" for old, new in descents):
        picks["optimizer"] = _one_or_each([each["optimizer"] for each in settled])
    if any(old["lr"] != new["lr"] for old, new in descents):
        picks["lr"] = _one_or_each([each["lr"] for each in settled], [setup.lr for setup in setups if setup.lr])
    return picks


def _one_or_each(values: list[Any], in_use: list[Any] | None = None) -> list[Any]:
    """A run that has no rate or scaling of its own does not keep the others from sharing one value."""
    in_use = values if in_use is None else in_use
    return in_use[:1] if len(set(in_use)) == 1 else values
