import weakref
from pathlib import Path

import av
import numpy as np
import pytest
from media.films import decode, make_film, psnr

from gdanim import Post, Scene, SceneError
from gdanim.data import inputs
from gdanim.media.join import DISSOLVE, joined

POST = """
function = "x^2"
start = 3
steps = 2
lr = 0.1
hold = 0.2

[figure.slow]
title = "Slow & 静か"
size = "400x300"
note = { 1 = "A <b>short</b> step --> down.\\n\\nAgain." }

[figure.wild]
title = "Too fast"
lr = 1.1
note = { 2 = "It climbs." }
"""
LINE = Scene(x=[1, 2, 3, 4], y=[3, 4, 8, 9], lr=0.05, steps=1, size="640x360", ylim=(0, 10))


def write_post(text=POST):
    Path("post.toml").write_text(text, "utf-8")
    return "post.toml"


def frame(film, time):
    return next(film.draw([time], film.size))[..., :3].copy()


def test_a_post_plays_in_order_with_chapters_and_subtitles(gdanim):
    done = gdanim("render", write_post(), "-o", "a.mp4", "-o", "a.vtt", "-o", "a.gif", "--embed", "html")
    assert done.status == 0
    assert '<video src="a.mp4"' in done.out
    slow, wild = (Scene.load(f"post.toml:{name}", size="400x300").film() for name in ("slow", "wild"))
    change = sum(slow.delays) + 0.44
    with av.open("a.mp4") as video:
        assert (next(video.decode(video=0)).width, video.streams.video[0].average_rate) == (400, 25)
        video.seek(0)
        whole_pictures = [frame.time for frame in video.decode(video=0) if frame.key_frame]
        titles, starts = zip(
            *((c["metadata"]["title"], c["start"] * c["time_base"]) for c in video.chapters()), strict=True
        )
    assert titles == ("Slow & 静か", "Too fast")
    assert starts == pytest.approx((0, change), abs=0.05)
    assert whole_pictures == pytest.approx(starts)
    assert sum(decode(Path("a.gif"))[1]) == pytest.approx(change + sum(wild.delays), abs=0.05)

    head, first, second = Path("a.vtt").read_text("utf-8").strip().split("\n\n")
    assert head == "WEBVTT"
    assert first.split("\n")[1:] == ["A &lt;b&gt;short&lt;/b&gt; step --&gt; down.", "Again."]
    assert float(first[6:12]) == pytest.approx(sum(slow.delays[: slow.times.index(1)]))
    assert float(second[6:12]) == pytest.approx(change + sum(wild.delays[:-1]), abs=0.05)


def test_a_shared_panel_stays_although_the_words_round_it_differ():
    wordy = LINE.replace(panels="fit", subtitle="A source", note={0: "Many words. " * 12})
    film, middle = Post({"a": LINE.replace(panels="fit"), "b": wordy}).film(), slice(130, 210)
    assert (frame(film, 1) == frame(film, 3))[middle].all()
    assert (frame(film, 1) != frame(LINE.replace(panels="fit").film(), 1))[middle].any()


@pytest.mark.parametrize(("size", "part"), [("640x360", np.s_[70:, :320]), ("450x640", np.s_[100:300])])
def test_a_shared_panel_stays_beside_a_graph_or_a_map(size, part):
    film = Post({name: LINE.replace(panels=("fit", name), size=size) for name in ("cost", "contour")}).film()
    assert (frame(film, 1) == frame(film, 3))[part].all()


def test_a_panel_that_must_move_glides():
    film = Post({"a": LINE.replace(panels="fit"), "b": LINE.replace(panels="fit,cost")}).film()
    halfway, ends = frame(film, 1.5), [frame(film, 1), frame(film, 2)]
    dark = [(each[100:250].sum(axis=2) < 330).sum() for each in (halfway, np.mean(ends, axis=0), ends[1])]
    assert dark[0] > 0.5 * dark[2] > dark[1]  # the rows stay dark, where a plain dissolve would show each twice


def test_one_chapter_dissolves_into_the_next():
    film = joined([lambda: make_film(8), lambda: make_film(3)])
    assert film.snapshots == tuple(range(11))
    assert len(film.times) == 11 + DISSOLVE - 1
    assert psnr(frame(film, 7.5), np.mean([frame(make_film(), 7), frame(make_film(), 0)], axis=0)) > 50
    assert (frame(film, 9) == frame(make_film(), 1)).all()
    assert [film.counter(time) for time in (7.5, 8)] == ["7 / 7", "0 / 2"]


def test_only_one_chapter_is_in_memory():
    alive = weakref.WeakValueDictionary()

    def make():
        assert not alive
        part = make_film(2)
        alive[id(part)] = part
        return part

    film = joined([make] * 4)
    assert len(list(film.draw(film.times, film.size))) == len(film.times)


def test_python_saves_a_film_within_a_budget(folder):
    post = Post.load(write_post(), size="480x270")
    whole = post.save("whole.webp")
    clip = post.save("a.webp", max_size=whole.bytes // 2)
    assert Path("a.webp").stat().st_size == clip.bytes <= whole.bytes // 2
    assert clip.seconds == pytest.approx(whole.seconds, abs=0.05)
    assert "Too fast" in clip.markdown()


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [
        (POST + "[figure.bad]\npanels = 'fit'", "a.gif", "Figure 'bad'"),
        (POST + "[figure.long]\nhold = 600", "a.gif", "10 minutes"),
        (POST + "".join(f"[figure.f{n}]\n" for n in range(49)), "a.gif", "50 figures"),
        (POST, "a.png", "POST.toml:slow"),
    ],
    ids=range(4),
)
def test_a_film_that_fails_replaces_no_file(folder, text, output, message):
    Path(output).write_text("mine")
    with pytest.raises(SceneError, match=message):
        Post.load(write_post(text)).save(output)
    assert Path(output).read_text() == "mine"


def test_figures_share_one_reading_of_their_table_but_not_with_a_later_film(folder, monkeypatch):
    reads, read_table = [], inputs.read_table
    monkeypatch.setattr(inputs, "read_table", lambda *args: reads.append(args) or read_table(*args))
    Path("t.csv").write_text("x,y\n1,2\n2,5\n3,5\n")
    figures = '[figure.a]\n[figure.b]\nwhere = "x > 1"\n[figure.c]\nwhere = "x > 1"'
    post = Post.load(write_post('data = "t.csv"\nlr = 0.1\nsteps = 1\n' + figures))
    post.save("a.vtt")
    post.save("a.vtt")
    assert [wish.where for _, wish, _ in reads] == [(), ("x > 1",)] * 2
