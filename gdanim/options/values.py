"""Checks of the settings that take more than a plain number or a word."""

import math
from collections.abc import Mapping, Sequence
from inspect import signature
from typing import Any

import numpy as np

from gdanim.errors import folded, suggest
from gdanim.fit.descent.optimizers import OPTIMIZERS, REPLAY, Generator, spelled
from gdanim.fit.descent.schedules import schedule_named
from gdanim.fit.problem.losses import loss_named
from gdanim.fit.problem.scaling import SCALINGS
from gdanim.options.fields import OneOf, commas, several

RATE_WORDS = ("small", "good", "large")
Start = Sequence[float] | Mapping[str, float]


def _number(value: Any) -> float:
    """NaN for what is not a number that can be computed with."""
    try:
        return math.nan if isinstance(value, bool) or math.isinf(number := float(value)) else number
    except (TypeError, ValueError, OverflowError):
        return math.nan


def rate(value: Any) -> float | str:
    if isinstance(value, str) and value.isalpha():
        if folded(value) not in RATE_WORDS:
            raise ValueError(f"{value!r} is neither a number nor a known word. {suggest(value, RATE_WORDS)}")
        return folded(value)
    if not _number(value) > 0:
        raise ValueError(f"must be a number above zero, not {value!r:.40}.")
    return float(value)


def starts(value: Any) -> Any:
    """One start or several. Text is one start with commas."""
    values = (value,) if isinstance(value, Mapping) else several(value)
    return values if isinstance(values[0], str | Mapping) or np.ndim(values[0]) else (values,)


def start(value: Any) -> Start:
    """Numbers in the order of the parameters, or by name, as in w=3,b=10."""
    items = [f"{name}={each}" for name, each in value.items()] if isinstance(value, Mapping) else commas(value)
    pairs = [str(item).rpartition("=") for item in items]
    names, numbers = [name.strip() for name, _, _ in pairs], tuple(_number(number) for _, _, number in pairs)
    if wrong := [item for item, number in zip(items, numbers, strict=True) if math.isnan(number)]:
        raise ValueError(f"must be numbers, such as 0,1.5 or w=3,b=10, not {wrong[0]!r:.40}.")
    if any(names) and (not all(names) or len(set(names)) < len(names)):
        raise ValueError("name every value once, as in w=3,b=10, or name none.")
    return dict(zip(names, numbers, strict=True)) if any(names) else numbers


def optimizer(value: Any) -> str | Generator:
    if not callable(value):
        return OneOf([*OPTIMIZERS, REPLAY])(spelled(value))
    try:
        signature(value).bind_partial("grad", "w", "lr")
        extras = list(signature(value).parameters.values())[3:]
    except (TypeError, ValueError):
        raise ValueError("your own must be a generator that takes (grad, w, lr).") from None
    named = (each for each in extras if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
    if unknown := [each.name for each in named if each.default is each.empty and each.name not in ("cost", "hessian")]:
        raise ValueError(f"your own takes (grad, w, lr), and perhaps cost and hessian. Give {unknown[0]} a default.")
    generator: Generator = value
    return generator


def batch(value: Any) -> int | str:
    if folded(value) == "all":
        return "all"
    if not str(value).isdecimal() or int(value) < 1:
        raise ValueError(f"must be a number of rows from 1, or 'all', not {value!r}.")
    return int(value)


def scale(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else OneOf(("auto", *SCALINGS, "minmax"))(value)


def schedule(value: Any) -> str:
    schedule = schedule_named(str(value))
    return schedule.name if schedule else "constant"


def cost(value: Any) -> str:
    return loss_named(str(value)).name
