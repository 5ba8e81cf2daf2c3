"""Seeded properties: any dialect gives the same numbers back, and any bytes give a table or a SceneError."""

import csv
import io
import random

import numpy as np
import openpyxl
import pytest

from gdanim.errors import SceneError

SEEDS = range(6)
PIECES = [
    *'0123456789,,;;\t \n\n\n\r.."#-%e/:$(年\0',
    "NA",
    "inf",
    "Total",
    "x",
    "2024-01-05",
    "1/2/24",
    "2020",
]


def random_table(rng):
    """The bytes of a table in a random dialect, and its complete rows."""
    delimiter, mark = rng.choice(",;\t "), rng.choice(".,")
    group = rng.choice(["", "'", "\u00a0", "," if mark == "." else "."])
    form = rng.choice(["{:,.1f}", "{:,.2f}", "{:,.4f}", "{:.6e}", "${:,.2f}"])
    has_header, has_names = rng.random() < 0.8, rng.random() < 0.5
    rows, complete = [], []
    for n in range(rng.randint(3, 30)):
        cells = [form.format(rng.uniform(-1, 1) * 10 ** rng.randint(1, 7)) for _ in "xy"]
        if n > 2 and rng.random() < 0.1:
            cells[rng.randrange(2)] = "NA"
        else:
            complete.append([float(cell.replace(",", "").lstrip("$")) for cell in cells])
        cells = [cell.translate(str.maketrans({".": mark, ",": group})) for cell in cells]
        rows.append([rng.choice(["Ayr", "St Ives, Hunts", 'The "Rock"; 2'])] * has_names + cells)
    if has_header:
        rows[:0] = [["town"] * has_names + names for names in (["size", "price"], ["m", "k"])][: rng.randint(1, 2)]
    rows[:0] = rng.choice([[], [["A survey"], []], [["#note"]]])
    rows += rng.choice([[], [[]], [[], ["Source: made up"]]])

    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    line_end = rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=line_end).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])), complete


def mutated(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        content[rng.randrange(len(content))] = rng.randrange(256)
    return bytes(content)


def outcome(read, content):
    try:
        data = read(content)
    except SceneError as error:
        return "refused" if str(error).count("\n") <= 1 else str(error)
    sound = data.rows >= 2 and np.isfinite(data.features).all() and np.isfinite(data.y.values).all()
    return "read" if sound else data


@pytest.mark.parametrize("seed", SEEDS)
def test_any_dialect_gives_the_same_numbers(read, seed):
    rng = random.Random(seed)
    for _ in range(25):
        content, complete = random_table(rng)
        data = read(content)
        assert np.c_[data.features, data.y.values].tolist() == complete, content


@pytest.mark.parametrize("seed", SEEDS)
def test_any_bytes_give_a_table_or_a_refusal(read, seed):
    rng = random.Random(seed)
    for _ in range(20):
        for content in [
            rng.randbytes(rng.randint(1, 200)),
            "".join(rng.choices(PIECES, k=rng.randint(1, 60))).encode(),
            mutated(rng, random_table(rng)[0]),
        ]:
            assert outcome(read, content) in ("read", "refused"), content


@pytest.mark.parametrize("seed", SEEDS)
def test_a_damaged_workbook_gives_a_table_or_a_refusal(read, seed):
    book, file, rng = openpyxl.Workbook(), io.BytesIO(), random.Random(seed)
    for row in [["x", "y"], [1, 2], [3, 5]]:
        book.active.append(row)
    book.save(file)
    for _ in range(20):
        assert outcome(read, mutated(rng, file.getvalue())) in ("read", "refused")
