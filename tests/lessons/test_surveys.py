"""The promises, on random problems at everyday scales. Set SURVEY to draw more of them."""

import os

import numpy as np
import pytest
from pytest import approx
from samples import only_run

from gdanim import Scene
from gdanim.fit.verdict.table import ARRIVED, Verdict

SEEDS = range(int(os.environ.get("SURVEY", "6")))
RANGES = [(-3, 3), (0, 50), (1980, 2030), (1e4, 9e4), (1e-4, 3e-3), (150, 190)]
CURVES = {
    "a*exp(-b*x) + c": lambda u: 0.3 + np.exp(-3 * u),
    "a*exp(b*x)": lambda u: np.exp(2.5 * u),
    "a*x^b": lambda u: u**0.6,
    "a*x/(b + x)": lambda u: u / (0.3 + u),
    "a/(1 + exp(-b*(x - c)))": lambda u: 1 / (1 + np.exp(4 - 9 * u)),
    "a*sin(b*x + c)": lambda u: np.sin(7 * u + 1),
}


def table(seed, rows=30):
    """An x, the same from 0 to 1, and a maker of a noisy y in some unit."""
    random = np.random.RandomState(seed)
    low, high = RANGES[seed % len(RANGES)]
    u = np.sort(random.uniform(size=rows))
    unit, level = 10 ** random.uniform(-3, 6), random.choice([0, 2, 100])
    return low + u * (high - low), u, lambda shape: unit * (level + shape / shape.std() + random.normal(0, 0.15, rows))


@pytest.mark.parametrize("degree", [2, 3, 6])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_polynomial_arrives_and_its_printed_equation_is_its_curve(seed, degree):
    x, u, noisy = table(seed)
    y = noisy(np.cos(5 * u))
    run, best = only_run(x=x, y=y, model=f"poly:{degree}"), np.polynomial.Polynomial.fit(x, y, degree)(x)
    assert (run.status, run.verdict in ARRIVED) == ("converged", True)
    equation = run.fit.equation
    printed = [float(f"{value:.{equation.digits}g}") for value in equation.coefficients(run.path[-1])[0]]
    assert np.polynomial.polynomial.polyval(x - equation.centre[0], printed) == approx(best, abs=0.15 * y.std())
    assert run.costs[-1] == approx(np.mean((best - y) ** 2) / 2, abs=1e-3 * y.var())


@pytest.mark.parametrize("seed", SEEDS)
def test_correlated_features_arrive(seed):
    x, u, noisy = table(seed)
    twins = np.column_stack([x, u + np.random.RandomState(seed).normal(0, 10.0 ** -(1 + seed % 3), 30)])
    y = noisy(u)
    design = np.column_stack([np.ones(30), (twins - twins.mean(0)) / twins.std(0)])
    run = only_run(x=twins, y=y)
    assert run.status == "converged"
    assert run.params[-1, 1:] * twins.std(0) == approx(np.linalg.lstsq(design, y)[0][1:], rel=0.01, abs=0.01 * y.std())


@pytest.mark.parametrize("formula", CURVES)
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_formula_fits_as_well_as_the_curve_that_made_the_data(seed, formula):
    random, u = np.random.RandomState(seed), np.linspace(0.05, 1, 25)
    true = CURVES[formula](u) * 10 ** random.uniform(-2, 5)
    y = true + random.normal(0, 0.04 * true.std(), 25)
    run = only_run(x=u * 10 ** random.uniform(-2, 4), y=y, model=formula)
    assert run.costs[-1] <= 1.02 * np.mean((true - y) ** 2) / 2


@pytest.mark.parametrize("options", [{"cost": "mae"}, {"cost": "huber"}, {"l2": 0.2}, {"l1": 0.05}], ids=str)
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_other_costs_end_where_no_nearby_line_is_lower(seed, options):
    x, u, noisy = table(seed)
    run = only_run(x=x, y=noisy(u), **options)
    problem, best = run.problem, run.problem.optimum
    around = best + problem.scale(best) * np.random.RandomState(0).normal(0, 1e-3, (200, 2))
    assert problem.cost(around).min() >= problem.cost(best) * (1 - 1e-9)
    assert run.costs[-1] - problem.cost(best) <= 0.01 * problem.cost(best) + 1e-4 * run.costs[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_classes_with_curved_boundaries_arrive(seed):
    x, u, _ = table(seed, rows=90)
    random, classes = np.random.RandomState(seed), 2 + seed % 2
    v = random.uniform(size=90)
    y = np.digitize(np.hypot(u - 0.5, v - 0.4) + random.normal(0, 0.12, 90), [0.3, 0.5][: classes - 1])
    run = only_run(x=np.column_stack([x, 100 + v]), y=y, model="logistic:2")
    assert (run.verdict in ARRIVED, run.costs[-1]) == (True, approx(run.lowest, rel=0.01))


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_small_good_and_large_teach_their_lesson(seed, centred):
    x, u, noisy = table(seed, rows=10)
    y = noisy(u)
    data = {"x": x - centred * x.mean(), "y": y - centred * y.mean()}
    small, good, large = Scene(**data, lr=["small", "good", "large"]).record().runs
    assert (small.verdict, good.verdict, large.verdict) == (Verdict.TOO_SMALL, good.verdict, Verdict.DIVERGES)
    assert good.verdict in ARRIVED
    assert good.costs[-1] < small.costs[-1] < large.costs[-1]
    assert only_run(**data, steps=4).verdict is not Verdict.TOO_SMALL


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_run_diverges_just_when_a_long_run_blows_up(seed, optimizer):
    random = np.random.RandomState(seed)
    for _ in range(8):
        options = {"function": f"x^2/2 + {random.uniform(0.01, 0.5):.3f}*y^2", "start": random.uniform(1, 4, 2)}
        options |= {"optimizer": optimizer, "lr": random.uniform(0.3, 4.2)}
        short, long = only_run(**options, steps=int(random.randint(3, 60))), only_run(**options, steps=3000)
        if not 1e-9 < long.costs[-1] < 1e9:
            assert (short.verdict is Verdict.DIVERGES) == (long.costs[-1] > 1), options
            assert short.verdict not in (Verdict.HOVERS, Verdict.NEVER_SETTLES), options


@pytest.mark.parametrize("model", ["line", "poly:3", "a*exp(b*x)", "net:3"])
def test_the_picks_repeat_the_run(model):
    x, u, noisy = table(1)
    options = {"x": x, "y": np.abs(noisy(np.exp(u))), "model": model}
    first = Scene(**options).record()
    picks = {name: values[0] for name, values in first.picks.items()}
    again = Scene(**options, **picks).record()
    assert not again.picks
    assert np.array_equal(again.runs[0].path, first.runs[0].path)


@pytest.mark.parametrize("seed", sorted({*SEEDS[::3], 37, 148, 170, 298, 362}))  # in these, Adam is late or thrown out
def test_every_race_has_a_winner(seed):
    random = np.random.RandomState(seed)
    rows, count = random.choice([8, 30, 120]), random.choice([1, 1, 1, 2, 4])
    x = (random.normal(size=(rows, count)) + random.choice([0, 1, 3, 8], count)) * 10 ** random.uniform(-1, 2, count)
    trend = ((x - x.mean(0)) / x.std(0)) @ random.normal(size=count) + random.normal(0, 0.6, rows)
    y = (trend + random.choice([0, 3])) * 10 ** random.uniform(-1, 4)
    assert any(run.arrival for run in Scene(x=x, y=y, optimizer="gd,momentum,adam").record().runs)
