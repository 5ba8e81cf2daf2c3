"""The artists of each panel are the numbers of the recording."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.path import Path
from pictures import Layout, axes_of, lines, pixels, texts, words
from pytest import approx
from samples import CLASSES, LINE, WORDS, X2, X, Y

from gdanim import Scene
from gdanim.draw.landscape.relief import Camera

VALLEY = {"function": "(x - 1)^2 + 4*(y + 2)^2", "start": [-3, 1], "lr": 0.1, "steps": 8}


def half_mse(intercept, slope):
    return np.mean((np.multiply.outer(slope, X).T + intercept - Y[:, None]) ** 2, axis=0) / 2


@pytest.fixture(scope="module")
def fitted():
    scene = Scene(**LINE, lr=0.1, steps=30, start=[1, -1], xlabel="size", ylabel="price", ylim=[-4, 9])
    return scene.record().runs[0], scene.figure(2)


def test_the_line_its_residuals_and_its_earlier_places(fitted):
    run, figure = fitted
    ((x, y),) = (line.T for line in lines(figure, "model"))
    assert y == approx(run.params[2] @ [x**0, x])
    ends = lines(figure, "residuals")[0].reshape(-1, 3, 2)[:, :2, 1]
    assert ends == approx(np.column_stack([Y, run.params[2] @ [X**0, X]]))
    assert [np.polyfit(*ghost.T, 1)[::-1] for ghost in lines(figure, "ghost")] == [approx(w) for w in run.params[:2]]
    assert np.polyfit(*lines(figure, "best")[0][:-1].T, 1) == approx(np.polyfit(X, Y, 1))


@pytest.mark.parametrize("table", [LINE, {"x": X2, "y": CLASSES, "model": "logistic"}], ids=["line", "boundary"])
@pytest.mark.parametrize("options", [{}, {"hide": "ghosts"}, {"steps": 0}], ids=str)
def test_earlier_places_have_a_key_if_there_are_any(table, options):
    figure = Scene(**table, **options).figure()
    assert ("earlier steps" in texts(figure)) == bool(lines(figure, "ghost")) == (not options)


def test_the_numbers_of_a_formula_give_its_curve():
    years = np.arange(2015, 2025.0)
    y = 120 * np.exp(0.14025 * (years - 2015))
    shown = words(Scene(x=years, y=y, model="a*exp(b*x)").figure())
    mantissa, power, b = re.search(r"y = ([\d.]+)×10(\S+)·exp\(([\d.]+)", shown).groups()
    a = float(f"{mantissa}e{power.translate(str.maketrans('⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789'))}")
    assert a * np.exp(float(b) * years) == approx(y, rel=0.01)


def test_the_words_are_of_this_step_and_not_the_last(fitted):
    run, figure = fitted
    shown = texts(figure)
    assert shown[shown.index("step") + 1] == "2"
    assert f"{run.costs[2]:#.3g}" in shown
    intercept, slope = re.search(r"y = (\S+) \+ (\S+)x", words(figure)).groups()
    assert [float(intercept), float(slope)] == approx(run.params[2], abs=0.006)
    assert lines(axes_of(figure, "cost")[0], "head")[0][0] == approx([2, run.costs[2]])


def test_the_contours_have_the_parameters_the_right_way_round(fitted):
    run, figure = fitted
    (contour,), (fit,) = axes_of(figure, "contour"), axes_of(figure, "fit")
    assert (contour.get_xlabel(), contour.get_ylabel()) == ("intercept", "slope")
    assert (fit.get_xlabel(), fit.get_ylabel()) == ("size", "price")
    assert lines(contour, "optimum")[0][0] == approx(np.polyfit(X, Y, 1)[::-1])
    assert lines(contour, "head")[0][0] == approx(run.params[2])
    ring = lines(contour, "level")[0]
    ring = ring[[contour.viewLim.contains(*point) for point in ring]]
    assert len(ring) > 10
    assert half_mse(*ring.T) == approx(run.costs[2], rel=0.01)


@pytest.mark.parametrize("name", ["contour-path", "learning-rates", "house-prices", "cost-surface", "ring"])
def test_the_figure_is_the_frame(name):
    film = Scene.load(name, steps=40).film()
    *_, frame = film.draw(film.times[:: len(film.times) // 5] + film.times[-1:], film.size)
    error = np.mean((pixels(film.figure(40, film.size)).astype(float) - frame[..., :3]) ** 2)
    assert 10 * np.log10(255**2 / error) > 28


def test_a_frame_does_not_depend_on_those_before_it():
    film = Scene(**LINE, lr=0.02, steps=60, start=[-30, 5], batch=[3, "all"]).film()
    *_, built_up = film.draw([time for time in film.times if time <= 50], film.size)
    (direct,) = film.draw([max(time for time in film.times if time <= 50)], film.size)
    assert np.abs(built_up.astype(int) - direct).mean() < 0.02


def test_a_function_has_equal_units_and_the_gradient_crosses_the_contour():
    layout = Layout(Scene(**VALLEY))
    view, marks = layout.panels[0].views[0], layout.marks(1)
    assert view.per_unit[0] == approx(-view.per_unit[1], rel=0.01)
    ((tail, tip),) = (view.values_at(mark.points) for mark in marks if mark.gid == "arrow")
    assert tail == approx([-2.2, -1.4])
    assert (tip - tail) / np.hypot(*(tip - tail)) == approx([0.8, -0.6])


def test_the_components_and_the_velocity_add_up():
    def arrows(**options):
        layout = Layout(Scene(**VALLEY, **options))
        shafts = [layout.panels[0].views[0].values_at(mark.points) for mark in layout.marks(1) if mark.gid == "arrow"]
        return [(tip - tail) / np.hypot(*(tip - tail)) for tail, tip in shafts], layout.words(1)

    (across, up, step), shown = arrows(add="components")
    assert [*across, *up, *step] == approx([1, 0, 0, -1, 0.8, -0.6])
    assert "−α ∂f/∂x = 0.640" in shown
    (_, carried, pulled), _ = arrows(add="velocity", optimizer="momentum")
    assert [*carried, *pulled] == approx([*np.array([8, -24]) / np.hypot(8, 24), 0.8, -0.6])


def test_the_surface_is_not_transposed():
    surface = Layout(Scene(**VALLEY, panels="surface", window=[-4, 4, -3, 2], view=[-90, 90])).panels[0]
    points = surface.relief.points.reshape(-1, 3)
    assert points[points[:, 2].argmin(), :2] == approx([0.25, -0.6], abs=0.02)
    assert Camera(-90, 90).project(np.array([0.25, -0.6, 0])) == approx([0.25, -0.6])


def test_the_far_side_of_a_hill_is_dotted():
    scene = Scene(function="exp(-x^2 - y^2)", start=[0, 0.2], lr=0.5, steps=20, panels="surface", window=[-3, 3, -3, 3])
    hidden = [bool(lines(scene.replace(view=[azimuth, 10]).figure(), "hidden")) for azimuth in (-90, 90)]
    assert hidden == [True, False]


@pytest.mark.parametrize("y", [CLASSES, WORDS], ids=["two", "three"])
def test_each_class_has_its_rows_its_shade_and_its_name(y):
    scene = Scene(x=X2, y=y, model="logistic", panels="fit")
    run, figure = scene.record().runs[0], scene.figure()
    data = run.problem.task.data
    probabilities = run.problem.predict(run.path[-1], X2)
    likeliest = probabilities.argmax(axis=1) if probabilities.ndim > 1 else probabilities > 0.5
    dots = {to_hex(each.get_mfc()): each for each in figure.findobj(lambda each: each.get_gid() == "rows")}
    for index, name in enumerate(data.y.classes):
        (key,) = (text for text in figure.axes[0].texts if text.get_text() == name and text.get_weight() == 600)
        assert dots[to_hex(key.get_color())].get_xydata() == approx(X2[data.y.values == index])
        shade = figure.findobj(lambda each, index=index: each.get_gid() == f"class {index}")[0].get_path()
        assert Path.contains_points(shade, X2).tolist() == (likeliest == index).tolist()
    assert len({each.get_marker().vertices.tobytes() for each in dots.values()}) == len(data.y.classes)


def test_held_out_rows_are_hollow_and_have_their_cost():
    scene = Scene(**LINE, validation=0.25, lr=0.1, steps=9, panels="fit,cost")
    run, figure = scene.record().runs[0], scene.figure(4)
    (hollow,) = (each for each in figure.findobj(lambda each: each.get_gid() == "rows") if each.get_mfc() == "#ffffff")
    assert hollow.get_xdata() == approx(X[run.problem.task.held_out])
    heights = [head[0, 1] for head in lines(axes_of(figure, "cost")[0], "head")]
    assert heights == approx([run.costs[4], run.validation[4]])


def test_rows_that_share_a_dot_make_it_larger():
    figure = Scene(x=[1, 2, 2, 2, 2, 3], y=[1, 3, 3, 3, 3, 2], steps=0).figure()
    sizes = {round(each.get_xdata()[0]): each.get_ms() for each in figure.findobj(lambda a: a.get_gid() == "rows")}
    assert sizes[2] > 1.5 * sizes[1]


@pytest.mark.parametrize(("penalty", "power"), [("l1", 1), ("l2", 2)])
def test_the_penalty_s_shape_goes_through_the_optimum(penalty, power):
    scene = Scene(x=X2, y=Y + X2[:, 1], panels="contour", **{penalty: 0.3})
    weights, (shape,) = scene.record().runs[0].problem.optimum[1:], lines(scene.figure(), "penalty")
    assert (np.abs(shape * X2.std(axis=0)) ** power).sum(axis=1) == approx((np.abs(weights) ** power).sum())


def test_the_rate_and_the_weights():
    scene = Scene(**VALLEY, schedule="linear", panels="rate,weights")
    figure = scene.figure(2)
    assert lines(axes_of(figure, "rate")[0], "head")[0][0] == approx([2, 0.075])
    assert [head[0, 1] for head in lines(axes_of(figure, "weights")[0], "head")] == approx(
        scene.record().runs[0].path[2]
    )


def test_a_cost_below_the_axis_is_pointed_to_at_the_bottom():
    layout = Layout(Scene(function="x^2 + y^2", optimizer=["gd", "newton"], lr=[0.1, 1], steps=9, panels="cost"))
    (pointer,) = (mark for mark in layout.marks() if mark.gid == "off the chart")
    step, _ = layout.panels[0].views[0].values_at(pointer.outline[0])
    assert 0 < step <= 1, "where Newton's one step leaves the plot"
    assert pointer.outline[0, 1] == approx(layout.panels[0].box.bottom, abs=4)
    assert "≈ 0" in layout.words()


def test_a_sweep_shows_one_whole_run_and_how_each_ends():
    scene = Scene(**LINE, sweep="lr", lr=[0.01, 0.05, 0.2], steps=6)
    run, figure = scene.record().runs[1], scene.figure(1)
    steps, outcome = axes_of(figure, "cost")
    assert lines(steps, "head")[0][0] == approx([6, run.costs[-1]])
    assert lines(outcome, "head")[0][0] == approx([0.05, run.costs[-1]])
    assert "α = 0.05" in texts(figure)


def test_runs_keep_pace_by_epoch():
    scene = Scene(**LINE, batch=[2, "all"], lr=0.05, epochs=3, panels="cost")
    small, whole = scene.record().runs
    heads = np.vstack(lines(scene.figure(24), "head"))
    assert heads == approx(np.array([[2, small.costs[24]], [2, whole.costs[2]]]))


def test_rates_on_a_thin_valley_show_their_lines_over_their_costs():
    layout = Layout(Scene(x=X + 20, y=Y, lr=[1e-4, 1e-3, 5e-3], steps=20))
    assert [panel.cell.panel for panel in layout.panels] == ["cost", "fit", "fit", "fit"]
    assert sum(mark.gid == "model" for mark in layout.marks(1)) == 3


def test_a_slow_run_at_the_bottom_of_a_section_says_that_it_has_not_arrived():
    hours, marks = [1, 2.5, 3, 4.5, 6, 7, 8.5, 10], [41, 50, 57, 60, 75, 74, 88, 92]
    layout = Layout(Scene(x=hours, y=marks, lr=[0.0021, 0.021, 0.055], steps=2000, panels="fit,bowl"))
    slow = layout.picture.runs[0]
    assert slow.run.costs[-1] > 5 * layout.picture.runs[1].run.costs[-1]
    assert "along the valley" not in layout.words(2)
    assert [text.colour for text in layout.texts() if "along the valley" in text.text] == [
        layout.picture.theme.legible(slow.colour)
    ]


def test_japanese_ticks_have_no_fractions_of_ten_thousand():
    words = Layout(
        Scene(x=[1, 2, 3], y=[900, 6000, 14_000], steps=0, start=[0, 0], lang="ja", panels="fit", size="640x300")
    ).words()
    assert "5,000" in words
    assert "万" not in words


def test_the_tangent_has_the_slope():
    figure = Scene(function="x^2", start=3, lr=0.25, steps=3, panels="bowl").figure(1)
    assert np.polyfit(*lines(figure, "tangent")[0].T, 1) == approx([3, -2.25])
    assert "slope 3.00" in texts(figure)


def test_a_scaled_line_s_map_is_round_and_in_the_units_of_the_data():
    scene = Scene(**LINE, scale="on", lr=0.3, steps=5)
    (contour,), (intercept, slope) = axes_of(scene.figure(2), "contour"), scene.record().runs[0].params[2]
    assert lines(contour, "head")[0][0] == approx([intercept + slope * X.mean(), slope])
    ring = contour.transData.transform(lines(contour, "level")[0])
    width, height = np.nanmax(ring, axis=0) - np.nanmin(ring, axis=0)
    assert width == approx(height, rel=0.01)


def test_a_click_finds_the_start_under_it():
    scene = Scene(**LINE, scale="on", lr=0.3, steps=5, start=[1, -2], panels="contour")
    layout = Layout(scene)
    ((x, y),) = next(mark.points for mark in layout.marks(0) if mark.gid == "start")
    assert scene.film().start_at(x / 960, y / 540, 0) == approx([1, -2])
    assert scene.film().start_at(0.01, 0.01, 0) is None


def test_no_arrow_points_the_wrong_way_to_a_diverging_run():
    scene = Scene(function="x^2 + y^2", start=[1, 3], lr=1.3, steps=12, panels="contour")
    layout, path = Layout(scene), scene.record().runs[0].path
    pointers = {
        step: mark.outline[0] for step in range(13) for mark in layout.marks(step) if mark.gid == "off the chart"
    }
    assert pointers
    for step, tip in pointers.items():
        assert layout.panels[0].views[0].values_at(tip) @ path[step] > 0
    assert "off the chart" in layout.words(12)


def test_the_weights_are_named_in_the_order_of_their_lines():
    random = np.random.default_rng(0)
    x = random.normal(size=(50, 5))
    data = dict(zip("abcde", x.T, strict=True)) | {"y": x @ [0.1, 3, 0, -0.1, 0.05]}
    layout = Layout(Scene(data=data, x=list("abcde"), y="y", panels="weights"))
    labels = sorted((text for text in layout.texts() if re.fullmatch("[a-e]", text.text)), key=lambda text: text.y)
    assert [label.text[0] for label in labels] == list("baecd")
    assert not layout.faults()


def test_a_bowl_lies_along_the_way_of_a_run_that_never_overshoots():
    recording = Scene(x=[1, 2, 3, 4], y=[3, 5, 6, 9], start=(7, -0.1), lr=0.05, steps=60).record()
    land, (run,) = recording.landscape(recording.runs, 1), recording.runs
    assert land.costs(land.path(run)) == approx(run.costs, rel=0.05)


def test_a_line_that_ends_under_another_is_wider():
    x = np.arange(12.0)
    scene = Scene(x=x, y=1000 * (x + np.sin(x) + 9 * (x == 11)), cost="mse,mae,huber")
    mse, mae, huber = (line.width for line in Layout(scene).marks(1) if line.gid == "model")
    assert mse == huber < mae


def test_two_plots_stand_side_by_side_over_two_graphs():
    fit, cost, contour, weights = (each.box for each in Layout(Scene(**LINE, panels="fit,contour,cost,weights")).panels)
    assert fit.top == contour.top < fit.bottom < cost.top == weights.top
