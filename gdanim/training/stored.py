"""A saved run: NumPy arrays in an .npz, with no pickle. docs/training.md describes the format."""

import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gdanim.data.formats.archives import DAMAGE
from gdanim.data.table import MAX_BYTES
from gdanim.data.trainers import MARK
from gdanim.errors import SceneError
from gdanim.files import Batch, writing
from gdanim.training.history import MAX_STEP, Chart, History, Metric, Predictions
from gdanim.training.lattice import CUBIC, LINEAR

VERSION = 1


def write_history(path: Path, make: Callable[[], History]) -> None:
    """The history is made only once the name is known to work."""
    with Batch() as batch:
        target = batch.add(path)
        arrays = _arrays(make())
        with writing(path), target.open("wb") as file:
            np.savez_compressed(file, **arrays)


def read_history(path: Path) -> History:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size > MAX_BYTES:
            raise SceneError(f"{path} unpacks past the limit of {MAX_BYTES // 10**6} MB, so it is no run of gdanim's.")
        with np.load(path, allow_pickle=False) as arrays:
            if (version := _get(arrays, MARK, "i").item()) != VERSION:
                raise SceneError(
                    f"{path} is a run of version {version}, and this gdanim reads {VERSION}. Upgrade gdanim."
                )
            return _history(arrays)
    except SceneError:
        raise
    except (*DAMAGE, KeyError, MemoryError) as error:
        raise SceneError(f"{path} is not a whole saved run: it is cut short or damaged. Save it again.") from error


def _arrays(history: History) -> dict[str, Any]:
    arrays: dict[str, Any] = {MARK: VERSION, "names": list(history.series), "notes": np.array(history.notes, str)}
    arrays |= {name: getattr(history, name) for name in ("blew_up", "weights", "rows", "places")}
    for number, series in enumerate(history.series.values()):
        arrays |= {f"steps_{number}": series.steps, f"values_{number}": series.values}
    arrays |= {f"chart_{name}": value for name, value in vars(history.chart).items()}
    if fit := history.predictions:
        arrays |= {f"fit_{name}": value for name, value in vars(fit).items() if value is not None}
        arrays["fit_classes"] = np.array(fit.classes, str)
    return arrays


def _history(arrays: Mapping[str, Any]) -> History:
    series = {}
    for number, name in enumerate(_get(arrays, "names", "U", None).tolist()):
        steps = _get(arrays, f"steps_{number}", "i", None).astype(np.intp)
        series[name] = Metric(steps, _get(arrays, f"values_{number}", "f", len(steps)))
        _require(_rises(steps, 1) and 0 <= steps[0] <= steps[-1] <= MAX_STEP and np.isfinite(series[name].values).all())
    count = len(series["cost"].steps)
    across, up = (_get(arrays, f"chart_{name}", "f", None) for name in ("across", "up"))
    costs = _get(arrays, "chart_costs", "f", len(across), len(up))
    in_log, share = _get(arrays, "chart_in_log", "b").item(), _get(arrays, "chart_share", "f").item()
    places = _get(arrays, "places", "f", count, 2)
    _require(_rises(across, CUBIC) and _rises(up, CUBIC) and 0 <= share <= 1 and np.isfinite(places).all())
    return History(
        series=series,
        blew_up=_get(arrays, "blew_up", "b").item(),
        notes=tuple(_get(arrays, "notes", "U", None).tolist()),
        weights=_get(arrays, "weights", "i").item(),
        rows=_get(arrays, "rows", "i").item(),
        places=places,
        chart=Chart(across, up, costs, in_log, share, _get(arrays, "chart_sampled_rows", "i").item()),
        predictions=_predictions(arrays, count) if "fit_x" in arrays else None,
    )


def _predictions(arrays: Mapping[str, Any], snapshots: int) -> Predictions:
    x = _get(arrays, "fit_x", "f", None, None)
    y, held_out = _get(arrays, "fit_y", "f", len(x)), _get(arrays, "fit_held_out", "i", None)
    classes, knots = (
        tuple(_get(arrays, "fit_classes", "U", None).tolist()),
        _get(arrays, "fit_knots", "f", x.shape[1], None),
    )
    _require(x.shape[1] in (1, 2) and len(x) > 1 and np.isfinite(x).all() and np.isfinite(y).all())
    _require(all(_rises(each, LINEAR) for each in knots) and np.isin(held_out, range(len(x))).all())
    _require(not classes or (len(classes) > 1 and np.isin(y, range(len(classes))).all()))
    heads = len(classes) if len(classes) > 2 else 1
    names = tuple(_get(arrays, "fit_names", "U", x.shape[1] + 1).tolist()) if "fit_names" in arrays else None
    return Predictions(
        names, x, y, held_out, classes, knots, _get(arrays, "fit_outputs", "f", snapshots, heads, *map(len, knots))
    )


def _get(arrays: Mapping[str, Any], name: str, kind: str, *shape: int | None) -> Any:
    """An array of this kind and shape. None stands for any length."""
    array = np.asarray(arrays[name])
    _require(array.dtype.kind == kind and all(n in (None, m) for n, m in zip(shape, array.shape, strict=True)))
    return array


def _rises(values: Any, least: int) -> bool:
    return len(values) >= least and bool((np.diff(values) > 0).all())


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("not the arrays of a run")
