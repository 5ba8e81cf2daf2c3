"""The table of settings: the options of which each run has its own value.

A setting is declared here, once. Its flag, its checks, its conflicts, the cache keys, the runs' labels and the
baseline all come from its field. The first one in which the runs differ is what their figure is about.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, PlainValidator

from gdanim.fit.descent.optimizers import OPTIMIZERS, REPLAY, defaults_of
from gdanim.fit.descent.schedules import SCHEDULES
from gdanim.fit.descent.setup import Filter
from gdanim.fit.problem.losses import LOSSES
from gdanim.options import values
from gdanim.options.fields import ALONE, REPEATED, Options, commas, several

Request = dict[str, Any]  # one run's value of each setting, and its label


@dataclass(frozen=True)
class Setting:
    # An optimizer's setting goes to those whose generator names it, and has the default that it has there.
    of: Literal["problem", "steps", "optimizer"] = "steps"
    symbol: str = ""  # before its number in a picture; one with none has words in each language
    needs_rows: bool = False
    usual: tuple[Any, ...] = ()  # the values that go without saying
    stored: bool = True  # among the `settings` of frame data; the others have a place of their own there
    filter: Filter | None = None  # what it does to each gradient
    swept: int = 0  # how many values a sweep puts between two ends


Listed = BeforeValidator(commas)
Strengths = Annotated[tuple[Annotated[float, Field(ge=0)], ...], Listed, ALONE]
Lengths = Annotated[tuple[Annotated[float, Field(gt=0)], ...], Listed, ALONE]
Memories = Annotated[tuple[Annotated[float, Field(ge=0, lt=1)], ...], Listed, ALONE]


def _defaults(setting: str) -> str:
    return ", ".join(f"{value} in {name}" for name, value in defaults_of(setting).items())


class Settings(Options):
    model: Annotated[tuple[str, ...], Listed, ALONE, Setting("problem", needs_rows=True, stored=False)] = Field(
        ("line",),
        description="line, poly:N, logistic, logistic:N, perceptron, svm, a network such as net:8 or net:8:8:relu, "
        "or a formula in x such as a*exp(-b*x). Default: line, or logistic for a y of words.",
    )
    cost: Annotated[
        tuple[Annotated[str, PlainValidator(values.cost)], ...],
        Listed,
        ALONE,
        Setting("problem", needs_rows=True, usual=("half-mse", "mse", "half-sse", "sse", "log-loss", "cross-entropy")),
    ] = Field((), description=f"{', '.join(LOSSES)} or huber:δ. Default: half-mse, and the mean log-loss for classes.")
    l2: Annotated[Strengths, Setting("problem", "λ", needs_rows=True, usual=(0,), swept=60)] = Field(
        (0.0,), description="The λ of a ridge penalty (λ/2)Σw² on the weights."
    )
    l1: Annotated[Strengths, Setting("problem", "λ", needs_rows=True, usual=(0,), swept=60)] = Field(
        (0.0,), description="The λ of a lasso penalty λΣ|w| on the weights."
    )
    optimizer: Annotated[
        tuple[Annotated[Any, PlainValidator(values.optimizer)], ...],
        Listed,
        ALONE,
        Setting(usual=("gd",), stored=False),
    ] = Field(("gd",), description=f"{', '.join(OPTIMIZERS)}, or {REPLAY}. In Python also your own generator.")
    momentum: Annotated[Memories, Setting("optimizer", "β", swept=60)] = Field(
        (), description="β of momentum and nesterov, β₁ of adam, adamw and lion. Default: 0.9."
    )
    beta2: Annotated[Memories, Setting("optimizer", "β₂")] = Field(
        (), description=f"The memory of squared gradients, or lion's of gradients. Default: {_defaults('beta2')}."
    )
    weight_decay: Annotated[Strengths, Setting("optimizer")] = Field(
        (),
        description="Before each step, every parameter shrinks by the rate times this. "
        f"Default: {_defaults('weight_decay')}.",
    )
    clip: Annotated[
        Lengths,
        Setting(filter=lambda most, g: g * np.minimum(1, most / np.linalg.norm(g, axis=-1, keepdims=True))),
    ] = Field((), description="A longer gradient is cut to this length before the optimizer sees it.")
    schedule: Annotated[
        tuple[Annotated[str, PlainValidator(values.schedule)], ...], Listed, ALONE, Setting(usual=("constant",))
    ] = Field(
        ("constant",),
        description=f"A factor on the rate after t of T steps: constant, {', '.join(SCHEDULES)}, "
        "or a formula in t and T.",
    )
    noise: Annotated[Strengths, Setting(symbol="σ", usual=(0,))] = Field(
        (0.0,), description="The standard deviation of Gaussian noise added to each gradient."
    )
    batch: Annotated[
        tuple[Annotated[int | str, PlainValidator(values.batch)], ...],
        Listed,
        ALONE,
        Setting(needs_rows=True, usual=("all",)),
    ] = Field(("all",), description="Rows per step.")
    shuffle: Annotated[bool, Setting(needs_rows=True, usual=(True,))] = Field(
        True, description="Shuffle the rows for each epoch, or take batches in the table's order. Default: shuffle."
    )
    tol: Annotated[Lengths, Setting()] = Field(
        (), description="A run ends with the first step that is shorter than this. steps is then the most."
    )
    scale: Annotated[
        tuple[Annotated[str, PlainValidator(values.scale)], ...], Listed, ALONE, Setting(usual=("off",))
    ] = Field(
        ("auto",),
        description="off uses the raw features, on standardises them, whiten also makes the bowl round, and minmax "
        "takes them to the range 0 to 1. auto means off if you give a rate as a number. "
        "Otherwise it is the mildest that teaches the lesson.",
    )
    start: Annotated[
        tuple[Annotated[Any, PlainValidator(values.start)], ...],
        BeforeValidator(values.starts),
        ALONE,
        REPEATED,
        Setting(stored=False),
    ] = Field(
        (),
        description="The parameters at step 0, in data units: intercept first, or by name as in w=3,b=10. "
        "Default: a plainly wrong fit. With a rate as a number: zeros, or ones for a formula model. "
        "A network starts at random, and a function has its own.",
    )
    lr: Annotated[
        tuple[Annotated[float | str, PlainValidator(values.rate)], ...],
        Listed,
        ALONE,
        Setting(symbol="α", stored=False, swept=100),
    ] = Field(("good",), description="The learning rate: a number, or small, good or large for this very problem.")
    label: Annotated[tuple[Annotated[str, Field(max_length=200)], ...], BeforeValidator(several), ALONE, REPEATED] = (
        Field((), description="The run's name. Default: what differs between the runs.")
    )


PER_RUN = tuple(name for name, field in Settings.model_fields.items() if isinstance(field.default, tuple))
SETTINGS = {
    name: mark for name, field in Settings.model_fields.items() for mark in field.metadata if isinstance(mark, Setting)
}
SWEPT = {name: setting.swept for name, setting in SETTINGS.items() if setting.swept}
