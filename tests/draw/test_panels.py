"""Panels, checked by their artists."""

import copy
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from pytest import approx
from samples import KINDS, LINE, X2, X, Y

from gdanim import Scene
from gdanim.draw.animation import contents_of
from gdanim.draw.cast import Cast
from gdanim.draw.fonts import hushed
from gdanim.draw.lettering import Lettering
from gdanim.draw.marks import Lasting
from gdanim.draw.panels import PANELS
from gdanim.draw.sheet import Moment
from gdanim.draw.stage import Stage

LONG = "A long name for the price of a flat near the station, in millions of yen before any tax is added"


class Shot:
    """The artists of one frame."""

    def __init__(self, step, **options):
        scene = Scene(**options)
        self.cast = Cast(scene.record(), scene)
        self.stage = Stage(self.cast, contents_of(self.cast), scene.size)
        self.figure, self.run = self.stage.sheet.figure, self.cast.recording.runs[0]
        self.ax = self.figure.axes[0] if self.figure.axes else None
        with np.errstate(all="ignore"):
            self.moving = [copy.copy(artist) for artist in self.stage.update(Moment(step, -1))]

    @property
    def texts(self):
        still = [text.get_text() for text in self.figure.texts]
        return still + [artist.text for artist in self.moving if isinstance(artist, Lettering)]

    def lines(self, **style):
        lines = [artist for artist in self.moving if not isinstance(artist, Lettering)]
        chosen = [line for line in lines if all(getattr(line, f"get_{k}")() == v for k, v in style.items())]
        return [np.column_stack(line.get_data()).astype(float) for line in chosen]


def test_fit_shows_every_point_the_line_its_residuals_and_the_answer():
    shot = Shot(3, **LINE, lr=0.1, steps=9, panels="fit", predict=5)
    intercept, slope = shot.run.params[3]
    (line,), (gaps,) = shot.lines(linewidth=3.4), shot.lines(linewidth=1.7)
    assert line[:, 1] == approx(intercept + slope * line[:, 0])
    assert gaps[0::3] == approx(np.column_stack([X, Y]))
    assert gaps[1::3, 1] == approx(intercept + slope * X)
    assert all(shot.ax.viewLim.contains(*point) for point in [*zip(X, Y, strict=True), (5, intercept + 5 * slope)])
    assert f"h(5) = {intercept + 5 * slope:5.2f}" in shot.texts
    assert f"h(x) = {intercept:.3f} + {slope:.3f}x" in shot.texts
    assert np.polyfit(*shot.ax.lines[0].get_data(), 1) == approx(np.polyfit(X, Y, 1))


def test_a_line_out_of_view_is_pointed_to():
    away, there = (Shot(step, **LINE, lr=0.1, start=(10, 100), steps=900, panels="fit") for step in (0, 900))
    assert away.lines(markersize=40)[0][0, 1] == away.ax.get_ylim()[1]
    assert ("off the chart" in away.texts, "off the chart" in there.texts) == (True, False)


def test_fit_rings_the_rows_of_the_batch():
    shot = Shot(2, **LINE, lr=0.1, steps=5, batch=3, panels="fit")
    rows = shot.run.setup.rows(2)
    assert shot.lines(markerfacecolor="none")[0] == approx(np.column_stack([X[rows], Y[rows]]))


def test_a_large_table_is_sampled_and_says_so():
    x = np.linspace(0, 1, 5000)
    shot = Shot(0, x=x, y=x**2, steps=2, panels="fit")
    assert max(len(line.get_xdata()) for line in shot.ax.lines) == 3000
    assert any("3,000 of 5,000 rows" in text for text in shot.texts)


def test_the_boundary_is_where_the_model_is_undecided():
    shot = Shot(20, **KINDS["boundary"], lr=1, steps=20, panels="fit")
    w = shot.run.params[20]
    assert w[0] + shot.lines(linewidth=3.2)[0] @ w[1:] == approx([0, 0], abs=1e-9)


def test_several_features_show_predicted_against_actual():
    shot = Shot(4, x=X2, y=Y, lr=0.1, steps=4, panels="fit")
    w = shot.run.params[4]
    assert shot.lines(markersize=7.5)[0] == approx(np.column_stack([Y, w[0] + X2 @ w[1:]]))


