from datetime import date

import pytest

from gdanim.data.numerals import number


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("-$1,200", ".", -1200),
        ("($1,200.50)", ".", -1200.5),
        ("12,5 €", ",", 12.5),
        ("１，２００円", ".", 1200),
        ("\\980", ".", 980),
        ("−3.5e−2", ".", -0.035),
        ("▲40", ".", -40),
        ("40-", ".", -40),
        ("2024年", ".", 2024),
        ("12.3%", ".", 0.123),
        ("50 ％", ".", 0.5),
    ],
)
def test_numerals(text, mark, value):
    assert number(text, mark) == value


@pytest.mark.parametrize(
    "text", ["1_000", "1,20", "0,500", "1,200 300", "1 2", "10²", "½", "$", "--1", "(-1)", "1-2", "1$2"]
)
def test_what_is_no_numeral(text):
    assert number(text, ".") is None


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x;y\n1;1.200\n2;3,5\n", [1200, 3.5]),  # the column shows it
        ("x;y\n1;1,200\n2;3.5\n", [1200, 3.5]),
        ("x\ty\n1\t1.200\n2\t1.200.300\n", [1200, 1200300]),
        ("x;y\n1,5;1.200\n2;3.500\n", [1200, 3500]),  # another column shows it
        ("x;y;z\n1;1,200;0.5\n2;3,500;1\n", [1200, 3500]),
        ("x\ty\n1\t1.200\n2\t3.500\n", [1.2, 3.5]),  # nothing shows it
        ("x;y\n1;1,200\n2;3,500\n", [1.2, 3.5]),
        ('x,y\n1,"1,200"\n2,"3,500"\n', [1200, 3500]),
    ],
)
def test_the_decimal_mark_is_settled_for_the_whole_column(read, text, y):
    assert read(text, "x", "y").y.values.tolist() == y


def test_the_last_of_many_rows_can_settle_the_mark(read):
    text = "x\ty\n" + "".join(f"{n}\t1.200\n" for n in range(2000)) + "2000\t3,5\n"
    assert read(text).y.values[0] == 1200


def test_an_open_mark_is_a_question(read, refusal):
    text = "x\ty\n1\t1,200\n2\t3,500\n"
    assert "'1,200' could be 1200 or 1.2. Give --decimal" in refusal(text)
    assert read(text, decimal=".").y.values[0] == 1200
    assert read(text, decimal=",").y.values[0] == 1.2
    assert "--decimal takes" in refusal(text, decimal=";")


def test_the_odd_one_out_is_blamed(refusal):
    assert "line 2, column 'y': '1,5'" in refusal("x;y\n1;1,5\n2;2.5\n3;3.5\n")


def test_the_notes_name_a_decimal_comma(read):
    notes = " ".join(read("x;y\n1;1,5\n2;2,5\n").notes)
    assert "semicolons" in notes
    assert "decimal mark is a comma" in notes


def day(*fields):
    return (date(*fields) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-05", "2024-02-13"),
        ("2024/1/5", "2024/2/13"),
        ("2024.01.05", "2024.02.13"),
        ("20240105", "20240213"),
        ("2024年1月5日", "２０２４年２月１３日(火)"),
        ("2024/1/5(金)", "2024/2/13 (Tue)"),
        ("令和6年1月5日", "令和６年２月１３日（火）"),
        ("05/01/2024", "13/02/2024"),
        ("1/5/2024", "2/13/2024"),
        ("1/5/24", "2/13/24"),
        ("5.1.2024", "13.2.2024"),
        ("5 Jan 2024", "13-Feb-24"),
        ('"January 5, 2024"', "Feb 13 2024"),
        ("2024-01-05T09:00:00+09:00", "2024-02-13T00:00:00Z"),
        ("45296", "45335"),
    ],
)
def test_dates(read, dates):
    (x,) = read("date,y\n{},1\n{},2\n".format(*dates)).x
    assert x.dates
    assert x.values.tolist() == [day(2024, 1, 5), day(2024, 2, 13)]


@pytest.mark.parametrize("months", [("1969-12", "2024-02"), ("1969年12月", "2024年2月"), ("Dec 1969", "2/2024")])
def test_a_month_is_its_first_day(read, months):
    assert read("t,y\n{},1\n{},2\n".format(*months)).x[0].values.tolist() == [-31, day(2024, 2, 1)]


def test_an_era_counts_from_its_first_year(read):
    values = read("t,y\n昭和45年1月,1\n平成元年1月8日,2\n令和元年5月1日,3\n").x[0].values
    assert values.tolist() == [0, day(1989, 1, 8), day(2019, 5, 1)]


