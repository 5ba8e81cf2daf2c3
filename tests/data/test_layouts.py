import pytest

X, Y = [1.5, 2, 4], [10, 25.5, 31]
DATA = "1.5,10\n2,25.5\n4,31\n"
NAMED = "name,size,price\nAsh,1.5,10\nElm,2,25.5\nOak,4,31\n"

LAYOUTS = {
    "plain": "size,price\n" + DATA,
    "old Mac line ends": ("size,price\n" + DATA).replace("\n", "\r"),
    "doubled carriage returns": ("size,price\n" + DATA).replace("\n", "\r\r\n"),
    "title": "Sales, by size, of 2024\n\nsize,price\n" + DATA,
    "export details": "Made by,Ann\nOn,2024-01-05\nRows,3\n\nsize,price\n" + DATA,
    "export details with no gap": "Made by:,Ann\nsize,price\n" + DATA,
    "groups and units": "House,House\nsize,price\nm2,kEUR\n" + DATA,
    "merged header cells": ",price\nsize,\n" + DATA,
    "numbered title": "Run,3\nsize,price\n" + DATA,
    "one unit": "size,price\n,kEUR\n" + DATA,
    "comment": "# weighed, then priced\nsize,price\n" + DATA,
    "commented header": "#size,price\n" + DATA,
    "savetxt": "# Run 3\n# size price\n" + DATA.replace(",", " "),
    "gnuplot": "#\tsize\tprice\n" + DATA.replace(",", "\t"),
    "empty margins": ",,,\n,size,price,\n,1.5,10,\n\n,2,25.5,\n,4,31,\n,,,\n",
    "text column": NAMED,
    "addresses": "at,size,price\n12 Elm St, 1.5, 10\nFlat 3 4, 2, 25.5\n7 9 Oak, 4, 31\n",
    "line break in a cell": NAMED.replace("Elm", '"Elm,\nold"'),
    "ranks": "#,size,price\n#1,1.5,10\n#2,2,25.5\n#3,4,31\n",
    "pandas index": ",size,price\n0,1.5,10\n1,2,25.5\n2,4,31\n",
    "R row names": '"size" "price"\n"1" 1.5 10\n"2" 2 25.5\n"3" 4 31\n',
    "aligned text": "town    size  price\nSt Ives  1.5    10\nRye        2  25.5\nAyr        4    31\n",
    "title over spaces": "Results of run 3\nsize price\n" + DATA.replace(",", " "),
    "Markdown": "| size | price |\n|---|---|\n| 1.5 | 10 |\n| 2 | 25.5 |\n| 4 | 31 |\n",
    "NIST": "Data:  2 variables\n\nData:   size   price\n" + DATA.replace(",", "   "),
    "a Japanese keyboard": ("size,price\n" + DATA).replace(",", "、"),
    "full-width commas": ("size,price\n" + DATA).replace(",", "，"),
    "trailing delimiter": "size;price\n1.5;10;\n2;25.5;\n4;31;\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_makes_no_difference(read, layout):
    data = read(LAYOUTS[layout])
    assert (data.x[0].name, data.x[0].values.tolist()) == ("size", X)
    assert (data.y.name, data.y.values.tolist(), data.skipped) == ("price", Y, 0)


def test_a_plain_table_needs_no_note(read):
    assert read(NAMED).notes == ()


@pytest.mark.parametrize("above", ["", "House prices\n"])
def test_no_header(read, above):
    data = read(above + DATA)
    assert (data.x[0].name, data.y.name, data.rows) == ("x", "y", 3)
    assert "No header" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("size,2020\n" + DATA, ("size", "2020")),
        ("Prices\nsize,2020\n" + DATA, ("size", "2020")),
        (NAMED.replace("size,price", "2019,2020"), ("2019", "2020")),
        (",0,1\n0,1.5,10\n1,2,25.5\n2,4,31\n", ("0", "1")),
        ("0,1\n1.0,10.0\n2.0,25.5\n1.5,31.0\n", ("0", "1")),
        ("# of rooms,price\n" + DATA, ("# of rooms", "price")),
    ],
)
def test_headers_that_look_like_something_else(read, text, names):
    data = read(text)
    assert (data.x[0].name, data.y.name) == names
    assert data.y.values.tolist() == Y


def test_numbers_that_look_like_years_stay_data(read):
    assert read("size,price\n1995,2000\n1200,1500\n800,900\n").rows == 3


