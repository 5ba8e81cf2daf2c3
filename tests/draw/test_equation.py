"""The equation panel prints the rule in use, and sums that are true."""

import re

import numpy as np
import pytest
from pictures import Layout
from pytest import approx
from samples import LINE, X, Y

from gdanim import Scene
from gdanim.fit.descent.optimizers import OPTIMIZERS


def shown(step=1, **options):
    return Layout(Scene(**{"steps": 4} | LINE | options, panels="equation")).words(step)


def numbers(line):
    plain = line.partition(":=")[2].replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return [float(number) for number in re.findall(r"-?\d[\d.]*(?:e-?\d+)?", plain)]


@pytest.mark.parametrize(
    ("options", "cost"),
    [
        ({}, "J =  | 1 | 2m |  Σ (h(x) − y)² |"),
        ({"cost": "mse"}, "J =  | 1 | m |  Σ (h(x) − y)² |"),
        ({"cost": "half-sse"}, "J =  | 1 | 2 |  Σ (h(x) − y)² |"),
        ({"cost": "mae"}, "J =  | 1 | m |  Σ |h(x) − y| |"),
        ({"l2": 1}, "(h(x) − y)² +  | λ | 2 |  Σ θ² |"),
        ({"l1": 1}, "θ := shrink(θ − α g, α λ)"),
        ({"notation": "w"}, "w := w − η  | ∂C | ∂w"),
        ({"schedule": "linear"}, "α = 0.01 × (1 − t/T)"),
        ({"optimizer": "momentum"}, "v := β v + g | θ := θ − α v"),
        ({"optimizer": "nesterov"}, "θ := θ − α (g + β v)"),
        ({"scale": "on"}, "h(x) = θ₀′ + θ₁′x′"),
    ],
)
def test_the_rule(options, cost):
    assert cost in shown(lr=0.01, **options)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_no_tex_is_left_and_the_sum_is_the_step(name):
    text = shown(optimizer=name, scale="off")
    assert not set(text) & set("\\{}^_$")
    path = Scene(**LINE, optimizer=name, scale="off", steps=4).record().runs[0].path
    before, *factors, after = numbers(next(line for line in text.split(" | ") if line.startswith("θ₁ :=")))
    assert [before, np.prod(factors), after] == approx([path[1, 1], path[1, 1] - path[2, 1], path[2, 1]], 2e-3, 1e-3)


def test_the_velocity_s_sum_adds_up():
    line = next(line for line in shown(optimizer="momentum", lr=0.05).split(" | ") if line.startswith("v(θ₀)"))
    beta, before, gradient, after = numbers(line)
    assert (beta, before) == approx((0.9, -Y.mean()), abs=0.01)
    assert beta * before + gradient == approx(after, abs=0.02)


def test_a_batch_shows_its_own_gradient():
    rows = Scene(**LINE, batch=3, lr=0.1, steps=4).record().runs[0].state_at(0).rows
    text = shown(0, batch=3, lr=0.1)
    line = next(line for line in text.split(" | ") if line.startswith("θ₁ :="))
    assert numbers(line)[2] == approx(-np.mean(X[rows] * Y[rows]), rel=1e-3)
    assert "on a batch of 3 rows" in text
