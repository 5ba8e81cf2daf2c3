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
        (["5 m/s²", "6 m/s²", "7 m/s²"], [5, 6, 7]),
        (["1.5E+03 Pa", ".5 Pa", "2 Pa"], [1500, 0.5, 2]),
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


@pytest.mark.parametrize(
    "years", [("昭和63年", "元年", "2年"), ("平成30年", "31年", "2年"), ("昭和60年", "2年", "7年")]
)
def test_an_era_that_is_not_named_is_not_guessed(refusal, years):
    assert years[0] in refusal("x,y\n{},1\n{},2\n{},4\n".format(*years))


@pytest.mark.parametrize("note", ["4 rows", "4 rows,2 columns", "1) estimate,2) revised", "2020 census,2021 survey"])
def test_a_note_may_start_with_a_number(read, note):
    assert read(f"x,y\n1,2\n2,4.5\n3,6\n4,9\n{note}\n").rows == 4


@pytest.mark.parametrize("units", ["1 000 t,1 000 ha", "$1000s,$1000s", "1000人,1000台"])
def test_thousands_under_the_header_are_units(read, units):
    assert read(f"a,b\n{units}\n7,14\n8,16\n9,19\n").rows == 3


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_class_after_a_decimal_comma_is_no_unit(read, delimiter):
    data = read("5,1;yes\n4,9;no\n6,1;yes\n6,3;no\n".replace(";", delimiter), classes=True)
    assert data.x[0].values.tolist() == [5.1, 4.9, 6.1, 6.3]


def test_an_unused_amount_does_not_make_a_mean_a_row(read):
    assert read("name,x,y,w\nA,1,2,5 kg\nB,2,3,6 kg\nC,4,5,7 kg\nMean,2.33,3.33,18 kg\n").rows == 3
