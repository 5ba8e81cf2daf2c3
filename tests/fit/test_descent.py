from functools import partial
from itertools import product

import numpy as np
import pytest
from pytest import approx
from samples import KINDS, LINE, X, Y, only_run

from gdanim import Scene, SceneError
from gdanim.fit.descent.optimizers import OPTIMIZERS
from gdanim.fit.verdict.table import ARRIVED, Verdict

ON_A_PEAK = ("named", "newton")  # Newton seeks level ground, and finds the peak of Himmelblau's function
DESIGN = np.column_stack([np.ones(24), X])


def test_plain_descent_follows_the_closed_form():
    hessian, optimum = DESIGN.T @ DESIGN / 24, np.polyfit(X, Y, 1)[::-1]
    run = only_run(**LINE, lr=0.1, start=(4, -1), steps=50)
    for step in (0, 1, 2, 50):
        shrink = np.linalg.matrix_power(np.eye(2) - 0.1 * hessian, step)
        assert run.params[step] == approx(optimum + shrink @ ([4, -1] - optimum), rel=1e-11)
    assert run.setup.critical_lr == approx(2 / np.linalg.eigvalsh(hessian)[-1])


def test_a_scaled_run_reports_data_units():
    z = np.array([4 - X.mean(), -X.std()])
    design = np.column_stack([np.ones(24), (X - X.mean()) / X.std()])
    z -= 0.3 * design.T @ (design @ z - Y) / 24
    w = np.array([z[0] - z[1] * X.mean() / X.std(), z[1] / X.std()])
    start, step = Scene(**LINE, lr=0.3, start=(4, -1), scale="on", steps=1).record().to_dict()["runs"][0]["frames"]
    assert start["params"] == [4, -1]
    assert step["params"] == approx(w)
    assert step["gradient"] == approx(DESIGN.T @ (DESIGN @ w - Y) / 24)


# Two steps on x², from 1 at a rate of 0.1, worked by hand from the published rules.
BY_HAND = {
    "gd": [0.8, 0.64],
    "momentum": [0.8, 0.8 - 0.1 * (0.9 * 2 + 1.6)],
    "nesterov": [0.62, 0.62 - 0.1 * (1.24 + 0.9 * (1.8 + 1.24))],
    "adagrad": [0.9, 0.9 - 0.1 * 1.8 / (4 + 1.8**2) ** 0.5],
    "rmsprop": [0, 0],
    "adam": [0.9, 0.9 - 0.1 * ((0.18 + 0.18) / 0.19) / ((0.003996 + 0.00324) / 0.001999) ** 0.5],
}


@pytest.mark.parametrize("optimizer", BY_HAND)
def test_first_steps(optimizer):
    run = only_run(function="x^2", start=1, lr=0.1, optimizer=optimizer, steps=2)
    assert run.path[1:, 0] == approx(BY_HAND[optimizer], abs=1e-7)


def test_rmsprop_forgets_at_one_percent_a_step():
    run = only_run(function="3*x", start=0, lr=0.1, optimizer="rmsprop", steps=20)
    assert -np.diff(run.path[:, 0]) == approx(0.1 / np.sqrt(1 - 0.99 ** np.arange(1, 21)))


@pytest.mark.parametrize(("kind", "optimizer"), [pair for pair in product(KINDS, OPTIMIZERS) if pair != ON_A_PEAK])
def test_every_optimizer_gets_to_the_bottom_of_every_kind_of_problem(kind, optimizer):
    run = only_run(**KINDS[kind], optimizer=optimizer)
    floor = run.problem.objective.cost(run.minimum)
    assert run.verdict in (*ARRIVED, Verdict.HOVERS)
    assert run.costs[-1] - floor < 0.01 * (run.costs[0] - floor)


def test_a_batch_step_uses_its_own_rows_and_an_epoch_uses_each_once():
    run = only_run(**LINE, batch=10, lr=0.05, steps=6)
    batches = [run.setup.rows(step) for step in range(6)]
    assert sorted(np.concatenate(batches[:3])) == sorted(np.concatenate(batches[3:])) == list(range(24))
    assert not np.array_equal(batches[0], batches[3])
    for step, rows in enumerate(batches):
        gradient = DESIGN[rows].T @ (DESIGN[rows] @ run.path[step] - Y[rows]) / len(rows)
        assert run.path[step + 1] == approx(run.path[step] - 0.05 * gradient)
    assert run.costs[-1] == approx(np.mean((DESIGN @ run.path[-1] - Y) ** 2) / 2)


def test_the_seed_decides_the_batches():
    paths = [only_run(**LINE, batch=4, lr=0.05, steps=5, seed=seed).path for seed in (0, 0, 1)]
    assert np.array_equal(paths[0], paths[1])
    assert not np.allclose(paths[0], paths[2])


def test_overflow_ends_a_run_at_its_last_finite_step():
    recording = Scene(**LINE, lr=100, steps=1000).record()
    (run,) = recording.runs
    assert recording.steps == 1000 > run.last
    assert np.isfinite(run.costs).all()
    assert run.costs[-1] > 1e290


