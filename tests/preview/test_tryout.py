"""What the page sets replaces what was saved, and its command and TOML say so."""

import random
import shlex
from pathlib import Path

import pytest
from preview.previews import subject_of
from pytest import approx

from gdanim import Scene
from gdanim.preview.columns import Columns, columns_of
from gdanim.preview.controls import controls_of
from gdanim.preview.lessons import lesson_in, lessons_for
from gdanim.preview.tryout import Click, Tryout, start_under

TABLE = "size,price\n800,30\n1200,41\n1500,58\n2100,70\n2600,95\n"
SAVED = [
    'data = "t.csv"',
    'data = "t.csv"\nlr = ["small", "good", "large"]\nsteps = 20',
    'data = "t.csv"\nbatch = [2, "all"]\nepochs = 3\nbackground = "ivory"',
    'data = "t.csv"\nscale = ["off", "on"]\nlr = [1e-7, 0.1]\nsteps = 9',
    'function = "booth"\noptimizer = "adam"\nlr = 0.01\nmomentum = 0.5\nbeta2 = 0.9\nschedule = "cosine"\nsteps = 9',
    'function = "booth"\noptimizer = ["line-search", "momentum"]\nmomentum = 0.5\nsteps = 9',
    'function = "x^2 + y^2"\nstart = [[1, 2], [-2, 1]]\nlr = 0.1\nsteps = 9',
    'scene = "line-fit"\nsteps = 9',
]


@pytest.fixture(autouse=True)
def table(folder):
    Path("t.csv").write_text(TABLE)


def tried(saved, **values):
    tryout = Tryout().changed(values, saved.record())
    return saved.replace(**tryout.options(saved, Columns()))


def any_change(controls, rng):
    """One that the page offers."""
    changes = {"steps": rng.randrange(1, 9), "theme": rng.choice(["light", "dark"]), "size": "phone"}
    changes["lr"] = [(each["value"] or 1) / 2 for each in controls["rates"]]
    changes["optimizer"] = [rng.choice(list(controls["choices"])) for _ in controls["optimizers"]]
    changes["start"] = [",".join(str(rng.randint(-3, 3)) for _ in controls["parameters"]) for _ in controls["starts"]]
    return dict([rng.choice([(name, value) for name, value in changes.items() if value])])


@pytest.mark.parametrize("text", SAVED)
def test_any_changes_run_and_the_command_and_toml_repeat_them(text):
    Path("s.toml").write_text(text)
    subject, rng, tryout = subject_of("s.toml", "--title", "It's $5", "--no-loop"), random.Random(text), Tryout()
    scene = saved = subject.load("s.toml", {})
    for _ in range(5):
        recording = scene.record()
        tryout = tryout.changed(any_change(controls_of(scene, recording), rng), recording)
        options = tryout.options(saved, Columns())
        scene = subject.load("s.toml", options)
        typed = subject_of(*shlex.split(subject.command("s.toml", options, "a.gif"))[2:-2])
        Path("copy.toml").write_text(subject.toml("s.toml", scene))
        assert typed.load(typed.source, {}).given() == Scene.load("copy.toml").given() == scene.given()


@pytest.mark.parametrize("text", [*SAVED, 'data = "t.csv"\nmodel = ["line", "poly:2"]\nl2 = [0, 1]'])
def test_each_lesson_that_is_offered_is_the_one_drawn(text):
    Path("t.csv").write_text("x,y\n" + "".join(f"{x},{x * x % 17}\n" for x in range(20)))
    Path("s.toml").write_text(text)
    subject, tryout = subject_of("s.toml"), Tryout()
    saved = subject.load("s.toml", {})
    for lesson in reversed(lessons_for(saved)):
        tryout = tryout.of_lesson(lesson, saved, Columns())
        options = tryout.options(saved, Columns())
        scene = subject.load("s.toml", options)
        typed = subject_of(*shlex.split(subject.command("s.toml", options, "a.gif"))[2:-2])
        assert typed.load(typed.source, {}).given() == scene.given()
        assert lesson_in(scene.given()) == lesson
        assert len(scene.replace(steps=2).record().runs) == {"one": 1, "scale": 2}.get(lesson, 3)


