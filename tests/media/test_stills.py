import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from media.films import decode, make_film, picture

from gdanim.errors import SceneError
from gdanim.media import publish

SIZE = (64, 36)
FILM = make_film(3, SIZE, steps=(0, 50, 100))


def still(name):
    return decode(Path(name))[0][0]


def test_a_still_is_the_last_frame():
    publish(FILM, [Path("a.png")])
    assert np.array_equal(still("a.png"), picture(100, SIZE))


def test_a_few_steps_stand_in_a_column_in_order():
    (clip,) = publish(FILM, [Path("a.png")], at=[100, 3, 0, 3])
    assert np.array_equal(still("a.png"), np.vstack([picture(step, SIZE) for step in (0, 3, 100)]))
    assert (clip.size, clip.frames) == ((64, 108), 3)


def test_more_steps_make_two_columns_in_the_same_width():
    (clip,) = publish(FILM, [Path("a.png")], at=range(5))
    sheet = still("a.png")
    assert sheet.shape[1::-1] == clip.size == (64, 54)
    assert np.array_equal(sheet[36:, :32], picture(4, (32, 18)))
    assert (sheet[36:, 32:] == 255).all()


@pytest.mark.parametrize(("at", "steps"), [((), [100]), ([7, 0], [0, 7]), ("all", [0, 50, 100])])
def test_a_pdf_has_a_page_for_each_step(at, steps):
    asked = []
    film = replace(FILM, vectors=lambda step, size: asked.append(step) or FILM.vectors(step, size))
    (clip,) = publish(film, [Path("a.pdf")], at=at)
    assert asked == steps
    assert len(re.findall(rb"/Type /Page\b", clip.path.read_bytes())) == clip.frames == len(steps)


def test_an_svg_needs_no_font_and_ignores_the_users_settings():
    publish(FILM, [Path("plain.svg")], at=[50])
    with matplotlib.rc_context({"savefig.bbox": "tight", "savefig.transparent": True, "svg.fonttype": "none"}):
        publish(FILM, [Path("%d.svg")])
        assert matplotlib.rcParams["savefig.bbox"] == "tight"
    assert Path("50.svg").read_bytes() == Path("plain.svg").read_bytes() != Path("100.svg").read_bytes()
    tags = {element.tag.partition("}")[2] for element in ElementTree.parse("50.svg").iter()}
    assert tags & {"path", "text", "image"} == {"path"}


def test_a_series_goes_by_snapshots_or_by_the_steps_asked_for():
    film = replace(FILM, times=(0, 25.5, 50, 100), delays=(0.1,) * 4)
    publish(film, [Path("all/%d.png")])
    publish(film, [Path("some/%d.png")], at=range(40))
    assert sorted(file.stem for file in Path("all").iterdir()) == ["0", "100", "50"]
    assert len(list(Path("some").iterdir())) == 40


@pytest.mark.parametrize("step", [-1, 101])
def test_a_step_outside_the_run_is_refused(step):
    with pytest.raises(SceneError, match=f"no step {step}.*0 to 100"):
        publish(FILM, [Path("new/a.png")], at=[0, step])
    assert not list(Path().iterdir())


def test_a_series_is_numbered_by_step():
    (clip,) = publish(FILM, [Path("100% done/%05d.png")])
    files = sorted(Path("100% done").iterdir())
    assert [file.name for file in files] == ["00000.png", "00050.png", "00100.png"]
    assert np.array_equal(still(files[1]), picture(50, SIZE))
    assert (clip.frames, clip.bytes) == (3, sum(file.stat().st_size for file in files))
    assert clip.markdown().endswith("(100%25%20done/00100.png)")
