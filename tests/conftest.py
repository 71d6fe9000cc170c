import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data files, which carry no licence and so are not in the project."""
    folder = os.environ.get("SMO_GUI_TEST_DATA")
    if not folder:
        pytest.skip("SMO_GUI_TEST_DATA is not set")
    return Path(folder)
