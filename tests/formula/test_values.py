import math

import numpy as np
import pytest
from pytest import approx

from gdanim.formula import Formula


def evaluate(text, **values):
    with np.errstate(all="ignore"):
        return Formula(text)({name: np.float64(value) for name, value in values.items()}, values)


@pytest.mark.parametrize(
    ("text", "value", "slope"),
    [
        ("-x^2", -4, -4),
        ("2^x^2", 16, 64 * math.log(2)),
        ("e^(-x)", math.exp(-2), -math.exp(-2)),
        ("sin(pi*x/4)", 1, 0),
        ("(x - 2)^0", 1, 0),
        ("0^x", 0, 0),
        ("(x - 3)^3", -1, 3),
        ("relu(x - 2) + abs(x - 2)", 0, 0),
        ("max(x, 2)", 2, 0.5),
        ("sqrt((x - 2)^2)", 0, 0),
        ("softplus(1000x)", 2000, 1000),
        ("sigmoid(-1000x)", 0, 0),
    ],
)
def test_values_and_slopes(text, value, slope):
    result, slopes = evaluate(text, x=2)
    assert (result, slopes.get("x", 0)) == approx((value, slope))


def test_a_tower_of_powers_overflows_at_once():
    assert evaluate("x + 9^9^9^9", x=1)[0] == math.inf


def test_a_row_at_zero_has_a_slope_under_a_root():
    slopes = evaluate("(x/a)^b", x=[0, 4], a=1, b=0.5)[1]
    assert (slopes["a"], slopes["b"]) == (approx([0, -1]), approx([0, 2 * math.log(4)]))


def test_many_rows_give_the_same_powers_and_are_left_alone():
    x = np.linspace(-2, 2, 1000)
    value, slopes = Formula("x^5 - x^3")({"x": x}, ["x"])
    assert (value, slopes["x"]) == (approx(x**5 - x**3), approx(5 * x**4 - 3 * x**2))
    assert x.tolist() == np.linspace(-2, 2, 1000).tolist()


@pytest.mark.parametrize(
    ("text", "degree", "in_x", "smooth"),
    [
        ("(x - 1)^2/pi + y*sqrt(2)", 2, 2, True),
        ("x^3*y + abs(-2)", 4, 3, True),
        ("x*exp(y)", math.inf, 1, True),
        ("y/x", math.inf, math.inf, True),
        ("x + relu(y)", math.inf, 1, False),
    ],
)
def test_shape(text, degree, in_x, smooth):
    formula = Formula(text)
    assert (formula.degree, formula.degree_in(["x"]), formula.smooth) == (degree, in_x, smooth)


@pytest.mark.parametrize("text", ["x+" * 249 + "x", "x " * 250, "x²" * 250, "1+x*(" * 80 + "x" + ")" * 80])
def test_the_longest_formulas_work(text):
    formula = Formula(text)
    assert formula.pretty().count("x") == text.count("x")
    assert np.isfinite(formula.curvatures({"x": np.float64(1)}, ["x"])["x", "x"])
