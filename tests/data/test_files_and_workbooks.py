import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from gdanim.data.choice import Wish
from gdanim.data.inputs import read_table
from gdanim.data.reading import Reading
from gdanim.errors import SceneError

JAPANESE = "家の広さ,毎月の家賃\n20,65000\n35,98000\n"
ROWS = [["size", "price"], [1, 2.5], [2, 4]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(("encoding", "noted"), [("utf-8", 0), ("utf-8-sig", 0), ("utf-16", 1), ("cp932", 1)])
def test_encodings(read, encoding, noted):
    data = read(JAPANESE.encode(encoding))
    assert (data.x[0].name, data.y.name) == ("家の広さ", "毎月の家賃")
    assert [encoding in note for note in data.notes] == [True] * noted


@pytest.mark.parametrize("rows", [3, 300])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("温度,価格", "cp932"),
        ("気温の平均(℃),25℃以上の日数(日)", "cp932"),
        ("ばねの伸び,ｻｲｽﾞ", "cp932"),
        ("ID,差", "cp932"),
        ("広告費,売上", "cp932"),
        ("年収,店舗", "cp932"),
        ("Рост,Вес", "cp1251"),
        ("説明変数,血糖値", "cp932"),
        ("勉強時間,点数", "euc_jp"),
        ("Größe,Preis", "cp1252"),
        ("Temp (°C),Sales", "cp1252"),
        ("año,población", "cp1252"),
        ("площадь,цена", "cp1251"),
        ("면적,가격", "cp949"),
        ("学生每周的学习时间,期末考试的平均成绩", "gbk"),
        ("x²,€", "utf-8"),
        ("size,price", "utf-16-le"),
    ],
)
def test_a_few_words_over_many_numbers(read, header, encoding, rows):
    data = read((f"{header}\r\n" + "".join(f"{n},{n * n}\r\n" for n in range(rows))).encode(encoding))
    assert f"{data.x[0].name},{data.y.name}" == header


def test_the_only_word_may_stand_far_down(read):
    rows = "".join(f"{n},{n * n},{'東京' if n == 777 else 'ok'}\n" for n in range(3000))
    assert "cp932" in read(f"x,y,note\n{rows}".encode("cp932")).notes[0]


def test_the_encoding_can_be_overruled(read, refusal):
    assert read("площадь,цена\n1,2\n3,5\n".encode("cp1251"), encoding="cp1251").y.name == "цена"
    assert read(JAPANESE.encode("utf-8-sig"), encoding="utf-8").x[0].name == "家の広さ"
    assert "is not utf-8 text" in refusal(JAPANESE.encode("cp932"), encoding="utf-8")
    assert "Unknown --encoding" in refusal(JAPANESE, encoding="klingon")


def test_an_error_names_an_encoding_that_may_be_behind_it(refusal):
    assert "is cp932 (--encoding" in refusal((JAPANESE + "40,未定\n").encode("cp932"))


@pytest.mark.parametrize(("typed", "between"), [("tab", "\t"), ("\\t", "\t"), ("space", "   "), (":", ":")])
def test_the_delimiter_can_be_overruled(read, typed, between):
    assert read("a b\n1 2\n3 5\n".replace(" ", between), delimiter=typed).y.values.tolist() == [2, 5]


@pytest.mark.parametrize(
    ("content", "options", "named"),
    [
        (b"", {}, "empty"),
        (bytes(range(256)), {}, "not text"),
        (b"PK\x03\x04 and then nothing", {}, "broken"),
        (JAPANESE, {"delimiter": "ab"}, "--delimiter takes"),
        (JAPANESE, {"sheet": 2}, "not a workbook"),
    ],
)
def test_files_that_are_no_tables(refusal, content, options, named):
    assert named in refusal(content, **options)


@pytest.mark.parametrize(("name", "named"), [("absent.csv", "Cannot read .*absent.csv"), ("", "is a folder")])
def test_paths_that_are_no_files(tmp_path, name, named):
    with pytest.raises(SceneError, match=named):
        read_table(tmp_path / name, Wish(), Reading())


def test_a_file_past_the_limits_is_refused(tmp_path, refusal):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(SceneError, match="200 MB"):
        read_table(tmp_path / "big.csv", Wish(), Reading())
    assert "5,000,000 rows" in refusal(b"1,2\n" * 5_001_000)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr("gdanim.data.formats.archives.MAX_BYTES", 10**6)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * (10**6 + 1))
    assert "unpacks past the limit of 1 MB" in refusal(file.getvalue())


def test_a_stray_cell_in_the_far_corner_is_refused(refusal):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD9000"] = 1
    book.save(file)
    assert "XFD9000" in refusal(file.getvalue())


def test_a_sheet_keeps_its_own_row_and_column_numbers(read, refusal):
    rows = [[], [None, "Prices"], *([None, *row] for row in ROWS), [None, 3, "#DIV/0!"], [None, 4, "1,5"]]
    data = read(workbook(a=rows), 2, 3)
    assert (data.y.name, data.y.values.tolist()) == ("price", [2.5, 4, 1.5])
    assert "skipped: row 6." in data.notes[-1]
    assert "row 8, column 'price': 'soon'" in refusal(workbook(a=[*rows, [None, 5, "soon"]]))


def test_spreadsheet_dates(read):
    (x,) = read(workbook(a=[["t", "y"], [date(1970, 1, 3), 1], [datetime(1970, 1, 4, 12), 2]])).x
    assert (x.dates, x.values.tolist()) == (True, [2, 3.5])


def test_spreadsheet_times(read):
    data = read(workbook(a=[["at", "took"], [time(6), timedelta(minutes=15)], [time(7, 30), timedelta(hours=30)]]))
    assert (data.x[0].values.tolist(), data.y.values.tolist()) == ([6, 7.5], [0.25, 30])


def test_the_first_sheet_with_a_table_is_read_and_named(read):
    data = read(workbook(Blank=[], Notes=[["Made in", 2024]], Data=ROWS, More=[[5, 6], [7, 9]]))
    assert data.y.name == "price"
    assert "'Data'" in data.notes[0]


@pytest.mark.parametrize("sheet", ["more", 2, "2"])
def test_a_sheet_by_name_or_number(read, sheet):
    assert read(workbook(Data=ROWS, More=[[5, 6], [7, 9]]), sheet=sheet).y.values.tolist() == [6, 9]


def test_an_unknown_sheet(refusal):
    assert "Did you mean 'Data'?" in refusal(workbook(Data=ROWS), sheet="Date")


def test_a_csv_needs_no_heavy_import(save):
    script = (
        "import sys; from gdanim.data.inputs import Reading, Wish, read_table;"
        "read_table(sys.argv[1], Wish(), Reading());"
        "print(*{'pandas', 'polars', 'matplotlib', 'python_calamine'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, save(JAPANESE)], capture_output=True, check=True)
    assert done.stdout.split() == []


def test_a_cell_that_is_merged_downwards_is_in_each_of_its_rows(read):
    book = openpyxl.Workbook()
    for row in [[], ["dose", "effect"], [1, 3], [None, 4], [2, 5], [None, 6], [None, 7]]:
        book.active.append([None, *row])
    for cells in ("B3:B4", "B5:B6"):
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    data = read(file.getvalue(), name="t.xlsx")
    assert (data.x[0].values.tolist(), data.y.values.tolist(), data.skipped) == ([1, 1, 2, 2], [3, 4, 5, 6], 1)
