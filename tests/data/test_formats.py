import bz2
import gzip
import io
import json
import pickle
import random
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlwt

from gdanim import Scene
from gdanim.errors import SceneError
from gdanim.progress import listening

X, Y = [1, 2, 3, 4], [3, 5.5, 6.5, 9]
FRAME = pd.DataFrame({"size": X, "price": Y})
CSV, RECORDS = FRAME.to_csv(index=False), FRAME.to_dict("records")
ARFF = "% made up\n@RELATION r\n@attribute size real\n@attribute 'a name' string\n@attribute price real\n@data\n"


def written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def xls(file):
    sheet = (book := xlwt.Workbook()).add_sheet("a")
    for (row, column), value in np.ndenumerate(np.array([FRAME.columns, *FRAME.values.tolist()], object)):
        sheet.write(row, column, value)
    book.save(file)


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("t.csv", CSV)


FILES = {
    "t.csv.gz": gzip.compress(CSV.encode()),
    "records.json": json.dumps(RECORDS, indent=1),
    "records.json.gz": gzip.compress(json.dumps(RECORDS).encode("utf-16")),
    "records.txt": json.dumps(RECORDS),
    "columns.json": json.dumps({"unit": "m", **FRAME.to_dict("list")}),
    "wrapped.json": json.dumps({"unit": "m", "rows": RECORDS}),
    "header.json": json.dumps([list(FRAME), *FRAME.values.tolist()]),
    "sparse.json": json.dumps([{"size": 9}, *RECORDS]),
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ("columns", "index", "split")},
    "table.json": FRAME.to_json(orient="table", index=False),
    "t.jsonl": FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "t.npy": written(lambda file: np.save(file, FRAME.to_records(index=False))),
    "t.npz": written(lambda file: np.savez_compressed(file, size=X, price=Y, seed=3, names=["a"])),
    "t.xls": written(xls),
    "text.xls": CSV.replace(",", "\t"),
    "t.ods": written(lambda file: FRAME.to_excel(file, index=False, engine="odf")),
    "t.arff": ARFF + "1,'a, b',3\n2,c,5.5\n% more\n3,'it\\'s',6.5\n4,?,9\n",
    "rows.csv": "Made up\nsize,1,2,3,4\nprice,3,5.5,6.5,9\n",
    "rows.txt": "size 1 2 3 4\nprice 3 5.5 6.5 9\n",
    "rows.md": "| size | 1 | 2 | 3 | 4 |\n|:---|---|---|---|---|\n| price | 3 | 5.5 | 6.5 | 9 |\n",
    "rows.xlsx": written(lambda file: FRAME.T.to_excel(file, header=False, startcol=1, engine="openpyxl")),
    "quoted.csv": 'size,price,note\n1,3,\n2,5.5,"I tried:\n5, 10, 15\n20, ""25"", 30"\n3,6.5,\n4,9,ok\n',
    "long.csv": f'size,price,note\n1,3,"{"a " * 70_000}"\n2,5.5,\n3,6.5,\n4,9,ok\n',
}


def columns(data):
    return {column.name: column.values.tolist() for column in (*data.x, data.y)}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(read, name):
    assert columns(read(FILES[name], name=name)) == {"size": X, "price": Y}


