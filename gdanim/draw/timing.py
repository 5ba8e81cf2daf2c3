"""How long each frame stays."""

import numpy as np

from gdanim.draw.actor import Actor
from gdanim.draw.cast import Cast
from gdanim.fit.objectives import Array
from gdanim.fit.problem import Problem

OPENING = 0.9  # seconds, for the start to register
SWING = 0.17  # the least between reversals: three flashes a second at most (WCAG 2.3.1)
BODY = 4.5  # shared among all the frames


@np.errstate(all="ignore")
def delays(cast: Cast) -> tuple[float, ...]:
    count, look = len(cast.recording.snapshots), cast.look
    seconds = np.full(count, 1 / look.fps) if look.fps else _for_a_reader(cast)
    seconds[-1] += look.hold
    return tuple(seconds.tolist())


def _for_a_reader(cast: Cast) -> Array:
    """A pause, slow first steps, then an even pace that hurries where nothing moves and slows for a swing."""
    snapshots = np.array(cast.recording.snapshots)
    moves = np.array([_moves(actor, snapshots) for actor in cast.actors])
    lengths = np.linalg.norm(moves, axis=2)
    pace = np.clip(BODY / len(snapshots), 0.02, 0.3)
    # The data may be in view only at the very end of a long way, as when y is far from zero.
    left = np.array(
        [_left_to_go(actor, cast.problem.standardised or cast.problem, snapshots) for actor in cast.actors]
    ).min(axis=0)
    entry = int(np.argmax(left < 3))
    still = np.append(lengths.max(axis=0) < 2e-4, False) & (left < 0.02)
    seconds = np.where(still, max(pace / 2, min(pace, 0.03)), pace) + 0.3 * 0.78 ** np.arange(len(snapshots))
    if entry > 8:
        seconds[4:entry] = np.minimum(seconds[4:entry], 0.05)
        seconds[entry:] += 0.18 * 0.88 ** np.arange(len(snapshots) - entry)
    swings = ((moves[:, 1:] * moves[:, :-1]).sum(axis=2) < 0) & (np.minimum(lengths[:, 1:], lengths[:, :-1]) > 0.08)
    seconds[1:-1] = np.maximum(seconds[1:-1], SWING * swings.any(axis=0))
    seconds[0] = OPENING
    return np.asarray(seconds.round(2))  # as a GIF stores them, so that every format agrees


def _left_to_go(actor: Actor, problem: Problem, snapshots: Array) -> Array:
    """How far each frame is from the run's end, in units of the problem's own scale."""
    path = actor.path_in(problem)
    offsets = path[np.minimum(snapshots, actor.run.last).astype(int)] - path[-1]
    return np.asarray(np.abs(offsets / problem.scale(path[-1])).max(axis=1))


def _moves(actor: Actor, snapshots: Array) -> Array:
    """From each frame to the next, as a share of the ground that the run covers in view."""
    path = actor.run.path / actor.run.problem.scale(actor.run.path[0])
    ground = np.linalg.norm(np.ptp(path[: max(actor.framed, 2)], axis=0)) or 1
    shown = path[np.minimum(snapshots, min(actor.gone, actor.run.last)).astype(int)]
    return np.asarray(np.nan_to_num(np.diff(shown, axis=0) / ground))
