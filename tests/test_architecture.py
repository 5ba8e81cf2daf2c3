import ast
import subprocess
import sys

import pytest
from samples import ROOT

BELOW_SCENE = {"formula", "data", "fit", "draw", "media", "frames", "options"}
MAY_IMPORT = {
    "formula": set(),
    "data": {"formula"},
    "fit": {"formula", "data", "options", "scipy"},
    "media": {"imageio", "av", "PIL", "matplotlib"},
    "draw": {"formula", "data", "fit", "media", "options", "matplotlib"},
    "frames": {"data", "fit", "options"},
    "training": {"data", "fit", "options", "scene"},
    "post": BELOW_SCENE | {"scene"},
    "preview": BELOW_SCENE | {"scene", "post", "PIL"},
    "explain": BELOW_SCENE | {"scene", "post"},
    "cli": BELOW_SCENE | {"scene", "post", "preview", "click"},
}
LIBRARIES = {"click", "matplotlib", "scipy", "imageio", "av", "PIL", "pandas", "polars"}
WATCHED = BELOW_SCENE | LIBRARIES | {"scene", "post", "preview", "cli"}


def imported_by(part):
    for file in (ROOT / "gdanim" / part).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".")
                    yield name.removeprefix("gdanim.").split(".")[0]


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    assert set(imported_by(part)) & WATCHED <= MAY_IMPORT[part] | {part}


def test_only_drawing_loads_matplotlib_and_a_line_fit_loads_no_scipy(folder):
    script = """
import sys, gdanim.testing
from gdanim.cli.status import run
assert run(["render", "--help"]) == 0
assert "gdanim.data.table" not in sys.modules
for command in ("scenes", "show", "frames -o a.json", "check line-fit a.json"):
    assert run(command.split()) == 0
assert not {"matplotlib", "scipy", "pytest", "av", "imageio"} & set(sys.modules)
assert run("render --steps 2 -o a.gif".split()) == 0
assert not {"matplotlib.pyplot", "scipy", "av"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
