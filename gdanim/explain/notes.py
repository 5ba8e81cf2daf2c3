"""What each chapter says, by step. A number is written by the code that writes it in the picture."""

from unicodedata import east_asian_width

import numpy as np

from gdanim.draw.hypothesis import spans_years
from gdanim.draw.panels.fit.squares import MOST_SQUARES
from gdanim.draw.picture import Picture
from gdanim.draw.style.numbers import brief
from gdanim.explain.shown import slopes
from gdanim.explain.walk import Walk
from gdanim.explain.words import WORDS
from gdanim.recording.recording import Recording
from gdanim.recording.run import GONE, Verdict

LONGEST_NAME = 22  # letters
WEAK = 0.02  # of the cost of a flat fit: an x that saves less says little
SHRUNK = 0.3  # of the first step's length


class Notes:
    def __init__(self, walk: Walk) -> None:
        self.walk, self.words = walk, WORDS[walk.scene.lang]
        shown, look = Picture(walk.recording, walk.scene, walk.scene.has_sample_data), walk.scene
        self.values = {"f": shown.cost_symbol, "symbol": shown.notation.rate, "rate": brief(walk.rate)}
        if data := shown.data:
            self.kind = "classes" if data.y.classes else "line"
            x, y = look.xlabel or shown.name_of(data.x[0].name), look.ylabel or shown.name_of(data.y.name)
            self.values |= {"x": _short(x), "y": _short(y)}
            self.values |= dict(zip(("no", "yes"), map(_short, shown.classes_of(data.y)), strict=False))
        else:
            self.kind = "curve" if len(walk.run.parameters) == 1 else "surface"

    def say(self, key: str, **values: str) -> str:
        """In the words for this kind of problem, if it has its own."""
        return (self.words.get(f"{key}: {self.kind}") or self.words[key]).format(**self.values, **values)

    def of_the_guess(self) -> dict[int, str]:
        return {0: self.say("guess")}

    def of_the_cost(self, shown: Picture) -> dict[int, str]:
        some = self.kind == "line" and shown.data and shown.data.rows > MOST_SQUARES
        cost = self.say("cost", cost=shown.amount(shown.runs[0].run.costs[0]))
        return {0: self.say("some errors" if some else "errors"), 1: cost, 2: self.say("better")}

    def of_the_map(self, last: int) -> dict[int, str]:
        shape = "bowl" if self.walk.arrives else "valley"
        return {0: self.say("point"), 1: self.say("tries"), last: self.say(shape)}

    def of_a_step(self) -> dict[int, str]:
        return {0: self.say("gradient"), 1: self.say("rate")}

    def of_the_rest(self, shown: Picture) -> dict[int, str]:
        run = shown.runs[0].run
        lengths = np.linalg.norm(np.diff(run.path, axis=0), axis=1)
        shrunk = int(np.argmax(lengths < SHRUNK * lengths[0]))
        return {shrunk: self.say("shrink"), 0: self.say("repeat"), run.last: self._ending(shown)}

    def _ending(self, shown: Picture) -> str:
        styled, walked = shown.runs[0], self.walk.run
        if (fit := styled.run.fit) is None:
            first, last = np.linalg.norm(np.diff(walked.path, axis=0), axis=1)[[0, -1]]
            if not walked.problem.smooth and last > SHRUNK * first:
                return self.say("corner")
            return self.say("local" if walked.verdict is Verdict.LOCAL_MINIMUM else "bottom")
        if not self.walk.arrives:
            return self.say("separable" if walked.no_optimum else "level")
        # On a scaled x, the best flat fit is all but the best one without its slope.
        flat, best = walked.problem.costs(walked.path[-1] * np.array([(1, 0), (1, 1)]))
        if best > (1 - WEAK) * flat:
            return self.say("flat")
        slope, _ = slopes(shown)
        way = "falls" if slope.startswith("−") else "rises"
        x = fit.data.x[0]
        span = self.words["year" if spans_years(x.values) else "day"]
        return self.say(f"{way} in time" if x.dates else way, slope=slope.removeprefix("−"), span=span)

    def of_the_rates(self, recording: Recording) -> dict[int, str]:
        wild = recording.runs[-1]
        return {0: self.say("rates"), recording.steps: self.say("diverges" if wild.verdict in GONE else "swings")}


def _short(name: str) -> str:
    """A Japanese character is as wide as two letters."""
    name = " ".join(name.split())
    widths = np.cumsum([1 + (east_asian_width(character) in "WF") for character in name])
    return (
        name if widths.max(initial=0) <= LONGEST_NAME else name[: widths.searchsorted(LONGEST_NAME - 1)].strip() + "…"
    )
