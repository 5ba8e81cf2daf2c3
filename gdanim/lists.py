"""Lists as people type them."""

import re
from itertools import accumulate, pairwise

_SPACED_NUMBERS = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?(?:\s+[-+]?[\d.]+(?:[eE][-+]?\d+)?)+")


def split_list(text: str) -> tuple[str, ...]:
    """The items of `0.01,0.1`, `[0.01, 0.1]` or NumPy's `[0.01 0.1]`. A comma inside brackets splits nothing."""
    text = text.strip()
    depths = list(accumulate((mark in "([（") - (mark in ")]）") for mark in text))
    if len(text) > 1 and depths[-1] == 0 and min(depths[:-1]) > 0:  # one pair of brackets holds it all
        text, depths = text[1:-1].rstrip(", "), [depth - 1 for depth in depths[1:]]
        if _SPACED_NUMBERS.fullmatch(text.strip()):
            return tuple(text.split())
    cuts = [place for place, mark in enumerate(text) if mark in ",，、" and depths[place] == 0]
    return tuple(text[start + 1 : end].strip() for start, end in pairwise([-1, *cuts, len(text)]))
