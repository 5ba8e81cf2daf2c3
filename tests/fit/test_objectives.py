from fractions import Fraction

import numpy as np
import pytest
from fit.reference import slopes
from pytest import approx
from samples import CLASSES, KINDS, LINE, X2, X, Y, only_run
from threadpoolctl import ThreadpoolController

from gdanim import Scene
from gdanim.fit.problem.functions import FUNCTIONS
from gdanim.fit.problem.rows import ChunkedCost


def problem_of(**options):
    return Scene(**options, lr=1e-9, steps=0).record().runs[0].problem


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_named_function_has_the_slopes_and_curvatures_of_finite_differences(name):
    problem = problem_of(function=name)
    points = np.random.RandomState(0).uniform(0.3, 1.5, (4, len(problem.parameters)))
    assert problem.gradient(points) == approx(np.array([slopes(problem.cost, w) for w in points]), rel=1e-6, abs=1e-6)
    assert problem.hessian(points[0]) == approx(slopes(problem.gradient, points[0]), rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(("cost", "divisor"), [("half-mse", 48), ("mse", 24), ("half-sse", 2)])
def test_cost_conventions(cost, divisor):
    run = only_run(**LINE, cost=cost, start=(1, -2), lr=1e-3, steps=1)
    assert run.costs[0] == approx(np.sum((1 - 2 * X - Y) ** 2) / divisor)


def test_log_loss():
    h = 1 / (1 + np.exp(-(0.5 - X)))
    run = only_run(x=X, y=CLASSES, model="logistic", start=(0.5, -1), lr=0.1, steps=1)
    assert run.costs[0] == approx(-np.mean(CLASSES * np.log(h) + (1 - CLASSES) * np.log(1 - h)))


def test_the_optimum_of_a_line_is_the_closed_form():
    slope = np.cov(X, Y, bias=True)[0, 1] / X.var()
    assert problem_of(**LINE).optimum == approx([Y.mean() - slope * X.mean(), slope], rel=1e-12)


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    weights = [Fraction(1, power + 1) for power in range(8)]
    x = [Fraction(k, 4) for k in range(12, 40)]
    y = [float(sum(w * value**power for power, w in enumerate(weights))) for value in x]
    optimum = problem_of(x=[float(value) for value in x], y=y, model="poly:7").optimum
    assert optimum == approx([float(w) for w in weights], rel=1e-4)


def test_the_cost_near_the_optimum_survives_a_large_offset():
    optimum = Scene(x=X + 1e9, y=Y + 1e6).record().to_dict()["optimum"]
    assert optimum["cost"] == approx(np.polyfit(X, Y, 1, full=True)[1][0] / 48, rel=1e-5)


def test_the_logistic_optimum_has_no_gradient():
    design = np.column_stack([np.ones(24), X2])
    h = 1 / (1 + np.exp(-design @ problem_of(**KINDS["boundary"]).optimum))
    assert design.T @ (h - CLASSES) == approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1], "model": "logistic"}, "separable"),
        ({"x": [1, 2, 2, 3], "y": [0, 0, 1, 1], "model": "logistic"}, "separable"),
        ({"x": np.column_stack([X, 2 * X + 1]), "y": Y}, "duplicate"),
        ({"x": np.column_stack([X, 2 * X + 1]), "y": CLASSES, "model": "logistic"}, "duplicate"),
        ({"x": [1, 2, 3], "y": [1, 4, 8], "model": "poly:4"}, "duplicate"),
    ],
)
def test_no_optimum_is_invented(options, reason):
    problem = problem_of(**options)
    assert (problem.optimum, problem.solution.no_optimum) == (None, reason)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_named_functions_know_all_their_listed_minima(name):
    problem = problem_of(function=name)
    around = 1e-5 * np.random.RandomState(0).normal(size=(50, len(problem.parameters)))
    assert all((problem.cost(minimum + around) > problem.cost(minimum)).all() for minimum in problem.minima)
    if problem.minima:
        everywhere = np.random.RandomState(0).uniform(*np.transpose(FUNCTIONS[name].window), (9999, len(around[0])))
        assert problem.cost(everywhere).min() > problem.solution.lowest


def test_one_wild_x_does_not_make_classes_separable():
    tame, wild = (problem_of(x=[1, 2, 3, 4, 5, far], y=[0, 1, 0, 1, 1, 1], model="logistic") for far in (100, 1e6))
    assert wild.optimum == approx(tame.optimum, rel=1e-6)


@pytest.mark.parametrize(
    ("function", "critical"),
    [
        ("booth", 1 / 9),
        ("(x - 1e9)^2/sqrt(4)", 2),
        ("x^2 + y^2 - x*y", 2 / 3),
        ("x^2 - y^2", None),
        ("x^2 + abs(x)", None),
    ],
)
def test_only_a_quadratic_bowl_has_a_critical_rate(function, critical):
    assert only_run(function=function, lr=0.01, steps=1).setup.critical_lr == approx(critical)


def test_classes_are_separable_just_when_their_ranges_do_not_overlap():
    for seed in range(60):
        random = np.random.RandomState(seed)
        x, y = random.randint(-4, 5, 8), np.arange(8) % 2
        x = np.where(y, np.maximum(x, random.randint(-4, 2)), np.minimum(x, random.randint(-1, 4)))
        apart = x[y == 0].max() <= x[y == 1].min() or x[y == 1].max() <= x[y == 0].min()
        assert (problem_of(x=x, y=y, model="logistic").optimum is None) == apart, x


@pytest.mark.parametrize("model", ["logistic", "net:3", "a*x^b + c"])
def test_a_large_table_in_chunks_has_the_costs_and_slopes_of_the_whole(monkeypatch, model):
    options = {"x": np.abs(X) + 0.5, "y": CLASSES, "model": model, "l2": 0.1}
    whole = problem_of(**options)
    monkeypatch.setattr("gdanim.fit.problem.rows.VALUES_AT_ONCE", 0)
    monkeypatch.setattr("gdanim.fit.problem.rows.CHUNK", 9)
    chunked = problem_of(**options)
    assert isinstance(chunked.objective.objective, ChunkedCost)
    points = np.random.RandomState(0).uniform(0.3, 1.5, (3, len(whole.parameters)))
    for w in (points[0], points[:1], points):
        assert chunked.gradient(w) == approx(whole.gradient(w), rel=1e-12)
        assert chunked.cost(w) == approx(whole.cost(w), rel=1e-12)  # as it was kept
        assert chunked.cost(2 * w) == approx(whole.cost(2 * w), rel=1e-12)
    assert chunked.hessian(points[0]) == approx(whole.hessian(points[0]), rel=1e-6, abs=1e-8)


def test_a_fit_leaves_the_threads_of_linear_algebra_as_it_found_them(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    blas, seen = ThreadpoolController().select(user_api="blas"), set()

    def bowl(w):
        seen.update(each["num_threads"] for each in blas.info())
        return w @ w

    with blas.limit(limits=2):
        only_run(function=bowl, lr=0.1, steps=1)
        assert (seen, {each["num_threads"] for each in blas.info()}) == ({1}, {2})
