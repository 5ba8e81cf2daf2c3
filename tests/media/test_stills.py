from pathlib import Path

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


def test_a_strip_shows_any_steps_in_order():
    (clip,) = publish(FILM, [Path("a.png")], at=[100, 3, 0, 3])
    assert np.array_equal(still("a.png"), np.hstack([picture(step, SIZE) for step in (0, 3, 100)]))
    assert (clip.size, clip.frames) == ((192, 36), 3)


def test_more_steps_make_a_grid_on_the_background():
    (clip,) = publish(FILM, [Path("a.png")], at=range(5))
    sheet = still("a.png")
    assert sheet.shape[1::-1] == clip.size == (192, 72)
    assert np.array_equal(sheet[36:, 64:128], picture(4, SIZE))
    assert (sheet[36:, 128:] == 255).all()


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
