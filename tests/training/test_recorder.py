import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from loops import column, frames, mse, predict, trained
from pytest import approx

from gdanim import Recorder, Scene, SceneError
from gdanim.training.thinning import Thinned


def on_the_plane(path, run):
    """From places on the map to weights, worked out from the whole path alone."""
    centred = path - path.mean(axis=0)
    axes = np.linalg.svd(centred)[2][:2]
    axes *= np.sign(np.sum(centred @ axes.T * (run.params - run.params.mean(axis=0)), axis=0))[:, None]
    return lambda places: path[run.costs.argmin()] + places @ axes


@pytest.mark.parametrize("seed", range(4))
def test_the_landscape_is_the_cost_on_the_principal_plane(seed):
    recorder, path, cost = trained(seed, steps=60, lr=0.05 + 0.1 * seed)
    recording = Scene(replay=recorder).record()
    (run,), land = recording.runs, recording.landscape(recording.runs)
    variances = np.linalg.svd(path - path.mean(axis=0))[1] ** 2
    assert run.costs == approx([cost(w) for w in path])
    assert land.share == approx(variances[:2].sum() / variances.sum())
    reach = 0.7 * np.ptp(run.params, axis=0).max()
    places = run.params.mean(axis=0) + np.random.RandomState(0).uniform(-reach, reach, (200, 2))
    assert land.costs(places) == approx([cost(w) for w in on_the_plane(path, run)(places)], rel=0.01)


def test_a_ring_is_claimed_only_where_the_map_has_the_markers_cost():
    def is_true(cost, path):
        recorder = Recorder(lambda w, x: cost(w), None, None, lambda outputs, y: outputs, start=path[0])
        for w in path[1:]:
            recorder.step(w)
        recording = Scene(replay=recorder).record()
        return recording.landscape(recording.runs).is_true_of(recording.runs[0])

    turns = np.linspace(0, 12, 40)
    helix = np.column_stack([np.cos(turns), np.sin(turns), 1 - turns / 12])
    assert is_true(lambda w: 1 + w @ w, helix[:, :2])
    assert not is_true(lambda w: 1 + w @ w, helix)


def test_the_fit_is_what_the_model_predicts():
    recorder, path, _ = trained()
    (run,) = Scene(replay=recorder).record().runs
    x = run.fit.data.features
    assert run.fit.predict(run.path, x) == approx(np.array([predict(w, x) for w in path]), abs=0.005)


@pytest.mark.parametrize("most", [19, 119])
def test_thinning_keeps_the_first_steps_and_a_bounded_number(most):
    kept = Thinned(most)
    for count in range(30_000):
        if kept.wants(count):
            kept.keep(count, None)
            assert min(count + 1, 0.8 * most) <= len(kept.kept) <= most
    assert list(kept.kept)[:3] == [0, 1, 2]
    assert np.diff([*kept.kept, count]).max() < 4 * count / most


def test_the_last_step_is_a_frame_and_other_numbers_come_along():
    recorder, path, cost = trained(steps=23, every=10)
    found = frames(recorder)
    assert column(found, "step") == [0, 10, 20, 23]
    assert column(found, "twice") == [None, 20, 40, 46]
    assert found[-1]["cost"] == approx(cost(path[-1]))
    assert column(frames(recorder, y="twice"), "cost") == list(range(2, 47, 2))
    assert column(frames(recorder, steps=15), "step") == [0, 10]


def test_weights_that_change_after_the_last_step_are_not_taken_for_it():
    w = np.ones(3)
    recorder = Recorder(lambda w, x: w, None, 0, mse, start=w, every=2)
    for step in (10, 20, 30):
        w /= 2
        recorder.step(w, step=step)
    w[:] = 5
    recording = Scene(replay=recorder).record()
    assert recording.runs[0].steps.tolist() == [0, 20]
    assert "changed after the last step" in recording.notes[0]


