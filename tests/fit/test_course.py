"""Schedules, noise, epochs, sweeps, replays and methods that choose their own rate."""

import numpy as np
import pytest
from pytest import approx
from samples import CLASSES, LINE, X2, X, Y, only_run

from gdanim import Scene, SceneError
from gdanim.fit.verdict.table import Verdict

SLOPE = {"function": "x", "start": 0, "lr": 2, "steps": 20}  # each step is as long as its rate
T = np.arange(20)


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        ("constant", np.ones(20)),
        ("linear", 1 - T / 20),
        ("cosine", np.cos(np.pi * T / 40) ** 2),
        ("exp", 0.01 ** (T / 20)),
        ("step", [1] * 10 + [0.1] * 5 + [0.01] * 5),
        ("warmup", [0, 0.5, *np.cos(np.pi * T[:18] / 36) ** 2]),
        ("0.5^floor(t/10)", [1] * 10 + [0.5] * 10),
        ("1/sqrt(1 + t/T)", (1 + T / 20) ** -0.5),
    ],
)
def test_a_schedule_scales_each_step_and_is_recorded(schedule, factors):
    run = only_run(**SLOPE, schedule=schedule)
    assert -np.diff(run.path[:, 0]) == approx(2 * np.array(factors))
    assert run.rates[:20] == approx(2 * np.array(factors))


def test_noise_is_gaussian_of_the_size_asked_for_and_follows_the_seed():
    first, again, other = (only_run(**SLOPE | {"steps": 4000}, noise=0.5, seed=seed).path for seed in (1, 1, 2))
    gradients = -np.diff(first[:, 0]) / 2
    assert (gradients.mean(), gradients.std()) == approx((1, 0.5), rel=0.04)
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_an_exact_line_search_turns_at_right_angles():
    moves = np.diff(only_run(function="rosenbrock", optimizer="line-search", steps=6).path, axis=0)
    moves /= np.linalg.norm(moves, axis=1, keepdims=True)
    assert (moves[1:] * moves[:-1]).sum(axis=1) == approx(0, abs=1e-6)


def test_newton_fits_a_line_in_one_step():
    assert only_run(**LINE, optimizer="newton", steps=1).params[1] == approx(np.polyfit(X, Y, 1)[::-1])


def test_runs_with_other_batches_share_a_rate_and_keep_pace_by_epoch():
    recording = Scene(**LINE, batch=[1, 10, "all"]).record()
    (epochs,) = recording.picks["epochs"]
    assert [run.last for run in recording.runs] == [24 * epochs, 3 * epochs, epochs]
    assert len({run.setup.lr for run in recording.runs}) == 1
    assert [run.state_at(48).step for run in recording.runs] == [48, 6, 2]


@pytest.mark.parametrize(
    ("option", "values", "expected"),
    [
        ("lr", [0.01, 0.1, 0.2], [0.01, 0.1, 0.2]),
        ("lr", [0.001, 0.1], np.geomspace(0.001, 0.1, 100)),
        ("momentum", [0, 0.9], np.linspace(0, 0.9, 60)),
        ("l2", [1, 0.01], np.geomspace(1, 0.01, 60)),
    ],
)
def test_each_run_of_a_sweep_is_the_run_at_that_value(option, values, expected):
    options = LINE | {"lr": 0.05, "steps": 12, "optimizer": "momentum"}
    runs = Scene(**options | {option: values}, sweep=option).record().runs
    assert [run.settings[option] for run in runs] == approx(list(expected), rel=0.01)
    assert runs[1].snapshots == (0, 12)
    assert runs[1].params == approx(only_run(**options | {option: runs[1].settings[option]}).params)


def test_a_picked_sweep_of_the_rate_passes_from_too_small_to_diverging():
    runs = Scene(**LINE, sweep="lr").record().runs
    assert (runs[0].verdict, runs[-1].verdict) == (Verdict.TOO_SMALL, Verdict.DIVERGES)
    assert all((run.verdict is Verdict.DIVERGES) == (run.setup.lr > run.setup.critical_lr) for run in runs)


def test_a_picked_sweep_of_l1_takes_every_weight_to_zero():
    runs = Scene(x=X2, y=Y + X2[:, 1], sweep="l1").record().runs
    zeros = [int((run.params[-1, 1:] == 0).sum()) for run in runs]
    assert zeros == sorted(zeros)
    assert set(zeros) == {0, 1, 2}
    assert {run.verdict for run in runs} == {Verdict.CONVERGES}


def test_ridge_and_lasso_have_their_closed_forms_on_one_standardised_feature():
    covariance = np.mean((X - X.mean()) / X.std() * Y)
    for options, weight in [({"l2": 0.5}, covariance / 1.5), ({"l1": 0.5}, covariance - 0.5), ({"l1": 5}, 0)]:
        optimum = Scene(**LINE, **options).record().to_dict()["optimum"]["params"]
        assert optimum == approx([Y.mean() - weight * X.mean() / X.std(), weight / X.std()], abs=1e-7)


