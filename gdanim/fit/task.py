"""The fitting of a model to a table, and the one maker of its problems."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdanim.data.dataset import Dataset
from gdanim.errors import SceneError
from gdanim.fit import optima
from gdanim.fit.arrays import Array, Map, Rows, spread
from gdanim.fit.coordinates import through, whitened_at_optimum
from gdanim.fit.losses import Loss
from gdanim.fit.models import Linear, Model, Network, Typed
from gdanim.fit.objectives import Objective, Penalised, RowCost
from gdanim.fit.penalties import Penalty
from gdanim.fit.problem import SAMPLE_ROWS, Problem
from gdanim.fit.quadratic import Quadratic
from gdanim.fit.scaling import UNSCALED, Scaling

LOGIT_SCALE = 4  # the S-curve does its rising within about this much
PRODUCTS_PER_VALUE = 16  # in a matrix product, so many take as long as one tanh or exp
SHARP = 0.01  # of y's spread: a corner of the loss that is narrower acts as a kink
MOST_WHITENED = 500  # parameters; past this, the features are whitened and not the Hessian


def split(rows: int, share: float, seed: int) -> tuple[Rows, Rows]:
    """The training rows and the held-out ones, each in the table's order."""
    if not share:
        return np.arange(rows), np.arange(0)
    count = round(share * rows)
    if not 1 <= count <= rows - 2:
        raise SceneError(f"validation: {share:g} of {rows:,} rows is {count:,}. Hold out at least 1, and keep 2.")
    order = np.random.RandomState(seed).permutation(rows)
    return np.sort(order[count:]), np.sort(order[:count])


