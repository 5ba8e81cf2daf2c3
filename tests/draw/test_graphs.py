"""The graphs against time, and the bars that conclude a comparison."""

import numpy as np
import pytest
from pictures import Layout
from pytest import approx
from samples import LINE, X2, X, Y

from gdanim import Scene
from gdanim.draw.moment import Moment
from gdanim.draw.page.marks import Text


def marks_of(layout, name, time=None):
    """For each panel of that name."""
    moment = Moment.at(layout.picture, layout.picture.recording.steps if time is None else time)
    return [panel.marks(moment) for panel in layout.panels if panel.cell.panel == name]


def texts_of(marks):
    return [mark.text for mark in marks if isinstance(mark, Text) and mark.text]


def margin(layout, time=None):
    (panel,) = layout.panels
    beside = (mark for mark in marks_of(layout, panel.cell.panel, time)[0] if getattr(mark, "x", 0) > panel.box.right)
    return [text.text for text in sorted(beside, key=lambda text: text.y)]


@pytest.mark.parametrize("time", [1, 2.5, 9])
def test_the_costs_stand_in_the_margin_in_their_order(time):
    rates = np.array([0.011, 0.01, 0.012, 0.1])
    layout = Layout(Scene(function="x^2", start=10, lr=rates, steps=9, panels="cost"))
    before, after = (10 * (1 - 2 * np.sort(rates)) ** step for step in (np.floor(time), np.ceil(time)))
    assert [float(number) for number in margin(layout, time)] == approx(((before + after) / 2) ** 2, rel=0.005)


@pytest.mark.parametrize(("time", "cost"), [(0.4, 100), (0.95, (10 - 0.95 * 22) ** 2), (1.5, 144)])
def test_a_leap_over_the_valley_is_not_credited_with_its_bottom(time, cost):
    layout = Layout(Scene(function="x^2", start=10, lr=1.1, steps=9, panels="cost"))
    (marks,), view = marks_of(layout, "cost", time), layout.panels[0].views[0]
    (head,) = (mark for mark in marks if mark.gid == "head")
    assert float(margin(layout, time)[0]) == approx(cost, rel=0.005)
    assert view.values_at(head.points[0])[1] == approx(cost)
    assert f"→ {int(time) + 1}" in [text.text.strip() for text in layout.texts(time)]


def test_a_narrow_graph_has_its_one_number_above_it():
    layout = Layout(Scene(**LINE, lr=0.05, steps=9, size="phone"))
    (marks,), cost = marks_of(layout, "cost"), layout.picture.runs[0].run.costs[-1]
    (number,) = (mark for mark in marks if isinstance(mark, Text) and mark.bold)
    assert float(number.text) == approx(cost, rel=0.005)
    assert number.y < layout.panels[-1].box.top


def test_a_cost_that_has_run_away_is_not_spelt_out():
    scene = Scene(function="x^2", start=10, lr=[0.01, 3], steps=300, panels="cost")
    assert margin(Layout(scene))[0] == "keeps rising"
    assert "×10" not in scene.film().caption(300).splitlines()[1]


def test_a_line_that_keeps_time_by_epoch_is_drawn_as_far_as_its_marker():
    layout = Layout(Scene(**LINE, batch=[2, "all"], lr=0.05, epochs=60, panels="cost"))
    small, whole = layout.picture.runs
    assert small.times == approx(np.arange(721))
    assert whole.times == approx(12 * np.arange(61))
    marks = [mark for mark in layout.marks(360) if getattr(mark, "colour", None) == whole.colour]
    reach = max(mark.points[:, 0].max() for mark in marks if hasattr(mark, "points"))
    assert layout.panels[0].views[0].values_at(np.array([reach, 0]))[0] == approx(30)


def test_a_schedule_has_a_rate_before_any_step():
    assert not Layout(Scene(**LINE, schedule="1/(1 + t)", steps=0, panels="rate")).faults(share=0)


def test_a_race_ends_with_its_order_and_does_not_start_with_it():
    scene = Scene(function="(x^2 + 30*y^2)/2", start=[9, 1], optimizer="gd,newton", steps=300)
    layout, (slow, quick) = Layout(scene), scene.record().runs
    names = ["Gradient descent", "Newton"]
    (first,), (last,) = (map(texts_of, marks_of(layout, "arrival", time)) for time in (0, None))
    assert [text for text in first if text in names] == names
    assert [text for text in last if text in names] == names[::-1]
    assert [text for text in last if text[0].isdigit()] == ["1 step", f"{slow.arrival} steps"]
    assert quick.arrival == 1
    assert not marks_of(Layout(scene.replace(hide="verdict")), "arrival")


