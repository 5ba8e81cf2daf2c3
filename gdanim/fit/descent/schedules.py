"""A factor on the rate after t of T steps."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdanim.arrays import Array
from gdanim.errors import SceneError, folded, suggest
from gdanim.formula import Formula


@dataclass(frozen=True, eq=False)
class Schedule:
    name: str
    factor: Callable[[Array, int], Array]
    text: str  # the factor, as a book prints it

    def factors(self, total: int) -> Array:
        """For t = 0 to T. No step is taken with the last, so only that one may be undefined."""
        t = np.arange(total + 1.0)
        factors = np.broadcast_to(self.factor(t, max(total, 1)), t.shape)
        if (bad := ~(np.isfinite(factors) & (factors >= 0))[: max(total, 1)]).any():
            step = int(bad.argmax())
            raise SceneError(f"schedule: {self.name} is {factors[step]:g} at t = {step}. It must be a number from 0.")
        return np.where(np.isfinite(factors) & (factors >= 0), factors, np.nan)


def _cosine(share: Array) -> Array:
    return np.asarray((1 + np.cos(np.pi * share)) / 2)


def _step(t: Array, total: int) -> Array:
    return np.select([4 * t >= 3 * total, 2 * t >= total], [0.01, 0.1], 1.0)


def _warmup(t: Array, total: int) -> Array:
    rise = total / 10
    return np.where(t < rise, t / rise, _cosine((t - rise) / (total - rise)))


SCHEDULES = {
    schedule.name: schedule
    for schedule in (
        Schedule("linear", lambda t, total: 1 - t / total, "1 − t/T"),
        Schedule("cosine", lambda t, total: _cosine(t / total), "(1 + cos(πt/T))/2"),
        Schedule("exp", lambda t, total: 0.01 ** (t / total), "0.01^(t/T)"),
        Schedule("step", _step, "1, 0.1, 0.01"),
        Schedule("warmup", _warmup, "min(10t/T, cos)"),
    )
}


def schedule_named(text: str) -> Schedule | None:
    """None for a constant rate."""
    word = folded(text)
    if word == "constant" or word in SCHEDULES:
        return SCHEDULES.get(word)
    if re.fullmatch(r"[a-z][a-z _-]+", word):
        raise SceneError(f"{text!r} is unknown. {suggest(word, ['constant', *SCHEDULES])}")
    formula = Formula(text, ("t", "T"))
    if others := set(formula.names) - {"t", "T"}:
        raise SceneError(f"a formula may use only t and T, and {formula.text!r} has {', '.join(sorted(others))}.")
    return Schedule(formula.text, lambda t, total: formula({"t": t, "T": np.float64(total)})[0], formula.pretty())
