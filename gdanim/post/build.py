"""Draw a post's figures in parallel. They replace the older files together."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import Batch, writing
from gdanim.media import Clip, check_outputs
from gdanim.options import scenefile
from gdanim.post.figures import Figure, Summarise, naming
from gdanim.post.inputs import inputs_of, refuse_missing
from gdanim.post.sheet import SHEET, read_sheet, sheet_text
from gdanim.post.workers import in_parallel


@dataclass(frozen=True)
class Built:
    name: str
    summary: list[str]
    clips: list[Clip]


def build_post(post: Path, figures: Sequence[Figure], folder: Path, summarise: Summarise) -> list[Built]:
    """Draw these figures of a post into `folder`. The snippets of its other figures stay as they were."""
    with Batch(inputs_of(*(figure.scene for figure in figures))) as batch:
        staging = batch.scratch_folder(folder)
        _claim_files(figures, folder, batch)
        jobs = [partial(_draw, figure, staging, summarise) for figure in figures]
        drawn = in_parallel("drawing figures", jobs, batch.scratch_folders)
        for file in (file for figure in figures for file in figure.every_file):
            with writing(folder / file):
                shutil.move(staging / file, batch.add(folder / file))
        built = [replace(each, clips=[_moved(clip, folder) for clip in each.clips]) for each in drawn]
        snippets = read_sheet(batch.target(folder / SHEET))
        for each, figure in zip(built, figures, strict=True):
            snippets[each.name] = _snippets(each.clips, figure, folder)
        in_order = {name: snippets[name] for name in scenefile.figure_names(post) if name in snippets}
        batch.write_text(folder / SHEET, sheet_text(in_order))
    return built


def _claim_files(figures: Sequence[Figure], folder: Path, batch: Batch) -> None:
    """Refuse, before the wait, any file that cannot be read or written."""
    owners: dict[str, str] = {}
    batch.add(folder / SHEET)
    read_sheet(batch.target(folder / SHEET))
    for figure in figures:
        with naming(figure.name):
            refuse_missing(figure.scene)
            check_outputs([folder / file for file in figure.files], site=figure.delivery.site, at=figure.delivery.at)
            for file in figure.every_file:
                if (owner := owners.setdefault(file.name.casefold(), figure.name)) != figure.name:
                    raise SceneError(f"{file} is also a file of figure {owner!r}. Rename one of them.")
                batch.add(folder / file)


def _draw(figure: Figure, staging: Path, summarise: Summarise) -> Built:
    with naming(figure.name):
        try:
            recording, clips = figure.scene.render([staging / file for file in figure.files], figure.delivery)
        except SceneError as error:
            raise SceneError(str(error).replace(f"{staging}{os.sep}", "")) from None
        return Built(figure.name, list(summarise(figure.scene, recording)), clips)


def _moved(clip: Clip, folder: Path) -> Clip:
    return replace(clip, path=folder / clip.path.name, variants=tuple(_moved(each, folder) for each in clip.variants))


def _snippets(clips: Sequence[Clip], figure: Figure, folder: Path) -> str:
    as_html = figure.delivery.embed == "html"
    return "\n\n".join(clip.html(folder) if as_html else clip.markdown(folder) for clip in clips)
