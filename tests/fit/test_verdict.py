import numpy as np
import pytest
from samples import KINDS, LINE, X, Y, only_run

from gdanim.fit.verdict.table import Verdict

BOWL = LINE | {"scale": "on", "steps": 100}  # its critical rate is 2


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        (BOWL | {"lr": 0.001}, Verdict.TOO_SMALL),
        (BOWL | {"lr": 0.045}, Verdict.NOT_THERE_YET),
        (BOWL | {"lr": 0.5}, Verdict.CONVERGES),
        (BOWL | {"lr": 1.8}, Verdict.OVERSHOOTS),
        (BOWL | {"lr": 2}, Verdict.NEVER_SETTLES),
        (BOWL | {"lr": 2.001}, Verdict.DIVERGES),
        (BOWL | {"lr": 1e6}, Verdict.DIVERGES),
        (BOWL | {"lr": 4, "optimizer": "momentum"}, Verdict.DIVERGES),
        (BOWL | {"lr": 0.2, "batch": 2}, Verdict.HOVERS),
        (LINE | {"lr": 0.1, "optimizer": "rmsprop", "steps": 2000}, Verdict.HOVERS),
        ({"x": 100 * X, "y": Y, "scale": "off", "steps": 300}, Verdict.CRAWLS),
        ({"x": X, "y": 2 * X}, Verdict.CONVERGES),
        ({"x": np.column_stack([X, 2 * X]), "y": Y}, Verdict.CONVERGES),
        ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1], "model": "logistic"}, Verdict.NEVER_ARRIVES),
        (KINDS["s-curve"] | {"lr": 100, "steps": 200}, Verdict.NEVER_SETTLES),
        ({"function": "saddle", "start": (1, 0), "lr": 0.1, "steps": 200}, Verdict.STALLS),
        ({"function": "saddle", "lr": 0.1, "steps": 200}, Verdict.RUNS_DOWNHILL),
        ({"function": "cos(x)", "start": 0, "lr": 0.1, "steps": 20}, Verdict.STALLS),
        ({"function": "x^3", "start": 1, "lr": 0.1, "steps": 9000}, Verdict.STALLS),
        ({"function": "exp(-x)", "start": 50, "lr": 1, "steps": 100}, Verdict.STALLS),
        ({"function": "1 + exp(-x) + y^2", "start": (40, 1), "lr": 0.3, "steps": 100}, Verdict.STALLS),
        ({"function": "x^4", "start": 1, "lr": 0.25, "steps": 5}, Verdict.CONVERGES),
        ({"function": "x^4", "start": 2, "steps": 1, "optimizer": "adagrad", "lr": 1.9999}, Verdict.CONVERGES),
        ({"function": "abs(x)", "start": 1.03, "lr": 0.1, "steps": 100}, Verdict.HOVERS),
        ({"function": "(x - 2020)^2", "start": 2018, "lr": 0.01, "steps": 10}, Verdict.TOO_SMALL),
        ({"function": "(x - 2020)^2", "start": 2018}, Verdict.CONVERGES),
        ({"function": "x^2 + 1e12"}, Verdict.CONVERGES),
        ({"function": "x^2 + y^2", "lr": 1, "steps": 4}, Verdict.NEVER_SETTLES),
        ({"function": "saddle", "start": (1, 0)}, Verdict.STALLS),
        ({"x": 100 * X, "y": Y, "model": "a*exp(-b*x) + c", "lr": 0.5, "steps": 200}, Verdict.STALLS),
        ({"x": 4 * X, "y": np.exp(2 * X), "model": "a*exp(b*x)", "lr": 1e-12, "steps": 500}, Verdict.TOO_SMALL),
        ({"function": "x^2", "start": 10, "lr": 0.2, "steps": 10}, Verdict.CONVERGES),
        ({"function": "x^2 + y^2/2", "start": (0, 5), "lr": 1.2, "steps": 5}, Verdict.CONVERGES),
        ({"function": "abs(x)", "start": 1, "lr": 0.1, "steps": 40}, Verdict.HOVERS),
        ({"function": "double-well", "start": 2, "lr": 0.05, "steps": 100}, Verdict.LOCAL_MINIMUM),
        ({"function": "double-well", "start": -2, "lr": 0.05, "steps": 100}, Verdict.CONVERGES),
        ({"function": "x^2", "start": 5, "lr": 1.2, "schedule": "linear", "steps": 40}, Verdict.OVERSHOOTS),
        ({"function": "x^2", "start": 5, "lr": 0.1, "noise": 1, "steps": 100}, Verdict.HOVERS),
        ({"function": "x^2/2", "start": 1, "lr": 3.7, "optimizer": "momentum", "steps": 9}, Verdict.NOT_THERE_YET),
        ({"function": "x^2/2", "start": 1, "lr": 1.37, "optimizer": "nesterov", "steps": 3}, Verdict.DIVERGES),
        ({"function": "x^2", "start": 5, "lr": 0.1, "schedule": "linear", "steps": 20}, Verdict.STALLS),
        (LINE | {"schedule": "0.9^t"}, Verdict.STALLS),
        ({"function": "10x^2", "start": 5, "lr": 0.01, "schedule": "0.99^t", "steps": 8}, Verdict.NOT_THERE_YET),
        ({"function": "abs(x)", "start": 5.03, "lr": 0.2, "steps": 15}, Verdict.NOT_THERE_YET),  # it hovers later
        ({"function": "rastrigin", "start": (2.01, 0.85), "lr": 0.015, "steps": 20}, Verdict.NEVER_SETTLES),
        ({"function": "himmelblau", "optimizer": "newton"}, Verdict.STALLS),
        # A two-cycle between ±w on |x| costs w, and is high if that is over half of the start's cost.
        ({"function": "abs(x)", "start": 1, "lr": 0.9, "steps": 40}, Verdict.HOVERS),
        ({"function": "abs(x)", "start": 1, "lr": 1.1, "steps": 40}, Verdict.NEVER_SETTLES),
        ({"function": "ravine", "lr": 1.01, "steps": 20}, Verdict.DIVERGES),
        ({"function": "sqrt(x)", "start": 1, "lr": 1, "steps": 10}, Verdict.LEAVES_DOMAIN),
    ],
)
def test_verdicts(options, verdict):
    assert only_run(**options).verdict is verdict


@pytest.mark.parametrize("start", [(1, 1), (-1, 2), (-2, -2), (2, -2)])
def test_any_of_himmelblaus_minima_is_convergence(start):
    run = only_run(function="himmelblau", start=start, lr=0.005, steps=300)
    assert run.status == "converged"
    assert np.array_equal(np.sign(run.path[-1]), np.sign(start))


@pytest.mark.parametrize(("error", "status"), [(0.0009, "converged"), (0.0011, "unfinished")])
def test_converged_means_within_a_tenth_of_a_percent(error, status):
    start = np.polyfit(X, Y, 1)[::-1] * [1 + error, 1]
    assert only_run(**LINE, start=start, lr=1e-12, steps=1).status == status
