"""Properties that hold for data of any size, from 1e-9 to 1e12."""

import numpy as np
import pytest
from pytest import approx

from gdanim.draw.framing import contour_levels, contour_window, holding, log_limits, padded, way_out
from gdanim.draw.ticks import date_ticks, log_ticks, number_ticks


def random_values(random, count=20):
    unit = 10 ** random.uniform(-9, 12)
    return unit * (random.choice([0, 1, -5, 1e7]) + random.choice([0, 1, 1, 1]) * random.normal(size=count))


@pytest.fixture
def randoms():
    return [np.random.RandomState(seed) for seed in range(300)]


def test_limits_hold_every_value_with_little_to_spare(randoms):
    for random in randoms:
        values = random_values(random)
        for low, high in (padded(values), holding(values, random_values(random))):
            assert low < values.min() <= values.max() < high
            assert np.ptp(values) == 0 or np.ptp(values) > 0.35 * (high - low)


def test_a_contour_window_holds_the_path_and_the_minimum_and_is_filled_by_them(randoms):
    for random in randoms:
        points = np.column_stack([random_values(random), random_values(random)])
        shape, aspect = 10 ** random.uniform(-3, 3, 2), random.uniform(0.5, 3)
        window = contour_window(points[1:], points[:1], shape, aspect)
        low, high = np.transpose([window.x, window.y])
        assert ((low < points) & (points < high)).all()
        if window.equal:
            assert (high - low)[0] / (high - low)[1] == approx(aspect, rel=1e-5)
        if np.ptp(points, axis=0).all():
            assert (np.ptp(points, axis=0) / (high - low)).max() > 0.3


@pytest.mark.parametrize("thinness", [1, 5, 25])
def test_at_least_two_contours_close_round_the_minimum(thinness):
    x, y = np.meshgrid(*[np.linspace(-1, 1, 81)] * 2)
    levels = contour_levels(3 + x**2 + (thinness * y) ** 2, floor=3)
    assert 3 < levels[0] < levels[1] < 3 + 1


def test_ticks_lie_in_view_and_their_labels_give_their_values(randoms):
    for random in randoms:
        low, high = padded(random_values(random))
        ticks = number_ticks((low, high), random.randint(3, 8))
        factor, offset = 1, 0
        for part in ticks.unit.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")).split():
            factor, offset = (10.0 ** int(part[3:]), offset) if part[0] == "×" else (factor, float(part))
        read = [float(label.replace("−", "-")) * factor + offset for label in ticks.labels]
        assert read == approx(ticks.values, abs=1e-5 * (high - low), rel=0)
        assert len(ticks.values) >= 2
        assert low <= ticks.values[0] <= ticks.values[-1] <= high
        assert max(map(len, ticks.labels)) <= 7


def test_a_log_axis_has_ticks_whatever_it_spans(randoms):
    for random in randoms:
        costs = 10 ** random.uniform(-9, 12) * 10 ** (random.uniform(0, 1, 9) * random.choice([0, 0.01, 0.5, 3, 30]))
        low, high = log_limits(costs)
        ticks = log_ticks((low, high), 3)
        assert low < np.log10(costs.max()) < high
        assert low <= min(ticks.values) < max(ticks.values) <= high


@pytest.mark.parametrize(
    ("limits", "label", "day"),
    [
        ((-4000, 4000), "1972", 730),
        ((20, 130), "1970-03", 59),
        ((0.5, 4.5), "1970-01-03", 2),
        ((1.3, 1.7), "12:00", 1.5),
    ],
)
def test_dates_are_as_exact_as_their_span_needs(limits, label, day):
    ticks = date_ticks(limits, 5)
    assert ticks.values[ticks.labels.index(label)] == day


def test_the_way_out_ends_on_the_edge():
    edge, heading = way_out(np.array([1.0, 1.0]), np.array([1e200, 0.5e200]), (0, 3), (0, 10))
    assert edge == approx([3, 2])
    assert heading[0] > heading[1] > 0
