"""The one measure of arrival: how much of the way is left, in what the reader sees."""

import numpy as np

from gdanim.arrays import Array, Mask, staying_from
from gdanim.fit.problem.base import Problem

SEEN = 0.03  # of the way: with less than this left, a run has arrived
PLAIN = 0.1  # of the way, or of the spread of y: a difference that nobody can miss
SHORTEST_WAY, LONGEST_WAY = 1e-3, 3.3  # in scales. The map moves in on a longer way, so no more may be left of it.
SHORTEST_STAY = 20  # steps
MOMENT = 0.15  # of its steps since it came: a run that has been away for longer has left
FIT_WAY = 0.5  # of the spread of y. SEEN of this is a pixel or two.


def left(problem: Problem, path: Array, minimum: Array) -> Array:
    """At each point: the more of what the marker and the fit have still to go. The cost follows from those."""
    on_data = problem.fit_gaps(path, minimum) / FIT_WAY
    return np.asarray(np.maximum(left_on_map(problem, path, minimum), on_data) if problem.shows_parameters else on_data)


def first_stay(near: Mask, may_leave: bool) -> int:
    """The step from which it stays near, or the length if there is none.

    Adam and its kin `may_leave` a minimum for a moment, long after they came. So they need only stay half as long
    again, and keep coming back.
    """
    if not may_leave:
        return int(staying_from(near))
    steps, away = np.arange(len(near) + 1), np.append(np.flatnonzero(~near), np.inf)
    first = int(np.argmax(away[away.searchsorted(steps)] - steps >= np.maximum(steps / 2, SHORTEST_STAY)))
    has_left = len(near) - staying_from(~near) > MOMENT * (len(near) - first)
    return len(near) if has_left else first


def left_on_map(problem: Problem, path: Array, minimum: Array) -> Array:
    distance = distances(problem, path, minimum)
    return np.asarray(distance / np.clip(distance[0], SHORTEST_WAY, LONGEST_WAY))


def distances(problem: Problem, path: Array, minimum: Array) -> Array:
    """In units of the problem's scale."""
    return np.asarray(np.linalg.norm((path - minimum) / problem.scale(minimum), axis=-1))
