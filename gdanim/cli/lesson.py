"""The work of `explain`."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gdanim.cli.summary import summarise
from gdanim.cli.values import as_typed, given, scene_from
from gdanim.cli.written import describe_files, describe_snippets, print_snippets, tell
from gdanim.errors import SceneError
from gdanim.explain import Unexplainable
from gdanim.explain import explain as lesson_on
from gdanim.files import STANDARD_INPUT, Batch
from gdanim.media import check_outputs
from gdanim.options.delivery import Delivery
from gdanim.options.lesson import LESSON_OPTIONS
from gdanim.options.source import reading_once
from gdanim.post.figures import write_post
from gdanim.post.film import Post
from gdanim.post.inputs import inputs_of
from gdanim.process import settle
from gdanim.progress_bar import progress_bar
from gdanim.scene import Scene


def explain(source: str | None, outputs: Sequence[Path], quiet: bool, **values: Any) -> None:
    if source is None and not any(values[name] for name in ("data", "x", "function")):
        raise SceneError("Give a table, or a --function: gdanim explain sales.csv -o lesson.mp4")
    scene = scene_from(source, values)
    if STANDARD_INPUT in scene.files:
        raise SceneError("A lesson is a post, which cannot read standard input. Save the table as a file.")
    outputs = outputs or [Path("output", f"{scene.name}.mp4")]
    posts = [path for path in outputs if path.suffix.lower() == ".toml"]
    films = [path for path in outputs if path not in posts]
    delivery = Delivery(**given(Delivery, values))
    check_outputs(films, site=delivery.site)
    if taken := [path for path in posts if os.path.lexists(path)]:
        raise SceneError(f"{taken[0]} is there already, and may hold your edits. Remove it, or give another name.")
    with Batch(inputs_of(scene)) as batch:
        with progress_bar(quiet), reading_once():
            post = _explained(scene, source, values)
            for path in posts:
                batch.write_text(path, write_post(post.scenes, path.parent, delivery.given()))
            settle()
            clips = post.render(films, delivery, batch) if films else []
            arrival = post.scenes["again"]
            summary = [] if quiet else summarise(arrival, arrival.record())
        print_snippets(clips, delivery)
    tell([*summary, *(f"Wrote {path}" for path in posts), *describe_files(clips), *describe_snippets(clips)], quiet)


def _explained(scene: Scene, source: str | None, values: dict[str, Any]) -> Post:
    try:
        return lesson_on(scene)
    except Unexplainable as error:
        typed = [word for name, words in as_typed(values).items() if name in LESSON_OPTIONS for word in words]
        command = shlex.join(["gdanim", "render", *filter(None, [source]), *typed, *error.flags])
        raise SceneError(f"{error} To draw it as one figure: {command}") from None
