import csv
import json
from pathlib import Path

import pytest
from samples import LINE, ROOT

from gdanim import Scene


def test_json_is_strict_with_a_frame_a_line():
    recording = Scene(**LINE, lr=[0.1, 1e9], steps=100, every=10, label=["普通", "huge"]).record()
    text = recording.to_json()
    assert json.loads(text, parse_constant=pytest.fail) == recording.to_dict()
    frames = [json.loads(line.rstrip(",")) for line in text.splitlines() if '"step"' in line]
    assert frames == [frame for run in recording.to_dict()["runs"] for frame in run["frames"]]


def test_the_scene_shows_no_array_and_no_folder():
    assert Scene(**LINE, lr=0.1, steps=2).record().to_dict()["scene"] == {"lr": 0.1, "steps": 2}
    assert Scene(data=ROOT / "scenes/houses.csv").record().to_dict()["scene"] == {"data": "houses.csv"}


def test_labels_name_what_differs():
    runs = Scene(**LINE, lr=0.1, batch=[4, "all"], steps=2).record().to_dict()["runs"]
    assert [run["label"] for run in runs] == ["batch=4", "batch=all"]


@pytest.mark.parametrize("label", ["=1+1", "+1", "-1", "@a", " =1", "\t=1"])
def test_a_label_stays_text_in_a_spreadsheet(gdanim, label):
    gdanim("frames", "line-fit", "--label", label, "-o", "a.csv")
    header, first, *rest = csv.reader(Path("a.csv").read_text("utf-8-sig").splitlines())
    assert header == ["run", "step", "cost", "w0", "w1"]
    assert (first[0], first[3:], len(rest)) == (f"'{label}", ["10.0", "100.0"], 40)
