"""Write docs/options.md from the option fields:  python docs/make_options.py"""

from pathlib import Path

from gdanim.cli.flags import SECTIONS, explain

INTRODUCTION = """\
# Options

<!-- Written by make_options.py from the option fields. Edit those, not this page. -->

An option has one name everywhere: `max_frames=` in Python, `max_frames =` in a scene file and `--max-frames` as
a flag. A switch is turned off with `--no-`, as in `--no-loop`.

An option marked *per run* takes one value for all runs, or one for each: several values make a comparison. As
flags, lists take commas (`--lr 0.01,0.1`), except that `--start`, `--x` and `--label` are repeated.
The Publishing options belong to `render`, `build` and `Scene.save`, and not to a scene.
"""


def page():
    sections = [INTRODUCTION]
    for group, title in SECTIONS.items():
        rows = [f"| `{name}` | {explain(name, field)} |\n" for name, field in group.model_fields.items()]
        sections.append(f"## {title}\n\n| Option | Meaning |\n| --- | --- |\n" + "".join(rows).replace("*", r"\*"))
    return "\n".join(sections)


if __name__ == "__main__":
    Path(__file__).with_name("options.md").write_bytes(page().encode())