def test_runs_that_do_not_arrive_end_in_the_order_of_their_costs():
    scene = Scene(function="rosenbrock", optimizer="gd,momentum,newton", lr=[1e-4, 1e-4, 1], steps=300)
    plain, heavy, _ = scene.record().runs
    assert (plain.arrival, heavy.arrival, heavy.costs[-1] < plain.costs[-1]) == (None, None, True)
    names = ["Newton", "Momentum", "Gradient descent"]
    assert [text for text in texts_of(marks_of(Layout(scene), "arrival")[0]) if text in names] == names


def test_the_bars_of_a_race_share_one_scale():
    scene = Scene(function="rosenbrock", optimizer="gd,newton", steps=100)
    (marks,), (_, newton) = marks_of(Layout(scene), "arrival"), scene.record().runs
    _, quick, _, slow = (np.ptp(mark.outline[:, 0]) for mark in marks if mark.gid == "bar")
    assert quick == approx(slow * newton.arrival / 100, abs=1)


def test_a_race_beside_a_map_gives_the_rates_and_leaves_an_unfinished_bar_open():
    scene = Scene(function="rosenbrock", optimizer="gd,adam", lr=[0.001, 0.1], steps=1000)
    (marks,), (_, adam) = marks_of(Layout(scene), "arrival"), scene.record().runs
    assert {"α = 0.001", "α = 0.1", "> 1,000", str(adam.arrival)} <= {
        text.replace("\u2009", " ") for text in texts_of(marks)
    }
    _, arrived, _, going = (mark.outline for mark in marks if mark.gid == "bar")
    assert [(each[:, 0] == each[:, 0].max()).sum() for each in (arrived, going)] == [2, 1]


@pytest.mark.parametrize(("scale", "x"), [("on", X.mean()), ("minmax", X.min())])
def test_a_scaled_lines_first_step_is_straight_downhill_on_its_map(scale, x):
    recording = Scene(**LINE, scale=scale, lr=0.1, start=[9, -2], steps=3).record()
    land = recording.landscape(recording.runs)
    start, after = land.path(recording.runs[0])[:2]
    assert start == approx([9 - 2 * x, -2])
    nudges = 1e-4 * np.diag(land.units)
    slopes = (land.costs(start + nudges) - land.costs(start - nudges)) / 2e-4
    assert (after - start) / land.units == approx(-0.1 * slopes)


def test_a_run_gets_away_at_the_step_at_which_it_leaves_the_map():
    for run in Scene(function="saddle", optimizer="gd,momentum,rmsprop").record().runs:
        before, after = np.abs(run.path[[run.arrival - 1, run.arrival], 1])
        assert before <= run.problem.window[1][1] < after


def test_the_map_of_a_line_over_years_gives_its_slope_per_year():
    days = np.datetime64("2000-01-01") + np.timedelta64(365, "D") * np.arange(10)
    layout = Layout(Scene(data={"day": days.astype(str), "y": 50.0 * np.arange(10)}, panels="fit,contour"))
    assert "slope per year" in texts_of(layout.marks())
    value, label = layout.panels[1].views[0].y.ticks(5, {})[-1]
    assert float(label) == approx(365.25 * value)


def test_a_race_from_a_saddle_ends_with_the_order_of_escape():
    scene = Scene(function="x^2 - y^2", start=[1, 0.01], optimizer="gd,momentum", lr=0.02, steps=300, panels="contour")
    plain, heavy = scene.record().runs
    assert heavy.arrival < plain.arrival
    assert f"gets away in {heavy.arrival} steps" in texts_of(Layout(scene).marks())


def test_training_costs_alone_get_no_bars():
    assert not marks_of(Layout(Scene(**LINE, model="poly:1,poly:5", steps=5)), "scores")


def test_a_sweep_names_its_best_rate():
    scene = Scene(function="x^2", start=10, sweep="lr", lr=[0.1, 0.2, 0.45, 0.7, 0.9], steps=3)
    assert "best at 0.45" in texts_of(marks_of(Layout(scene), "outcome")[0])


def test_rates_that_end_equally_low_are_all_the_best():
    scene = Scene(function="x^2 + 1", start=10, sweep="lr", lr=[0.01, 0.3, 0.45, 0.7, 0.99], steps=40)
    assert "best at 0.3 to 0.7" in texts_of(marks_of(Layout(scene), "outcome")[0])


