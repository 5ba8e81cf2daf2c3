"""A long column of cells, kept small."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from gdanim.data.cells.kinds import Cell

_BETWEEN = "\0"


class Packed:
    """Text is kept a block of rows to a string. A string for each cell would take eight times the memory."""

    def __init__(self) -> None:
        self._blocks: list[str | Sequence[Cell]] = []

    def extend(self, cells: Sequence[Cell]) -> None:
        if not cells:
            return
        self._blocks.append(cells)
        with suppress(TypeError):  # a workbook's numbers and dates stay as they are
            text = _BETWEEN.join(cells)  # type: ignore[arg-type]
            if text.count(_BETWEEN) == len(cells) - 1:
                self._blocks[-1] = text

    def pieces(self) -> Iterator[Cell]:
        """Its blocks of text uncut, and its other cells: the quick way to see which characters it holds."""
        return chain.from_iterable([block] if isinstance(block, str) else block for block in self._blocks)

    def __iter__(self) -> Iterator[Cell]:
        return chain.from_iterable(block.split(_BETWEEN) if isinstance(block, str) else block for block in self._blocks)
