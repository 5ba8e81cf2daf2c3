"""The problem of a task. Its batches, its sample and its held-out cost all come from here, so they cannot disagree."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gdanim.arrays import Array, Map, Rows, in_slices, on_two_threads
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.links import SIGMOID, STEP
from gdanim.fit.problem.losses import Loss
from gdanim.fit.problem.models import Model
from gdanim.fit.problem.objectives import Objective, Ridge, Through, Tilted
from gdanim.fit.problem.quadratic import Quadratic
from gdanim.fit.problem.rows import cost_of_rows
from gdanim.fit.problem.scaling import Coordinates
from gdanim.fit.problem.task import SAMPLE_ROWS, Task

WATCHED_ROWS = 64  # enough to tell whether two fits look alike


@dataclass(frozen=True, eq=False, kw_only=True)
class TableProblem(Problem):
    task: Task
    outputs: Callable[[Array, Array], Array]  # (w, rows of features in data units) -> h
    on_rows: Callable[[Rows, int], Objective]  # of some training rows, counted as if so many
    with_loss: Callable[[Loss], Objective]  # the objective under another loss

    @classmethod
    def of(cls, task: Task, model: Model, scaling: str, coordinates: Coordinates) -> Self:
        """For the task's model under a scaling, with nothing known yet of its minima."""
        loss, penalty, y, inputs = task.loss, task.penalty, task.y, model.inputs(task.features)
        ridge = penalty.l2 * model.weights

        def penalised(objective: Objective) -> Objective:
            return Ridge(objective, ridge) if penalty.l2 else objective

        def on_rows(rows: Rows, count: int) -> Objective:
            weight = loss.weight(count) * count / len(rows)
            return penalised(cost_of_rows(model, loss, inputs.take(rows, axis=1), y[rows], weight))

        def with_loss(other: Loss) -> Objective:
            return penalised(cost_of_rows(model, other, inputs, y, loss.weight(len(y))))

        def objective_of(inputs: Array, y: Array) -> Objective:
            weight = loss.weight(len(y))
            if task.reducible and loss.square:
                return Quadratic.of_rows(inputs, y, loss.square * weight)
            return cost_of_rows(model, loss, inputs, y, weight)

        objective, held, validation = objective_of(inputs, y), task.held_out, None
        bowl = objective.with_ridge(ridge) if isinstance(objective, Quadratic) else None
        if len(held):
            validation = objective_of(model.inputs(task.data.features[held]), task.data.y.values[held])
        return cls(
            parameters=model.parameters,
            objective=bowl or penalised(objective),
            start=coordinates.to_data(model.start(task.seed)),
            scale=task.scale_of(model),
            quadratic=None if penalty.l1 else bowl,
            validation=validation,
            scaling=scaling,
            coordinates=coordinates,
            rows=len(y),
            work=len(model.parameters) if task.reducible else task.work,
            smooth=model.smooth and loss.corner != 0 and not penalty.l1,
            kinked=task.kinked,
            is_defined_everywhere=model.is_defined_everywhere,
            shows_parameters=len(model.parameters) <= 3 or not loss.link.of_classes,
            lasso=penalty.l1 * model.weights if penalty.l1 else None,
            task=task,
            outputs=lambda w, features: model.outputs(w, model.inputs(features)),
            on_rows=on_rows,
            penalty_at=lambda w: penalty.value(w * model.weights),
            with_loss=with_loss,
        )

    def whitened(self, forward: Array, scale: Map) -> Self:
        """The same problem in the coordinates forward·w."""
        backward = np.linalg.inv(forward)
        quadratic = self.quadratic and self.quadratic.through(backward)
        return replace(
            self,
            objective=quadratic or Through(self.objective, backward),
            scale=scale,
            solution=self.solution.moved(lambda w: w @ forward.T),
            quadratic=quadratic,
            validation=self.validation and Through(self.validation, backward),
            scaling="whiten",
            coordinates=self.coordinates.then(forward, backward),
            outputs=lambda w, features: self.outputs(w @ backward.T, features),
            on_rows=lambda rows, count: Through(self.on_rows(rows, count), backward),
            penalty_at=lambda w: self.penalty_at(w @ backward.T),
            with_loss=lambda loss: Through(self.with_loss(loss), backward),
        )

    def predict(self, w: Array, features: Array) -> Array:
        """For each row of features in data units: a number, the probability of class 1, or one of each class."""
        link = SIGMOID if self.task.loss.link is STEP else self.task.loss.link  # a step would hide how a line moves
        prediction = link.predict(self.outputs(w, features))
        return prediction if self.task.model.heads == 1 else prediction.mT

    def costs(self, points: Array) -> Array:
        return in_slices(self.cost, points, self.work, on_two_threads)

    def on_batch(self, rows: Rows) -> Objective:
        return self.on_rows(rows, len(rows))

    def fit_gaps(self, points: Array, target: Array) -> Array:
        """The root mean square, over some of the rows."""
        features, spread = self._watched
        there = self.predict(target, features)

        def gaps(some: Array) -> Array:
            misses = (self.predict(some, features) - there).reshape(len(some), -1)
            return np.asarray(np.sqrt(np.square(misses / spread).mean(axis=1)))

        return in_slices(gaps, points, len(features) * self.task.model.work)

    @cached_property
    def _watched(self) -> tuple[Array, float]:
        """Rows from all along the first feature, and the spread of what is predicted."""
        features = self.task.features[self.task.sample]
        places = np.linspace(0, len(features) - 1, min(WATCHED_ROWS, len(features))).astype(int)
        return features[features[:, 0].argsort(kind="stable")[places]], self.task.loss.link.spread(self.task.y)

    def slope_has_a_bound(self, lr: float) -> bool:
        return self.task.loss.bounded_slope and lr * self.task.penalty.l2 < 1

    def data_scale(self, w: Array) -> Array:
        return self.task.data_scale(self.to_data(w))

    def sample_at(self, w: Array | None) -> Self:
        if self.task.reducible or self.rows <= SAMPLE_ROWS:
            return self
        chosen, task = self.task.sample, self.task.sampled()
        objective = self.on_rows(chosen, self.rows)
        return replace(
            self,
            objective=objective if w is None else Tilted.to_match(objective, self.objective, w),
            rows=len(chosen),
            work=task.work,
            task=task,
            on_rows=lambda rows, count: self.on_rows(chosen[rows], count),
        )
