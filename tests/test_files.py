import pytest

from gdanim.errors import SceneError
from gdanim.files import protect, whole_file, whole_series, write_text


def test_text_is_written_as_given_in_a_new_folder(tmp_path):
    write_text(tmp_path / "new/a.txt", "θ\n")
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == ["θ\n".encode()]


@pytest.mark.parametrize("whole", [whole_file, whole_series])
def test_a_failure_keeps_the_older_file_and_leaves_no_other(tmp_path, whole):
    def fail_halfway():
        with whole(older) as scratch:
            scratch.write_text("half")
            raise OSError(28, "No space left on device")

    older = tmp_path / "a.txt"
    older.write_text("older")
    with pytest.raises(SceneError, match=r"Cannot write .*a\.txt: No space left on device"):
        fail_halfway()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


def test_a_file_in_place_of_a_folder_is_reported(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SceneError, match="Cannot write"):
        write_text(tmp_path / "taken/a.txt", "text")


def test_an_input_is_protected_under_any_name(tmp_path):
    table = tmp_path / "table.csv"
    table.touch()
    (tmp_path / "link.csv").hardlink_to(table)
    protect([table], [tmp_path / "other.csv"])
    with pytest.raises(SceneError, match=r"link\.csv is an input"):
        protect([table], [tmp_path / "link.csv"])