@pytest.mark.parametrize(
    "footer",
    [
        "Total,7.5,66.5",
        "合計,7.5,66.5",
        "Source: Land Registry, tables 1, 2, 3",
        "Figures are provisional",
        "Mean,2.5,22.2\nSD,1.3,10.9",
        "Total,7.5,66.5\nMedian,2,25.5",
    ],
)
def test_totals_and_footnotes_are_left_out_with_a_word(read, footer):
    data = read(f"{NAMED}{footer}\n")
    assert (data.y.values.tolist(), data.skipped) == (Y, 0)
    assert "skipped: line" in data.notes[0]
    assert " 5 (" in data.notes[0]


def test_a_total_among_the_data_is_fitted_with_a_word(read):
    data = read("sex,x,y\nMale,1,2\nTotal,2,3\nMale,3,5\nTotal,5,6\n")
    assert data.rows == 4
    assert "Line 3 ('Total') is no total" in data.notes[0]


@pytest.mark.parametrize("row", ["4,9,Note: measured again", "4,9,Source: Ann", "4,9,max"])
def test_a_remark_makes_no_row_a_note(read, row):
    assert read(f"x,y,remark\n1,2,\n2,4,\n3,6,\n{row}\n").rows == 4
    assert read("remark,x,y\n,1,2\n,2,4\n,3,6\n{2},{0},{1}\n".format(*row.split(","))).rows == 4


@pytest.mark.parametrize("header", ["", "what,y\n"])
@pytest.mark.parametrize("cell", ["{0} bed {0} bath", "2025/03/0{0} 6:15:40 PM JST", "{0} {0} Elm St"])
def test_spaces_in_every_row_do_not_split_a_comma_file(read, header, cell):
    assert read(header + "".join(f"{cell.format(n)},{n * n}\n" for n in (1, 2, 3)), "row", 2).y.values[-1] == 9


def test_japanese_commas_in_a_remark_split_nothing(read):
    assert read("x,y,remark\n1,2,雨、3、4\n2,4,雪、5、6\n3,7,晴、7、8\n").y.values.tolist() == [2, 4, 7]


@pytest.mark.parametrize("gap", ["", " ", "NA", "n/a", "NaN", "NULL", "?", "-", "..", "#N/A", "#DIV/0!"])
def test_gaps_are_skipped_and_counted(read, gap):
    data = read(f"x,y\n{gap},1\n1,2\n2,{gap}\n3,6\n4,{gap}\n")
    assert (data.x[0].values.tolist(), data.skipped) == ([1, 3], 3)
    assert data.notes == ("3 rows with a missing x or y skipped: lines 2, 4, 6.",)


def test_gaps_in_other_columns_drop_nothing(read):
    assert read("a,b,c\n1,2,\n2,4,oops\n3,7\n4,8,1\n", "a", "b").rows == 4


