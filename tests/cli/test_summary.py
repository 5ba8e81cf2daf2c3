"""The summary says true things, and its flags and equations can be typed back."""

import json
import re

import numpy as np
import pytest
from pytest import approx

from gdanim.formula import Formula

YEARS = np.arange(2015, 2024)
SALES = np.array([9, 5, 2, 1, 1, 2, 5, 9, 15])
TABLE = ["--x", ",".join(map(str, YEARS)), "--y", ",".join(map(str, SALES))]


@pytest.mark.parametrize(
    "options",
    [
        "--model poly:2",
        "--model a*(x-b)^2+c",
        "--model line,poly:2 --batch 3,all",
        "--optimizer line-search,adam",
        "--sweep l2",
    ],
)
def test_the_chosen_flags_repeat_the_runs(gdanim, options):
    first = gdanim("frames", *TABLE, *options.split())
    again = gdanim("frames", *TABLE, *options.split(), *re.search("Chose (.*)", first.err)[1].split())
    assert json.loads(again.out)["runs"] == json.loads(first.out)["runs"]


@pytest.mark.parametrize("degree", [1, 2, 6])
def test_the_printed_equation_is_the_fitted_curve(gdanim, degree):
    printed = re.search(r"\. y = (.*), cost", gdanim("frames", *TABLE, "--model", f"poly:{degree}", "--steps", 200).err)
    curve = Formula(printed[1])({"x": YEARS.astype(float)})[0]
    assert curve == approx(np.polynomial.Polynomial.fit(YEARS, SALES, degree)(YEARS), abs=0.01)


@pytest.mark.parametrize("model", ["line", "poly:3", "a*exp(b*(x - 2015))"])
@pytest.mark.parametrize("failing", [{"--lr": 0.15}, {"--lr": 1e-30, "--steps": 9}, {"--steps": 3}])
def test_advice_works_when_it_is_followed(gdanim, model, failing):
    def result(flags):
        return gdanim("frames", *TABLE, "--model", model, *(f"{name}={value}" for name, value in flags.items()))

    words = re.search(r"^Try (--.*)$", result(failing).err, re.MULTILINE)[1].split()
    followed = result(failing | dict(zip(words[::2], words[1::2], strict=True)))
    assert json.loads(followed.out)["runs"][0]["status"] == "converged"
    assert "Try" not in followed.err


def test_a_formula_that_crawls_on_years_is_told_of_a_shift(gdanim):
    table = ["--x", TABLE[1], "--y", "5,10,21,39,82,160,330,640,1300"]
    shifted = re.search(r"A formula in (\(.*\))", gdanim("frames", *table, "--model", "a*b^x").err)[1]
    followed = gdanim("frames", *table, "--model", f"a*b^{shifted}")
    assert json.loads(followed.out)["runs"][0]["status"] == "converged"
    assert "A formula in" not in followed.err


def test_a_run_that_has_arrived_in_a_race_is_not_said_to_be_short_of_it(gdanim):
    done = gdanim("frames", "--x", TABLE[1], "--y", "1,2,3,4,5,6,7,8,9.5", "--optimizer", "gd,momentum", "--steps", 80)
    assert re.search(r"momentum lr=\S+: still settling \(80 steps; arrives at", done.err)


def test_a_sweep_names_the_value_with_the_lowest_held_out_cost(gdanim):
    done = gdanim("frames", *TABLE, "--model", "poly:4", "--sweep", "l2", "--l2", "0,0.01,10", "--validation", 0.3)
    best = min(json.loads(done.out)["runs"], key=lambda run: run["frames"][-1]["validation"])
    assert f"held-out cost ends lowest at {best['label']}:" in done.err


def test_the_critical_rate_is_rounded_down(gdanim):
    assert "Critical rate: 0.6666." in gdanim("frames", "--function", "1.5*x^2").err
    assert "plain descent (gd) diverges" in gdanim("frames", "--function", "x^2", "--optimizer", "gd,adam").err


def test_a_model_names_its_parameters_and_a_softmax_its_answer(gdanim):
    assert "are a, b." in gdanim("frames", *TABLE, "--model", "a + b*x").err
    answer = re.search(
        r"At 5, 3: daisy (.*), lily (.*), poppy (.*)", gdanim("frames", "softmax", "--predict", "5,3").err
    )
    probabilities = [float(each) for each in answer.groups()]
    assert (sum(probabilities), np.argmax(probabilities)) == (approx(1, abs=0.01), 1)


def test_a_y_of_two_numbers_is_told_of_classes_unless_a_model_was_chosen(gdanim):
    table = ["--x", "1,2,3,4,5", "--y", "0,0,1,0,1"]
    assert "give --model logistic" in gdanim("frames", *table).err
    assert "logistic" not in gdanim("frames", *table, "--model", "line").err + gdanim("frames", *TABLE).err


def test_the_summary_agrees_that_a_run_in_a_long_valley_reaches_the_data(gdanim):
    done = gdanim("frames", "--x", "58,62,66,70", "--y", "115,126,139,154", "--lr", "0.0001,0.001")
    assert re.search(r"lr=0.0001: [\w ]+, though it reaches the data", done.err)
    done = gdanim("frames", "--function", "x^2", "--optimizer", "momentum", "--momentum", "0,0.9,0.99")
    assert re.search(r"momentum=0.99.*: still swings", done.err)
