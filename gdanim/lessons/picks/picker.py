"""Rates and rehearsals, each worked out once however many runs and choices ask for it."""

from collections.abc import Hashable
from dataclasses import replace

from gdanim.fit.descent.loop import Descent
from gdanim.fit.descent.setup import Setup
from gdanim.lessons.picks.rate import Best, best_rate, good_rate, large_rate, small_rate
from gdanim.lessons.picks.trials import rehearsal
from gdanim.lessons.problems import Problems


class Picker:
    """A rate is picked for a constant schedule and no added noise."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self._good: dict[Hashable, float] = {}
        self._best: dict[Hashable, Best] = {}
        self._rehearsals: dict[Hashable, Descent] = {}

    def good(self, setup: Setup) -> float:
        if (calm := _calm(setup)).key not in self._good:
            self._good[calm.key] = good_rate(calm, self.rehearsal)
        return self._good[calm.key]

    def best(self, setup: Setup) -> Best:
        if (calm := _calm(setup)).key not in self._best:
            self._best[calm.key] = best_rate(calm) or Best(self.good(setup), arrives=False)
        return self._best[calm.key]

    def rate(self, word: str, setup: Setup) -> float:
        good = _calm(setup).but(lr=self.good(setup))
        return {"small": small_rate, "good": self.good, "large": large_rate}[word](good)

    def rehearsal(self, setup: Setup) -> Descent:
        """At a constant rate."""
        steady = setup.but(schedule="constant")
        if steady.key not in self._rehearsals:
            self._rehearsals[steady.key] = rehearsal(steady)
        return self._rehearsals[steady.key]

    def descent(self, setup: Setup, steps: int) -> Descent:
        """The run itself, which goes on from its rehearsal if that took the same steps."""
        known = self._rehearsals.get(setup.key)
        return known if known and not known.disturbed else Descent(replace(setup, length=steps))


def _calm(setup: Setup) -> Setup:
    return setup.on_sample.but(lr=None, schedule="constant", noise=0, tol=None)