@pytest.mark.parametrize(
    ("name", "written"), [("年月", "1 9 10"), ("年月", "01 09 10"), ("年月", "01 09 1"), ("period", "1 9 10")]
)
def test_a_month_after_a_point_is_no_fraction(read, name, written):
    (x,) = read(f"{name},y\n" + "".join(f"2024.{month},{n}\n" for n, month in enumerate(written.split()))).x
    assert x.values.tolist() == [day(2024, month, 1) for month in (1, 9, 10)]


@pytest.mark.parametrize("written", ["2000.5 2001.5 2002.5", "2020.1 2020.2 2020.4", "2031.5 2040.12 2045.10"])
def test_numbers_that_only_look_like_months_stay_numbers(read, written):
    (x,) = read("date,y\n" + "".join(f"{text},{n}\n" for n, text in enumerate(written.split()))).x
    assert x.values.tolist() == list(map(float, written.split()))


def test_an_october_that_lost_its_zero_is_refused(refusal):
    assert "January or October" in refusal("年月,y\n2024.9,1\n2024.1,2\n2024.11,3\n2024.12,4\n")


def test_the_summary_is_told_that_a_zoned_time_is_in_utc(read):
    assert "UTC" in " ".join(read("t,y\n2024-06-01T06:00:00+09:00,1\n2024-06-01T07:00:00+09:00,2\n").notes)


def test_a_quarter_is_its_first_day(read):
    assert read("t,y\n1970Q1,1\n1970-Q2,2\n").x[0].values.tolist() == [0, 90]


def test_a_time_is_a_fraction_of_a_day(read):
    data = read("t,y\n1970-01-01 06:00,1\n1970/1/1 12:00 AM,2\n1970/1/2 6:00:00 PM,3\n")
    assert data.x[0].values.tolist() == [0.25, 0, 1.75]


def test_a_day_may_end_at_24_00(read, refusal):
    assert read("t,y\n1970/1/1 18:00,1\n1970/1/1 24:00:00,2\n").x[0].values.tolist() == [0.75, 1]
    assert "not a date" in refusal("t,y\n1970/1/1 18:00,1\n1970/1/1 24:30,2\n")


def test_dates_are_x_wherever_they_stand(read):
    assert read("sales,day\n5,2024-01-01\n7,2024-01-02\n").x[0].name == "day"


def test_numbers_are_dates_only_under_that_name(read):
    assert not read("updates,y\n45296,1\n45335,2\n").x[0].dates


@pytest.mark.parametrize(
    ("dates", "named"),
    [
        (("01/02/2024", "03/04/2024"), "day first or month first"),
        (("15/01/24", "16/01/24"), "day first or year first"),
        (("13/02/2024", "02/14/2024"), "line 3"),
        (("2024-01-05", "2024-02-30"), "'2024-02-30' is not a date"),
    ],
)
def test_unsettled_dates_are_refused(refusal, dates, named):
    assert named in refusal("t,y\n{},1\n{},2\n".format(*dates))


def test_a_year_and_month_under_a_date_name_are_dates(read):
    dataset = read("年月,y\n197011,1\n197012,2\n,9\n197101,3\n")
    assert (dataset.x[0].dates, dataset.x[0].values.tolist()) == (True, [304, 334, 365])


@pytest.mark.parametrize("text", ["x;y\n1;1.200\n2;950\n", "x;y\n1;1.200\n2;3.500\n", "x\ty\n1\t1.200\n2\t950\n"])
def test_points_that_might_separate_thousands_are_refused(read, refusal, text):
    assert "'1.200' could be 1.2 or 1200" in refusal(text)
    assert read(text, decimal=",").y.values[0] == 1200


@pytest.mark.parametrize("name", ["sales to date", "Year-to-date revenue", "前年月間売上"])
def test_a_word_in_a_name_makes_no_dates(read, name):
    assert read(f"x,{name}\n1,30000\n2,41000\n").y.values.tolist() == [30000, 41000]


def test_zero_needs_no_percent_sign(read):
    assert read("x,y\n1,0\n2,50%\n").y.values.tolist() == [0, 0.5]


def test_years_of_two_digits(read, refusal):
    def table(*years):
        return "t,y\n" + "".join(f"1/15/{year % 100:02},{year}\n" for year in years)

    assert read(table(1975, 1999, 2024)).x[0].values.tolist() == [day(year, 1, 15) for year in (1975, 1999, 2024)]
    assert "four digits" in refusal(table(1967, 1969, 1971))
    assert "four digits" in refusal(table(*range(1950, 2025)))
