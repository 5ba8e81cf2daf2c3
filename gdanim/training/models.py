"""The user's model, as a recorder needs it: weights to copy, and outputs and costs at any weights."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from gdanim.arrays import Array, Map, Rows
from gdanim.errors import SceneError

MAX_WEIGHTS = 2_500_000
MARKS = 16  # weights that are noted at every step


class Weights(NamedTuple):
    flat: Array
    buffers: tuple[Any, ...] = ()  # what else the outputs depend on, such as batch norm's statistics


class Examples(NamedTuple):
    """Inputs and targets, in whatever form the model takes them."""

    x: Any
    y: Any

    @property
    def rows(self) -> int:
        """How many; 0 unless x and y have equally many."""
        lengths = [len(each) if isinstance(each, list) else (*getattr(each, "shape", ()), 0)[0] for each in self]
        return int(lengths[0]) if lengths[0] == lengths[1] else 0

    def only(self, rows: Rows) -> "Examples":
        def taken(values: Any) -> Any:
            return [values[row] for row in rows] if isinstance(values, list) else getattr(values, "iloc", values)[rows]

        return Examples(taken(self.x), taken(self.y))


class UserModel(ABC):
    shapes: tuple[tuple[int, ...], ...]  # of the arrays that hold its weights

    def __init__(self, loss: Callable[[Any, Any], Any]) -> None:
        if not callable(loss):
            raise SceneError(f"Recorder: the loss must be a function of the outputs and y, not {type(loss).__name__}.")
        self.loss = loss

    @abstractmethod
    def note(self, w: Any) -> None:
        """Called at each step, so it must be quick."""

    @abstractmethod
    def is_as_noted(self) -> bool:
        """Whether the weights are still those of the last step."""

    @abstractmethod
    def weights(self) -> Weights:
        """A copy of them, as they are now."""

    @abstractmethod
    def outputs(self, weights: Weights, x: Any) -> Any: ...

    def cost(self, outputs: Any, y: Any) -> float:
        cost = self.loss(outputs, y)
        if (value := numbers_in(cost)) is None or value.size != 1:
            got = type(cost).__name__ if value is None else f"an array of the shape {value.shape}"
            raise SceneError(f"Recorder: the loss must give one number, such as the mean over the rows. It gave {got}.")
        return float(value.item())

    def landscape(self, origin: Weights, examples: Examples) -> Map:
        """From a stack of flat weights to their costs."""
        return lambda stack: np.array([self.cost(self.outputs(Weights(w), examples.x), examples.y) for w in stack])

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        """Whatever is computed inside leaves the random numbers of the training as they were."""
        of_python, of_numpy = random.getstate(), np.random.get_state()
        try:
            with np.errstate(all="ignore"):
                yield
        finally:
            random.setstate(of_python)
            np.random.set_state(of_numpy)


class UserFunction(UserModel):
    """`predict(w, x)`, where w is one array."""

    def __init__(self, predict: Callable[[Any, Any], Any], loss: Callable[[Any, Any], Any], start: Any) -> None:
        super().__init__(loss)
        if (values := numbers_in(start)) is None or not values.size:
            raise SceneError(
                "Recorder: start must be one array of numbers. Join several with np.concatenate, or in JAX with "
                "ravel_pytree, and take them apart in the function."
            )
        refuse_too_many(values.size)
        self.predict, self.shapes, self._start = predict, (values.shape,), start
        self._marked = np.linspace(0, values.size - 1, MARKS).astype(np.intp)
        self.note(start)

    def note(self, w: Any) -> None:
        if w is None:
            raise SceneError("Recorder: give the new weights at each step, as in recorder.step(w).")
        values = w if type(w) is np.ndarray else numbers_in(w)
        if values is None or values.shape != self.shapes[0]:
            got = f"a {type(w).__name__} that is no array" if values is None else f"the shape {values.shape}"
            raise SceneError(f"Recorder: the weights started with the shape {self.shapes[0]}, and step() got {got}.")
        self._latest, self._marks = values, values.flat[self._marked]

    def is_as_noted(self) -> bool:
        return np.array_equal(self._latest.flat[self._marked], self._marks, equal_nan=True)

    def weights(self) -> Weights:
        return Weights(self._latest.astype(np.result_type(self._latest, np.float32)).ravel())

    def outputs(self, weights: Weights, x: Any) -> Any:
        """The function gets its own copy of the weights, in the kind of array that they came in."""
        w, start = weights.flat.reshape(self.shapes[0]).copy(), self._start
        if hasattr(start, "new_tensor"):
            return self.predict(start.new_tensor(w), like(x, start))
        return self.predict(start.__array_namespace__().asarray(w) if hasattr(start, "__array_namespace__") else w, x)


def like(values: Any, tensor: Any) -> Any:
    """A NumPy array as a tensor beside this one. Anything else stays as it is."""
    return tensor.new_tensor(values) if isinstance(values, np.ndarray) else values


def numbers_in(value: Any) -> Array | None:
    """Any library's array as NumPy's, with no copy if it can be. None if it is not an array of numbers."""
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = value.float() if value.element_size() < 4 else value  # NumPy has no bfloat16
    try:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype.name == "bfloat16" else array
    except (TypeError, ValueError, RuntimeError):
        return None
    return array if array.dtype.kind in "biuf" else None


def refuse_too_many(weights: int) -> None:
    if weights > MAX_WEIGHTS:
        raise SceneError(f"Recorder: {weights:,} weights are past the limit of {MAX_WEIGHTS:,}. Replay a log instead.")
