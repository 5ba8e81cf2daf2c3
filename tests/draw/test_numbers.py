"""Numbers and ticks as people write them."""

import numpy as np
import pytest
from pictures import UNLIKE_PEOPLE
from pytest import approx

from gdanim.draw.page import ticks
from gdanim.draw.style.numbers import brief, significant, steady, weighted_sum

UNITS = {1e3: "k", 1e6: "M", 1e9: "B"}


@pytest.mark.parametrize(
    ("value", "live", "still"),
    [(0.0, "0", "0"), (-0.5, "−0.500", "−0.5"), (6535.2, "6,535", "6,535"), (1e-7, "1.00×10⁻⁷", "10⁻⁷")],
)
def test_a_number(value, live, still):
    assert (significant(value), brief(value)) == (live, still)


def test_a_live_number_keeps_its_decimals_and_has_no_minus_zero():
    text = steady(np.array([0, 1.5, 2.4, 2.49, 2.49]))
    assert [text(value) for value in (-1e-9, 0.5, -12.345678)] == ["0.00", "0.50", "−12.35"]
    assert weighted_sum([1, -0.5, -1e-9], ["", "x", "x²"], [text] * 3) == "1.00 − 0.50x + 0.00x²"


def value_of(label):
    number, _, power = label.replace("−", "-").replace(",", "").partition("×")
    number, power = ("1", number) if set(number) & set("⁰¹²³⁴⁵⁶⁷⁸⁹") else (number, power)
    power = power[2:].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"))
    unit = next((size for size, word in UNITS.items() if number.endswith(word)), 1)
    return float(number.rstrip("kMB")) * unit * 10.0 ** int(power or 0)


def test_every_tick_says_its_value():
    random = np.random.default_rng(0)
    for _ in range(400):
        width = 10 ** random.uniform(-14, 14)
        low = width * random.choice([-1, 1]) * 10 ** random.uniform(-2, 5)
        limits, most = (low, low + width), int(random.integers(3, 9))
        found = ticks.linear(limits, most, UNITS)
        assert len(found) >= 2
        if low > 0:
            found += ticks.logarithmic(limits, most, UNITS)
        for value, label in found:
            assert limits[0] - 1e-6 * width <= value <= limits[1] + 1e-6 * width
            assert value_of(label) == approx(value, rel=0, abs=1e-6 * width)
            assert not UNLIKE_PEOPLE.search(label)


def test_close_ticks_far_from_zero_take_a_smaller_unit():
    assert [label for _, label in ticks.linear((1_503_000, 1_509_000), 4, UNITS)] == ["1,504k", "1,506k", "1,508k"]
    assert [label for _, label in ticks.linear((11_350, 11_410), 4, UNITS)] == ["11,360", "11,380", "11,400"]


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1914-12-01", "1968-12-01", ["1920", "1940", "1960"]),
        ("2024-01-15", "2024-09-15", ["2024-03", "2024-05", "2024-07", "2024-09"]),
        ("2024-01-05T08:10", "2024-01-05T11:50", ["09:00", "10:00", "11:00"]),
    ],
)
def test_dates(first, last, labels):
    low, high = (np.datetime64(day, "s").astype(int) / 86400 for day in (first, last))
    assert [label for _, label in ticks.dates((low, high), 5, UNITS)] == labels
