"""The runs of a sweep, which differ in one option and share all that is picked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gdanim.errors import SceneError
from gdanim.fit.auto.plan import Planner, picks
from gdanim.fit.auto.sweep import between, ends_of
from gdanim.fit.models import Typed
from gdanim.fit.request import Request
from gdanim.fit.setup import Setup

PENALTIES = ("l2", "l1")


def swept(request: Request, option: str, given: Sequence[Any], planner: Planner) -> list[Request]:
    """`given` has the two ends, or all the values, or is empty."""

    def at(value: Any, base: Request = request) -> Request:
        return replace(base, **{option: value})

    if option == "lr":
        named = planner.settle([at(value) for value in given or ["good"]])
        base, values = named[0], [each.lr for each in named]
        if isinstance(base.lr, str):
            raise SceneError(f"sweep: {base.optimizer} finds its own rate, so it has none to move through.")
        values = values if given else list(ends_of(option, planner.problems.setup(base), planner.picker))
    else:
        values = list(given or ends_of(option, planner.problems.setup(_scaled(request, planner)), planner.picker))
        # A rate that is safe with the least momentum is so with more. A penalty makes the bowl steeper.
        deciding = [min(values), max(values)] if option in PENALTIES else [min(values)]
        base = planner.settle([at(value) for value in deciding], sharing=[option])[0]
    return [at(value, base) for value in (between(option, values) if len(values) == 2 else values)]  # type: ignore[arg-type]


def sweep_picks(
    asked: Request, option: str, given: Sequence[Any], settled: Sequence[Request], setups: Sequence[Setup]
) -> dict[str, Any]:
    """What the runs share, and the values themselves unless they were all given as numbers."""
    shared = {name: value for name, value in picks([asked], settled[:1], setups[:1]).items() if name != option}
    if given and not any(isinstance(value, str) for value in given):
        return shared
    values = [getattr(request, option) for request in settled]
    return shared | {option: values if len(given) > 2 else [values[0], values[-1]]}


def _scaled(request: Request, planner: Planner) -> Request:
    """Under the scaling that gives a penalty its meaning."""
    task = planner.problems.task(request)
    standardised = task and not isinstance(task.model, Typed) and isinstance(request.lr, str)
    by_default = "on" if standardised else "off"
    own = "on" if standardised and request.scale == "whiten" else request.scale
    return replace(request, scale=by_default if request.scale == "auto" else own)
