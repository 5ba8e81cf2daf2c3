"""How does it get there? One run, from a start that is plainly wrong."""

from collections.abc import Sequence

from gdanim.fit.descent.setup import Setup
from gdanim.fit.problem.table import TableProblem
from gdanim.lessons.held_out import overfitting
from gdanim.lessons.lesson import Lesson, form_of, has_a_weight_each, has_plain_map, map_of

MOST_WEIGHTS = 9  # that a reader can follow by name


def _question(setups: Sequence[Setup]) -> str:
    if not isinstance(problem := setups[0].problem, TableProblem):
        return "function"
    task, kind = problem.task, problem.task.model.form.kind
    if task.loss.margin is not None and kind != "network":
        return task.loss.name
    if task.loss.link.of_classes:
        name = "softmax" if task.model.heads > 1 else "logistic"
        return {"network": "network classes", "poly": f"{name} poly"}.get(kind, name)
    if task.penalty and kind != "network":
        return "lasso" if task.penalty.l1 else "ridge"
    return kind if task.loss.link.is_identity else "curve"


def _panels(setups: Sequence[Setup]) -> tuple[str, ...]:
    setup, form = setups[0], form_of(setups[0])
    if form is None:
        return map_of(setup), "cost"
    if setup.settings["cost"] in ("perceptron", "hinge"):  # a perceptron's cost is zero at a start that is useless
        return "fit", "accuracy" if setup.settings["cost"] == "perceptron" else "cost"
    if has_plain_map(setup):
        return "fit", map_of(setup), "cost"
    return (
        ("fit", "weights", "cost") if has_a_weight_each(setup) and len(setup.start) <= MOST_WEIGHTS else ("fit", "cost")
    )


LESSON = Lesson(question=_question, panels=_panels, conclude=lambda runs: [overfitting(run) for run in runs])
