"""The controls that suit a figure, with the values that it was drawn with."""

from collections.abc import Sequence
from typing import Any

from gdanim.fit.optimizers import OPTIMIZERS
from gdanim.fit.recording import Recording, Run
from gdanim.numbers import flag_value, round_down
from gdanim.scene import Scene

MOST_TYPED = 12  # parameters, of a start that the page offers as text


def controls_of(scene: Scene, recording: Recording) -> dict[str, Any]:
    """A setting that the runs share has one control, and any other has one for each run."""
    runs = recording.runs[:1] if recording.sweep else recording.runs
    own = [run for run in runs if run.setup.optimizer]

    def each_or_one(option: str, among: Sequence[Run]) -> Sequence[Run]:
        differ = len(getattr(scene, option)) > 1 or len({run.settings[option] for run in among}) > 1
        return runs if differ and among else among[:1]

    rates = [] if recording.sweep == "lr" else each_or_one("lr", [run for run in own if run.setup.lr])
    has_start = recording.one_set_of_parameters and len(recording.problem.parameters) <= MOST_TYPED
    return {
        "rates": [{"value": run.setup.lr, "critical": _critical([run] if len(rates) > 1 else own)} for run in rates],
        "optimizers": [run.settings["optimizer"] for run in each_or_one("optimizer", own)],
        "choices": {name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
        "starts": [flag_value(run.setup.start.tolist()) for run in each_or_one("start", own)] if has_start else [],
        "parameters": recording.problem.parameters if has_start else [],
        "steps": scene.steps if scene.steps is not None else max(run.last for run in recording.runs),
        "theme": scene.theme,
        "phone": scene.given().get("size") == "phone",
    }


def _critical(runs: Sequence[Run]) -> float | None:
    """The rate above which the first of these runs to do so diverges."""
    rates = [run.setup.critical_lr for run in runs if run.setup.critical_lr]
    return round_down(min(rates), 3) if rates else None
