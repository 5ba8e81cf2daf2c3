import pytest

from gdanim.data.choice import Wish
from gdanim.data.inputs import read_table
from gdanim.data.reading import Reading
from gdanim.errors import SceneError


@pytest.fixture
def save(tmp_path):
    def save(content, name="t.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    """Read a table given as its text or bytes."""

    def read(content, x=None, y=None, classes=False, models=(), name="t.csv", **overruled):
        x = [x] if isinstance(x, str | int) else x
        return read_table(save(content, name), Wish(x or (), y, classes, models), Reading(**overruled))

    return read


@pytest.fixture
def refusal(read):
    """The message with which a table is refused."""

    def refusal(*args, **options):
        with pytest.raises(SceneError) as caught:
            read(*args, **options)
        assert str(caught.value).count("\n") <= 1
        return str(caught.value)

    return refusal
