"""Where a clip is. The picture and the player both read it here."""

from typing import NamedTuple

from gdanim.draw.moment import Moment
from gdanim.draw.picture import Picture
from gdanim.draw.style.numbers import fixed


class Counter(NamedTuple):
    unit: str  # step or epoch; none in a sweep, where `now` is the name of the run
    now: str
    out_of: str = ""  # such as " / 100"

    def counts(self, step: int) -> bool:
        """Whether it stands at that step of a run."""
        return self.unit != "" and self.now == f"{step:,}"


def counter_at(picture: Picture, moment: Moment) -> Counter:
    recording = picture.recording
    if recording.sweep:
        (styled,) = moment.states
        return Counter("", styled.name)
    if per_epoch := recording.steps_per_epoch:
        tenths = int(moment.time) * 10 // per_epoch
        unit, now, last = "epoch", fixed(tenths / 10, int(per_epoch > 1)), -(-recording.steps // per_epoch)
    else:
        unit, now, last = "step", f"{_step(picture, moment):,}", recording.steps
    return Counter(unit, now, f" / {last:,}" if last else "")


def _step(picture: Picture, moment: Moment) -> int:
    """A replay may skip steps, and has no numbers for those."""
    skips = all(len(styled.run.steps) <= styled.run.last for styled in picture.runs)
    return max(state.step for state in moment.states.values()) if skips else int(moment.time)
