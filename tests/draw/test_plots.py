"""What is inside the plots of the fit and of the landscape is true, and can be seen."""

import re

import numpy as np
import pytest
from matplotlib.path import Path
from pictures import Layout, axes_of, lines
from pytest import approx
from samples import CLASSES, LINE, X2, X, Y

from gdanim import Scene
from gdanim.draw.moment import Moment
from gdanim.errors import SceneError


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
    state = run.state_at(0.15)
    assert run.problem.sample is not run.problem
    assert state.cost == approx(np.abs(state.params @ [x**0, x] - 3 * x - noise).mean(), rel=0.05)


def test_in_a_glide_the_equation_is_the_line():
    layout = Layout(Scene(data={"hours": X, "marks": Y}, lr=0.1, steps=4, start=[3, -2]))
    (line,) = (
        layout.panels[0].view_at(0.5).values_at(mark.points) for mark in layout.marks(0.5) if mark.gid == "model"
    )
    intercept, slope = re.search(r"marks = (\S+) (. \S+) × hours", layout.words(0.5)).groups()
    printed = [float(number.replace("−", "-").replace(" ", "")) for number in (slope, intercept)]
    assert printed == approx(np.polyfit(*line.T, 1), abs=0.006)


def test_a_comparison_has_no_equation():
    assert "marks =" not in Layout(Scene(data={"hours": X, "marks": Y}, lr=[0.01, 0.1], steps=4)).words()


def test_the_dot_on_a_scaled_line_is_the_height_on_its_map():
    figure = Scene(**LINE, scale="on", lr=0.3, steps=5).figure(2)
    ((dot,),), ((head,),) = lines(figure, "height"), lines(axes_of(figure, "contour")[0], "head")
    assert dot == approx([X.mean(), head[0]])
    assert not lines(Scene(**LINE, lr=0.1, steps=5).figure(2), "height")


def test_the_height_of_an_s_curve_is_read_as_a_probability():
    layout = Layout(Scene(x=X, y=CLASSES, model="logistic", scale="on", lr=1, steps=5, panels="contour"))
    ticks = layout.panels[0].views[0].x.ticks(6, {})
    assert len(ticks) > 1
    assert [float(label) for _, label in ticks] == approx([1 / (1 + np.exp(-odds)) for odds, _ in ticks])


@pytest.mark.parametrize("x", [X, X2], ids=["curve", "parity"])
def test_held_out_rows_have_no_residuals(x):
    scene = Scene(x=x, y=Y, validation=0.25, lr=0.05, steps=3, panels="fit")
    (gaps,), held_out = lines(scene.figure(), "residuals"), scene.record().runs[0].fit.held_out
    assert gaps[::3, 0] == approx(np.delete(X if x is X else Y, held_out), abs=0.02)


def test_each_square_is_square_and_its_side_is_the_error():
    scene = Scene(x=[1, 2, 3, 4], y=[3, 4, 8, 9], start=[4, 1], steps=0, add="squares")
    (fit,) = axes_of(scene.figure(), "fit")
    corners = lines(fit, "squares")[0].reshape(4, 6, 2)[:, :4]
    assert corners[:, :2, 1] == approx(np.array([[3, 5], [4, 6], [8, 7], [9, 8]]))
    widths, heights = np.ptp(fit.transData.transform(corners.reshape(-1, 2)).reshape(4, 4, 2), axis=1).T
    assert widths == approx(heights)


def test_a_few_squares_stand_for_many_rows_and_classes_have_none():
    x = np.arange(500.0)
    assert len(lines(Scene(x=x, y=x % 7, steps=0, add="squares").figure(), "squares")[0]) == 8 * 6
    with pytest.raises(SceneError, match="squares are for a y of numbers"):
        Scene(x=X, y=CLASSES, model="logistic", steps=0, add="squares").figure()


@pytest.mark.parametrize("share", [1.1, 2, 30, 1e5])
def test_a_diverging_line_stays_in_a_view_of_its_own(share):
    critical = Scene(**LINE, lr=0.01, steps=1).record().runs[0].critical_lr
    layout = Layout(Scene(**LINE, lr=[0.5 * critical, share * critical], steps=40, panels="fit"))
    calm, wild = layout.panels
    for step in layout.picture.recording.snapshots:
        (line,) = (mark.points for mark in wild.marks(Moment.at(layout.picture, step)) if mark.gid == "model")
        assert wild.box.holds(line).mean() > 0.4
    assert np.ptp(calm.views[-1].y.limits) < 2.5 * np.ptp(Y)
    assert wild.cell.y_axis
    assert f"step {wild.runs[0].gone}" in layout.words()


