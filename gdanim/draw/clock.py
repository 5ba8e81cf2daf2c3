"""What time means in a clip: the steps of runs that move together, or the values of a sweep."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gdanim.draw.runs import StyledRun
from gdanim.draw.style.numbers import fixed
from gdanim.recording.recording import Recording
from gdanim.recording.run import State

SLOW_STEPS = 10  # after these a glide is too quick for its own words, which would only flicker


class Counter(NamedTuple):
    """Where a clip is. The picture and the player both read it here."""

    unit: str  # step or epoch; none in a sweep, where `now` is the name of the run
    now: str
    out_of: str = ""  # such as " / 100"
    towards: str = ""  # such as " → 2", which takes its place while that step is under way

    def counts(self, step: int) -> bool:
        """Whether it stands at that step of a run."""
        return self.unit != "" and self.now == f"{step:,}"


@dataclass(frozen=True, eq=False)
class Clock:
    """Time is in steps of the longest run."""

    recording: Recording
    runs: tuple[StyledRun, ...]

    continuous = True  # there is a way from one time to the next, so a clip can glide along it
    player_unit = "player step"  # the key of the player's word for it

    @property
    def endings(self) -> tuple[int, ...]:
        """The times at which the runs in the picture have ended."""
        return (self.recording.steps,)

    def states(self, time: float) -> dict[StyledRun, State]:
        return {styled: styled.run.state_at(time) for styled in self.runs}

    def counter(self, time: float) -> Counter:
        step = max(state.step for state in self.states(time).values()) if self._skips else int(time)
        is_under_way = time % 1 and time < SLOW_STEPS and not self._skips
        return Counter("step", f"{step:,}", _out_of(self.recording.steps), f" → {step + 1}" if is_under_way else "")

    @cached_property
    def _skips(self) -> bool:
        """A replay may skip steps, and has no numbers for those."""
        return all(len(styled.run.steps) <= styled.run.last for styled in self.runs)


@dataclass(frozen=True, eq=False)
class EpochClock(Clock):
    """The same time, counted in epochs."""

    per_epoch: int  # steps

    player_unit = "epoch"

    def counter(self, time: float) -> Counter:
        decimals = int(self.per_epoch > 1)
        if decimals and 0 < 10 * time < self.per_epoch:  # the first steps are the largest, and tenths would stand still
            decimals = max(len(str(self.per_epoch - 1)), 2)
        now = time * 10**decimals // self.per_epoch / 10**decimals
        return Counter("epoch", fixed(now, decimals), _out_of(-(-self.recording.steps // self.per_epoch)))


class SweepClock(Clock):
    """Time is the number of a run, and that run is shown whole."""

    continuous = False
    player_unit = "frame"

    @property
    def endings(self) -> tuple[int, ...]:
        return self.recording.snapshots

    def states(self, time: float) -> dict[StyledRun, State]:
        styled = self.runs[int(time)]
        return {styled: styled.end}

    def counter(self, time: float) -> Counter:
        return Counter("", self.runs[int(time)].name)


def clock_of(recording: Recording, runs: tuple[StyledRun, ...]) -> Clock:
    if recording.sweep:
        return SweepClock(recording, runs)
    per_epoch = recording.steps_per_epoch
    return EpochClock(recording, runs, per_epoch) if per_epoch else Clock(recording, runs)


def _out_of(last: int) -> str:
    return f" / {last:,}" if last else ""
