import pytest

from gdanim import Scene
from gdanim.errors import SceneError

THREE = "Size ,Rooms,PRICE,town\n50,2,100,Ayr\n70,3,150,Ely\n90,5,170,Rye\n"


def names(data):
    return [column.name for column in (*data.x, data.y)]


@pytest.mark.parametrize(("x", "y"), [("size", " price"), (1, 3), ("1", "3"), ("ＳＩＺＥ", 3)])
def test_by_name_or_number(read, x, y):
    assert names(read(THREE, x, y)) == ["Size", "PRICE"]


def test_several_features(read):
    assert read(THREE, ["rooms", 1], "price").features.tolist() == [[2, 50], [3, 70], [5, 90]]
    assert names(read("1,2,3\n4,6,5\n", [1, 2], 3)) == ["x1", "x2", "y"]


def test_the_one_column_left_is_taken(read):
    assert names(read("a,b\n1,2\n3,5\n", y="a")) == ["b", "a"]
    assert names(read(THREE, ["size", "rooms"])) == ["Size", "Rooms", "PRICE"]


def test_digits_are_names_only_where_one_cannot_be_a_number(read):
    text = ",0,1\n0,1.5,10\n1,2,25\n2,4,31\n"
    assert names(read(text, "0", "1")) == names(read(text, "2", "3")) == ["0", "1"]
    assert names(read("town,2019,2020\nAyr,1,2\nEly,3,5\n", 2020, 2)) == ["2020", "2019"]


def test_case_decides_between_names_that_differ_in_nothing_else(read):
    assert read("t,T\n1,20\n2,25\n", "T", "t").y.values.tolist() == [1, 2]


def test_any_header_row_can_name_a_column(read):
    assert read("a,b,c\ns,m,kg\n1,2,3\n4,5,6\n", "s", "kg").y.values.tolist() == [3, 6]


@pytest.mark.parametrize(
    ("text", "x", "y", "named"),
    [
        (THREE, None, None, "1 'Size', 2 'Rooms', 3 'PRICE'"),
        (THREE, "size", None, "--y"),
        (THREE, "size", "prize", "Did you mean 'PRICE'?"),
        (THREE, 0, 3, "from 1 to 4"),
        (THREE, 1, "size", "twice"),
        (THREE, "town", "price", "'Ayr' is not a number"),
        ("a,v,v\n1,2,3\n4,5,6\n", "a", "v", "fits columns 2, 3"),
        ("1,2\n3,4\n", "size", 2, "no header"),
    ],
)
def test_a_choice_that_fails_says_why(refusal, text, x, y, named):
    assert named in refusal(text, x, y)


@pytest.mark.parametrize(
    "labels",
    [
        ("0", "1"),
        ("-1", "1"),
        ("2", "10"),
        ("No", "Yes"),
        ("FALSE", "TRUE"),
        ("cat", "dog"),
        ("不合格", "合格"),
    ],
)
def test_two_classes_in_their_natural_order(read, labels):
    data = read("x,y\n1,{1}\n2,{0}\n3,\n4,{1}\n".format(*labels), classes=True)
    assert (data.y.values.tolist(), data.y.classes, data.skipped) == ([1, 0, 1], labels, 1)


def test_width_and_a_full_stop_make_no_new_class(read):
    assert read("x,y\n1,yes\n2,No\n3,ｙｅｓ. \n", classes=True).y.values.tolist() == [1, 0, 1]


def test_the_column_of_two_labels_is_found_beside_other_text(read):
    assert read("who,x,ok\nAl,1,no\nBo,2,yes\nCy,3,no\n", classes=True).y.name == "ok"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("".join(f"{n},c{n}\n" for n in range(21)), "limit of 20 classes: 'c0', 'c1'"),
        ("1,a\n2,a\n", "has 1: 'a'"),
        ("1,0\n2,0\n,1\n", "no complete row"),
    ],
)
def test_too_few_or_too_many_classes(refusal, text, named):
    message = refusal("x,y\n" + text, classes=True)
    assert "classes" in message
    assert named in message


