"""Random trees, written in each spelling, against Python's own arithmetic; and random text."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from gdanim import SceneError
from gdanim.formula import Formula

IN_MATH = "sin cos tan atan sinh cosh tanh exp log log2 log10 log1p sqrt"
UNARY = {name: getattr(math, name) for name in IN_MATH.split()}
UNARY |= {
    "arcsin": math.asin,
    "arccos": math.acos,
    "abs": abs,
    "relu": lambda u: max(u, 0),
    "sign": lambda u: (u > 0) - (u < 0),
    "sigmoid": lambda u: 1 / (1 + math.exp(-u)),
    "softplus": lambda u: math.log(1 + math.exp(u)),
    "-": lambda u: -u,
}
BINARY = {
    "+": lambda u, v: u + v,
    "-": lambda u, v: u - v,
    "*": lambda u, v: u * v,
    "/": lambda u, v: u / v,
    "^": math.pow,
    "max": max,
    "min": min,
}
BINDING = {"+": 0, "-": 0, "*": 1, "/": 1, "^": 3}
SPELLINGS = {
    "plain": {},
    "numpy": {"^": "**", "call": "np.", "x": "w[0]", "y": "w[1]", "head": "lambda w: "},
    "matlab": {"^": ".^", "*": ".*", "/": "./", "x": "x(1)", "y": "x(2)", "head": "f = @(x) "},
    "book": {"-": "−", "*": "·", "/": "÷", "x": "θ₀", "y": "θ₁", "head": "J(θ₀, θ₁) = "},
    "spaces": {"x": "lambda", "y": "mu", "head": "f(lambda, mu) = "},
    "wide": {},
    "printed": {},
}


def grown(dice, depth):
    if depth == 0:
        return dice.choice(["x", "y", "x", "y", 2, 3, round(dice.uniform(0.5, 2), 2)])
    if dice.random() < 0.3:
        return dice.choice([*UNARY, "-", "-", "-"]), grown(dice, depth - 1)
    operands = [grown(dice, depth - 1), grown(dice, dice.randrange(depth))]
    return dice.choice([*BINARY, "*", "*"]), *dice.sample(operands, 2)


def truth(tree, x, y):
    if not isinstance(tree, tuple):
        return {"x": x, "y": y}.get(tree, tree)
    return (UNARY if len(tree) == 2 else BINARY)[tree[0]](*(truth(operand, x, y) for operand in tree[1:]))


def written(tree, style, at_least=0):
    """With only the brackets that precedence needs."""
    spelling = SPELLINGS[style]
    if not isinstance(tree, tuple):
        return spelling.get(tree, str(tree))
    name, *operands = tree
    if name not in BINDING:
        return f"{spelling.get('call', '')}{name}({', '.join(written(operand, style) for operand in operands)})"
    sign, level = spelling.get(name, name), BINDING[name] if operands[1:] else 2
    if not operands[1:]:
        text = sign + written(operands[0], style, 2)
    else:
        left = written(operands[0], style, level + (name == "^"))
        right = written(operands[1], style, 2 if name == "^" else level + 1)
        if style == "book" and name == "^" and right in ("2", "3"):
            sign, right = "", "²³"[right == "3"]
        if style == "spaces" and name == "*" and right[0] not in "-0123456789" and not {"/", "^"} & set(left):
            sign = " "
        text = left + sign + right
    return text if level >= at_least else f"({text})"


def read(tree, style):
    text = SPELLINGS[style].get("head", "") + written(tree, style)
    if style == "wide":
        text = "".join(chr(ord(letter) + 0xFEE0) if letter != " " else "　" for letter in text)
    return Formula(Formula(text).pretty() if style == "printed" else text)


def differences(function, x, y, step):
    across, up = function(x + step, y) - function(x - step, y), function(x, y + step) - function(x, y - step)
    return np.array([across, up]) / (2 * step)


def check(dice, style):
    """Whether a random tree was tame enough, at a random point, to be checked."""
    tree, x, y = ("+", ("*", "x", "y"), grown(dice, 4)), dice.uniform(0.5, 2), dice.uniform(0.5, 2)
    formula = read(tree, style)

    def at(x, y):
        return dict(zip(formula.names, np.array([x, y]), strict=True))

    def gradient(x, y):
        return np.array(list(formula(at(x, y), formula.names)[1].values()))

    try:
        value = truth(tree, x, y)
        slopes, coarse = (differences(lambda x, y: truth(tree, x, y), x, y, step) for step in (1e-6, 1e-4))
    except (ValueError, ArithmeticError):
        return False
    if not (abs(value) < 1e3 and abs(slopes).max() < 1e3 and slopes == approx(coarse, rel=1e-4, abs=1e-5)):
        return False
    assert formula(at(x, y))[0] == approx(value), formula.text
    assert gradient(x, y) == approx(slopes, rel=1e-4, abs=1e-5), formula.text
    curvatures = formula.curvatures(at(x, y), formula.names)
    hessian = np.array([[curvatures[a, b] for b in formula.names] for a in formula.names])
    assert hessian == approx(differences(gradient, x, y, 1e-6), rel=1e-3, abs=1e-4), formula.text
    return True


@pytest.mark.parametrize("style", SPELLINGS)
def test_random_trees_read_back_with_exact_derivatives(style):
    dice = random.Random(style)
    with np.errstate(all="ignore"):
        assert sum(check(dice, style) for _ in range(150)) > 75


PIECES = [
    *"xyxyab120.+-*/^(()) ,'[]{}=:;#|`\\\n\0@%²⁻½√πé_٣①",
    *["sin", "max", "e", "lambda", "**", "1e999", "1j", "not ", "\ud800", "np.", "f(x)=", "[0]", "pow", "Pi"],
]


def is_read(dice):
    text = "".join(dice.choices(PIECES, k=dice.randrange(9)))
    try:
        formula = Formula(text, dice.choice([(), ("x", "e", "a b", "")]), parameters=dice.random() < 0.5)
    except SceneError:
        return False
    values = dict.fromkeys(formula.names, np.float64(1.5))
    assert isinstance(formula(values, formula.names)[0], np.float64), text
    assert formula.pretty(), text
    assert len(formula.curvatures(values, formula.names)) == len(values) ** 2
    return True


def test_random_text_is_a_formula_or_a_scene_error():
    dice = random.Random(0)
    with np.errstate(all="ignore"):
        assert sum(is_read(dice) for _ in range(8000)) > 200
