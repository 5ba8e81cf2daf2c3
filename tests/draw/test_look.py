"""The author's own options, and the words round the picture."""

import re
import shutil
import string
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from pictures import Layout, axes_of, words
from pytest import approx
from samples import LINE

from gdanim import Scene, SceneError
from gdanim.draw.look import ADDED, HIDDEN
from gdanim.draw.style.languages import LANGUAGES
from gdanim.draw.style.theme import THEMES, lightness, theme_on
from gdanim.fit.verdict.table import Verdict

SHORT = LINE | {"lr": 0.05, "steps": 10}
THREE = {"function": "x^2", "start": 10, "lr": [0.05, 0.2, 1.1], "steps": 10}
FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")


def last_frame(**options):
    film = Scene(**options).film()
    return next(film.draw(film.snapshots[-1:], film.size))[..., :3].copy()


@pytest.fixture(scope="module")
def plain():
    return last_frame(**SHORT, optimizer="momentum")


@pytest.mark.parametrize(
    "look",
    [*({"hide": part} for part in HIDDEN if part != "future"), *({"add": part} for part in ADDED), {"subtitle": "S"}],
    ids=str,
)
def test_each_part_can_be_hidden_or_added(look, plain):
    assert (last_frame(**SHORT, optimizer="momentum", **look) != plain).any()


def test_a_quiz_gives_nothing_away():
    assert "diverges" in Layout(Scene(**THREE)).words()
    quiz = Layout(Scene(**THREE, hide="verdict,future,optimum"))
    assert not re.search("diverges|converges|too small", quiz.words())
    assert not {"future", "optimum"} & {mark.gid for mark in quiz.marks(1)}
    assert not {styled.colour for styled in quiz.picture.runs} & set(quiz.picture.theme.ramp[2:])


def test_no_verdict_stands_beside_step_0():
    assert not re.search("収束|小さすぎる", Layout(Scene(**THREE, lang="ja")).words(0))
    assert not re.search("converges|too small|not there", Layout(Scene(**LINE, steps=0)).words())


def test_colours_are_exact_and_the_inks_follow_the_ground():
    frame = last_frame(**SHORT, color="#3ea8ff", background="navy")
    assert frame[0, 0].tolist() == [0, 0, 128]
    assert (frame == [62, 168, 255]).all(axis=2).sum() > 300
    for ground in ("#000080", "#fdf6e3", "#808080", "#ff0000"):
        assert abs(lightness(theme_on(ground).muted) - lightness(ground)) > 0.3


@pytest.mark.parametrize("theme", THEMES)
def test_twelve_runs_differ_and_rates_follow_a_ramp(theme):
    starts = Layout(Scene(function="x^2", start=[[k] for k in range(12)], steps=2, theme=theme)).picture.runs
    assert len({run.colour for run in starts}) == len({run.shape for run in starts}) == 12
    rates = Layout(Scene(function="x^2", lr=[0.3, 0.1, 0.5, 0.2, 0.6, 0.4], steps=2, theme=theme)).picture.runs
    assert tuple(run.colour for run in sorted(rates, key=lambda run: run.run.setup.lr)) == THEMES[theme].ramp


def test_the_window_is_the_author_s():
    (contour,) = axes_of(Scene(**SHORT, window=[-1, 7, -4, 4]).figure(), "contour")
    assert [*contour.get_xlim(), *contour.get_ylim()] == approx([-1, 7, -4, 4])


def test_a_font_by_family_or_by_file(tmp_path):
    file = shutil.copy(FONTS / "DejaVuSerif.ttf", tmp_path / "mine.ttf")
    titles = [last_frame(**SHORT, font=font)[:46, :300] for font in (None, "dejavu serif", str(file))]
    assert (titles[0] != titles[1]).any()
    assert (titles[0] != titles[2]).any()


def test_an_installed_font_supplies_what_ours_lack():
    assert not Scene(**SHORT, title="𝒜 ⨀").film().notes  # in the STIX fonts that come with matplotlib
    scene = Scene(**SHORT, title="A \U000f0123")
    assert "\U000f0123" in scene.film().notes[0]
    assert "A □" in words(scene.figure())


@pytest.mark.parametrize(
    ("option", "value", "more"),
    [
        ("color", "bleu", {}),
        ("color", "red,blue", {}),
        ("background", "none", {}),
        ("hide", "tilte", {}),
        ("font", "No Such Face", {}),
        ("font", "missing.ttf", {}),
        ("note", "99:late", {}),
        ("note", "no step", {}),
        ("window", "1,0,0,1", {}),
        ("window", "0,1,0,1", {"panels": "fit"}),
        ("view", "0,120", {}),
        ("view", "0,30", {"panels": "contour"}),
        ("add", "velocity", {}),
        ("add", "field", {"panels": "cost"}),
        ("size", "poster", {}),
        ("smooth", True, {"sweep": "lr", "lr": [0.01, 0.02, 0.03]}),
        ("panels", "contour", {"model": "line,poly:2", "compare": "overlay"}),
    ],
)
def test_a_look_that_cannot_be_shown_is_refused_by_name(option, value, more):
    with pytest.raises(SceneError, match=f"^{option}:"):
        Scene(**SHORT | more | {option: value}).film()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_language_has_every_word(lang):
    def blanks(words):
        fields = {key: {field for _, field, _, _ in string.Formatter().parse(text)} for key, text in words.items()}
        return {key: names - {None} for key, names in fields.items() if not key.startswith("name ")}

    assert blanks(LANGUAGES[lang]) == blanks(LANGUAGES["en"])
    assert all(f"verdict {verdict.value}" in LANGUAGES[lang] for verdict in Verdict)


def test_the_user_s_matplotlib_settings_change_nothing(plain):
    with matplotlib.rc_context({"lines.linewidth": 9, "font.size": 30, "font.style": "italic", "path.snap": False}):
        assert np.array_equal(last_frame(**SHORT, optimizer="momentum"), plain)


def test_threads_draw_side_by_side():
    def draw(steps):
        return last_frame(**LINE, steps=steps, panels="fit,equation", title=f"{steps} steps", text_scale=1.01)

    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(draw, [3, 4, 5, 6]))
    assert np.array_equal(frames[0], draw(3))


def test_a_figure_is_the_user_s_to_change(tmp_path):
    scene = Scene(**SHORT)
    figure = scene.figure()
    axes_of(figure, "fit")[0].set_xlabel("mine")
    figure.savefig(tmp_path / "a.pdf")
    assert "mine" in words(figure)
    assert "mine" not in words(scene.figure())


def test_an_option_brings_its_panel_or_is_said_to_have_none():
    def panels(**options):
        return {panel.cell.panel for panel in Layout(Scene(**SHORT | options)).panels}

    assert "surface" in panels(view=[-60, 40])
    assert "cost" in panels(lr=[0.01, 0.1], cost_axis="log")
    assert "fit" in panels(optimizer="gd,adam", ylim=[0, 9])
    (note,) = Scene(**SHORT, panels="contour", xlim=[0, 1]).film().notes
    assert note.startswith("xlim is for the panel fit")


def test_text_in_a_pale_colour_can_be_read_and_a_long_name_keeps_its_unit():
    layout = Layout(Scene(**SHORT, color="#ffd700", xlabel="Gross domestic product " * 5 + "(US$)"))
    assert all(lightness(text.colour) < 0.65 for text in layout.texts())
    assert "… (US$)" in layout.words()
