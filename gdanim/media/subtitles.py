"""The author's notes as WebVTT, in time with the clip."""

from html import escape
from itertools import accumulate, groupby
from pathlib import Path

from gdanim.media.cut import Cut
from gdanim.media.film import Film


def write_vtt(path: Path, film: Film, cut: Cut) -> None:
    clock = list(accumulate(cut.ticks(1000), initial=0))
    blocks = ["WEBVTT"]
    for note, group in groupby(range(len(cut.times)), lambda frame: film.note(cut.times[frame])):
        frames = list(group)
        # An empty line would end the cue, and <, & and --> would be read as markup.
        if lines := [escape(line, quote=False) for line in note.splitlines() if line.strip()]:
            blocks.append("\n".join([f"{_stamp(clock[frames[0]])} --> {_stamp(clock[frames[-1] + 1])}", *lines]))
    path.write_bytes(("\n\n".join(blocks) + "\n").encode(errors="replace"))


def _stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
