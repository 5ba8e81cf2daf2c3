import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from samples import LINE, X, Y

from gdanim import Scene, SceneError
from gdanim.fit.problem.objectives import FormulaValue
from gdanim.fit.problem.quadratic import Quadratic
from gdanim.testing import assert_frames_match

BASE = LINE | {"lr": 0.1, "steps": 60, "every": 10}
CHAOTIC = {"function": "himmelblau", "lr": 0.032, "steps": 400, "every": 1}

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture(autouse=True)
def never_updating(monkeypatch):
    monkeypatch.delenv("GDANIM_UPDATE", raising=False)


def store(data):
    Path("base.json").write_text(json.dumps(data))
    return "base.json"


def rearrange_arithmetic(monkeypatch):
    """The same gradients, with other last bits."""
    exact = FormulaValue.gradient
    monkeypatch.setattr(Quadratic, "gradient", lambda s, w: w @ (s.root.T @ s.root) - s.target @ s.root)
    monkeypatch.setattr(FormulaValue, "gradient", lambda s, w: exact(s, w / 3 * 3) / 7 * 7)


@pytest.mark.parametrize(
    "options",
    [
        LINE | {"lr": 0.3, "steps": 3000},
        LINE | {"lr": 0.6, "steps": 600},
        LINE | {"lr": 0.1, "batch": 5, "optimizer": "momentum", "steps": 500},
        LINE | {"lr": 0.3, "start": np.polyfit(X, Y, 1)[::-1], "steps": 50},
        {"x": X, "y": 2 * X, "lr": 0.3, "steps": 3000},
        {"x": [-1.1, 0.3, 0.8], "y": [0.7, 0.7, 0.7], "lr": 0.5, "steps": 200},
        {"x": X + 1e3, "y": Y},
        {"function": "himmelblau", "lr": 0.01, "steps": 1000},
    ],
)
def test_a_stable_baseline_holds_to_its_end_on_another_machine(options, monkeypatch):
    scene = Scene(**options)
    here = scene.record().to_dict()
    rearrange_arithmetic(monkeypatch)
    assert "reproducible_until" not in here["runs"][0]
    assert scene.record().to_dict()["runs"] != here["runs"]
    assert_frames_match(scene, store(here))


def test_a_chaotic_run_is_checked_as_far_as_it_is_reproducible(monkeypatch):
    scene = Scene(**CHAOTIC)
    here = scene.record().to_dict()
    rearrange_arithmetic(monkeypatch)
    assert_frames_match(scene, store(here))
    assert here["runs"][0]["reproducible_until"] > 10
    assert scene.record().to_dict()["runs"][0]["frames"][-1]["params"] != approx(
        here["runs"][0]["frames"][-1]["params"]
    )
    here["runs"][0]["frames"][10]["cost"] *= 1.0001
    with pytest.raises(AssertionError, match="at step 10, cost"):
        assert_frames_match(scene, store(here))


def test_check_says_where_chaos_begins(gdanim):
    Path("s.toml").write_text(Scene(**CHAOTIC).to_toml())
    gdanim("check", "s.toml", "base.json", "--update")
    until = json.loads(Path("base.json").read_text())["runs"][0]["reproducible_until"]
    result = gdanim("check", "s.toml", "base.json")
    assert (result.status, f"chaotic after step {until}" in result.err) == (0, True)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lr": 0.101}, r"run 1 \(lr=0.1\): at step 10, w0 was [\d.]+, now [\d.]+; 6 of 7 frames differ"),
        ({"steps": 70}, "step 70 is a frame only in the scene"),
        ({"every": 20}, "step 10 is a frame only in the baseline"),
        ({"lr": [0.1, 0.2]}, "number of runs was 1, now 2"),
        ({"model": "poly:2"}, "the parameters"),
        ({"lr": 0.9}, "status was unfinished, now diverged"),
        ({"y": Y + 1e-3}, "the optimum"),
    ],
)
def test_a_difference_is_located(change, named):
    baseline = store(Scene(**BASE).record().to_dict())
    with pytest.raises(AssertionError, match=named):
        assert_frames_match(Scene(**BASE | change), baseline)


def test_appearance_is_no_difference():
    baseline = store(Scene(**BASE).record().to_dict())
    assert_frames_match(Scene(**BASE, lang="ja", notation="w", label="mine", size="400x300"), baseline)


@pytest.mark.parametrize("field", ["params", "gradient"])
def test_the_first_steps_of_a_run_that_blows_up_are_still_checked(field):
    scene = Scene(**LINE, lr=1, steps=200, every=1)
    data = scene.record().to_dict()
    assert data["runs"][0]["frames"][-1]["cost"] > 1e100
    data["runs"][0]["frames"][2][field][0] *= 1.0001
    with pytest.raises(AssertionError, match="step 2,"):
        assert_frames_match(scene, store(data))
    assert_frames_match(scene, "base.json", tolerance=1e-3)


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[:-40], "cut off"),
        (lambda text: '{"name": "blog"}', "not a gdanim baseline"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
        (lambda text: text.replace('"cost": ', '"cost": NaN, "was": '), "damaged"),
        (lambda text: text.replace('"gradient": [', '"gradient": [1, '), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"runs": []}), "damaged"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--update"]])
