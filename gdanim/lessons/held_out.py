"""What the held-out rows say of a run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gdanim.fit.verdict.table import GONE, Verdict
from gdanim.recording.descended import Descended

CLEARLY = 1.2  # times another cost


def overfitting(run: Descended) -> Descended:
    """Alone: its held-out cost has risen clearly above its own lowest, while it went on learning.

    A straight model only passes the held-out rows on its way, which is no fault.
    """
    if run.validation is None or run.verdict in (None, *GONE) or run.fit is None or run.fit.is_straight:
        return run
    best = int(np.nan_to_num(run.validation, nan=np.inf).argmin())
    has_turned = run.validation[-1] > CLEARLY * run.validation[best] and run.costs[-1] < run.costs[best]
    return replace(run, verdict=Verdict.OVERFITS) if has_turned else run


def compared(runs: Sequence[Descended]) -> list[Descended]:
    """Beside the run with the lowest held-out cost. One that is close to it keeps its verdict."""
    held_out = {
        run: run.validation[-1] for run in runs if run.validation is not None and run.verdict not in (None, *GONE)
    }
    if not held_out:
        return list(runs)
    best = min(held_out, key=lambda run: np.nan_to_num(held_out[run], nan=np.inf))

    def verdict(run: Descended) -> Verdict | None:
        if run is best:
            return Verdict.FITS_BEST
        if run not in held_out or held_out[run] <= CLEARLY * held_out[best]:
            return run.verdict
        if run.training[-1] < best.training[-1]:
            return Verdict.OVERFITS
        return Verdict.UNDERFITS if run.training[-1] > CLEARLY * best.training[-1] else run.verdict

    return [replace(run, verdict=verdict(run)) for run in runs]
