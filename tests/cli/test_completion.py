import re
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from gdanim import Scene, SceneError
from gdanim.cli.commands import gdanim as commands
from gdanim.cli.flags import flag_name
from gdanim.options.delivery import Delivery


def offered(line):
    *before, typed = line.split(" ")
    items = ShellComplete(commands, {}, "gdanim", "").get_completions(before, typed)
    return [item.value if item.type == "plain" else f"<{item.type}>" for item in items]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("render house", ["house-prices", "houses.csv"]),
        ("check data/", ["<file>"]),
        ("preview ridg", ["ridge"]),
        ("render --optimizer gd,mom", ["gd,momentum"]),
        ("render --lr ", ["small", "good", "large"]),
        ("build post.toml --theme ", ["light", "dark"]),
        ("frames --function himm", ["himmelblau"]),
        ("frames --model po", ["poly:2"]),
        ("render --data h", ["<file>"]),
        ("render -o ", ["<file>"]),
        ("render --title ", []),
        ("render --steps ", []),
    ],
)
def test_values_are_offered(folder, line, values):
    Path("houses.csv").touch()
    assert offered(line) == values


def test_every_choice_that_an_error_lists_is_offered():
    listed = {}
    for group in (Scene, Delivery):
        for option in group.model_fields:
            try:
                group(**{option: "qqqq"})
            except SceneError as error:
                if found := re.search(r"Choose from: (.*)\.", str(error)):
                    listed[option] = {name for name in found[1].split(", ") if ":" not in name}
    assert {"optimizer", "panels", "site", "variants"} <= listed.keys()
    missing = {option: names - set(offered(f"render {flag_name(option)} ")) for option, names in listed.items()}
    assert not any(missing.values()), missing