@dataclass(frozen=True, eq=False)
class Task:
    model: Model  # in data units
    loss: Loss
    penalty: Penalty
    data: Dataset
    training: Rows
    held_out: Rows
    seed: int = 0
    _posed: dict[str, Problem] = field(default_factory=dict, init=False, repr=False)

    def pose(self, scaling: str) -> Problem:
        """Batches, scaled twins and optima all come from here, so they cannot disagree."""
        if scaling not in self._posed:
            self._posed[scaling] = self._whitened() if scaling == "whiten" else self._solved(scaling)
        return self._posed[scaling]

    def in_data_units(self, scaling: str) -> Problem:
        """The cost that a run under `scaling` descends. Its penalty is on the standardised weights."""
        if not self.penalty or scaling == "off":
            return self.pose("off")
        problem = self.pose(scaling)
        forward = problem.from_data(np.eye(len(problem.parameters))).T
        return through(problem, forward, problem.to_data, "off", UNSCALED, self.data_scale)

    def sampled(self) -> "Task":
        return replace(self, training=self.training[self.sample])

    @cached_property
    def features(self) -> Array:
        return self.data.features[self.training] if len(self.training) < self.data.rows else self.data.features

    @cached_property
    def y(self) -> Array:
        return self.data.y.values[self.training]

    @cached_property
    def sample(self) -> Rows:
        """Places among the training rows: all or, of a large table, always the same few thousand."""
        if len(self.training) <= SAMPLE_ROWS:
            return np.arange(len(self.training))
        return np.sort(np.random.RandomState(0).choice(len(self.training), SAMPLE_ROWS, replace=False))

    @cached_property
    def reach(self) -> float:
        """The change in the model's output that matters."""
        return LOGIT_SCALE if self.data.y.classes else spread(self.y)

    @cached_property
    def data_scale(self) -> Map:
        return self._scale(self.model)

    @property
    def reducible(self) -> bool:
        """Whether the rows reduce to a quadratic, so that no step need visit them."""
        return isinstance(self.model, Linear) and self.loss.square is not None

    @property
    def work(self) -> int:
        units = sum(self.model.widths[1:]) if isinstance(self.model, Network) else self.model.heads
        return len(self.training) * max(units, len(self.model.parameters) // PRODUCTS_PER_VALUE)

    @property
    def sharp(self) -> bool:
        """Whether the loss has a kink, round which a constant rate hovers for ever."""
        return self.loss.corner is not None and self.loss.corner < SHARP * self.reach

    @property
    def smooth(self) -> bool:
        model = self.model
        kinked = model.activation == "relu" if isinstance(model, Network) else False
        kinked |= isinstance(model, Typed) and not model.formula.smooth
        return not (kinked or self.loss.corner == 0 or self.penalty.l1)

    def unsolved(self, model: Model, scaling: str, change: Scaling) -> Problem:
        """The problem of a variant of the model, with nothing known yet of its minima."""
        loss, y, inputs = self.loss, self.y, model.inputs(self.features)
        scale = self._scale(model)

        def penalised(objective: Objective) -> Objective:
            return Penalised(objective, self.penalty, model.weights) if self.penalty else objective

        def on_rows(rows: Rows, count: int) -> Objective:
            return penalised(RowCost(model, loss, inputs[:, rows], y[rows], loss.weight(count) * count / len(rows)))

        objective: Objective = RowCost(model, loss, inputs, y, loss.weight(len(y)))
        quadratic, validation = None, None
        if self.reducible and loss.square:
            objective = reduced = Quadratic.of_rows(inputs, y, loss.square * loss.weight(len(y)))
            quadratic = None if self.penalty.l1 else reduced.with_ridge(self.penalty.l2 * model.weights)
        if len(held := self.held_out):
            held_inputs = model.inputs(self.data.features[held])
            validation = RowCost(model, loss, held_inputs, self.data.y.values[held], loss.weight(len(held)))
        return Problem(
            parameters=model.parameters,
            objective=quadratic or penalised(objective),
            start=change.to_data(model.start(self.seed)),
            scale=scale,
            quadratic=quadratic,
            task=self,
            scaling=scaling,
            change=change,
            outputs=lambda w, features: model.outputs(w, model.inputs(features)),
            on_rows=on_rows,
            with_loss=lambda other: penalised(RowCost(model, other, inputs, y, loss.weight(len(y)))),
            validation=validation,
        )

    def _scale(self, model: Model) -> Map:
        return model.scale(self.features if isinstance(model, Linear) else self.features[self.sample], self.reach)

    def _solved(self, scaling: str) -> Problem:
        model, change = self.model.standardised(self.features) if scaling == "on" else (self.model, UNSCALED)
        problem = self.unsolved(model, scaling, change)
        if isinstance(model, Linear) and not self.penalty:
            known = self._orthonormal
            return replace(problem, solution=known.solution.moved(lambda w: problem.from_data(known.to_data(w))))
        return replace(problem, solution=optima.solve(problem, model))

    @cached_property
    def _orthonormal(self) -> Problem:
        """With no penalty, every scaling has the same minima, and they are best found here."""
        assert isinstance(self.model, Linear)
        model, change, duplicates = self.model.orthonormal(self.features)
        problem = self.unsolved(model, "whiten", change)
        return replace(problem, solution=optima.solve(problem, model, duplicates))

    def _whitened(self) -> Problem:
        model = self.model
        if isinstance(model, Network):
            variant, change = model.whitened(self.features, None if self.data.y.classes else self.y)
            return self.unsolved(variant, "whiten", change)
        if self.penalty.l1:
            raise SceneError("scale: whiten mixes the weights, so l1 could not take one to zero. Use --scale on.")
        if isinstance(model, Linear):
            base = self.pose("on") if self.penalty else self._orthonormal
        else:
            base = self.pose("off")
        if not base.solution.minima and isinstance(model, Typed):
            raise SceneError("scale: whiten needs the optimum, and none was found. Use --scale off and a --start.")
        if not base.solution.minima or len(base.parameters) > MOST_WHITENED:
            return replace(base, scaling="whiten")
        return whitened_at_optimum(base)
