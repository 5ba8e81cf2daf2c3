"""The words that a formula knows."""

import re
import unicodedata

from gdanim.formula.operations import FUNCTIONS

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau phi chi psi omega "
    "Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
GREEK = {
    word: unicodedata.lookup(
        f"GREEK {'SMALL' if word.islower() else 'CAPITAL'} LETTER {word.upper().replace('LAMBDA', 'LAMDA')}"
    )
    for word in _LETTERS.split()
}
# A name as mathematics has them, such as a, w1 or theta_0. Only these stand in a product with no sign or space.
SYMBOL = re.compile(rf"(?P<letter>{'|'.join(GREEK)}|[A-Za-zΑ-ω])(?:_?(?P<index>[0-9]+))?")
PI_SPELLINGS = ("pi", "Pi", "PI", "π")
MODULES = ("np", "numpy", "math", "torch", "jnp", "tf", "Math")
ALIASES = {
    "asin": "arcsin",
    "acos": "arccos",
    "arctan": "atan",
    "fabs": "abs",
    "absolute": "abs",
    "sgn": "sign",
    "maximum": "max",
    "minimum": "min",
    "power": "^",
    "pow": "^",
    "square": "square",
    "√": "sqrt",
}
# Never the name of a variable, so they need no brackets. Other functions, such as max, may name a parameter.
RESERVED = ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "exp", "log", "ln", "log10", "sqrt", "abs", "√")
# Before a bracket, these mean some function as often as a factor.
FUNCTION_LETTERS = ("f", "g", "h", "σ", "sigma", "φ", "phi", "Φ", "Phi", "Γ", "Gamma", "gamma", "ζ", "zeta")

RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "₀₁₂₃₄₅₆₇₈₉"
ON_THE_LINE = "0123456789-+"


def function_named(word: str) -> str | None:
    """In any letter case."""
    return word.lower() if word.lower() in FUNCTIONS else ALIASES.get(word.lower())
