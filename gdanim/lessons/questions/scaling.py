"""What does scaling do? The same share of each run's critical rate, so that only the shape of the bowl differs."""

from collections.abc import Sequence

from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.fit.optimum.conditioning import curvatures, plain_steps
from gdanim.lessons.lesson import Lesson, has_plain_map, map_of, own_rates, with_rates
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.picker import Picker
from gdanim.numbers import round_down
from gdanim.options.settings import Request


def _have_critical_rates(setups: Sequence[Setup]) -> bool:
    """An adaptive optimizer has none."""
    return all(setup.optimizer and setup.optimizer.recurrence for setup in setups)


def _rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """The share is the one that suits the roundest bowl."""
    setups = [picker.problems.setup(request) for request in requests]
    if not _have_critical_rates(setups):
        return own_rates(requests, picker)
    roundest = min(setups, key=lambda setup: plain_steps(setup.problem))

    def rate(word: str, setup: Setup) -> float:
        return round_down(
            picker.rate(word, roundest) * curvatures(roundest.problem)[1] / curvatures(setup.problem)[1], 2
        )

    return with_rates(requests, picker, rate)


def _length(descents: Sequence[Descent]) -> int:
    """A raw run may seem to rest at once. The point is what the others do meanwhile."""
    scaled = [each for each in descents if each.setup.problem.scaled]
    return max(enough_steps(descents), enough_steps(scaled or descents))


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    """A curve shows that the raw run is stuck, and a map shows why."""
    if len(setups[0].start) <= 2:
        return "fit", map_of(setups[0])
    return ("contour", "cost") if all(map(has_plain_map, setups)) else ("fit", "cost")


LESSON = Lesson(
    about=("scale",),
    rates=_rates,
    length=_length,
    panels=_panels,
    columns=lambda setups: len(setups) <= 4,
    remark=lambda setups, is_picked: "same share" if is_picked and _have_critical_rates(setups) else "",
)
