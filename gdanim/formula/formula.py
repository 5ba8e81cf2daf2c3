"""Typed arithmetic: parsed, never executed, and differentiated exactly in forward mode."""

import ast
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from gdanim.errors import SceneError, suggest

MAX_LENGTH = 500
ONE = 1.0  # the commonest slope, known by identity so that nothing is multiplied by it

Value = Any  # a float64, or an array of them
Dual = tuple[Value, dict[str, Value]]  # a value, and its slope in each variable that it depends on
Node = Callable[[Mapping[str, Value], Collection[str]], Dual]
Rule = tuple[Callable[..., Value], ...]  # an operation, then its slope in each operand, given (result, *operands)

FUNCTIONS: dict[str, Rule] = {
    "sin": (np.sin, lambda r, u: np.cos(u)),
    "cos": (np.cos, lambda r, u: -np.sin(u)),
    "tan": (np.tan, lambda r, u: 1 + r * r),
    "atan": (np.arctan, lambda r, u: 1 / (1 + u * u)),
    "sinh": (np.sinh, lambda r, u: np.cosh(u)),
    "cosh": (np.cosh, lambda r, u: np.sinh(u)),
    "tanh": (np.tanh, lambda r, u: 1 - r * r),
    "exp": (np.exp, lambda r, u: r),
    "log": (np.log, lambda r, u: 1 / u),
    "ln": (np.log, lambda r, u: 1 / u),
    "log10": (np.log10, lambda r, u: 1 / (u * np.log(10))),
    "sqrt": (np.sqrt, lambda r, u: 0.5 / r),
    "abs": (np.abs, lambda r, u: np.sign(u)),
}
OPERATORS: dict[type[ast.AST], Rule] = {
    ast.UAdd: (lambda u: u, lambda r, u: ONE),
    ast.USub: (lambda u: -u, lambda r, u: -1.0),
    ast.Add: (lambda u, v: u + v, lambda r, u, v: ONE, lambda r, u, v: ONE),
    ast.Sub: (lambda u, v: u - v, lambda r, u, v: ONE, lambda r, u, v: -1.0),
    ast.Mult: (lambda u, v: u * v, lambda r, u, v: v, lambda r, u, v: u),
    ast.Div: (lambda u, v: u / v, lambda r, u, v: 1 / v, lambda r, u, v: -r / v),
    # The comparisons keep u⁰ from 0·∞, and 0ᵛ from log 0.
    ast.Pow: (
        lambda u, v: u**v,
        lambda r, u, v: v * u ** (v - 1 + (v == 0)),
        lambda r, u, v: r * np.log(u + (u == 0)),
    ),
}
# The usual slips, tried in order on text that is not a formula.
HINTS = {
    r"=": "Give only the right-hand side, with no 'y ='.",
    r"(?<![\w.])[\d.]+(?![eE][-+]?\d)\s*([^\W\d]|\()|\)\s*[\w(]|\w\s+\w": "Write every product with *, as in 2*x.",
    r"\w\.[^\W\d]": "Call a function by its bare name, as in exp(x).",
    r"\|": "Write abs(x) for |x|.",
    r"": "Use numbers, names, + - * / ^, brackets and functions such as exp(x).",
}


