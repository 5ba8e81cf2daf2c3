"""The text that puts a clip in a post or a notebook."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from pathlib import Path, PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

from gdanim.media.formats import format_of
from gdanim.media.variants import query_of

if TYPE_CHECKING:
    from gdanim.media.clip import Clip

PLAYER_CONTROLS = 96  # pixels of height below the picture, with two lines of text
MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>&$|~{}]")  # braces are for the templates of Jekyll and Hugo
TO_FULL_WIDTH = ord("！") - ord("!")
CHOOSERS = {"img": "picture", "video": "video", "iframe": "iframe"}  # the elements that choose among variants
FLUID = 'style="max-width:100%;height:auto"'


def markdown(clip: "Clip", base: Path | None) -> str:
    tag = _tag(clip)
    if _offers_variants(clip) or (tag not in ("img", "a") and _survives(clip, tag)):
        return html(clip, base)
    if clip.site and clip.site.drops_escapes:
        text = MARKDOWN_MARKS.sub(lambda mark: chr(ord(mark[0]) + TO_FULL_WIDTH), _alt(clip))
    else:
        text = _as_text(_alt(clip))
    return f"{'!' if tag == 'img' else ''}[{text}]({_link(clip, base)})"


def html(clip: "Clip", base: Path | None) -> str:
    if not _survives(clip, _tag(clip)):
        return markdown(clip, base)
    if not _offers_variants(clip):
        return _element(clip, _link(clip, base))
    # A browser takes the first source that suits it, so the most particular comes first.
    variants = [(query_of(each.version), _link(each, base), each) for each in reversed(clip.variants)]
    if _tag(clip) == "iframe":
        links = json.dumps({query: link for query, link, _ in variants}, ensure_ascii=False)
        return _iframe(clip, "src", _link(clip, base), f' data-variants="{escape(links)}"')
    if _tag(clip) == "video":
        sources = "".join(
            '<source media="{}" src="{}" data-size="{}x{}">'.format(query, escape(link), *each.size)
            for query, link, each in [*variants, ("all", _link(clip, base), clip)]
        )
        return f'<video {_playback(clip)} onloadstart="{_handler("snippet-video.js")}">{sources}</video>'
    sources = "".join(
        f'<source media="{query}" srcset="{escape(link)}" {_sides(each)}>' for query, link, each in variants
    )
    return f"<picture>{sources}{_element(clip, _link(clip, base))}</picture>"


def inline(clip: "Clip") -> str:
    """HTML that holds the file itself, so that a saved notebook still shows it."""
    content = clip.shown_file.read_bytes()
    if _tag(clip) == "iframe":
        return _iframe(clip, "srcdoc", content.decode())
    return _element(clip, f"data:{format_of(clip.path).media_type};base64,{b64encode(content).decode()}")


def caveats(clip: "Clip") -> Iterator[str]:
    """What the author must know about the snippet, as sentences."""
    if clip.variants and not _offers_variants(clip):
        if clip.site and _tag(clip) in CHOOSERS:
            yield f"{clip.site.name} takes no HTML that chooses among variants, so a snippet shows the plain file."
        else:
            yield f"A browser cannot choose among {clip.path.suffix} variants, so a snippet shows the plain file."
    folder = clip.site.image_folder if clip.site and clip.link_prefix is None else None
    if clip.site and folder and folder not in _absolute(clip.path).parent.parts:
        yield f"{clip.site.name} finds pictures only in /{folder}/. Move the file there, or write it there with -o."


def _tag(clip: "Clip") -> str:
    return format_of(clip.path).tag


def _survives(clip: "Clip", tag: str) -> bool:
    return clip.site is None or tag in clip.site.tags


def _offers_variants(clip: "Clip") -> bool:
    return bool(clip.variants) and _tag(clip) in CHOOSERS and _survives(clip, CHOOSERS[_tag(clip)])


def _alt(clip: "Clip") -> str:
    return " ".join(clip.alt.split())


def _as_text(text: str) -> str:
    """With character references, which every engine reads alike. They differ in what a backslash escapes."""
    return MARKDOWN_MARKS.sub(lambda mark: f"&#{ord(mark[0])};", text)


def _label(clip: "Clip") -> str:
    """Some engines read Markdown even in an attribute."""
    return _as_text(_alt(clip)).replace('"', "&quot;")


def _handler(name: str) -> str:
    """A script of the assets, as the value of an attribute: on one line, with no comments and few spaces."""
    script = re.sub(r"(?m)^//.*", "", (files("gdanim.media") / "assets" / name).read_text("utf-8"))
    return escape(re.sub(r"\s*([^\w\s])\s*", r"\1", script).strip(), quote=False)


def _sides(clip: "Clip") -> str:
    return 'width="{}" height="{}"'.format(*clip.size)


def _playback(clip: "Clip") -> str:
    loop = " loop" if clip.loop else ""
    return f'{_sides(clip)} {FLUID} aria-label="{_label(clip)}" controls muted playsinline autoplay{loop}'


def _element(clip: "Clip", source: str) -> str:
    match _tag(clip):
        case "iframe":
            return _iframe(clip, "src", source)
        case "video":
            return f'<video src="{escape(source)}" {_playback(clip)}></video>'
        case "a":
            download = " download" if source.startswith("data:") else ""  # browsers open no such link
            return f'<a href="{escape(source)}"{download}>{_label(clip)}</a>'
    return f'<img src="{escape(source)}" {_sides(clip)} {FLUID} alt="{_label(clip)}">'


def _iframe(clip: "Clip", attribute: str, source: str, more: str = "") -> str:
    """Where a site allows no script, the height in the style is a close guess."""
    width, height = clip.size
    guess = f"calc(min({height}px,{100 * height / width:.4g}vw) + {PLAYER_CONTROLS}px)"
    return (
        f'<iframe {attribute}="{escape(source)}" width="{width}" height="{height + PLAYER_CONTROLS}" '
        f'title="{_label(clip)}" style="max-width:100%;height:{guess};border:0" allowfullscreen '
        f'onload="{_handler("snippet-player.js")}"{more}></iframe>'
    )


def _link(clip: "Clip", base: Path | None) -> str:
    file, base = _absolute(clip.shown_file), _absolute(base or Path())
    if clip.link_prefix is not None:
        return _prefix(clip.link_prefix) + _quoted(file.name)
    if clip.site and (folder := clip.site.image_folder):
        below = file.parts[::-1].index(folder) if folder in file.parent.parts else 1
        return _quoted("/".join(["", folder, *file.parts[-below:]]))
    # The way to an absolute path elsewhere would spell out the author's folders.
    if file.anchor != base.anchor or (clip.shown_file.is_absolute() and not file.is_relative_to(base)):
        return _quoted(file.name)
    return _quoted(PurePath(os.path.relpath(file, base)).as_posix())


def _prefix(text: str) -> str:
    """As typed, but for what would end the link. A template's {{ variable }} is left to the site's generator."""
    text = re.sub(r"(\{\{.*?\}\})|[\s\"'<>()\\]", lambda found: found[1] or quote(found[0]), text)
    return text.removesuffix("/") + "/" if text else ""


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (not resolved: where a link leads is the author's own affair)


def _quoted(path: str) -> str:
    return quote(os.fsencode(path))
