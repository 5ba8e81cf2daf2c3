import zipfile
from pathlib import Path

import numpy as np
import pytest
from loops import column, frames, trained
from pytest import approx

from gdanim import Recorder, Scene, SceneError
from gdanim.preview.controls import controls_of

# Version 1, which every later gdanim must open. Its 16 made-up rows have x > 0 as their class, and 4 are held out.
STORED = Path(__file__).with_name("run-v1.npz")


def test_a_run_of_version_1_opens_whole():
    scene = Scene.load(STORED)
    recording, found = scene.record(), frames(STORED)
    assert column(found, "step") == list(range(6))
    assert column(found, "lr") == [None, *[0.5] * 5]
    assert (found[0]["cost"], found[0]["validation"], found[-1]["accuracy"]) == approx((np.log(2), np.log(2), 1))
    assert recording.landscape(recording.runs).is_true_of(recording.runs[0])
    assert (recording.data.rows, len(recording.runs[0].fit.held_out)) == (16, 4)
    assert {axes.get_label() for axes in scene.figure().axes} >= {"fit", "contour", "cost", "accuracy"}
    assert controls_of(scene, recording)["rates"] == []


def test_a_saved_run_has_the_frames_and_the_picture_of_its_recorder(folder):
    recorder = trained(steps=5)[0]
    recorder.save("runs/a.npz")
    assert frames("runs/a.npz") == frames(recorder)
    assert np.array_equal(*(list(Scene(replay=each).images())[-1] for each in ("runs/a.npz", recorder)))


def test_it_is_checked_and_built_like_any_scene(gdanim):
    trained(steps=3)[0].save("run.npz")
    Path("log.csv").write_text("step,loss,val_loss\n1,2,\n2,,3\n3,1,\n")
    Path("post.toml").write_text('formats = ["png"]\n[figure.a]\nreplay = "run.npz"\n[figure.b]\nscene = "log.csv"\n')
    assert gdanim("build", "post.toml", "-o", "out").status == 0
    assert gdanim("check", "post.toml", "baselines", "--update").status == 0
    assert gdanim("check", "post.toml", "baselines").status == 0
    assert gdanim("frames", "log.csv", "-o", "frames.csv").status == 0
    assert Path("frames.csv").read_text("utf-8-sig").split()[2] == "optimizer=replay,2,,3.0"
    trained(steps=3, lr=0.1001)[0].save("run.npz")
    Path("log.csv").write_text("step,loss,val_loss\n1,2,\n2,,4\n3,1,\n")
    result = gdanim("check", "post.toml", "baselines")
    assert result.status == 1
    assert "direction1 was" in result.err
    assert "at step 2, validation was 3.0, now 4.0" in result.err


def test_beside_a_log_it_has_only_the_cost():
    with pytest.raises(SceneError, match="fit needs data"):
        Scene(replay=[STORED, {"loss": [2, 1]}], panels="fit").figure()


def test_no_rows_are_kept_unless_they_are_drawn(folder):
    x = np.random.RandomState(0).normal(size=(9, 3))
    recorder = Recorder(lambda w, x: x @ w, x, x[:, 0], lambda a, b: np.mean((a - b) ** 2), start=np.zeros(3))
    recorder.step(np.ones(3))
    recorder.save("run.npz")
    with np.load("run.npz") as arrays:
        assert not any(np.isin(x, values).any() for values in arrays.values() if values.dtype.kind == "f")


def changed(**changes):
    with np.load(STORED) as arrays:
        np.savez("bad.npz", **{name: value for name, value in (dict(arrays) | changes).items() if value is not None})


def bomb():
    changed()
    with zipfile.ZipFile("bad.npz", "a") as archive:
        archive.writestr("more.npy", b"")
        archive.getinfo("more.npy").file_size = 10**9


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: Path("bad.npz").write_bytes(STORED.read_bytes()[:3000]), "cut short"),
        (lambda: Path("bad.npz").write_bytes(STORED.read_bytes()[:20]), "cut short"),
        (lambda: changed(gdanim_run=2), "version 2"),
        (lambda: changed(places=None), "damaged"),
        (lambda: changed(places=np.zeros((2, 2))), "damaged"),
        (lambda: changed(notes=np.array([print], object)), "damaged"),
        (lambda: changed(fit_y=np.full(16, 7.0)), "damaged"),
        (lambda: np.savez("bad.npz", a=[1, 2], b=[3, 4]), "training loss"),
        (bomb, "past the limit"),
    ],
)
def test_a_bad_file_is_refused_by_name(folder, spoil, message):
    spoil()
    with pytest.raises(SceneError, match=message) as refusal:
        frames("bad.npz")
    assert "bad.npz" in str(refusal.value)
