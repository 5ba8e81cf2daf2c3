import re
from dataclasses import asdict

import numpy as np
import pytest
from samples import LINE

from gdanim import Scene
from gdanim.draw.fonts import missing_characters
from gdanim.draw.numbers import four_digits, short, steady, weighted_sum
from gdanim.draw.words import ENGLISH, JAPANESE
from gdanim.draw.wrapping import fit_text
from gdanim.fit.verdict import Outcome


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 0.5, 1, 1e4, 1e12])
def test_a_live_number_keeps_its_width_and_its_value(unit):
    values = unit * (1.234 - 90 * (-0.6) ** np.arange(60))
    texts = list(map(steady(values), values))
    assert len({len(text) for text in texts}) == 1
    assert [float(text.replace("−", "-")) for text in texts] == pytest.approx(values, rel=0.01, abs=1e-3 * unit)


def test_signs_and_sizes_read_naturally():
    assert weighted_sum([4.85, -0.52], ["", "x"], [short, short]) == "4.85 − 0.52x"
    assert [short(value) for value in (25792.2, 0.024323, 1.5e-7, -0.0)] == ["25792", "0.02432", "1.5e-7", "0"]
    assert [four_digits(value) for value in (2.5, 1e100, -1234.5)] == ["2.500", "1.000e100", "−1234"]


def test_text_wraps_then_shrinks_then_is_shortened():
    attempts = [(1, 1), (1, 2), (0.5, 2)]
    assert fit_text("aaa bbb ccc", len, 7, attempts) == (["aaa bbb", "ccc"], 1)
    assert fit_text("あいう、えお", len, 3, attempts) == (["あいう、えお"], 0.5)
    assert fit_text("aa bb cc dd ee ff", len, 2.5, attempts) == (["aa bb", "cc d…"], 0.5)


def test_every_word_has_its_japanese_and_its_glyphs():
    assert set(JAPANESE.outcomes) == set(ENGLISH.outcomes) == set(Outcome)
    assert set(JAPANESE.titles) == set(ENGLISH.titles)
    texts = [t for v in asdict(JAPANESE).values() for t in (v.values() if isinstance(v, dict) else [v])]
    assert not [text for text in texts if re.search("[a-z]{2}", re.sub("{.*?}", "", text))]
    assert missing_characters(texts) == ""


def test_a_character_that_no_font_has_gets_one_note(folder):
    (note,) = Scene(**LINE, steps=2, title="한 한 勾配").save("a.png").notes
    assert (note.count("한"), "勾" in note) == (1, False)


def test_alt_text_is_made_of_the_runs_numbers(folder):
    scene = Scene(x=[1, 2], y=[3, 5], lr=0.5, steps=500)
    assert "to 4.328. It ends at h(x) = 2.000 + 3.250x" in scene.save("a.png", at=[0, 1]).alt
    alt = scene.save("a.png").alt
    for words in ("2 rows", "500 steps", "α = 0.5", "from 8.5 to", "h(x) = 1.000 + 2.000x"):
        assert words in alt


@pytest.mark.parametrize("offset", [0, 2e4, 1.7e9])
def test_the_equation_as_shown_gives_the_line_as_drawn(offset):
    x = LINE["x"] + offset
    film = Scene(x=x, y=LINE["y"]).film()
    intercept, slope = re.search(r"h\(x\) = (\S+) \+ (\S+)x", film.caption(film.times[-1]).replace("−", "-")).groups()
    best = np.polyval(np.polyfit(LINE["x"], LINE["y"], 1), LINE["x"])
    assert float(intercept) + float(slope) * x == pytest.approx(best, abs=0.03)
