"""Made-up logs, in the forms that real trainers write."""

import json
from math import nan
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from loops import column, frames

from gdanim import Scene, SceneError

LIGHTNING = """epoch,lr-Adam,step,train_loss_epoch,train_loss_step,val_loss_epoch,val_loss_step
,0.1,9,,,,
0,,9,,3,,
0,,19,,2,,
,,0,,,,9
0,,24,,,2.5,
0,,24,2.4,,,
1,,29,,1,,
"""
SETS = [{"eval_a_loss": 2, "step": 10}, {"eval_b_loss": 7, "step": 10}, {"loss": 1, "step": 20}]
HUGGING_FACE = {"epoch": 1.0, "log_history": [{"loss": 3, "step": 10}, *SETS, {"train_loss": 2, "step": 20}]}
LOGS = {
    "keras": ("epoch,loss,val_loss\n0,3,NA\n1,2,2.5\n2,1,NA\n", [(0, 3, None), (1, 2, 2.5), (2, 1, None)]),
    "keras, nothing held out": ("epoch,loss,val_loss\n0,3,NA\n1,2,NA\n", [(0, 3, None), (1, 2, None)]),
    "keras, fitted twice": ("epoch,loss\n0,3\n1,2\n0,1\n", [(0, 3, None), (1, 2, None), (2, 1, None)]),
    "lightning": (LIGHTNING, [(9, 3, None), (19, 2, None), (24, None, 2.5), (29, 1, None)]),
    "tensorboard, resumed": (
        "Wall time,Step,Value\n1.5,1,3\n2.5,2,9\n3.5,3,9\n4.5,4,9\n9.5,2,2\n9.9,3,1\n",
        [(1, 3, None), (2, 2, None), (3, 1, None)],
    ),
    "hugging face": (json.dumps(HUGGING_FACE), [(10, 3, 2), (20, 1, None)]),
    "a second header": ("step,loss\n1,3\nstep,loss\n2,2\nstep,loss\n", [(1, 3, None), (2, 2, None)]),
    "a nan on the way": ("step,loss\n1,3\n2,nan\n3,1\n", [(1, 3, None), (3, 1, None)]),
    "held out last": ("step,train/loss,test/loss\n1,3,\n2,2,\n1,,4\n2,,5\n", [(1, 3, 4), (2, 2, 5)]),
    "batches in an epoch": ("epoch,loss\n0,3\n0,2\n0,1\n", [(0, 3, None), (1, 2, None), (2, 1, None)]),
    "japanese": ("エポック;訓練損失;検証損失\n1;0,5;0,75\n2;0,25;1\n", [(1, 0.5, 0.75), (2, 0.25, 1)]),
}


def numbers(replay, **options):
    return [(frame["step"], frame.get("cost"), frame.get("validation")) for frame in frames(replay, **options)]


@pytest.mark.parametrize("name", LOGS)
def test_each_number_is_where_it_was_logged(folder, name):
    text, expected = LOGS[name]
    Path("log").write_text(text, "utf-8")
    assert numbers("log") == expected
    assert Scene(replay="log").record().runs[0].verdict is None


def test_logs_in_python():
    assert numbers({"loss": [4, 3, 2, 1], "val_loss": [5, 6]})[1::2] == [(1, 3, 5), (3, 1, 6)]
    assert numbers({"loss": [4, 3], "val_loss": []}) == [(0, 4, None), (1, 3, None)]
    records = HUGGING_FACE["log_history"]
    for log in (HUGGING_FACE, records, pd.DataFrame(records)):
        assert numbers(log) == [(10, 3, 2), (20, 1, None)]
        assert Scene(replay=log).record().runs[0].status == "unfinished"


def test_a_long_log_keeps_its_late_and_rare_evaluations():
    records = [{"step": step, "loss": 1 / step} for step in range(1, 2001)]
    records.insert(1500, {"step": 1500, "eval_loss": 0.5})
    found = numbers(records)
    assert len(found) <= 120
    assert (1500, 1 / 1500, 0.5) in found


