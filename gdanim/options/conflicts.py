"""Options that cannot stand together. In one layer they are refused; a later layer replaces the earlier one's."""

from collections.abc import Mapping
from typing import Any

from gdanim.options.fields import commas
from gdanim.options.source import READING_OPTIONS, are_values

Layer = dict[str, Any]

# An option, those that cannot stand beside it, and why.
CONFLICTS = (
    ("function", ("data", "x", "y", "model", "cost", "batch", "predict"), "a function has no rows"),
    ("replay", ("lr", "start", "optimizer", "momentum", "batch", "scale"), "a replay's steps are already taken"),
    ("every", ("max_frames",), "each of them picks the frames"),
)
# What an option in a later layer takes the place of.
COUNTERPARTS = {
    "every": ("max_frames",),
    "max_frames": ("every",),
    "data": ("function",),
    "function": ("data", "x", "y", *READING_OPTIONS, "model", "cost", "batch", "scale", "predict"),
    "replay": ("lr", "start", "optimizer", "momentum", "batch", "scale", "steps"),
}
PAIRED = ("lr", "momentum", "label")


def refuse_conflicts(given: Mapping[str, Any]) -> None:
    for option, others, reason in CONFLICTS:
        if option in given and (other := next((name for name in others if name in given), None)):
            raise ValueError(f"{option} and {other} cannot go together: {reason}.")
    if str(given.get("model")).strip().lower() == "logistic" and "cost" in given:
        raise ValueError("cost and model logistic cannot go together: it always uses the mean log-loss.")
    if "replay" in given and not given.keys() & {"data", "x", "function"}:
        raise ValueError("replay needs the data or the function that its steps were taken on.")


def overlay(*layers: Layer) -> Layer:
    """Later layers win, and also replace their counterparts."""
    merged: Layer = {}
    for layer in layers:
        given = {name: value for name, value in layer.items() if value is not None}
        replaced = {old for name in given for old in COUNTERPARTS.get(name, ())}
        if are_values(given.get("y")):
            replaced |= {"data", "function", *READING_OPTIONS}
        if "data" in given and are_values(merged.get("y")):
            replaced |= {"x", "y"}
        if given.get("optimizer") and isinstance(
            merged.get("optimizer"), list
        ):  # rates and names that were listed for other optimizers go with them
            runs = len(commas(given["optimizer"]))
            replaced |= {name for name in PAIRED if isinstance(old := merged.get(name), list) and len(old) != runs}
        if str(given.get("model")).lower() == "logistic":
            replaced.add("cost")
        merged = {name: value for name, value in merged.items() if name not in replaced} | given
    return merged
