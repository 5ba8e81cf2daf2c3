import os
import re
import unicodedata
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import pytest
from media.films import HOSTILE, make_film

from gdanim.media import SITES, Clip, publish
from gdanim.media.snippets import caveats
from gdanim.media.variants import path_of, versions


def clip_of(name, alt="A line falls.", **options):
    return Clip(Path(name), alt, (960, 540), frames=10, seconds=2.0, bytes=1000, **options)


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_markdown_of_a_picture():
    assert clip_of("my figs/a (1).gif").markdown() == "![A line falls.](my%20figs/a%20%281%29.gif)"


def test_markdown_keeps_text_as_text():
    alt = re.fullmatch(r"!\[(.*)\]\(a\.gif\)", clip_of("a.gif", HOSTILE).markdown())[1]
    assert not set("[]<>$") & set(alt)
    assert unescape(alt).split() == HOSTILE.split()


@pytest.mark.parametrize(
    ("suffix", "tag", "label"),
    [("webp", "img", "alt"), ("mp4", "video", "aria-label"), ("html", "iframe", "title")],
)
def test_html_keeps_text_as_text(suffix, tag, label):
    ((found, attributes),) = elements(clip_of(f'a"#.{suffix}', HOSTILE).html())
    assert (found, attributes["src"]) == (tag, f"a%22%23.{suffix}")
    assert attributes[label].split() == HOSTILE.split()


@pytest.mark.parametrize("loop", [True, False])
def test_a_video_is_quiet_and_can_be_paused(loop):
    ((_, attributes),) = elements(clip_of("a.mp4", loop=loop).markdown())
    assert {"controls", "muted", "playsinline"} <= attributes.keys()
    assert ("loop" in attributes) == loop


@pytest.mark.parametrize(
    ("name", "site", "snippet"),
    [
        ("output/a.gif", "zenn", "![A line falls.](/images/a.gif)"),
        ("blog/images/post/a.gif", "zenn", "![A line falls.](/images/post/a.gif)"),
        ("a.mp4", "github", "[A line falls.](a.mp4)"),
    ],
)
def test_a_site_gets_no_html_that_it_would_strip(name, site, snippet):
    clip = clip_of(name, site=SITES[site])
    assert clip.markdown() == clip.html() == snippet


def test_links_are_relative_and_never_spell_out_local_folders(tmp_path):
    assert clip_of(tmp_path / "figs/a.gif").markdown().endswith("(figs/a.gif)")
    assert clip_of("site/a.gif").markdown(Path("site")).endswith("(a.gif)")
    assert clip_of("figs/a.gif").markdown(Path("posts")).endswith("(../figs/a.gif)")
    assert clip_of(tmp_path.parent / "private/a.gif").markdown().endswith("(a.gif)")


@pytest.mark.parametrize("media_type", ["image/gif", "image/webp", "image/png", "video/mp4"])
def test_a_notebook_holds_the_file(media_type):
    (clip,) = publish(make_film(2), [Path(media_type.replace("/", "."))])
    ((_, attributes),) = elements(clip._repr_html_())
    assert b64decode(attributes["src"].removeprefix(f"data:{media_type};base64,")) == clip.path.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="makes a symbolic link")
def test_a_link_does_not_tell_where_a_linked_folder_leads(tmp_path_factory):
    Path("images").symlink_to(tmp_path_factory.mktemp("private"))
    assert clip_of("images/a.gif").markdown().endswith("(images/a.gif)")


def test_zenn_gets_every_word_without_an_escape():
    snippet = clip_of("images/a.gif", "loss_curve & lr<1 [new] $5", site=SITES["zenn"]).markdown()
    alt = re.fullmatch(r"!\[([^\\&<\[\]_$]*)\]\(/images/a\.gif\)", snippet)[1]
    assert unicodedata.normalize("NFKC", alt) == "loss_curve & lr<1 [new] $5"


@pytest.mark.parametrize(("name", "warned"), [("output/a.gif", True), ("images/post/a.gif", False)])
def test_zenn_says_where_the_file_must_go(name, warned):
    assert ("/images/" in "".join(caveats(clip_of(name, site=SITES["zenn"])))) == warned


@pytest.mark.parametrize(
    ("prefix", "link"),
    [
        ("/img/", "/img/a%20b.gif"),
        ("/my img", "/my%20img/a%20b.gif"),
        ("https://example.org/%E5%9B%B3/", "https://example.org/%E5%9B%B3/a%20b.gif"),
        ("{{ site.baseurl }}/assets/", "{{ site.baseurl }}/assets/a%20b.gif"),
        ("", "a%20b.gif"),
    ],
)
def test_a_prefix_takes_the_place_of_the_folder(prefix, link):
    assert clip_of("static/img/a b.gif", link_prefix=prefix).markdown() == f"![A line falls.]({link})"


def with_variants(name, **options):
    _, *others = versions(["phone", "dark"])
    variants = tuple(clip_of(path_of(Path(name), version), version=version) for version in others)
    return clip_of(name, variants=variants, **options)


@pytest.mark.parametrize(("suffix", "outer", "link"), [("gif", "picture", "srcset"), ("mp4", "video", "src")])
def test_the_most_particular_variant_is_offered_first(suffix, outer, link):
    (tag, _), *sources, (_, plain) = elements(with_variants(f"a.{suffix}").markdown())
    assert (tag, plain["src"]) == (outer, f"a.{suffix}")
    assert [(source[link], "dark" in source["media"], "max-width" in source["media"]) for _, source in sources] == [
        (f"a.dark.phone.{suffix}", True, True),
        (f"a.phone.{suffix}", False, True),
        (f"a.dark.{suffix}", True, False),
    ]


def test_a_site_without_html_gets_the_plain_file_and_says_so():
    clip = with_variants("images/a.gif", site=SITES["zenn"])
    assert clip.html() == "![A line falls.](/images/a.gif)"
    assert "plain file" in "".join(caveats(clip))