def test_a_generator_of_ones_own_may_update_in_place():
    def in_place(grad, w, lr):
        while True:
            w -= lr * grad(w)
            yield w

    plain, own = Scene(**LINE, optimizer=["gd", in_place], lr=0.1, steps=20).record().runs
    assert own.path == approx(plain.path)
    assert only_run(function="x^2", optimizer=in_place).status == "converged"


def test_a_replay_is_costed_on_the_scene_and_can_be_recorded_twice():
    scene = Scene(function="x^2 + y^2", replay=iter([(3, 4), (1, 2), (0, 0)]))
    for _ in range(2):
        (run,) = scene.record().runs
        assert (run.costs.tolist(), run.status) == ([25, 5, 0], "converged")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"function": "log(x)", "start": -1}, "domain"),
        ({"function": "x^2", "replay": [(1, 2), (3, 4)]}, "replay: .* got 2"),
        ({"function": "x^2", "replay": [1, 2], "steps": 5}, "only 1"),
        ({"function": "x^2", "scale": "on"}, "scale"),
        ({"function": "x^2", "optimizer": "adam", "lr": "large"}, "means nothing"),
        (LINE | {"start": (1, 2, 3)}, "start: .* got 3"),
        (LINE | {"batch": 25}, "24 rows"),
        (LINE | {"momentum": 0.5}, "momentum"),
        (LINE | {"model": "poly:16"}, "limit of 15"),
        (LINE | {"model": "logistc"}, "'logistic'"),
        (LINE | {"model": "a + b"}, "needs x"),
        (LINE | {"steps": 50_000, "every": 1}, "limit of 20,000"),
    ],
)
def test_what_cannot_run_is_named(options, named):
    with pytest.raises(SceneError, match=named):
        Scene(**options).record()


def test_a_replay_is_read_by_name_where_it_has_the_names():
    log = {"step": [0, 1], "loss": [9, 8], "y": [4, 2], "x": [3, 1]}
    assert only_run(function="x^2 + y^2", replay=log).path.tolist() == [[3, 4], [1, 2]]
    assert only_run(function="a^2 + b^2", replay=log).path.tolist() == [[4, 3], [2, 1]]


def test_a_partial_is_named_after_its_generator_and_a_wrong_yield_is_named():
    def yielding(grad, w, lr, value):
        yield value

    data = Scene(function="x^2", optimizer=partial(yielding, value=[0]), lr=1).record().to_dict()
    assert data["scene"]["optimizer"] == data["runs"][0]["optimizer"] == "yielding"
    for value in (None, [1, 2]):
        with pytest.raises(SceneError, match="must yield 1"):
            only_run(function="x^2", optimizer=partial(yielding, value=value))


def test_a_long_run_of_batches_measures_few_steps_but_shows_exact_costs(monkeypatch):
    monkeypatch.setattr("gdanim.fit.descent.setup.EXACT_WORK", 0)
    random = np.random.RandomState(0)
    x = random.normal(size=3100)
    y = x > random.normal(size=3100)
    run = only_run(x=x, y=y, model="logistic", scale="off", lr=0.05, batch=1, steps=701, l2=0.1)
    z = run.params @ [np.ones(3100), x]
    losses = (np.logaddexp(0, z) - y * z).mean(axis=1)
    costs = losses + 0.05 * run.params[:, 1] ** 2
    assert np.isclose(run.costs, costs, rtol=1e-12, atol=0).sum() < 300
    assert run.costs[[*range(64), -1]] == approx(costs[[*range(64), -1]], rel=1e-12)
    states = [run.state_at(step) for step in range(702)]
    assert [state.cost for state in states] == approx(costs, rel=1e-12)
    assert [state.training for state in states] == approx(losses, rel=1e-12)


def test_a_long_run_of_batches_shows_exact_held_out_costs_of_a_formula(monkeypatch):
    monkeypatch.setattr("gdanim.fit.descent.setup.EXACT_WORK", 0)
    random = np.random.RandomState(0)
    x = random.uniform(0, 2, 4000)
    y = 2 * np.exp(-x) + random.normal(0, 0.2, 4000)
    run = only_run(x=x, y=y, model="a*exp(-b*x)", lr=0.05, batch=1, steps=400, validation=0.2)
    held, (a, b) = run.fit.held_out, run.params.T[..., None]
    costs = np.square(a * np.exp(-b * x[held]) - y[held]).mean(axis=1) / 2
    assert np.isclose(run.validation, costs, rtol=1e-12, atol=0).sum() < 250
    assert [run.state_at(step).validation for step in range(401)] == approx(costs, rel=1e-12)


@pytest.mark.parametrize(
    ("model", "has_an_edge"),
    [("a*x^b", False), ("a*log(x) + (x - b)^2", False), ("a*log(x + b)", True), ("(a*x + b)^0.5", True)],
)
def test_every_step_is_measured_where_one_could_leave_the_domain(monkeypatch, model, has_an_edge):
    monkeypatch.setattr("gdanim.fit.descent.setup.EXACT_WORK", 0)
    x = np.linspace(1, 2, 3100)
    run = only_run(x=x, y=np.sqrt(x + 1), model=model, lr=0.01, batch=1, steps=0)
    assert (run.setup.stride(1000) == 1) == has_an_edge
