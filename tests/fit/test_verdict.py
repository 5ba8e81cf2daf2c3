import numpy as np
import pytest
from samples import KINDS, LINE, X, Y, only_run

from gdanim.fit.verdict import Outcome

BOWL = LINE | {"scale": "on", "steps": 100}  # its critical rate is 2


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        (BOWL | {"lr": 0.001}, Outcome.TOO_SMALL),
        (BOWL | {"lr": 0.05}, Outcome.ON_ITS_WAY),
        (BOWL | {"lr": 0.5}, Outcome.CONVERGES),
        (BOWL | {"lr": 1.8}, Outcome.OVERSHOOTS),
        (BOWL | {"lr": 2}, Outcome.BOUNCES),
        (BOWL | {"lr": 2.001}, Outcome.DIVERGES),
        (BOWL | {"lr": 1e6}, Outcome.DIVERGES),
        (BOWL | {"lr": 4, "optimizer": "momentum"}, Outcome.DIVERGES),
        (BOWL | {"lr": 0.2, "batch": 2}, Outcome.HOVERS),
        (BOWL | {"lr": 0.1, "optimizer": "rmsprop", "steps": 2000}, Outcome.HOVERS),
        ({"x": 100 * X, "y": Y, "scale": "off", "steps": 300}, Outcome.CRAWLS),
        ({"x": X, "y": 2 * X}, Outcome.CONVERGES),
        ({"x": np.column_stack([X, 2 * X]), "y": Y}, Outcome.CONVERGES),
        ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1], "model": "logistic"}, Outcome.NO_OPTIMUM),
        (KINDS["s-curve"] | {"lr": 100, "steps": 200}, Outcome.BOUNCES),
        ({"function": "saddle", "start": (1, 0), "lr": 0.1, "steps": 200}, Outcome.STALLS),
        ({"function": "saddle", "lr": 0.1, "steps": 200}, Outcome.ESCAPES),
        ({"function": "cos(x)", "start": 0, "lr": 0.1, "steps": 20}, Outcome.STALLS),
        ({"function": "x^3", "start": 1, "lr": 0.1, "steps": 9000}, Outcome.ON_ITS_WAY),
        ({"function": "exp(-x)", "start": 50, "lr": 1, "steps": 100}, Outcome.ON_ITS_WAY),
        ({"function": "1 + exp(-x) + y^2", "start": (40, 1), "lr": 0.3, "steps": 100}, Outcome.STALLS),
        ({"function": "x^4", "start": 1, "lr": 0.25, "steps": 5}, Outcome.CONVERGES),
        ({"function": "x^4", "start": 2, "steps": 1, "optimizer": "adagrad", "lr": 1.9999}, Outcome.CONVERGES),
        ({"function": "abs(x)", "start": 1.03, "lr": 0.1, "steps": 100}, Outcome.HOVERS),
        ({"function": "(x - 2020)^2", "start": 2018, "lr": 0.01, "steps": 10}, Outcome.TOO_SMALL),
        ({"function": "(x - 2020)^2", "start": 2018}, Outcome.CONVERGES),
        ({"function": "x^2 + 1e12"}, Outcome.CONVERGES),
        ({"function": "x^2 + y^2", "lr": 1, "steps": 4}, Outcome.BOUNCES),
        ({"function": "saddle", "start": (1, 0)}, Outcome.STALLS),
        ({"x": 100 * X, "y": Y, "model": "a*exp(-b*x) + c", "lr": 0.5, "steps": 200}, Outcome.STALLS),
        ({"x": 4 * X, "y": np.exp(2 * X), "model": "a*exp(b*x)", "lr": 1e-12, "steps": 500}, Outcome.ON_ITS_WAY),
        ({"function": "(x - 1)^2", "start": 5000, "lr": 0.1, "steps": 32}, Outcome.ON_ITS_WAY),
        ({"function": "ravine", "lr": 1.01, "steps": 20}, Outcome.DIVERGES),
        ({"function": "sqrt(x)", "start": 1, "lr": 1, "steps": 10}, Outcome.LEAVES_DOMAIN),
    ],
)
def test_outcomes(options, outcome):
    assert only_run(**options).outcome is outcome


@pytest.mark.parametrize("start", [(1, 1), (-1, 2), (-2, -2), (2, -2)])
def test_any_of_himmelblaus_minima_is_convergence(start):
    run = only_run(function="himmelblau", start=start, lr=0.005, steps=300)
    assert run.outcome.status == "converged"
    assert np.array_equal(np.sign(run.path[-1]), np.sign(start))


@pytest.mark.parametrize(("error", "status"), [(0.0009, "converged"), (0.0011, "unfinished")])
def test_converged_means_within_a_tenth_of_a_percent(error, status):
    start = np.polyfit(X, Y, 1)[::-1] * [1 + error, 1]
    assert only_run(**LINE, start=start, lr=1e-12, steps=1).outcome.status == status
