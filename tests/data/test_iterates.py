from itertools import count, pairwise

import numpy as np
import pandas as pd
import pytest

from gdanim import Scene
from gdanim.data.iterates import read_iterates
from gdanim.data.parameters import parameter_order
from gdanim.errors import SceneError

PATH = [[0, 4], [1, 2.5], [2, 1]]


def values(source, parameters=("x", "y")):
    return read_iterates(source, parameters).values


class Tensor:
    def __init__(self, values):
        self.values = values

    def tolist(self):
        return self.values


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0,4\n1,2.5\n2,1\n",
        "0 4\n1 2.5\n2 1\n",
        ",a,b\n0,0,4\n1,1,2.5\n2,2,1\n",
        "Epoch;a;b;phase\n0;0;4;warm\n1;1;2,5;warm\n2;2;1;cool\n",
    ],
)
def test_files(save, text):
    assert values(save(text)).tolist() == PATH


@pytest.mark.parametrize(
    "source",
    [
        PATH,
        np.array(PATH),
        [np.array(w).reshape(2, 1) for w in PATH],
        [Tensor(w) for w in PATH],
        [(Tensor(a), Tensor(b)) for a, b in PATH],
        Tensor(PATH),
        pd.DataFrame(PATH).rename_axis("step"),
    ],
)
def test_objects(source):
    assert values(source).tolist() == PATH


def test_one_parameter(save):
    assert values([3, 1.5], "x").tolist() == values(save("w\n3\n1.5\n"), "x").tolist() == [[3], [1.5]]


def test_a_loop_that_updates_in_place():
    def descend():
        w = np.array([8.0])
        for _ in range(3):
            yield w
            w /= 2

    assert values(descend(), "x").tolist() == [[8], [4], [2]]


def test_a_diverged_tail_is_kept(save):
    expected = [[1, 2], [1e300, 5], [np.inf, -np.inf], [np.nan, np.nan], [np.nan, np.nan]]
    np.testing.assert_array_equal(values(expected), expected)
    text = "a,b\n1,2\n1e300,5\ninf,-inf\nnan,nan\nnan,nan\n"
    np.testing.assert_array_equal(values(save(text)), expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a,b\n1,2\n3,\n5,6\n", "line 3, column 'b'.*gap"),
        ("a,b\n1,2\n3,\n", "line 3, column 'b'.*gap"),
        ("a,b\n1,2\nnan,4\n5,6\n", "line 3, column 'a'.*gap"),
        ("step,a,b\n0,1,2\n0,3,4\n", "line 3, column 'step'.*upward"),
        ("step,a,b\n0,1,2\n2000000,3,4\n", "1,000,000 steps"),
        ("a,b\ninf,2\n3,4\n", "Step 0"),
        ("a,b\n1,2\n3,4\nmean,3\n", "line 4.*not a number"),
        ("a,b\n1,2\n3,4\nDone\n", "line 4: 'Done'"),
        ("step\n0\n1\n", "got 0 columns"),
    ],
)
def test_a_broken_log_is_refused(save, text, named):
    with pytest.raises(SceneError, match=named):
        values(save(text))


def test_an_endless_loop_is_refused(monkeypatch):
    monkeypatch.setattr("gdanim.data.iterates.MAX_STEPS", 1000)
    assert len(values(iter(range(1001)), "x")) == 1001
    with pytest.raises(SceneError, match="1,000 steps"):
        values(count())


@pytest.mark.parametrize(
    ("names", "order"),
    [
        ("w,b", [1, 0]),
        ("Intercept,Slope", [0, 1]),
        ("m,c", [1, 0]),
        ("fc.weight,fc.bias", [1, 0]),
        ("a,bias", [1, 0]),
        ("slope,a", [1, 0]),
        ("theta1,theta0", [1, 0]),
        ("β₂,β₀,β₁", [1, 2, 0]),
        ("theta(2),theta(1)", [1, 0]),
        ("w2,w1,b", [2, 1, 0]),
        ("w_0,w_1,b", [2, 0, 1]),
        ("w0,w1,bias", [2, 0, 1]),
        ("b1,b0", [1, 0]),
    ],
)
def test_the_names_of_a_linear_model(names, order):
    assert parameter_order(names.split(","), [f"w{n}" for n in range(len(order))], intercept=True) == order


