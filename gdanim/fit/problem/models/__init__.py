"""Models of a table, and the names that the `model` option gives them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError, folded, suggest
from gdanim.fit.problem.models.base import Form, Layers, Model
from gdanim.fit.problem.models.linear import Linear, polynomial
from gdanim.fit.problem.models.network import Network, network
from gdanim.fit.problem.models.typed import Typed, typed

__all__ = ["FAMILIES", "Form", "Layers", "Linear", "Model", "Network", "Typed", "model_named", "wants_classes"]


class Family(NamedTuple):
    build: Callable[[str, Dataset, Sequence[str]], Model]  # from the name, the table and what follows the colons
    classes: bool | None  # whether y is classes; None if the column decides
    example: str


def _of_degree(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    if len(settings) != 1 or not re.fullmatch(r"-?\d{1,9}", settings[0]):
        raise SceneError(f"model: give one degree, as in {name.partition(':')[0]}:2, not {name}.")
    return polynomial(name, data, int(settings[0]))


def _line(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    if settings:
        raise SceneError(f"model: line takes no degree. Use poly:{settings[0]}.")
    return polynomial(name, data, 1)


def _logistic(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    return _of_degree(name, data, settings or ["1"])


FAMILIES = {
    "line": Family(_line, classes=False, example="line"),
    "poly": Family(_of_degree, classes=False, example="poly:2"),
    "logistic": Family(_logistic, classes=True, example="logistic"),
    "softmax": Family(_logistic, classes=True, example="softmax"),
    "net": Family(network, classes=None, example="net:8"),
}


def model_named(text: str, data: Dataset) -> Model:
    family, *settings = words = _words(text)
    if family in FAMILIES:
        return FAMILIES[family].build(":".join(words), data, settings)
    if settings or re.fullmatch(r"[a-z]{3}[\w.-]*", family):
        examples = [*(each.example for each in FAMILIES.values()), "a*exp(-b*x)"]
        raise SceneError(f"model: {text!r} is unknown. {suggest(text, examples)}")
    return typed(text, data)


def wants_classes(texts: Sequence[str]) -> bool | None:
    """Whether these models take y as classes; None if the column decides."""
    wishes = {family.classes if (family := FAMILIES.get(_words(text)[0])) else False for text in texts} - {None}
    if len(wishes) > 1:
        raise SceneError("model: logistic predicts classes, so it cannot stand beside a model that predicts a number.")
    return next(iter(wishes), None)


def _words(text: str) -> list[str]:
    return [word.strip() for word in folded(text).split(":")]
