"""The network's diagram, margins and basins, by their artists."""

import numpy as np
import pytest
from matplotlib.colors import to_hex
from pictures import Layout, lines
from pytest import approx
from samples import CLASSES, X2, only_run

from gdanim import Scene, SceneError

ROWS = {"x": X2, "y": CLASSES}


def with_gid(figure, gid):
    return figure.findobj(lambda artist: artist.get_gid() == gid)


def test_each_weight_is_a_line_of_its_size_and_sign():
    scene = Scene(**ROWS, model="net:3", lr=0.5, steps=5, panels="network")
    run = scene.record().runs[0]
    weights, drawn = run.path[-1, run.fit.weights][:6], with_gid(scene.figure(), "weight")[:6]  # of the first layer
    colours = [to_hex(line.get_color()) for line in sorted(drawn, key=lambda line: line.get_linewidth())]
    assert colours == ["#009e73" if w > 0 else "#6a4fc9" for w in sorted(weights, key=abs)]


@pytest.mark.parametrize("scale", ["off", "on"])
def test_the_hidden_units_make_the_output(scale):
    run = only_run(**ROWS, model="net:3:2", lr=0.5, steps=5, scale=scale)
    sums, values = run.fit.hidden(run.path[-1], X2)[-1]
    assert values == approx(np.tanh(sums))
    assert run.params[-1, -3] + run.params[-1, -2:] @ values == approx(run.fit.outputs(run.path[-1], X2))


def test_a_large_network_is_no_tangle():
    scene = Scene(**ROWS, model="net:30:20:20:20:20", lr=0.1, steps=1, panels="network,fit")
    assert len(with_gid(scene.figure(), "weight")) <= 60
    assert "26 more" in Layout(scene).words()


@pytest.mark.parametrize(
    ("options", "gid", "outputs"), [({"model": "svm", "l2": 0.01}, "margin", {-1, 1}), ({}, "model", {0.5})]
)
def test_a_margin_and_adalines_boundary(options, gid, outputs):
    scene = Scene(**ROWS, **options, scale="on", lr=0.3, steps=200, panels="fit")
    w, points = scene.record().runs[0].params[-1], lines(scene.figure(), gid)[0]
    assert set((w[0] + points[np.isfinite(points).all(axis=1)] @ w[1:]).round(6)) == outputs


@pytest.mark.parametrize("options", [{"lr": 0.005}, {"lr": 0.004, "optimizer": "momentum"}], ids=str)
def test_a_start_ends_at_the_minimum_of_its_basin(options):
    recording = Scene(function="himmelblau", steps=400, **options).record()
    basins = recording.landscape(recording.runs).basins(recording.runs[0], np.array([(-4, -4), (4, 4)]))
    side, agree = len(basins.numbers) - 1, []
    for row, column in np.random.RandomState(0).randint(side, size=(12, 2)):
        start = 8 * np.array([column, row]) / side - 4
        end = only_run(function="himmelblau", start=start, steps=400, **options).path[-1]
        agree.append(end == approx(basins.minima[basins.numbers[row, column]], abs=0.01))
    assert sum(agree) >= 11  # an island that is smaller than the first mesh can be missed


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"function": "himmelblau", "add": "basins", "optimizer": "gd,adam"}, "change with optimizer"),
        (ROWS | {"model": "net:2", "add": "basins"}, "stand apart"),
        (ROWS | {"model": "logistic", "panels": "network"}, "net:4"),
        (ROWS | {"model": "net:2,net:3", "panels": "network", "compare": "overlay"}, "columns"),
        ({"function": "x^2", "panels": "accuracy"}, "classes"),
    ],
)
def test_what_cannot_be_drawn_is_refused(options, reason):
    with pytest.raises(SceneError, match=reason):
        Scene(**options, lr=0.01, steps=3).figure()


@pytest.mark.parametrize(
    ("function", "starts", "names"),
    [
        ("himmelblau", [[1, 1], [-2, 2]], ["ends at (3, 2)", "ends at (−2.81, 3.13)"]),
        ("double-well", [[2], [-2]], ["local minimum at 1.27", "global minimum at −1.53"]),
    ],
)
def test_runs_that_part_are_named_by_their_minima(function, starts, names):
    words = Layout(Scene(function=function, start=starts)).words()
    assert all(name in words for name in names)


@pytest.mark.parametrize("x", [X2[:, 0], np.column_stack([X2, X2[:, 0] ** 2])], ids=["one feature", "three"])
def test_a_step_is_not_called_a_probability(x):
    words = Layout(Scene(x=x, y=CLASSES, model="svm", scale="on", lr=0.1, steps=5, panels="fit,contour")).words()
    assert "P(" not in words
    assert "P =" not in words
