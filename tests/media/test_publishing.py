"""Several outputs at once, bad names, and failures on the way."""

import pickle
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from media.films import make_film, watched

from gdanim.errors import SceneError
from gdanim.media import check_outputs, publish
from gdanim.progress import listening

NAMES = ["a.gif", "a.mp4", "a.webp", "a.png", "a.svg", "a.pdf", "a.html", "%d.png"]


def folder_contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_outputs_share_one_pass_and_equal_those_written_alone():
    film, calls = watched(make_film(20))
    reports = []
    with listening(lambda *report: reports.append(report)):
        clips = publish(film, [Path("all", name) for name in NAMES])
    assert [steps for steps, _ in calls].count(film.times) == 3  # the animations, the larger player, the series
    assert reports[:21] == [("drawing", done, 20) for done in range(21)]
    assert pickle.loads(pickle.dumps(clips)) == clips
    for name in NAMES:
        publish(film, [Path("alone", name)])
    assert folder_contents("all") == folder_contents("alone")


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (["a.avi"], {}, r"a\.avi.*\.gif, \.mp4, \.webp, \.png, \.svg, \.pdf, \.html or \.vtt"),
        (["a"], {}, r"\.gif"),
        (["."], {}, "is a folder"),
        (["a.gif", "a.gif"], {}, "twice"),
        (["%03d.gif"], {}, r"%03d\.png"),
        (["a.gif"], {"site": "zen"}, "Did you mean 'zenn'"),
        (["a.mp4"], {"site": "zenn"}, r"Zenn does not take \.mp4.*\.gif"),
        (["a.gif"], {"at": [1]}, r"\.png, \.svg or \.pdf"),
        (["a.svg"], {"at": [1, 2]}, r"at most 1\..*%05d\.svg"),
        (["a.webp"], {"site": "github"}, "GitHub does not take"),
        (["a.GIF"], {"site": "zenn"}, r"lower-case.*a\.gif"),
        (["a.png"], {"at": range(100)}, "at most 36"),
    ],
)
def test_what_cannot_work_is_refused_early(names, options, message):
    with pytest.raises(SceneError, match=message):
        check_outputs([Path(name) for name in names], **options)


@pytest.mark.parametrize("names", [["a.gif", "b/../a.gif"], ["%d.png", "1.png"]])
def test_two_names_for_one_file_are_refused(names):
    with pytest.raises(SceneError, match="once"):
        publish(make_film(3), [Path(name) for name in names])
    assert not folder_contents()


def test_a_suffix_in_capitals_and_a_japanese_name():
    for clip in publish(make_film(2), [Path("図.zip/勾配.GIF"), Path("図.zip/勾配.MP4")]):
        assert clip.path.stat().st_size == clip.bytes > 0


def test_ctrl_c_leaves_older_files_and_nothing_else():
    def interrupt(stage, done, total):
        if done == 10:
            raise KeyboardInterrupt

    for name in ["0.png", *NAMES[:-1]]:
        Path(name).write_text("older")
    before, threads = folder_contents(), threading.active_count()
    with pytest.raises(KeyboardInterrupt), listening(interrupt):
        publish(make_film(20), [Path(name) for name in NAMES])
    assert folder_contents() == before
    assert threading.active_count() == threads


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("frames", [2, 60])
def test_a_full_disk_is_named_and_keeps_the_older_file(name, frames):
    resource = pytest.importorskip("resource")
    publish(make_film(1), [Path(name)])
    before, limits = folder_contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(SceneError, match=f"Cannot write {name}: File too large"):
            publish(make_film(frames), [Path(name)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert folder_contents() == before


def test_importing_loads_no_encoder():
    code = "import sys, gdanim.media; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"av", "imageio", "PIL", "matplotlib", "click"} & set(loaded.split())
