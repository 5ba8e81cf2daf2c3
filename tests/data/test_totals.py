import random

import pandas as pd
import pytest

from gdanim import Scene
from gdanim.data.choice import Wish
from gdanim.data.inputs import read_table
from gdanim.data.reading import Reading

X, Y = [1, 2, 3, 4], [3, 5.5, 6.5, 9]
A, B = "a,1,3\nb,2,5.5\n", "c,3,6.5\nd,4,9\n"


@pytest.mark.parametrize(
    "rows",
    [
        f"Total,10,24\n{A}{B}",
        f"総　数,10,24\n{A}{B}",
        f"全国,10,24\n{A}{B}",
        f"{A}Total,10,24\n{B}",
        f"{A}Subtotal,3,8.5\n{B}Subtotal,7,15.5\n",
        f"{A}North total,3,8.5\n{B}South total,7,15.5\nGrand Total,10,24\n",
        f"合計,10,24\n北部計,3,8.5\n{A}南部計,7,15.5\n{B}",
        f"Total,10,6\n{A}{B}",  # y is a rate
        f"Total,10,24.1\n{A}{B}",  # its rows were rounded
        f"Average,2.5,6\n{A}{B}",
    ],
)
def test_a_total_is_left_out_wherever_it_stands(read, rows):
    data = read("region,x,y\n" + rows)
    assert (data.x[0].values.tolist(), data.y.values.tolist(), data.skipped) == (X, Y, 0)
    assert "of totals skipped: line" in data.notes[0]


@pytest.mark.parametrize("row", ["Total,2,5.5", "Total,3,20", "All Saints,2.5,6", "World,3,1", "時計,3,9"])
def test_a_name_that_does_not_add_up_is_data(read, row):
    assert read(f"firm,x,y\n{A}{row}\n{B}").rows == 5


@pytest.mark.parametrize(
    ("row", "is_left_out"),
    [
        ("Total,100.9,200", True),  # a sum may be 1% off
        ("Total,101.1,203", False),
        ("Total,100,20", True),  # another column may lie anywhere among its rows
        ("Total,100,90", True),
        ("Total,100,19", False),
        ("Total,100,91", False),
        ("Mean,25.2,50", True),
        ("Mean,25.3,50", False),
        ("Mean,,50", True),
        ("Mean,25,60", False),
        ("Median,25,45", True),
        ("SD,13,31.6", True),
        ("SD,11.2,27.4", True),
        ("SD,12,31.6", False),
        ("分散,125,750", True),
        ("Count,4,4", True),
        ("Min,10,20", True),
        ("Max,40,90", True),
        ("Max,40,89.9", False),
        ("Max,30,90", False),
    ],
)
def test_a_last_row_goes_only_if_its_numbers_prove_it(read, row, is_left_out):
    data = read(f"name,x,y\na,20,90\nb,10,20\nc,40,30\nd,30,60\n{row}\n")
    assert data.rows + data.skipped == 5 - is_left_out


@pytest.mark.parametrize(("mean", "rows"), [("0.3", 3), ("0.2", 4), ("0.34", 4), ("0", 4)])
def test_a_statistic_is_right_to_its_last_decimal(read, mean, rows):
    assert read(f"name,x,y\na,1,0\nb,3,1\nc,2,0\nMean,2,{mean}\n").rows == rows


def test_a_name_like_a_label_is_among_the_rows_that_are_summed_up(read):
    assert read("name,x,y\nIda,1,50\nBo,5,85\nMax,3,72\nMean,3,69\nTotal,9,207\n").x[0].values.tolist() == [1, 5, 3]
    assert read("state,x,y\nTotal,9,207\nND,1,50\nSD,5,85\nWY,3,72\n").x[0].values.tolist() == [1, 5, 3]


def test_a_code_says_nothing_against_a_total(read):
    assert read("code,at,x,y\n0,全国,10,24\n100,a,1,3\n200,b,2,5.5\n400,c,7,15.5\n", "x", "y").rows == 3


def test_one_row_proves_no_total_but_may_have_a_subtotal(read):
    assert read(f"name,x,y\ne,5,7\nTotal,5,7\n{A}{B}").rows == 6
    assert read(f"name,x,y\n{A}小計,3,8.5\n{B}小計,7,15.5\ne,5,7\n小計,5,7\n").rows == 5


def test_a_label_that_adds_up_half_of_the_time_is_a_name(read):
    assert read(f"name,x,y\n{A}All,3,8.5\n{B}All,1,1\n").rows == 6


@pytest.mark.parametrize("words", [["the sum of it was {}", "on average {}", "no idea"], ["Average", "All", "Good"]])
def test_answers_in_a_sorted_survey_are_no_labels(read, words):
    rng = random.Random(0)
    for _ in range(10):
        pairs = sorted((rng.randrange(6), rng.randrange(6)) for _ in range(100))
        rows = [f"{a},{b},{rng.choice(words).format(n)}\n" for n, (a, b) in enumerate(pairs)]
        assert read("a,b,why\n" + "".join(rows)).rows == 100


