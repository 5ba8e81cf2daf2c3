"""Variables that are more than one column's numbers: formulas, ranges, words and times."""

import numpy as np
import pytest
from pytest import approx

from gdanim.cli.values import options_from
from gdanim.errors import SceneError
from gdanim.lists import split_list

ANIMALS = "name,body,brain (g),Age,体重\nant,1,2,3,1\nbat,10,20,1,4\ncat,100,50,2,9\n"


def columns(data):
    return {column.name: column.values.tolist() for column in (*data.x, data.y)}


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("log10(body)", [0, 1, 2]),
        ("log10(BODY)", [0, 1, 2]),
        ("brain (g) / body", [2, 2, 0.5]),
        ("sqrt(体重)", [1, 2, 3]),
        ("max(age, 2)", [3, 2, 2]),
        ("body^2", [1, 100, 10_000]),
        ("2age²", [18, 2, 8]),
        ("row", [1, 2, 3]),
        ("row - 1", [0, 1, 2]),
    ],
)
def test_a_formula_of_columns(read, key, values):
    (x,) = read(ANIMALS, key, "body").x
    assert (x.name, x.values) == (key, approx(values))


def test_a_table_with_no_header_has_x_and_y(read):
    assert columns(read("1,10\n4,100\n", "sqrt(x)", "log10(y)")) == {"sqrt(x)": [1, 2], "log10(y)": [1, 2]}


@pytest.mark.parametrize("name", ["log(a)", "1-2", "rest", "row", "a, y"])
def test_a_real_name_wins(read, name):
    assert columns(read(f'a,"{name}",y\n1,7,2\n2,5,3\n', name, "y")) == {name: [7, 5], "y": [2, 3]}


def test_rows_where_a_formula_is_undefined_are_named(read):
    data = read("a,b\n0,1\n1,2\nNA,3\n-1,4\n3,5\n", "log(a)", "b")
    assert (data.y.values.tolist(), data.skipped) == ([2, 5], 3)
    assert data.notes == (
        "1 row with a missing x or y skipped: line 4.",
        "2 rows where log(a) is undefined skipped: lines 2, 5.",
    )


@pytest.mark.parametrize(
    ("x", "names"),
    [
        ("3-4", ["brain (g)", "Age"]),
        ("[age, 3]", ["Age", "brain (g)"]),
        ("age,log(age)", ["Age", "log(age)"]),
        ("rest", ["brain (g)", "Age", "体重"]),
        (["rest", "log(age)"], ["brain (g)", "体重", "log(age)"]),
    ],
)
def test_several_features_in_one_key(read, x, names):
    assert [column.name for column in read(ANIMALS, x, "body").x] == names


def test_the_rest_holds_no_index_and_no_constant(read):
    data = read(",a,b,y\n0,1,7,2\n1,3,7,5\n", "rest", "y")
    assert (list(columns(data)), "constant: column 'b'" in data.notes[0]) == (["a", "y"], True)


@pytest.mark.parametrize(
    ("x", "y", "named"),
    [
        ("log(bodi)", "age", "no column 'bodi'. Did you mean 'body'?"),
        ("brain (kg)", "age", "Did you mean 'brain (g)'?"),
        ("lug(body)", "age", "'log'"),
        ("log(-body)", "age", "undefined in every row"),
        ("log(name)", "age", "'ant' is not a number"),
        ("2-9", "age", "within 1-5"),
        ("2-4", "age", "twice"),
        ("body", "3-4", "predicts one"),
        ("rest", None, "give --y"),
        ("name", "age", "--x row"),
        ("age", "name", "--model logistic"),
    ],
)
def test_a_key_that_fails_says_why(refusal, x, y, named):
    assert named in refusal(ANIMALS, x, y)


@pytest.mark.parametrize(
    ("header", "model", "y", "names"),
    [
        ("height,k2,t", "height = A*exp(-k*t)", None, ["t", "height"]),
        ("height,k2,t", "A*exp(-k*t)", "k2", ["t", "k2"]),
        ("height,t", "A*exp(-k*t)", None, ["t", "height"]),
        ("z,v,u", "z = a*u + b*v", None, ["v", "u", "z"]),
        ("b,a", "a*x + b", None, ["b", "a"]),
        ("x,a", "a*x + b", None, ["x", "a"]),
        ("a,line", "line", None, ["a", "line"]),
    ],
)
def test_a_model_names_its_columns(read, header, model, y, names):
    rows = np.arange(2 * len(header.split(","))).reshape(2, -1) * 1.5
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    assert list(columns(read(text, y=y, models=[model]))) == names


def test_words_become_features(read):
    data = read("town,y\nWest,1\neast,2\nNorth,3\neast. ,4\nNA,5\nNone,6\nSouth,\n", "town", "y")
    assert columns(data) == {
        "town: None": [0, 0, 0, 0, 1],
        "town: North": [0, 0, 1, 0, 0],
        "town: West": [1, 0, 0, 0, 0],
        "y": [1, 2, 3, 4, 6],
    }
    assert "'None', 'North', 'West'. Each is measured against 'east'" in data.notes[0]


