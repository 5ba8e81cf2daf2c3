"""The runs that gdanim took itself, or replayed on a problem that it knows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self, cast

import numpy as np

from gdanim.arrays import Array, Map, Rows
from gdanim.fit.descent.optimizers import DECAY, GD, REPLAY, VELOCITY
from gdanim.fit.descent.setup import Setup
from gdanim.fit.problem.base import Problem
from gdanim.fit.problem.functions import FunctionProblem
from gdanim.fit.problem.models import Network
from gdanim.fit.problem.table import TableProblem
from gdanim.recording.equation import Equation, digits_of
from gdanim.recording.fit import Fit
from gdanim.recording.landscape import Landscape
from gdanim.recording.recording import Function, Recording
from gdanim.recording.run import Rule, Run, Trajectory, Verdict
from gdanim.recording.slices import slice_of


@dataclass(frozen=True, eq=False, kw_only=True)
class Descended(Run):
    setup: Setup

    @classmethod
    def of(cls, setup: Setup, trajectory: Trajectory, start_is_picked: bool, **outcome: Any) -> Self:
        problem, optimizer = setup.problem, setup.optimizer
        fit = _fit(problem, trajectory) if isinstance(problem, TableProblem) else None
        formula = problem.formula if isinstance(problem, FunctionProblem) else fit and fit.form.formula
        own = (
            {"optimizer": optimizer.name, "start": tuple(setup.start.tolist())} if optimizer else {"optimizer": REPLAY}
        )
        settings = {**setup.settings, **own, "replay": setup.log and setup.log.name}
        # Only a quadratic cost is whitened from its inputs alone.
        is_whitened = problem.scaling == "whiten" and not problem.has_countless_minima
        helps = {"whiten" if problem.quadratic and not formula else "steps": is_whitened}
        helps["start"] = bool(start_is_picked and fit and formula)  # it is found from the optimum
        reason: str | None = problem.solution.no_optimum
        if reason == "inseparable" and fit and not (fit.is_straight and len(fit.data.x) <= 2):
            reason += " by it"  # its boundary is no line
        if reason == "duplicate" and problem.rows < len(problem.parameters):
            reason = "few rows"
        if reason == "tied" and outcome["verdict"] is Verdict.NEVER_ARRIVES:
            reason = "endless"
        return cls(
            setup=setup,
            trajectory=trajectory,
            parameters=problem.parameters,
            settings={name: value for name, value in settings.items() if value is not None},
            help=tuple(name for name, is_given in helps.items() if is_given),
            lowest=problem.solution.lowest,
            no_optimum=reason,
            critical_lr=setup.critical_lr,
            has_named_parameters=bool(formula),
            fit=fit,
            rule=_rule(setup),
            noisy=setup.noisy,
            **outcome,
        )

    @property
    def problem(self) -> Problem:
        return self.setup.problem

    @cached_property
    def params(self) -> Array:
        params = self.to_data(self.path).copy()
        params[0] = self.setup.start  # as it was given, not as it comes back from scaling
        return params

    @cached_property
    @np.errstate(all="ignore")
    def validation(self) -> Array | None:
        return self._along(self.problem.held_out_costs)

    @cached_property
    def training(self) -> Array:
        return self.costs - self.problem.penalty_at(self.path)

    @cached_property
    def accuracy(self) -> Array | None:
        return self._along(self.fit.accuracy) if self.fit else None

    @cached_property
    def validation_accuracy(self) -> Array | None:
        return self._along(partial(self.fit.accuracy, held_out=True)) if self.fit else None

    def _along(self, measure: Callable[[Array], Array | None]) -> Array | None:
        return None if measure(self.path[:1]) is None else self.setup.along(cast(Map, measure), self.path)

    def to_data(self, w: Array) -> Array:
        return self.problem.to_data(w)

    def gradient(self, w: Array) -> Array:
        return self.problem.sample.gradient(w)

    @np.errstate(all="ignore")
    def costs_between(self, index: int, share: float) -> tuple[float, float, float | None]:
        """Those of the model that is drawn. On a large table, a sample says how far the cost sags between two steps.

        A step that leaps the valley was never at its bottom, so no cost sags below both of its ends.
        """
        problem, rows = self.problem, slice(index, index + 1 + bool(share))
        ends, costs, training = self.path[rows], self.costs[rows], self.training[rows]
        held_out = None if self.validation is None else self.validation[rows]
        if self.setup.stride(index) > 1:  # those may only join the steps that were measured
            costs, held_out = problem.costs(ends), problem.held_out_costs(ends)
            training = costs - problem.penalty_at(ends)
        if not share:
            return float(costs[0]), float(training[0]), None if held_out is None else float(held_out[0])

        def sagging(exact: Array, sampled: Array) -> float:
            (before, after), (sampled_before, sampled_after, between) = exact.tolist(), sampled.tolist()
            sag = between - (1 - share) * sampled_before - share * sampled_after
            straight = (1 - share) * before + share * after
            return float(max(straight + sag, min(before, after)) if math.isfinite(sag) else straight)

        points = np.array([*ends, ends[0] + share * (ends[1] - ends[0])])
        whole = problem.sample.cost(points)
        bare = whole - problem.penalty_at(points)
        sampled = problem.held_out_costs(points) if problem.sample is problem else None
        validation = None if held_out is None else sagging(held_out, bare if sampled is None else sampled)
        return sagging(costs, whole), sagging(training, bare), validation

    def batch_at(self, step: int) -> Rows | None:
        problem = self.problem
        return (
            problem.task.training[self.setup.rows(step)]
            if self.setup.batch and isinstance(problem, TableProblem)
            else None
        )

    @cached_property
    def growth(self) -> Array:
        """Of the cost above the minimum. With none, the distance gone, squared."""
        if self.minimum is None:
            return np.asarray(np.abs((self.path - self.path[0]) / self.problem.scale(self.path[0])).max(axis=1) ** 2)
        heights = np.abs(self.costs - self.problem.sample.cost(self.minimum))
        return np.asarray(heights / max(heights[0], 1e-300))


def _fit(problem: TableProblem, trajectory: Trajectory) -> Fit:
    task, model = problem.task, problem.task.model
    lowest = trajectory.path[trajectory.costs.argmin()] if problem.optimum is None else problem.optimum
    return Fit(
        data=task.data,
        outputs=problem.outputs,
        held_out=task.held_out,
        link=task.loss.link,
        heads=task.model.heads,
        form=task.model.form,
        weights=task.model.weights,
        best=problem.optimum,
        task=task,
        margin=task.loss.margin,
        loss_tex=task.loss.tex,
        penalty=task.penalty,
        hidden=(lambda w, x: model.hidden(problem.to_data(w), x)) if isinstance(model, Network) else None,
        write=partial(Equation.of, problem, lowest),
        digits=partial(digits_of, problem, lowest),
    )


def _rule(setup: Setup) -> Rule | None:
    if (optimizer := setup.optimizer) is None:
        return None
    schedule = setup.schedule.text if setup.schedule else ""
    lines = tuple(line for line in optimizer.rule if line != DECAY or setup.settings["weight_decay"])
    return Rule(optimizer.title, lines, optimizer is GD, VELOCITY in optimizer.rule, setup.shrinks, schedule)


@dataclass(frozen=True, eq=False, kw_only=True)
class Descents(Recording):
    runs: tuple[Descended, ...]
    without_penalty: Callable[[Run, str], Problem]  # a run's problem under a scaling

    @property
    def function(self) -> Function | None:
        problem = self.runs[0].problem
        return Function(problem.name, problem.formula) if isinstance(problem, FunctionProblem) else None

    @property
    def dimensions(self) -> int:
        return min(2, *(len(run.parameters) for run in self.runs))

    def landscape(self, runs: Sequence[Run], dimensions: int = 2, without_penalty: bool = False) -> Landscape:
        """Runs that differ in their penalty share the cost without it. Others are shown on the first one's."""
        own = [run for run in self.runs if run in runs]
        problem, scalings = own[0].problem, {run.scaling for run in own}
        penalties = {run.fit.penalty for run in own if run.fit}
        if is_bare := any(penalties) and (without_penalty or len(penalties) > 1):
            is_formula = own[0].has_named_parameters
            problem = self.without_penalty(own[0], "off" if "off" in scalings or is_formula else "on")
        elif len({run.problem for run in own}) == 1:
            own = [run for run in self.runs if run.problem is problem]
        elif len(scalings) > 1:
            problem = next((run.problem for run in own if not run.scaled), problem)
        return slice_of(problem, {run: run.setup for run in own}, dimensions, is_bare)
