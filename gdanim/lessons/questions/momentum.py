"""What does momentum do? A race down the valley at one rate, so that too little creeps and too much swings."""

from collections.abc import Sequence
from dataclasses import replace

from gdanim.fit.verdict.motion import overshoots
from gdanim.fit.verdict.table import SLOW
from gdanim.lessons.lesson import Lesson, form_of, has_plain_map, one_rate
from gdanim.lessons.picks.outset import outsets
from gdanim.lessons.picks.picker import Picker
from gdanim.lessons.questions import race
from gdanim.options.settings import Request
from gdanim.recording.descended import Descended


def _outsets(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """A line that needs scaling keeps some of its valley, which is what momentum is for."""
    picked = outsets(requests, picker)
    if any(each["l1"] or each["l2"] for each in requests):  # another scaling would move the optimum
        return picked
    form = form_of(picker.problems.unchecked_setup(picked[0]))
    is_a_round_bowl = form and form.kind == "line" and (requests[0]["scale"], picked[0]["scale"]) == ("auto", "on")
    return [each | {"scale": "minmax"} for each in picked] if is_a_round_bowl else picked


def _rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """One that suits the middle momentum and all below it. The heavy ball is as safe with more, but swings."""
    if any(each["optimizer"] != "momentum" or each["lr"] == "large" for each in requests):
        return one_rate(requests, picker)
    middle = sorted(each["momentum"] for each in requests)[len(requests) // 2]
    rated = one_rate([each | {"momentum": min(each["momentum"], middle)} for each in requests], picker)
    return [each | {"lr": other["lr"]} for each, other in zip(requests, rated, strict=True)]


def _concluded(run: Descended) -> Descended:
    """Too much momentum is as late as too little, but not for being slow."""
    swings = run.verdict in SLOW and not run.noisy and overshoots(run.path[run.last // 2 :], run.costs[run.last // 2 :])
    return replace(run, called="swings") if swings else run


LESSON = Lesson(
    about=("momentum",),
    outsets=_outsets,
    rates=_rates,
    length=race.LESSON.length,
    columns=lambda setups: has_plain_map(setups[0]),  # on one map, their paths would lie on top of each other
    conclude=lambda runs: [_concluded(run) for run in race.LESSON.conclude(runs)],
)