def test_a_log_that_ends_in_nan_diverges():
    (run,) = Scene(replay={"loss": [2, 1, 5, nan, nan]}).record().to_dict()["runs"]
    assert (run["verdict"], column(run["frames"], "cost")) == ("diverges", [2, 1, 5])


def test_y_names_another_column_and_finds_its_held_out_twin():
    log = {"train/box_loss": [2, 1], "train/cls_loss": [4, 3], "val/box_loss": [6, 5], "val/cls_loss": [8, 7]}
    assert numbers(log, y="train/cls_loss") == [(0, 4, 8), (1, 3, 7)]
    with pytest.raises(SceneError, match="--y: 'train/box_loss', 'train/cls_loss'"):
        frames(log)
    with pytest.raises(SceneError, match="Did you mean 'val/box_loss'"):
        frames(log, y="val/box")


def test_the_picture_marks_the_lowest_held_out_cost_and_keeps_the_last():
    scene = Scene(replay={"epoch": [1, 2, 3, 4, 5], "loss": [5, 4, 3, 2, 1], "val_loss": [None, 6, 4, 4.75, None]})
    texts = [each.get_text() for each in scene.figure().findobj(lambda each: hasattr(each, "get_text"))]
    assert {"best at epoch 3", "4.75"} <= set(texts)
    assert scene.figure(0).axes


def test_logs_of_one_name_are_told_apart_by_their_folders(folder):
    files = [Path(f"version_{number}/metrics.csv") for number in range(2)]
    for file in files:
        file.parent.mkdir()
        file.write_text(LIGHTNING)
    assert [run.label for run in Scene(replay=files).record().runs] == ["version_0", "version_1"]


def test_a_log_is_still_a_table_to_whoever_gives_x(folder):
    Path("log.csv").write_text("epoch,loss,val_loss\n0,3,4\n1,2,3\n2,1.5,3\n")
    assert Scene.load("log.csv").record().data is None
    assert Scene.load("log.csv", x="epoch", y="loss").record().data.rows == 3


@pytest.mark.parametrize("seed", range(6))
def test_random_logs_of_lightning(folder, seed):
    random = Random(seed)
    each, epoch, epochs = random.choice([1, 7, 50]), random.randint(50, 700), random.randint(2, 4)
    names = random.sample(["epoch", "step", "train_loss", "val_loss", "lr-SGD", "val_acc"], 6)
    rows, expected = [], {}
    for step in range(epoch * epochs):
        if step % each == each - 1:
            rows += [{"lr-SGD": 0.1, "step": step}, {"step": step, "train_loss": (cost := random.uniform(1, 2))}]
            expected[step] = cost, None
        if step % epoch == epoch - 1:
            rows.append({"epoch": step // epoch, "step": step, "val_loss": (cost := random.random()), "val_acc": 0.5})
            expected[step] = expected.get(step, [None])[0], cost
    lines = [",".join(str(row.get(name, "")) for name in names) for row in rows]
    lines.insert(random.randrange(1, len(lines)), ",".join(names))
    Path("metrics.csv").write_text("\n".join([",".join(names), *lines]))
    assert numbers("metrics.csv", every=1) == [(step, *costs) for step, costs in expected.items()]


def test_a_log_may_have_a_row_for_each_phase(folder):
    rows = ((epoch, phase, loss / epoch) for epoch in (1, 2, 4) for phase, loss in (("train", 4), ("val", 8)))
    Path("log.csv").write_text("epoch,phase,loss\n" + "".join(f"{e},{phase},{loss}\n" for e, phase, loss in rows))
    (run,) = Scene(replay="log.csv").record().runs
    assert (run.steps.tolist(), run.costs.tolist(), run.validation.tolist()) == ([1, 2, 4], [4, 2, 1], [8, 4, 2])
