from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from gdanim.data.choice import Wish
from gdanim.data.inputs import read_table, read_values
from gdanim.data.reading import Reading
from gdanim.errors import SceneError

COLUMNS = {"town": ["Ayr", "Ely", "Rye", "Wem"], "size": [1, 2, None, 4], "price": [2.5, 4.0, 5.0, 9.0]}
DAYS = [date(1970, 1, 2), None, date(1970, 1, 5)]


@pytest.mark.parametrize(
    "source",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS, index=[7, 3, 5, 1]),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).set_index("size"),
        pd.DataFrame(COLUMNS).to_records(index=False),
        pd.DataFrame(COLUMNS).to_dict("records"),
        pl.DataFrame(COLUMNS),
    ],
)
def test_frames(source):
    data = read_table(source, Wish(), Reading())
    assert (data.x[0].name, data.x[0].values.tolist()) == ("size", [1, 2, 4])
    assert (data.y.name, data.y.values.tolist(), data.skipped) == ("price", [2.5, 4, 9], 1)
    assert "skipped: row 3" in data.notes[0]


def test_an_array_is_a_table_with_no_header():
    data = read_table(np.array([[1, 2, 3], [4, 5, 7]]), Wish([3], 1), Reading())
    assert (data.x[0].name, data.x[0].values.tolist(), data.y.values.tolist()) == ("x", [3, 7], [1, 4])


@pytest.mark.parametrize(
    "x",
    [
        [1, 2, 3],
        (1.0, np.float32(2), Decimal(3)),
        range(1, 4),
        ["1", "2", "3"],
        np.arange(1, 4),
        np.arange(1, 4).reshape(3, 1),
        pd.Index([1, 2, 3]),
        pd.Series([1, 2, 3]),
        pl.Series([1, 2, 3]),
    ],
)
def test_values(x):
    data = read_values(x, [5, 5, 5], Wish())
    assert (data.x[0].name, data.y.name, data.x[0].values.tolist()) == ("x", "y", [1, 2, 3])


def test_series_and_frames_bring_their_names():
    data = read_values(pl.DataFrame({"a": [1, 2], "b": [4, 3]}), pd.Series([1, 2], name="c"), Wish())
    assert [column.name for column in (*data.x, data.y)] == ["a", "b", "c"]


def test_a_row_of_features_for_each_y():
    data = read_values([[1, 5], [2, 7], [3, 6]], [1, 2, 3], Wish())
    assert [column.name for column in data.x] == ["x1", "x2"]
    assert data.features.tolist() == [[1, 5], [2, 7], [3, 6]]


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        [datetime(1970, 1, 2), "", "1970-01-05"],
        np.array(DAYS, dtype="datetime64[ns]"),
        pd.to_datetime(pd.Series(DAYS)),
        pl.Series(DAYS),
    ],
)
def test_dates(x):
    data = read_values(x, [1, 2, 3], Wish())
    assert (data.x[0].dates, data.x[0].values.tolist(), data.skipped) == (True, [1, 4], 1)


def test_masked_values_are_gaps():
    assert read_values([1, 2, 3], np.ma.masked_equal([4, -999, 6], -999), Wish()).y.values.tolist() == [4, 6]


def test_booleans_as_classes():
    y = read_values([1, 2, 3], np.array([True, False, True]), Wish(classes=True)).y
    assert (y.values.tolist(), y.classes) == ([1, 0, 1], ("False", "True"))


@pytest.mark.parametrize(
    ("x", "y", "named"),
    [
        ([1, 2, 3], [1, 2], "x has 3 but y has 2"),
        ([], [], "no values"),
        ([1], [2], "too few rows"),
        ([2, 2], [1, 3], "constant"),
        ([1, 2], [1, np.inf], "row 2, column 'y': 'inf' is infinite"),
        ([1, 10**400], [1, 2], "infinite"),
        ([1, "two"], [1, 2], "'two' is not a number"),
        ([1, 2j], [1, 2], "'2j' is not a number"),
        ([[1, 2], [3]], [1, 2], "Row 2 of x"),
        ([1, 2], [[1, 2], [3, 4]], "y just one"),
        ("size", [1, 2], "x must be a list"),
        ({1, 2}, [1, 2], "not set"),
        (3, [1, 2], "not int"),
        (range(10**9), [1, 2], "5,000,000 rows"),
    ],
)
def test_values_get_the_same_checks(x, y, named):
    with pytest.raises(SceneError, match=named):
        read_values(x, y, Wish())