def test_columns_go_by_name_where_that_is_sure_and_words_are_classes():
    Path("t.csv").write_text("a,a,2020,size,kind\n1,2,3,4,cat\n2,3,5,1,dog\n3,1,4,2,cat\n")
    saved = Scene(data="t.csv")
    assert (columns := columns_of(saved)) == (("1", "2", "3", "size"), ("kind",))
    tryout = Tryout().changed({"x": ["size"], "y": "kind"}, None)
    assert tryout.options(saved, columns) == {"x": "size", "y": "kind", "model": ["logistic"]}
    assert tryout.of_lesson("model", saved, columns).chosen["model"][-1].startswith("logistic:")


def test_with_no_table_the_page_cannot_name_files_as_columns():
    tryout = Tryout().changed({"x": ["t.csv"], "y": "t.csv"}, None)
    assert tryout.options(Scene(function="x^2"), Columns()) == {}


def test_other_columns_keep_the_lesson_and_drop_the_numbers():
    assert Tryout({"lr": ["small", "large"], "steps": 5}).changed({"y": "a"}, None).chosen == {
        "lr": ["small", "large"],
        "y": "a",
    }
    assert Tryout({"lr": [0.1], "start": ["1,2"]}).changed({"model": ["poly:2"]}, None).chosen == {"model": ["poly:2"]}


def test_steps_and_epochs_replace_each_other():
    saved = Scene(data="t.csv", batch=2, epochs=3, lr=1e-7)
    assert tried(saved, steps=4).record().steps == 4
    assert tried(saved, lr=[2e-7]).record().steps == 9  # three batches in each epoch
    tryout = Tryout({"lr": [2e-7], "steps": 4}, {"steps": 50})
    assert tryout.after_save(saved, saved.replace(epochs=5)) == Tryout({"lr": [2e-7]})


@pytest.mark.parametrize(("lr", "is_one"), [("0.1,0.1", False), ("0.1", True)])
def test_runs_with_equal_rates_have_a_control_each(lr, is_one):
    scene = Scene(function="x^2", optimizer="gd,adam", lr=lr, steps=2)
    controls = controls_of(scene, scene.record())
    assert ([rate["value"] for rate in controls["rates"]], controls["isOneRate"]) == ([0.1, 0.1], is_one)


def test_a_tried_rate_keeps_the_scaling_and_the_length_that_were_picked():
    saved = Scene(data="t.csv")
    (before,) = saved.record().runs
    (after,) = tried(saved, lr=[before.setup.lr]).record().runs
    assert before.problem.scaled
    assert after.costs == approx(before.costs)
    assert tried(saved, lr=[before.setup.lr / 10]).record().steps == before.last


def test_the_critical_rate_is_marked_for_each_run_that_has_one():
    scene = Scene(function="x^2 + 4*y^2", optimizer="gd,adam", lr="0.1,0.3", steps=2)
    assert controls_of(scene, scene.record())["rates"] == [
        {"value": 0.1, "critical": 2 / 8, "run": "optimizer gd"},
        {"value": 0.3, "critical": None, "run": "optimizer adam"},
    ]


def test_a_sweep_and_a_replay_offer_only_what_they_can_take():
    sweep = Scene(function="x^2", sweep="lr", lr="0.1,0.2,0.3", steps=2)
    assert controls_of(sweep, sweep.record())["rates"] == []
    replay = Scene(function="x^2 + y^2", replay=[[1, 1], [0.5, 0.5], [0.2, 0.2]])
    controls = controls_of(replay, replay.record())
    assert controls["rates"] == controls["optimizers"] == controls["starts"] == []


def test_a_theme_shows_through_a_saved_background():
    assert next(tried(Scene(function="x^2", steps=0, background="ivory"), theme="dark").images())[0, 0].max() < 40


def test_a_save_ends_the_tryout_of_what_it_changed():
    old, tryout = Scene(function="booth", lr=0.01), Tryout({"lr": [0.02], "steps": 5, "theme": "dark"})
    assert tryout.after_save(old, old.replace(title="Booth")) == tryout
    assert tryout.after_save(old, old.replace(lr=0.03)).chosen == {"steps": 5, "theme": "dark"}
    assert tryout.after_save(old, old.replace(function="beale")).chosen == {"theme": "dark"}


def test_a_clicked_start_is_short_and_within_a_pixel():
    film = Scene(function="x^2 + y^2", panels="contour", window="-4,4,-4,4", steps=1).film()
    start = start_under(Click(across=0.4321, down=0.6543, time=0), film)
    assert start == approx(film.start_at(0.4321, 0.6543, 0), abs=0.01)
    assert start == [round(value, 3) for value in start]
    assert start_under(Click(across=0, down=0, time=0), film) is None
