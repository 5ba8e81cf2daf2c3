"""The commands and their flags. Each imports its work only when it runs, so that --help and Tab are quick."""

from typing import Any

import click

from gdanim.cli.completion import complete_scene
from gdanim.cli.flags import FILE, SCENE_OPTIONS, Command, Once, flags, optional_scene, outputs_flag, quiet_flag
from gdanim.options import scenefile
from gdanim.options.delivery import Delivery
from gdanim.options.lesson import LESSON_OPTIONS
from gdanim.recording.frames import TOLERANCE


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="gdanim", prog_name="gdanim")
def gdanim() -> None:
    """Turn gradient descent into animations.

    \b
      gdanim render houses.csv                         fit a line to your table
      gdanim render houses.csv --lr small,good,large   compare learning rates
      gdanim render contour-path -o path.mp4           a built-in scene, as video
      gdanim explain houses.csv -o lesson.mp4          the whole lesson, as a film
      gdanim preview houses.csv                        try rates and starts in the browser
      gdanim render --help                             every option

    A SCENE is a built-in name, a .toml file, POST.toml:NAME, a table, or - for standard input.
    """


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS, Delivery))
@optional_scene
@outputs_flag(
    help="A .gif, .mp4, .webp, .png, .svg, .pdf, .html, .vtt or frames/%05d.png; repeat it for more. "
    "Default: output/NAME.gif."
)
@quiet_flag
def render(**values: Any) -> None:
    """Draw an animation or a still, or a whole post as one film.

    \b
      gdanim render ads.csv --x TV --y Sales -o ads.gif -o ads.mp4
      gdanim render houses.csv --lr 0.01,0.1,1 --steps 200 --lang ja
      gdanim render --function himmelblau --optimizer gd,momentum,adam
      gdanim render moons.csv --x a,b --y side --model net:4 --panels network,fit
      gdanim render post.toml -o film.mp4 -o film.vtt

    An option marked "Per run" takes one value, or several to compare: with commas, or by repeating --start
    and --label.
    """
    from gdanim.cli import drawing

    drawing.render(**values)


@gdanim.command(
    cls=Command,
    params=[
        *(flag for flag in flags(*SCENE_OPTIONS) if flag.name in LESSON_OPTIONS),
        *(flag for flag in flags(Delivery) if flag.name != "at"),
    ],
)
@click.argument("source", metavar="[TABLE]", required=False)
@outputs_flag(
    help="A .mp4, .gif, .webp, .html or .vtt, or a new .toml to edit; repeat it for more. Default: output/NAME.mp4."
)
@quiet_flag
def explain(**values: Any) -> None:
    """Teach gradient descent on your table, as a film.

    \b
      gdanim explain sales.csv -o lesson.mp4
      gdanim explain exams.csv --x hours --y passed --lang ja -o lesson.toml
      gdanim explain --function "x^2 + 5y^2" --size slide

    It takes one x, with a y of numbers or of two classes, or a function of one or two variables.
    """
    from gdanim.cli import lesson

    lesson.explain(**values)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@optional_scene
@click.option("-o", "--output", cls=Once, type=FILE, help="A .json or .csv file. Default: JSON on standard output.")
@quiet_flag
def frames(**values: Any) -> None:
    """Print the numbers behind each frame.

    \b
      gdanim frames houses.csv --lr 0.01 --steps 100 --every 10
      gdanim frames line-fit -o line-fit.csv
    """
    from gdanim.cli import records

    records.frames(**values)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@click.argument("source", metavar="SCENE", shell_complete=complete_scene)
@click.argument("baseline", type=FILE)
@click.option("--update", is_flag=True, help="Write the baseline instead of checking it.")
@click.option(
    "--tolerance",
    cls=Once,
    type=float,
    default=TOLERANCE,
    help=f"Relative difference to forgive. Default: {TOLERANCE}.",
)
@quiet_flag
def check(**values: Any) -> int:
    """Check that a scene still has the numbers in its baseline.

    \b
      gdanim check figure.toml figure.json --update   write the baseline
      gdanim check figure.toml figure.json            exit 1 if a number has changed
      gdanim check post.toml baselines                every figure, against baselines/NAME.json
    """
    from gdanim.cli import records

    return records.check(**values)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@optional_scene
@click.option("-o", "--output", cls=Once, type=FILE, help="A .toml file. Its paths start from its own folder.")
@click.option("--pin", is_flag=True, help="Also write in what gdanim picks, so that no later version changes it.")
@quiet_flag
def show(**values: Any) -> None:
    """Print a scene or a post as TOML, to keep or edit.

    \b
      gdanim show houses.csv --lr 0.01,0.1 --title "Two rates" -o figure.toml
      gdanim show post.toml --pin -o pinned.toml
    """
    from gdanim.cli import records

    records.show(**values)


@gdanim.command()
@quiet_flag
def scenes(quiet: bool) -> None:
    """List the built-in scenes."""
    for name, path in scenefile.built_in_scenes().items():
        click.echo(f"{name:17}{scenefile.describe(path)}")


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS, Delivery))
@click.argument("file", metavar="POST.toml", type=FILE)
@click.option("-o", "--output", cls=Once, type=FILE, metavar="FOLDER", help="Default: output/POST.")
@click.option("--only", multiple=True, metavar="NAME", help="Draw just this figure; repeat it for more.")
@quiet_flag
def build(**values: Any) -> None:
    """Draw every figure of a post, with snippets to paste.

    \b
      gdanim build post.toml -o images/gradient-descent --site zenn
      gdanim build post.toml --only rates --theme dark
    """
    from gdanim.cli import drawing

    drawing.build(**values)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@click.argument("source", metavar="[SCENE | POST.toml]", required=False, shell_complete=complete_scene)
@click.option(
    "--port", cls=Once, type=click.IntRange(0, 65535), help="0 takes any free port. Default: 8642, if it is free."
)
@click.option("--no-open", is_flag=True, help="Print the address, but open no browser.")
@quiet_flag
def preview(**values: Any) -> None:
    """Show a scene or a post in the browser, live as you edit.

    \b
      gdanim preview post.toml
      gdanim preview houses.csv --panels fit,contour
    """
    from gdanim.cli import drawing

    drawing.preview(**values)
