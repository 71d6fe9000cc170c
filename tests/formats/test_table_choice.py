"""Choosing columns and classes, and reading other files by that choice."""

from dataclasses import replace

import numpy as np
import pytest

from smo_gui.data.dataset import ClassName, Layout, Schema
from smo_gui.data.errors import InputError
from smo_gui.data.targets import Target
from smo_gui.formats.tables import (
    Choice,
    best_guess,
    choose,
    extract,
    extract_like,
    features_like,
    is_plain,
    parse_table,
)

REGIONS = "a,kids,region\n.1,0,EU\n.2,1,NA\n.3,2,NA\n.4,1,EU\n.5,0,NA"
PETS = "id,a,b,c,kind\n1,.1,.2,.3,cat\n2,.4,.5,.6,dog\n3,.7,.8,.9,eel\n4,.2,.1,NA,cat\n"


def table(text):
    return parse_table(text, "t")


def schema_of(text, **options):
    return extract(table(text), choose(table(text), **options)).dataset.schema


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("a,Target,b\n.1,5,0\n.2,6,1\n.3,5,1", 1),
        (".5,.1,a\n.6,.2,b\n.7,.3,c\n.8,.4,a", 2),
        ("a,类别,b\n.1,5,0\n.2,6,1\n.3,5,1", 1),
        ("0,.1,5\n1,.2,6\n1,.3,6", 2),
        ("-1,.1,5\n1,.2,6\n1,.3,7\n-1,.4,8", 0),
        (".5,.1,5\n.6,.2,6\n.7,.3,7\n.8,.4,5\n.9,.5,6", 2),
        ("sex,x,y,grade\nF,.1,.2,1\nM,.2,.1,2\nF,.4,.1,3\nM,.5,.2,1", 3),
    ],
)
def test_the_class_column(text, label):
    positive = table(text).columns[label].classes()[0]
    assert choose(table(text), positive=positive).label == label


def test_numbers_are_classes_by_value():
    text = ".1,10\n.2,9\n.3,+10\n.4,9.0"
    assert table(text).columns[1].classes() == ["9", "10"]
    assert schema_of(text).classes[1] == ClassName(10, "10")
    assert schema_of(text, positive="9.00").classes[0] == ClassName(10, "10")
    assert schema_of(text, negative="10").classes[1] == ClassName(9, "9")


def test_one_class_against_the_rest():
    extraction = extract(table(PETS), choose(table(PETS), "b, 2", "kind", "Dog"))
    assert extraction.dataset.X.tolist() == [[0.2, 0.1], [0.5, 0.4], [0.8, 0.7], [0.1, 0.2]]
    assert extraction.dataset.y.tolist() == [-1, 1, -1, -1]
    assert extraction.dataset.schema == Schema(
        ("b", "a"),
        "kind",
        (ClassName("not dog", "not dog"), ClassName("dog", "dog")),
        against_rest=True,
        layout=Layout((2, 1), 4, 5, named=True),
        others=("cat", "eel"),
        id_name="id",
    )
    assert "Merged into −1: cat, eel." in extraction.notes


def test_one_class_against_another():
    extraction = extract(
        table(PETS), choose(table(PETS), positive="cat", negative="eel", missing="skip")
    )
    assert extraction.dataset.y.tolist() == [1, -1]
    assert "Classes left out: dog." in extraction.summary
    assert extraction.remarks == (
        "Rows used: 2 of 4.",
        "Skipped for another class in 'kind', by line: 3.",
        "Skipped for a missing value in 'c', by line: 5.",
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PETS, {"negative": "cat"}, "--negative needs --positive"),
        (PETS, {"positive": "fox"}, "--positive 'fox' is no class"),
        (PETS, {"positive": "cat", "negative": "cat"}, "both positive and negative"),
        (PETS, {"features": "a,z"}, "--features 'z'"),
        (PETS, {"label": "0"}, "--label '0'"),
        (PETS, {"features": "a,a", "positive": "cat"}, "different columns"),
        (PETS + "5,1,1,1,Cat", {"positive": "cat"}, "line 6 has 'Cat'.*another way"),
        (
            "sex,x,y,days\nF,.1,.2,3\nM,.2,.1,7\nF,.4,.1,28\nM,.5,.2,3\nM,.6,.2,7",
            {},
            "It could be: days, sex, y, x",
        ),
        ("0,.1,5\n1,.2,6\n1,.3,7\n0,.4,8", {}, "not evident which column is the target"),
        ("x,year\n.1,2007\n.2,2008\n.3,2007\n.4,2008", {}, "not evident"),
        (
            "sex,x,kind\nF,.1,cat\nM,.2,dog\nF,.4,Cat\nM,.5,cat\nM,.6,dog",
            {},
            "line 4 has 'Cat'.*another way",
        ),
        ("x,target\n1,2.5\n2,3.5\n3,25.0", {"target": Target.CLASSES}, "measurements"),
        (PETS, {"target": Target.QUANTITY}, "regression needs a target of numbers.*cat, dog"),
        (REGIONS, {}, "'region' holds only EU and NA"),
        (REGIONS, {"label": "region"}, "only EU and NA, which marks a gap"),
        (".1,.2\n.3,.4\n.5,.6", {}, "--label"),
        ("1\t2\t1\n3\t4\t1", {}, "only the class '1'"),
    ],
)
def test_what_is_not_settled_is_asked(text, options, message):
    with pytest.raises(InputError, match=message):
        schema_of(text, **options)


