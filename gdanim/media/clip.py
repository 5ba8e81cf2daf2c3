"""A written file, and the snippets that put it in a post or a notebook."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from pathlib import Path, PurePath
from urllib.parse import quote

from gdanim.media.film import Size
from gdanim.media.sites import Site

TAGS = {".mp4": "video", ".html": "iframe"}  # the rest are img
PLAYER_CONTROLS = 150  # pixels of height below the picture


@dataclass(frozen=True)
class Clip:
    """For a numbered series, `path` is the pattern and `bytes` the total, and snippets show `last_still`."""

    path: Path
    alt: str
    size: Size
    frames: int
    seconds: float
    bytes: int
    notes: tuple[str, ...] = ()  # what was reduced to meet a limit, as sentences
    loop: bool = True
    site: Site | None = None
    last_still: Path | None = None

    def markdown(self, base: Path | None = None) -> str:
        """Markdown for a post in the folder `base`. It has no video or frame: those are HTML, or a link."""
        if self._tag != "img" and self._site_takes_tag:
            return self.html(base)
        text = re.sub(r"[\\`*_\[\]<>&$|~]", r"\\\g<0>", self._one_line_alt)
        return f"{'!' if self._tag == 'img' else ''}[{text}]({self._link(base)})"

    def html(self, base: Path | None = None) -> str:
        """HTML for a page in the folder `base`, or Markdown if the site would strip the tag."""
        return self._element("src", self._link(base)) if self._site_takes_tag else self.markdown(base)

    def _repr_html_(self) -> str:
        """The file itself, so that a saved notebook still shows it."""
        content = self._file.read_bytes()
        if self._tag == "iframe":
            return self._element("srcdoc", content.decode())
        media_type = f"{'video' if self._tag == 'video' else 'image'}/{self._file.suffix[1:].lower()}"
        return self._element("src", f"data:{media_type};base64,{b64encode(content).decode()}")

    @property
    def _file(self) -> Path:
        return self.last_still or self.path

    @property
    def _tag(self) -> str:
        return TAGS.get(self.path.suffix.lower(), "img")

    @property
    def _site_takes_tag(self) -> bool:
        return self.site is None or self._tag in self.site.tags

    @property
    def _one_line_alt(self) -> str:
        return " ".join(self.alt.split())

    def _element(self, attribute: str, source: str) -> str:
        width, height = self.size
        alt, start = (
            escape(self._one_line_alt),
            f'<{self._tag} {attribute}="{escape(source)}" width="{width}"',
        )
        if self._tag == "iframe":
            style = "max-width:100%;border:0"
            return f'{start} height="{height + PLAYER_CONTROLS}" title="{alt}" style="{style}"></iframe>'
        start += f' height="{height}" style="max-width:100%;height:auto"'
        if self._tag == "video":
            playback = "controls muted playsinline autoplay" + " loop" * self.loop
            return f'{start} aria-label="{alt}" {playback}></video>'
        return f'{start} alt="{alt}">'

    def _link(self, base: Path | None) -> str:
        if self.site and (folder := self.site.image_folder):
            parts = self._file.parts
            below = parts[::-1].index(folder) if folder in parts else 1
            return quote(os.fsencode("/".join(["", folder, *parts[-below:]])))
        # Not resolved: where a symbolic link leads is the author's own affair.
        file, base = (Path(os.path.abspath(path)) for path in (self._file, base or Path()))  # noqa: PTH100
        # The way to an absolute path elsewhere would spell out the author's folders.
        if file.anchor != base.anchor or (self._file.is_absolute() and not file.is_relative_to(base)):
            return quote(os.fsencode(file.name))
        return quote(os.fsencode(PurePath(os.path.relpath(file, base)).as_posix()))
