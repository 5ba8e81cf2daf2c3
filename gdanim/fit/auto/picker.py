"""Rates and rehearsals, each worked out once however many runs and choices ask for it."""

from dataclasses import replace

from gdanim.fit.auto.length import rehearsal
from gdanim.fit.auto.rate import good_rate, large_rate, small_rate
from gdanim.fit.descent import Descent
from gdanim.fit.setup import Setup


class Picker:
    def __init__(self) -> None:
        self._good: dict[object, float] = {}
        self._rehearsals: dict[object, Descent] = {}

    def good(self, setup: Setup) -> float:
        """At a constant rate and with no added noise."""
        calm = replace(setup, lr=None, schedule=None, noise=0)
        if (key := identity(calm)) not in self._good:
            self._good[key] = good_rate(calm)
        return self._good[key]

    def rate(self, word: str, setup: Setup) -> float:
        good = replace(setup, lr=self.good(setup), schedule=None, noise=0)
        return {"small": small_rate, "good": self.good, "large": large_rate}[word](good)

    def rehearsal(self, setup: Setup) -> Descent:
        """At a constant rate."""
        steady = replace(setup, schedule=None)
        if (key := identity(steady)) not in self._rehearsals:
            self._rehearsals[key] = rehearsal(steady)
        return self._rehearsals[key]

    def descent(self, setup: Setup, steps: int) -> Descent:
        """The run itself, which goes on from its rehearsal if that took the same steps."""
        known = self._rehearsals.get(identity(setup))
        return known if known and not known.disturbed else Descent(replace(setup, length=steps))


def identity(setup: Setup) -> tuple[object, ...]:
    """Equal for setups that take the same steps."""
    optimizer = setup.optimizer and id(setup.optimizer.generator)
    settings = (setup.lr, setup.momentum, setup.beta2, setup.batch, setup.schedule, setup.noise)
    return setup.problem, setup.log, setup.start.tobytes(), optimizer, *settings
