"""What does momentum do? One rate, so that too little creeps and too much swings."""

from collections.abc import Sequence
from dataclasses import replace

from gdanim.fit.verdict.motion import overshoots
from gdanim.fit.verdict.table import SLOW
from gdanim.lessons.lesson import Lesson, one_rate
from gdanim.lessons.picks.picker import Picker
from gdanim.options.settings import Request
from gdanim.recording.descended import Descended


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


LESSON = Lesson(about=("momentum",), rates=_rates, conclude=lambda runs: [_concluded(run) for run in runs])
