"""Fonts: any script, any kind of file, and none of the user's settings."""

import re
import unicodedata
import zlib
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import fontManager
from pictures import Layout, pixels

from gdanim import Scene
from gdanim.draw.output import brush, vectors
from gdanim.draw.output.canvas import Canvas
from gdanim.draw.page.marks import Line
from gdanim.draw.style import fonts
from gdanim.draw.style.families import built_in, installed_with, registered

SHORT = {"function": "x^2", "steps": 1, "size": "700x400"}
HEBREW = "מחיר 2024 לפי 3 חדרים"
needs_3_11 = pytest.mark.skipif(not fonts.ORDERS_TEXT, reason="matplotlib 3.10 neither shapes text nor has faces")


def made_up_font(name, characters, height):
    """Each character is a block of this height, in thousandths of the size."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in (100, height), (900, height), (900, 0):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "block"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "block"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 100)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name.replace(" ", "")})
    builder.setupOS2()
    builder.setupPost()
    return builder.font


@pytest.fixture
def install(tmp_path, monkeypatch):
    """On a machine that has no other font for Korean."""
    for family in built_in():
        registered(family)
    ours = {family.name for family in built_in()}
    monkeypatch.setattr(fontManager, "ttflist", [entry for entry in fontManager.ttflist if entry.name in ours])

    def save(name, font):
        font.save(tmp_path / name)
        fontManager.addfont(tmp_path / name)

    yield save
    installed_with.cache_clear()


def inks(text, **options):
    """How dark each pixel of a subtitle or title is: in a frame, and in the figure."""
    scene = Scene(**SHORT | {"subtitle": text} | options)
    (mark,) = [mark for mark in Layout(scene).texts() if mark.text == text]
    zoom = scene.size[0] / Layout(scene).page.box.width
    left, top, right, bottom = (round(side * zoom) for side in mark.box)
    pictures = next(scene.images()), pixels(scene.figure(0))
    return [1 - picture[top:bottom, left - 2 : right + 2, 0] / 255 for picture in pictures]


def heights(ink):
    """Of each blot, from left to right."""
    columns = (ink > 0.3).sum(axis=0)
    return [int(blot.max()) for blot in np.split(columns, np.flatnonzero(columns == 0)) if blot.any()]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_korean_word_is_set_whole_in_one_font(install, form):
    install("a.ttf", made_up_font("A Sans", "가" + unicodedata.normalize("NFD", "가값똠"), 250))
    install("b.ttf", made_up_font("B Sans", "가값똠", 700))
    for ink in inks(unicodedata.normalize(form, "가값똠"), title="가"):
        assert heights(ink) == pytest.approx([10] * 3, abs=2)


@needs_3_11
def test_a_face_of_a_collection_is_the_one_asked_for(install):
    collection = TTCollection()
    collection.fonts = [made_up_font("Low Face", "ab", 250), made_up_font("High Face", "ab", 700)]
    install("both.ttc", collection)
    for font, height in ("Low Face", 4), ("High Face", 10):
        for ink in inks("ab", font=font):
            assert heights(ink) == pytest.approx([height] * 2, abs=2)


@needs_3_11
@pytest.mark.parametrize("text", [HEBREW, "السعر في عام 2024 هو 35"])
def test_digits_keep_their_place_in_text_that_runs_from_right_to_left(text):
    frame, figure = (ink.sum(axis=0) for ink in inks(text))
    assert np.corrcoef(frame, figure)[0, 1] > 0.95
    assert frame[-5:].any()  # it was measured rightly too


def test_a_matplotlib_that_cannot_order_text_is_named(monkeypatch):
    monkeypatch.setattr(fonts, "ORDERS_TEXT", False)
    assert "matplotlib 3.11" in Scene(**SHORT, title=HEBREW).film().notes[0]
    assert not Scene(**SHORT, title="価格").film().notes


def test_a_japanese_title_is_bold_as_an_english_one_is():
    def weight(text):
        titles, subtitles = inks(text, title=text, subtitle=""), inks(text)
        return [title.mean() / subtitle.mean() for title, subtitle in zip(titles, subtitles, strict=True)]

    assert min(weight("勾配降下法のしくみ")) > 0.9 * min(weight("Gradient descent")) > 1.2


def test_the_users_hinting_changes_no_pixel(tmp_path):
    def frame(name):  # each file is a font that has not been drawn yet
        (tmp_path / name).write_bytes(Path(built_in()[1].file(bold=False)).read_bytes())
        return next(Scene(**SHORT, font=str(tmp_path / name)).images())

    with matplotlib.rc_context({"text.hinting": "no_hinting"}):
        unhinted = frame("one.ttf")
        assert matplotlib.rcParams["text.hinting"] == "no_hinting"
    assert np.array_equal(unhinted, frame("two.ttf"))


@pytest.mark.parametrize(("suffix", "embedded"), [(".ttf", True), (".otf", False)])
def test_a_pdf_embeds_no_cff_font_as_truetype(tmp_path, suffix, embedded):
    font = Path(built_in()[0].file(bold=False)).with_name("SourceSansPro-It" + suffix)
    content = Scene(**SHORT, font=str(font)).save(tmp_path / "a.pdf").path.read_bytes()
    assert bool(re.search(rb"/BaseFont /\w+\+SourceSansPro-It", content)) == embedded


@pytest.mark.parametrize("name", ["contour-path", "cost-surface"])
def test_the_page_of_a_pdf_shows_what_the_figure_does(name):
    film = Scene.load(name, steps=3).film()
    renderer = RendererAgg(*film.size, 72)
    for _, paint in film.vectors(3, film.size).marks:
        paint(renderer)
    page, figure = np.asarray(renderer.buffer_rgba())[..., :3].astype(int), pixels(film.figure(3, film.size))

    def blurred(picture):
        return picture.reshape(90, 6, 160, 6, 3).mean(axis=(1, 3))

    assert np.mean(np.abs(blurred(page) - blurred(figure)) > 12) < 0.001


def test_a_pdf_that_copies_from_page_to_page_is_the_same_as_one_drawn_afresh(tmp_path, monkeypatch):
    def pages():  # a marker that is drawn again gets a new number
        content = Scene.load("contour-path", steps=3).save(tmp_path / "a.pdf", at="all").path.read_bytes()
        streams = re.findall(rb">>\nstream\n(.*?)\nendstream", content, re.DOTALL)[:4]
        return [re.sub(rb"/M\d+", b"/M", zlib.decompress(stream)) for stream in streams]

    copied = pages()
    assert len(set(copied)) == 4
    monkeypatch.setattr(vectors, "_identity", lambda mark: object())
    assert copied == pages()


def test_pens_do_not_pile_up(monkeypatch):
    made, new_pen = [], brush._new_pen
    monkeypatch.setattr(brush, "_new_pen", lambda *settings: made.append(settings) or new_pen(*settings))
    canvas, points = Canvas(Layout(Scene(**SHORT)).page), np.zeros((2, 2))
    fading = [Line(points, "#000000", 1, alpha=alpha) for alpha in np.linspace(0, 1, brush.MOST_PENS + 1)]
    canvas.strokes([*fading, fading[-1], fading[0]], None)
    assert len(made) == len(fading) + 1  # the last was kept, and the first was not
