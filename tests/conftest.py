import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["SMO_GUI_LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data files, which carry no licence and so are not in the project."""
    folder = os.environ.get("SMO_GUI_TEST_DATA")
    if not folder:
        pytest.skip("SMO_GUI_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture
def run(capsys):
    """The command line. It gives the report, or with status 2 the message; `err` has the notes."""
    from smo_gui.cli.main import main

    def run(*words, status=0):
        found = main([str(word) for word in words])
        out, run.err = capsys.readouterr()
        assert found == status, run.err
        return run.err if status == 2 else json.loads(out) if "--json" in words else out

    return run
