"""Options that cannot stand together. In one layer they are refused; a later layer replaces the earlier one's."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gdanim.errors import folded
from gdanim.fit.descent.optimizers import OPTIMIZERS, REPLAY, spelled
from gdanim.fit.problem.models import FAMILIES
from gdanim.options.fields import commas
from gdanim.options.settings import SETTINGS, SWEPT
from gdanim.options.source import READING_OPTIONS, are_values

Layer = dict[str, Any]
OF_ROWS: tuple[str, ...] = ("data", "x", "y", "where", "epochs", "validation", "predict")
OF_ROWS += tuple(name for name in SETTINGS if SETTINGS[name].needs_rows)
OF_STEPS = tuple(name for name in SETTINGS if SETTINGS[name].of != "problem" and name != "scale")
OF_OPTIMIZERS = {name for name in SETTINGS if SETTINGS[name].of == "optimizer"}


class Conflict(NamedTuple):
    """Where `when` holds of the layer that gives `option`, the others cannot stand beside it."""

    option: str
    others: tuple[str, ...]
    reason: str
    when: Callable[[Layer], bool] = lambda layer: True
    also_replaces: tuple[str, ...] = ()  # these may stand beside it, but were chosen for something else


def _optimizers(layer: Layer) -> set[str]:
    return set(map(spelled, commas(layer.get("optimizer", ""))))


def _only_replays(layer: Layer) -> bool:
    """Runs of gdanim's own stand beside a replay only if the optimizers name it, as in replay,gd."""
    return REPLAY not in _optimizers(layer)


def _classifies(layer: Layer) -> bool:
    families = (FAMILIES.get(folded(model).partition(":")[0]) for model in commas(layer["model"]))
    return any(family and family.classes for family in families)


def _finds_its_rate(layer: Layer) -> bool:
    return all(name in OPTIMIZERS and not OPTIMIZERS[name].takes_rate for name in _optimizers(layer))


def _sweeps_a_penalty(layer: Layer) -> bool:
    return folded(layer["sweep"]) in OF_ROWS


CONFLICTS = (
    Conflict("function", OF_ROWS, "a function has no rows", also_replaces=(*READING_OPTIONS, "scale")),
    Conflict("data", ("function",), "a function has no rows"),
    Conflict(
        "replay",
        OF_STEPS,
        "a replay's steps are already taken. To run gdanim's own beside it, give --optimizer replay,gd",
        _only_replays,
        also_replaces=("steps", "scale"),
    ),
    Conflict("replay", ("epochs", "sweep"), "a replay's steps are already taken"),
    Conflict("model", (), "", _classifies, also_replaces=("cost",)),
    Conflict("optimizer", ("lr", "schedule", "clip"), "an exact line search finds its own rate", _finds_its_rate),
    Conflict("steps", ("epochs",), "each of them sets the length"),
    Conflict("epochs", ("steps",), "each of them sets the length"),
    Conflict("every", ("max_frames",), "each of them picks the frames"),
    Conflict("max_frames", ("every",), "each of them picks the frames"),
    Conflict("sweep", ("function",), "a function has no weights to penalise", _sweeps_a_penalty),
    Conflict("sweep", ("every", "max_frames"), "the frames of a sweep are its values"),
)
LISTED_FOR_OPTIMIZERS = ("lr", *OF_OPTIMIZERS, "label", "color")


def refuse_conflicts(given: Layer) -> None:
    for conflict in _raised_by(given):
        if other := next((name for name in conflict.others if name in given), None):
            raise ValueError(f"{conflict.option} and {other} cannot go together: {conflict.reason}.")
    unused = (name for name in (*OF_ROWS, *SETTINGS, "seed") if name in given and name != "y")
    if is_training(given) and (other := next(unused, None)):
        raise ValueError(f"replay and {other} cannot go together without the data or the function of its steps.")


def is_training(layer: Layer) -> bool:
    """Whether its replays are recorded runs or logs, which need no problem of gdanim's."""
    return "replay" in layer and not layer.keys() & {"data", "x", "function"}


def overlay(*layers: Layer) -> Layer:
    """Later layers win, and also replace the earlier options that they conflict with."""
    merged: Layer = {}
    for layer in layers:
        given = {name: value for name, value in layer.items() if value is not None}
        replaced = {name for each in _raised_by(given) for name in (*each.others, *each.also_replaces)}
        replaced |= _outdated(merged, given)
        merged = {name: value for name, value in merged.items() if name not in replaced} | given
    return merged


def _raised_by(layer: Layer) -> list[Conflict]:
    return [conflict for conflict in CONFLICTS if conflict.option in layer and conflict.when(layer)]


def _outdated(earlier: Layer, later: Layer) -> set[str]:
    """Earlier options whose values belong to something that the later layer changes."""
    outdated = set()
    if are_values(later.get("y")):
        outdated |= {"data", "function", *READING_OPTIONS}
    if "data" in later and are_values(earlier.get("y")):
        outdated |= {"x", "y"}
    if set(map(folded, commas(later.get("batch", "")))) == {"all"}:
        outdated.add("shuffle")
    if "optimizer" in later and (names := _optimizers(later)) <= OPTIMIZERS.keys():
        outdated |= OF_OPTIMIZERS - {each for name in names for each in OPTIMIZERS[name].wants}
    if "optimizer" in later and isinstance(earlier.get("optimizer"), list):
        runs = len(commas(later["optimizer"]))
        listed = {name: old for name in LISTED_FOR_OPTIMIZERS if isinstance(old := earlier.get(name), list)}
        outdated |= {name for name, values in listed.items() if len(values) != runs}
    # A new sweep needs a range of its own option, and one value of any that was swept before.
    if "sweep" in later:
        for name in SWEPT.keys() & earlier.keys():
            is_swept, has_several = name == later["sweep"], len(commas(earlier[name])) > 1
            if is_swept != has_several:
                outdated.add(name)
    return outdated
