"""One drawing pass into any number of files, which appear together or not at all."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from gdanim.errors import SceneError
from gdanim.files import whole_file, whole_series, writing
from gdanim.media import budget
from gdanim.media.clip import Clip
from gdanim.media.cut import Cut
from gdanim.media.film import Film, Pixels
from gdanim.media.formats import check_outputs, format_of, grid, numbered
from gdanim.media.sites import SITES, Site

Progress = Callable[[int, int], None]
Writer = Callable[[Path, Film, Cut], AbstractContextManager[Callable[[Pixels], None]]]

# A writer opens a file and yields a function that takes each frame of the cut in turn.
# They are named, not imported, so that a GIF does not wait for a video library to load.
WRITERS = {
    "gif": ("gif", "writer"),
    "mp4": ("video", "mp4_writer"),
    "webp": ("video", "webp_writer"),
    "png": ("stills", "sheet_writer"),
    "series": ("stills", "series_writer"),
    "html": ("player", "writer"),
}


@dataclass(frozen=True)
class Draft:
    """An output on its way: written to `scratch` until all are done."""

    path: Path
    scratch: Path
    cut: Cut
    notes: tuple[str, ...] = ()

    @property
    def format(self) -> str:
        return format_of(self.path)

    def recut(self, cut: Cut, reason: str) -> "Draft":
        if cut == self.cut:
            return self
        note = f"{reason}, reduced to {', '.join(budget.losses(self.cut, cut))}."
        return replace(self, cut=cut, notes=(*self.notes, note))

    def file_sizes(self) -> list[int]:
        files = self.scratch.parent.iterdir() if self.format == "series" else [self.scratch]
        return [file.stat().st_size for file in files]


def publish(
    film: Film,
    paths: Sequence[Path],
    *,
    max_size: int | None = None,
    site: str | None = None,
    at: Sequence[int] | None = None,
    progress: Progress | None = None,
) -> list[Clip]:
    """Write the film to each path, within `max_size` bytes a file and the limits of `site`.

    `at` gives the steps that a .png shows. `progress(done, total)` counts frames, anew for each pass.
    """
    check_outputs(paths, site=site, at=at)
    host = SITES[site] if site else None
    cuts = {path: _full_cut(film, format_of(path), at) for path in paths}
    with ExitStack() as stack:
        drafts = []
        for path, cut in cuts.items():
            scratch = stack.enter_context((whole_series if format_of(path) == "series" else whole_file)(path))
            draft = Draft(path, scratch, cut)
            if host and host.gif_limits and draft.format == "gif":
                draft = draft.recut(budget.within(cut, host.gif_limits), f"For {host.name}")
            drafts.append(draft)
        for size in dict.fromkeys(draft.cut.size for draft in drafts):
            _write(film, [draft for draft in drafts if draft.cut.size == size], progress)
        if limits := [limit for limit in (max_size, host.max_bytes if host else None) if limit is not None]:
            drafts = [_fit(film, draft, min(limits), progress) for draft in drafts]
        return [_clip(film, draft, host) for draft in drafts]


def _full_cut(film: Film, format: str, at: Sequence[int] | None) -> Cut:
    if format == "png":
        steps = tuple(sorted(set(at or film.snapshots[-1:])))
        if outside := [step for step in steps if not 0 <= step <= film.times[-1]]:
            raise SceneError(f"There is no step {outside[0]}. Give `at` steps from 0 to {film.snapshots[-1]}.")
        return Cut(steps, (0.0,) * len(steps), film.size)
    if format == "series":
        return Cut(film.snapshots, (0.0,) * len(film.snapshots), film.size)
    cut = Cut(film.times, film.delays, film.size)
    return cut.playable() if format in ("gif", "webp") else cut


def _write(film: Film, drafts: Sequence[Draft], progress: Progress | None) -> None:
    """Draw once for drafts of one size, and hand each the frames of its cut."""
    steps = sorted({step for draft in drafts for step in draft.cut.times})
    with ExitStack() as stack:
        outputs = []
        for draft in drafts:
            module, name = WRITERS[draft.format]
            writer: Writer = getattr(import_module(f"gdanim.media.{module}"), name)
            stack.enter_context(writing(draft.path))
            write = stack.enter_context(writer(draft.scratch, film, draft.cut))
            outputs.append((draft.path, set(draft.cut.times), write))
        for done, (step, frame) in enumerate(zip(steps, film.draw(steps, drafts[0].cut.size), strict=True), 1):
            for path, wanted, write in outputs:
                if step in wanted:
                    with writing(path):
                        write(frame)
            if progress:
                progress(done, len(steps))


def _fit(film: Film, draft: Draft, limit: int, progress: Progress | None) -> Draft:
    """Write a draft again, smaller, if a file of it is over the limit."""

    def encode(cut: Cut) -> int:
        _write(film, [replace(draft, cut=cut)], progress)
        return max(draft.file_sizes())

    if (size := max(draft.file_sizes())) <= limit:
        return draft
    cut = budget.squeeze(draft.cut, draft.format, size, limit, encode)
    if (size := max(draft.file_sizes())) > limit:
        raise SceneError(
            f"{draft.path} cannot fit in {_in_units(limit)} and stay legible. "
            f"Allow {math.ceil(size / 1000)}kB or more, or show less in the figure."
        )
    return draft.recut(cut, f"To fit in {_in_units(limit)}")


def _clip(film: Film, draft: Draft, site: Site | None) -> Clip:
    cut = draft.cut
    width, height = cut.size
    if draft.format == "png":
        columns, rows = grid(len(cut.times))
        width, height = columns * width, rows * height
    elif draft.format == "mp4":
        width, height = width + width % 2, height + height % 2
    return Clip(
        path=draft.path,
        alt=film.alt(cut.times[-1]),
        size=(width, height),
        frames=len(cut.times),
        seconds=0.0 if draft.format == "series" else math.fsum(cut.delays),
        bytes=sum(draft.file_sizes()),
        notes=draft.notes,
        loop=film.loop,
        site=site,
        last_still=numbered(draft.path, film.snapshots[-1]) if draft.format == "series" else None,
    )


def _in_units(size: int) -> str:
    return f"{size / 1e6:.3g} MB" if size >= 1e6 else f"{size / 1e3:g} kB"
