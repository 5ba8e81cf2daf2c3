"""What a picture says: in its header, in its alt text and in the author's own words."""

import re

import numpy as np
import pytest
from pictures import Layout
from pytest import approx
from samples import CLASSES, KINDS, LINE, X2, X, Y

from gdanim import Scene, SceneError
from gdanim.draw.page import ticks
from gdanim.draw.style.notation import NOTATIONS

SHORT = LINE | {"lr": 0.05, "steps": 10}
THREE = {"function": "x^2", "start": 10, "lr": [0.005, 0.4, 1.1], "steps": 10}


def alt(**options):
    film = Scene(**options).film()
    return film.alt(film.times[-1])


def shown(time=None, **options):
    return [text.text for text in Layout(Scene(**options)).texts(time)]


def test_a_word_is_renamed_wherever_it_stands():
    options = SHORT | {"rename": ["cost=loss {1}", "step=round", "best fit=OLS"]}
    film = Scene(**options).film()
    said = " ".join([*shown(1, **options), film.alt(10), film.caption(3), *film.words.values()])
    assert not re.search(r"\b(cost|[Ss]tep|best fit)\b", said)
    assert all(word in said for word in ("loss {1}", "OLS", "Next round", "Round"))


def test_to_take_out_a_label_leaves_the_word_in_a_title():
    options = {"function": "x^2 + y^2", "start": [1, 2], "lr": 0.1, "steps": 3, "rename": {"start": ""}}
    assert "start" in shown(1, **options | {"rename": None})
    assert "start" not in shown(1, **options)
    assert "Where does each start end up?" in shown(**options | {"start": [[1, 2], [2, 1]]})


def test_names_are_renamed_whole_and_can_be_swapped():
    table = {"data": {"a": X, "b": Y}, "x": "a", "y": "b", "steps": 3}
    said = alt(**table, rename={"a": "b", "b": "a"})
    assert said.startswith("Fitting a line")
    assert "a model of a against b" in said
    assert "Km" in " ".join(shown(function="(K - 1)^2 + v^2", steps=3, rename={"K": "Km"}))
    assert "stiff" in shown(**LINE, model="poly:1,poly:3", steps=3, rename={"degree 1": "stiff"})


@pytest.mark.parametrize(
    ("rename", "message"), [("best fti=OLS", "'best fit'"), ("best fit", "as in"), (["step=a", "step=b"], "one new")]
)
def test_a_rename_that_cannot_work_is_refused(rename, message):
    with pytest.raises(SceneError, match=f"^rename: .*{message}"):
        Scene(**SHORT, rename=rename).film()


def test_w_and_b():
    assert NOTATIONS["wb"].symbols([False, True]) == ["b", "w"]
    assert NOTATIONS["wb"].symbols([False, True, True]) == ["b", "w₁", "w₂"]
    said = " ".join(shown(**SHORT, notation="wb", panels="equation"))
    assert "b + wx" in said
    assert "θ" not in said


@pytest.mark.parametrize("size", ["960x540", "phone", "card"])
def test_help_is_owned_up_to_at_every_size(size):
    options = KINDS["poly"] | {"scale": "whiten", "steps": 3, "size": size, "subtitle": "A long source. " * 9}
    assert "the same fit in fewer steps" in " ".join(shown(0, **options))
    assert "the same fit in fewer steps" in alt(**options)
    assert "same fit" not in alt(**options | {"scale": "on"})
    assert "inputs scaled" in " ".join(shown(0, **options | {"scale": "on"}))


def test_compared_rates_are_written_alike():
    assert {"α = 0.00001", "α = 0.0001"} <= set(shown(**THREE | {"lr": [1e-5, 1e-4]}))


def test_best_rates_are_claimed_only_if_gdanim_picked_them():
    race = {"function": "ravine", "optimizer": "gd,momentum"}
    assert "each at its best stable learning rate α" in shown(**race)
    assert "α is the learning rate, other rates may change the order" in shown(**race, lr=[0.01, 0.02])


@pytest.mark.parametrize("kind", KINDS)
def test_alt_text_is_three_sentences(kind):
    assert len(re.findall(r"[.?](?: |$)", alt(**KINDS[kind], steps=5))) == 3


def test_alt_text_answers_the_question():
    said = alt(**THREE)
    assert said.startswith("How large should the learning rate α be?")
    assert re.search("0.005” takes steps that are too small, “α = 0.4” converges and “α = 1.1” diverges", said)
    assert alt(**THREE, alt="Three balls.") == "Three balls."
    assert not re.search("converges|diverges", alt(**THREE, hide="verdict"))


def test_hidden_numbers_are_nowhere():
    film = Scene(**SHORT, hide="numbers").film()
    assert not re.search(r"\d\.\d", film.alt(10) + film.alt(3) + film.caption(3))
    assert re.search(r"\d\.\d", Scene(**SHORT).film().caption(3))


def test_a_lambda_has_no_name():
    options = {"function": lambda p: p[0] ** 2 + p[1] ** 2, "start": [1, 2], "lr": 0.1, "steps": 3}
    said = " ".join([*shown(**options, panels="contour,equation"), alt(**options)])
    assert not re.search("lambda|custom|your", said)


@pytest.mark.parametrize("lr", [[0.4, 1.1, 1.2], [0.005, 1.1, 1.2], [0.001, 0.005, 0.1, 0.2, 0.3, 0.4, 1.1]])
def test_a_diverging_run_is_never_green(lr):
    picture = Layout(Scene(**THREE | {"lr": lr})).picture
    assert len({styled.colour for styled in picture.runs}) == len(lr)
    for styled in picture.runs:
        assert (styled.colour in picture.theme.ramp[-2:]) == styled.diverges


