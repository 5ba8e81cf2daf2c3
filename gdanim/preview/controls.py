"""The controls that suit a figure, with the values that it was drawn with."""

from collections.abc import Sequence
from typing import Any

from gdanim.fit.descent.optimizers import OPTIMIZERS
from gdanim.numbers import flag_value, round_down
from gdanim.recording.recording import Recording
from gdanim.recording.run import Run
from gdanim.scene import Scene

MOST_TYPED = 12  # parameters, of a start that the page offers as text


def controls_of(scene: Scene, recording: Recording) -> dict[str, Any]:
    """A setting that the runs share has one control, and any other has one for each run."""
    runs = recording.runs[:1] if recording.sweep else recording.runs
    own = [run for run in runs if run.rule]

    def each_or_one(option: str, among: Sequence[Run]) -> Sequence[Run]:
        differ = len(getattr(scene, option)) > 1 or len({run.settings.get(option) for run in among}) > 1
        return runs if differ and among else among[:1]

    rates = [] if recording.sweep == "lr" else each_or_one("lr", [run for run in own if run.settings.get("lr")])
    has_start = recording.one_set_of_parameters and len(runs[0].parameters) <= MOST_TYPED
    return {
        "rates": [_rate(recording, run, own if len(rates) == 1 else [run]) for run in rates],
        "optimizers": [run.settings["optimizer"] for run in each_or_one("optimizer", own)],
        "choices": {name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
        "starts": [flag_value(run.params[0].tolist()) for run in each_or_one("start", own)] if has_start else [],
        "parameters": runs[0].parameters if has_start else [],
        "steps": scene.steps if scene.steps is not None else max(run.last for run in recording.runs),
        "theme": scene.theme,
        "phone": scene.given().get("size") == "phone",
    }


def _rate(recording: Recording, run: Run, sharing: Sequence[Run]) -> dict[str, Any]:
    """The slider of the runs that share the rate of `run`. Its mark is where the first of them would diverge."""
    critical = [each.critical_lr for each in sharing if each.critical_lr]
    differing = [name for name in recording.story.names if name != "lr" and name in run.settings]
    name = run.label or ", ".join(f"{name} {flag_value(run.settings[name])}" for name in differing)
    return {
        "value": run.settings.get("lr"),
        "critical": round_down(min(critical), 3) if critical else None,
        "run": name if len(sharing) == 1 and not recording.sweep else "",
    }
