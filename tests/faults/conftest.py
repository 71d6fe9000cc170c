from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def among_the_files(monkeypatch):
    """Each test here runs in the folder of files that once gave a wrong result."""
    monkeypatch.chdir(Path(__file__).parent / "files")


@pytest.fixture
def write(tmp_path):
    def write(header, rows, name="table.csv"):
        lines = [header, *(",".join(map(str, row)) for row in rows)]
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return write