def test_the_two_costs_of_a_penalised_model_leave_the_penalty_out():
    scene = Scene(**LINE, model="poly:3", l2=[0, 2], validation=0.3, steps=30)
    layout = Layout(scene)
    views = [panel.views[0] for panel in layout.panels if panel.cell.panel == "scores"]
    for run, marks, view in zip(scene.record().runs, marks_of(layout, "scores"), views, strict=True):
        squares = (run.fit.predict(run.path[-1], X[:, None]).ravel() - Y) ** 2 / 2
        both = [np.delete(squares, run.fit.held_out).mean(), squares[run.fit.held_out].mean()]
        assert [float(text) for text in texts_of(marks) if text[0].isdigit()] == approx(both, rel=0.005)
        bar = next(mark for mark in marks if mark.gid == "bar").outline[:, 0]
        assert [bar.min(), bar.max()] == approx(view.place([0, both[0]], [0, 0])[:, 0], abs=1)


def test_a_straight_line_is_not_marked_for_early_stopping():
    layouts = (Layout(Scene(**LINE, validation=0.3, seed=seed, panels="cost")) for seed in range(6))
    turning = [each for each in layouts if (costs := each.picture.runs[0].run.validation)[-1] > 1.02 * costs.min()]
    assert turning
    assert not any(mark.gid == "best" for layout in turning for mark in layout.marks())


def test_a_lasso_path_names_its_weights_in_the_order_in_which_it_keeps_them():
    data = {"weak": X2[:, 1], "strong": X, "y": 100 + 3 * X + X2[:, 1]}
    layout = Layout(Scene(data=data, x=["weak", "strong"], y="y", sweep="l1", l1=[0.01, 0.1, 1, 5], steps=60))
    assert margin(layout) == ["strong", "zero by λ = 5", "weak", "zero by λ = 1"]
    assert layout.panels[0].views[0].y.limits[1] < 5, "the intercept is no weight"


def test_of_weights_that_go_between_the_same_two_penalties_the_larger_lasted_longer():
    a, b, c = np.random.RandomState(0).normal(size=(3, 60))
    data = {"a": a, "b": b, "c": c, "y": 3 * a + 0.3 * b + 0.7 * c}
    layout = Layout(Scene(data=data, x=["a", "b", "c"], y="y", sweep="l1", l1=[0.01, 0.1, 1, 10], steps=60))
    assert margin(layout) == ["a", "zero by λ = 10", "c", "zero by λ = 1", "b", "zero by λ = 1"]


def test_a_phone_has_room_for_the_costs_whole_title_beside_a_tiny_cost():
    layout = Layout(Scene(x=X, y=np.divide(Y, 1000), size="phone"))
    assert "cost (log scale)" in [text.text for text in layout.texts()]


def test_bars_of_different_losses_have_a_scale_each():
    layout = Layout(Scene(**LINE, cost="mse,mae", validation=0.3, panels="fit,scores", compare="columns"))
    longest = [panel.views[0].x.limits for panel in layout.panels if panel.cell.panel == "scores"]
    ends = [max(run.training[-1], run.validation[-1]) for run in layout.picture.recording.runs]
    assert longest[0][1] / ends[0] == approx(longest[1][1] / ends[1], rel=0.1)
    assert ends[0] != approx(ends[1], rel=0.3)


def test_a_softmaxs_weights_have_the_colours_of_their_classes():
    layout = Layout(Scene(x=range(9), y=list("aababcbcc"), panels="fit,weights", steps=20))
    assert [each.colour for each in sorted(layout.panels[1].series, key=lambda each: each.name)] == list(
        layout.picture.theme.classes[:3]
    )


@pytest.mark.parametrize(
    ("optimizer", "lang", "method"),
    [("adam", "en", "gradient descent"), ("newton", "en", "Newton’s method"), ("cg", "ja", "共役勾配法")],
)
def test_the_title_names_a_method_that_is_no_gradient_descent(optimizer, lang, method):
    assert method in Scene(**LINE, optimizer=optimizer, lang=lang).film().title


def test_a_held_out_cost_that_overflows_first_is_drawn_to_the_end():
    held_out = np.random.RandomState(0).permutation(len(X))[0]
    x = np.where(np.arange(len(X)) == held_out, 1e30, X)
    film = Scene(x=x, y=Y, l2=[0, 1], validation=0.3, scale="on", lr=5, steps=2000).film()
    assert len([frame.shape for frame in film.draw(film.times, film.size)]) == len(film.times) > 1


def test_the_unit_of_the_cells_is_on_the_axis():
    data = {"height": ["160cm", "165cm", "172cm"], "kg": ["52kg", "58kg", "63kg"]}
    titles = {mark.gid: mark.text for mark in marks_of(Layout(Scene(data=data)), "fit")[0] if isinstance(mark, Text)}
    assert (titles["xlabel"], titles["ylabel"]) == ("height (cm)", "kg")
