"""The extensions in docs/architecture.md work as they are written there."""

import re
import sys
from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np
import pytest
from pictures import Layout, lines
from pytest import approx
from samples import LINE, ROOT, X, Y

from gdanim import Scene
from gdanim.draw.page import axes
from gdanim.draw.panels import PANELS, Kind, series
from gdanim.fit.descent import optimizers
from gdanim.fit.problem import losses
from gdanim.recording.run import Run

LOSS, OPTIMIZER, PANEL = re.findall(r"```py\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)


def test_a_loss(monkeypatch):
    monkeypatch.setitem(losses.LOSSES, "log-cosh", eval(LOSS, dict(vars(losses))))
    scene = Scene(**LINE, cost="log-cosh", panels="fit,equation")
    run = scene.record().runs[0]
    assert run.costs[-1] == approx(np.mean(np.log(np.cosh(np.polyval(run.params[-1][::-1], X) - Y))))
    assert run.status == "converged"
    words = Layout(scene).words()
    assert "log cosh(" in words
    assert "log-cosh" in words


def test_an_optimizer(monkeypatch):
    generator, entry = OPTIMIZER.split("\n\n\n")
    exec(generator, names := vars(optimizers) | {"Iterator": Iterator})
    monkeypatch.setitem(optimizers.OPTIMIZERS, "sign", eval(entry, names))
    scene = Scene(function="x^2 + 9*y^2", start=(1, -2), optimizer="sign", lr=0.25, steps=2, panels="contour,equation")
    assert scene.record().runs[0].params[-1] == approx([0.5, -1.5])
    assert "Sign descent" in Layout(scene).words()


@pytest.mark.parametrize(("lr", "steps"), [(0.25, 0), (0.25, 3), (1.5, 3)])
def test_a_panel(monkeypatch, lr, steps):
    exec(PANEL, names := vars(axes) | vars(series) | {"Run": Run})
    monkeypatch.setitem(sys.modules, "gdanim.draw.panels.distance", SimpleNamespace(panel=names["panel"]))
    monkeypatch.setitem(PANELS, "distance", Kind("strip"))
    # The option's choices were fixed when gdanim was imported.
    figure = Scene(function="x^2", start=4, lr=lr, steps=steps).model_copy(update={"panels": ("distance",)}).figure()
    if lr < 1:
        assert lines(figure, "head")[0][0] == approx([steps, 4 * abs(1 - 2 * lr) ** steps])
    assert [each.get_label() for each in figure.axes] == ["distance"]
