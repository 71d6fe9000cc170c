"""Exported points read back exactly."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from smo_gui.data.dataset import MAX_MAGNITUDE, ClassName, Dataset, Schema
from smo_gui.formats.points import data_txt, libsvm_data, libsvm_labels, points_csv
from smo_gui.formats.tables import choose, extract, parse_table

X = np.array([[0.1, 0.0], [-2.0, 0.0]])
Y = np.array([1.0, -1.0])


def read_back(text, **options):
    table = parse_table(text, "export")
    return extract(table, choose(table, **options)).dataset


def classes(positive, negative):
    return Schema(classes=(ClassName(negative, str(negative)), ClassName(positive, str(positive))))


def test_the_three_forms():
    dataset = Dataset(X, Y, classes("dog", "cat"))
    assert data_txt(dataset) == "0.1\t0.0\t1\n-2.0\t0.0\t-1\n"
    assert points_csv(dataset) == "x,y,label\n0.1,0.0,dog\n-2.0,0.0,cat\n"
    assert libsvm_data(dataset) == "+1 1:0.1 2:0.0\n-1 1:-2.0 2:0.0\n"


@pytest.mark.parametrize("write", [data_txt, points_csv, libsvm_data])
@given(arrays(float, (4, 2), elements=st.floats(-MAX_MAGNITUDE, MAX_MAGNITUDE)))
def test_numbers_read_back_bit_for_bit(write, points):
    y = np.tile(Y, 2)
    dataset = read_back(write(Dataset(points, y)))
    assert (dataset.X.tobytes(), dataset.y.tolist()) == (points.tobytes(), y.tolist())


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+a", "-a", "@SUM(A1)", "#a", "% fat", "'=a", "'a", 'a "b", c', "a;b", "NA", "是"],
)
def test_text_stays_text(text):
    schema = Schema((text, "b"), "kind", (ClassName("cat", "cat"), ClassName(text, text)))
    written = points_csv(Dataset(X, Y, schema))
    header, first, _ = csv.reader(written.removeprefix("\ufeff").splitlines())
    assert not header[0].startswith(tuple("=+-@")) and first[2] == header[0]
    assert written.startswith("\ufeff") == (text == "是")  # Excel needs it, and only then
    again = read_back(written, positive=text).schema
    assert (again.features, again.classes[1]) == (schema.features, schema.classes[1])


@pytest.mark.parametrize(
    ("positive", "negative", "labels"),
    [
        (4, 2, ("4", "2")),
        (0.0, 1.0, ("0", "1")),
        (True, False, ("1", "0")),
        (1.5, 1, ("+1", "-1")),
        (2**31, 1, ("+1", "-1")),
        ("dog", "cat", ("+1", "-1")),
    ],
)
def test_libsvm_labels(positive, negative, labels):
    assert libsvm_labels(classes(positive, negative))[::-1] == list(labels)
