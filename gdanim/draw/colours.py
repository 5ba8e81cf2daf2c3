"""What colour means in a picture: which run it is, how large its setting is, or how it turns out."""

from collections.abc import Sequence

import numpy as np

from gdanim.draw.style.theme import Theme
from gdanim.recording.recording import Recording
from gdanim.recording.run import GONE, SLOW, Run, Verdict

# Places on the theme's ramp, for one run that turns out so and for two.
TOO_LITTLE, RIGHT, RESTLESS, TOO_MUCH = ((1,), (0, 1)), ((2,), (2, 2.6)), ((3,), (3, 3.5)), ((4,), (4, 5))
NEUTRAL = (1, 3, 8, 5)  # of the theme's runs: blue, pink, violet and ink hint at no outcome
Band = tuple[tuple[float, ...], ...]


def run_colours(recording: Recording, theme: Theme, tells_outcome: bool) -> list[str]:
    story, runs, data = recording.story, recording.runs, recording.data
    if recording.runs_at_once == 1:
        has_classes = data and (data.y.classes or (len(data.x) == 2 and data.labels))
        return [theme.ink if has_classes else theme.runs[0]]
    if story.colours == "each":
        return list(theme.runs)
    if story.colours == "outcome" and not tells_outcome and len(runs) <= len(NEUTRAL):
        return [theme.runs[index] for index in NEUTRAL]
    values = [run.settings.get(story.names[0]) if story.names else None for run in runs]
    are_numbers = all(isinstance(value, float) for value in values)
    rising = [runs[index] for index in np.argsort(np.array(values), kind="stable")] if are_numbers else list(runs)
    places = _by_outcome(rising) if story.colours == "outcome" and tells_outcome else _in_order(rising)
    return [theme.on_ramp(places[run]) for run in runs]


def _in_order(runs: Sequence[Run]) -> dict[Run, float]:
    """A few keep to the ramp's middle colours, which are those of the other pictures."""
    places = {2: [1, 4], 3: [1, 2, 4]}.get(len(runs)) or np.linspace(0, 5, len(runs)).tolist()
    return dict(zip(runs, places, strict=True))


def _by_outcome(runs: Sequence[Run]) -> dict[Run, float]:
    """Blue is too little, green is right, and red is too much. Many runs share the ramp, with red kept for the last."""
    bands = {band: [run for run in runs if _band(run, runs) == band] for band in (_band(run, runs) for run in runs)}
    if len(bands) > 1 and all(len(members) <= len(band) for band, members in bands.items()):
        return {
            run: place
            for band, members in bands.items()
            for run, place in zip(sorted(members, key=_is_not_best), band[len(members) - 1], strict=True)
        }
    if not (gone := bands.get(TOO_MUCH, [])):
        return _in_order(runs)
    staying = [run for run in runs if run not in gone]
    places = [*np.linspace(0, 3, len(staying)).tolist(), *np.linspace(4, 5, len(gone)).tolist()]
    return dict(zip([*staying, *gone], places, strict=True))


def _is_not_best(run: Run) -> bool:
    return run.verdict is not Verdict.FITS_BEST


def _band(run: Run, among: Sequence[Run]) -> Band:
    if run.verdict in (*GONE, Verdict.NEVER_SETTLES, Verdict.OVERFITS):
        return TOO_MUCH
    another_got_lower = any(each.verdict in (Verdict.CONVERGES, Verdict.OVERSHOOTS) for each in among)
    if run.verdict is Verdict.LOCAL_MINIMUM and another_got_lower:
        return TOO_LITTLE
    if run.verdict in (Verdict.OVERSHOOTS, Verdict.HOVERS) or run.called == "zigzags":
        return RESTLESS
    return TOO_LITTLE if run.verdict in (*SLOW, Verdict.UNDERFITS) and not run.called else RIGHT
