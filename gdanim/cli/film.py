"""The command `explain`, and `render` of a whole post."""

import os
import shlex
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gdanim.cli.flags import FILE, SCENE_OPTIONS, Command, flags, quiet_flag
from gdanim.cli.summary import summarise
from gdanim.cli.values import as_typed, given, options_from, scene_from
from gdanim.cli.written import describe_files, describe_snippets, print_snippets, tell
from gdanim.errors import SceneError
from gdanim.explain import OPTIONS, Unexplainable
from gdanim.explain import explain as lesson_on
from gdanim.files import STANDARD_INPUT, Batch
from gdanim.media import check_outputs
from gdanim.options.delivery import Delivery
from gdanim.options.source import reading_once
from gdanim.post.figures import delivery_for, write_post
from gdanim.post.film import Post
from gdanim.post.inputs import inputs_of
from gdanim.process import settle
from gdanim.progress_bar import progress_bar
from gdanim.recording.frames.export import SceneRecording
from gdanim.scene import Scene


def render_post(file: Path, outputs: Sequence[Path], values: dict[str, Any], quiet: bool) -> list[str]:
    """Gives what there is to tell."""
    post, outputs = Post.load(file, **options_from(values)), outputs or [Path("output", f"{file.stem}.mp4")]
    delivery = delivery_for(outputs, post, given(Delivery, values))
    summaries: dict[str, list[str]] = {}

    def recorded(name: str, recording: SceneRecording) -> None:
        if name not in summaries:
            summaries[name] = [name, *(f"  {line}" for line in summarise(post.scenes[name], recording))]

    with Batch(post.inputs) as batch:
        with progress_bar(quiet):
            import_module("gdanim.draw.animation")
            settle()
            clips = post.render(outputs, delivery, batch, recorded)
        print_snippets(clips, delivery)
    return [*(line for each in summaries.values() for line in each), *describe_files(clips), *describe_snippets(clips)]


@click.command(
    cls=Command,
    params=[
        *(flag for flag in flags(*SCENE_OPTIONS) if flag.name in OPTIONS),
        *(flag for flag in flags(Delivery) if flag.name != "at"),
    ],
)
@click.argument("source", metavar="[TABLE]", required=False)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=FILE,
    multiple=True,
    help="A .mp4, .gif, .webp, .html or .vtt, or a new .toml to edit; repeat it for more. Default: output/NAME.mp4.",
)
@quiet_flag
def explain(source: str | None, outputs: tuple[Path, ...], quiet: bool, **values: Any) -> None:
    """Teach gradient descent on your table, as a film.

    \b
      gdanim explain sales.csv -o lesson.mp4
      gdanim explain exams.csv --x hours --y passed --lang ja -o lesson.toml
      gdanim explain --function "x^2 + 5y^2" --size slide

    It takes one x, with a y of numbers or of two classes, or a function of one or two variables.
    """
    summary = _write_lesson(source, outputs, values, quiet)
    if not quiet:
        tell("\n".join(summary))


def _write_lesson(source: str | None, outputs: Sequence[Path], values: dict[str, Any], quiet: bool) -> list[str]:
    """Gives what there is to tell."""
    if source is None and not any(values[name] for name in ("data", "x", "function")):
        raise SceneError("Give a table, or a --function: gdanim explain sales.csv -o lesson.mp4")
    scene = scene_from(source, values)
    if STANDARD_INPUT in scene.files:
        raise SceneError("A lesson is a post, which cannot read standard input. Save the table as a file.")
    outputs = outputs or [Path("output", f"{scene.name}.mp4")]
    posts = [path for path in outputs if path.suffix.lower() == ".toml"]
    films = [path for path in outputs if path not in posts]
    delivery = Delivery(**given(Delivery, values))
    check_outputs(films, site=delivery.site)
    if taken := [path for path in posts if os.path.lexists(path)]:
        raise SceneError(f"{taken[0]} is there already, and may hold your edits. Remove it, or give another name.")
    with Batch(inputs_of(scene)) as batch:
        with progress_bar(quiet), reading_once():
            post = _explained(scene, source, values)
            for path in posts:
                batch.write_text(path, write_post(post.scenes, path.parent, delivery.given()))
            settle()
            clips = post.render(films, delivery, batch) if films else []
            arrival = post.scenes["again"]
            summary = [] if quiet else summarise(arrival, arrival.record())
        print_snippets(clips, delivery)
    return [*summary, *(f"Wrote {path}" for path in posts), *describe_files(clips), *describe_snippets(clips)]


def _explained(scene: Scene, source: str | None, values: dict[str, Any]) -> Post:
    try:
        return lesson_on(scene)
    except Unexplainable as error:
        typed = [word for name, words in as_typed(values).items() if name in OPTIONS for word in words]
        command = shlex.join(["gdanim", "render", *filter(None, [source]), *typed, *error.flags])
        raise SceneError(f"{error} To draw it as one figure: {command}") from None
