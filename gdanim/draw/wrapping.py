"""Make text fit: wrap it, shrink it, and only then shorten it."""

import re
from collections.abc import Callable

# A word with the space after it, or one Japanese character with the punctuation that must not start a line.
PIECES = re.compile(r"[\u3000-\u9fff\uff00-\uffef][、。）」』ー]*\s*|[^\s\u3000-\u9fff\uff00-\uffef]{1,24}\s*")


def fit_text(
    text: str, width: Callable[[str], float], room: float, attempts: list[tuple[float, int]]
) -> tuple[list[str], float]:
    """The lines, and the share of full size, of the first (share, most lines) attempt that fits in `room`."""
    for share, most in attempts:
        lines = [part for line in text.splitlines() for part in _wrap(line, width, room / share)] or [""]
        if len(lines) <= most and all(width(line) * share <= room for line in lines):
            return lines, share
    last = " ".join(lines[most - 1 :])
    while len(last) > 1 and width(last + "…") * share > room:
        last = last[: min(len(last) - 1, int(len(last) * 0.95))]
    return [*lines[: most - 1], last.rstrip() + "…"], share


def _wrap(line: str, width: Callable[[str], float], room: float) -> list[str]:
    line = line.expandtabs(1)
    if width(line) <= room:
        return [line]
    lines = [""]
    for piece in PIECES.findall(line):
        if lines[-1] and width((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
