"""The options that decide the numbers."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from gdanim.data.log import MAX_STEPS
from gdanim.fit.problem.functions import FUNCTIONS
from gdanim.options.fields import OneOf, at_most
from gdanim.options.settings import PER_RUN, SWEPT, Request, Settings

MAX_RUNS = 12
MAX_SWEPT = 200
MAX_FRAMES = 20_000


def _function(value: Any) -> Any:
    if not (isinstance(value, str) or callable(value)):
        raise ValueError(f"must be a name, a formula or a Python function, not {value!r:.40}.")
    return value


Length = Annotated[int, AfterValidator(at_most(MAX_STEPS))]


class RunOptions(Settings):
    function: Annotated[Any, PlainValidator(_function)] = Field(
        None,
        description=f"Minimise this, with no data: {', '.join(FUNCTIONS)}, or a formula in up to 12 variables. "
        "In Python also a function of one array.",
    )
    steps: Length | None = Field(
        None,
        ge=0,
        description="Iterations to take; 0 shows the start. Default: until the picture stops changing, up to 10,000.",
    )
    epochs: Length | None = Field(
        None,
        ge=1,
        description="Passes over the rows, instead of steps. "
        "Runs with different batches are then compared epoch by epoch.",
    )
    validation: float = Field(0, ge=0, lt=1, description="The share of the rows to hold out, such as 0.3.")
    sweep: Annotated[str, PlainValidator(OneOf(SWEPT))] | None = Field(
        None,
        description=f"Move through {', '.join(SWEPT)} instead of time, a whole run a frame. "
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
        values["shuffle"] = (self.shuffle,)
        runs = max(at_least, *(len(each) for name, each in values.items() if name != self.sweep))
        return [{name: each[run % len(each)] for name, each in values.items()} for run in range(runs)]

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
    def _an_order_needs_batches(self) -> Self:
        if not self.shuffle and set(self.batch) == {"all"}:
            raise ValueError("shuffle: each step takes all the rows, so their order changes nothing. Add --batch 1.")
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