def test_a_wild_polynomial_does_not_crush_the_data():
    x, y = [*np.linspace(0, 1, 9), 3], [1, 3, 2, 5, 3, 6, 4, 7, 5, 6]
    layout = Layout(Scene(x=x, y=y, model="poly:8", panels="fit"))
    assert np.ptp(layout.panels[0].views[-1].y.limits) < 1.5 * np.ptp(y)


def test_a_pole_is_no_bar():
    x = np.array([0.5, 1, 2, 4, 8])
    scene = Scene(x=x, y=2 * x / (0.2 + x), model="V*x/(K + x)", start={"V": 2, "K": 0.2}, steps=0, panels="fit")
    assert lines(scene.figure(), "model")[0][[0, -1], 0] == approx([0.5, 8])
    (curve,) = lines(scene.replace(xlim=[-1, 8]).figure(), "model")
    (lift,) = np.flatnonzero(np.isnan(curve[:, 0]))
    assert curve[lift - 1, 0] < -0.2 < curve[lift + 1, 0]


def test_a_formula_s_map_keeps_to_the_sign_of_its_path():
    x = np.array([0.5, 1, 2, 4, 8])
    scene = Scene(x=x, y=2 * x / (0.2 + x), model="V*x/(K + x)", start={"V": 1, "K": 5}, lr=0.5, steps=200)
    assert Layout(scene.replace(panels="contour")).panels[0].views[0].x.limits[0] >= 0


def test_only_a_zigzag_too_dense_to_follow_is_drawn_thin():
    def knots(lr, steps):
        return lines(Scene(function="x^2/400 + y^2", start=[-5, 1], lr=lr, steps=steps).figure(), "knot")

    assert knots(0.995, 300)
    assert not knots(0.4, 300)


def test_the_arrow_is_left_out_where_it_would_not_cross_the_contours_squarely():
    scene = Scene(function="x^2 + y^2", start=[2, 1], lr=0.1, steps=3, panels="contour")
    assert lines(scene.figure(0), "arrow")
    assert not lines(Scene(**LINE, lr=0.1, steps=3, window=[-9, 9, -1, 2], panels="contour").figure(0), "arrow")


def test_a_penalty_s_shape_touches_the_contour_beside_it():
    figure = Scene(x=X2, y=Y + X2[:, 1], l2=0.5, panels="contour").figure()
    (shape,), (contour,) = lines(figure, "penalty"), lines(figure, "touching")
    assert np.linalg.norm(shape[:, None] - contour, axis=2).min() < 0.03 * np.ptp(shape)
    assert not Path(shape * 0.98).contains_points(contour).any()


def test_on_the_surface_each_path_ends_at_its_marker():
    scene = Scene(**LINE, batch=[2, "all"], lr=0.05, epochs=4, start=[3, -2], panels="surface", view=[-90, 90])
    figure = scene.figure(24)
    paths, (_, whole) = lines(figure, "path"), scene.record().runs
    walked = np.linalg.norm(np.diff(paths[1], axis=0), axis=1).sum()
    assert whole.pace < 1
    assert walked == approx(np.linalg.norm(paths[1][-1] - paths[1][0]), rel=0.02)
    assert np.linalg.norm(paths[1][-1] - paths[1][-2]) < 0.2 * walked


def test_an_orbit_turns_evenly_with_the_clock():
    film = Scene.load("cost-surface", view="orbit").film()
    early, late = (lines(axes_of(film.figure(step, film.size), "surface")[0], "start")[0] for step in (0, 200))
    assert np.abs(early - late).max() > 0.3
    assert max(film.delays[1:-1]) <= 0.08


