"""Models that are an intercept plus a weighted sum of terms, each posed on raw and on standardised terms."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit.objectives import CONVENTIONS, Array, LogLoss, Objective, SquaredError, sigmoid
from gdanim.fit.problem import Model, Problem, Rows

Basis = Callable[[Array], Array]  # rows of features -> rows of terms

RANK_TOLERANCE = 1e-13
LOGIT_SCALE = 4  # the S-curve does its rising within about this much


class Terms:
    """The terms that a basis makes of a table, and their standardisation."""

    def __init__(self, data: Dataset, basis: Basis) -> None:
        self.data, self.basis = data, basis
        values = basis(data.features)
        self.mean, sd = values.mean(axis=0), values.std(axis=0)
        if not np.isfinite(sd).all() or ((sd < 1e-150) & (np.ptp(values, axis=0) > 0)).any():
            raise SceneError("The x values are too large or too small to compute with. Give them in other units.")
        self.sd = np.where(sd > 0, sd, 1)
        self.to_standard = np.diag([1, *self.sd])
        self.to_standard[0, 1:] = self.mean

    def design(self, features: Array, scaled: bool) -> Array:
        values = (self.basis(features) - self.mean) / self.sd if scaled else self.basis(features)
        return np.column_stack([np.ones(len(values)), values])

    def reduced(self, *y: Array) -> Array:
        """R from the QR of the standardised design. With y beside it, its last column is Qᵀy over the residual."""
        return np.asarray(np.linalg.qr(np.column_stack([self.design(self.data.features, True), *y]), mode="r"))

    def problem(self, scaled: bool, model: Model, objective: Objective, reach: float) -> Problem:
        """`reach` is the change in the weighted sum that matters."""
        count = len(self.to_standard)
        scale = reach / (np.ones(count) if scaled else self.to_standard.diagonal())
        return Problem(
            parameters=tuple(f"w{j}" for j in range(count)),
            objective=objective,
            start=np.zeros(count),
            scale=lambda w: scale,
            model=model,
            to_standard=self.to_standard if scaled else None,
        )


def least_squares(data: Dataset, cost: str, basis: Basis, names: tuple[str, ...]) -> Problem:
    """The rows are reduced once, by QR, so that a step costs the same for ten rows as for a million.

    QR of the standardised terms keeps the digits that the raw terms or their Gram matrix would lose.
    """
    terms, y, weight = Terms(data, basis), data.y.values, CONVENTIONS[cost]
    reduced, n = terms.reduced(y), len(names) + 1
    r, qty, rest = reduced[:n, :n], reduced[:n, n], float(np.square(reduced[n:, n]).sum())

    def posed(scaled: bool) -> Problem:
        def on_rows(rows: Rows, count: int) -> SquaredError:
            features = np.column_stack([column.values[rows] for column in data.x])
            return SquaredError(terms.design(features, scaled), y[rows], weight(count) * count / len(rows))

        a = r if scaled else r @ terms.to_standard
        model = Model(data, cost, lambda w, x: terms.design(x, scaled) @ w, on_rows, ("", *names))
        problem = terms.problem(scaled, model, SquaredError(a, qty, weight(data.rows), rest), spread(y))
        return replace(problem, root=np.sqrt(2 * weight(data.rows)) * a)

    if not _independent(r):
        return _joined(posed(False), replace(posed(True), no_optimum="duplicate"))
    return _joined(posed(False), replace(posed(True), minima=(np.asarray(np.linalg.solve(r, qty), float),)))


def log_loss(data: Dataset, basis: Basis, names: tuple[str, ...]) -> Problem:
    terms, signs = Terms(data, basis), 1 - 2 * data.y.values[:, None]

    def posed(scaled: bool) -> Problem:
        def predict(w: Array, features: Array) -> Array:
            return sigmoid(terms.design(features, scaled) @ w)

        signed = np.asfortranarray(signs * terms.design(data.features, scaled))  # by column is much faster
        model = Model(data, "log-loss", predict, lambda rows, _: LogLoss(signed[rows]), ("", *names))
        return terms.problem(scaled, model, LogLoss(signed), LOGIT_SCALE)

    standard = posed(True)
    if (minimum := _logistic_minimum(LogLoss(signs * terms.design(data.features, True)))) is None:
        return _joined(posed(False), replace(standard, no_optimum="separable"))
    if not _independent(terms.reduced()):
        return _joined(posed(False), replace(standard, no_optimum="duplicate"))
    return _joined(posed(False), replace(standard, minima=(minimum,)))


def _logistic_minimum(loss: LogLoss) -> Array | None:
    """Newton's method, as reweighted least squares. None if the classes are separable.

    Then the logits grow at every step, for ever or until the rows that tell a direction have no weight left.
    """
    a, w = loss.signed, np.zeros(loss.signed.shape[1])
    singular = np.linalg.svd(a, compute_uv=False)
    weakest = int((singular > RANK_TOLERANCE * singular[0]).sum()) - 1
    for _ in range(100):
        z = a @ w
        weighted, pull = a / (2 * np.cosh(z / 2))[:, None], np.exp(np.minimum(z / 2, 300))
        step, _, _, left = np.linalg.lstsq(weighted, -pull, rcond=RANK_TOLERANCE)
        if left[weakest] / left[0] <= 1e-7 * singular[weakest] / singular[0]:  # its square is rounding
            return None
        if (np.abs(a @ step) <= 1e-6 * (1 + np.abs(z))).all():
            return np.asarray(w + step)
        highest = loss.cost(w) * (1 + 1e-12)
        w = next((lower for half in range(60) if loss.cost(lower := w + step / 2**half) <= highest), w)
    return None


def spread(y: Array) -> float:
    """The standard deviation or, of a constant, its size."""
    size = float(np.abs(y).max())
    return float(y.std()) if y.std() > 1e-14 * size else size or 1.0


def _independent(r: Array) -> bool:
    singular = np.linalg.svd(r, compute_uv=False)
    return len(singular) == r.shape[1] and bool(singular[-1] > RANK_TOLERANCE * singular[0])


def _joined(raw: Problem, standard: Problem) -> Problem:
    """The raw problem, with what was found out on the standardised one."""
    minima = tuple(map(standard.to_data, standard.minima))
    return replace(raw, minima=minima, no_optimum=standard.no_optimum, standardised=standard)
