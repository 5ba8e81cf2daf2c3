"""Keep a bounded number of an endless run of things."""

import math
from typing import Generic, TypeVar

Item = TypeVar("Item")
FIRST_SHARE = 8  # one place in so many is for the first items


class Thinned(Generic[Item]):
    """Every `every`-th item, for as long as there is room. Then the first ones, and later ones ever further apart.

    The gaps are powers of two, so a run that zigzags is always caught on the same side. They grow with the root of the
    count, since training is quickest at its start.
    """

    def __init__(self, most: int, every: int = 1) -> None:
        self.kept: dict[int, Item] = {}  # by count
        self.is_thinned = False
        self._most, self._every, self._spread = most, every, 0.0

    def wants(self, count: int) -> bool:
        place, rest = divmod(count, self._every)
        if rest or place <= self._most // FIRST_SHARE:
            return not rest
        gap = int(self._spread * math.sqrt(place)) or 1
        return place % (1 << gap.bit_length() - 1) == 0

    def keep(self, count: int, item: Item) -> None:
        self.kept[count] = item
        while len(self.kept) > self._most:
            self._spread = 1.1 * self._spread or 2 / math.sqrt(count / self._every)
            self.kept = {count: item for count, item in self.kept.items() if self.wants(count)}
            self.is_thinned = True