def test_libsvm_features_go_by_index():
    assert choose(table("1 1:5 3:7\n0 2:6"), "1,3").features == (0, 2)
    assert schema_of("1 0:4 1:5 2:7\n0 2:6", features="1,2").features == ("feature 1", "feature 2")


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("n", [1, 2, 3])
def test_data_txt_with_one_class_keeps_its_sign(sign, n):
    points = table("".join(f"{i}\t{i % 2}\t{sign}\n" for i in range(n)))
    dataset = extract(points, best_guess(points)).dataset
    assert is_plain(points)
    assert dataset.y.tolist() == [sign] * n
    assert replace(dataset.schema, layout=None) == Schema()


def test_best_guess():
    assert not is_plain(table(PETS))
    assert best_guess(table(PETS)) == Choice((1, 2, 3), 4, id_column=0)
    assert best_guess(table("sex,x,y,n\nF,.1,.2,1\nM,.2,.1,2\nF,.4,.1,9\nM,.5,.2,1")).label is None
    assert best_guess(table("a,b,target\n1,1,2.5\n2,1,3.5\n3,2,25")) == Choice(
        (0, 1), 2, target=Target.QUANTITY
    )


@pytest.mark.parametrize(
    "text",
    [
        "Kind,C,A\ndog,3,1",
        "9,1,2,3,dog",
        "3,1,dog",
        "dog 1:3 2:1",
    ],
)
def test_a_test_file_uses_the_training_columns(text):
    schema = schema_of(PETS, features="c,a", positive="cat", negative="dog")
    dataset = extract_like(table(text), schema).dataset
    assert (dataset.X.tolist(), dataset.y.tolist(), dataset.schema) == ([[3, 1]], [-1], schema)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,kind\n1,dog", "lacks columns that the model uses: c"),
        ("a,c\n1,2", "needs the target"),
        ("a,c,kind\n1,2,cat\n1,2,0", "line 3 has '0'.*none of the training classes"),
        ("9,1,2,3,0.5\n8,1,2,3,0.7", "column 5 held the classes"),
        ("1,2,3,4,5,6", "6 columns, but the training file had 5"),
    ],
)
def test_an_unlike_test_file_is_refused(text, message):
    schema = schema_of(PETS, features="c,a", positive="cat", negative="dog")
    with pytest.raises(InputError, match=message):
        extract_like(table(text), schema)


def test_a_libsvm_test_file_may_omit_indices():
    schema = schema_of("1 1:5 3:7\n0 2:6")
    assert extract_like(table("0 1:2\n1"), schema).dataset.X.tolist() == [[2, 0, 0], [0, 0, 0]]
    assert features_like(table("1:2 3:4"), schema)[0].tolist() == [[2, 0, 4]]


@pytest.mark.parametrize(
    "text", ["a,c\n1,3\nNA,4", "9,1,2,3\n9,,2,4", "9,1,2,3,?\n9,?,2,4,?", "3 1\n4 nan"]
)
def test_prediction_keeps_every_row(text):
    schema = schema_of(PETS, features="c,a", positive="cat")
    np.testing.assert_array_equal(features_like(table(text), schema)[0], [[3, 1], [4, np.nan]])


@pytest.mark.parametrize(
    "text", ["y,x\n2,1\n4,3", "1,2\n3,4", "1,2,1\n3,4,-1", "id,p,q\n7,1,2\n8,3,4"]
)
def test_prediction_for_a_model_from_no_file(text):
    assert features_like(table(text), Schema())[0].tolist() == [[1, 2], [3, 4]]
