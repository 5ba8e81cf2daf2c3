"""Every model with every loss, penalty and optimizer, against the definitions and finite differences."""

from itertools import product

import numpy as np
import pytest
from fit import reference
from pytest import approx
from samples import CLASSES, WORDS, X2, Y, only_run

from gdanim import Scene
from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.optimizers import OPTIMIZERS
from gdanim.fit.problem.losses import LOSSES

THREE = np.unique(WORDS, return_inverse=True)[1]
RELU = lambda z: np.maximum(z, 0)  # noqa: E731
MODELS = {
    ("line", "number"): reference.linear(1),
    ("poly:2", "number"): reference.linear(2),
    ("a*x1 + exp(b*x2) + c", "number"): reference.formula(),
    ("net:3", "number"): reference.network([2, 3, 1], np.tanh),
    ("net:3:2:relu", "number"): reference.network([2, 3, 2, 1], RELU),
    ("logistic:2", "two"): reference.linear(2),
    ("logistic", "three"): reference.linear(1, heads=3),
    ("net:2:sigmoid", "two"): reference.network([2, 2, 1], lambda z: 1 / (1 + np.exp(-z))),
    ("net:2", "three"): reference.network([2, 2, 3], np.tanh),
}
TARGETS = {"number": (Y, Y), "two": (CLASSES, CLASSES), "three": (WORDS, THREE)}
PROBLEMS = [
    pytest.param(model, target, loss, l2, l1, id=f"{model}-{target}-{loss}-{l2}-{l1}")
    for (model, target), loss, (l2, l1) in product(MODELS, reference.LOSSES, [(0, 0), (0.3, 0), (0.1, 0.2)])
    if (loss is None) == (target != "number")
] + [
    pytest.param(model, "two", loss, l2, 0, id=f"{model}-two-{loss}-{l2}")
    for model, loss, l2 in product(["logistic:2", "net:2:sigmoid"], reference.OF_TWO_CLASSES, [0, 0.3])
    if not (loss == "perceptron" and l2)
]


def test_every_loss_has_a_reference():
    assert set(LOSSES) <= {str(name).partition(":")[0] for name in reference.LOSSES | reference.OF_TWO_CLASSES}


def posed(model, target, loss, l2, l1):
    """The options, the cost over some rows by its definition, and the l1 strength on each parameter."""
    (outputs, weights), (typed, y) = MODELS[model, target], TARGETS[target]

    def cost(w, rows=slice(None)):
        penalty = l2 / 2 * np.sum(w[weights] ** 2) + l1 * np.sum(np.abs(w[weights]))
        losses = reference.LOSSES | (reference.OF_TWO_CLASSES if target == "two" else {})
        return losses[loss](outputs(w, X2[rows]), y[rows]) + penalty

    start = np.random.RandomState(1).uniform(0.2, 0.8, len(weights))
    return {"x": X2, "y": typed, "model": model, "cost": loss, "l2": l2, "l1": l1, "start": start}, cost, l1 * weights


@pytest.mark.parametrize(("model", "target", "loss", "l2", "l1"), PROBLEMS)
def test_every_optimizer_follows_its_rule(model, target, loss, l2, l1):
    options, cost, lasso = posed(model, target, loss, l2, l1)
    start, kinked = options["start"], l1 or loss in ("mae", "hinge", "perceptron") or "relu" in model
    names = [name for name in OPTIMIZERS if not (name == "newton" and kinked)]
    names = [name for name in names if not (loss == "perceptron" and OPTIMIZERS[name].searches)]
    rates = [2 if name == "backtracking" else 0.002 for name in names]
    scenes = (Scene(**options, optimizer=names[part], lr=rates[part], steps=0) for part in (slice(6), slice(6, None)))
    runs = [run for scene in scenes for run in scene.record().runs]
    for optimizer, lr, setup in zip(names, rates, (run.setup for run in runs), strict=True):
        path = Descent(setup).until(3).path
        if optimizer in ("line-search", "cg"):
            along = [cost(start + share * (path[1] - start)) for share in (0.999, 1, 1.001)]
            assert along[1] <= min(along) + 1e-12, "it stops at the bottom of its line"
        elif optimizer == "newton":
            assert setup.problem.hessian(start) == approx(
                reference.slopes(lambda w: reference.slopes(cost, w, 1e-4), start, 1e-4), rel=1e-4, abs=1e-4
            )
            step = (start - path[1]) / lr
            assert setup.problem.hessian(start) @ step == approx(reference.slopes(cost, start), rel=1e-4, abs=1e-5)
        else:
            assert path[3] == approx(reference.descend(optimizer, cost, start, lr, 3, lasso=lasso), abs=1e-6), optimizer


@pytest.mark.parametrize(("model", "target", "loss", "l2", "l1"), PROBLEMS[1::2])
def test_a_batch_of_the_training_rows_has_its_own_gradient_and_the_whole_penalty(model, target, loss, l2, l1):
    options, cost, _ = posed(model, target, loss, l2, l1)
    run = only_run(**options, optimizer="momentum", lr=1e-3, batch=5, validation=0.25, seed=3, steps=0)
    held_out, state = np.random.RandomState(3).permutation(24)[:6], run.state_at(0)
    training = np.setdiff1d(np.arange(24), held_out)
    assert len(state.rows) == 5
    assert set(state.rows) < set(training)
    assert state.gradient == approx(reference.slopes(lambda w: cost(w, state.rows), state.w), abs=1e-6)
    assert state.cost == approx(cost(state.w, training))
    assert state.validation == approx(posed(model, target, loss, 0, 0)[1](state.w, held_out))


@pytest.mark.parametrize("scale", ["on", "whiten", "minmax"])
@pytest.mark.parametrize(("model", "target"), [key for key in MODELS if "x1" not in key[0]])
def test_a_scaled_run_reports_the_cost_and_the_gradient_in_data_units(model, target, scale):
    options, cost, _ = posed(model, target, "mse" if target == "number" else None, 0, 0)
    frame = Scene(**options, scale=scale, lr=0.01, steps=2).record().to_dict()["runs"][0]["frames"][-1]
    w = np.array(frame["params"])
    assert frame["cost"] == approx(cost(w))
    assert frame["gradient"] == approx(reference.slopes(cost, w), rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(
    ("optimizer", "settings"),
    [
        ("momentum", {"momentum": 0.4}),
        ("nesterov", {"momentum": 0.4}),
        ("adam", {"momentum": 0.4, "beta2": 0.5}),
        ("rmsprop", {"beta2": 0.5}),
        ("adadelta", {"beta2": 0.5}),
    ],
)
def test_momentum_and_beta2_are_used(optimizer, settings):
    options, cost, _ = posed("line", "number", "mse", 0, 0)
    beta, beta2 = settings.get("momentum", 0.9), settings.get("beta2")
    run = only_run(**options, **settings, optimizer=optimizer, lr=0.05, steps=8)
    assert run.params[-1] == approx(reference.descend(optimizer, cost, options["start"], 0.05, 8, beta, beta2))
