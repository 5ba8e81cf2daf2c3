"""figures.md, the sheet of snippets that a build leaves: a heading for each figure, and a line for each file."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from gdanim.errors import SceneError

SHEET = "figures.md"


def sheet_text(snippets: Mapping[str, str]) -> str:
    headings = ("## " + name.replace("_", r"\_") for name in snippets)
    return "\n".join(f"{heading}\n\n{text}\n" for heading, text in zip(headings, snippets.values(), strict=True))


def read_sheet(file: Path) -> dict[str, str]:
    """The snippets that an earlier build left, by figure. A file with any other text is refused, and so kept."""
    text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
    preamble, *parts = re.split(r"^## (.*)\n", text, flags=re.MULTILINE)
    snippets = {name.replace(r"\_", "_"): body.strip() for name, body in zip(parts[::2], parts[1::2], strict=True)}
    repeats_a_name = len(snippets) < len(parts) // 2
    if preamble.strip() or repeats_a_name or not all(_shows_only(*each) for each in snippets.items()):
        raise SceneError(f"{file} holds text that gdanim did not write. Rename it, or build into another folder.")
    return snippets


def _shows_only(figure: str, text: str) -> bool:
    """Whether each line is one link or one HTML element, which leads to a file of that figure."""
    file = re.escape(quote(figure)) + r"\.\w+"
    snippet = re.compile(rf"!?\[.*\]\(.*{file}\)|<(img|picture|video|iframe|a)\b.*{file}\".*>")
    return all(snippet.fullmatch(line) for line in re.split(r"\n+", text))