@pytest.mark.parametrize("name", ["t.csv.gz", "wrapped.json", "split.json", "t.npy", "t.npz", "t.arff", "rows.csv"])
def test_a_damaged_file_gives_a_table_or_a_refusal(read, name):
    rng, whole = random.Random(0), FILES[name]
    for _ in range(40):
        content = bytearray(whole.encode() if isinstance(whole, str) else whole)
        content[rng.randrange(len(content))] = rng.choice(b'\0\xff",[{}]( 9x')
        try:
            data = read(bytes(content[: rng.choice([None, None, len(content) // 2])]), name=name)
        except SceneError:
            continue
        assert np.isfinite(data.features).all()


def test_an_array_of_features_gives_a_column_for_each(read):
    content = written(lambda file: np.savez(file, X=np.c_[X, np.square(X)], y=Y))
    assert columns(read(content, "rest", "y")) == {"X1": X, "X2": [1, 4, 9, 16], "y": Y}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("t.bin", written(pl.DataFrame({"x": X}).write_parquet), "Parquet file.*\n.*read_parquet.*to_csv"),
        ("t.bin", written(pl.DataFrame({"x": X}).write_ipc), "Feather"),
        ("t.csv", written(FRAME.to_stata), "Stata"),
        ("t.csv", pickle.dumps(X), "pickle"),
        ("t.mat", b"MATLAB 5.0 MAT-file\0\1", "MATLAB.*\n.*csvwrite"),
        ("t.rds", gzip.compress(b"X\n\0\0"), "readRDS"),
        ("t.xls", FRAME.to_html(), "HTML"),
        ("t.zip", written(zipped), "ZIP archive"),
        ("t.csv.bz2", bz2.compress(CSV.encode()), "bzip2"),
        ("t.npy", written(lambda file: np.save(file, np.array([{}]))), "pickled"),
        ("t.npz", written(lambda file: np.savez(file, x=np.array([{}]))), "pickled"),
        ("t.npy", written(lambda file: np.save(file, np.ones((2, 2, 2)))), r"shape \(2, 2, 2\)"),
        ("t.csv.gz", FILES["t.csv.gz"][:30], "cut short"),
        ("t.json", '[{"x": 1},\n{"x": }]', "line 2.*not valid JSON"),
        ("t.json", '[{"x": 1}, 2]', "Row 2"),
        ("t.json", '{"x": [1, 2, 3], "y": [1, 2]}', "x has 3 but y has 2"),
        ("t.json", "[" * 100_000, "too deeply"),
        ("t.json", "3", "no table"),
        ("t.arff", ARFF + "{0 1, 2 3}\n", "sparse"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(read, name, content, named):
    with pytest.raises(SceneError, match=named):
        read(content, name=name)


@pytest.mark.parametrize("shape", [("[", "[],", "["), ("", "{}\n", "{"), ('{"x": [', "1,", "")])
def test_json_past_the_limit_is_refused_before_it_is_decoded(refusal, monkeypatch, shape):
    monkeypatch.setattr("gdanim.data.formats.records.MAX_ROWS", 100)
    start, row, broken_end = shape
    assert "past the limit" in refusal(start + row * 101 + broken_end, name="t.json")


def test_the_limit_counts_unpacked_bytes(refusal, monkeypatch):
    monkeypatch.setattr("gdanim.data.sources.MAX_BYTES", 10**6)
    assert "limit of 1 MB" in refusal(gzip.compress(b"1,2\n" * 300_000))


@pytest.mark.parametrize(("name", "option"), [("t.npz", "encoding"), ("t.ods", "delimiter"), ("t.jsonl", "delimiter")])
def test_an_option_that_a_format_has_no_use_for(refusal, name, option):
    assert f"Leave out --{option}" in refusal(FILES[name], name=name, **{option: "tab"})


def test_standard_input_can_be_recorded_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES["t.csv.gz"])))
    scene = Scene(data="-")
    assert columns(scene.dataset(False)) == columns(scene.dataset(False)) == {"size": X, "price": Y}
    with pytest.raises(SceneError, match="given twice"):
        Scene(data="-", replay="-")


def test_a_long_file_reports_its_progress(read):
    reports = []
    with listening(lambda *report: reports.append(report)):
        read("x,y\n" + "".join(f"{n},{n % 7}\n" for n in range(2000)))
    counted = [done for stage, done, total in reports if (stage, total) == ("reading", 2001)]
    assert (len(counted) > 2, counted[-1], counted) == (True, 2001, sorted(counted))


# Variables along rows

WIDE = "year,2019,2020,2021,2022\nAyr,1,2,3,4\nEly,3,5.5,6.5,9\n"


@pytest.mark.parametrize(
    ("text", "x", "y", "expected"),
    [
        ("a (in),1,2,3,4\nb (in),3,5.5,6.5,9\n", 1, 2, [X, Y]),
        ('"a (in)" 1 2 3 4\nb 3 5.5 6.5 9\n', 1, 2, [X, Y]),
        ("month,Jan,Feb\ncost,1,2\nsales,3,5\n", "cost", "sales", [[1, 2], [3, 5]]),
        (WIDE, "Ayr", "Ely", [X, Y]),
        (WIDE, 1, 3, [[2019, 2020, 2021, 2022], Y]),
        (WIDE, 2019, 2020, [[1, 3], [2, 5.5]]),
        ("Ash,1,3\nElm,2,5.5\n", None, None, [[1, 2], [3, 5.5]]),
    ],
)
def test_the_direction_is_found(read, text, x, y, expected):
    assert list(columns(read(text, x, y)).values()) == expected


@pytest.mark.parametrize(
    "content", ["1 2 3 4\n3 5.5 6.5 9\n", json.dumps([X, Y]), written(lambda file: np.save(file, [X, Y]))]
)
def test_long_rows_with_no_names_need_a_word(read, refusal, content):
    assert "--transpose" in refusal(content, 1, 2)
    assert columns(read(content, transpose=True)) == {"x": X, "y": Y}
    assert columns(read(content, 1, 2, transpose=False)) == {"x": [1, 3], "y": [2, 5.5]}


def test_a_first_number_is_never_taken_for_a_name(refusal):
    assert "Choose" in refusal("x: 1,2,3,4\ny: 3,5.5,6.5,9\n", transpose=False)
    assert "--x" in refusal("x: 1,2,3,4\ny: 3,5.5,6.5,9\n")


def test_a_message_on_a_turned_table_gives_the_place_in_the_file(refusal):
    assert "column 4, row 'y': 'six'" in refusal("x,1,2,3,4\ny,3,5,six,9\n", "x", "y")


# A file for x and a file for y


@pytest.mark.parametrize(
    ("x", "y", "options", "expected"),
    [
        ("1\n2\n3\n4\n", "3\n5.5\n6.5\n9\n", {}, {"x": X, "y": Y}),
        ("size\n1\n2\n3\n4\n", ",price\n0,3\n1,5.5\n2,6.5\n3,9\n", {}, {"size": X, "price": Y}),
        ("1, 2, 3, 4", "  3.0e0\n  5.5e0\n  6.5e0\n  9.0e0\n", {}, {"x": X, "y": Y}),
        ("1 7\n2 9\n", "3\n4\n", {}, {"x1": [1, 2], "x2": [7, 9], "y": [3, 4]}),
        ("1\n\n3\n4\n", "3\n5.5\n\n9\n", {}, {"x": [1, 4], "y": [3, 9]}),
        ("1,5\n2,5\n", "3\n4\n", {"decimal": ","}, {"x": [1.5, 2.5], "y": [3, 4]}),
        ("1\n2\n3\n", "passed\nno\nyes\nno\n", {}, {"x": [1, 2, 3], "passed": [0, 1, 0]}),
    ],
)
def test_two_files(save, x, y, options, expected):
    scene = Scene(x=save(x, "x.dat"), y=save(y, "y.dat"), **options)
    assert columns(scene.dataset("passed" in y)) == expected
    assert [path.name for path in scene.files] == ["x.dat", "y.dat"]


def test_frame_data_names_two_files_without_their_folder(save):
    scene = Scene(x=save("1\n2\n", "x.dat"), y=save("3\n5\n", "y.dat"))
    assert scene.record().to_dict()["scene"] == {"x": "x.dat", "y": "y.dat"}


@pytest.mark.parametrize(("x", "named"), [("1\n2\n3\n", "x has 3 but y has 2"), ("1,5\n2,5\n", "one column or two")])
def test_two_files_that_do_not_pair(save, x, named):
    with pytest.raises(SceneError, match=named):
        Scene(x=save(x, "x.dat"), y=save("3\n4\n", "y.dat")).dataset(False)
