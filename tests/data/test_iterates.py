from itertools import count

import numpy as np
import pandas as pd
import pytest

from gdanim.data import read_iterates
from gdanim.errors import SceneError

PATH = [[0, 4], [1, 2.5], [2, 1]]


class Tensor:
    def __init__(self, values):
        self.values = values

    def tolist(self):
        return self.values


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n0,4\n1,2.5\n2,1\n",
        "0 4\n1 2.5\n2 1\n",
        ",a,b\n0,0,4\n1,1,2.5\n2,2,1\n",
        "Epoch;a;b;phase\n0;0;4;warm\n1;1;2,5;warm\n2;2;1;cool\n",
    ],
)
def test_files(save, text):
    assert read_iterates(save(text)).tolist() == PATH


@pytest.mark.parametrize(
    "source",
    [
        PATH,
        np.array(PATH),
        [np.array(w).reshape(2, 1) for w in PATH],
        [Tensor(w) for w in PATH],
        [(Tensor(a), Tensor(b)) for a, b in PATH],
        Tensor(PATH),
        pd.DataFrame(PATH).rename_axis("step"),
    ],
)
def test_objects(source):
    assert read_iterates(source).tolist() == PATH


def test_one_parameter(save):
    assert read_iterates([3, 1.5]).tolist() == read_iterates(save("w\n3\n1.5\n")).tolist() == [[3], [1.5]]


def test_a_loop_that_updates_in_place():
    def descend():
        w = np.array([8.0])
        for _ in range(3):
            yield w
            w /= 2

    assert read_iterates(descend()).tolist() == [[8], [4], [2]]


def test_a_diverged_tail_is_kept(save):
    expected = [[1, 2], [1e300, 5], [np.inf, -np.inf], [np.nan, np.nan], [np.nan, np.nan]]
    np.testing.assert_array_equal(read_iterates(expected), expected)
    text = "a,b\n1,2\n1e300,5\ninf,-inf\nnan,nan\nnan,nan\n"
    np.testing.assert_array_equal(read_iterates(save(text)), expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a,b\n1,2\n3,\n5,6\n", "line 3, column 'b'.*gap"),
        ("a,b\n1,2\n3,\n", "line 3, column 'b'.*gap"),
        ("a,b\n1,2\nnan,4\n5,6\n", "line 3, column 'a'.*gap"),
        ("a,b\ninf,2\n3,4\n", "Step 0"),
        ("a,b\n1,2\n3,4\nmean,3\n", "line 4.*not a step"),
        ("step\n0\n1\n", "no parameters"),
    ],
)
def test_no_step_is_skipped(save, text, named):
    with pytest.raises(SceneError, match=named):
        read_iterates(save(text))


def test_an_endless_loop_is_refused(monkeypatch):
    monkeypatch.setattr("gdanim.data.iterates.MAX_STEPS", 1000)
    assert len(read_iterates(iter(range(1001)))) == 1001
    with pytest.raises(SceneError, match="1,000 steps"):
        read_iterates(count())
