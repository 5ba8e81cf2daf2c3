"""What a frame shows: a time, and the state of each run that is in the picture."""

from collections.abc import Iterable
from dataclasses import dataclass

from gdanim.draw.picture import Picture
from gdanim.draw.runs import StyledRun
from gdanim.recording.run import State


@dataclass(frozen=True, eq=False)
class Moment:
    time: float  # on the picture's clock
    states: dict[StyledRun, State]
    final: bool
    played: float = 0  # the share of the clip that has gone by, for what moves with the clock and not with the runs

    @classmethod
    def at(cls, picture: Picture, time: float, played: float = 0) -> "Moment":
        return cls(time, picture.clock.states(time), time >= picture.recording.steps, played)

    def of(self, runs: Iterable[StyledRun]) -> list[tuple[StyledRun, State]]:
        return [(styled, self.states[styled]) for styled in runs if styled in self.states]
