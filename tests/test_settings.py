"""A setting is declared once, and all else follows. So each one changes the run, its label and its check."""

import numpy as np
import pytest
from pictures import Layout
from samples import LINE

from gdanim import Scene, SceneError
from gdanim.fit.descent.optimizers import defaults_of
from gdanim.options.settings import SETTINGS
from gdanim.testing import check_frames

TWO_VALUES = {
    "model": ["a*x + b", "a*x^b"],
    "cost": ["half-mse", "mae"],
    "optimizer": ["gd", "momentum"],
    "schedule": ["linear", "cosine"],
    "batch": [2, 5],
    "scale": ["off", "on"],
    "start": [(0, 0), (1, 1)],
}
COMPARED = [name for name in SETTINGS if isinstance(Scene.model_fields[name].default, tuple)]


def scene_of(name, values, **more):
    taker = {"optimizer": next(iter(defaults_of(name)))} if SETTINGS[name].of == "optimizer" else {}
    return Scene(**LINE | {"lr": 0.05, "steps": 8} | taker | more | {name: values})


@pytest.mark.parametrize("name", COMPARED)
def test_it_changes_the_run_the_label_and_the_check(name, folder):
    values = TWO_VALUES.get(name, [0.01, 0.3])
    both = scene_of(name, values)
    first, second = both.record().to_dict()["runs"]
    assert first["frames"][-1]["params"] != second["frames"][-1]["params"]
    assert first["label"] != second["label"]
    assert len({styled.name for styled in Layout(both).picture.runs}) == 2
    (folder / "a.json").write_text(scene_of(name, values[:1]).record().to_json())
    assert check_frames(scene_of(name, values[:1]), folder / "a.json", 1e-6).matches
    assert not check_frames(scene_of(name, values[1:]), folder / "a.json", 1e-6).matches


@pytest.mark.parametrize("name", COMPARED)
def test_it_is_the_same_in_a_comparison_as_alone_when_the_length_is_picked(name):
    """Rehearsals are kept by their settings, so one that was left out would give both runs the same steps."""
    values = TWO_VALUES.get(name, [0.01, 0.3])
    recording = scene_of(name, values, steps=None).record()
    length = {"steps": None} | {option: each[0] for option, each in recording.picks.items()}
    (alone,) = scene_of(name, values[1:], **length).record().runs
    assert np.array_equal(recording.runs[1].path, alone.path)


@pytest.mark.parametrize("name", [name for name in COMPARED if SETTINGS[name].needs_rows] + ["validation"])
def test_one_that_needs_rows_is_refused_for_a_function(name):
    with pytest.raises(SceneError, match=f"function and {name}"):
        Scene(function="x^2", **{name: TWO_VALUES.get(name, [0.3])[0]})


@pytest.mark.parametrize("name", [name for name in SETTINGS if SETTINGS[name].of == "optimizer"])
def test_one_that_no_optimizer_here_takes_is_refused(name):
    with pytest.raises(SceneError, match=f"{name}: no optimizer"):
        Scene(function="x^2", **{name: 0.5}).record()
