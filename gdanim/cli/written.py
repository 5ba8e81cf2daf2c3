"""What a command says of the files that it wrote."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import click

from gdanim.media import Clip
from gdanim.media.snippets import caveats
from gdanim.options.delivery import Delivery


def tell(lines: Iterable[str], quiet: bool = False) -> None:
    """A message never fails the command, whether the console lacks one of its letters or is gone."""
    if quiet or not (message := "\n".join(lines)):
        return
    encoding = getattr(sys.stderr, "encoding", None) or "utf-8"
    with suppress(OSError):
        click.echo(message.encode(encoding, "backslashreplace").decode(encoding), err=True)


def print_snippets(clips: Sequence[Clip], delivery: Delivery) -> None:
    """Call it inside the batch: if it fails, no file has changed."""
    for clip in clips if delivery.embed or delivery.link_prefix is not None else ():
        click.echo(clip.html() if delivery.embed == "html" else clip.markdown())


def describe_files(clips: Sequence[Clip]) -> Iterator[str]:
    for clip in (each for plain in clips for each in (plain, *plain.variants)):
        size = f"{clip.bytes / 1e6:.2f} MB" if clip.bytes >= 1e6 else f"{max(clip.bytes / 1e3, 1):.0f} kB"
        picture = "" if clip.path.suffix.lower() == ".vtt" else f", {clip.size[0]}x{clip.size[1]}{_length(clip)}"
        yield f"Wrote {clip.path} ({size}{picture})"
        yield from (f"  {note}" for note in clip.notes)


def describe_snippets(clips: Sequence[Clip]) -> list[str]:
    return list(dict.fromkeys(caveat for clip in clips for caveat in caveats(clip)))


def _length(clip: Clip) -> str:
    if clip.seconds:
        return f", {clip.frames:,} frames, {clip.seconds:.1f} s"
    return f", {clip.frames:,} {'files' if clip.last_still else 'steps'}" if clip.frames > 1 else ""
