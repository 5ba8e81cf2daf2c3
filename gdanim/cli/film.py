"""The work of the commands that write a film."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdanim.cli.summary import summarise
from gdanim.cli.values import given, options_from
from gdanim.cli.written import describe_files, describe_snippets, print_snippets
from gdanim.files import Batch
from gdanim.options.delivery import Delivery
from gdanim.post.figures import delivery_for
from gdanim.post.film import Post
from gdanim.progress_bar import progress_bar
from gdanim.recording.frames.export import SceneRecording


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
            clips = post.render(outputs, delivery, batch, recorded)
        print_snippets(clips, delivery)
    return [*(line for each in summaries.values() for line in each), *describe_files(clips), *describe_snippets(clips)]