@pytest.mark.parametrize("lr", [0.1, [0.01, 0.3, 100]])
def test_no_run_has_the_colour_of_a_class(lr):
    picture = Layout(Scene(x=X2, y=CLASSES, model="logistic", lr=lr, steps=20)).picture
    assert not {styled.colour for styled in picture.runs} & set(picture.theme.classes[:2])


def test_an_axis_writes_its_numbers_one_way():
    units = {1e4: "万", 1e8: "億"}
    for low, high in np.sort(np.random.default_rng(0).integers(-9, 12, (200, 2))):
        labels = [label for _, label in ticks.logarithmic((10.0**low, 10.0 ** (high + 0.8)), 5, units)]
        for way in ("[万億]", "[⁰¹²³⁴-⁹]"):
            assert len({bool(re.search(way, label)) for label in labels}) == 1, labels


@pytest.mark.parametrize("timing", [{"every": 50}, {"every": 50, "fps": 5}])
def test_no_note_is_lost_between_two_snapshots(timing):
    film = Scene(**LINE, lr=0.05, steps=100, note={30: "East", 40: "West"}, **timing).film()
    assert [film.note(time) for time in film.times] == ["", "East", "West", "West", "West"]


def test_the_conclusion_stays_to_be_read_unless_the_author_times_it():
    assert Scene(**THREE).film().delays[-1] > 3
    assert Scene(**THREE, hold=0).film().delays[-1] < 0.1


def test_the_alt_text_of_one_run_gives_its_rate():
    assert "α = 0.012" in alt(**LINE, lr=0.012, steps=3).replace("\u2009", " ")


def test_the_count_of_epochs_moves_from_the_first_step():
    x = [row / 100 for row in range(200)]
    film = Scene(x=x, y=[value**2 for value in x], batch=1, epochs=2, lr=0.01).film()
    counts = [film.counter(time) for time in (0, 1, 19, 20, 399, 400)]
    assert counts == ["0.0 / 2", "0.005 / 2", "0.095 / 2", "0.1 / 2", "1.9 / 2", "2.0 / 2"]


def test_ridge_and_lasso_are_told_apart_by_name():
    table = {"x": [[1, 2], [2, 1], [3, 5], [4, 3]], "y": [1, 2, 4, 5]}
    said = shown(**table, l1=[0, 0, 0.5], l2=[0, 2, 0])
    assert {"How do ridge and lasso differ?", "ridge λ = 2", "lasso λ = 0.5"} <= set(said)
    assert (said.count("no penalty"), sum("λ" in text for text in said)) == (1, 2)
    assert "ridge λ = 0" in shown(**table, l1=0.5, l2=[0, 2])


def test_the_equations_of_a_lasso_spare_the_intercept_and_show_the_shrinking():
    said = " ".join(shown(0, x=[1, 2, 3], y=[2, 4, 6], l1=1, lr=0.1, steps=3, panels="equation"))
    assert "no penalty on the intercept" in said
    assert "θ₁ := shrink(0.000 − 0.1 × (−9.333)) = 0.833" in said  # 28/3 is the mean of xy


def test_a_race_says_what_is_fitted_and_where_its_height_is_taken():
    said = shown(data={"year": [2001, 2003, 2004, 2008], "sales": [1, 2, 4, 5]}, optimizer="gd,adam")
    assert {"predicting sales from year", "predicted sales at year = 2001"} <= set(said)


def test_straight_classifiers_are_not_asked_how_flexible_they_are():
    said = shown(x=[1, 2, 3, 4, 5], y=[0, 0, 1, 0, 1], model="svm,logistic", steps=5)
    assert "How do the models differ?" in said


@pytest.mark.parametrize(("function", "title"), [("x^4 + y^2", "arrives first?"), ("x^2 - y^2", "gets away first?")])
def test_a_race_on_a_typed_function_is_to_its_minimum_if_it_has_one(function, title):
    assert f"Which optimizer {title}" in shown(function=function, start=[1, 0.1], optimizer="gd,momentum")


@pytest.mark.parametrize("change", [{"clip": 3}, {"noise": 5}])
def test_a_step_that_is_not_the_gradients_is_not_called_so(change):
    options = {"function": "x^2 + 5y^2", "start": [3, 2], "lr": 0.05, "steps": 9, "add": "components"}
    assert any("∂f/∂x = −0.3" in text for text in shown(0, **options))
    assert not any("∂f/∂x =" in text or "∇" in text for text in shown(0, **options, **change))


def test_the_sum_of_a_step_adds_up_to_its_last_digit():
    said = shown(25, function="x^2", start=1.23456, lr=1.13, steps=45, panels="equation")
    (line,) = (text.replace("−", "-").replace(",", "") for text in said if text.startswith("x :="))
    before, rate, slope, after = map(float, re.findall(r"-?[\d.]+", line))
    assert before - rate * slope == approx(after, abs=2 * 10.0 ** -len(line.rpartition(".")[2]))


def test_a_networks_equation_has_the_factor_on_its_output():
    options = {"x": [1, 2, 3, 4], "y": [6, 18, 22, 34], "model": "net:1", "scale": "whiten", "lr": 0.001, "steps": 2}
    assert "h(x) = 10 × (W tanh(W x′ + b) + b)" in shown(**options, panels="equation")
    assert "hidden units" not in alt(**options)


def test_columns_keep_or_drop_their_settings_together():
    said = shown(x=X + 3, y=Y, scale="off,minmax,on")
    assert sum(text.startswith("α =") for text in said) in (0, 3)
