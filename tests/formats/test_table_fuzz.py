"""Whatever the bytes, they load or raise InputError."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smo_gui.data.dataset import Schema
from smo_gui.data.errors import InputError
from smo_gui.formats import tables

SAMPLES = {
    path.name: path.read_bytes()
    for folder in ("samples", "faults")
    for path in sorted((Path(__file__).parent / folder).glob("[!.]*"))
}
PIECES = [*"\n\t ,;:\"'#{}@-.019e\0", "", "nan", "inf", "1e999", "999999999", "é", "label", "1,234"]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 9999),
        st.integers(0, 3),
        st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=4,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "input"


def edited(data, edits):
    for place, n_removed, inserted in edits:
        place %= len(data) + 1
        data = data[:place] + inserted + data[place + n_removed :]
    return data


def use(path, data):
    path.write_bytes(data)
    try:
        table = tables.read_table(path)
    except InputError as error:
        assert str(error).startswith("input: ")
        return
    table.preview(5)
    tables.is_plain(table)
    schemas = [Schema()]
    for pick in (tables.choose, tables.best_guess):
        with suppress(InputError):
            choice = pick(table)
            if choice.label is None:
                continue
            dataset = tables.extract(table, choice).dataset
            assert (
                np.isfinite(dataset.X) | (np.isnan(dataset.X) & dataset.schema.fills_gaps)
            ).all()
            assert len(dataset) > 0
            schemas.append(dataset.schema)
    for schema in schemas:
        with suppress(InputError):
            assert tables.features_like(table, schema)[0].shape == (
                len(table),
                len(schema.features),
            )
            tables.extract_like(table, schema)


@given(st.binary(max_size=200) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode))
def test_random_input(path, data):
    use(path, data)


@settings(max_examples=400)
@given(st.sampled_from(sorted(SAMPLES)), EDITS)
def test_edited_samples(path, name, edits):
    use(path, edited(SAMPLES[name], edits))


@pytest.mark.parametrize("name", ["X_and_y.mat", "text_y.mat"])
@given(st.lists(st.tuples(st.integers(128, 870), st.binary(min_size=1, max_size=1)), max_size=3))
def test_matlab_files_with_changed_bytes(path, name, changes):
    use(path, edited(SAMPLES[name], [(place, 1, byte) for place, byte in changes]))


@given(st.sampled_from(["sheet2.xml", "workbook.xml", "sharedStrings.xml", "styles.xml"]), EDITS)
def test_workbooks_edited_inside(path, part, edits):
    with (
        zipfile.ZipFile(io.BytesIO(SAMPLES["second_sheet.xlsx"])) as sample,
        zipfile.ZipFile(file := io.BytesIO(), "w") as book,
    ):
        for name in sample.namelist():
            book.writestr(name, edited(sample.read(name), edits if name.endswith(part) else []))
    use(path, file.getvalue())
