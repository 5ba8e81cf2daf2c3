"""Colours and markers. The run colours stay apart for colour-blind readers, and the markers in print."""

from dataclasses import dataclass

MARKERS = "osDv^ph*Xd<>"


@dataclass(frozen=True)
class Theme:
    ground: str
    ink: str
    muted: str
    rule: str
    dots: str
    bands: tuple[str, str]  # of the lowest cost and the highest
    runs: tuple[str, ...]  # warm, blue and green come first


THEMES = {
    "light": Theme(
        ground="#ffffff",
        ink="#1c2430",
        muted="#5f6b7a",
        rule="#d5dbe3",
        dots="#52627a",
        bands=("#f7fafd", "#a9c1dc"),
        runs=("#d55e00", "#0072b2", "#009e73", "#b0508f", "#b88600", "#1c2430"),
    ),
    "dark": Theme(
        ground="#12161d",
        ink="#e8ecf2",
        muted="#9aa6b6",
        rule="#3a4454",
        dots="#a3b2c7",
        bands=("#151b24", "#3b506b"),
        runs=("#ff8c42", "#56b4e9", "#2fd0a0", "#e58fc6", "#f0e442", "#ffffff"),
    ),
}


def mix(a: str, b: str, share: float) -> str:
    """The colour that share of the way from `a` to `b`."""
    pairs = zip(bytes.fromhex(a[1:]), bytes.fromhex(b[1:]), strict=True)
    return "#" + bytes(round(x + share * (y - x)) for x, y in pairs).hex()
