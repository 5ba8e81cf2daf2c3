"""What is inside the plots of the fit and of the landscape is true, and can be seen."""

import numpy as np
from pytest import approx
from samples import LINE, X, Y

from gdanim import Scene


def test_in_a_glide_the_costs_are_those_of_the_line():
    (run,) = Scene(**LINE, lr=0.3, steps=4, l2=0.5, validation=0.25, start=[3, -2]).record().runs
    state = run.state_at(0.4)
    assert state.params == approx(0.6 * run.params[0] + 0.4 * run.params[1])
    halves = (state.params @ [X**0, X] - Y) ** 2 / 2
    assert state.validation == approx(halves[run.fit.held_out].mean())
    assert state.training == approx(np.delete(halves, run.fit.held_out).mean())
    assert state.cost == approx(state.training + 0.25 * state.params[1] ** 2)


def test_in_a_glide_a_sample_stands_for_a_large_table():
    x, noise = np.random.default_rng(0).normal(size=(2, 30_000))
    (run,) = Scene(x=x, y=3 * x + noise, cost="mae", lr=7, steps=1, start=[0, 0]).record().runs
    state = run.state_at(0.5)
    assert run.problem.sample is not run.problem
    assert state.cost == approx(np.abs(state.params @ [x**0, x] - 3 * x - noise).mean(), rel=0.05)
