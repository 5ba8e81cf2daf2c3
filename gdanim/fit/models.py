"""Models of a table, each a function from the rows to the problem of fitting them."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdanim.dataset import Dataset
from gdanim.errors import SceneError, suggest
from gdanim.fit.formula import Formula
from gdanim.fit.minima import local_minimum
from gdanim.fit.objectives import CONVENTIONS, Array, FormulaError, LogLoss, SquaredError, sigmoid
from gdanim.fit.problem import Model, Problem, Rows

MAX_DEGREE = 15
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")

Basis = Callable[[Array], Array]  # rows of features -> rows of terms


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
    y = data.y.values

    def in_units(design: Basis, sd: Array) -> Problem:
        signed = np.asfortranarray(design(data.features) * (1 - 2 * y[:, None]))  # by column is much faster
        terms = ("", *_feature_names(data))
        model = Model(
            data, "log-loss", lambda w, x: sigmoid(design(x) @ w), lambda rows, _: LogLoss(signed[rows]), terms
        )
        # The S-curve does its rising within a logit of about four.
        return _linear_problem(model, LogLoss(signed), scale=4 / sd)

    raw, standard = _in_both_units(data, lambda x: x, in_units)
    minimum = local_minimum(standard.objective, standard.start, standard.scale)
    return _with_optimum(raw, standard, minimum, _reduced(data.features))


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
    return typed_model(data, cost, Formula(name))


def least_squares(data: Dataset, cost: str, basis: Basis, terms: tuple[str, ...]) -> Problem:
    """Any model that is an intercept plus a weighted sum of terms.

    The rows are reduced once, by QR, so that a step costs the same for ten rows as for a million. QR of
    the standardised terms keeps the digits that the raw terms or their Gram matrix would lose.
    """
    y, weight = data.y.values, CONVENTIONS[cost]
    reduced = _reduced(basis(data.features), y)
    n = len(terms) + 1
    r, qty, rest = reduced[:n, :n], reduced[:n, n], float(np.square(reduced[n:, n]).sum())

    def in_units(design: Basis, sd: Array) -> Problem:
        def on_rows(rows: Rows, count: int) -> SquaredError:
            x = np.column_stack([column.values[rows] for column in data.x])
            return SquaredError(design(x), y[rows], weight(count) * count / len(rows))

        model = Model(data, cost, lambda w, x: design(x) @ w, on_rows, ("", *terms))
        return _linear_problem(model, SquaredError(r, qty, weight(data.rows), rest), scale=_spread(y) / sd)

    raw, standard = _in_both_units(data, basis, in_units)
    r_raw, factor = standard.from_data(np.eye(n)) @ r.T, np.sqrt(2 * weight(data.rows))
    raw = replace(raw, objective=SquaredError(r_raw.T, qty, weight(data.rows), rest), root=factor * r_raw.T)
    minimum = np.asarray(np.linalg.solve(r, qty), float) if _independent(r) else None
    return _with_optimum(raw, replace(standard, root=factor * r), minimum, r)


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

    model, spread = Model(data, cost, predict, on_rows), _spread(y)

    def scale(w: Array) -> Array:
        """The change that moves the curve by the spread of y, but no more than the parameter's own size."""
        slopes = error(features[model.sample], y, 1).evaluate(w, slopes=True)[1]
        pull = np.array([np.sqrt(np.mean(np.square(slopes[name]))) for name in parameters])
        return np.asarray(np.clip(np.nan_to_num(spread / pull, nan=1), 1e-150, np.maximum(np.abs(w), 1)))

    objective = error(features, y, weight(data.rows))
    return Problem(parameters, objective, np.ones(len(parameters)), scale, model=model, formula=formula.text)


def _feature_names(data: Dataset) -> tuple[str, ...]:
    return ("x",) if len(data.x) == 1 else tuple(f"x{j + 1}".translate(SUBSCRIPTS) for j in range(len(data.x)))


def _spread(y: Array) -> float:
    size = float(np.abs(y).max())
    return float(y.std()) if y.std() > 1e-14 * size else size or 1.0


def _with_ones(terms: Array) -> Array:
    return np.column_stack([np.ones(len(terms)), terms])


def _moments(terms: Array) -> tuple[Array, Array]:
    mean, sd = terms.mean(axis=0), terms.std(axis=0)
    if not np.isfinite(sd).all() or ((sd < 1e-150) & (np.ptp(terms, axis=0) > 0)).any():
        raise SceneError("The x values are too large or too small to compute with. Give them in other units.")
    return mean, np.where(sd > 0, sd, 1)


def _reduced(terms: Array, *y: Array) -> Array:
    """R from the QR of the standardised design. With y beside it, its last column is Qᵀy over the residual."""
    mean, sd = _moments(terms)
    return np.asarray(np.linalg.qr(np.column_stack([_with_ones((terms - mean) / sd), *y]), mode="r"))


def _independent(r: Array) -> bool:
    singular = np.linalg.svd(r, compute_uv=False)
    return len(singular) == r.shape[1] and bool(singular[-1] > 1e-13 * singular[0])


def _linear_problem(model: Model, objective: SquaredError | LogLoss, scale: Array) -> Problem:
    names = tuple(f"w{j}" for j in range(len(scale)))
    return Problem(names, objective, np.zeros(len(scale)), lambda w: scale, model=model)


def _in_both_units(data: Dataset, basis: Basis, in_units: Callable[[Basis, Array], Problem]) -> tuple[Problem, Problem]:
    """The problem on the raw terms and on the standardised ones, given each design and its columns' sd."""
    mean, sd = _moments(basis(data.features))
    to_standard = np.diag([1, *sd])
    to_standard[0, 1:] = mean
    raw = in_units(lambda x: _with_ones(basis(x)), to_standard.diagonal())
    standard = in_units(lambda x: _with_ones((basis(x) - mean) / sd), np.ones(len(sd) + 1))
    return raw, replace(standard, to_standard=to_standard)


def _with_optimum(raw: Problem, standard: Problem, minimum: Array | None, r: Array) -> Problem:
    """Join the two, with the minimum found in standard units or the reason why there is no single one."""
    if minimum is not None and _independent(r):
        standard = replace(standard, minima=(minimum,))
        return replace(raw, minima=(standard.to_data(minimum),), standardised=standard)
    standard = replace(standard, no_optimum="separable" if minimum is None and raw.root is None else "duplicate")
    return replace(raw, no_optimum=standard.no_optimum, standardised=standard)
