"""Which of a user's names stands for which parameter, as in a log's header or in w=3,b=10."""

import re
import unicodedata
from collections.abc import Sequence

from gdanim.errors import SceneError, listing

_INTERCEPT = re.compile(r"bias|intercept|const(?:ant)?|切片|バイアス")
_INTERCEPT_LETTER = re.compile(r"[bc]")  # only beside a weight's name: in a + bx, b is the slope
_WEIGHT = re.compile(r"(?:w|m|weights?|slope|coef(?:f|ficient)?s?|傾き|重み)\d*")
_OF_LAYER = re.compile(r"(.*?)(weight|bias)(?:e?s)?([\W\d_]*)", re.IGNORECASE)
_BIAS = re.compile(r".*bias.*|b\d+")
_WEIGHTS = re.compile(r".*(?:weight|kernel).*|w\d+")
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")


def parameter_order(names: Sequence[str], parameters: Sequence[str], intercept: bool) -> list[int]:
    """For each parameter, the place of its name in `names`. With `intercept`, the first is a linear model's."""
    if len(names) != len(parameters):
        raise SceneError(
            f"this problem has the parameters {listing(parameters, 12)}, and got {len(names)}: {listing(names, 12)}."
        )
    words = [_plain(name) for name in names]
    order = _by_own_name(names, parameters) or _by_own_name(words, [_plain(name) for name in parameters])
    order = order or (_by_role(words) if intercept else None) or _by_number(words)
    if not order and list(parameters) == [f"w{n}" for n in range(len(parameters))]:
        order = _by_layer(names)
    if order and ((intercept and any(map(_is_intercept, words))) or not displaces(order, names, parameters)):
        return order
    if intercept:
        raise SceneError(
            f"the names {listing(names, 12)} do not say which is the intercept. Call it bias or intercept, "
            f"or use the names {listing(parameters, 12)}, where {parameters[0]} is the intercept."
        )
    raise SceneError(f"the names {listing(names, 12)} do not say which is which. Use {listing(parameters, 12)}.")


def displaces(order: Sequence[int], names: Sequence[str], parameters: Sequence[str]) -> bool:
    """Whether an order gives one parameter the name of another."""
    own = set(parameters)
    return any(names[place] in own and names[place] != name for place, name in zip(order, parameters, strict=True))


def names_a_line(names: Sequence[str]) -> bool:
    """Whether names say that they are an intercept and its weights."""
    return _by_role([_plain(name) for name in names]) is not None


def names_layers(names: Sequence[str]) -> bool:
    """Whether names say that some are biases and others weights, so that their order cannot be taken on trust."""
    words = [_plain(name) for name in names]
    return any(map(_BIAS.fullmatch, words)) and any(map(_WEIGHTS.fullmatch, words))


def _plain(name: str) -> str:
    """Theta_1, theta[1] and theta₁ are all theta1, and PyTorch's linear.bias is bias."""
    return re.sub(r"^.*\.(?=weight|bias)|[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _is_intercept(word: str) -> bool:
    return bool(_INTERCEPT.fullmatch(word) or _INTERCEPT_LETTER.fullmatch(word))


def _by_own_name(names: Sequence[str], parameters: Sequence[str]) -> list[int] | None:
    places = {name: place for place, name in enumerate(names)}
    if len(places) == len(names) and places.keys() == set(parameters):
        return [places[name] for name in parameters]
    return None


def _by_role(words: list[str]) -> list[int] | None:
    """The intercept first, then the weights by their numbers, or else as they stand."""
    intercepts = [place for place, word in enumerate(words) if _INTERCEPT.fullmatch(word)]
    not_weights = [place for place, word in enumerate(words) if not _WEIGHT.fullmatch(word)]
    if not intercepts and len(not_weights) == 1 and (_is_intercept(words[not_weights[0]]) or "slope" in words):
        intercepts = not_weights
    if len(intercepts) != 1:
        return None
    weights = [place for place in range(len(words)) if place != intercepts[0]]
    order = _by_number([words[place] for place in weights]) or range(len(weights))
    return [intercepts[0], *(weights[place] for place in order)]


def _by_layer(names: Sequence[str]) -> list[int] | None:
    """PyTorch's fc.weight[unit, input] and fc.bias[unit] in our order: unit by unit, the bias first."""
    layers: dict[str, dict[str, list[tuple[list[int], int]]]] = {}
    for place, name in enumerate(names):
        if not (match := _OF_LAYER.fullmatch(name)):
            return None
        layer = layers.setdefault(match[1], {"weight": [], "bias": []})
        layer[match[2].lower()].append(([int(n) for n in re.findall(r"\d{1,9}", match[3])], place))
    order, units_before = [], 0
    for layer in layers.values():
        weights, biases = ([place for _, place in sorted(each)] for each in layer.values())
        inputs = units_before or len(weights) // max(len(biases), 1)
        if len(weights) != inputs * len(biases) or not weights or any(len(at) > 1 for at, _ in layer["bias"]):
            return None
        order += [place for unit, bias in enumerate(biases) for place in (bias, *weights[unit * inputs :][:inputs])]
        units_before = len(biases)
    return order


def _by_number(words: list[str]) -> list[int] | None:
    """One word with the numbers 0, 1, 2, … or 1, 2, 3, … after it."""
    matches = [match for word in words if (match := _NUMBERED.fullmatch(word))]
    numbers = [int(match[2]) for match in matches]
    in_a_run = any(sorted(numbers) == list(range(first, first + len(words))) for first in (0, 1))
    if not in_a_run or len({match[1] for match in matches}) != 1:
        return None
    return sorted(range(len(words)), key=numbers.__getitem__)
