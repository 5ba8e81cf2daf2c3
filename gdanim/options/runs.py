"""The options that decide the numbers."""

import math
from inspect import signature
from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from gdanim.data import MAX_STEPS
from gdanim.errors import suggest
from gdanim.fit.functions import FUNCTIONS
from gdanim.fit.objectives import CONVENTIONS
from gdanim.fit.optimizers import OPTIMIZERS, Generator
from gdanim.fit.pacing import MAX_FRAMES
from gdanim.fit.rates import WORDS
from gdanim.options.fields import ALONE, REPEATED, Options, at_most, commas, one_of, several

MAX_RUNS = 12
PER_RUN = ("lr", "start", "optimizer", "momentum", "batch", "scale", "label")


def _rate(value: Any) -> float | str:
    try:
        number = float(value)
    except (TypeError, ValueError):
        if (word := str(value).lower()) in WORDS:
            return word
        raise ValueError(f"{value!r} is neither a number nor a known word. {suggest(word, WORDS)}") from None
    if isinstance(value, bool) or not 0 < number < math.inf:
        raise ValueError(f"must be a number above zero, not {value!r}.")
    return number


def _starts(value: Any) -> Any:
    """One start or several; text is one start with commas."""
    values = several(value)
    return tuple(map(commas, values)) if isinstance(values[0], str) or np.ndim(values[0]) else (values,)


def _optimizer(value: Any) -> str | Generator:
    if not callable(value):
        return one_of(OPTIMIZERS)(value)
    try:
        signature(value).bind("grad", "w", "lr")
    except (TypeError, ValueError):
        raise ValueError("your own must be a generator that takes (grad, w, lr).") from None
    generator: Generator = value
    return generator


def _batch(value: Any) -> int | str:
    if str(value).lower() == "all":
        return "all"
    if not str(value).isdecimal() or int(value) < 1:
        raise ValueError(f"must be a number of rows from 1, or 'all', not {value!r}.")
    return int(value)


def _scale(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else one_of(("auto", "on", "off"))(value)


Listed = BeforeValidator(commas)


class RunOptions(Options):
    model: str = Field("line", description="line, poly:N, logistic, or a formula in x such as a*exp(-b*x).")
    function: str | None = Field(
        None,
        description=f"Minimise this, with no data: {', '.join(FUNCTIONS)}, or a formula in one or two variables.",
    )
    cost: Annotated[str, PlainValidator(one_of(CONVENTIONS))] = Field(
        "half-mse", description="half-mse (Σr²/2m), mse (Σr²/m) or half-sse (Σr²/2)."
    )
    lr: Annotated[tuple[Annotated[float | str, PlainValidator(_rate)], ...], Listed, ALONE] = Field(
        ("good",), description="The learning rate: a number, or small, good or large for this very problem."
    )
    start: Annotated[tuple[tuple[float, ...], ...], BeforeValidator(_starts), ALONE, REPEATED] = Field(
        (),
        description="Parameters at step 0, in data units, intercept first. "
        "Default: zeros; ones for a formula model; a function's own.",
    )
    optimizer: Annotated[tuple[Annotated[Any, PlainValidator(_optimizer)], ...], Listed, ALONE] = Field(
        ("gd",), description=f"{', '.join(OPTIMIZERS)}; in Python also your own generator."
    )
    momentum: Annotated[tuple[Annotated[float, Field(ge=0, lt=1)], ...], Listed, ALONE] = Field(
        (), description="β of momentum and nesterov, β₁ of adam. Default: 0.9."
    )
    batch: Annotated[tuple[Annotated[int | str, PlainValidator(_batch)], ...], Listed, ALONE] = Field(
        ("all",), description="Rows per step, reshuffled each epoch."
    )
    scale: Annotated[tuple[Annotated[str, PlainValidator(_scale)], ...], Listed, ALONE] = Field(
        ("auto",),
        description="on descends on standardised features, off on raw ones. "
        "auto is off if any rate is a number, else on only where raw descent would crawl.",
    )
    label: Annotated[tuple[Annotated[str, Field(max_length=200)], ...], BeforeValidator(several), ALONE, REPEATED] = (
        Field((), description="The run's name. Default: what differs between the runs.")
    )
    steps: Annotated[int, Field(ge=1), AfterValidator(at_most(MAX_STEPS))] | None = Field(
        None, description="Updates to take. Default: enough to show the outcome, up to 10,000."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="Seeds the order of the batches.")
    every: int | None = Field(
        None,
        ge=1,
        description="A snapshot every N steps. Default: each step at first, then ever longer strides.",
    )
    max_frames: Annotated[int, Field(ge=2), AfterValidator(at_most(MAX_FRAMES))] = Field(
        120, description="The most frames, when every is not set."
    )

    @property
    def runs(self) -> int:
        return max(len(getattr(self, name)) for name in PER_RUN)

    def of_run(self, name: str, run: int) -> Any:
        """One run's value of a per-run option; None if the option has no values."""
        values = getattr(self, name)
        return values[run % len(values)] if values else None

    @model_validator(mode="after")
    def _one_value_or_one_each(self) -> Self:
        if self.runs > MAX_RUNS:
            raise ValueError(f"{self.runs} runs are past the limit of {MAX_RUNS}.")
        counts = {name: count for name in PER_RUN if (count := len(getattr(self, name))) > 1}
        if len(set(counts.values())) > 1:
            listed = " and ".join(f"{name} has {count} values" for name, count in counts.items())
            raise ValueError(f"{listed}. Give each option one value for all runs, or one for each.")
        return self
