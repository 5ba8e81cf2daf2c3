"""The set-ups of textbooks, against loops written out here."""

import numpy as np
import pytest
from pytest import approx
from samples import CLASSES, LINE, X2, only_run

from gdanim import Scene, SceneError

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]]
ROWS = np.column_stack([np.ones(24), X2])


def test_the_perceptron_rule():
    w = np.zeros(3)
    for row, t in [*zip(ROWS, 2 * CLASSES - 1, strict=True)] * 2:
        w = w + 0.5 * t * row * (t * row @ w <= 0)
    run = only_run(x=X2, y=CLASSES, model="perceptron", batch=1, shuffle=False, lr=0.5, epochs=2)
    assert run.params[-1] == approx(w)
    assert run.accuracy[-1] == np.mean((ROWS @ w > 0) == CLASSES)


@pytest.mark.parametrize("number", range(1, 15))
@pytest.mark.parametrize("options", [{}, {"batch": 1, "shuffle": False, "lr": 1}], ids=["picked", "by hand"])
def test_a_perceptron_learns_every_gate_but_two(number, options):
    y = [int(digit) for digit in f"{number:04b}"]
    run = only_run(x=GATE, y=y, model="perceptron", **options)
    if y in ([0, 1, 1, 0], [1, 0, 0, 1]):
        assert (run.no_optimum, run.verdict, run.status) == ("inseparable", "never arrives", "unfinished")
    else:
        assert (run.accuracy[-1], run.verdict, run.status) == (1, "converges", "converged")


def test_an_svm_has_the_widest_margin():
    run = only_run(x=GATE, y=[0, 0, 0, 1], model="svm", l2=0.001, lr=0.1, steps=0)
    assert run.fit.best == approx([-3, 2, 2], abs=1e-5)


def test_the_accuracy_of_held_out_rows_and_of_adaline():
    frame = (
        Scene(x=X2, y=4 * CLASSES - 1, lr=0.01, steps=9, validation=0.25).record().to_dict()["runs"][0]["frames"][-1]
    )
    right, order = (ROWS @ frame["params"] > 1) == CLASSES, np.random.RandomState(0).permutation(24)
    assert (frame["accuracy"], frame["validation_accuracy"]) == approx(
        (right[order[6:]].mean(), right[order[:6]].mean())
    )


def test_conjugate_gradients_take_a_step_for_each_variable():
    run = only_run(function="a^2 + 2b^2 + 7c^2 + 3d^2 + a*b + c*d", start=[3, -2, 1, 1], optimizer="cg", steps=4)
    assert np.abs(run.path[3]).max() > 0.01
    assert run.path[4] == approx(np.zeros(4), abs=1e-8)


def test_adamw_and_clipping_agree_with_pytorch():
    torch = pytest.importorskip("torch")
    w = torch.tensor([-1.5, 2.0], dtype=torch.float64, requires_grad=True)
    optimizer, path = torch.optim.AdamW([w], lr=0.05, weight_decay=0.2), []
    for _ in range(60):
        optimizer.zero_grad()
        ((1 - w[0]) ** 2 + 100 * (w[1] - w[0] ** 2) ** 2).backward()
        torch.nn.utils.clip_grad_norm_([w], 30)
        optimizer.step()
        path.append(w.tolist())
    run = only_run(function="rosenbrock", optimizer="adamw", lr=0.05, weight_decay=0.2, clip=30, steps=60)
    assert run.path[1:] == approx(np.array(path), abs=1e-5)


def test_a_tolerance_ends_each_run_and_the_clip():
    recording = Scene(function="(x - 2)^2", start=0, lr=[0.25, 0.45], tol=0.01, steps=500).record()
    assert ([run.last for run in recording.runs], recording.steps) == ([8, 4], 8)


def test_minmax_and_a_constant_feature():
    run = only_run(x=[[10, 7], [20, 7], [50, 7]], y=[1, 3, 4], scale="minmax", lr=0.5, steps=1)
    assert run.path[1] == approx([4 / 3, 0.5 * (0.75 + 4) / 3, 0])


@pytest.mark.parametrize(
    ("flags", "result"),
    [
        ("--x [2] --y [3] --model w*x --start 0 --lr 0.1 --steps 1", "w = 0.6,"),
        ("--x [[0,0],[0,1],[1,0],[1,1]] --y 0,1,1,1 --model perceptron", "accuracy 100%"),
    ],
)
def test_one_row_and_rows_can_be_typed(gdanim, flags, result):
    assert result in gdanim("render", *flags.split(), "-o", "a.png").err


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"model": "perceptron", "l2": 0.1}, "no margin"),
        ({"model": "perceptron", "optimizer": "cg"}, "lowest at zero"),
        ({"model": "svm", "cost": "mse"}, "--model logistic"),
        ({"model": "svm", "optimizer": "newton"}, "curvature"),
        ({"model": "svm:2"}, "logistic:2 --cost hinge"),
        ({"model": "logistic", "cost": "mae"}, "log-loss"),
        ({"optimizer": "cg,gd", "clip": 1}, "takes no clip"),
        ({"weight_decay": 0.1}, "adamw or lion"),
        (LINE | {"cost": "hinge"}, "classes"),
        ({"x": [2], "y": [3]}, "--lr"),
        ({"x": [2, 2], "y": [3, 4], "lr": 0.1}, "constant"),
    ],
)
def test_a_pair_that_makes_no_sense_is_refused(options, reason):
    with pytest.raises(SceneError, match=reason):
        Scene(**{"x": X2, "y": CLASSES} | options).record()
