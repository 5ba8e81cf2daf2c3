"""A `torch.nn.Module`. The user's own is only ever read: all outputs are those of a copy, in `eval()` mode."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

import numpy as np
import torch

from gdanim.arrays import Array, Map
from gdanim.errors import SceneError
from gdanim.training.models import MARKS, Examples, UserModel, Weights, refuse_too_many

ROWS_AT_ONCE = 2048  # which bounds the memory of a forward pass


class Module(UserModel):
    def __init__(self, module: torch.nn.Module, loss: Callable[[Any, Any], Any]) -> None:
        super().__init__(loss)
        parameters = list(module.parameters())  # a tied one comes once
        if not parameters or any(map(torch.nn.parameter.is_lazy, parameters)):
            raise SceneError("Recorder: the model has no weights yet. If it has lazy layers, call it once first.")
        if any(each.is_complex() for each in parameters):
            raise SceneError("Recorder: the model has complex weights, and a plane needs real ones.")
        refuse_too_many(sum(each.numel() for each in parameters))
        self.module, self.twin = module, _copy_of(module).eval()
        self.shapes = tuple(tuple(each.shape) for each in parameters)
        self._marked = max(reversed(parameters), key=lambda each: each.requires_grad)  # the last one that learns
        self._first = self._buffers = tuple(each.detach().cpu().clone() for each in module.buffers())
        self._dtype = torch.float64 if any(each.dtype == torch.float64 for each in parameters) else torch.float32
        self.note(None)

    def note(self, w: Any) -> None:
        if w is not None:
            raise SceneError("Recorder: step() reads the weights from the module. Give other numbers by name: loss=….")
        self._marks = self._marked.detach().flatten()[:MARKS].clone()  # on its own device, so nothing waits for it

    def is_as_noted(self) -> bool:
        return bool(
            torch.equal(self._marked.detach().flatten()[:MARKS].to(self._marks).nan_to_num(), self._marks.nan_to_num())
        )

    def weights(self) -> Weights:
        parameters, buffers = list(self.module.parameters()), [each.detach().cpu() for each in self.module.buffers()]
        if tuple(each.shape for each in parameters) != self.shapes or len(buffers) != len(self._buffers):
            raise SceneError("Recorder: the model's weights have another shape than at the start. Use a new Recorder.")
        flat = torch.cat([each.detach().reshape(-1).to("cpu", self._dtype) for each in parameters])
        # Snapshots share a buffer that has not changed, as a mask never does.
        pairs = zip(self._buffers, buffers, strict=True)
        self._buffers = tuple(old if _are_equal(old, new) else new.clone() for old, new in pairs)
        return Weights(flat.numpy(), self._buffers)

    def outputs(self, weights: Weights, x: Any) -> Any:
        _load(self.twin, weights)
        if isinstance(x, torch.Tensor | np.ndarray) and len(x) > ROWS_AT_ONCE:
            with suppress(RuntimeError, TypeError, IndexError):  # a model of a whole graph takes no part of it
                parts = (x[first : first + ROWS_AT_ONCE] for first in range(0, len(x), ROWS_AT_ONCE))
                return torch.cat([self.twin(self._beside(part)) for part in parts])
        return self.twin(self._beside(x))

    def cost(self, outputs: Any, y: Any) -> float:
        return super().cost(outputs, self._beside(y))

    def landscape(self, origin: Weights, examples: Examples) -> Map:
        """Running statistics belong to one point of the path, so a batch norm that learns takes those of the rows."""
        _load(self.twin, origin)
        twin, x, y = _copy_of(self.twin), self._beside(examples.x), self._beside(examples.y)
        pairs = zip(twin.named_buffers(), self._first, strict=True)
        for name in [name for (name, now), first in pairs if not _are_equal(now.cpu(), first)]:
            torch.func.replace_all_batch_norm_modules_(twin.get_submodule(name.rpartition(".")[0]))

        def cost_at(flat: torch.Tensor) -> Any:
            return self.loss(torch.func.functional_call(twin, _parts(twin, flat), (x,)), y)

        def costs(stack: Array) -> Array:
            if (at_once := ROWS_AT_ONCE * 8 // (examples.rows or ROWS_AT_ONCE * 8)) > 8:
                # Not every layer or loss can be mapped over a stack of weights.
                with suppress(RuntimeError, TypeError, ValueError), warnings.catch_warnings(action="ignore"):
                    mapped = torch.func.vmap(cost_at, chunk_size=at_once)(torch.from_numpy(stack))
                    return np.asarray(mapped.cpu().double().reshape(len(stack)))
            return np.array([self.cost(_load(twin, Weights(w))(x), y) for w in stack])

        return costs

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        device = next(self.twin.parameters()).device
        devices, kind = ([], None) if device.type == "cpu" else ([device], device.type)
        with super().undisturbed(), torch.random.fork_rng(devices, device_type=kind or "cpu"), torch.no_grad():
            yield

    def _beside(self, values: Any) -> Any:
        """On the model's device. A NumPy array also gets the model's precision."""
        weight = next(self.twin.parameters())
        if isinstance(values, np.ndarray):
            values = torch.tensor(values, dtype=weight.dtype if values.dtype.kind == "f" else None)
        return values.to(weight.device) if isinstance(values, torch.Tensor) else values


def _are_equal(one: torch.Tensor, other: torch.Tensor) -> bool:
    """A sparse buffer is a graph, which stays as it is and cannot be compared."""
    return bool(one.layout != torch.strided or torch.equal(one, other))


def _copy_of(module: torch.nn.Module) -> torch.nn.Module:
    """A layer may hold a tensor that it computed, which `deepcopy` would refuse."""
    held = (value for layer in module.modules() for value in vars(layer).values() if isinstance(value, torch.Tensor))
    twin = deepcopy(module, {id(value): value.detach().clone() for value in held if not value.is_leaf})
    for parameter in twin.parameters():
        parameter.detach_()
    return twin


def _parts(module: torch.nn.Module, flat: torch.Tensor) -> dict[str, torch.Tensor]:
    parameters = dict(module.named_parameters())
    parts = flat.split([each.numel() for each in parameters.values()])
    return {name: part.reshape(own.shape).to(own) for (name, own), part in zip(parameters.items(), parts, strict=True)}


def _load(module: torch.nn.Module, weights: Weights) -> torch.nn.Module:
    values = [*_parts(module, torch.from_numpy(weights.flat)).values(), *weights.buffers]
    for own, value in zip([*module.parameters(), *module.buffers()], values, strict=False):
        own.data = value.to(own.device, copy=True)
    return module
