"""Read baselines. A file that is not wholly one is refused: it can neither pass nor be replaced."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from gdanim.errors import SceneError
from gdanim.fit.descent.optimizers import REPLAY
from gdanim.recording.frames.export import FORMAT, VERSION

REMAKE = "Restore it, or delete it and write a new one with --update (GDANIM_UPDATE=1 in a test)."


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)


class Frame(Strict):
    """Only a run that was trained elsewhere may lack a cost or a gradient. Its other numbers are the user's own."""

    model_config = ConfigDict(extra="allow")
    step: int
    params: list[float]
    cost: float | None = None
    gradient: list[float] | None = None
    lr: float | None = None
    validation: float | None = None
    accuracy: float | None = None
    validation_accuracy: float | None = None


class Optimum(Strict):
    params: list[float]
    cost: float


class StoredRun(Strict):
    """The keys that have defaults here are missing from the baselines of 0.1.0."""

    label: str
    optimizer: str
    lr: float | None
    scaled: bool
    critical_lr: float | None
    status: Literal["converged", "unfinished", "diverged"]
    settings: dict[str, bool | int | float | str | None] = {}
    parameters: list[str] | None = None
    optimum: Optimum | None = None
    reproducible_until: int | None = Field(None, ge=0)
    frames: list[Frame] = Field(min_length=1)

    @property
    def is_training(self) -> bool:
        """Whether it is of a recorder or a log."""
        return self.optimizer == REPLAY and all(frame.gradient is None for frame in self.frames)


class Data(Strict):
    rows: int


class Baseline(Strict):
    data: Data | None
    parameters: list[str] | None
    optimum: Optimum | None
    runs: list[StoredRun] = Field(min_length=1)

    def parameters_of(self, run: StoredRun) -> list[str]:
        return self.parameters or run.parameters or []

    @model_validator(mode="after")
    def _a_value_for_each_parameter(self) -> Self:
        for run in self.runs:
            vectors = [frame.params for frame in run.frames]
            if not run.is_training:
                vectors += [frame.gradient or [] for frame in run.frames]
                if any(frame.cost is None for frame in run.frames):
                    raise ValueError("not every frame has a cost")
            vectors += [optimum.params for optimum in (self.optimum, run.optimum) if optimum]
            if any(len(vector) != len(self.parameters_of(run)) for vector in vectors):
                raise ValueError("not every frame has a value for each parameter")
        return self


def read_baseline(path: Path) -> Baseline:
    try:
        content = path.read_bytes()
        stored = json.loads(content)
    except FileNotFoundError:
        raise SceneError(f"There is no baseline {path}. Write it with --update (GDANIM_UPDATE=1 in a test).") from None
    except OSError as error:
        raise SceneError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        if FORMAT.encode() in content or content.strip() in (b"", b"{"):
            raise SceneError(f"{path} is not a whole baseline: it is empty, cut off or garbled. {REMAKE}") from None
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise SceneError(f"{path} is not a gdanim baseline, and is left as it is. Name another file.")
    if (version := stored.get("version")) != VERSION:
        raise SceneError(f"{path} has format version {version}, and this gdanim reads {VERSION}. Upgrade gdanim.")
    try:
        return Baseline.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "runs"
        raise SceneError(f"{path} is damaged ({where}: {first['msg']}). {REMAKE}") from None
