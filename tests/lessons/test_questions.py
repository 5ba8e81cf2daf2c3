"""Each lesson picks and concludes what teaches it, on random problems. Set SURVEY to draw more of them."""

import os

import numpy as np
import pytest
from pytest import approx
from samples import CLASSES, LINE, WORDS, X2, X, Y, only_run

from gdanim import Scene
from gdanim.fit.descent.loop import Descent
from gdanim.fit.verdict.table import ARRIVED, Verdict
from gdanim.lessons.picks.length import enough_steps

SEEDS = range(int(os.environ.get("SURVEY", "6")))
RANGES = [(-2, 2), (0, 12), (1990, 2025), (300, 5000), (0.002, 0.03), (40, 90)]


def line(seed, low=None, high=None):
    random = np.random.RandomState(seed)
    x = random.uniform(*(RANGES[seed % len(RANGES)] if low is None else (low, high)), 25)
    shape = random.choice([-1, 1]) * (x - x.mean()) / x.std() + random.normal(0, 0.5, 25)
    return x, (shape + random.choice([0, 4, 60])) * 10 ** random.uniform(-2, 5)


def hessian(x):
    return np.array([[1, x.mean()], [x.mean(), np.square(x).mean()]])


def critical(x):
    return 2 / np.linalg.eigvalsh(hessian(x))[-1]


# How does it get there?


@pytest.mark.parametrize("seed", SEEDS)
def test_a_picked_line_starts_across_the_data_and_turns(seed):
    x, y = line(seed)
    run = only_run(x=x, y=y)
    intercept, slope = run.params[0]
    assert slope * np.polyfit(x, y, 1)[0] < 0
    assert abs(intercept + slope * x.mean() - y.mean()) < 0.7 * y.std()
    assert (run.status, run.help) == ("converged", ())
    assert not only_run(x=x, y=y, lr=critical(x) / 3, steps=1).params[0].any()


@pytest.mark.parametrize("y", [CLASSES, WORDS], ids=["two", "three"])
def test_a_boundary_starts_wrong_is_not_whitened_and_does_not_leap(y):
    run = only_run(x=X2, y=y, model="logistic")
    first, second, last = run.fit.predict(run.path[[0, 1, -1]], X2)
    assert (run.scaling != "whiten", run.verdict) == (True, Verdict.CONVERGES)
    assert np.abs(first - last).mean() > 0.2
    assert np.linalg.norm(second - first) < 0.4 * np.linalg.norm(last - first)


def test_a_formula_starts_off_the_data_and_owns_up_to_its_help():
    x = np.linspace(5, 400, 20)
    y = 90_000 * x / (60 + x)
    run = only_run(x=x, y=y, model="a*x/(b + x)")
    assert np.sqrt(2 * run.costs[0]) > 0.4 * y.std()
    assert run.params[-1] == approx([90_000, 60], rel=2e-3)
    assert run.help == ("steps", "start")
    assert only_run(x=x, y=y, model="a*x/(b + x)", start=(1, 1), lr=1e-6, steps=2).help == ()


def test_a_formula_whose_best_fit_is_at_infinity_starts_where_it_can_move():
    run = only_run(x=[1, 2, 3, 4], y=[0, 0, 1, 1], model="sigmoid(w*x + b)")
    assert run.costs[-1] < 0.01 < 0.05 < run.costs[0]


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_wave_is_fitted_at_its_own_frequency_and_not_at_an_alias(seed):
    random, x = np.random.RandomState(seed), np.arange(80.0)
    frequency = random.uniform(0.2, 0.9)
    y = 3 * np.sin(frequency * x + 1) + random.normal(0, 0.5, 80)
    assert abs(only_run(x=x, y=y, model="a*sin(b*x + c)").params[-1, 1]) == approx(frequency, rel=0.02)


def test_a_far_alias_does_not_pass_for_the_best_fit():
    random, years = np.random.RandomState(135), np.arange(1900.0, 2020)  # its search meets 29 whole waves a year
    frequency = random.uniform(0.25, 0.9)
    y = 8 * np.cos(frequency * years) + random.normal(20, 2.5, 120)
    best = only_run(x=years, y=y, model="a*sin(b*x + c) + d", lr=1e-9, steps=0).problem.solution.minima[0]
    assert abs(best[1]) == approx(frequency, rel=0.02)