def test_a_row_commented_out_is_reported(read):
    data = read("x,y\n1,2\n# 2,99\n3,6\n")
    assert data.y.values.tolist() == [2, 6]
    assert "skipped: line 3" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("a,b\n\n1,2\n2,4x\n3,6\n", ["t.csv", "line 4", "'b'", "'4x'"]),
        ("a,b\n1,2x\n2,4\n3,6\n", ["line 2", "'2x'"]),
        ("1x,2\n2,4\n3,6\n", ["line 1", "column 1", "'1x'"]),
        ("a,b\n1,2\n2,4\n3,6x\n", ["line 4", "'6x'"]),
        ("a,b\n<1,NA\n2,4\n3,6\n", ["line 2", "'<1'"]),
        ("a,b\n<1,n.d.\n2,4\n3,6\n", ["line 2", "'<1'"]),
        ("a,b\n<1,trace\n2,4\n3,6\n", ["line 2", "'<1'"]),
        ("<1,n.d.\n2,4\n3,6\n", ["line 1", "'<1'"]),
        ("a,b\n2,4\n3,6\nn.d.,n.d.\n", ["line 4", "'n.d.'"]),
        ("a,b,note\n1,950,u\n2,1,900,\n3,990,v\n", ["line 3", "4 cells"]),
        ("a,b\n1,5%\n2,10\n3,15%\n", ["line 3", "percentage"]),
        ("a,b\n1,2\n2,4\n3x,6x\n", ["line 4", "'3x'"]),
        ("a,b\n1,2 kg\n2,4 g\n3,5 g\n", ["line 2", "'2 kg'"]),
        ("a,b\n1,2\na,b\n2,4\n3,5\n", ["line 3", "'a'"]),
        ('n,a,b\n"one\ntwo",1,2\nc,2,-Infinity\nd,3,4\n', ["line 4", "infinite"]),
        ("a,b\n1,2\n2,1e999\n", ["line 3", "infinite"]),
        ("a,b\n1,2\n2,1,200\n3,4\n", ["line 3", "column 3", "'200'"]),
        ("a,b\n1,1,200\n2,2,400\n", ["line 2", "3 cells"]),
        ("n a b\nu 1 2\nv 4\nw 3 6\n", ["line 3", "NA"]),
        ('n,a,b\nu,1,2\nv,2,3\n"w,3,4\nx,4,5\ny,5,7\n', ["line 4", "quote"]),
        ('n,a,b\nu,1,2\n",2,3\n",3,4\nx,4,5\n', ["line 3", "quote"]),
        ("a,b\n2,1\n2,3\n", ["'a'", "constant"]),
        ("a,b\n1,2\n2,\n", ["too few rows"]),
        ("a,b\n1,\n2,\n", ["'b'", "no values"]),
        ("a\n1\n2\n", ["too few number columns"]),
        ("a,b\n", ["t.csv", "no rows"]),
        ("a,b\n1.6m,52kg\n172cm,66kg\n180cm,70kg\n", ["line 2", "unit"]),
        ("a,b\n160cm,52kg\n172cm,66kg\n1.8m,70kg\n", ["line 4", "'cm'"]),
        ("a,b\n160cm,52kg\n165cm,未測定\n170cm,63kg\n180cm,74kg\n", ["line 3", "未測定"]),
        ("a,b\n約160,約52\n165,58\n170,63\n", ["line 2", "約160"]),
        ("a,b\n165,58\n170,63\n180 (approx),74 (approx)\n", ["line 4", "approx"]),
    ],
)
def test_what_cannot_be_read_is_named(refusal, text, named):
    message = refusal(text)
    assert [words for words in named if words not in message] == [], message


@pytest.mark.parametrize("place", [24, 25, 524, 525, 1000])
def test_an_odd_row_is_found_wherever_it_stands_among_plain_ones(read, refusal, place):
    def table(*odd):
        rows = ["name,x,y", *(f"p,{n},{2 * n}" for n in range(1000))]
        return "\n".join([*rows[:place], *odd, *rows[place:], "Source: made up,,", *[",,"] * 2000])

    data = read(table('"two\nlines",5,NA', ",,", "# p,5,6"))
    assert data.x[0].values.tolist() == list(range(1000))
    assert [note.split(": ", 1)[1] for note in data.notes] == [
        f"line {place + 1}.",
        f"line {place + 4}.",
        "line 1006 ('Source: made up').",
    ]
    assert f"line {place + 3}: a cell runs on" in refusal(table('"two\nlines",5,6', '"open,5,6'))


def test_rows_far_below_the_top_get_the_same_care(read, refusal):
    text = "x,y\n" + "".join(f"{n},{2 * n}\n" for n in range(3000))
    data = read(text + "3000,NA\nTotal,8997000\n")
    assert (data.rows, data.skipped, len(data.notes)) == (3000, 1, 2)
    assert "line 3002" in refusal(text + "3000,1,200\n")


@pytest.mark.parametrize(
    "rest",
    [
        "0.1,0.9\n0.2,0.8\n0.3,0.74\n",
        "2.5,0\n1.3,1\n0.7,0\n",
        "2.5,3\n1.3,1.5\n0.7,0.2\n",
        "-0.5,0.6\n-1.0,0.37\n-1.5,0.22\n",
        "0.5,0.8\n0.5,0.7\n1.0,0.5\n",
    ],
)
def test_a_first_point_at_0_1_is_no_header(read, rest):
    assert read("0,1\n" + rest).rows == 4


@pytest.mark.parametrize("rest", ["160,52\n165,58\n170,63\n", "1.1,39343.0\n1.3,46205.0\n2.5,37731.0\n"])
def test_positions_far_below_sorted_rows_are_a_header(read, rest):
    data = read("0,1\n" + rest)
    assert data.rows == 3
    assert "read as names: the data starts on line 2" in " ".join(data.notes)
    assert read("x,y\n0,1\n" + rest).rows == 4
