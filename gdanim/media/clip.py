"""A written file."""

from dataclasses import dataclass
from pathlib import Path

from gdanim.media import snippets
from gdanim.media.film import Size
from gdanim.media.sites import Site
from gdanim.media.variants import Version


@dataclass(frozen=True)
class Clip:
    """For a numbered series, `path` is the pattern and `bytes` the total, and snippets show `last_still`."""

    path: Path
    alt: str
    size: Size
    frames: int
    seconds: float
    bytes: int
    notes: tuple[str, ...] = ()  # what the author should know, such as what was reduced to meet a limit
    loop: bool = True
    site: Site | None = None
    last_still: Path | None = None
    link_prefix: str | None = None
    variants: tuple["Clip", ...] = ()
    version: Version = ()  # of a variant, such as ("dark", "phone")

    @property
    def shown_file(self) -> Path:
        return self.last_still or self.path

    def markdown(self, base: str | Path | None = None) -> str:
        """Markdown for a post in the folder `base`. What Markdown cannot show is HTML, or else a link."""
        return snippets.markdown(self, Path(base) if base else None)

    def html(self, base: str | Path | None = None) -> str:
        """HTML for a page in the folder `base`, or Markdown if the site would strip the tag."""
        return snippets.html(self, Path(base) if base else None)

    def _repr_html_(self) -> str:
        return snippets.inline(self)
