"""The commands."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from gdanim.cli.completion import complete_scene
from gdanim.cli.film import explain, render_post
from gdanim.cli.flags import FILE, SCENE_OPTIONS, Command, Once, flags, optional_scene, quiet_flag
from gdanim.cli.summary import summarise
from gdanim.cli.values import as_typed, given, options_from, scene_from
from gdanim.cli.written import describe_files, describe_snippets, print_snippets, tell
from gdanim.errors import SceneError
from gdanim.files import Batch
from gdanim.options import scenefile
from gdanim.options.delivery import Delivery
from gdanim.post.figures import Figure, delivery_for, naming, read_post, write_post
from gdanim.post.inputs import inputs_of, refuse_missing
from gdanim.post.sheet import SHEET
from gdanim.progress_bar import progress_bar
from gdanim.recording.frames.rounding import TOLERANCE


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
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    help="A .gif, .mp4, .webp, .png, .svg, .pdf, .html, .vtt or frames/%05d.png; repeat it for more. "
    "Default: output/NAME.gif.",
)
@quiet_flag
def render(source: str | None, outputs: tuple[Path, ...], quiet: bool, **values: Any) -> None:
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
    if source and scenefile.figure_names(Path(source)):
        _tell(render_post(Path(source), outputs, values, quiet), quiet)
        return
    scene = scene_from(source, values)
    if outputs:
        delivery = delivery_for(outputs, scene, given(Delivery, values))
    else:
        figure = Figure.of(scene, given(Delivery, values))
        outputs, delivery = tuple("output" / file for file in figure.files), figure.delivery
    with Batch(inputs_of(scene)) as batch:
        with progress_bar(quiet):
            recording, clips = scene.render(outputs, delivery, batch)
            summary = [*summarise(scene, recording), *describe_files(clips), *describe_snippets(clips)]
        print_snippets(clips, delivery)
    _tell(summary, quiet)


gdanim.add_command(explain)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@optional_scene
@click.option("-o", "--output", cls=Once, type=FILE, help="A .json or .csv file. Default: JSON on standard output.")
@quiet_flag
def frames(source: str | None, output: Path | None, quiet: bool, **values: Any) -> None:
    """Print the numbers behind each frame.

    \b
      gdanim frames houses.csv --lr 0.01 --steps 100 --every 10
      gdanim frames line-fit -o line-fit.csv
    """
    scene = scene_from(source, values)
    if output and output.suffix.lower() not in (".json", ".csv"):
        raise SceneError(f"Cannot write frame data to {output}. Use a .json or .csv file.")
    with progress_bar(quiet), Batch(inputs_of(scene)) as batch:
        if output:
            batch.add(output)
        recording = scene.record()
        summary = list(summarise(scene, recording))
        if output and output.suffix.lower() == ".csv":
            batch.write_text(output, recording.to_csv(), "utf-8-sig")  # Excel needs the mark to read UTF-8
        elif output:
            batch.write_text(output, recording.to_json())
    if output is None:
        click.echo(recording.to_json(), nl=False)
    _tell([*summary, *([f"Wrote {output}"] if output else [])], quiet)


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
def check(source: str, baseline: Path, update: bool, tolerance: float, quiet: bool, **values: Any) -> int:
    """Check that a scene still has the numbers in its baseline.

    \b
      gdanim check figure.toml figure.json --update   write the baseline
      gdanim check figure.toml figure.json            exit 1 if a number has changed
      gdanim check post.toml baselines                every figure, against baselines/NAME.json
    """
    from gdanim.testing import check_frames, write_baseline  # the baseline's schema loads only for this command

    if is_post := bool(scenefile.figure_names(Path(source))):
        figures = read_post(Path(source), options_from(values))
        scenes = {baseline / f"{figure.name}.json": figure.scene for figure in figures}
    else:
        scenes = {baseline: scene_from(source, values)}
    lines, status = [], 0
    with progress_bar(quiet), Batch(inputs_of(*scenes.values())) as batch:
        for path, scene in scenes.items():
            with naming(scene.name) if is_post else nullcontext():
                if update:
                    write_baseline(scene, path, batch)
                    lines += [] if quiet else [f"Wrote {path}"]
                else:
                    report = check_frames(scene, path, tolerance)
                    lines += [] if quiet and report.matches else [report.message(path)]
                    status |= not report.matches
    _tell(lines, quiet=not lines)
    return status


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@optional_scene
@click.option("-o", "--output", cls=Once, type=FILE, help="A .toml file. Its paths start from its own folder.")
@click.option("--pin", is_flag=True, help="Also write in what gdanim picks, so that no later version changes it.")
@quiet_flag
def show(source: str | None, output: Path | None, pin: bool, quiet: bool, **values: Any) -> None:
    """Print a scene or a post as TOML, to keep or edit.

    \b
      gdanim show houses.csv --lr 0.01,0.1 --title "Two rates" -o figure.toml
      gdanim show post.toml --pin -o pinned.toml
    """
    if is_post := bool(source and scenefile.figure_names(Path(source))):
        scenes = {figure.name: figure.scene for figure in read_post(Path(source or ""), options_from(values))}
    else:
        scenes = {"": scene_from(source, values)}
    with progress_bar(quiet), Batch(inputs_of(*scenes.values())) as batch:
        if output:
            batch.add(output)
            if output.suffix.lower() != ".toml":
                raise SceneError(f"Cannot write a scene to {output}. Use a .toml file.")
        for name, scene in scenes.items():
            with naming(name) if is_post else nullcontext():
                refuse_missing(scene)
                scenes[name] = scene.pinned() if pin else scene
        folder = output.parent if output else Path()
        text = write_post(scenes, folder) if is_post else scenes[""].to_toml(folder)
        if output:
            batch.write_text(output, text)
    if output is None:
        click.echo(text, nl=False)
        return
    _tell([f"Wrote {output}"], quiet)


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
def build(file: Path, output: Path | None, only: tuple[str, ...], quiet: bool, **values: Any) -> None:
    """Draw every figure of a post, with snippets to paste.

    \b
      gdanim build post.toml -o images/gradient-descent --site zenn
      gdanim build post.toml --only rates --theme dark
    """
    from gdanim.post.build import build_post  # the process pool loads only for this command

    if match := scenefile.FIGURE_OF_POST.fullmatch(str(file)):
        file, only = Path(match[1]), (match[2], *only)
    folder = output or Path("output", file.stem)
    names = [name.strip() for text in only for name in text.split(",")]
    figures = read_post(file, options_from(values) | given(Delivery, values), names)
    with progress_bar(quiet):
        built = build_post(file, figures, folder, summarise)
    for each in built:
        _tell([each.name, *(f"  {line}" for line in (*each.summary, *describe_files(each.clips)))], quiet)
    _tell([f"Wrote {folder / SHEET}", *describe_snippets([clip for each in built for clip in each.clips])], quiet)


@gdanim.command(cls=Command, params=flags(*SCENE_OPTIONS))
@click.argument("source", metavar="[SCENE | POST.toml]", required=False, shell_complete=complete_scene)
@click.option(
    "--port", cls=Once, type=click.IntRange(0, 65535), help="0 takes any free port. Default: 8642, if it is free."
)
@click.option("--no-open", is_flag=True, help="Print the address, but open no browser.")
@quiet_flag
def preview(source: str | None, port: int | None, no_open: bool, quiet: bool, **values: Any) -> None:
    """Show a scene or a post in the browser, live as you edit.

    \b
      gdanim preview post.toml
      gdanim preview houses.csv --panels fit,contour
    """
    from gdanim.preview import Subject, open_browser, serving  # the server loads only for this command

    subject = Subject(source, options_from(values), as_typed(values))
    with suppress(KeyboardInterrupt), serving(subject, summarise, port) as (address, board):
        click.echo(address)
        _tell(["The page follows your saves, and changes none of your files. Ctrl-C ends it."], quiet)
        if not no_open:
            open_browser(address)
        board.work()


def _tell(lines: Iterable[str], quiet: bool) -> None:
    if not quiet:
        tell("\n".join(lines))
