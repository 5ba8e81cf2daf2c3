"""Models of a table, and the names that the `model` option gives them."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError, folded, suggest
from gdanim.fit.problem.losses import Loss, loss_for, loss_named
from gdanim.fit.problem.models.base import Form, Layers, Model
from gdanim.fit.problem.models.linear import Linear, polynomial
from gdanim.fit.problem.models.network import Network, network
from gdanim.fit.problem.models.typed import Typed, typed

__all__ = [
    "FAMILIES",
    "Form",
    "Layers",
    "Linear",
    "Model",
    "Network",
    "Typed",
    "loss_of",
    "model_named",
    "wants_classes",
]


class ModelFamily(NamedTuple):
    build: Callable[[str, Dataset, Sequence[str]], Model]  # from the name, the table and what follows the colons
    classes: bool | None  # whether y is classes; None if the column decides
    example: str
    cost: str | None = None  # if its name stands for one


def _of_degree(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    if len(settings) != 1 or not re.fullmatch(r"-?\d{1,9}", settings[0]):
        raise SceneError(f"model: give one degree, as in {name.partition(':')[0]}:2, not {name}.")
    return polynomial(name, data, int(settings[0]))


def _line(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    if settings:
        family = name.partition(":")[0]
        curved = f"logistic:{settings[0]} --cost {cost}" if (cost := FAMILIES[family].cost) else f"poly:{settings[0]}"
        raise SceneError(f"model: {family} takes no degree. Use {curved}.")
    return polynomial(name, data, 1)


def _logistic(name: str, data: Dataset, settings: Sequence[str]) -> Linear:
    return _of_degree(name, data, settings or ["1"])


FAMILIES = {
    "line": ModelFamily(_line, classes=False, example="line"),
    "poly": ModelFamily(_of_degree, classes=False, example="poly:2"),
    "logistic": ModelFamily(_logistic, classes=True, example="logistic"),
    "softmax": ModelFamily(_logistic, classes=True, example="softmax"),
    "perceptron": ModelFamily(_line, classes=True, example="perceptron", cost="perceptron"),
    "svm": ModelFamily(_line, classes=True, example="svm", cost="hinge"),
    "net": ModelFamily(network, classes=None, example="net:8"),
}


def model_named(text: str, data: Dataset) -> Model:
    family, *settings = words = _words(text)
    if family in FAMILIES:
        if data.rows > 1 and all(column.values.min() == column.values.max() for column in data.x):
            raise SceneError(f"x: {data.x[0].name} is constant, so it has no slope to fit. Choose another x.")
        return FAMILIES[family].build(":".join(words), data, settings)
    if settings or re.fullmatch(r"[a-z]{3}[\w.-]*", family):
        examples = [*(each.example for each in FAMILIES.values()), "a*exp(-b*x)"]
        raise SceneError(f"model: {text!r} is unknown. {suggest(text, examples)}")
    return typed(text, data)


def loss_of(model: Model, data: Dataset, cost: str | None) -> Loss:
    own = family.cost if (family := FAMILIES.get(model.name)) else None
    if own and cost not in (own, None):
        raise SceneError(f"cost: {model.name} is a line with the cost {own}. For {cost}, give --model logistic.")
    if own and len(data.y.classes or ()) > 2:
        raise SceneError(f"model: {model.name} parts two classes. Keep two with --where, or give --model softmax.")
    return loss_for(data.y, own or cost)


def wants_classes(texts: Sequence[str], costs: Sequence[str] = ()) -> bool | None:
    """Whether these models and costs take y as classes; None if the column decides."""
    if any(loss_named(cost).link.of_classes for cost in costs):
        return True
    wishes = {family.classes if (family := FAMILIES.get(_words(text)[0])) else False for text in texts} - {None}
    if len(wishes) > 1:
        raise SceneError("model: one that predicts classes cannot stand beside one that predicts a number.")
    return next(iter(wishes), None)


def _words(text: str) -> list[str]:
    return [word.strip() for word in folded(text).split(":")]
