import ast
import subprocess
import sys

import pytest
from samples import ROOT

PACKAGE = ROOT / "gdanim"
ORDER = [  # a part may import only those in the rows below its own
    "__main__ __init__",
    "cli",
    "preview explain",
    "post recorder testing",
    "scene",
    "draw lessons training",
    "recording",
    "options",
    "fit",
    "data media",
    "formula",
    "files lists progress_bar",
    "arrays errors names numbers process progress",
]
FIT_ORDER = ["verdict", "descent", "optimum", "problem"]
USERS = {  # of each library that is slow to load
    "click": {"cli"},
    "matplotlib": {"draw", "media", "scene"},  # the last, for a type
    "scipy": {"fit"},
    "av": {"media"},
    "imageio": {"media"},
    "torch": {"training"},
    "pandas": set(),
    "polars": set(),
}


def imports(folder):
    """Each import below the folder: the part that makes it, the dotted name, and the file."""
    for file in folder.rglob("*.py"):
        part = file.relative_to(folder).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    yield part, f"{getattr(node, 'module', '')}.{alias.name}".lstrip("."), file.stem


def upward(folder, prefix, order):
    height = {part: -row for row, parts in enumerate(order) for part in parts.split()}
    inner = ((part, name.removeprefix(prefix), file) for part, name, file in imports(folder) if name.startswith(prefix))
    pairs = {(part, name.split(".")[0], file) for part, name, file in inner if not name.startswith("__")}
    return {(part, other, file) for part, other, file in pairs if part != other and height[other] >= height[part]}


def test_imports_point_one_way():
    assert upward(PACKAGE, "gdanim.", ORDER) == set()


def test_the_parts_of_fit_stand_on_each_other_in_order():
    assert upward(PACKAGE / "fit", "gdanim.fit.", FIT_ORDER) == set()


def test_drawing_solves_nothing():
    assert not [name for _, name, _ in imports(PACKAGE / "draw") if name.startswith("gdanim.fit.")]


@pytest.mark.parametrize("library", USERS)
def test_a_slow_library_is_used_by_its_own_part(library):
    assert {part for part, name, _ in imports(PACKAGE) if name.split(".")[0] == library} <= USERS[library]


def test_only_drawing_loads_matplotlib_and_a_line_fit_loads_no_scipy(folder):
    script = """
import sys
from gdanim.cli.status import run
assert run(["render", "--help"]) == 0
assert not {"gdanim.data.table", "gdanim.recording.run"} & set(sys.modules)
import gdanim.testing
for command in ("scenes", "show", "frames -o a.json", "check line-fit a.json"):
    assert run(command.split()) == 0
assert not {"matplotlib", "scipy", "pytest", "av", "imageio"} & set(sys.modules)
assert run("render --steps 2 -o a.gif".split()) == 0
assert not {"matplotlib.pyplot", "scipy", "av"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
