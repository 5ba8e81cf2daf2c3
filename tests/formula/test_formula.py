import math
import random

import numpy as np
import pytest
from pytest import approx

from gdanim import Scene, SceneError
from gdanim.formula.formula import FUNCTIONS, Formula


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
        ("３×ｘ − 1", 5, 3),
        ("(x - 2)^0", 1, 0),
        ("0^x", 0, 0),
        ("(x - 3)^3", -1, 3),
    ],
)
def test_values_and_slopes(text, value, slope):
    result, slopes = evaluate(text, x=2)
    assert (result, slopes["x"]) == approx((value, slope))


def test_names_are_in_alphabetical_order_and_e_is_one_unless_raised():
    assert Formula("e*b10 + b2 + A + pi").names == ("A", "b2", "b10", "e")


def test_a_tower_of_powers_overflows_at_once():
    assert evaluate("x + 9^9^9^9", x=1)[0] == math.inf


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("2x", r"2\*x"),
        ("(x+1)(x-1)", r"2\*x"),
        ("x^2 + xy", r"x\*y"),
        ("x^2 + bx", r"b\*x"),
        ("x²", r"x\^2"),
        ("y = x^2", "right-hand side"),
        ("sine(x)", "'sin'"),
        ("np.exp(x)", "bare name"),
        ("|x|", "abs"),
        ("x^2 # y", "Use numbers"),
        ("__import__('os')", "no function"),
        ("x if x else 1", "not a formula"),
        ("x + True", "not a formula"),
        ("x+" * 300 + "x", "limit of 500"),
        ("3", "one or two variables"),
        ("x + y + z", "one or two variables"),
        ("rosenbrok", "rosenbrock"),
    ],
)
def test_slips_get_a_hint(text, hint):
    with pytest.raises(SceneError, match=hint):
        Scene(function=text).record()


def random_formula(dice, depth):
    if depth == 0:
        return dice.choice(["x", "y", f"{dice.uniform(0.5, 2):.2f}"])
    a, b = random_formula(dice, depth - 1), random_formula(dice, dice.randrange(depth))
    return dice.choice([f"{dice.choice(list(FUNCTIONS))}({a})", f"({a} {dice.choice('+-*/^')} {b})", f"(-{a})"])


def test_random_formulas_have_exact_slopes():
    dice, checked = random.Random(0), 0
    for _ in range(400):
        text, x, y = f"x + {random_formula(dice, 4)}", dice.uniform(0.5, 2), dice.uniform(0.5, 2)
        value, slopes = evaluate(text, x=x, y=y)
        if abs(value) < 1e3 and abs(slopes["x"]) < 1e3:
            rise = evaluate(text, x=x + 1e-6, y=y)[0] - evaluate(text, x=x - 1e-6, y=y)[0]
            assert slopes["x"] == approx(rise / 2e-6, rel=1e-4, abs=1e-5), text
            checked += 1
    assert checked > 200


def test_random_text_is_a_formula_or_a_scene_error():
    dice, accepted = random.Random(0), 0
    pieces = [*"xy12.+-*/^() ,'\"[]{}=:;#\\\n\0@%²é", "sin", "e", "lambda", "**", "1e999", "1j", "not ", "\ud800"]
    for _ in range(5000):
        try:
            formula = Formula("".join(dice.choices(pieces, k=dice.randrange(8))))
        except SceneError:
            continue
        assert isinstance(evaluate(formula.text, **dict.fromkeys(formula.names, 1.5))[0], np.float64)
        accepted += 1
    assert accepted > 50
