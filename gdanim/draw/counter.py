"""Where a clip is. The picture and the player both read it here."""

from typing import NamedTuple

from gdanim.draw.moment import Moment
from gdanim.draw.picture import Picture
from gdanim.draw.style.numbers import fixed

SLOW_STEPS = 10  # after these a glide is too quick for its own words, which would only flicker


class Counter(NamedTuple):
    unit: str  # step or epoch; none in a sweep, where `now` is the name of the run
    now: str
    out_of: str = ""  # such as " / 100"
    towards: str = ""  # such as " → 2", which takes its place while that step is under way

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
    is_under_way = not per_epoch and moment.time % 1 and moment.time < SLOW_STEPS and not _skips(picture)
    return Counter(unit, now, f" / {last:,}" if last else "", f" → {int(moment.time) + 1}" if is_under_way else "")


def _skips(picture: Picture) -> bool:
    """A replay may skip steps, and has no numbers for those."""
    return all(len(styled.run.steps) <= styled.run.last for styled in picture.runs)


def _step(picture: Picture, moment: Moment) -> int:
    return max(state.step for state in moment.states.values()) if _skips(picture) else int(moment.time)