def test_a_spoilt_baseline_neither_passes_nor_is_replaced(gdanim, spoil, named, flags):
    path, text = Path("base.json"), spoil(gdanim("frames", "line-fit").out)
    path.write_text(text)
    result = gdanim("check", "line-fit", path, *flags)
    assert (result.status, path.read_text()) == (2, text)
    assert "base.json" in result.err
    assert named in result.err


def test_only_an_update_writes(monkeypatch):
    scene = Scene(**BASE)
    with pytest.raises(SceneError, match="GDANIM_UPDATE"):
        assert_frames_match(scene, "new/base.json")
    assert not list(Path().iterdir())
    monkeypatch.setenv("GDANIM_UPDATE", "1")
    assert_frames_match(scene, "new/base.json")
    assert json.loads(Path("new/base.json").read_text()) == scene.record().to_dict()


@pytest.mark.parametrize(
    "options",
    [
        {"x": X - X.mean(), "y": Y - Y.mean(), "optimizer": "adam", "lr": 0.1},
        {"x": np.arange(1990, 2014), "y": Y, "model": "poly:5", "scale": "on", "lr": 0.1},
    ],
    ids=["a gradient that cancels", "an ill-conditioned optimum"],
)
def test_the_order_of_the_rows_raises_no_alarm(options):
    baseline = store(Scene(**options, steps=50).record().to_dict())
    assert_frames_match(Scene(**options | {"x": options["x"][::-1], "y": options["y"][::-1]}, steps=50), baseline)


@pytest.mark.parametrize("optimizer", ["adagrad", "rmsprop", "adam"])
def test_a_chaotic_parameter_does_not_hide_the_others(optimizer):
    scene = Scene(x=X - X.mean(), y=Y - Y.mean(), optimizer=optimizer, lr=0.1, steps=12)
    data = scene.record().to_dict()
    data["runs"][0]["frames"][8]["params"][1] *= 1.0001
    with pytest.raises(AssertionError, match="at step 8, w1"):
        assert_frames_match(scene, store(data))


@pytest.mark.parametrize(
    "change",
    [{"batch": 3}, {"momentum": 0.8}, {"beta2": 0.9}, {"noise": 1}, {"l2": 1e-9}, {"validation": 0.1}],
    ids=str,
)
def test_a_setting_is_compared_even_where_no_frame_shows_it(change):
    options = LINE | {"optimizer": "adam", "lr": 0.1, "steps": 0}
    baseline = store(Scene(**options).record().to_dict())
    with pytest.raises(AssertionError, match=f"{next(iter(change)).replace('validation', 'held_out')} was"):
        assert_frames_match(Scene(**options | change), baseline)


@pytest.mark.parametrize("other", [Y + 3, Y + X / 10], ids=["shifted", "tilted"])
def test_a_large_offset_does_not_blind_the_check(other):
    options = {"x": X, "scale": "on", "lr": 0.3, "steps": 60}
    baseline = store(Scene(**options, y=Y + 1.7e9).record().to_dict())
    with pytest.raises(AssertionError, match="the optimum"):
        assert_frames_match(Scene(**options, y=other + 1.7e9), baseline)


@pytest.mark.parametrize("field", ["lr", "validation"])
def test_the_rate_and_the_held_out_cost_of_a_frame_are_checked(field):
    scene = Scene(**BASE, schedule="cosine", validation=0.2, model=["line", "poly:2"], scale="on")
    data = scene.record().to_dict()
    assert_frames_match(scene, store(data))
    data["runs"][1]["frames"][2][field] *= 1.001
    with pytest.raises(AssertionError, match=f"run 2 .* at step 20, {field}"):
        assert_frames_match(scene, store(data))


def test_a_changed_critical_rate_is_a_difference(gdanim, folder):
    gdanim("check", "contour-path", "a.json", "--update")
    baseline = json.loads((folder / "a.json").read_text("utf-8"))
    baseline["runs"][0]["critical_lr"] *= 1.01
    (folder / "a.json").write_text(json.dumps(baseline))
    assert "critical_lr was" in gdanim("check", "contour-path", "a.json").err


@pytest.mark.parametrize("has_settings", [True, False])
def test_chaos_does_not_hide_a_changed_schedule(gdanim, folder, has_settings):
    chaos = ["line-fit", "a.json", "--function", "rastrigin", "--lr", 0.05, "--steps", 200, "--start", "3.2,2.3"]
    gdanim("check", *chaos, "--panels", "cost", "--schedule", "0.1^floor(t/150)", "--update")
    baseline = json.loads((folder / "a.json").read_text("utf-8"))
    assert baseline["runs"][0]["reproducible_until"] < 100
    if not has_settings:  # as 0.2.0 wrote it
        del baseline["runs"][0]["settings"]["schedule"]
        (folder / "a.json").write_text(json.dumps(baseline))
    assert gdanim("check", *chaos, "--panels", "cost", "--schedule", "0.1^floor(t/100)").status == 1


def test_a_converging_polynomial_is_checked_to_its_end():
    x = np.linspace(50, 340, 30)
    runs = Scene(x=x, y=np.sqrt(x) + np.sin(x), model=["poly:2", "poly:9"]).record().to_dict()["runs"]
    assert not any("reproducible_until" in run for run in runs)