@pytest.mark.parametrize("size", ["960x540", "500x800"])
@pytest.mark.parametrize("scale", ["off", "on"])
def test_the_path_leaves_each_contour_at_a_right_angle_on_screen(size, scale):
    options = LINE | {"lr": 0.05, "start": (6, -3), "steps": 300, "scale": scale, "size": size, "panels": "contour"}
    shot = Shot(0, **options)
    assert not any("differ" in text for text in shot.texts)
    on_screen = shot.ax.transData.transform
    centre, path = on_screen(shot.run.minimum), on_screen(shot.run.path)
    ring = on_screen(shot.ax.collections[-1].get_paths()[3].vertices)[:-1] - centre
    bearings = np.arctan2(*ring.T)
    chords = np.roll(ring, -1, axis=0) - np.roll(ring, 1, axis=0)
    for here, move in zip(path[:60] - centre, np.diff(path, axis=0), strict=False):
        # The contours are scaled copies of one another, so all have one tangent on a ray from the centre.
        tangent = [np.interp(np.arctan2(*here), bearings, chord, period=2 * np.pi) for chord in chords.T]
        cosine = move @ tangent / np.linalg.norm(move) / np.linalg.norm(tangent)
        assert np.degrees(np.arccos(cosine)) == approx(90, abs=1)


def test_unequal_axes_and_sections_say_so():
    assert "axis scales differ" in Shot(0, x=1000 * X, y=Y, scale="off", steps=9, panels="contour").texts
    assert any("section" in text for text in Shot(0, x=X2, y=Y, steps=9, panels="contour").texts)
    assert any("section" in text for text in Shot(0, **LINE, lr=0.1, steps=9, panels="bowl").texts)


def test_the_trail_keeps_the_zigzag_between_frames():
    shot = Shot(10, **LINE, lr=0.38, steps=10, every=2, panels="contour")
    assert shot.lines(linewidth=2.1)[0] == approx(shot.run.path)


@pytest.mark.parametrize("panel", ["fit", "contour", "cost", "bowl"])
def test_the_axes_do_not_follow_a_diverging_run(panel):
    short, long = (Shot(steps, **LINE, lr=0.5, steps=steps, panels=panel) for steps in (30, 3000))
    assert long.run.costs[-1] > 1e290
    assert long.ax.get_ylim() == approx(short.ax.get_ylim())
    assert long.lines(markersize=40)
    assert "stopped" in long.texts


def test_the_bowl_is_exact_for_a_standardised_x_and_its_tangent_touches():
    shot = Shot(1, **LINE, scale="on", lr=1.5, steps=5, panels="bowl")
    (((place, height),),), (tangent,) = shot.lines(markersize=12.5), shot.lines(linewidth=1.7)
    assert height == approx(shot.run.costs[1])
    assert abs(place) == approx(np.linalg.norm(shot.run.path[1] - shot.run.minimum))
    assert np.polyfit(*tangent.T, 1) == approx([place, height - place**2])  # its curvature is one
    assert not any("section" in text for text in shot.texts)


@pytest.mark.parametrize(("axis", "height"), [("linear", lambda cost: cost), ("log", np.log10)])
def test_the_cost_head_is_on_the_curve(axis, height):
    shot = Shot(7, **LINE, lr=0.1, steps=20, panels="cost", cost_axis=axis)
    assert shot.lines(markersize=12.5)[0][0] == approx([7, height(shot.run.costs[7])])
    assert shot.ax.lines[0].get_ydata() == approx(height(shot.run.costs))


def test_the_whole_path_is_in_view_on_the_surface():
    shot = Shot(50, **LINE, lr=0.1, start=(6, -3), steps=50, panels="surface")
    assert all(shot.ax.viewLim.contains(*point) for point in shot.lines(linewidth=2.1)[0])


def test_the_equation_has_this_steps_numbers_in_the_chosen_notation():
    shot = Shot(0, x=[1, 2], y=[300, 500], lr=0.01, steps=3, panels="equation", notation="w", cost="mse")
    assert "w₁:=0.00−0.01×(−1300)=13.00" in [text.replace(" ", "") for text in shot.texts]
    assert any(r"C = \dfrac{1}{m}" in text for text in shot.texts)
    assert not any(symbol in text for text in shot.texts for symbol in "θαJ")


def test_a_users_text_is_never_taken_for_tex():
    shot = Shot(
        0, **LINE, lr=[0.1, 0.2], steps=2, title="$^$ to $10", label=["_a", r"$\b$"], panels="fit", xlabel="$x$"
    )
    assert {"$^$ to $10", "_a", r"$\b$", "$x$"} <= {t.get_text() for t in shot.figure.texts if not t.get_parse_math()}


