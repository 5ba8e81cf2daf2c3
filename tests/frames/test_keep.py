"""Picks may change, and users keep their figures. tests/released holds made-up scenes as 0.1.0 and 0.2.0 saved them."""

import json
import re
import shlex
import tomllib

import pytest
from samples import ROOT

RELEASED = ROOT / "tests/released"
KEEP = re.compile(r"Keep the stored figure with (--.*)$", re.MULTILINE)
TABLE = "x,y\n14,21\n17,30\n22,48\n26,63\n33,82\n"


@pytest.mark.parametrize("baseline", sorted(RELEASED.rglob("*.json")), ids=lambda path: path.stem)
def test_a_released_baseline_holds_as_it_is_or_with_the_flags_that_check_gives(gdanim, baseline):
    scene = baseline.stem if baseline.parent.name == "built-in" else baseline.with_suffix(".toml")
    if (first := gdanim("check", scene, baseline)).status:
        assert "Chose" in gdanim("frames", scene).err
        assert gdanim("check", scene, baseline, *shlex.split(KEEP.search(first.err)[1])).status == 0


def test_a_released_post_builds(gdanim, folder):
    assert gdanim("build", RELEASED / "post.toml", "-o", ".").status == 0
    assert {"first.gif", "second.gif", "second.png"} <= {path.name for path in folder.iterdir()}


def test_no_flags_are_offered_when_the_table_has_changed(gdanim, folder):
    (folder / "t.csv").write_text(TABLE)
    gdanim("check", "t.csv", "a.json", "--update", "--scale", "on", "--lr", 0.07, "--steps", 33, "--start", "1,2")
    assert KEEP.search(gdanim("check", "t.csv", "a.json").err)[1] == "--start 1,2 --scale on --lr 0.07 --steps 33"
    (folder / "t.csv").write_text(TABLE.replace("82", "99"))
    changed = gdanim("check", "t.csv", "a.json")
    assert (changed.status, KEEP.search(changed.err)) == (1, None)


FIGURES = {
    "line": "",
    "typed": 'scene = "post.toml:line"\nlr = 0.001',
    "rates": 'lr = ["small", "good", "large"]',
    "a race": 'optimizer = ["gd", "line-search", "adam"]',
    "models": 'model = ["line", "net:2"]',
    "batches": 'batch = [2, "all"]\nformats = ["png"]',
    "sweep": 'sweep = "l2"\nsteps = 5',
}


def test_a_pinned_post_picks_nothing_and_has_the_same_runs(gdanim, folder):
    (folder / "t.csv").write_text(TABLE)
    figures = "".join(f'[figure."{name}"]\n{options}\n' for name, options in FIGURES.items())
    (folder / "post.toml").write_text(f'data = "t.csv"\nlang = "ja"\n{figures}')
    assert gdanim("show", "post.toml", "--pin", "-o", "kept/post.toml").status == 0
    pinned = tomllib.loads((folder / "kept/post.toml").read_text())
    assert (pinned["data"], pinned["lang"], pinned["figure"]["batches"]["formats"]) == ("../t.csv", "ja", ["png"])
    for name in FIGURES:
        before, after = (gdanim("frames", f"{post}:{name}") for post in ("post.toml", "kept/post.toml"))
        assert "Chose" not in after.err
        assert json.loads(after.out)["runs"] == json.loads(before.out)["runs"]


def test_a_pinned_scene_picks_nothing(gdanim, folder):
    (folder / "t.csv").write_text(TABLE)
    assert {"start", "scale", "lr", "steps"} <= tomllib.loads(gdanim("show", "t.csv", "--pin").out).keys()
