"""The marks that a lesson needs, and that any scene can ask for."""

import numpy as np
import pytest
from pictures import Layout

from gdanim import Scene
from gdanim.draw.panels.fit.squares import squared_rows

X, Y = np.array([1.0, 2, 3, 6]), np.array([3.0, 4, 8, 9])
GUESSES = [[6, 0], [2, 1], [0, 2]]
COSTS = [np.mean((a + b * X - Y) ** 2) / 2 for a, b in GUESSES]


def marks(layout, gid, time=None):
    return [mark for mark in layout.marks(time) if mark.gid == gid]


def test_a_scaled_replay_keeps_its_numbers():
    (run,) = Scene(x=X, y=Y, replay=GUESSES, scale="on").record().runs
    assert run.params == pytest.approx(np.array(GUESSES))
    assert run.scaled
    assert run.costs == pytest.approx(COSTS)
    assert run.path[1] == pytest.approx([2 + X.mean(), X.std()])


def test_tries_are_labelled_with_their_costs_once_they_are_made():
    layout = Layout(Scene(x=X, y=Y, replay=GUESSES, panels="contour", add="tries"))
    assert [f"{cost:.2f}" in layout.words(1) for cost in COSTS] == [True, True, False]


def test_the_average_square_is_to_the_scale_of_the_fit():
    layout = Layout(Scene(x=X, y=Y, replay=GUESSES, panels="fit,number", add="squares", ylim=(0, 20)))
    own, average = (mark.points[np.isfinite(mark.points[:, 0])] for mark in marks(layout, "squares"))
    sides = np.ptp(own.reshape(-1, 5, 2)[..., 1], axis=1)
    assert np.ptp(average, axis=0) == pytest.approx([np.sqrt(np.mean(sides**2))] * 2)
    assert f"{COSTS[-1]:.2f}" in layout.words()


def test_a_step_is_its_rate_times_the_arrow():
    layout = Layout(Scene(x=X, y=Y, scale="on", start=(9, -1), lr=0.3, steps=1, panels="contour", add="step"))
    (start,), (head,) = (marks(layout, gid)[0].points for gid in ("start", "head"))
    (minimum,) = marks(layout, "optimum")[0].points  # in a round bowl, the whole gradient leads there
    tips = [mark.outline[0] for mark in layout.marks() if len(getattr(mark, "outline", ())) == 3]
    assert tips[0] == pytest.approx(minimum)
    assert head - start == pytest.approx(0.3 * (tips[0] - start))


@pytest.mark.parametrize(
    ("note", "first"),
    [
        ("We go. This sentence would almost fit beside the first.", "We go."),
        ("The cost is half the area of the average square: here it is 399.", "The cost is half the area of the"),
    ],
)
def test_a_long_note_leaves_no_word_alone(note, first):
    shown = Layout(Scene(x=X, y=Y, lr=0.01, steps=0, size="phone", note={0: note})).texts()
    lines = [text.text.strip() for text in shown if len(text.text) > 4 and text.text.strip() in note]
    assert " ".join(lines) == note
    assert lines[0].startswith(first)
    assert len(lines[1].split()) > 3


def test_the_rows_that_stand_for_a_sorted_table_are_not_all_its_lowest():
    x, rank = np.divmod(np.arange(400), 40)
    assert 10 < rank[squared_rows(x.astype(float))].mean() < 30