def test_a_rank_is_no_evidence(read):
    assert read("firm,rank,y\na,1,3\nb,2,9\nTotal,3,5\nd,4,7\n").rows == 4


def test_a_column_that_is_not_fitted_is_evidence(read):
    text = "town,people,age,pay\nTotal,100,41,5\na,10,30,3\nb,20,50,4\nc,30,35,7\nd,40,45,5\n"
    assert read(text, "age", "pay").x[0].values.tolist() == [30, 50, 35, 45]


def test_a_total_in_the_column_of_x(read):
    data = read("year,y\n2019,3\n2020,5\nSubtotal,8\n2021,6\n2022,9\nSubtotal,15\n")
    assert data.x[0].values.tolist() == [2019, 2020, 2021, 2022]


def test_a_total_is_no_word_of_x_and_has_no_row_number(read):
    data = read("town,y\nTotal,14\nAyr,2\nEly,3\nAyr,4\nEly,5\n", ["row", "town"], "y")
    assert ([column.name for column in data.x], data.x[0].values.tolist()) == (["row", "town: Ely"], X)


def test_the_margin_of_a_frame():
    frame = pd.DataFrame({"town": [*"abcd", "All"], "x": [*X, 10], "y": [*Y, 24]}).set_index("town")
    assert read_table(frame, Wish(), Reading()).y.values.tolist() == Y


def test_random_reports_keep_just_their_rows(read):
    rng = random.Random(0)
    for _ in range(100):
        groups = [[(rng.uniform(1, 99), rng.uniform(1, 99)) for _ in range(rng.randint(2, 9))] for _ in range(3)]
        rows, above = [row for group in groups for row in group], rng.random() < 0.5
        lines = []
        for group in groups:
            members, subtotal = [("town", *row) for row in group], ("小計", *map(sum, zip(*group, strict=True)))
            lines += [subtotal, *members] if above else [*members, subtotal]
        lines.insert(rng.choice([0, len(lines)]), ("Total", *map(sum, zip(*rows, strict=True))))
        data = read("place,x,y\n" + "".join("{},{!r},{!r}\n".format(*line) for line in lines))
        assert list(zip(data.x[0].values, data.y.values, strict=True)) == rows


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        (f"{A}Mean,1.5,4.25\n", 2),  # two rows have a mean
        ("Poor,1,10\nAverage,2,20\nGood,3,30\n", 3),  # the middle of a scale is no statistic
        ("a,1,3\nb,1,4\nTotal,5,7\n", 3),  # a column that stands still is no code
        (f"{A}North East total,3,8.5\n", 2),
        (f"{A}I think the total,3,8.5\n", 3),  # a sentence is no label
        (f"{A}total was hard to guess,3,8.5\n", 3),
    ],
)
def test_the_edges_of_the_proof(read, rows, kept):
    assert read("name,x,y\n" + rows).rows == kept


@pytest.mark.parametrize(("before", "rows"), [(3, 2), (4, 3)])
def test_labels_stand_in_the_first_four_columns_of_text(read, before, rows):
    lines = ["name,x,y", "a,1,3", "b,2,5.5", "Total,3,8.5"]
    assert read("".join("t," * before + line + "\n" for line in lines)).rows == rows


SHOPS = [(14, 210), (17, 300), (20, 390), (25, 560), (15, 260)]


def test_a_last_row_that_is_the_sum_needs_no_label(read):
    def rows_of(rows):
        return read("x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)).rows

    assert [rows_of([*SHOPS, last]) for last in ((91, 1720), (91, 1721), (90, 1720))] == [5, 6, 6]
    assert rows_of([(1, 2), (2, 4), (3, 6)]) == 3


def test_a_years_row_of_a_mean_and_a_sum_is_left_out(read):
    assert (
        read("月,x,y\n" + "".join(f"{n}月,{x},{y}\n" for n, (x, y) in enumerate(SHOPS, 1)) + "年間,18.2,1720\n").rows
        == 5
    )


def test_a_frames_index_may_label_its_total():
    frame = pd.DataFrame(SHOPS[:3], columns=["heat", "sales"])
    frame.loc["Total"] = frame.sum()
    data = Scene(data=frame, steps=0).record().data
    assert (data.x[0].values.tolist(), data.notes) == ([14, 17, 20], ("1 row of totals skipped: row 4 ('Total').",))


def test_a_mean_may_be_rounded_to_a_whole_number(read):
    assert read("店,広告,売上\nA,1,10\nB,2,22\nC,3,29\nD,4,41\n平均,2.5,26\n").rows == 4
