"""What gdanim picks when it is not told: the rate, the scaling, the steps and the frames."""

import numpy as np
import pytest
from pytest import approx
from samples import KINDS, X, Y, only_run

from gdanim import Scene, SceneError
from gdanim.fit.problem.functions import FUNCTIONS
from gdanim.fit.verdict.table import ARRIVED
from gdanim.lessons.picks.trials import Trial
from gdanim.recording.pacing import every_nth, paced


def random_table(seed):
    random = np.random.RandomState(seed)
    x_unit, y_unit = 10.0 ** random.uniform(-9, 12, 2)
    x = random.normal(random.choice([0, 3, 1e4]), 1, random.choice([2, 5, 50]))
    y = random.choice([0, 1, 1e3]) + random.normal() * (x - x.mean()) + random.normal(0, 0.3, len(x))
    return {"x": x * x_unit, "y": y * y_unit}


@pytest.mark.parametrize("seed", range(25))
def test_on_any_table_the_line_arrives_and_the_rates_teach_their_lesson(seed):
    table = random_table(seed)
    slope = np.cov(table["x"], table["y"], bias=True)[0, 1] / table["x"].var()
    run = only_run(**table)
    assert run.params[-1, 1] == approx(slope, rel=1.1e-3)
    assert 20 <= run.last <= 10_000
    runs = Scene(**table, lr=["small", "good", "large"]).record().runs
    assert [run.verdict.name for run in runs[::2]] == ["TOO_SMALL", "DIVERGES"]
    assert runs[1].status == "converged"


@pytest.mark.parametrize("kind", ["formula", "named", "typed", "one variable"])
def test_the_rate_lesson_holds_off_the_quadratic(kind):
    small, good, large = Scene(**KINDS[kind], lr=["small", "good", "large"]).record().runs
    assert (small.verdict.name, good.status) == ("TOO_SMALL", "converged")
    assert large.verdict.name in ("DIVERGES", "NEVER_SETTLES")


def test_scaling_is_chosen_only_where_raw_descent_would_crawl_and_never_under_a_given_rate():
    assert not only_run(x=X, y=Y).problem.scaled
    assert only_run(x=1000 * X, y=Y, steps=3).problem.scaled
    assert not only_run(x=1000 * X, y=Y, lr=1e-9).problem.scaled


@pytest.mark.parametrize("name", [name for name, classic in FUNCTIONS.items() if classic.minima])
def test_the_good_rate_takes_a_named_function_to_a_minimum(name):
    assert only_run(function=name).verdict in ARRIVED


def test_every_nth_keeps_both_ends():
    assert every_nth(53, 25) == (0, 25, 50, 53)


@pytest.mark.parametrize("frames", [2, 3, 10, 80, 120])
def test_paced_frames_rise_to_the_last_step_within_the_limit(frames):
    for steps in [*range(1, 400), 5000, 999_999]:
        picked = paced(steps, frames)
        assert (picked[0], picked[-1]) == (0, steps)
        assert list(picked) == sorted(set(picked))
        assert len(picked) <= frames


def test_paced_strides_are_single_and_then_even():
    strides = np.diff(paced(5000, 120))
    assert (strides[:16] == 1).all()
    assert (strides[16:] % 2 == 0).all()
    assert strides[-1] > 50


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "rmsprop", "adam"])
def test_a_good_rate_goes_downhill_though_parameters_differ_a_millionfold(optimizer):
    table = {"x": 300 * X, "y": 240 * (1 - np.exp(-0.15 * X)), "model": "a*(1 - exp(-b*x))"}
    run = only_run(**table, start=(500, 1e-4), optimizer=optimizer, steps=200)
    assert run.costs[-1] < 0.1 * run.costs[0]


@pytest.mark.parametrize(("function", "good"), [("(x^2 + 2*y^2)/2", 0.15), ("(x^2 + 100*y^2)/2", 0.008)])
def test_the_good_rate_is_calm_in_a_bowl_and_never_overshoots_in_a_valley(function, good):
    run = only_run(function=function)
    assert (run.setup.lr, run.verdict.name) == (good, "CONVERGES")


@pytest.mark.parametrize("cost", ["half-mse", "half-sse", "huber"])
def test_the_sample_of_a_large_table_stands_for_all_its_rows(cost):
    random = np.random.RandomState(0)
    x = random.uniform(0, 2, 12_000)
    problem = only_run(x=x, y=np.exp(x) + random.normal(0, 2, len(x)), model="a*exp(b*x)", cost=cost, steps=0).problem
    assert len(problem.sample.task.training) == 3000
    assert problem.sample.gradient(problem.optimum) == approx(problem.gradient(problem.optimum), abs=1e-6)
    assert problem.sample.cost(problem.optimum / 2) == approx(problem.cost(problem.optimum / 2), rel=0.08)


