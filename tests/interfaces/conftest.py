import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """Each test works in an empty folder. This is the folder for temporary files."""
    folder = tmp_path / "temporary"
    for made in folder, tmp_path / "work":
        made.mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