def test_the_rate_lesson_states_the_critical_rate_and_each_verdict():
    shot = Shot(0, **LINE, scale="on", lr=[0.001, 0.5, 1.8, 2.1], steps=60)
    assert {"too small", "converges", "overshoots but converges", "diverges"} <= set(shot.texts)
    assert any(text.endswith("diverges above α = 2") for text in shot.texts)
    assert len({(actor.colour,) for actor in shot.cast.actors} | {actor.marker for actor in shot.cast.actors}) == 8


@pytest.mark.parametrize("kind", KINDS)
def test_every_panel_that_accepts_a_problem_draws_it_even_as_it_overflows(kind):
    problem = Scene(**KINDS[kind], lr=1e-3, steps=1).record().problem
    panels = [name for name, panel in PANELS.items() if panel.shows(problem)]
    first, last = Scene(**KINDS[kind], lr=[1e-3, 1e4], steps=200, every=200, panels=panels, compare="overlay").images()
    assert not np.array_equal(first[150:], last[150:])


@pytest.mark.parametrize("size", ["400x300", "600x900", "960x540", "1920x1080"])
@pytest.mark.parametrize(
    "options",
    [
        {"x": X * 1e-7, "y": -Y * 1e5, "title": LONG, "xlabel": LONG, "ylabel": LONG, "predict": 1e-7},
        LINE | {"lr": ["small", "good", "large"], "lang": "ja", "title": "学習率が大きすぎると発散する様子" * 3},
        {"function": "beale", "optimizer": "gd,momentum,adam", "lr": 0.001, "panels": "contour,cost,equation"},
    ],
    ids=["long names", "columns", "legend"],
)
def test_no_text_overlaps_or_is_cut(options, size):
    figure = Shot(0, **options, steps=20, size=size).figure
    texts = [*figure.texts, *(label for ax in figure.axes for label in ax.get_xticklabels() + ax.get_yticklabels())]
    with hushed():
        boxes = {text: Text.get_window_extent(text) for text in texts if text.get_text()}
    slack = -0.12 * figure.dpi / 72 * 14  # a line's box is taller than its ink
    for text, box in boxes.items():
        assert all(figure.bbox.padded(-slack).contains(*corner) for corner in box.corners()), text
    for a, b in combinations(boxes, 2):
        assert not boxes[a].padded(slack).overlaps(boxes[b].padded(slack)), (a, b)


@pytest.mark.parametrize("options", [{"lr": 0.1}, {"lr": [0.1, 0.45], "compare": "overlay"}], ids=["one", "two"])
def test_the_fast_path_gives_the_pixels_of_a_full_redraw(options):
    options = LINE | options | {"steps": 12, "every": 3, "panels": list(PANELS), "predict": 2}
    steps = [0, 3, 6, 9, 12]
    *_, fast = Shot(0, **options).stage.frames(steps)

    slow = Shot(0, **options)
    for since, step in zip([-1, *steps], steps, strict=False):
        for artist in slow.stage.update(Moment(step, since)):
            if isinstance(artist, Lasting) or step == steps[-1]:
                artist = copy.copy(artist)
                artist.set(animated=False, zorder=10 if isinstance(artist, Lasting) else 20)
                slow.figure.add_artist(artist)
    slow.figure.canvas.draw()
    assert np.array_equal(fast, slow.figure.canvas.buffer_rgba())


def test_on_a_section_a_step_keeps_its_true_cost():
    shot = Shot(9, **LINE, lr=0.1, start=(6, -3), steps=9, panels="bowl")
    assert shot.lines(markersize=12.5)[0][0, 1] == approx(shot.run.costs[9])


@pytest.mark.parametrize("step", [40, 41])
def test_above_the_bowl_the_arrowhead_is_on_the_wall_that_the_run_is_on(step):
    shot = Shot(step, function="x^2", start=1, lr=1.1, steps=41, panels="bowl")
    ((x, y),) = shot.lines(markersize=40)[0]
    assert (np.sign(x), x**2) == approx((np.sign(shot.run.path[step, 0]), y), rel=0.05)


def test_only_the_built_in_tables_have_their_names_translated():
    mine = {"size (m²)": [1, 2], "rooms": [3, 5]}
    assert "広さ（m²）" in Scene.load("two-features", lang="ja").film().alt(0)
    assert "size (m²)" in Scene(data=mine, lang="ja").film().alt(0)


def test_contours_are_drawn_at_the_end_of_the_number_line():
    assert Shot(0, x=[1, 2], y=[0, 1], model="logistic", lr=1e300, steps=3, panels="contour").ax.collections