def test_replays_race_each_other_and_own_runs_start_with_them():
    logs = [np.array([[3, 4], [1, 2], [0, 1]]), np.array([[3, 4], [2, 2]])]
    scene = Scene(function="x^2 + y^2", replay=logs, optimizer=["replay", "gd", "replay"], lr=0.25)
    paths = [run.path.tolist() for run in scene.record().runs]
    assert paths == [logs[0].tolist(), [[3, 4], [1.5, 2], [0.75, 1]], logs[1].tolist()]


def test_a_log_that_skips_steps_glides_between_its_rows():
    run = only_run(function="x^2", replay={"step": [0, 10, 30], "x": [8, 4, 0]})
    assert run.snapshots == (0, 10, 30)
    assert (run.state_at(15).step, run.state_at(15).position[0]) == (10, 3)


def test_ones_own_optimizer_sees_one_batch_a_step_and_may_ask_for_the_curvature():
    def newton(grad, w, lr, cost, hessian):
        while True:
            assert (cost(w), *grad(w)) == (cost(w), *grad(w))
            w = w - lr * np.linalg.solve(hessian(w), grad(w))
            yield w

    built_in, own = Scene(**LINE, optimizer=["newton", newton], lr=0.5, batch=6, steps=9).record().runs
    assert own.path == approx(built_in.path)


def test_a_python_function_descends_like_its_formula():
    options = {"start": [1, 2], "lr": 0.1, "steps": 20}
    called = only_run(function=lambda w: w[0] ** 2 + np.cosh(w[1]), **options)
    assert called.path == approx(only_run(function="x^2 + cosh(y)", **options).path, abs=1e-8)


def test_words_may_be_typed_full_width():
    run = only_run(function="ｂｏｏｔｈ", optimizer="Ａｄａｍ", lr="ｇｏｏｄ", schedule="ｃｏｓｉｎｅ", steps=1)
    assert (run.problem.name, run.settings["optimizer"], run.setup.schedule.name) == (
        "booth",
        "adam",
        "cosine",
    )


def test_a_later_optimizer_drops_the_settings_that_it_has_no_use_for():
    scene = Scene(**LINE, optimizer="adam", momentum=0.5, beta2=0.9)
    assert scene.replace(optimizer="nesterov").given().keys() == {"x", "y", "optimizer", "momentum"}


def test_a_start_by_name():
    assert only_run(**LINE, start="w=3, b=10", steps=0).params.tolist() == [[10, 3]]
    assert only_run(function="u^2 + v^2", start={"v": 1, "u": 2}, steps=0).params.tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"function": "x^2", "l2": 1}, "no rows"),
        ({"function": "x^2", "epochs": 2}, "no rows"),
        ({"function": "x^2", "sweep": "l2"}, "no weights"),
        (LINE | {"steps": 3, "epochs": 2}, "length"),
        (LINE | {"optimizer": "newton", "cost": "mae"}, "kinks"),
        (LINE | {"optimizer": "newton", "batch": 1}, "no inverse"),
        (LINE | {"beta2": 0.5}, "beta2: no optimizer"),
        (LINE | {"optimizer": "line-search", "lr": 0.1}, "own rate"),
        (LINE | {"optimizer": ["gd", "line-search"], "schedule": "cosine"}, "no schedule"),
        (LINE | {"schedule": "1 - t"}, "at t = 2"),
        (LINE | {"schedule": "cosin"}, "'cosine'"),
        (LINE | {"cost": "huber:0"}, "above zero"),
        (LINE | {"l1": 1, "scale": "whiten"}, "mixes the weights"),
        (LINE | {"validation": 0.99}, "keep 2"),
        (LINE | {"sweep": "lr", "lr": 0.1}, "not a range"),
        (LINE | {"sweep": "lr", "lr": np.linspace(0.1, 1, 201)}, "limit of 200"),
        (LINE | {"sweep": "lr", "batch": [1, 2]}, "batch one value"),
        (LINE | {"sweep": "momentum", "optimizer": "gd"}, "momentum: no optimizer"),
        (LINE | {"model": "net:900:900"}, "limit of 5,000"),
        (LINE | {"model": "net:900", "lr": 0.1, "steps": 100_000}, "limit of 50,000,000"),
        (LINE | {"lr": int("9" * 400)}, "above zero"),
        (LINE | {"start": "w=1,2"}, "name every value"),
        (LINE | {"replay": np.zeros((2, 2)), "optimizer": ["replay", "replay"]}, "one --replay for each"),
        ({"x": X, "y": CLASSES, "model": "net:2", "cost": "mae"}, "log-loss"),
        ({"x": X, "y": CLASSES, "model": ["line", "logistic"]}, "predicts classes"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(options, named):
    with pytest.raises(SceneError, match=named):
        Scene(**options).record()