def test_a_minimum_is_called_local_where_a_lower_one_is_in_reach():
    local, lowest = (only_run(function="sin(x) + x^2/20", start=x, lr=0.5, steps=60) for x in (5, -1))
    assert (local.verdict, lowest.verdict) == (Verdict.LOCAL_MINIMUM, Verdict.CONVERGES)


def test_a_search_that_is_unsure_claims_no_optimum():
    x = np.linspace(0, 100, 90)
    y = sum(height * np.exp(-np.square((x - at) / 3)) for height, at in ((5, 20), (3, 28), (1, 60), (4, 85)))
    bumps = " + ".join(f"a{k}*exp(-((x - b{k})/c{k})^2)" for k in range(4))
    run = only_run(x=x, y=y, model=bumps, start=[5, 3, 1, 4, 21, 28, 60, 85, 3, 3, 3, 3], steps=300)
    assert run.costs[-1] < 1e-6
    assert (run.verdict, run.fit.best) == (Verdict.LOCAL_MINIMUM, None)


@pytest.mark.parametrize("cost", ["mae", "huber"])
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_kinked_loss_levels_off_at_its_optimum_in_any_unit(seed, cost):
    x, y = line(seed)
    run = only_run(x=x, y=y / y.std() * 1e5, cost=cost)
    assert run.verdict in ARRIVED
    assert run.costs[-1] == approx(run.lowest, rel=0.01)


def test_a_network_levels_off_or_overfits_and_is_not_there_only_while_it_learns():
    wave = {"x": X, "y": np.sin(3 * X) + np.random.RandomState(0).normal(0, 0.1, len(X)), "model": "net:8"}
    assert only_run(**wave).verdict is Verdict.LEVELS_OFF
    assert only_run(**wave, steps=10).verdict is Verdict.NOT_THERE_YET
    assert only_run(x=X2, y=CLASSES, model="net:12", validation=0.5).verdict is Verdict.OVERFITS
    assert only_run(**LINE, validation=0.1, start=(9, -3)).verdict is Verdict.CONVERGES


@pytest.mark.parametrize("steps", [30, 60, 120, 1000])
def test_whether_rmsprop_hovers_does_not_depend_on_where_the_clip_is_cut(steps):
    options = {"function": "ravine", "start": (-1, 0.5), "optimizer": "rmsprop"}
    assert only_run(**options, lr=0.1, steps=steps).verdict is Verdict.HOVERS
    assert only_run(**options, lr=0.01, steps=steps + 200).verdict in ARRIVED


# How long a step?


