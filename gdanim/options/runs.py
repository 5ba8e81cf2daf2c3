"""The options that decide the numbers."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, fields
from inspect import signature
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from gdanim.data.log import MAX_STEPS
from gdanim.errors import folded, suggest
from gdanim.fit.auto.rate import WORDS
from gdanim.fit.auto.sweep import VALUES
from gdanim.fit.functions import FUNCTIONS
from gdanim.fit.losses import LOSSES, loss_named
from gdanim.fit.optimizers import OPTIMIZERS, Generator, defaults_of, spelled
from gdanim.fit.pacing import MAX_FRAMES
from gdanim.fit.request import REPLAY, Request, Start
from gdanim.fit.scaling import SCALINGS
from gdanim.fit.schedules import SCHEDULES, schedule_named
from gdanim.options.fields import ALONE, REPEATED, Options, at_most, commas, one_of, several

MAX_RUNS = 12
MAX_SWEPT = 200
PER_RUN = tuple(field.name for field in fields(Request) if field.default is MISSING)


def _number(value: Any) -> float:
    """NaN for what is not a number that can be computed with."""
    try:
        return math.nan if isinstance(value, bool) or math.isinf(number := float(value)) else number
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _rate(value: Any) -> float | str:
    if isinstance(value, str) and value.isalpha():
        if folded(value) not in WORDS:
            raise ValueError(f"{value!r} is neither a number nor a known word. {suggest(value, WORDS)}")
        return folded(value)
    if not _number(value) > 0:
        raise ValueError(f"must be a number above zero, not {value!r:.40}.")
    return float(value)


def _starts(value: Any) -> Any:
    """One start or several. Text is one start with commas."""
    values = (value,) if isinstance(value, Mapping) else several(value)
    return values if isinstance(values[0], str | Mapping) or np.ndim(values[0]) else (values,)


def _start(value: Any) -> Start:
    """Numbers in the order of the parameters, or by name, as in w=3,b=10."""
    items = [f"{name}={each}" for name, each in value.items()] if isinstance(value, Mapping) else commas(value)
    pairs = [str(item).rpartition("=") for item in items]
    names, numbers = [name.strip() for name, _, _ in pairs], tuple(_number(number) for _, _, number in pairs)
    if wrong := [item for item, number in zip(items, numbers, strict=True) if math.isnan(number)]:
        raise ValueError(f"must be numbers, such as 0,1.5 or w=3,b=10, not {wrong[0]!r:.40}.")
    if any(names) and (not all(names) or len(set(names)) < len(names)):
        raise ValueError("name every value once, as in w=3,b=10, or name none.")
    return dict(zip(names, numbers, strict=True)) if any(names) else numbers


def _optimizer(value: Any) -> str | Generator:
    if not callable(value):
        return one_of([*OPTIMIZERS, REPLAY])(spelled(value))
    try:
        signature(value).bind_partial("grad", "w", "lr")
        extras = list(signature(value).parameters.values())[3:]
    except (TypeError, ValueError):
        raise ValueError("your own must be a generator that takes (grad, w, lr).") from None
    named = (each for each in extras if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
    if unknown := [each.name for each in named if each.default is each.empty and each.name not in ("cost", "hessian")]:
        raise ValueError(f"your own takes (grad, w, lr), and perhaps cost and hessian. Give {unknown[0]} a default.")
    generator: Generator = value
    return generator


def _batch(value: Any) -> int | str:
    if folded(value) == "all":
        return "all"
    if not str(value).isdecimal() or int(value) < 1:
        raise ValueError(f"must be a number of rows from 1, or 'all', not {value!r}.")
    return int(value)


def _scale(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else one_of(("auto", *SCALINGS))(value)


def _schedule(value: Any) -> str:
    schedule = schedule_named(str(value))
    return schedule.name if schedule else "constant"


def _function(value: Any) -> Any:
    if not (isinstance(value, str) or callable(value)):
        raise ValueError(f"must be a name, a formula or a Python function, not {value!r:.40}.")
    return value


Listed = BeforeValidator(commas)
Strengths = Annotated[tuple[Annotated[float, Field(ge=0)], ...], Listed, ALONE]
Memories = Annotated[tuple[Annotated[float, Field(ge=0, lt=1)], ...], Listed, ALONE]
Length = Annotated[int, AfterValidator(at_most(MAX_STEPS))]


class RunOptions(Options):
    model: Annotated[tuple[str, ...], Listed, ALONE] = Field(
        ("line",),
        description="line, poly:N, logistic, logistic:N, a network such as net:8 or net:8:8:relu, "
        "or a formula in x such as a*exp(-b*x).",
    )
    function: Annotated[Any, PlainValidator(_function)] = Field(
        None,
        description=f"Minimise this, with no data: {', '.join(FUNCTIONS)}, or a formula in one or two variables. "
        "In Python also a function of one array.",
    )
    cost: Annotated[tuple[Annotated[str, PlainValidator(lambda v: loss_named(str(v)).name)], ...], Listed, ALONE] = (
        Field(("half-mse",), description=f"{', '.join(LOSSES)} or huber:δ. Classes always use the mean log-loss.")
    )
    l2: Strengths = Field((0.0,), description="The λ of a ridge penalty (λ/2)Σw² on the weights.")
    l1: Strengths = Field((0.0,), description="The λ of a lasso penalty λΣ|w| on the weights.")
    lr: Annotated[tuple[Annotated[float | str, PlainValidator(_rate)], ...], Listed, ALONE] = Field(
        ("good",), description="The learning rate: a number, or small, good or large for this very problem."
    )
    start: Annotated[tuple[Annotated[Any, PlainValidator(_start)], ...], BeforeValidator(_starts), ALONE, REPEATED] = (
        Field(
            (),
            description="The parameters at step 0, in data units: intercept first, or by name as in w=3,b=10. "
            "Default: zeros; ones for a formula model; random for a network; a function's own.",
        )
    )
    optimizer: Annotated[tuple[Annotated[Any, PlainValidator(_optimizer)], ...], Listed, ALONE] = Field(
        ("gd",), description=f"{', '.join(OPTIMIZERS)}, or {REPLAY}. In Python also your own generator."
    )
    momentum: Memories = Field((), description="β of momentum and nesterov, β₁ of adam. Default: 0.9.")
    beta2: Memories = Field(
        (),
        description="The memory of squared gradients. Default: "
        f"{', '.join(f'{value} in {name}' for name, value in defaults_of('beta2').items())}.",
    )
    schedule: Annotated[tuple[Annotated[str, PlainValidator(_schedule)], ...], Listed, ALONE] = Field(
        ("constant",),
        description=f"A factor on the rate after t of T steps: constant, {', '.join(SCHEDULES)}, "
        "or a formula in t and T.",
    )
    noise: Strengths = Field((0.0,), description="The standard deviation of Gaussian noise added to each gradient.")
    batch: Annotated[tuple[Annotated[int | str, PlainValidator(_batch)], ...], Listed, ALONE] = Field(
        ("all",), description="Rows per step, shuffled again for each epoch."
    )
    scale: Annotated[tuple[Annotated[str, PlainValidator(_scale)], ...], Listed, ALONE] = Field(
        ("auto",),
        description="off uses the raw features, on standardises them, and whiten also makes the bowl round. "
        "auto means off if you give a rate as a number. "
        "Otherwise it is the first of the three that reaches the minimum.",
    )
    label: Annotated[tuple[Annotated[str, Field(max_length=200)], ...], BeforeValidator(several), ALONE, REPEATED] = (
        Field((), description="The run's name. Default: what differs between the runs.")
    )
    steps: Length | None = Field(
        None, ge=0, description="Updates to take; 0 shows the start. Default: enough to show the outcome, up to 10,000."
    )
    epochs: Length | None = Field(
        None,
        ge=1,
        description="Passes over the rows, instead of steps. "
        "Runs with different batches are then compared epoch by epoch.",
    )
    validation: float = Field(0, ge=0, lt=1, description="The share of the rows to hold out, such as 0.3.")
    sweep: Annotated[str, PlainValidator(one_of(VALUES))] | None = Field(
        None,
        description=f"Move through {', '.join(VALUES)} instead of time, a whole run a frame. "
        "Two values of that option are the ends, and more are the values themselves.",
    )
    seed: int = Field(0, ge=0, lt=2**32, description="Seeds batches, noise, held-out rows and a network's start.")
    every: int | None = Field(
        None,
        ge=1,
        description="A snapshot every N steps. Default: each step at first, then ever longer strides.",
    )
    max_frames: Annotated[int, Field(ge=2), AfterValidator(at_most(MAX_FRAMES))] = Field(
        120, description="The most snapshots, when every is not set."
    )

    def requests(self, at_least: int = 1) -> list[Request]:
        """One for each run. A sweep has one, and the sweep then sets its own option."""
        values: dict[str, Any] = {name: getattr(self, name) or (None,) for name in PER_RUN}
        runs = max(at_least, *(len(each) for name, each in values.items() if name != self.sweep))
        return [Request(**{name: each[run % len(each)] for name, each in values.items()}) for run in range(runs)]

    @model_validator(mode="after")
    def _one_value_or_one_each(self) -> Self:
        counts = {name: count for name in PER_RUN if (count := len(getattr(self, name))) > 1 and name != self.sweep}
        if (runs := max(counts.values(), default=1)) > MAX_RUNS:
            raise ValueError(f"{runs} runs are past the limit of {MAX_RUNS}.")
        if len(set(counts.values())) > 1:
            listed = " and ".join(f"{name} has {count} values" for name, count in counts.items())
            raise ValueError(f"{listed}. Give each option one value for all runs, or one for each.")
        if self.sweep and counts:
            raise ValueError(f"sweep: it moves through {self.sweep} alone, so give {next(iter(counts))} one value.")
        return self

    @model_validator(mode="after")
    def _a_sweep_has_a_range(self) -> Self:
        if self.sweep in self.model_fields_set:
            values = getattr(self, self.sweep)
            if len(values) > MAX_SWEPT:
                raise ValueError(f"sweep: {len(values):,} values are past the limit of {MAX_SWEPT}.")
            if len(set(values)) == 1:
                raise ValueError(f"sweep: give {self.sweep} two ends, more values or none. One value is not a range.")
        return self