def test_a_function_that_draws_random_numbers_or_changes_its_weights_disturbs_nothing():
    def careless(w, x):
        w *= 1 + 0 * np.random.rand() * random.random()
        w += 1
        return w

    before, w = (np.random.get_state()[1:3], random.getstate()), np.ones(2)
    recorder = Recorder(careless, None, 0, mse, start=w)
    recorder.step(w / 2)
    assert column(frames(recorder), "cost") == [4, 2.25]
    np.testing.assert_equal((np.random.get_state()[1:3], random.getstate()), before)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


@pytest.mark.parametrize(
    ("model", "targets", "loss"),
    [
        (lambda z: z, lambda y: y, lambda z, y: np.mean(np.logaddexp(0, z) - y * z)),
        (sigmoid, lambda y: y, lambda p, y: -np.mean(np.log(np.where(y, p, 1 - p)))),
        (lambda z: z + 0.5, lambda y: y, mse),
        (lambda z: z, lambda y: 2 * y - 1, lambda z, t: np.mean(np.maximum(0, 1 - t * z))),
        (lambda z: np.column_stack([-z, z, -9 + 0 * z]), lambda y: y, lambda z, y: -np.mean(z[range(len(y)), y])),
        (lambda z: sigmoid(np.column_stack([-z, z])), lambda y: np.eye(2)[y], mse),
    ],
)
def test_accuracy_in_every_usual_form_of_classes(model, targets, loss):
    x = np.random.RandomState(0).normal(size=(60, 3))
    y, path = (x[:, 0] > 0).astype(int), [np.array([0.1, 0.3, 0]), np.array([0.3, 0.1, 0.1])]
    held_out = x[40:], targets(y[40:])
    recorder = Recorder(lambda w, x: model(x @ w), x[:40], targets(y[:40]), loss, start=path[0], held_out=held_out)
    recorder.step(path[1])
    right, found = (np.array(path) @ x.T > 0) == y, frames(recorder)
    assert column(found, "accuracy") == approx(right[:, :40].mean(axis=1))
    assert column(found, "validation_accuracy") == approx(right[:, 40:].mean(axis=1))


def test_only_runs_of_one_cost_share_a_plane():
    assert Scene(replay=[trained()[0], trained(lr=0.01)[0]]).record().one_cost
    apart = Scene(replay=[trained()[0], trained(seed=1)[0]])
    assert sorted(axes.get_label() for axes in apart.figure().axes if axes.get_label()) == ["contour"] * 2 + ["cost"]


def test_a_race_names_the_run_that_its_plane_hides():
    recorders = [Recorder(lambda w, x: w, None, 1, mse, start=np.zeros(3)) for _ in range(3)]
    for recorder, way in zip(recorders, np.diag([1, 0.9, 0.1]), strict=True):
        recorder.step(way)
    texts = [each.get_text() for each in Scene(replay=recorders).figure().findobj(lambda a: hasattr(a, "get_text"))]
    remarks = [remark for text in texts for remark in text.split("; ")]
    assert [remark for remark in remarks if "off this plane" in remark] == ["run 3 moves mostly off this plane"]


def test_many_rows_are_sampled_for_the_landscape_alone():
    recorder, path, cost = trained(steps=3, rows=5000)
    recording = Scene(replay=recorder).record()
    assert recording.runs[0].costs == approx([cost(w) for w in path])
    assert "sample of 2,000 of the 5,000 rows" in " ".join(recording.notes)


@pytest.mark.parametrize("lr", [3, 1e4, 1e200])
def test_a_run_that_blows_up_is_drawn_up_to_there(lr):
    scene = Scene(replay=trained(steps=500, lr=lr)[0])
    (run,) = scene.record().to_dict()["runs"]
    assert (run["status"], run["verdict"]) == ("diverged", "diverges")
    assert run["frames"][-1]["step"] < 500
    assert scene.figure().axes


def line(**changes):
    given = {"model": lambda w, x: w * x, "x": np.arange(3.0), "y": np.ones(3), "loss": mse, "start": np.zeros(1)}
    return Recorder(**given | changes)


