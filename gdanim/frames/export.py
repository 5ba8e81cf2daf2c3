"""A recording as frame data. docs/testing.md describes the format."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gdanim.data import read_iterates
from gdanim.fit.optimizers import name_of
from gdanim.fit.record import record
from gdanim.fit.recording import Recording, Run
from gdanim.frames.chaos import reproducible_until
from gdanim.frames.table import Frames
from gdanim.options.runs import RunOptions
from gdanim.options.source import Source, are_values

FORMAT = "gdanim-frames"
VERSION = 1


@dataclass(frozen=True, eq=False)
class SceneRecording(Recording):
    """A recording that knows the options it came from, and can write itself out."""

    options: dict[str, Any]

    @classmethod
    def of(cls, options: RunOptions, source: Source) -> Self:
        classes = options.model.strip().lower() == "logistic"
        data = None if options.function is not None else source.dataset(classes=classes)

        def replay(parameters: Any) -> Any:
            return read_iterates(source.replays[0], parameters, data is not None and parameters[0] == "w0").values

        recording = record(options, data, replay if source.replays else None)
        arrays = {"x", "y"} if are_values(source.y) else set()
        arrays |= {name for name in ("data", "replay") if not isinstance(getattr(source, name), Path)}
        given = {name: _plain(value) for name, value in options.given().items() if name not in arrays}
        return cls(recording.problem, recording.runs, recording.snapshots, given)

    def frames(self, run: Run) -> Frames:
        return Frames.of(run.problem, run.setup.start, run.trajectory, self.snapshots)

    def label(self, run: Run) -> str:
        """The user's own, or a neutral one that no appearance option changes."""
        names = self.differing or (("lr",) if run.setup.lr else ("optimizer",))
        return run.label or " ".join(
            f"{name}={flag_value(run.settings[name])}" for name in names if run.settings[name] is not None
        )

    def header(self) -> dict[str, Any]:
        problem, optimum = self.problem, None
        if problem.optimum is not None:
            bottom = problem.standardised or problem
            optimum = {"params": problem.optimum.tolist(), "cost": float(bottom.objective.cost(bottom.minima[0]))}
        data = problem.model and problem.model.data
        return {
            "format": FORMAT,
            "version": VERSION,
            "scene": self.options,
            "data": data
            and {"rows": data.rows, "skipped": data.skipped, "x": [x.name for x in data.x], "y": data.y.name},
            "parameters": list(problem.parameters),
            "optimum": optimum,
        }

    def run_header(self, run: Run) -> dict[str, Any]:
        return {
            "label": self.label(run),
            "optimizer": run.settings["optimizer"],
            "lr": run.setup.lr,
            "scaled": run.problem.scaled,
            "critical_lr": run.setup.critical_lr,
            "status": run.outcome.status,
        }

    def to_dict(self) -> dict[str, Any]:
        n, runs = len(self.problem.parameters), []
        for run in self.runs:
            entry, frames = self.run_header(run), self.frames(run)
            if (until := reproducible_until(self.problem, run, frames, self.snapshots)) is not None:
                entry["reproducible_until"] = until
            entry["frames"] = [
                {"step": step, "params": row[:n], "cost": row[n], "gradient": row[n + 1 :]}
                for step, row in zip(frames.steps, frames.values.tolist(), strict=True)
            ]
            runs.append(entry)
        return self.header() | {"runs": runs}

    def to_json(self) -> str:
        """A frame a line, so that a diff reads well."""
        data = self.to_dict()
        runs = []
        for run in data.pop("runs"):
            frames = ",\n".join(f"   {_json(frame)}" for frame in run.pop("frames"))
            runs.append(f'  {_json(run)[:-1]}, "frames": [\n{frames}\n  ]}}')
        fields = "".join(f" {_json(name)}: {_json(value)},\n" for name, value in data.items())
        return "{\n" + fields + ' "runs": [\n' + ",\n".join(runs) + "\n ]\n}\n"

    def to_csv(self) -> str:
        n, text = len(self.problem.parameters), io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["run", "step", "cost", *self.problem.parameters])
        for run in self.runs:
            label, frames = _as_text(self.label(run)), self.frames(run)
            for step, row in zip(frames.steps, frames.values.tolist(), strict=True):
                writer.writerow([label, step, row[n], *row[:n]])
        return text.getvalue()


def flag_value(value: object) -> str:
    """As it is typed after a flag, with every digit."""
    if isinstance(value, tuple | list):
        return ",".join(map(flag_value, value))
    return str(value).removesuffix(".0")


def _plain(value: Any) -> Any:
    """Files and generators by name only."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.name if isinstance(value, Path) else name_of(value) if callable(value) else value


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)


def _as_text(label: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{label}" if label.lstrip().startswith(tuple("=+-@＝＋－＠")) or label[:1] in "\t\r" else label
