"""Public files, as people really saved them."""

import json

import pytest

from smo_gui.data.errors import InputError
from smo_gui.formats.tables import best_guess, choose, extract, extract_like, is_plain, read_table


def test_every_expected_case_has_its_points_and_features(public_data):
    for case in json.loads((public_data / "expected.json").read_text(encoding="utf-8")):
        given = dict(zip(case["args"][::2], case["args"][1::2], strict=True))
        options = [given.get(f"--{name}") for name in ("features", "label", "positive", "negative")]
        table = read_table(public_data / case["file"])
        dataset = extract(table, choose(table, *options)).dataset
        assert dataset.X.shape == (case["expect"]["n_points"], case["expect"]["n_features"]), case
        assert dataset.present_classes == [0, 1]
        if "test" in case:
            test = read_table(public_data / case["test"])
            assert extract_like(test, dataset.schema).dataset.X.shape == (
                len(test),
                dataset.X.shape[1],
            )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("R15_unlabelled.txt", "not evident which column is the target.*--label"),
        ("R_satdata.csv", "not evident which column is the target.*--label.*expend"),
    ],
)
def test_ambiguous_files_name_the_option(public_data, name, message):
    table = read_table(public_data / name)
    assert not is_plain(table)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        choose(table)


@pytest.mark.parametrize(
    ("name", "features", "positive"),
    [
        ("watermelon3a_gbk.csv", ("密度", "含糖率"), "是"),
        ("Social_Network_Ads.csv", ("Gender", "Age", "EstimatedSalary"), "1"),
        ("wdbc.data", tuple(f"column {k}" for k in range(3, 33)), "M"),
        ("esl_mixture.txt", ("x1", "x2"), "1"),
        (
            "iris.tab",
            ("sepal length", "sepal width", "petal length", "petal width"),
            "Iris-versicolor",
        ),
    ],
)
def test_best_guess(public_data, name, features, positive):
    table = read_table(public_data / name)
    choice = best_guess(table)
    assert (choice.label is None) == (name == "wdbc.data")  # Its classes are in a side column.
    schema = extract(table, best_guess(table, choice.label or 1)).dataset.schema
    assert (schema.features, schema.classes[1].text) == (features, positive)
