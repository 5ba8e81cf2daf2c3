"""The controls that suit a figure, with the values that it was drawn with."""

from collections.abc import Sequence
from typing import Any

from gdanim.data.dataset import Dataset
from gdanim.draw.look import SIZES
from gdanim.fit.descent.optimizers import OPTIMIZERS
from gdanim.numbers import flag_value, round_down
from gdanim.options.conflicts import Layer, overlay
from gdanim.options.fields import several
from gdanim.preview.columns import Columns
from gdanim.preview.lessons import lesson_in, lessons_for, takes_any_model
from gdanim.recording.recording import Recording
from gdanim.recording.run import Run
from gdanim.scene import Scene

MOST_TYPED = 12  # parameters, of a start that the page offers as text


def problem_controls(saved: Scene, tried: Layer, columns: Columns, drawn: Dataset | None) -> dict[str, Any]:
    """Those that need no picture, since they may be the way to one."""
    options = overlay(saved.given(), tried)
    x = options.get("x", [column.name for column in drawn.x] if drawn else [])
    y = options.get("y", drawn.y.name if drawn else "")
    return {
        "columns": columns._asdict(),
        "x": [str(key) for key in several(x)] if x and columns.numbers else [],
        "y": str(y) if columns.numbers else "",
        "models": list(tried.get("model", saved.model)) if takes_any_model(saved) else [],
        "lesson": lesson_in(options),
        "lessons": lessons_for(saved),
    }


def controls_of(scene: Scene, recording: Recording) -> dict[str, Any]:
    """Each run has its rate. An optimizer or a start that the runs share has one control."""
    runs = recording.runs[:1] if recording.sweep else recording.runs
    own = [run for run in runs if run.rule]

    def each_or_one(option: str) -> Sequence[Run]:
        differ = len(getattr(scene, option)) > 1 or len({run.settings.get(option) for run in own}) > 1
        return runs if differ and own else own[:1]

    rates = {run.settings.get("lr") for run in own} - {None}
    # Rates that were picked for each optimizer are equal only by chance.
    is_one_rate = len(scene.lr) == len(rates) == 1 and (len(scene.optimizer) == 1 or not isinstance(scene.lr[0], str))
    has_start = recording.one_set_of_parameters and len(runs[0].parameters) <= MOST_TYPED
    return {
        "rates": [_rate(recording, run) for run in runs] if rates and recording.sweep != "lr" else [],
        "isOneRate": is_one_rate,
        "optimizers": [run.settings["optimizer"] for run in each_or_one("optimizer")],
        "choices": {name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
        "starts": [flag_value(run.params[0].tolist()) for run in each_or_one("start")] if has_start else [],
        "parameters": runs[0].parameters if has_start else [],
        "steps": scene.steps if scene.steps is not None else max(run.last for run in recording.runs),
        "theme": scene.theme,
        "size": scene.given().get("size", "{}x{}".format(*scene.size)),
        "sizes": list(SIZES),
    }


def _rate(recording: Recording, run: Run) -> dict[str, Any]:
    differing = [name for name in recording.story.names if name != "lr" and name in run.settings]
    name = run.label or ", ".join(f"{name} {flag_value(run.settings[name])}" for name in differing)
    return {
        "value": run.settings.get("lr"),
        "critical": round_down(run.critical_lr, 3) if run.critical_lr else None,
        "run": "" if recording.sweep else name,
    }
