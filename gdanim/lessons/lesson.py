"""A lesson: what gdanim picks, shows and concludes for one question. The defaults here suit any comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import ENDLESS, plain_steps
from gdanim.fit.problem.models import Form
from gdanim.fit.problem.table import TableProblem
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.outset import outsets
from gdanim.lessons.picks.picker import Picker
from gdanim.options.settings import Request
from gdanim.recording.descended import Descended
from gdanim.recording.recording import Colours

Pick = Callable[[Sequence[Request], Picker], list[Request]]


def own_rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """Each word becomes the rate that it means for that run."""
    return with_rates(requests, picker, picker.rate)


def one_rate(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """The runs share the rate that keeps its word's meaning for all, so that the comparison is not one of rates."""
    own = own_rates(requests, picker)
    kinds = [(each["lr"], each["optimizer"], each["scale"]) for each in requests]

    def shared(kind: tuple[object, ...]) -> object:
        rates = [each["lr"] for each, other in zip(own, kinds, strict=True) if other == kind]
        return max(rates) if kind[0] == "large" else min(rates)

    return [each | {"lr": shared(kind)} for each, kind in zip(own, kinds, strict=True)]


def with_rates(requests: Sequence[Request], picker: Picker, rate: Callable[[str, Setup], float]) -> list[Request]:
    """A run that takes no rate keeps its word."""

    def settled(request: Request) -> Request:
        setup = picker.problems.setup(request)
        is_open = isinstance(request["lr"], str) and setup.optimizer and setup.optimizer.takes_rate
        return request | {"lr": rate(request["lr"], setup)} if is_open else request

    return [settled(request) for request in requests]


def form_of(setup: Setup) -> Form | None:
    """None for a function."""
    return setup.problem.task.model.form if isinstance(setup.problem, TableProblem) else None


def has_a_weight_each(setup: Setup) -> bool:
    """Whether the model is an intercept and one weight for each of several features."""
    form = form_of(setup)
    return (
        form is not None
        and form.kind == "features"
        and form.powers is not None
        and len(form.powers) == len(setup.start)
    )


def map_of(setup: Setup) -> str:
    return "bowl" if len(setup.start) == 1 else "contour"


def has_plain_map(setup: Setup) -> bool:
    """Whether each axis of its map is a number that the reader knows, and the path is seen to go downhill."""
    form, count = form_of(setup), len(setup.start)
    if setup.problem.scaling == "whiten" and form is not None and count > 1:
        return form.kind == "line"  # in the data's units, any other path would cut across the contours
    if form is not None and form.formula and plain_steps(setup.problem) > ENDLESS:
        return False  # a run can only go down its valley's side, and would seem to miss the minimum
    return count <= 2 or (count == 3 and form is not None and form.kind == "features")


def paths_and_costs(setups: Sequence[Setup]) -> tuple[str, ...]:
    return map_of(setups[0]) if has_plain_map(setups[0]) or not setups[0].problem.rows else "fit", "cost"


@dataclass(frozen=True)
class Lesson:
    about: tuple[str, ...] = ()  # the settings whose difference asks its question
    question: Callable[[Sequence[Setup]], str] | None = None  # the key of its title; by default the setting's name
    # What it picks. The scaling and the start are open only if no rate is a number.
    outsets: Pick = outsets
    rates: Pick = one_rate
    length: Callable[[Sequence[Descent]], int] = enough_steps
    typed_length: Callable[[Sequence[Descent]], int] | None = None  # if it differs for rates that need not arrive
    # What it shows.
    panels: Callable[[Sequence[Setup]], tuple[str, ...]] = paths_and_costs
    columns: Callable[[Sequence[Setup]], bool] = lambda setups: False  # whether each run has plots of its own
    colours: Callable[[Sequence[Setup]], Colours] = lambda setups: "each"
    about_ends: bool = False  # the point is where the runs end, and not their rates or that they arrive
    # The key of what is true of all their rates, given whether gdanim picked those.
    remark: Callable[[Sequence[Setup], bool], str] = lambda setups, is_picked: ""
    # What it says of each run, beyond its verdict.
    conclude: Callable[[Sequence[Descended]], Sequence[Descended]] = lambda runs: runs
