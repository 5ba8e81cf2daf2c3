"""A recording as frame data. docs/testing.md describes the format."""

import csv
import io
import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from gdanim.names import name_of
from gdanim.numbers import flag_value
from gdanim.options.settings import SETTINGS
from gdanim.recording.descended import Descended, Descents
from gdanim.recording.frames.rounding import reproducible_until
from gdanim.recording.frames.table import OPTIONAL, REQUIRED, frames_of
from gdanim.recording.recording import Recording
from gdanim.recording.run import Run

FORMAT = "gdanim-frames"
VERSION = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneRecording(Recording):
    """A recording that knows the options it came from, and can write itself out."""

    options: dict[str, Any]

    def label(self, run: Run) -> str:
        """The user's own, or a neutral one that no appearance option changes."""
        names = [name for name in (*self.story.names, *self.story.details) if name in run.settings]
        names = names or ["lr" if run.settings.get("lr") else "optimizer"]
        return run.label or " ".join(f"{name}={flag_value(run.settings[name])}" for name in names)

    def header(self) -> dict[str, Any]:
        first, data = self.runs[0], self.data
        return {
            "format": FORMAT,
            "version": VERSION,
            "scene": {name: _plain(value) for name, value in self.options.items()},
            "data": data
            and {"rows": data.rows, "skipped": data.skipped, "x": [x.name for x in data.x], "y": data.y.name},
            "parameters": list(first.parameters) if self.one_set_of_parameters else None,
            "optimum": optimum_of(first) if self.one_cost else None,
        }

    def run_header(self, run: Run) -> dict[str, Any]:
        return {
            "label": self.label(run),
            "optimizer": run.settings["optimizer"],
            "lr": run.settings.get("lr"),
            "scaled": run.scaled,
            "critical_lr": run.critical_lr,
            "status": run.status,
            "verdict": run.verdict and run.verdict.value,
            "settings": _deciding(run) if isinstance(run, Descended) else {},
            "parameters": list(run.parameters),
            "optimum": optimum_of(run),
        }

    def to_dict(self) -> dict[str, Any]:
        runs = []
        for run in self.runs:
            entry = self.run_header(run)
            if isinstance(run, Descended) and (until := reproducible_until(run)) is not None:
                entry["reproducible_until"] = until
            runs.append(entry | {"frames": frames_of(run)})
        return self.header() | {"runs": runs}

    def to_json(self) -> str:
        """A frame a line, so that a diff reads well."""
        data = self.to_dict()
        runs = []
        for run in data.pop("runs"):
            frames = ",\n".join(f"   {_json(frame)}" for frame in run.pop("frames"))
            runs.append(f'  {_json(run)[:-1]}, "frames": [\n{frames}\n  ]}}')
        header = "".join(f" {_json(name)}: {_json(value)},\n" for name, value in data.items())
        return "{\n" + header + ' "runs": [\n' + ",\n".join(runs) + "\n ]\n}\n"

    def to_csv(self) -> str:
        parameters = list(dict.fromkeys(name for run in self.runs for name in run.parameters))
        frames = [(run, frame) for run in self.runs for frame in frames_of(run)]
        found = dict.fromkeys(name for _, frame in frames for name in frame if name not in REQUIRED)
        optional = [name for name in dict.fromkeys([*OPTIONAL, *found]) if name in found]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["run", "step", "cost", *parameters, *map(_as_text, optional)])
        for run, frame in frames:
            params = dict(zip(run.parameters, frame["params"], strict=True))
            head = [_as_text(self.label(run)), frame["step"], frame.get("cost")]
            writer.writerow([*head, *map(params.get, parameters), *map(frame.get, optional)])
        return text.getvalue()


@dataclass(frozen=True, eq=False, kw_only=True)
class SceneDescents(Descents, SceneRecording):
    runs: tuple[Descended, ...]

    @classmethod
    def of(cls, recording: Descents, options: dict[str, Any]) -> Self:
        return cls(**{field.name: getattr(recording, field.name) for field in fields(recording)}, options=options)


def optimum_of(run: Run) -> dict[str, Any] | None:
    if not isinstance(run, Descended) or (problem := run.problem).optimum is None:
        return None
    return {"params": (problem.to_data(problem.optimum) + 0.0).tolist(), "cost": problem.solution.lowest}


def _deciding(run: Descended) -> dict[str, Any]:
    """What decides the steps besides the problem, the start, the optimizer and the rate."""
    held_out = run.fit and len(run.fit.held_out)
    is_random = run.noisy or held_out or run.problem.has_countless_minima
    named = {name: run.settings.get(name) for name, setting in SETTINGS.items() if setting.stored}
    return named | {"held_out": held_out, "seed": run.setup.seed if is_random else None}


def _plain(value: Any) -> Any:
    """Files and functions by name only."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.name if isinstance(value, Path) else name_of(value) if callable(value) else value


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)


def _as_text(label: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{label}" if label.lstrip().startswith(tuple("=+-@＝＋－＠")) or label[:1] in "\t\r" else label
