"""The lessons that the page offers. A figure's lesson is the option in which its runs differ."""

from gdanim.options.conflicts import Layer, overlay
from gdanim.options.settings import PER_RUN
from gdanim.scene import Scene

ONE_RUN, OTHER = "one", "other"
PRESETS: dict[str, Layer] = {
    ONE_RUN: {},
    "lr": {"lr": ["small", "good", "large"], "optimizer": ["gd"]},
    "scale": {"scale": ["off", "on"], "lr": ["good"], "optimizer": ["gd"]},
    "optimizer": {"optimizer": ["gd", "momentum", "adam"], "lr": ["good"]},
    "model": {"model": ["line", "poly:3", "poly:9"], "lr": ["good"], "validation": 0.3},
}
BOUNDARIES = ["logistic", "logistic:2", "logistic:6"]  # in place of the curves, where y is classes
LEFT_TO_GDANIM = {"lr": "good", "scale": "auto"}


def lessons_for(saved: Scene) -> list[str]:
    """There are none where the author has set up the runs one by one."""
    if saved.replay is not None or saved.sweep or saved.label or max(len(saved.color), len(saved.start)) > 1:
        return []
    suits = {"scale": saved.function is None, "model": takes_any_model(saved)}
    return [name for name in PRESETS if suits.get(name, True)]


def takes_any_model(saved: Scene) -> bool:
    """A saved start or a replay has the parameters of its own model."""
    return saved.function is None and saved.replay is None and not saved.start


def lesson_in(options: Layer) -> str:
    differing = _with_several(options)
    return next((name for name in reversed(PRESETS) if name in differing), OTHER if differing else ONE_RUN)


def lesson_options(lesson: str, saved: Scene, model: str) -> Layer:
    """What turns the saved scene into that lesson, with this model. The saved runs differ in nothing else."""
    options = {"model": [model]} | PRESETS[lesson] if saved.function is None else dict(PRESETS[lesson])
    if lesson == "model" and model.startswith(("logistic", "softmax")):
        options["model"] = BOUNDARIES
    if lesson == "model" and saved.validation:
        del options["validation"]
    for name in _with_several(overlay(saved.given(), options)):
        options.setdefault(name, [LEFT_TO_GDANIM.get(name, getattr(saved, name)[0])])
    as_saved = {name: list(getattr(saved, name)) for name in PER_RUN}
    return {name: value for name, value in options.items() if value != as_saved.get(name)}


def _with_several(options: Layer) -> list[str]:
    """One start is itself a list, of numbers."""
    lists = {name: values for name in PER_RUN if isinstance(values := options.get(name), list | tuple)}
    return [name for name, values in lists.items() if len(values) > 1 and (name, type(values[0])) != ("start", float)]
