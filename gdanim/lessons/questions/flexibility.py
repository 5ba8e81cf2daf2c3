"""How flexible should the model be? Each has its own plot, and the held-out rows decide."""

from collections.abc import Sequence
from functools import partial
from math import inf

from gdanim.fit.descent.setup import Setup
from gdanim.lessons.held_out import compared
from gdanim.lessons.lesson import Lesson, has_a_weight_each, has_plain_map, one_rate, own_rates
from gdanim.lessons.picks.length import enough_steps
from gdanim.lessons.picks.picker import Picker
from gdanim.options.settings import Request


def _rates(requests: Sequence[Request], picker: Picker) -> list[Request]:
    """Paths on one map share a rate. Where only the ends count, a strong penalty must not hold the others back."""
    is_a_map = _is_a_map([picker.problems.setup(each) for each in requests])
    return (one_rate if is_a_map else own_rates)(requests, picker)


def _is_about_weights(setups: Sequence[Setup]) -> bool:
    """A penalty on several features shows in where their weights end, and not in any curve."""
    one_model = len({setup.settings["model"] for setup in setups}) == 1
    if setups[0].settings["cost"] == "hinge":  # there it shows in the width of the margin
        return False
    return one_model and has_a_weight_each(setups[0])


def _is_a_map(setups: Sequence[Setup]) -> bool:
    return _is_about_weights(setups) and all(map(has_plain_map, setups))


def _question(setups: Sequence[Setup]) -> str:
    def differ(name: str) -> bool:
        return len({setup.settings[name] for setup in setups}) > 1

    if differ("model"):  # only held-out rows can say how flexible it should be
        is_about_losses = differ("cost") and len({len(setup.start) for setup in setups}) == 1
        return "model" if setups[0].problem.validation and not is_about_losses else "models"
    return "l1" if not differ("l2") else "ridge or lasso" if differ("l1") else "l2"


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    """Costs are drawn only beside held-out ones. By its training cost alone, a model that overfits would win."""
    if _is_a_map(setups):
        panels = "contour", "cost"
    else:
        panels = "coefficients" if _is_about_weights(setups) else "fit", "scores"
    return panels if setups[0].problem.validation else panels[:1]


LESSON = Lesson(
    about=("model", "l2", "l1"),
    question=_question,
    rates=_rates,
    length=partial(enough_steps, patience=inf),  # the point is where each ends
    panels=_panels,
    columns=lambda setups: not _is_a_map(setups),
    colours=lambda setups: "outcome" if setups[0].problem.validation else "rising",
    about_ends=True,
    conclude=compared,
)
