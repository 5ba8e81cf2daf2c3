"""A model typed as a formula, whose names are features or else parameters."""

from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

import numpy as np

from gdanim.arrays import Array, Map, Mask
from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.problem.links import Link
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models.base import Form, Model, to_within
from gdanim.fit.problem.scaling import Measure, moments
from gdanim.formula import Formula

SHARES = (1, 0.5, 0.2, 0.01)  # of the way from the optimum, for the parameters that shape the curve
MOST_OFF = 0.6  # of a parameter's own size, so that it keeps its sign


@dataclass(frozen=True, eq=False)
class Typed(Model):
    formula: Formula
    variables: dict[str, int]  # the feature that each name stands for

    scalings = ("off", "whiten")

    @property
    def form(self) -> Form:
        return Form(
            "line" if self.formula.degree_in(self.variables) == 1 == len(self.variables) else "curve",
            formula=self.formula,
        )

    @property
    def smooth(self) -> bool:
        return self.formula.smooth

    @property
    def is_defined_everywhere(self) -> bool:
        return self.formula.takes_any(self.parameters)

    @cached_property
    def enter_linearly(self) -> Mask:
        """The parameters that only stretch and shift the curve."""
        names: list[str] = []
        for name in self.parameters:
            if self.formula.degree_in([*names, name]) <= 1:
                names.append(name)
        return np.isin(self.parameters, names)

    def inputs(self, features: Array) -> Array:
        return np.ascontiguousarray(features.T)

    def outputs(self, w: Array, inputs: Array) -> Array:
        return np.asarray(self.formula(self._values(w, inputs))[0])

    def jacobian(self, w: Array, inputs: Array) -> Array:
        """Indexed by point, parameter and row."""
        h, slopes = self.formula(self._values(w, inputs), self.parameters)
        return np.stack([np.broadcast_to(slopes.get(name, 0.0), h.shape) for name in self.parameters], axis=-2)

    def forward(self, w: Array, inputs: Array) -> tuple[Array, Map]:
        h, slopes = self.formula(self._values(w, inputs), self.parameters)

        def backward(pull: Array) -> Array:
            gradient = np.empty(w.shape)
            for j, name in enumerate(self.parameters):
                gradient[..., j] = _summed(pull, slopes.get(name, np.float64(0)))
            return gradient

        return h, backward

    def hessian(self, w: Array, inputs: Array, loss: Loss, y: Array) -> Array:
        h, jacobian, names = self.outputs(w, inputs), self.jacobian(w, inputs), self.parameters
        pull, curvatures = loss.slope(h, y), self.formula.curvatures(self._values(w, inputs), names)
        bending = np.array([[(pull * curvatures[a, b]).sum() for b in names] for a in names])
        return np.asarray((jacobian * loss.curvature(h, y)) @ jacobian.T + bending)

    def scale(self, features: Array, reach: float) -> Map:
        inputs = self.inputs(features)

        def scale(w: Array) -> Array:
            """But no more than the parameter's own size, where the curve hardly depends on it."""
            pull = np.sqrt(np.square(self.jacobian(w, inputs)).mean(axis=-1))
            return np.asarray(np.clip(np.nan_to_num(reach / pull, nan=1), 1e-150, np.maximum(np.abs(w), 1)))

        return scale

    def start(self, seed: int) -> Array:
        return np.ones(len(self.parameters))

    def wrong_starts(self, features: Array, y: Array, link: Link, best: Array | None) -> list[Array]:
        """Off the data, yet in the optimum's valley: nearer to zero in all parameters, or else wrong in just one."""
        if best is None:
            return []
        scale = self.scale(features, link.reach(y))(best)
        way = np.where(np.abs(best) > 0.1 * scale, np.minimum(scale, MOST_OFF * np.abs(best)), scale / 2)
        way *= np.where(best < 0, 1, -1)
        moves = [way * np.where(self.enter_linearly, 1, share) for share in SHARES]
        one_by_one = np.where(np.eye(len(best)), np.copysign(MOST_OFF * scale, way), SHARES[-1] * way)
        moves += [*one_by_one, *-one_by_one]
        return [self.start(0), *(np.array(list(map(to_within, best + move, np.abs(move) / 2))) for move in moves)]

    def standardised(self, features: Array, measure: Measure = moments) -> NoReturn:
        raise SceneError("scale: a formula has no features to standardise. Use --scale whiten.")

    def _values(self, w: Array, inputs: Array) -> dict[str, Array]:
        stacked = w.ndim > 1  # a single number is far quicker to compute with than a column of one
        values = {name: w[..., j, None] if stacked else w[..., j] for j, name in enumerate(self.parameters)}
        return values | {name: inputs[j] for name, j in self.variables.items()}


def _summed(pull: Array, slope: Array) -> Array:
    """Their product, over the rows. An intercept's slope is one number for all rows."""
    varies_by_row = slope.shape[-1:] == pull.shape[-1:]
    return np.asarray(np.vecdot(pull, slope) if varies_by_row else (pull.sum(-1, keepdims=True) * slope)[..., 0])


def typed(text: str, data: Dataset) -> Typed:
    """Each feature goes by x (x1, x2, … if there are several), or else by its column's name."""
    usual = ["x"] if len(data.x) == 1 else [f"x{j + 1}" for j in range(len(data.x))]
    columns = [column.name for column in data.x]
    formula = Formula(text, [*usual, *columns], parameters=True)
    # Beside x, a name such as `a` is a parameter even if the column has that name too.
    spelling = usual if set(usual) <= set(formula.names) else columns
    variables = {name: j for j, name in enumerate(spelling)}
    parameters = tuple(name for name in formula.names if name not in variables)
    if "y" in parameters:
        raise SceneError("model: y is what the formula predicts, so it cannot stand on the right. Rename it.")
    if not parameters or not set(spelling) <= set(formula.names):
        raise SceneError(
            f"model: a formula needs {' and '.join(usual)} (or {' and '.join(columns)}) and a parameter, as in "
            f"a*exp(-b*{usual[0]}). This has {', '.join(formula.names) or 'no names'}."
        )
    if formula.left in columns and formula.left != data.y.name:
        raise SceneError(f"model: it predicts {formula.left}, but y is {data.y.name}. Give --y {formula.left!r}.")
    # An intercept is a parameter that is only added.
    slopes = formula(dict.fromkeys(formula.names, np.ones(2)), parameters)[1]
    weights = np.array([np.ndim(slopes.get(name, 0.0)) > 0 for name in parameters])
    return Typed(formula.text, parameters, weights, 1, formula, variables)
