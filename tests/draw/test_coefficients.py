"""The bars of a penalty on many features."""

import numpy as np
import pytest
from pictures import Layout
from pytest import approx

from gdanim import Scene
from gdanim.draw.moment import Moment
from gdanim.draw.page.marks import Text
from gdanim.errors import SceneError

# Orthogonal features of sd 1, on which the lasso takes λ off each weight, and ridge divides it by 1 + λ.
SIGNS = np.array([(a, b, c) for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)], float)
WEIGHTS = np.array([0.5, -4, 2])
DATA = {"weak": 100 * SIGNS[:, 0], "strong": 7 + SIGNS[:, 1], "fair": SIGNS[:, 2] / 10, "y": 50 + SIGNS @ WEIGHTS}


def columns(**options):
    """For each: its view, and the marks of its last frame."""
    layout = Layout(Scene(**{"data": DATA, "x": "rest", "y": "y"} | options))
    moment = Moment.at(layout.picture, layout.picture.recording.steps)
    return [(panel.views[0], panel.marks(moment)) for panel in layout.panels if panel.cell.panel == "coefficients"]


def lengths(view, marks):
    """By the name beside each bar."""
    tips = [view.values_at(mark.outline) for mark in marks if mark.gid == "bar"]
    return {dict(view.y.names)[round(each[:, 1].mean())]: each[:, 0].min() + each[:, 0].max() for each in tips}


def texts(marks):
    return [mark.text for mark in marks if isinstance(mark, Text)]


def test_a_lasso_drops_the_weak_features_first():
    plain, mild, strong = columns(l1=[0, 1, 3])
    assert lengths(*plain) == approx({"weak": 0.5, "strong": -4, "fair": 2}, abs=0.01)
    assert lengths(*mild) == approx({"strong": -3, "fair": 1}, abs=0.01)
    assert lengths(*strong) == approx({"strong": -1}, abs=0.01)
    assert "2 of 3 weights at 0" in texts(strong[1])
    assert plain[0].x.limits == approx(strong[0].x.limits, rel=0.01)
    assert [name for _, name in plain[0].y.names] == ["weak", "fair", "strong"]


def test_ridge_shrinks_them_all():
    _, (view, marks) = columns(l2=[0, 1])
    assert lengths(view, marks) == approx({"weak": 0.25, "strong": -2, "fair": 1}, abs=0.01)
    assert not any("at 0" in text for text in texts(marks))


def test_a_quiz_has_bars_and_no_numbers():
    _, (view, marks) = columns(l1=[0, 1], hide="numbers")
    assert len(lengths(view, marks)) == 2
    assert not {"0", "1.0", "1 of 3 weights at 0"} & set(texts(marks)) - {label for _, label in view.x.ticks(8, {})}


def test_of_too_many_features_the_largest_are_shown():
    x = np.random.default_rng(0).normal(size=(400, 60))
    data = {f"f{j}": column for j, column in enumerate(x.T)} | {"y": x @ np.arange(60)}
    (view, marks), _ = columns(data=data, l2=[0, 1])
    count = len(view.y.names)
    assert {"f59", "f55"} <= set(lengths(view, marks))
    assert f"weight of each scaled input (the largest {count} of 60)" in texts(marks)


def test_a_line_has_no_such_bars():
    with pytest.raises(SceneError, match="one weight for each of several features"):
        columns(x="weak", panels="coefficients")


def test_the_alt_text_tells_of_the_weights():
    lasso, ridge = (Scene(data=DATA, x="rest", y="y", **{name: [0, 1]}).film() for name in ("l1", "l2"))
    assert "“penalty λ = 1” has 1 of 3 weights at 0" in lasso.alt(lasso.times[-1])
    assert "“penalty λ = 1” has a largest weight of 2.0" in ridge.alt(ridge.times[-1])


def test_four_penalties_stand_in_one_row():
    assert len({view.box.top for view, _ in columns(l1=[0, 0.2, 1, 3])}) == 1
