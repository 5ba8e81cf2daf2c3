import numpy as np
import pytest
from pytest import approx
from samples import ROOT

from gdanim import Scene
from gdanim.options.scenefile import built_in_scenes
from gdanim.testing import assert_frames_match


@pytest.mark.parametrize("name", built_in_scenes())
def test_each_matches_its_baseline(name):
    assert_frames_match(Scene.load(name), ROOT / f"tests/baselines/{name}.json")


@pytest.mark.parametrize("name", built_in_scenes())
def test_each_is_timed_for_a_reader(name):
    film = Scene.load(name).film()
    assert 4 <= sum(film.delays) <= 20
    assert len(film.times) <= 350


def test_line_fit_is_its_stated_recipe():
    random = np.random.RandomState(0)
    x = random.uniform(0, 10, 100)
    y = random.uniform(0.2, 1.9, 100) + x
    recording = Scene.load("line-fit").record()
    data = recording.data
    assert np.array_equal([data.x[0].values, data.y.values], [x, y])
    assert recording.runs[0].params[-1] == approx([1.1487255854, 0.9892153063], abs=1e-9)
