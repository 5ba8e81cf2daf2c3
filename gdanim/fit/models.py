"""Models of a table, each a function from the rows to the problem of fitting them."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError, suggest
from gdanim.fit.linear import least_squares, log_loss, spread
from gdanim.fit.objectives import CONVENTIONS, Array, FormulaError
from gdanim.fit.problem import Model, Problem, Rows
from gdanim.formula import Formula

MAX_DEGREE = 15
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def line(data: Dataset, cost: str) -> Problem:
    return least_squares(data, cost, lambda x: x, _feature_names(data))


def polynomial(data: Dataset, cost: str, degree: int) -> Problem:
    if not 1 <= degree <= MAX_DEGREE:
        raise SceneError(f"model: the degree runs from 1 to the limit of {MAX_DEGREE}, not {degree}.")
    if len(data.x) > 1:
        raise SceneError(f"model: poly:{degree} takes one x column, not {len(data.x)}.")
    powers = np.arange(1, degree + 1)
    terms = ("x", *(f"x{power}".translate(SUPERSCRIPTS) for power in powers[1:]))
    return least_squares(data, cost, lambda x: x**powers, terms)


def logistic(data: Dataset, cost: str) -> Problem:
    return log_loss(data, lambda x: x, _feature_names(data))


MODELS: dict[str, Callable[[Dataset, str], Problem]] = {"line": line, "logistic": logistic}


def model_problem(name: str, data: Dataset, cost: str) -> Problem:
    """The problem that a `model` option names."""
    word = name.strip().lower()
    if word in MODELS:
        return replace(MODELS[word](data, cost), name=word)
    if degree := re.fullmatch(r"poly\s*:\s*(-?\d{1,9})", word):
        return replace(polynomial(data, cost, int(degree[1])), name="poly")
    if re.fullmatch(r"[a-z]{3}[\w:.-]*", word):
        raise SceneError(f"model: {name!r} is unknown. {suggest(word, [*MODELS, 'poly:2', 'a*exp(-b*x)'])}")
    return typed_model(data, cost, Formula(name, ["x", *(f"x{j + 1}" for j in range(len(data.x)))], parameters=True))


def typed_model(data: Dataset, cost: str, formula: Formula) -> Problem:
    variables = ["x"] if len(data.x) == 1 else [f"x{j + 1}" for j in range(len(data.x))]
    parameters = tuple(name for name in formula.names if name not in variables)
    if "y" in parameters:
        raise SceneError("model: y is what the formula predicts. Give only the right-hand side, and rename y.")
    if not parameters or not set(variables) <= set(formula.names):
        raise SceneError(
            f"model: a formula needs {' and '.join(variables)} and a parameter, as in "
            f"a*exp(-b*{variables[0]}), whatever the column is called. "
            f"This has {', '.join(formula.names) or 'no names'}."
        )
    y, weight, features = data.y.values, CONVENTIONS[cost], data.features

    def error(x: Array, y: Array, weight: float) -> FormulaError:
        return FormulaError(formula, parameters, dict(zip(variables, x.T, strict=True)), y, weight)

    def predict(w: Array, x: Array) -> Array:
        return error(x, y, 1).evaluate(w, slopes=False)[0]

    def on_rows(rows: Rows, count: int) -> FormulaError:
        return error(features[rows], y[rows], weight(count) * count / len(rows))

    model, reach = Model(data, cost, predict, on_rows), spread(y)

    def scale(w: Array) -> Array:
        """The change that moves the curve by the spread of y, but no more than the parameter's own size."""
        slopes = error(features[model.sample], y, 1).evaluate(w, slopes=True)[1]
        pull = np.array([np.sqrt(np.mean(np.square(slopes[name]))) for name in parameters])
        return np.asarray(np.clip(np.nan_to_num(reach / pull, nan=1), 1e-150, np.maximum(np.abs(w), 1)))

    objective = error(features, y, weight(data.rows))
    return Problem(parameters, objective, np.ones(len(parameters)), scale, model=model, formula=formula.text)


def _feature_names(data: Dataset) -> tuple[str, ...]:
    return ("x",) if len(data.x) == 1 else tuple(f"x{j + 1}".translate(SUBSCRIPTS) for j in range(len(data.x)))