@pytest.mark.parametrize("words", [["AA", "Aa", "aa"], ["AA", "Aa", "aa", "unknown"], ["A", "a", "B", "b"]])
def test_letter_case_never_joins_words(read, words):
    text = "g,n\n" + "".join(f"{word},{n}\n" for n, word in enumerate(words * 2))
    assert list(columns(read(text, "g", "n"))) == [*(f"g: {word}" for word in words[1:]), "n"]
    data = read(text, "n", "g", classes=True)
    assert (data.y.classes, data.y.values.tolist()) == (tuple(words), [*range(len(words))] * 2)
    assert f"{words[0]!r} is not {words[1]!r}" in data.notes[0]


def test_numbers_with_a_unit_are_no_words(read, refusal):
    assert "'500 g' is not a number in the unit 'kg'" in refusal("x,y\n5 kg,1\n10 kg,2\n500 g,3\n", "x", "y")
    data = read("x,y\n5 kg,1\n10.5kg,2\n,9\n5 kg,3\n", "x", "y")
    assert (data.x[0].values.tolist(), data.notes[0]) == ([5, 10.5, 5], "The numbers of column 'x' are in 'kg'.")
    assert read("面積,家賃\n20,6.5万円\n25,7.2万円\n").y.values.tolist() == [6.5, 7.2]
    assert read("x,y\n1st,1\n2nd,2\n1st,3\n", "x", "y").x[0].name == "x: 2nd"


def test_numbers_among_many_marks_are_no_words(refusal):
    assert "'n.d.' is not a number" in refusal("x,y\n1.5,1\nn.d.,2\nn.d.,3\nn.d.,4\n2.5,5\n", "x", "y")


def test_too_many_words(refusal):
    assert "limit of 50 words" in refusal("x,y\n" + "".join(f"w{n // 2},{n}\n" for n in range(102)), "x", "y")


@pytest.mark.parametrize(
    ("times", "values"),
    [
        (["0:45:00", "26:00:36"], [0.75, 26.01]),
        (["1:30", "4:07.5"], [1.5, 4.125]),
        (["12:30 AM", "1:15 pm"], [0.5, 13.25]),
    ],
)
def test_times(read, times, values):
    data = read("x,y\n{},1\n{},2\n".format(*times))
    assert (data.x[0].values, "is 1.5" in data.notes[0]) == (approx(values), True)


def test_times_of_two_forms_are_refused(refusal):
    assert "'59:30' could be hours or minutes" in refusal("x,y\n59:30,1\n1:02:10,2\n")


def test_times_give_way_to_two_columns_of_numbers(read):
    assert list(columns(read("at,a,b\n9:00,1,2\n9:30,2,5\n"))) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("1,2", ("1", "2")),
        (" ( 1 , 2, ) ", ("1", "2")),
        ("[0.1]", ("0.1",)),
        ("[ 1.  -2e3]", ("1.", "-2e3")),
        ("（1，2、3）", ("1", "2", "3")),
        ("max(a, b), c", ("max(a, b)", "c")),
        ("(a)*(b)", ("(a)*(b)",)),
        ("(1, 2), (3, 4)", ("(1, 2)", "(3, 4)")),
        ("", ("",)),
    ],
)
def test_lists(text, items):
    assert split_list(text) == items


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (["[1, 2, 3]"], "(2, 4, 5)", ([1, 2, 3], [2, 4, 5])),
        (["1 2 3"], "100,200,300", ([1, 2, 3], [100, 200, 300])),
        (["1,2,3"], "['no', 'yes', 'no']", ([1, 2, 3], ["no", "yes", "no"])),
        (["2024-01,2024-02"], "5%,NA", (["2024-01", "2024-02"], ["5%", "NA"])),
        (["1,2", "3,5"], "1,2", ([[1, 3], [2, 5]], [1, 2])),
        (["1,2"], "3", ("1,2", "3")),
        (["1,2"], "price, net", ("1,2", "price, net")),
    ],
)
def test_values_are_told_from_columns(x, y, expected):
    options = options_from({"x": tuple(x), "y": (y,)})
    assert (options["x"], options["y"]) == expected


@pytest.mark.parametrize("x", ["1,500, 2,500", "1,000,2,000"])
def test_typed_thousands_are_refused(x):
    with pytest.raises(SceneError, match="one number or two"):
        options_from({"x": (x,), "y": ("1,2,3,4",)})


def test_yes_and_no_are_two_words_in_any_letter_case(read):
    data = read("n,passed\n1,no\n2,No\n3,YES\n4,yes\n", classes=True)
    assert (data.y.classes, data.y.values.tolist(), data.notes) == (("no", "YES"), [0, 0, 1, 1], ())


def test_the_summary_says_that_percentages_are_fractions(read):
    data = read("n,score\n1,52%\n2,55%\n3,61%\n")
    assert (data.y.values[0], data.notes) == (0.52, ("Percentages count as fractions: 50% is 0.5.",))
