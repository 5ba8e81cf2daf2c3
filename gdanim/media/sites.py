"""What blogs and forums accept. docs/publishing.md says how well each limit is sourced."""

from dataclasses import dataclass

from gdanim.media.film import Size


@dataclass(frozen=True)
class GifLimits:
    size: Size
    frames: int
    pixels: int  # of all frames together


@dataclass(frozen=True)
class Site:
    name: str
    max_bytes: int
    suffixes: tuple[str, ...]
    gif_limits: GifLimits | None = None
    tags: tuple[str, ...] = ("img", "video", "iframe")  # the HTML that survives in a post
    image_folder: str | None = None  # the folder, at the site's root, that pictures must be in


SITES = {
    "zenn": Site("Zenn", 3 * 1024 * 1024, (".gif", ".webp", ".png"), tags=(), image_folder="images"),
    "qiita": Site("Qiita", 10_000_000, (".gif", ".png")),
    "hatena": Site("Hatena", 10_000_000, (".gif", ".png")),
    "github": Site("GitHub", 10_000_000, (".gif", ".webp", ".mp4", ".png"), tags=("img",)),
    "x": Site("X", 15_000_000, (".gif", ".mp4", ".png"), GifLimits((1280, 1080), 350, 300_000_000)),
    "wordpress": Site("WordPress", 2_000_000, (".gif", ".webp", ".mp4", ".png")),
}
