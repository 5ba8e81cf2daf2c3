import re
import tomllib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pictures import Layout

from gdanim import Post, Scene
from gdanim.explain import explain
from gdanim.explain.words import WORDS

YEARS = np.arange(1995, 2025)
DAYS = [f"2024-05-{day:02}" for day in range(1, 31)]
NOISE = np.random.default_rng(0).normal(size=30)
PROBLEMS = {
    "falling prices": {"data": {"year": YEARS, "price": 9e7 - 1.3e6 * (YEARS - 1990) + 3e6 * NOISE}},
    "dates": {"data": {"day": DAYS, "views": 13.1 * np.arange(30) + 40 * NOISE}},
    "a line on two values": {"data": {"hours": range(8), "passed": [0, 0, 1, 0, 1, 1, 0, 1]}, "model": "line"},
    "named classes": {"data": {"hours": range(8), "passed": [0, 0, 1, 0, 1, 1, 0, 1]}, "model": "Logistic"},
    "no relation": {"data": {"x": [1, 2, 3, 4, 5], "y": [2, 5, 1, 5, 2]}},
    "classes": {"data": {"hours": range(8), "passed": list("nnynyyny")}, "lang": "ja"},
    "separable": {"data": {"hours": range(4), "passed": list("nnyy")}},
    "curve": {"function": "(x - 3)^2"},
    "surface": {"function": "x^2 + 5y^2"},
}


@pytest.fixture(scope="module")
def lessons():
    return {name: explain(Scene(**options)) for name, options in PROBLEMS.items()}


def ending(post):
    return list(post.scenes["again"].note.values())[-1]


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_number_of_a_note_is_in_its_picture(lessons, name):
    numbers = 0
    for scene in lessons[name].scenes.values():
        layout = Layout(scene.replace(note=None))
        for step, note in scene.note.items():
            for number in re.findall(r"\d+(?:[.,]\d+)*", note):
                assert re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", layout.words(step)), note
                numbers += 1
    assert numbers


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_chapters_lead_to_one_start_and_nothing_is_left_to_pick(lessons, name):
    recordings = {key: scene.record() for key, scene in lessons[name].scenes.items()}
    assert not any(recording.picks for recording in recordings.values())
    paths = [recording.runs[0].path for key, recording in recordings.items() if key not in ("again", "rates")]
    for before, after in pairwise(paths):
        assert after[0] == pytest.approx(before[-1], abs=0.01 * np.ptp(recordings["again"].runs[0].path, axis=0).max())
    assert recordings["again"].runs[0].path[:2] == pytest.approx(recordings["step"].runs[0].path)
    assert 40 < sum(lessons[name].film().delays) < 120


def test_the_last_note_reads_the_fit(lessons):
    slope = np.polyfit(*PROBLEMS["falling prices"]["data"].values(), 1)[0]
    said = re.search(r"price falls by ([\d,]+) for each unit of year", ending(lessons["falling prices"]))
    assert float(said[1].replace(",", "")) == round(-slope)
    assert "almost flat" in ending(lessons["no relation"])
    assert "hoursが大きいほど「y」" in ending(lessons["classes"])
    assert "never overlap" in ending(lessons["separable"])


def test_the_languages_have_the_same_sentences():
    english, japanese = ({key: set(re.findall(r"{\w+}", text)) for key, text in WORDS[lang].items()} for lang in WORDS)
    assert english == japanese


def test_the_post_is_the_film_and_is_never_replaced(gdanim):
    Path("t.csv").write_text("a,b\n1,2\n2,5\n3,5\n4,9\n")
    assert gdanim("explain", "t.csv", "-o", "post/a.toml", "-o", "a.vtt", "--theme", "dark").status == 0
    text = Path("post/a.toml").read_text("utf-8")
    assert tomllib.loads(text).items() >= {"data": "../t.csv", "theme": "dark"}.items()
    assert Post.load("post/a.toml").save("b.vtt").path.read_bytes() == Path("a.vtt").read_bytes()
    assert "already" in gdanim("explain", "t.csv", "-o", "post/a.toml").err
    assert Path("post/a.toml").read_text("utf-8") == text


@pytest.mark.parametrize(
    "flags",
    [
        "t.csv --x a --x b --y c",
        "t.csv --x a --y k",
        "t.csv --x a --y b --model poly:2",
        "t.csv --x a --y b --lr 3",
        "--function x^3",
    ],
)
def test_what_has_no_lesson_is_refused_with_a_command_that_draws_it(gdanim, flags):
    Path("t.csv").write_text("a,b,c,k\n1,2,3,p\n2,5,4,q\n3,5,9,r\n4,9,1,p\n5,8,7,q\n")
    refused = gdanim("explain", *flags.split(), "-o", "a.toml")
    assert refused.status == 2
    assert not Path("a.toml").exists()
    command = refused.err.partition("gdanim render")[2].replace("'", "").split()
    assert gdanim("frames", *command).status == 0
    assert set(flags.split()) <= set(command)


def test_the_gradient_keeps_its_true_length_after_the_first_step(lessons):
    chapters = lessons["falling prices"].scenes
    assert "step" in chapters["step"].add
    assert chapters["again"].add == chapters["step"].add


def test_a_slope_over_many_years_is_told_per_year_as_the_picture_gives_it():
    post = explain(Scene(data={"day": [f"{year}-01-01" for year in YEARS], "price": 4.0 * YEARS + NOISE / 99}))
    assert "price rises by 4 a year" in ending(post)


def test_steps_are_not_said_to_stop_at_a_corner():
    assert "sharp corner" in ending(explain(Scene(function="abs(x)")))


def test_a_well_that_no_rate_blows_up_has_no_chapter_on_rates():
    assert list(explain(Scene(function="1 - exp(-x^2)")).scenes) == ["guess", "step", "again"]
