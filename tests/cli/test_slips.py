from pathlib import Path

import pytest

from gdanim.cli.status import run


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("line-fit --learning-rate 0.1", "Did you mean --lr?"),
        ("line-fit --learning_rate=0.1", "Did you mean --lr?"),
        ("line-fit --alpha 0.1", "Did you mean --lr?"),
        ("line-fit --lambda 0.1", "Did you mean --l2 or --l1?"),
        ("line-fit --iterations 5", "Did you mean --steps?"),
        ("line-fit --step 5", "--steps"),
        ("line-fit --lr 0.01 0.1", "'0.1' belongs to no option. Part values with commas"),
        ("--lr 0.01 0.1 line-fit", "'0.1' belongs to no option"),
        ("--function himmelblau --lr 0.01, 1e-3", "'1e-3' belongs to no option"),
        ("line-fit --optimizer gd adam", "'adam' belongs to no option"),
        ("line-fit --title Two rates", "in quotes"),
    ],
)
def test_a_slip_is_told_the_way_out(capsys, typed, words):
    assert run(["frames", *typed.split()]) == 2
    assert words in capsys.readouterr().err


def test_a_table_may_be_named_like_a_number(gdanim):
    Path("2024").write_text("x,y\n1,2\n2,3\n3,5\n")
    assert "3 rows" in gdanim("frames", "2024").err
