"""One film into any number of files, each within its limits. Animations share one drawing pass."""

import math
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gdanim.errors import SceneError
from gdanim.files import Batch, writing
from gdanim.media import budget
from gdanim.media.clip import Clip
from gdanim.media.cut import Cut
from gdanim.media.film import Film
from gdanim.media.formats import Format, format_of
from gdanim.media.outputs import At, check_outputs, is_series, numbered, steps_of
from gdanim.media.sites import SITES, Limits, Site
from gdanim.progress import report

FULL_SCREEN, MOST_ENLARGED = (1920, 1080), 3
LARGEST_ON_WINDOWS = 4096 * 2304  # pixels of a video
FASTEST_ON_WINDOWS = 983_040 * 16 * 16  # pixels a second, at level 5.1 of H.264


class Draft(NamedTuple):
    """An output on its way."""

    path: Path
    files: Mapping[Path, tuple[int, ...]]  # each scratch file, with the steps that it shows if it holds stills
    cut: Cut
    notes: tuple[str, ...] = ()

    @property
    def format(self) -> Format:
        return format_of(self.path)

    @property
    def largest_file(self) -> int:
        return max(file.stat().st_size for file in self.files)

    def recut(self, cut: Cut, reason: str) -> "Draft":
        if cut == self.cut:
            return self
        note = f"{reason}, reduced to {', '.join(budget.losses(self.cut, cut))}."
        return self._replace(cut=cut, notes=(*self.notes, note))


def publish(
    film: Film,
    paths: Sequence[Path],
    *,
    max_size: int | None = None,
    site: str | None = None,
    at: At = (),
    batch: Batch | None = None,
) -> list[Clip]:
    """Write the film to each path, within `max_size` bytes a file and the limits of `site`.

    `at` gives the steps that stills show. The files appear together, at the end of `batch` if there is one.
    """
    check_outputs(paths, site=site, at=at)
    host = SITES[site] if site else None
    with nullcontext(batch) if batch else Batch() as batch:
        drafts = [_draft(film, path, at, host, batch) for path in paths]
        if len({file for draft in drafts for file in draft.files}) < sum(len(draft.files) for draft in drafts):
            raise SceneError("A numbered still has the same name as another output. Name each file once.")
        for size in dict.fromkeys(draft.cut.size for draft in drafts):
            _write(film, [draft for draft in drafts if draft.cut.size == size])
        clips = []
        for draft in drafts:
            limit = min(max_size or math.inf, _limits(host, draft.path).bytes if host else math.inf)
            clips.append(_clip(film, draft if draft.largest_file <= limit else _squeeze(film, draft, int(limit)), host))
        report("writing")
        return clips


def _draft(film: Film, path: Path, at: At, site: Site | None, batch: Batch) -> Draft:
    if format_of(path).most_stills:
        steps = steps_of(path, film, at)
        files = {numbered(path, step): (step,) for step in steps} if is_series(path) else {path: steps}
        scratch = {batch.add(file): shown for file, shown in files.items()}
        return Draft(path, scratch, Cut(steps, (0.0,) * len(steps), film.size))
    cut = format_of(path).timed(Cut.of(film))
    if format_of(path).fills_screens:
        room = (screen / side for screen, side in zip(FULL_SCREEN, film.size, strict=True))
        cut = cut.scaled(max(1, min(MOST_ENLARGED, *room)))
    draft = Draft(path, {batch.add(path): ()}, cut)
    if site is None:
        return draft
    limits, seconds = _limits(site, path), math.fsum(draft.cut.delays)
    if not limits.seconds[0] <= seconds <= limits.seconds[1]:
        span = "{:g} to {:g}".format(*limits.seconds)
        raise SceneError(f"{site.name} takes {span} seconds, and {path} lasts {seconds:.1f}. Change --fps or --hold.")
    if max(film.size) > limits.aspect * min(film.size):
        raise SceneError(f"{site.name} takes no video that is narrower than 1:{limits.aspect:g}. Change --size.")
    return draft.recut(budget.within(draft.cut, limits), f"For {site.name}")


def _limits(site: Site, path: Path) -> Limits:
    return site.takes[path.suffix.lower()]


def _write(film: Film, drafts: Sequence[Draft]) -> None:
    """Write drafts of one size."""
    if animations := [draft for draft in drafts if not (draft.format.most_stills or draft.format.is_text)]:
        _stream(film, animations)
    for draft in drafts:
        with writing(draft.path):
            if draft.format.most_stills:
                draft.format.load_writer()(draft.files, film, draft.cut.size)
            elif draft.format.is_text:
                draft.format.load_writer()(*draft.files, film, draft.cut)


def _stream(film: Film, drafts: Sequence[Draft]) -> None:
    """Draw each frame once, and hand it to the writers whose cuts have it."""
    times = sorted({time for draft in drafts for time in draft.cut.times})
    report("drawing", 0, len(times))
    with ExitStack() as stack:
        outputs = []
        for draft in drafts:
            stack.enter_context(writing(draft.path))
            write = stack.enter_context(draft.format.load_writer()(*draft.files, film, draft.cut))
            outputs.append((draft.path, set(draft.cut.times), write))
        for done, (time, frame) in enumerate(zip(times, film.draw(times, drafts[0].cut.size), strict=True), 1):
            for path, wanted, write in outputs:
                if time in wanted:
                    with writing(path):
                        write(frame)
            report("drawing", done, len(times))


def _squeeze(film: Film, draft: Draft, limit: int) -> Draft:
    """Write a draft again, smaller, because a file of it is over the limit."""

    def encode(cut: Cut) -> int:
        _write(film, [draft._replace(cut=cut)])
        return draft.largest_file

    cut = draft.cut
    if cut.size > film.size:  # the pixels for a full screen are the first to go
        encode(cut := replace(cut, size=film.size))
    if draft.largest_file > limit:
        cut = budget.squeeze(cut, draft.format, draft.largest_file, limit, encode)
    if draft.largest_file > limit:
        raise SceneError(
            f"{draft.path} cannot fit in {_in_units(limit)} and stay legible. "
            f"Allow {math.ceil(draft.largest_file / 1000)}kB or more, or show less in the figure."
        )
    return draft.recut(cut, f"To fit in {_in_units(limit)}")


def _clip(film: Film, draft: Draft, site: Site | None) -> Clip:
    cut, notes, series = draft.cut, draft.notes, is_series(draft.path)
    pixels = math.prod(cut.size)
    if cut.rate and (pixels > LARGEST_ON_WINDOWS or pixels * cut.rate > FASTEST_ON_WINDOWS):
        notes += ("Windows's own players cannot decode a video this large. A smaller --size would play there.",)
    return Clip(
        path=draft.path,
        alt=film.alt(cut.times[-1]),
        size=draft.format.outer_size(min(cut.size, film.size), 1 if series else len(cut.times)),
        frames=len(cut.times),
        seconds=math.fsum(cut.delays),
        bytes=sum(file.stat().st_size for file in draft.files),
        notes=notes,
        loop=film.loop,
        site=site,
        last_still=numbered(draft.path, int(cut.times[-1])) if series else None,
    )


def _in_units(size: int) -> str:
    return f"{size / 1e6:.3g} MB" if size >= 1e6 else f"{size / 1e3:g} kB"