def test_a_valley_is_kept_only_if_a_map_would_show_it():
    centred = np.linspace(-15, 15, len(Y))
    assert only_run(x=centred, y=Y).problem.scaled
    assert not only_run(x=(centred + 15) / 3, y=Y).problem.scaled


def test_a_formula_starts_where_it_need_not_crawl_round_a_bent_valley():
    x = np.linspace(1, 20, 25)
    run = only_run(x=x, y=3 * np.log(x + 2) + np.sin(7 * x) / 20, model="a*log(x + b) + c")
    assert (run.status, run.last <= 200) == ("converged", True)
    assert run.costs[0] > 50 * run.costs[-1]


def test_a_typed_sigmoid_on_separable_classes_never_arrives():
    run = only_run(x=[1, 2, 3, 4], y=[0, 0, 1, 1], model="sigmoid(w*x + b)")
    assert (run.verdict, run.accuracy[-1]) == ("never arrives", 1)


def test_a_map_marks_no_minimum_where_the_ground_only_flattens():
    recording = Scene(x=[1, 2, 3, 4], y=[0, 0, 1, 1], model="sigmoid(w*x + b)").record()
    assert len(recording.landscape(recording.runs).minima) == 0
    assert recording.runs[0].no_optimum == "endless"


@pytest.mark.parametrize("model", ["a*exp(b*x)", "a*x^b", "a*x^b + c", "a*exp(-b*x) + c"])
@pytest.mark.parametrize("rows", [4, 8, 20])
def test_a_best_fit_far_out_in_the_numbers_still_leaves_a_start(model, rows):
    run = only_run(x=np.arange(1, rows + 1), y=[0] * (rows - 1) + [9], model=model)
    assert run.costs[-1] < run.costs[0] < np.inf


@pytest.mark.parametrize("model", ["a*exp(b*x)", "a*b^x"])
@pytest.mark.parametrize("growth", [0.04, 0.14, -0.09])
def test_growth_over_years_is_fitted_with_no_options(model, growth):
    years = np.arange(2005, 2025.0)
    y = 120 * np.exp(growth * (years - 2005))
    run = only_run(x=years, y=y, model=model)
    first, last = (run.fit.predict(w, years[:, None]) for w in run.path[[0, -1]])
    assert np.abs(first - y).max() > 0.3 * y.std()
    assert last == approx(y, abs=0.05 * y.std())


@pytest.mark.parametrize(("first", "has_map"), [(2005, False), (0, True)])
def test_a_valley_too_long_to_follow_gets_no_map(first, has_map):
    passed = np.arange(20.0)
    scene = Scene(x=first + passed, y=120 * np.exp(0.04 * passed), model="a*exp(b*x)", scale="off")
    assert ("contour" in scene.record().story.panels) == has_map


def test_a_best_fit_past_the_largest_number_asks_for_a_shift():
    years = np.arange(2010, 2017.0)
    with pytest.raises(SceneError, match="year - 2000"):
        only_run(x=years, y=500 * np.exp(-0.45 * (years - 2010)), model="a*exp(b*x)")


def test_a_row_outside_the_domain_is_named():
    with pytest.raises(SceneError, match=r"fails at 0 \(--where"):
        only_run(x=[3, 0, 1, 2], y=[4, 1, 2, 3], model="a + b*log(x)")


def test_steep_growth_over_years_asks_for_a_shift_which_then_works():
    years = np.arange(1971, 2021.0, 2)
    y = 2300 * np.exp(0.35 * (years - 1971))
    with pytest.raises(SceneError, match="year - 2000"):
        only_run(x=years, y=y, model="a*exp(b*x)")
    assert only_run(x=years - 2000, y=y, model="a*exp(b*x)").params[-1][1] == approx(0.35, rel=1e-3)


@pytest.mark.parametrize("seed", [*range(6), 8, 24])  # without scaling, the last two zigzag
def test_classes_are_scaled_rather_than_left_to_zigzag(seed):
    random = np.random.RandomState(seed)
    hours = random.uniform(0, 10, 40)
    assert only_run(x=hours, y=hours + random.logistic(0, 0.8, 40) > 5.5, model="logistic").verdict == "converges"


@pytest.mark.parametrize("seed", range(6))
def test_rounding_does_not_choose_among_rates_that_all_reach_the_bottom(seed):
    x, y = np.random.RandomState(seed).normal(size=(2, 20))
    setup = Scene(x=x, y=y, scale="on", lr=0.5, steps=1).record().runs[0].setup
    assert Trial(setup, np.array([0.001, 0.044, 0.1, 0.5, 1]), 400).lowest == 0.044
