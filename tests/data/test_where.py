import pytest

from gdanim import Scene
from gdanim.cli.summary import summarise
from gdanim.errors import SceneError

TABLE = """state;year;day;share;a>b;x;y
treated;1999;31.01.2024;0,5;yes;1;2
None;2000;01.02.2024;1,5;no;2;4
treated.;2001;02.02.2024;2,5;yes;3;7
;;;;;4;8
control;2003;04.02.2024;3,5;no;5;9
Total;;;;;15;30
"""


@pytest.fixture
def scene(save):
    return lambda where, **options: Scene(**{"data": save(TABLE), "x": "x", "y": "y", "where": where} | options)


@pytest.mark.parametrize(
    ("where", "x"),
    [
        ("state = treated", [1, 3]),
        ("STATE=='treated'", [1, 3]),
        ("state != treated", [2, 5]),
        ("year >= 2001", [3, 5]),
        ("year ＞ 2000", [3, 5]),
        ("2 < 2001", [1, 2]),
        ("year != 2000", [1, 3, 5]),
        ("share <= 1.5", [1, 2]),
        ("day > 2024-02-01", [3, 5]),
        ("a>b = no", [2, 5]),
        ("y / x = 2", [1, 2, 4]),
        ("row > 3", [4, 5]),
        (["state != control", "year > 1999"], [2, 3]),
        ([], [1, 2, 3, 4, 5]),
    ],
)
def test_only_the_rows_that_meet_it(scene, where, x):
    data = scene(where).dataset(False)
    assert (data.x[0].values.tolist(), data.skipped) == (x, 0)


@pytest.mark.parametrize(
    ("where", "named"),
    [
        ("state = traeted", "Did you mean 'treated'"),
        ("stat = treated", "Did you mean 'state'"),
        ("state > a", "no order"),
        ("year > soon", "no number"),
        ("day > 2024", "no date"),
        ("year = 2000", "1 of the 5 rows"),
        ("treated", "no condition"),
        ("year =", "no condition"),
    ],
)
def test_a_condition_that_fails_says_why(scene, where, named):
    with pytest.raises(SceneError, match=named):
        scene(where).dataset(False)


def test_other_rows_give_no_class_and_no_error():
    table = {"x": [1, 2, "oops", 4], "kind": ["a", "b", "c", "a"]}
    assert Scene(data=table, x="x", y="kind", where="kind != c").dataset(True).y.classes == ("a", "b")


def test_letter_case_counts():
    table = {"gene": ["AA", "Aa", "unknown", "Aa"], "x": [1, 2, 3, 4], "y": [1, 2, 3, 5]}
    assert Scene(data=table, where="gene = Aa").dataset(False).x[0].values.tolist() == [2, 4]


def test_values_are_called_x_and_y():
    assert Scene(x=[1, 2, 3], y=[2, 4, 9], where="y < 5").dataset(False).rows == 2


def test_the_summary_counts_the_others_and_frame_data_holds_it_only_if_given(scene):
    recording = (treated := scene("state = treated")).record()
    assert "3 of 5 rows are left out" in " ".join(summarise(treated, recording))
    assert recording.to_dict()["scene"]["where"] == "state = treated"
    assert "where" not in scene(None).record().to_dict()["scene"]


def test_a_function_has_no_rows(scene):
    with pytest.raises(SceneError, match="function and where"):
        Scene(function="x^2", where="x > 0")
    assert scene("year > 1999").replace(function="x^2").where == ()
