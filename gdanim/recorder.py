"""Two lines in a training loop."""

import os
import sys
from collections import Counter
from collections.abc import Callable
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from gdanim.errors import SceneError
from gdanim.scene import Scene
from gdanim.training.history import Metric
from gdanim.training.measuring import Snapshot, Studied, Study, histories_of
from gdanim.training.models import Examples, UserFunction, UserModel, numbers_in
from gdanim.training.stored import write_history
from gdanim.training.thinning import Thinned

MAX_VALUES = 50_000_000
USUAL_SNAPSHOTS, MOST_SNAPSHOTS = 120, 10_000
MOST_LOGGED = 1000  # values of each of the user's own numbers


class Recorder(Studied):
    """Watches a model as it trains, for `Scene(replay=recorder)`. It changes nothing in the training.

    `model` is a `torch.nn.Module`, whose cost is `loss(model(x), y)`. Or it is a function, whose cost is
    `loss(model(w, x), y)`, and then `start` is the first w. `held_out` is another x and y.
    `every` takes a snapshot every so many steps; without it, they are thinned as the run goes on.
    """

    def __init__(
        self,
        model: Callable[..., Any],
        x: Any,
        y: Any,
        loss: Callable[[Any, Any], Any],
        *,
        start: Any = None,
        held_out: tuple[Any, Any] | None = None,
        every: int | None = None,
    ) -> None:
        if every is not None and not (isinstance(every, Integral) and every >= 1):
            raise SceneError(f"Recorder: every must be a whole number of steps from 1, not {every!r}.")
        if held_out is not None and not (isinstance(held_out, tuple | list) and len(held_out) == 2):
            raise SceneError("Recorder: held_out must be a pair, as in held_out=(x_test, y_test).")
        self._model, self._every = _model_of(model, loss, start), every
        first = Snapshot(0, self._model.weights())
        self._study = Study(self._model, Examples(x, y), Examples(*held_out) if held_out else None, first)
        most = min(MOST_SNAPSHOTS if every else USUAL_SNAPSHOTS, MAX_VALUES // len(first.weights.flat))
        self._snapshots = Thinned[Snapshot](most - 1, every or 1)  # one place is for the last step
        self._snapshots.keep(0, first)
        self._count = self._step = 0
        self._last: Snapshot | None = None  # of a step between two snapshots, once it has been asked for
        self._blew_up = False
        self._logged: dict[str, Thinned[tuple[int, float]]] = {}
        self._latest: dict[str, tuple[int, Any]] = {}
        self._times_logged = Counter[str]()

    def step(self, w: Any = None, /, *, step: int | None = None, **numbers: Any) -> None:
        """Call it after each update, with the new weights if the model is a function.

        Any other numbers are logged under their names. `step` is the number of this step, if it is not the next.
        """
        if step is not None and not (isinstance(step, Integral) and step > self._step):
            raise SceneError(f"Recorder: step must be a whole number above {self._step:,}, not {step!r}.")
        self._model.note(w)
        self._count += 1
        self._step = int(step or self._step + 1)
        for name, value in numbers.items():
            self._log(name, value)
        if not self._blew_up and self._snapshots.wants(self._count):
            snapshot = self._snapshot()
            self._snapshots.keep(self._count, snapshot)
            self._blew_up = snapshot.has_blown_up

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write all that the picture needs to an .npz file, which opens without the model."""
        if Path(path).suffix.lower() != ".npz":
            raise SceneError(f"A run is saved as .npz, not as {path}. For a picture, use Scene(replay=recorder).save.")
        write_history(Path(path).expanduser(), lambda: histories_of([self])[0])

    def _study_so_far(self) -> Study:
        if not self._count:
            raise SceneError("The recorder has no steps. Call recorder.step() after each update of the weights.")
        snapshots, notes = list(self._snapshots.kept.values()), []
        if snapshots[-1].step < self._step and not self._blew_up:
            if not (self._last and self._last.step == self._step):
                self._last = self._snapshot() if self._model.is_as_noted() else None
            if self._last:
                snapshots.append(self._last)
            else:
                notes.append(
                    f"The weights changed after the last step(), so the run ends at step {snapshots[-1].step:,}."
                )
        if self._every and self._snapshots.is_thinned:
            notes.append(f"A snapshot every {self._every:,} steps is past the limits, so the later ones are thinned.")
        self._study.update(snapshots, {name: self._series(name, snapshots) for name in self._logged}, tuple(notes))
        return self._study

    def _snapshot(self) -> Snapshot:
        logged = {name: _number(name, value) for name, (step, value) in self._latest.items() if step == self._step}
        return Snapshot(self._step, self._model.weights(), logged)

    def _log(self, name: str, value: Any) -> None:
        """A tensor is read only if it is kept, since that waits for its device."""
        if name not in self._logged:
            self._logged[name] = Thinned(MOST_LOGGED)
        count = self._times_logged[name]
        if self._logged[name].wants(count):
            self._logged[name].keep(count, (self._step, _number(name, value)))
        self._latest[name], self._times_logged[name] = (self._step, value), count + 1

    def _series(self, name: str, snapshots: list[Snapshot]) -> Metric:
        step, value = self._latest[name]
        values = dict(self._logged[name].kept.values()) | {step: _number(name, value)}
        values |= {each.step: each.logged[name] for each in snapshots if name in each.logged}
        return Metric(np.array(sorted(values)), np.array([values[step] for step in sorted(values)]))

    def __repr__(self) -> str:
        return f"<Recorder: {len(self._snapshots.kept[0].weights.flat):,} weights, {self._step:,} steps>"

    def _repr_html_(self) -> str | None:
        """Its figure, for a notebook."""
        return Scene(replay=self)._repr_html_() if self._count else None


def _model_of(model: Any, loss: Callable[[Any, Any], Any], start: Any) -> UserModel:
    torch = sys.modules.get("torch")  # whoever has a module has imported it
    if torch and isinstance(model, torch.nn.Module):
        from gdanim.training.pytorch import Module

        if start is not None:
            raise SceneError("Recorder: a module starts from its own weights. Leave out start.")
        return Module(model, loss)
    if not callable(model) or start is None:
        raise SceneError(
            "Recorder: give a torch.nn.Module, or a function predict(w, x) and its first weights as start."
        )
    return UserFunction(model, loss, start)


def _number(name: str, value: Any) -> float:
    if (array := numbers_in(value)) is None or array.size != 1:
        raise SceneError(f"Recorder: step({name}=…) must be one number, not {value!r:.40}.")
    return float(array.item())
