"""The totals and remarks under a table."""

import re
from collections import Counter
from collections.abc import Sequence

from gdanim.data.cells.kinds import Cell, is_prose, is_value, is_word, label
from gdanim.data.layout.grid import Row, cell_at

_TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|avg|median|sd|std(?:ev)?|summe|(?:ins)?gesamt"
    r"|max(?:imum)?|min(?:imum)?|var(?:iance)?|standard deviation|count"
    r"|[合総小]?計|総数|件数|平均値?|中央値|最[大小]値?|標準偏差|分散)(?: for .+| ?\(.+\))? ?[:：]?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"(?:sources?|notes?|quelle|出典|資料|注\d?) ?[:：)）]|[※©]", re.IGNORECASE)


def is_total(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_TOTAL.fullmatch(cell.strip()))


def footer_length(rows: Sequence[Row], number_columns: list[int], width: int) -> int:
    """How many of the last rows are no data: labelled totals, footnotes, and words in place of numbers."""
    uses = Counter(cell for _, cells in rows for cell in cells)  # a "Total" that recurs is a category
    length = 0
    for count, (_, cells) in enumerate(reversed(rows), 1):
        first = next((cell for cell in cells if is_word(cell)), "")
        numbers = [cell_at(cells, column) for column in number_columns]
        if (is_total(first) and uses[first] == 1) or _FOOTNOTE.match(label(first)):
            length = count
        elif any(map(is_value, numbers)):
            break
        elif any(map(is_prose, numbers if len(cells) == width else cells)):
            length = count
    return length
