"""The work of `render`, `build` and `preview`."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gdanim.cli.summary import summarise
from gdanim.cli.values import as_typed, given, options_from, scene_from
from gdanim.cli.written import describe_files, describe_snippets, print_snippets, tell
from gdanim.files import Batch
from gdanim.options import scenefile
from gdanim.options.delivery import Delivery
from gdanim.post.figures import Figure, delivery_for, read_post
from gdanim.post.inputs import inputs_of
from gdanim.process import settle
from gdanim.progress_bar import progress_bar
from gdanim.recording.frames.export import SceneRecording


def render(source: str | None, outputs: tuple[Path, ...], quiet: bool, **values: Any) -> None:
    if source and scenefile.figure_names(Path(source)):
        tell(_render_post(Path(source), outputs, values, quiet), quiet)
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
    tell(summary, quiet)


def _render_post(file: Path, outputs: Sequence[Path], values: dict[str, Any], quiet: bool) -> list[str]:
    """Gives what there is to tell."""
    from gdanim.post.film import Post  # only a post loads it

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


def build(file: Path, output: Path | None, only: tuple[str, ...], quiet: bool, **values: Any) -> None:
    from gdanim.post.build import build_post  # the process pool loads only for this command
    from gdanim.post.sheet import SHEET

    if match := scenefile.FIGURE_OF_POST.fullmatch(str(file)):
        file, only = Path(match[1]), (match[2], *only)
    folder = output or Path("output", file.stem)
    names = [name.strip() for text in only for name in text.split(",")]
    figures = read_post(file, options_from(values) | given(Delivery, values), names)
    with progress_bar(quiet):
        built = build_post(file, figures, folder, summarise)
    for each in built:
        tell([each.name, *(f"  {line}" for line in (*each.summary, *describe_files(each.clips)))], quiet)
    tell([f"Wrote {folder / SHEET}", *describe_snippets([clip for each in built for clip in each.clips])], quiet)


def preview(source: str | None, port: int | None, no_open: bool, quiet: bool, **values: Any) -> None:
    from gdanim.preview import Subject, open_browser, serving  # the server loads only for this command

    subject = Subject(source, options_from(values), as_typed(values))
    with suppress(KeyboardInterrupt), serving(subject, summarise, port) as (address, board):
        click.echo(address)
        tell(["The page follows your saves, and changes none of your files. Ctrl-C ends it."], quiet)
        if not no_open:
            open_browser(address)
        board.work()
