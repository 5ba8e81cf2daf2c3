"""Everything that was computed for a figure, and what the figure is to say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gdanim.data.dataset import Dataset
from gdanim.formula import Formula
from gdanim.recording.landscape import Landscape
from gdanim.recording.run import Run

Colours = Literal["each", "rising", "outcome"]  # one for each run, by its first name, or by its verdict


class Story(NamedTuple):
    """What its lesson has decided."""

    question: str  # the key of its title
    panels: tuple[str, ...]
    columns: bool = False  # whether each run has plots of its own
    colours: Colours = "each"
    names: tuple[str, ...] = ()  # the settings that tell the runs apart
    details: tuple[str, ...] = ()  # the others in which they differ
    shared: tuple[str, ...] = ()  # the unusual ones that they all have
    remark: str = ""  # the key of what else is true of them all
    about_ends: bool = False  # the point is where the runs end, so that it goes without saying that they arrive


class Function(NamedTuple):
    """What is minimised, where there is no table."""

    name: str  # of a named function or a callable; empty for a typed one
    formula: Formula | None  # None for a callable


@dataclass(frozen=True, eq=False, kw_only=True)
class Recording:
    runs: tuple[Run, ...]
    snapshots: tuple[int, ...]  # the frames: steps of the longest run or, in a sweep, the numbers of the runs
    story: Story
    sweep: str | None = None  # the option that a sweep moves through
    steps_per_epoch: int | None = None  # of the longest run, if the runs keep pace by epoch
    cost_name: str = ""  # the user's own, if another number stands in the cost's place
    picks: dict[str, list[Any]] = field(default_factory=dict)  # what was left open, as options that repeat the runs
    advice: Callable[[], dict[str, list[Any]]] = dict  # options that were tried and do arrive, if no run here does
    notes: tuple[str, ...] = ()  # sentences for the summary

    @property
    def steps(self) -> int:
        return self.snapshots[-1]

    @property
    def runs_at_once(self) -> int:
        """How many runs a frame shows."""
        return 1 if self.sweep else len(self.runs)

    @property
    def data(self) -> Dataset | None:
        fit = self.runs[0].fit
        return fit.data if fit else None

    @property
    def function(self) -> Function | None:
        return None

    @property
    def one_set_of_parameters(self) -> bool:
        return len({run.parameters for run in self.runs}) == 1

    @property
    def one_cost(self) -> bool:
        """Whether all runs descend the same function. A penalty on standardised weights is not that on raw ones."""
        costs = {run.fit and (run.fit.task, bool(run.fit.penalty) and run.scaled) for run in self.runs}
        return len(costs) == 1

    @property
    def dimensions(self) -> int:
        """The most that a landscape of it can have: 0, 1 or 2."""
        return 0

    def landscape(self, runs: Sequence[Run], dimensions: int = 2, without_penalty: bool = False) -> Landscape:
        """The cost under these runs, which have the same parameters."""
        raise NotImplementedError
