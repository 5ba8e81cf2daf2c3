"""Check a post's figures, and then draw them in parallel. They replace the older files together."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import Batch, writing
from gdanim.media import Clip, check_outputs
from gdanim.media.formats import format_of
from gdanim.media.outputs import steps_of
from gdanim.options import scenefile
from gdanim.post.figures import Figure, Summarise, naming
from gdanim.post.workers import Workers

SNIPPETS = "figures.md"


@dataclass(frozen=True)
class Built:
    name: str
    summary: list[str]
    clips: list[Clip]


def build_post(post: Path, figures: Sequence[Figure], folder: Path, summarise: Summarise) -> list[Built]:
    """Draw these figures of a post into `folder`. The snippets of its other figures stay as they were."""
    with Batch(file for figure in figures for file in figure.scene.inputs) as batch:
        staging = batch.scratch_folder(folder)
        _claim_files(figures, folder, batch)
        with Workers(len(figures), batch.scratch_folders) as workers:
            summaries = workers.run("checking figures", [partial(_check, figure, summarise) for figure in figures])
            drawn = workers.run("drawing figures", [partial(_draw, figure, staging) for figure in figures])
        for file in (file for figure in figures for file in figure.every_file):
            with writing(folder / file):
                shutil.move(staging / file, batch.add(folder / file))
        built = [
            Built(figure.name, summary, [_moved(clip, folder) for clip in clips])
            for figure, summary, clips in zip(figures, summaries, drawn, strict=True)
        ]
        sections = _older_sections(batch.target(folder / SNIPPETS))
        sections |= {
            each.name: _snippets(each.clips, figure, folder) for each, figure in zip(built, figures, strict=True)
        }
        text = [f"{_heading(name)}\n\n{sections[name]}\n" for name in scenefile.figure_names(post) if name in sections]
        batch.write_text(folder / SNIPPETS, "\n".join(text))
    return built


def _claim_files(figures: Sequence[Figure], folder: Path, batch: Batch) -> None:
    owners: dict[str, str] = {}
    batch.add(folder / SNIPPETS)
    for figure in figures:
        with naming(figure.name):
            check_outputs([folder / file for file in figure.files], site=figure.delivery.site, at=figure.delivery.at)
            for file in figure.every_file:
                if (owner := owners.setdefault(file.name.casefold(), figure.name)) != figure.name:
                    raise SceneError(f"{file} is also a file of figure {owner!r}. Rename one of them.")
                batch.add(folder / file)


def _check(figure: Figure, summarise: Summarise) -> list[str]:
    with naming(figure.name):
        recording = figure.scene.record()
        for scene in figure.scene.versions(figure.delivery).values():
            film = scene.film(recording)
            for file in (file for file in figure.files if format_of(file).most_stills):
                steps_of(file, film, figure.delivery.at)
        return list(summarise(figure.scene, recording))


def _draw(figure: Figure, staging: Path) -> list[Clip]:
    with naming(figure.name):
        try:
            return figure.scene.render([staging / file for file in figure.files], figure.delivery)[1]
        except SceneError as error:
            raise SceneError(str(error).replace(f"{staging}{os.sep}", "")) from None


def _moved(clip: Clip, folder: Path) -> Clip:
    return replace(clip, path=folder / clip.path.name, variants=tuple(_moved(each, folder) for each in clip.variants))


def _snippets(clips: Sequence[Clip], figure: Figure, folder: Path) -> str:
    as_html = figure.delivery.embed == "html"
    return "\n\n".join(clip.html(folder) if as_html else clip.markdown(folder) for clip in clips)


def _heading(name: str) -> str:
    return "## " + name.replace("_", r"\_")


def _older_sections(file: Path) -> dict[str, str]:
    """The snippets that an earlier build left, by figure."""
    text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
    _, *parts = re.split(r"^## (.*)\n", text, flags=re.MULTILINE)
    return {name.replace(r"\_", "_"): body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)}