def test_a_y_of_a_few_words_needs_no_model(save):
    def model(labels, **options):
        table = save("x,y\n" + "".join(f"{n},{label}\n" for n, label in enumerate(labels.split())))
        return Scene(data=table, lr=0.1, steps=3, **options).record().to_dict()["runs"]

    assert model("no yes no yes") == model("0 1 0 1", model="logistic") != model("0 1 0 1")
    assert model("no yes maybe yes no maybe") == model("1 2 0 2 1 0", model="logistic")
    for labels, options in [("no yes no yes", {"model": "line"}), ("red green blue red", {}), ("a 1h 5min " * 3, {})]:
        with pytest.raises(SceneError, match=r"line 2.*--model logistic"):
            model(labels, **options)


def test_a_last_column_of_classes_that_a_guess_leaves_out_is_named(read):
    table = "id,months,churned\n7,30,no\n9,16,yes\n12,48,no\n20,3,yes\n"
    assert "The classes in column 'churned' are not used. To predict them, give --y 3." in read(table).notes
    assert not read(table, y="months").notes


def test_several_classes_are_sorted(read):
    y = read("who,x,kind\nAl,1,no\nBo,2,maybe\nCy,3,Yes\nDi,4,no\n", classes=True).y
    assert (y.values.tolist(), y.classes) == ([1, 0, 2, 1], ("maybe", "no", "Yes"))


@pytest.mark.parametrize(("labels", "classes"), [("abc", ("a", "b", "c")), ("525", ("2", "5")), ("123", None)])
def test_words_or_two_values_are_classes_where_the_column_decides(read, labels, classes):
    assert read("x,y\n1,{}\n2,{}\n3,{}\n".format(*labels), classes=None).y.classes == classes


@pytest.mark.parametrize(
    ("text", "x"), [("y,x\n2,1\n4,3\n", "x"), ("Y,t\n2,1\n4,3\n", "t"), ("km,time\n10,52:30\n5,24:10\n", "km")]
)
def test_which_of_two_columns_is_x(read, text, x):
    assert read(text).x[0].name == x


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["Mild", "None", "NA"], ("None", "Mild")),
        (["0", "1", "None"], ("0", "1")),
        ([f"{value:.18e}" for value in (1, -1, 1)], ("-1", "1")),
    ],
)
def test_the_names_of_classes(read, labels, classes):
    assert read("x,y\n1,{}\n2,{}\n3,{}\n".format(*labels), classes=True).y.classes == classes


def test_too_many_features_are_refused_before_a_cell_is_read(refusal):
    assert "limit of 5,000" in refusal("1," * 5001 + "1\n" + "2," * 5001 + "oops\n", "1-5001", 5002, transpose=False)


def test_an_id_does_not_take_the_place_of_an_amount_with_a_unit(read, refusal):
    assert "3 number columns: 1 'id', 2 'heat', 3 'sales'" in refusal(
        "id,heat,sales\n1,14℃,210\n2,17℃,300\n3,15℃,260\n"
    )
    assert read("month,heat,sales\n1月,14,210\n2月,17,300\n3月,15,260\n").x[0].name == "heat"


def test_a_shuffled_index_is_an_index(read):
    assert read(",heat,sales\n2,14,210\n0,17,300\n1,15,260\n").x[0].name == "heat"


@pytest.mark.parametrize("years", [("2000", "2020"), ("2023年度", "2024年度")])
def test_two_years_over_other_numbers_are_names(read, years):
    data = read(f"shop,{','.join(years)}\nA,14,210\nB,17,300\nC,15,260\n")
    assert (data.x[0].name, data.y.name, data.rows) == (*years, 3)
    assert read("2000,1950\n500,450\n900,800\n700,650\n").rows == 4
