"""Files that could be read wrongly without a word, each with its right reading."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from sklearn.svm import SVC

import smo_gui
from smo_gui.data.errors import InputError
from smo_gui.formats.tables import choose, extract, parse_table, read_table
from smo_gui.svm.reopening import solution_of

FAULTS = Path(__file__).parent / "faults"
EIGHT = "0.5,1.5,n\n1.25,0.5,n\n0.75,2.5,n\n1.5,1.25,n\n"
EIGHT += "3.5,3.25,p\n4.25,2.5,p\n3.75,4.5,p\n4.5,3.75,p\n"


def load(text, **options):
    table = parse_table(text, "t")
    return extract(table, choose(table, **options)).dataset


@pytest.mark.parametrize(
    ("name", "rows", "features", "target", "positive"),
    [
        ("hash_ids.csv", 8, ["a", "b"], "kind", "p"),
        ("hash_header.csv", 8, ["probe #1", "m#2"], "kind", "p"),
        ("total_row.csv", 8, ["sex", "a", "b"], "bought", "1"),
        ("remarks.csv", 8, ["a", "b"], "kind", "p"),
        ("single_quoted.csv", 8, ["x", "y"], "label", "1"),
        ("sample_no.csv", 8, ["a", "b"], "kind", "p"),
        ("text_y.mat", 8, ["column 1", "column 2", "column 3"], "y", "yes"),
        ("fullwidth.csv", 8, ["a", "b"], "kind", "p"),
        ("date.arff", 3, ["colour", "a", "b"], "c", "yes"),
        ("count.arff", 4, ["dose", "a", "b"], "c", "yes"),
        ("string.tab", 3, ["x1", "x2"], "y", "yes"),
        ("onerow_w.tab", 3, ["x1", "x2"], "y", "yes"),
        ("categorical.tab", 4, ["x1", "x2", "grp"], "y", "yes"),
        ("weighted.arff", 8, ["a x", "b"], "class", "y"),
    ],
)
def test_the_right_rows_and_columns(run, name, rows, features, target, positive):
    report = run("train", FAULTS / name, "--json")
    found = [report[key] for key in ("n_points", "features", "target", "positive")]
    assert found == [rows, features, target, positive]


@pytest.mark.parametrize(
    ("name", "rows", "n_features", "errors"),
    [
        ("breast-cancer-wisconsin.data", 683, 9, 16),
        ("bankloan.xls", 700, 8, 121),
    ],
)
def test_public_files(run, public_data, name, rows, n_features, errors):
    report = run("train", public_data / name, "--json")
    assert (report["n_points"], report["n_features"]) == (rows, n_features)
    assert report["train_errors"] == pytest.approx(errors, abs=2)


def test_public_files_that_must_not_train_unasked(run, public_data):
    assert "species, island, sex" in run("train", public_data / "penguins.csv", status=2)
    assert "measurements" in run("train", public_data / "housing", "--task", "classify", status=2)
    colic = ("train", public_data / "horse-colic.data", "--label", 24)
    assert run(*colic, "--json")["n_points"] == 300
    assert run(*colic, "--features", "15,18", "--missing", "skip", "--json")["n_points"] < 150


def test_a_mostly_empty_column_costs_no_rows():
    text = "a,b,kind,c\n" + EIGHT.replace("\n", ",\n").replace(",\n", ",7.5\n", 1)
    assert (len(load(text)), load(text).schema.features) == (8, ("a", "b"))


@pytest.mark.parametrize(
    "ending",
    [
        "20,19.75,Total\n",
        "20,19.75,\n",
        "\n20,19.75,合计\n2.5,2.47,Mean\n",
        ",,\n20,19.75,sum:\n,,\n",
    ],
)
def test_totals_are_no_data(ending):
    assert load("a,b,kind\n" + EIGHT + ending).has_points_of(load(EIGHT))


def test_a_row_that_merely_adds_up_is_data():
    assert len(load("1,1,n\n1,2,n\n2,1,p\n2,2,p\n6,6,p\n")) == 5
    assert len(load("name,a,b,kind\nw,1,1,n\nx,1,2,n\ny,2,1,p\nTotal,9,7,p\n")) == 4


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("Sample code number", [9, 4, 7, 1, 12, 30, 8, 2], True),
        ("PatientNo", [9, 4, 7, 1, 12, 30, 8, 2], True),
        ("case", range(501, 509), True),
        ("door_number", [2, 4, 4, 2, 2, 4, 5, 2], False),
        ("year", range(2001, 2009), False),
        ("age", range(20, 28), False),
    ],
)
def test_serial_numbers(name, values, is_id):
    rows = [f"{value},{row}" for value, row in zip(values, EIGHT.split(), strict=True)]
    assert (name not in load("\n".join([f"{name},a,b,kind", *rows])).schema.features) == is_id


@pytest.mark.parametrize(
    "text",
    [
        EIGHT.replace(",", "，", 5),
        EIGHT.replace(",", "；"),
        EIGHT.replace("n", "'n, no'").replace("p", "'p'"),
        EIGHT.replace("n", "'kind 1'").replace("p", "'kind 2'").replace(",", " "),
        "a,b,kind,remark\n" + EIGHT.replace("\n", ",\n").replace(",\n", ",ok\n", 2),
    ],
)
def test_more_ways_of_typing(text):
    assert load(text).has_points_of(load(EIGHT))


def test_ods(tmp_path):
    pd.read_csv(io.StringIO("a,b,kind\n" + EIGHT)).to_excel(tmp_path / "a.ods", index=False)
    table = read_table(tmp_path / "a.ods")
    assert extract(table, choose(table)).dataset.has_points_of(load(EIGHT))


@pytest.mark.parametrize(
    "y", [np.array(["no ", "yes", "no "]), np.array(["no", "yes", "no"], object)]
)
def test_text_classes_in_matlab(tmp_path, y):
    scipy.io.savemat(tmp_path / "a.mat", {"X": np.eye(3)[:, :2], "y": y})
    assert read_table(tmp_path / "a.mat").columns[2].classes() == ["no", "yes"]


def test_matlab_classes_that_cannot_be_read_are_not_passed_over(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"X": np.eye(3), "y": {"values": [1, 2, 1]}})
    with pytest.raises(InputError, match="'y' is neither numbers nor plain text"):
        read_table(tmp_path / "a.mat")


def test_arff_as_weka_reads_it():
    data = load(
        "@relation r % why\n@attribute 'a\\'s' numeric % {x}\n@attribute b NUMERIC\n"
        "@attribute c {'?', 'x\\ty'} % {z}\n@data % now\n"
        "1,2,'?' % first\n2,3,?\n{0 5, 2 'x\\ty'}, {2.5}\n4,4,'?',{0}\n"
    )
    assert (data.schema.features, data.schema.class_texts) == (("a's", "b"), ("?", "x\ty"))
    assert (data.X.tolist(), data.weights.tolist()) == ([[1, 2], [5, 0]], [1, 2.5])


@pytest.mark.parametrize(
    "header",
    [
        "a\tb\twhen\tc\nn\tnumeric\ttime\tbig\\ cat dog\n\t\t\tclass\n",
        "a\tb\twhen\tc\nC\tC\tT\tcD\n",
        "a\tC#b\tT#when\tcD#c\n",
    ],
)
def test_orange_as_orange_reads_it(header):
    data = load(
        header + "1\t2\t2020\tbig cat\n~\t1\t2021\tdog\n3\t4\t2022\tdog\n5\t6\t2023\t.\n",
        missing="skip",
    )
    assert (data.X.tolist(), data.schema.class_texts) == ([[1, 2], [3, 4]], ("big cat", "dog"))


def test_a_declared_class_na_is_a_class_in_test_files_too(run, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,region\n1,1,NA\n3,3,AS\n")
    report = run(
        "train", FAULTS / "na.arff", "--positive", "NA", "--test", tmp_path / "t.csv", "--json"
    )
    assert (report["n_points"], report["n_test"], report["test_errors"]) == (4, 2, 0)


def test_a_skipped_row_cannot_be_taken_for_the_class_na(run, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,1\n,2\n3,3\n")
    run("train", FAULTS / "na.arff", "--positive", "NA", "--model", tmp_path / "m.json")
    answers = run("predict", tmp_path / "m.json", tmp_path / "t.csv").splitlines()
    assert answers[:2] == ["NA", "?"]


def test_weights_multiply_C(run, tmp_path):
    report = run(
        "train",
        FAULTS / "weighted.arff",
        "-C",
        0.01,
        "--sigma",
        2,
        "--model",
        tmp_path / "m.json",
        "--json",
    )
    data, model = load(EIGHT), smo_gui.load_model(tmp_path / "m.json")
    peer = SVC(C=0.01, gamma=0.25, tol=1e-9).fit(data.X, data.y, sample_weight=np.arange(1, 9))
    assert model.decision_function(data.X) == pytest.approx(
        peer.decision_function(data.X), abs=1e-6
    )
    assert solution_of(model).fits[0].cost == pytest.approx(0.01 * (model.support + 1))
    assert report["dual"] > 0.08  # the most that eight unweighted alphas could give


def test_a_test_class_that_training_never_saw_is_matched_or_refused(run, tmp_path):
    words = ("train", FAULTS / "rest_train.csv", "--positive", "p", "--test")
    report = run(*words, FAULTS / "rest_test.csv", "--json")
    assert np.sum(report["confusion"], axis=1).tolist() == [4, 4]
    (tmp_path / "t.csv").write_text("a,b,kind\n" + EIGHT.replace("p", "pp", 1))
    assert "line 6 has 'pp'" in run(*words, tmp_path / "t.csv", status=2)
    assert "line 6 has 'pp'" in run(
        "train", FAULTS / "remarks.csv", "--test", tmp_path / "t.csv", status=2
    )


def test_gbk_on_a_chinese_system(run, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert run("train", FAULTS / "gbk.csv", "--json")["classes"] == ["坏瓜", "好瓜"]


@pytest.mark.parametrize("options", [[], ["--encoding", "gbk"]])
def test_later_files_are_decoded_like_the_training_file(run, tmp_path, options, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    text = "密度,含糖率,类别\n" + EIGHT.replace("n", "坏瓜").replace("p", "好瓜")
    (tmp_path / "a.csv").write_text(text, "gbk")
    (tmp_path / "b.csv").write_text("含糖率,密度\n1.5,0.5\n4,4\n", "gbk")
    report = run("train", tmp_path / "a.csv", *options, "--model", tmp_path / "m.json", "--json")
    assert run("predict", tmp_path / "m.json", tmp_path / "b.csv").split() == report["classes"]
    if options:  # and Unicode stays Unicode
        (tmp_path / "b.csv").write_text("含糖率,密度\n1.5,0.5\n", "utf-8")
        assert run("predict", tmp_path / "m.json", tmp_path / "b.csv").split() == ["坏瓜"]


NAMED = "h,w,kind\n" + EIGHT
GERMAN = "h;w;kind\n1.200,5;1;n\n1.300,5;2;n\n4.100,5;4;p\n4.300,5;3;p\n"
WITH_ID = "".join(f"{k},{row[:-2]},{k % 2},{k // 4}\n" for k, row in enumerate(EIGHT.split()))


@pytest.fixture
def predict(run, tmp_path):
    def predict(training, new, status=0):
        (tmp_path / "a.csv").write_text(training)
        (tmp_path / "b.csv").write_text(new)
        run("train", tmp_path / "a.csv", "--model", tmp_path / "m.json")
        return run("predict", tmp_path / "m.json", tmp_path / "b.csv", status=status)

    return predict


@pytest.mark.parametrize(
    ("training", "new", "answers"),
    [
        (NAMED, "name,h,w\nAnn,,\nBob,1,1\nCy,4,4\n", "NA n p"),
        (NAMED, "name,h,w,kind\nAnn,NA,NA,p\nBob,1,1,n\n", "NA n"),
        (NAMED, "h,w,note\n,,lost\n1,1,\n4,4,\n", "NA n p"),
        (NAMED, "order,h,w\n#1001,1,1\n#1002,,\n#1003,4,4\n", "n NA p"),
        (NAMED, "grade,h,w\ngood,5,5\npoor,1,1\ngood,4,4\npoor,1,1\naverage,3,4\n", "p n p n p"),
        (GERMAN, "h;w\n4.100,0;4\n1200;1\n", "p n"),
        (GERMAN, "h,w\n4100.5,4.125\n1200,1.125\n", "p n"),
        (EIGHT, "0,1\n4.1031984,3.9047113\n", "p"),
        (EIGHT, "0,1\n" + "4.5,3.5\n" * 25, "p " * 25),
        (EIGHT, "0,1\n4.5,3.5\n0.5,0.5\n3.5,4.5\n", "n p n p"),
        ("2019,2020,class\n" + EIGHT, "2020,2019\n1,1\n4,4\n", "n p"),
    ],
)
def test_answers_stay_beside_their_rows(predict, training, new, answers):
    assert predict(training, new).split() == answers.split()


@pytest.mark.parametrize(
    ("training", "new", "cause"),
    [
        (NAMED, "h,w,name\n1,1,a\n#NV,2,b\n4,4,c\n", "line 3 has '#NV'"),
        (NAMED, "h,w,name\n1,1,a\n########,2,b\n4,4,c\n", "line 3 has '########'"),
        (NAMED, "name,h,w\nAnn,-,-\nBob,1,1\nCy,4,4\n", "line 2 has '-'"),
        (GERMAN, "h;w\n4.100;4\n1.200;1\n", "'4.100' in 'h', which may mark decimals or thousands"),
        (WITH_ID, "1,0.5,1.5,1\n2,4.5,3.5,0\n", "one column fewer"),
        (EIGHT, "id,a,b\n1,1,1\n2,4,4\n", "held the classes"),
        (EIGHT, "id,a,b\n1,1,1\n2,4,1\n", "'id' would be read as a feature"),
    ],
)
def test_a_prediction_file_that_would_be_misread_is_refused(predict, training, new, cause):
    assert cause in predict(training, new, status=2)


@pytest.mark.parametrize("kinds", [["n", "p", "n", "p", "", "", "", ""], ["n"] * 8])
def test_a_poor_last_column_does_not_hand_the_target_to_another(kinds):
    rows = [f"{'FM'[k % 2]},{row[:-1]}{kinds[k]}" for k, row in enumerate(EIGHT.split())]
    with pytest.raises(InputError, match=r"sex, kind|'kind' holds only"):
        load("\n".join(["sex,h,w,kind", *rows]))


def test_an_unlabelled_row_of_means_is_no_data():
    rows = [f"{'FM'[k % 2]},{row[:-1]}{k // 4}" for k, row in enumerate(EIGHT.split())]
    assert load("\n".join(["sex,h,w,kind", *rows, ",2.5,2.47,0.5"]), exclude="sex").has_points_of(
        load(EIGHT)
    )


def test_the_only_vector_beside_a_matlab_matrix_holds_the_classes(tmp_path):
    variables = {"meas": np.eye(3)[:, :2], "species": np.array(["a", "b", "a"], object)}
    scipy.io.savemat(tmp_path / "a.mat", variables)
    assert choose(read_table(tmp_path / "a.mat"))[:4] == ((0, 1), 2, "b", "a")
    scipy.io.savemat(tmp_path / "a.mat", variables | {"site": np.arange(3)})
    with pytest.raises(InputError, match="meas,species; meas,site"):
        read_table(tmp_path / "a.mat")


def test_counts_and_declared_numbers_are_no_ids():
    rows = [f"{row[:-1]}{(k * 5) % 8 + 100},{row[-1]}" for k, row in enumerate(EIGHT.split())]
    assert "cell_number" in load("\n".join(["a,b,cell_number,kind", *rows])).schema.features
    arff = "@attribute index real\n@attribute c {n,p}\n@data\n0,n\n0,n\n2,p\n3,p\n"
    assert load(arff).schema.features == ("index",)
