"""One version of a figure, and the pictures and files that are made of it."""

import os
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from PIL import Image

from gdanim.errors import SceneError
from gdanim.media import publish
from gdanim.media.cut import Cut
from gdanim.media.film import Film
from gdanim.media.player import reel_writer
from gdanim.media.variants import Version, options_of
from gdanim.post.figures import Summarise, delivery_for
from gdanim.preview.controls import controls_of
from gdanim.progress import report
from gdanim.scene import Scene

DOWNLOADS = ("gif", "mp4")


class Drawing:
    """The still is made at once. The reel for the player and the downloads are made when there is time."""

    def __init__(
        self, scene: Scene, summarise: Summarise, paused_at: float | None = None, version: Version = ()
    ) -> None:
        """The picture is of that variant, and all else is of the scene itself."""
        self.id = uuid4().hex  # in its addresses, so that a page never mixes two versions
        self.scene, self.recording = scene, scene.record()
        self.version = version
        self.film = film = (scene.replace(**options_of(version)) if version else scene).film(self.recording)
        self.time = max(time for time in film.times if paused_at is None or time <= paused_at or not time)
        self.parts = {"png": self._still(self.time)}  # by suffix
        self.problems: dict[str, str] = {}  # why a part could not be made
        self.notes = list(film.notes)
        self.facts: dict[str, Any] = {
            "alt": film.alt(self.time),
            "summary": list(summarise(scene, self.recording)),
            "controls": controls_of(scene, self.recording),
        }

    def _still(self, time: float) -> bytes:
        file = BytesIO()
        frame = next(self.film.draw([time], self.film.size))
        Image.fromarray(frame[..., :3]).save(file, "png", compress_level=1)
        return file.getvalue()

    def lacks(self, part: str) -> bool:
        return part not in self.parts and part not in self.problems

    def downloads(self, suffix: str) -> dict[str, bytes]:
        """The very file that the command writes. With no limit that might refuse one, all come from one pass."""
        delivery = delivery_for([Path(f"figure.{suffix}")], self.scene, {})
        suffixes = [suffix] if self.scene.publishing.keys() & {"max_size", "site"} else DOWNLOADS
        with TemporaryDirectory() as folder:
            paths = {each: Path(folder, f"{self.scene.name}.{each}") for each in suffixes}
            try:
                film = self.scene.film(self.recording) if self.version else self.film
                clips = publish(film, [*paths.values()], max_size=delivery.max_size, site=delivery.site)
            except SceneError as error:
                raise SceneError(str(error).replace(folder + os.sep, "")) from None
            self.notes += [f"{clip.path.name}: {note}" for clip in clips for note in clip.notes]
            return {each: path.read_bytes() for each, path in paths.items()}

    def state(self) -> dict[str, Any]:
        sizes = {part: len(content) for part, content in self.parts.items()}
        return self.facts | {
            "id": self.id,
            "time": self.time,
            "sizes": sizes,
            "notes": [*self.notes, *self.problems.values()],
            "failed": list(self.problems),
        }


def reel_of(film: Film) -> bytes:
    """For the page's player."""
    reel, cut = bytearray(), Cut.of(film)
    with reel_writer(reel, film, cut) as write:
        for done, frame in enumerate(film.draw(cut.times, cut.size), 1):
            write(frame)
            report("drawing", done, len(cut.times))
    return b64encode(reel)