def stepped(recorder, *args, **numbers):
    recorder.step(*args, **numbers)
    return recorder


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: frames(line()), "Call recorder.step"),
        (lambda: frames(stepped(line(), np.zeros(1))), "never change"),
        (lambda: line().step(), "give the new weights"),
        (lambda: line().step(np.zeros(2)), r"shape \(1,\), and step\(\) got the shape \(2,\)"),
        (lambda: line().step(np.ones(1), note="good"), "must be one number"),
        (lambda: line().step(np.ones(1), step=0), "above 0"),
        (lambda: line(loss=lambda outputs, y: outputs - y), "must give one number"),
        (lambda: line(y=np.full(3, np.nan)), "at the start is nan"),
        (lambda: line(start=None), "as start"),
        (lambda: line(start={"w": 1}), "one array"),
        (lambda: line(start=np.zeros(2_500_001)), "limit of 2,500,000"),
        (lambda: line(every=0), "every must"),
        (lambda: line().save("run.gif"), "saved as .npz"),
        (lambda: Scene(replay=line(), model="poly:2"), "replay and model"),
        (lambda: frames(line(), function="x^2"), "its own model"),
        (lambda: Scene(replay=stepped(line(), np.ones(1)), panels="weights").figure(), "keeps none"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(SceneError, match=message):
        mistake()


def test_a_notebook_shows_its_figure():
    assert line()._repr_html_() is None
    assert "data:image/gif" in stepped(line(), np.ones(1))._repr_html_()


def test_a_function_never_imports_pytorch():
    script = """
import sys, gdanim
recorder = gdanim.Recorder(lambda w, x: w * x, 2, 1, lambda a, b: (a - b) ** 2, start=0.0)
recorder.step(0.4)
gdanim.Scene(replay=recorder).record()
assert not {"torch", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("kinds", [["small", "large"], ["small", "middle", "large"]])
def test_a_data_frame_names_the_axes_and_its_words_the_classes(kinds, tmp_path):
    table = pd.DataFrame({"length": np.linspace(-1, 1, 12), "size": np.repeat(kinds, 12 // len(kinds))})
    names, slopes = sorted(kinds), np.linspace(-1, 1, len(kinds))[np.argsort(kinds)]

    def shares(w, x):
        odds = np.exp(w[0] * x.to_numpy() * slopes + w[1] * (slopes == 0))
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(w, x):
        return shares(w, x)[:, 1] if len(kinds) == 2 else shares(w, x)

    def loss(outputs, y):
        outputs = np.column_stack([1 - outputs, outputs]) if outputs.ndim == 1 else outputs
        return -np.log(outputs[np.arange(len(y)), list(map(names.index, y))]).mean()

    recorder = Recorder(predict, table[["length"]], table["size"], loss, start=[-3.0, 0.0])
    for w in ([1.0, 0.1], [3.0, 1.0]):
        recorder.step(np.array(w))
    recorder.save(tmp_path / "run.npz")
    (run,) = Scene(replay=tmp_path / "run.npz").record().runs
    data = run.fit.data
    assert (data.x[0].name, data.y.name, data.y.classes) == ("length", "size", tuple(names))
    assert [names[int(number)] for number in data.y.values] == list(table["size"])
    assert run.accuracy[[0, -1]] == approx([0, 1])


@pytest.mark.parametrize("labels", [["a", "b"], [0, 1]])
def test_log_odds_that_start_at_zero_are_no_probabilities(labels):
    def loss(outputs, y):
        if len(set(y)) < 2:
            raise ValueError("needs both classes, as scikit-learn's does")
        return np.logaddexp(0, np.where(y == labels[1], -outputs, outputs)).mean()

    x, y = np.array([-2, -1, 0.1, 0.2, 2]), np.array(labels)[[0, 0, 1, 1, 1]]
    recorder = Recorder(lambda w, x: w[0] + w[1] * x, x, y, loss, start=np.zeros(2))
    recorder.step(np.array([0.0, 1.0]))
    assert Scene(replay=recorder).record().runs[0].accuracy[-1] == 1
