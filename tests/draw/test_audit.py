"""Every built-in scene, and strangers' tables, would get past an editor."""

import numpy as np
import pytest
from pictures import Layout
from samples import KINDS, LINE

from gdanim import Scene
from gdanim.options.scenefile import built_in_scenes

ALL = ["fit", "contour", "cost", "bowl", "surface", "equation", "rate", "weights"]
NAMES = ["x", "Years of experience", "Gross domestic product per head (2017 international $)", "最高気温（℃）"]


@pytest.mark.parametrize("name", built_in_scenes())
def test_a_built_in_scene(name):
    scene = Scene.load(name)
    recording = scene.record()
    assert not Layout(scene, recording).faults(share=0.5)
    assert not Layout(scene.replace(lang="ja"), recording).faults()
    assert not Layout(scene.replace(size="phone"), recording).faults(smallest=24, share=0.4)


@pytest.mark.parametrize("seed", range(10))
def test_a_strangers_table(seed):
    random = np.random.default_rng(seed)
    low, high = [(-1, 1), (1995, 2024), (500, 4000), (0.001, 0.02), (20, 80)][seed % 5]
    x = random.uniform(low, high, random.choice([5, 30, 300]))
    y = random.choice([-1, 1]) * (x - x.mean()) / x.std() + random.normal(0, 0.4, len(x)) + 50 * (seed % 2)
    data = dict(zip(random.choice(NAMES, 2, replace=False).tolist(), (x, y * 10 ** random.uniform(-3, 7)), strict=True))
    layout = Layout(Scene(data=data))
    assert not layout.faults(share=0.55)
    assert not Layout(Scene(data=data, lr=["small", "good", "large"])).faults()

    fit = layout.panels[0]
    for time in (0, 0.5, 1, 3, 9.5):
        (line,) = (mark.points for mark in layout.marks(time) if mark.gid == "model")
        assert fit.box.grown(1).holds(line).mean() > 0.5, "the line is in view"
    assert np.ptp(list(data.values())[1]) > 0.5 * np.ptp(fit.views[-1].y.limits), "at last the data fills the plot"
    assert len(fit.views) <= 4, "the view moves only a few times"


@pytest.mark.parametrize(("size", "smallest"), [("slide", 32), ("square", 24), ("card", 26), ("1200x400", 16)])
def test_a_size_has_type_for_its_use(size, smallest):
    assert not Layout(Scene.load("contour-path", size=size)).faults(smallest)


def test_larger_type():
    assert not Layout(Scene.load("contour-path", text_scale=1.5)).faults(smallest=24, share=0.4)


@pytest.mark.parametrize("size", ["100x100", "480x270", "300x900", "2000x200"])
@pytest.mark.parametrize("lr", [0.1, [0.01, 0.1, 0.9]], ids=["one", "three"])
def test_all_panels_fit_any_size(size, lr):
    scene = Scene(**LINE, lr=lr, steps=4, panels=ALL, size=size, title="A long title, " * 9)
    assert not Layout(scene).faults(smallest=0, share=0.1)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_problem_draws_a_run_that_overflows(kind):
    film = Scene(**KINDS[kind], lr=[0.01, 1e150], steps=6).film()
    first, last = (frame.copy() for frame in film.draw([0, 6], film.size))
    assert (first != last).any()


def test_the_audit_can_fail():
    layout = Layout(Scene(**LINE, steps=2, title="1.0e+06", text_scale=0.5))
    assert {"1.0e+06 is small", "1.0e+06 is a machine's number"} <= set(layout.faults())
