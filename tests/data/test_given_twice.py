"""A second value is refused, and never dropped."""

import pytest

from gdanim.cli.status import run


@pytest.fixture
def frames(save, capsys):
    def frames(flags):
        table = str(save("a,b,c\n1,2,3\n2,5,4\n3,6,9\n"))
        status = run(["frames", table, "--x", "1", "--y", "2", *flags.replace("TABLE", table).split()])
        return status, capsys.readouterr().err

    return frames


@pytest.mark.parametrize(
    "flags", ["--y 3", "--steps 1 --steps 2", "--transpose --no-transpose", "-o TABLE.json -o TABLE.csv"]
)
def test_a_flag_with_two_values(frames, flags):
    status, message = frames(flags)
    assert (status, "takes one value" in message) == (2, True)


def test_two_tables(frames):
    status, message = frames("--data TABLE")
    assert (status, "Two tables" in message) == (2, True)


def test_the_same_value_twice_and_a_list_are_taken(frames):
    assert frames("--y 2 --lr 0.01 --lr 0.02 --where a>0 --where c<9")[0] == 0
