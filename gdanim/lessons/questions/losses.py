"""What does the loss change? The fits that each ends at, on one plot."""

from functools import partial
from math import inf

from gdanim.lessons.lesson import Lesson, own_rates
from gdanim.lessons.picks.length import enough_steps

LESSON = Lesson(
    about=("cost",),
    rates=own_rates,
    length=partial(enough_steps, patience=inf),
    panels=lambda setups: ("fit",),  # different losses do not compare
    about_ends=True,
)
