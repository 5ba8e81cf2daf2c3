"""The work of `frames`, `check` and `show`, which write text and draw nothing."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click

from gdanim.cli.summary import summarise
from gdanim.cli.values import options_from, scene_from
from gdanim.cli.written import tell
from gdanim.errors import SceneError
from gdanim.files import Batch
from gdanim.options import scenefile
from gdanim.post.figures import naming, read_post, write_post
from gdanim.post.inputs import inputs_of, refuse_missing
from gdanim.progress_bar import progress_bar
from gdanim.scene import Scene

NO_POST = ""  # in place of a figure's name


def frames(source: str | None, output: Path | None, quiet: bool, **values: Any) -> None:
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
    tell([*summary, *([f"Wrote {output}"] if output else [])], quiet)


def check(source: str, baseline: Path, update: bool, tolerance: float, quiet: bool, **values: Any) -> int:
    from gdanim.testing import check_frames, write_baseline  # the baseline's schema loads only for this command

    scenes = _scenes(source, values)
    lines, status = [], 0
    with progress_bar(quiet), Batch(inputs_of(*scenes.values())) as batch:
        for name, scene in scenes.items():
            path = baseline if name == NO_POST else baseline / f"{name}.json"
            with _naming(name):
                if update:
                    write_baseline(scene, path, batch)
                    lines += [] if quiet else [f"Wrote {path}"]
                else:
                    report = check_frames(scene, path, tolerance)
                    lines += [] if quiet and report.matches else [report.message(path)]
                    status |= not report.matches
    tell(lines)
    return status


def show(source: str | None, output: Path | None, pin: bool, quiet: bool, **values: Any) -> None:
    scenes = _scenes(source, values)
    with progress_bar(quiet), Batch(inputs_of(*scenes.values())) as batch:
        if output:
            batch.add(output)
            if output.suffix.lower() != ".toml":
                raise SceneError(f"Cannot write a scene to {output}. Use a .toml file.")
        for name, scene in scenes.items():
            with _naming(name):
                refuse_missing(scene)
                scenes[name] = scene.pinned() if pin else scene
        folder = output.parent if output else Path()
        text = scenes[NO_POST].to_toml(folder) if NO_POST in scenes else write_post(scenes, folder)
        if output:
            batch.write_text(output, text)
    if output is None:
        click.echo(text, nl=False)
    else:
        tell([f"Wrote {output}"], quiet)


def _scenes(source: str | None, values: dict[str, Any]) -> dict[str, Scene]:
    """The figures of a post by their names, or else the one scene."""
    if source and scenefile.figure_names(Path(source)):
        return {figure.name: figure.scene for figure in read_post(Path(source), options_from(values))}
    return {NO_POST: scene_from(source, values)}


def _naming(name: str) -> AbstractContextManager[None]:
    return nullcontext() if name == NO_POST else naming(name)