@pytest.mark.parametrize("seed", SEEDS)
def test_typed_rates_are_told_apart_while_their_lines_still_move(seed):
    x, y = line(seed)
    recording = Scene(x=x, y=y, lr=[critical(x) * share for share in (0.01, 0.4, 2.5)]).record()
    slow, sound, wild = recording.runs
    assert (slow.verdict, wild.verdict) == (Verdict.TOO_SMALL, Verdict.DIVERGES)
    assert sound.verdict not in (Verdict.TOO_SMALL, Verdict.DIVERGES)
    late = [(run.params[-1] - run.params[recording.steps // 4]) @ [x**0, x] for run in (slow, sound)]
    assert recording.steps <= 30 or np.abs(late).max() > 0.03 * np.ptp(y)


def test_a_sound_rate_in_a_long_valley_reaches_the_data_in_a_short_clip():
    recording = Scene(x=X + 60, y=Y + 100, lr=[critical(X + 60) * share for share in (0.02, 0.2, 2)]).record()
    assert recording.steps <= 60
    assert [run.called for run in recording.runs] == [None, "reaches the data", None]


def test_on_several_classes_good_ends_lower_than_small():
    small, good = Scene(x=X2, y=WORDS, model="logistic", lr=["small", "good"]).record().runs
    assert good.costs[-1] < small.costs[-1]
    assert good.verdict is Verdict.CONVERGES


# What does scaling do?


@pytest.mark.parametrize("seed", SEEDS)
def test_raw_and_scaled_runs_have_the_same_share_of_their_critical_rates(seed):
    x, y = line(seed)
    raw, scaled = Scene(x=x, y=y, scale=["off", "on"]).record().runs
    assert raw.setup.lr / critical(x) == approx(scaled.setup.lr / 2, rel=0.1)
    assert (scaled.costs <= raw.costs * (1 + 1e-9)).all()
    assert raw.verdict is not Verdict.TOO_SMALL


# Which arrives first?


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_race_keeps_its_valley_and_momentum_wins_it(seed):
    x, y = line(seed, 5, 15)
    plain, heavy = Scene(x=x, y=y, optimizer=["gd", "momentum"]).record().runs
    assert not plain.scaled
    assert 0.7 * critical(x) < plain.setup.lr < critical(x)
    assert heavy.arrival < (plain.arrival or np.inf) / 3
    ways = np.linalg.norm((heavy.params - np.polyfit(x, y, 1)[::-1]) * (1, x.std()), axis=1) / y.std()
    assert ways[heavy.arrival :].max() <= 0.03 * min(ways[0], 3.3) < ways[heavy.arrival - 1]


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_no_leap_of_adams_dwarfs_the_valley_that_it_wins(seed):
    x, y = line(seed, 0, 1000)
    plain, adam = Scene(x=x, y=y, optimizer=["gd", "adam"]).record().runs
    assert (plain.scaled, plain.arrival, bool(adam.arrival)) == (False, None, True)
    assert adam.costs.max() - adam.lowest <= 10 * (adam.costs[0] - adam.lowest)


def test_a_racer_that_hops_about_the_minimum_at_one_distance_is_said_to_hover():
    x = np.linspace(20, 70, 30)
    options = {"optimizer": ["momentum", "rmsprop"], "lr": [0.0008, 0.018], "start": [16.8, -0.14], "steps": 4000}
    _, rmsprop = Scene(x=x, y=0.6 + 0.19 * x + 0.8 * np.sin(7 * x), **options).record().runs
    assert rmsprop.costs[-1000:].min() > 1.2 * rmsprop.lowest
    assert rmsprop.called == "then hovers"


def test_a_race_on_years_is_not_won_in_one_step():
    years = np.arange(1990, 2025.0)
    runs = Scene(x=years, y=3 * years + np.sin(years), optimizer=["gd", "momentum", "adam"]).record().runs
    assert {run.scaling for run in runs} == {"minmax"}
    assert min(run.arrival for run in runs) > 10


# How flexible?


@pytest.mark.parametrize("seed", SEEDS)
def test_models_are_named_by_their_two_costs(seed):
    random = np.random.RandomState(seed)
    x = random.uniform(0, 1, 24)
    y = np.cos(7 * x) + random.normal(0, 0.2, 24)
    runs = Scene(x=x, y=y, model=["poly:1", "poly:5", "poly:13"], validation=0.35).record().runs
    best = min(runs, key=lambda run: run.validation[-1])
    assert best.verdict is Verdict.FITS_BEST
    for run in runs:
        if run.validation[-1] > 1.25 * best.validation[-1]:
            assert run.verdict is (Verdict.OVERFITS if run.costs[-1] < best.costs[-1] else Verdict.UNDERFITS)


def test_only_held_out_rows_say_which_model_is_right():
    models = {"x": X, "y": np.sin(3 * X), "model": ["poly:1", "poly:3"]}
    without, held_out = (Scene(**models, **more).record().story for more in ({}, {"validation": 0.3}))
    assert (without.question, without.colours) == ("models", "rising")
    assert (held_out.question, held_out.colours) == ("model", "outcome")


def test_a_penalty_is_no_part_of_the_training_cost_that_is_compared():
    (run,) = Scene(**LINE, l2=2).record().runs
    assert run.training[-1] == approx(np.mean(np.square(run.params[-1] @ [X**0, X] - Y)) / 2)


@pytest.mark.parametrize("compared", [{"sweep": "l2", "steps": 3}, {"scale": ["off", "on"]}], ids=str)
def test_a_cost_with_no_curvature_gets_its_picks(compared):
    runs = Scene(x=X2, y=X2[:, 1] > 0, model="svm", **compared).record().runs
    assert all(0 < run.setup.lr < np.inf for run in runs)


# Where does each end, and the comparisons that share a rate


def test_starts_are_called_by_their_minimum():
    low, high = Scene(function="double-well", start=[[-2], [2]]).record().runs
    assert (low.called, high.verdict, low.setup.lr) == ("global minimum", Verdict.LOCAL_MINIMUM, high.setup.lr)


@pytest.mark.parametrize(("word", "safest"), [("good", min), ("large", max)])
def test_a_shared_rate_keeps_its_meaning_for_every_run(word, safest):
    options = {"x": X2, "y": LINE["y"], "scale": "on", "lr": word, "steps": 1}
    own = [only_run(**options, l2=l2).setup.lr for l2 in (0, 30)]
    assert own[0] != own[1]
    assert {run.setup.lr for run in Scene(**options, l2=[0, 30]).record().runs} == {safest(own)}


def test_a_rate_that_has_come_to_the_valley_floor_is_not_called_too_small():
    x = np.linspace(50, 80, 21)
    slow, sound, _ = Scene(x=x, y=x - 44, lr=[1e-5, 1e-4, 1e-3]).record().runs
    assert (slow.called, sound.called) == (None, "reaches the data")


def test_a_plane_of_several_features_shows_their_weights():
    x = np.random.RandomState(0).normal(size=(20, 3))
    assert "weights" in Scene(x=x, y=x @ [1, 2, 3], steps=5).record().story.panels


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_sweep_of_a_penalty_on_classes_shows_each_optimum(penalty):
    random = np.random.RandomState(0)
    x = random.normal(size=(80, 3))
    runs = Scene(x=x, y=x @ [1, -1, 0.2] > random.normal(size=80), model="logistic", sweep=penalty).record().runs
    assert runs[0].last <= 1000
    ends, optima = np.array([(run.path[-1], run.fit.best) for run in runs]).swapaxes(0, 1)
    assert ends == approx(optima, abs=0.03 * np.abs(optima).max())


def test_a_run_that_crawls_does_not_cut_a_race_short():
    random = np.random.RandomState(1)
    x = random.normal(38, 2.2, 200)
    runs = Scene(x=x, y=10 * x - 280 + random.normal(0, 10, 200), optimizer=["gd", "adam"]).record().runs
    assert [run.arrival is not None for run in runs] == [False, True]


def test_a_race_is_not_drawn_out_for_a_run_that_never_arrives():
    random = np.random.RandomState(0)
    x = random.uniform(0, (300, 50, 110), (200, 3))
    y = 3 + x @ (0.046, 0.19, 0) + random.normal(0, 1.7, 200)
    recording = Scene(x=x, y=y, optimizer=["gd", "momentum", "adam"]).record()
    _, momentum, adam = recording.runs
    assert momentum.arrival is None
    assert momentum.last <= 3000
    assert adam.arrival < 1000
    assert recording.story.panels == ("contour", "arrival")
    assert enough_steps([Descent(run.setup) for run in recording.runs], patience=10) <= 3000  # for any lesson


def test_adam_has_arrived_although_it_leaves_the_minimum_for_a_moment_much_later():
    x, y = [14, 17, 19, 22, 24, 26, 29, 31, 33], [21, 30, 33, 48, 50, 63, 67, 80, 82]
    options = {"start": (120, -2.4), "scale": "off", "steps": 3000, "optimizer": ["momentum", "adam"]}
    arrivals = [Scene(x=x, y=y, lr=[0.0055, lr], **options).record().runs[1].arrival for lr in (2.5, 5, 7, 20, 30)]
    assert 250 < min(arrivals) <= max(arrivals) < 300


def test_a_run_that_drifts_away_for_good_has_not_arrived():
    rmsprop, adam = Scene(function="beale", optimizer=["rmsprop", "adam"], lr=0.1).record().runs
    assert rmsprop.arrival is None
    assert adam.arrival is not None


def test_a_race_ends_soon_after_the_last_arrival():
    runs = Scene(function="rosenbrock", optimizer=["momentum", "adam"]).record().runs
    assert 1.3 <= runs[0].last / max(run.arrival for run in runs) < 2


APART = np.random.RandomState(0).normal(size=(60, 2)) * (4, 0.3) + (20, 1)
SEPARABLE = {"x": APART, "y": (APART - (20, 1)) @ (0.25, 2) > 0, "model": "logistic"}


@pytest.mark.parametrize("options", [SEPARABLE, SEPARABLE | {"model": "net:3"}], ids=["line", "network"])
def test_a_large_rate_on_separable_classes_throws_the_cost_up(options):
    good, large = Scene(**options, lr=["good", "large"]).record().runs
    assert (good.costs.max(), large.costs.max() > large.costs[0]) == (good.costs[0], True)
    assert good.last == Scene(**options, optimizer="gd").record().steps


def test_scaling_is_shown_until_the_scaled_run_has_separated_the_classes():
    raw, scaled = Scene(**SEPARABLE, scale=["off", "on"]).record().runs
    assert raw.accuracy[-1] < 0.9 < 0.98 < scaled.accuracy[-1]
    assert scaled.last >= 100


# What does momentum do? And batches and starts.


@pytest.mark.parametrize("seed", SEEDS)
def test_too_little_momentum_creeps_and_too_much_swings(seed):
    x, y = line(seed)
    recording = Scene(x=x, y=y, optimizer="momentum", momentum=[0, 0.9, 0.99]).record()
    none, usual, most = recording.runs
    assert usual.arrival < min(none.arrival or np.inf, most.arrival or np.inf)
    assert none.called is None
    assert most.arrival or most.called == "swings"
    assert usual.scaling in ("off", "minmax"), "a round bowl has no use for momentum"
    assert recording.story.columns


def test_batches_are_not_sent_down_a_long_valley():
    x, y = line(0, 0, 12)
    assert [Scene(x=x, y=y, batch=batch).record().runs[0].scaled for batch in ("all", 4)] == [False, True]


def test_a_start_on_a_plateau_is_waited_for():
    x = np.repeat([0.02, 0.06, 0.1, 0.2, 0.5, 1], 2)
    y = 200 * x / (0.06 + x) + np.tile([-9, 9], 6)
    runs = Scene(x=x, y=y, model="a*x/(b + x)", start=[[300, 1], [150, 0.04]]).record().runs
    assert all(run.verdict in ARRIVED for run in runs)


@pytest.mark.parametrize(
    "options",
    [
        {"function": "abs(x) + 2abs(y)", "optimizer": "line-search", "steps": 20},
        {"function": "(x - 6)^2 + (y - 5)^2", "optimizer": "adamw", "lr": 0.05, "weight_decay": 1, "steps": 1000},
        {"function": "x^2 + 5y^2", "lr": 0.05, "tol": 0.1, "steps": 99},
    ],
)
def test_a_run_that_will_go_no_further_stalls(options):
    assert Scene(start=[3, 2], **options).record().runs[0].verdict is Verdict.STALLS


def test_a_racer_that_cannot_arrive_still_has_its_best_stable_rate():
    x = np.arange(58.0, 73)
    options = {"x": x, "y": 3.45 * x - 88 + np.cos(x)}
    _, heavy, _ = Scene(**options, optimizer="gd,momentum,adam").record().runs
    assert (heavy.scaled, heavy.arrival) == (False, None)
    assert heavy.setup.lr > critical(x)  # the heavy ball is stable up to 1.9 times that


HOURS = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 1, 1], "model": "logistic"}


def test_newton_that_is_flung_far_out_diverges():
    run = only_run(**HOURS, optimizer="newton", start=(5, -1.5), lr=1, steps=20)
    assert (run.verdict, run.status) == ("diverges", "diverged")


def test_a_race_starts_where_newton_can():
    _, newton = Scene(**HOURS, optimizer="gd,newton").record().runs
    assert newton.arrival < 10


def test_a_strong_penalty_does_not_keep_a_mild_one_from_its_end():
    random = np.random.RandomState(0)
    x = random.normal(size=(60, 5))
    runs = Scene(x=x, y=x[:, 0] + random.normal(size=60) > 0, model="logistic", l2=[0.001, 100]).record().runs
    assert all(run.verdict in ARRIVED for run in runs)


def test_a_lasso_sweep_that_shows_no_weights_does_not_ask_for_them():
    options = {"x": X2, "y": LINE["y"], "sweep": "l1", "l1": [0.01, 0.1, 1]}
    assert ["weights" in Scene(**options, validation=share).film().title for share in (None, 0.3)] == [True, False]


def test_comparing_momentum_does_not_move_a_penalised_optimum():
    x = np.arange(50, 201, 10.0)
    _, run = Scene(x=x, y=3 * x + 40, optimizer="momentum", momentum=[0, 0.5], l2=1).record().runs
    assert run.params[-1, 1] == approx(3 / 2, rel=0.02)


def test_a_bounded_function_does_not_diverge_however_far_a_run_is_flung():
    assert only_run(function="sin(x)", lr=1e7, start=-1).verdict != "diverges"
