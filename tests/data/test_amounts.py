import numpy as np
import pytest

UNITS = ["cm", " kg", "万円", "秒", " hours", "m2", "℃", " km/h"]


@pytest.mark.parametrize("seed", range(40))
def test_a_table_with_a_unit_in_every_cell_reads_as_the_plain_one(read, seed):
    random = np.random.default_rng(seed)
    rows = random.integers(-200, 9000, (random.integers(2, 12), 2)) / random.choice([1, 10, 100], 2)
    (first, second), delimiter = random.choice(UNITS, 2), random.choice([",", "\t", ";"])
    above = random.choice(["", f"a{delimiter}b\n", f"Made-up sizes\n50m走{delimiter}b\n"])
    data = read(above + "".join(f"{x:g}{first}{delimiter}{y:g}{second}\n" for x, y in rows))
    assert np.c_[data.x[0].values, data.y.values].tolist() == rows.tolist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 hour", "2 hours", "3.5 hours"], [1, 2, 3.5]),
        (["20m2", "25㎡", "31 m²"], [20, 25, 31]),
        (["平成30年", "令和元年", "令和２年"], [2018, 2019, 2020]),
        (["平成30年", "令和元年", "2年"], [2018, 2019, 2020]),
        (["平成29年", "30", "31"], [2017, 2018, 2019]),
        (["令和2年(2020)", "元年", "平成30年"], [2020, 2019, 2018]),
        (["昭和63年度", "平成元年度", "平成2年度"], [1988, 1989, 1990]),
    ],
)
def test_one_unit_in_several_spellings(read, cells, values):
    assert read("x,y\n{},1\n{},2\n{},4\n".format(*cells)).x[0].values.tolist() == values


def test_metres_are_not_milliseconds(refusal):
    assert "is not a number" in refusal("x,y\n1 m,1\n2 ms,2\n3 ms,4\n")


@pytest.mark.parametrize("last", ["合計,76m2,22.7万円", "※1 速報値"])
def test_what_stands_under_amounts_is_left_out(read, last):
    data = read(f"名前,面積,家賃\nA,20m2,6.5万円\nB,25m2,7.2万円\nC,31m2,9万円\n{last}\n", "面積", "家賃")
    assert data.y.values.tolist() == [6.5, 7.2, 9]


def test_a_gap_among_amounts_loses_no_other_row(read):
    assert read("a,b\n160cm,52kg\n,60kg\n172cm,66kg\n180cm,70kg\n").x[0].values.tolist() == [160, 172, 180]


@pytest.mark.parametrize("above", ["", "2024年度 調査\n"])
def test_amounts_beside_classes(read, above):
    data = read(above + "時間,結果\n1時間,不合格\n2時間,合格\n3時間,不合格\n4時間,合格\n", classes=True)
    assert (data.x[0].values.tolist(), data.x[0].unit, data.y.values.tolist()) == ([1, 2, 3, 4], "時間", [0, 1, 0, 1])
