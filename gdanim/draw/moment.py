"""What a frame shows: a time, and the state of each run that is in the picture."""

from collections.abc import Iterable
from dataclasses import dataclass

from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State


@dataclass(frozen=True, eq=False)
class Moment:
    time: float  # in steps of the longest run or, in a sweep, in values
    states: dict[StyledRun, State]
    final: bool
    played: float = 0  # the share of the clip that has gone by, for what moves with the clock and not with the runs

    @classmethod
    def at(cls, picture: Picture, time: float, played: float = 0) -> "Moment":
        """A sweep shows one run, whole."""
        final = time >= picture.recording.steps
        if picture.recording.sweep:
            styled = picture.runs[int(time)]
            return cls(time, {styled: styled.end}, final, played)
        return cls(time, {styled: styled.run.state_at(time) for styled in picture.runs}, final, played)

    def of(self, runs: Iterable[StyledRun]) -> list[tuple[StyledRun, State]]:
        return [(styled, self.states[styled]) for styled in runs if styled in self.states]
