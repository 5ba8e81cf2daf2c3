"""What a command says of the files that it wrote."""

from collections.abc import Iterator, Sequence

from gdanim.media import Clip


def describe_files(clips: Sequence[Clip]) -> Iterator[str]:
    for clip in clips:
        size = f"{clip.bytes / 1e6:.2f} MB" if clip.bytes >= 1e6 else f"{clip.bytes / 1e3:.0f} kB"
        length = f", {clip.frames:,} frames, {clip.seconds:.1f} s" if clip.seconds else ""
        length = f", {clip.frames:,} files" if clip.last_still else length
        yield f"Wrote {clip.path} ({size}, {clip.size[0]}x{clip.size[1]}{length})"
        yield from (f"  {note}" for note in clip.notes)