class Formula:
    """Arithmetic in the variables `names`, which are in alphabetical order."""

    def __init__(self, text: str, columns: Collection[str] = (), *, parameters: bool = False) -> None:
        self.left, self.smooth = None, "abs" not in text
        if len(text) > MAX_LENGTH:
            raise SceneError(f"A formula of {len(text):,} characters is past the limit of {MAX_LENGTH}.")
        self.text = " ".join(text.split())
        self._found: set[str] = set()
        if re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹]", text):
            raise self._refusal("Write powers with ^, as in x^2.")
        # Full-width and typeset signs are the same arithmetic.
        plain = unicodedata.normalize("NFKC", self.text).translate(str.maketrans("−×·÷", "-**/"))
        try:
            if "#" in plain:
                raise SyntaxError
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(plain.replace("^", "**").strip(), mode="eval").body
            self._root, self.degree, self._tree = self._compile(tree), _degree(tree), tree
        except SceneError:
            raise
        except (SyntaxError, ValueError, OverflowError, RecursionError):
            raise self._refusal(next(hint for slip, hint in HINTS.items() if re.search(slip, plain))) from None
        self.names = tuple(sorted(self._found, key=_alphabetical))
        for name in self.names:  # bx beside x is a product, not a parameter
            if name in ("xy", "yx") or (len(name) == 2 and name[1] in self.names):
                raise self._refusal(f"Write {name[0]}*{name[1]} for a product, or give {name} another name.")

    def __call__(self, values: Mapping[str, Value], slopes_in: Collection[str] = ()) -> Dual:
        return self._root(values, slopes_in)

    def pretty(self, values=None):
        return self.text

    def degree_in(self, names):
        class Fix(ast.NodeTransformer):
            def visit_Name(self, node):
                return node if node.id in names or node.id in FUNCTIONS else ast.Constant(1.5)
        import copy
        return _degree(Fix().visit(copy.deepcopy(self._tree)))

    def curvatures(self, values, names):
        out = {}
        for a in names:
            slopes = self({**values, a: values[a] + 1e-30j}, names)[1] if self.smooth else {}
            for b in names:
                out[a, b] = np.imag(slopes.get(b, 0.0)) * 1e30
        return out

    def _refusal(self, hint: str) -> SceneError:
        return SceneError(f"{self.text[:60]!r} is not a formula. {hint}")

    def _compile(self, node: ast.expr) -> Node:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return _constant(number)
            case ast.Name(id="pi" | "π"):
                return _constant(np.pi)
            case ast.Name(id=name) if name in FUNCTIONS:
                raise self._refusal(f"Write {name}(x), with brackets.")
            case ast.Name(id=name):
                self._found.add(name)
                return lambda values, slopes_in: (values[name], {name: ONE} if name in slopes_in else {})
            case ast.BinOp(left=ast.Name(id="e"), op=ast.Pow(), right=power):
                return _unary(FUNCTIONS["exp"], self._compile(power))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return _binary(OPERATORS[type(op)], self._compile(left), self._compile(right))
            case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
                return _unary(OPERATORS[type(op)], self._compile(operand))
            case ast.Call(func=ast.Name(id=name)) if name not in FUNCTIONS:
                way_out = f"For a product write {name}*(...)." if len(name) == 1 else suggest(name, FUNCTIONS)
                raise self._refusal(f"There is no function {name!r}. {way_out}")
            case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
                return _unary(FUNCTIONS[name], self._compile(argument))
        raise SyntaxError


def _degree(node: ast.expr) -> float:
    """As a polynomial; infinite if it is none."""
    match node:
        case ast.Constant() | ast.Name(id="pi" | "π"):
            return 0
        case ast.Name():
            return 1
        case ast.UnaryOp(operand=operand):
            return _degree(operand)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub(), right=right):
            return max(_degree(left), _degree(right))
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return _degree(left) + _degree(right)
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return math.inf if _degree(right) else _degree(left)
        case ast.BinOp(left=left, op=ast.Pow(), right=ast.Constant(value=int(power))) if 0 < power <= 2:
            return _degree(left) * power
    return math.inf if any(isinstance(part, ast.Name) and part.id not in FUNCTIONS for part in ast.walk(node)) else 0


def _alphabetical(name: str) -> tuple[str, int, str]:
    """b2 comes before b10."""
    stem = name.rstrip("0123456789")
    return stem.lower(), int(name[len(stem) :] or -1), name


def _constant(number: float) -> Node:
    value = np.float64(number)  # so that 9^9^9 overflows at once
    return lambda values, slopes_in: (value, {})


def _unary(rule: Rule, operand: Node) -> Node:
    operation, derivative = rule

    def node(values: Mapping[str, Value], slopes_in: Collection[str]) -> Dual:
        u, du = operand(values, slopes_in)
        result = operation(u)
        return result, _chained({}, derivative(result, u), du) if du else du

    return node


def _binary(rule: Rule, left: Node, right: Node) -> Node:
    operation, in_left, in_right = rule

    def node(values: Mapping[str, Value], slopes_in: Collection[str]) -> Dual:
        (u, du), (v, dv) = left(values, slopes_in), right(values, slopes_in)
        result = operation(u, v)
        slopes = _chained({}, in_left(result, u, v), du) if du else {}
        return result, _chained(slopes, in_right(result, u, v), dv) if dv else slopes

    return node


def _chained(slopes: dict[str, Value], outer: Value, inner: dict[str, Value]) -> dict[str, Value]:
    """The chain rule: add what each variable does to the result by way of one operand."""
    for name, slope in inner.items():
        term = slope if outer is ONE else outer if slope is ONE else outer * slope
        slopes[name] = slopes[name] + term if name in slopes else term
    return slopes