@pytest.mark.parametrize(
    ("days", "unit", "named"), [(9000, 365.25, "years since 2000"), (90, 1, "days since 1997-05-19")]
)
def test_a_line_over_dates_is_written_in_the_terms_of_its_axis(days, unit, named):
    x = np.datetime64("1997-05-19") + np.arange(0, days, days // 10).astype("m8[D]")
    origin = np.datetime64(named.split()[-1], "D")
    assert f"y = 40.0 + 3.00 × {named}" in Layout(
        Scene(x=x, y=40 + 3 * (x - origin).astype(float) / unit, steps=300)
    ).words(300)


def test_the_map_of_an_unscaled_run_has_its_true_costs():
    random = np.random.default_rng(0)
    x = random.normal([5000, 3], [2000, 0.7], (50, 2))
    recording = Scene(x=x, y=x @ [6, 9000] + random.normal(0, 9000, 50), lr=1e-8, start=[7000, 0, 0], steps=20).record()
    land, (run,) = recording.landscape(recording.runs), recording.runs
    assert land.costs(land.path(run)) == approx(run.costs, rel=1e-3)


def test_the_parts_of_a_plain_step_are_as_long_as_their_numbers():
    layout = Layout(Scene(function="x^2 + 3*y^2", start=[-3, 1.5], lr=0.1, steps=3, add="components"))
    corners = [mark.points[1] for mark in layout.marks(0) if getattr(mark, "points", np.empty(0)).shape == (3, 2)]
    places = layout.panels[0].views[0].values_at(np.array(corners))
    assert any(place == approx([-2.4, 0.6]) for place in places)
    assert "−α ∂f/∂y = −0.900" in layout.words(0)


def marked(layout, time, gid):
    return [mark for mark in layout.marks(time) if mark.gid == gid]


def test_a_diverging_line_is_never_seen_to_fit_in_mid_leap():
    critical = Scene(**LINE, lr=0.1, steps=1).record().runs[0].setup.critical_lr
    layout = Layout(Scene(**LINE, lr=1.05 * critical, steps=30, panels="fit", ylim=(-50, 50)))
    at_the_step, leaping, landed = (marked(layout, time, "model")[0].points for time in (1, 1.5, 2))
    assert leaping == approx(at_the_step)
    assert landed != approx(at_the_step)


def test_the_best_fit_is_over_the_model_and_its_key_is_outside_the_plot():
    layout = Layout(Scene(**LINE, panels="fit"))
    marks = layout.marks(0)
    gids = [mark.gid for mark in marks]
    assert gids.index("best") > gids.index("model")
    (key,) = (mark for mark in marks if getattr(mark, "text", "") == "best fit")
    assert key.box.top > layout.panels[0].box.bottom


@pytest.mark.parametrize("panel", ["contour", "surface"])
def test_runs_that_end_on_one_minimum_can_all_be_seen(panel):
    options = {"lr": [0.1, 0.2, 0.3], "steps": 60, "compare": "overlay", "panels": panel}
    layout = Layout(Scene(function="x^2 + 2*y^2", start=[4, 2], **options))
    *covered, top = marked(layout, 60, "head")
    outer, inner = marked(layout, 60, "halo")
    assert [outer.edge, inner.edge] == [head.fill for head in covered]
    assert outer.size > inner.size > top.size
    assert not marked(layout, 0, "halo")


def test_a_run_that_blows_up_leaves_a_functions_wells_deep_and_named():
    layout = Layout(Scene(function="x^4 - 3x^2 + x", start=2, lr=[0.01, 0.1, 0.2]))
    trapped, lowest, _ = layout.picture.runs
    view = next(panel for panel in layout.panels if panel.cell.panel == "bowl").views[0]
    assert view.y.limits[1] < 2 * trapped.run.costs[0]
    bottom = view.place(lowest.run.path[-1, 0], lowest.run.costs[-1])[1]
    assert [text.box.top > bottom for text in layout.texts() if text.text == "global minimum"] == [True] * 3
    assert "slope 0" in [text.text for text in layout.texts()]
    assert trapped.colour == Layout(Scene(**LINE, lr=["small", "good", "large"])).picture.runs[0].colour


def test_columns_that_share_an_axis_share_it_with_a_prediction_far_out():
    layout = Layout(Scene(**LINE, model="line,poly:2,poly:6", predict=X.max() + 0.3 * np.ptp(X)))
    (limits,) = {panel.views[-1].y.limits for panel in layout.panels}
    answers = [run.fit.answer(run.fit.best, layout.picture.look.predict)[0] for run in layout.picture.recording.runs]
    assert limits[0] < min(answers) < max(answers) < limits[1]
    assert np.ptp(answers) > np.ptp(Y)


def test_a_support_vector_machine_predicts_a_class_and_its_penalties_show_their_margins():
    table = {"x": [[0, 0], [1, 0], [0, 1], [3, 3], [4, 3], [3, 4]], "y": ["no"] * 3 + ["yes"] * 3, "model": "svm"}
    layout = Layout(Scene(**table, l2=[0.01, 0.3], predict=[3.5, 3.5]))
    assert layout.words().count("3.5, 3.5 → yes") == sum(mark.gid == "margin" for mark in layout.marks()) == 2
    with pytest.raises(SceneError, match=r"svm parts two classes.*--where"):
        Scene(**table | {"y": list("aabbcc")}).record()


def test_a_start_that_favours_no_class_tints_none():
    layout = Layout(Scene(x=[[0, 0], [1, 0], [0, 1], [3, 3]], y=[0, 1, 0, 1], model="logistic", lr=0.5, steps=5))
    tints = [{mark.gid for mark in layout.marks(time)} & {"class 0", "class 1"} for time in (0, 5)]
    assert tints == [set(), {"class 0", "class 1"}]


def test_a_race_under_minmax_fills_its_wide_map():
    layout = Layout(Scene(x=X + 2000, y=Y, optimizer="gd,momentum"))
    (contour,) = (panel for panel in layout.panels if panel.cell.panel == "contour")
    assert layout.picture.runs[0].run.scaling == "minmax"
    assert np.ptp(contour.land.points[:, 0]) > 0.5 * np.ptp(contour.views[0].x.limits)