@pytest.mark.parametrize("names", ["a,b", "b,a", "p,q", "w1,w2", "b,bias,w", "w,w", "theta0,beta1"])
def test_names_that_read_two_ways(names):
    with pytest.raises(SceneError, match=r"intercept|got 3"):
        parameter_order(names.split(","), ["w0", "w1"], intercept=True)


def test_a_formula_goes_by_its_own_names():
    assert parameter_order(["k", "A", "a"], ["A", "a", "k"], intercept=False) == [1, 2, 0]
    with pytest.raises(SceneError, match="Use a, k"):
        parameter_order(["k", "z"], ["a", "k"], intercept=False)


@pytest.mark.parametrize("header", ["slope,intercept", "w,b", "m,z"])
def test_a_log_is_not_guessed_onto_a_formula(save, header):
    with pytest.raises(SceneError, match="Use c, m"):
        read_iterates(save(f"{header}\n1,2\n3,4\n"), ["c", "m"])


@pytest.mark.parametrize("header", ["Epoch #,w,b,loss,lr", "i,slope,bias,dw,db", "step,theta1,theta0,grad0,grad1"])
def test_a_log_may_skip_steps_and_hold_more(save, header):
    log = read_iterates(save(f"{header}\n1,0,5,9,1\n11,2,6,3,1\n31,3,7,1,1\n"), ["w0", "w1"], intercept=True)
    assert (log.steps.tolist(), log.values.tolist()) == ([0, 10, 30], [[5, 0], [6, 2], [7, 3]])
    assert f"w0 (the intercept) is column {header.split(',')[2]!r}" in log.note
    assert "step 1 is shown as step 0" in log.note


@pytest.mark.parametrize(
    ("replay", "count"),
    [
        ("a.csv", 1),
        (["a.csv", "b.csv"], 2),
        (PATH, 1),
        ([PATH, PATH[:2]], 2),
        ([np.array(PATH), iter(PATH), pd.DataFrame(PATH)], 3),
        ([np.ones((2, 1))] * 3, 1),
        ([{"x": 1, "y": 2}] * 3, 1),
        ([{"x": [1, 2], "y": [2, 3]}] * 2, 2),
    ],
)
def test_several_replays_are_told_from_the_steps_of_one(replay, count):
    assert len(Scene(function="x^2 + y^2", replay=replay).replays) == count


def layers(widths, seed):
    """Made-up weights in PyTorch's shapes, and the same in gdanim's order."""
    rng, state, ours = np.random.default_rng(seed), {}, []
    for n, (before, units) in enumerate(pairwise(widths)):
        layer = rng.normal(size=(units, before + 1))
        state |= {f"fc{n}.weight": layer[:, 1:], f"fc{n}.bias": layer[:, 0]}
        ours += layer.ravel().tolist()
    return state, ours


@pytest.mark.parametrize("widths", [(1, 1), (2, 1), (2, 3), (1, 1, 1), (1, 12, 1), (2, 3, 4, 3)])
@pytest.mark.parametrize("form", ["state_dict", "parameters", "generator", "file"])
def test_pytorchs_order_of_weights(save, widths, form):
    states, ours = zip(*(layers(widths, seed) for seed in range(3)), strict=True)
    flat = [{f"{k}_{n}": w for k, v in state.items() for n, w in enumerate(v.ravel())} for state in states]
    replay = {
        "state_dict": list(states),
        "parameters": [list(state.values()) for state in states],
        "generator": iter(states),
        "file": save(pd.DataFrame(flat).sort_index(axis=1).to_csv(index=False)),
    }[form]
    scene, parameters = Scene(x=[1, 2], y=[1, 2], replay=replay), [f"w{n}" for n in range(len(ours[0]))]
    assert scene.iterates(0, parameters, widths[1:] == (1,)).values.tolist() == list(ours)


@pytest.mark.parametrize(
    "header", ["W1,b1,W2,b2", "a/kernel,a/bias,b/kernel,b/bias", "0.weight0,0.weight1,0.weight2,1.bias"]
)
def test_weights_and_biases_that_cannot_be_placed_are_refused(save, header):
    with pytest.raises(SceneError, match="Use w0, w1, w2, w3"):
        read_iterates(save(f"{header}\n1,2,3,4\n5,6,7,8\n"), ["w0", "w1", "w2", "w3"])
