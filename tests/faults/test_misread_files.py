"""Files as people save them are read as they were meant, or lead to a question."""

import io
import lzma
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import smo_gui
from smo_gui.formats import tables


def numbers_in(path, name):
    table = tables.read_table(Path(path))
    return table.columns[table.find(name)].numbers.tolist()


@pytest.mark.parametrize(("name", "first"), [("mix.csv", "strength"), ("days3.csv", "sales")])
def test_a_side_column_is_never_taken_for_the_target(run, name, first):
    message = run("train", name, status=2)
    assert "--label" in message and f"It could be: {first}," in message
    assert "date" not in message.split("It could be")[1]


@pytest.mark.parametrize(
    ("words", "target"),
    [(["reg.arff"], "price"), (["pay.csv", "--label", "salary"], "salary"), (["oreg.tab"], "y")],
)
def test_a_target_of_quantities_means_regression(run, words, target):
    report = run("train", *words, "--json")
    assert (report["task"], report["target"]) == ("regress", target)


def test_counts_mean_regression_grades_mean_classes_and_others_are_asked_about(run, write):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 2))
    visits, grades = rng.geometric(0.45, 400) - 1, rng.binomial(6, 0.5, 400) + 3
    assert smo_gui.train(X, pd.Series(visits, name="visits")).classes is None
    assert len(smo_gui.train(X, pd.Series(grades, name="grade")).classes) == 7
    either = rng.poisson(4, 400)
    with pytest.raises(ValueError, match="classes or amounts"):
        smo_gui.train(X, pd.Series(either, name="n"))
    assert len(smo_gui.train(X, either).classes) > 7  # A bare array of a few numbers holds codes.
    path = write("a,b,n", [[*x, n] for x, n in zip(X, either, strict=True)])
    assert "--task classify or --task regress" in run("train", path, "--label", "n", status=2)


def test_a_label_of_51_numbers_is_too_many_classes(run, write):
    path = write("a,b,label", [[k / 7, k % 3, k % 51] for k in range(204)])
    assert "--task regress" in run("train", path, status=2)
    assert run("train", path, "--task", "regress", "--json")["task"] == "regress"
    frame = pd.read_csv(path)
    with pytest.raises(ValueError, match='task="regress"'):
        smo_gui.train(frame[["a", "b"]], frame.label)


def test_matlab_variables_are_paired_by_name_or_chosen(run, tmp_path):
    assert "Read the variables Xval, yval." in run("train", "val.mat")
    assert "train_data,train_label; test_data,test_label" in run("train", "two.mat", status=2)
    chosen = ("--variables", "train_data,train_label", "--model", tmp_path / "m.json")
    test = ("--test", "two.mat", "--test-variables", "test_data,test_label")
    report = run("train", "two.mat", *chosen, *test, "--json")
    assert (report["n_points"], report["n_test"]) == (40, 10)
    assert (
        len(run("predict", tmp_path / "m.json", "two.mat", "--variables", "test_data").split())
        == 10
    )
    assert "must name a matrix" in run("train", "two.mat", "--variables", "X,y", status=2)


def test_a_row_of_totals_needs_no_word(run):
    report = run("train", "totals_row.csv", "--json")
    assert report["classes"] == ["0", "1"]
    assert report["skipped"] == [{"cause": "summary", "column": None, "lines": [42]}]


@pytest.mark.parametrize("flags", ["\t\tclass foo=1", "\t\tc", "\t\t", "\t\tclass"])
@pytest.mark.parametrize("name", ["alldisc.tab", "alldisc3.tab"])
def test_oranges_header_needs_no_numeric_column(run, tmp_path, name, flags):
    lines = Path(name).read_text().splitlines()
    (tmp_path / name).write_text("\n".join([*lines[:2], flags, *lines[3:]]))
    report = run("train", tmp_path / name, "--label", "c", "--json")
    assert (report["classes"], report["n_points"]) == (["x", "y"], 12)


def test_a_quoted_na_is_a_name_only_where_quotes_mark_names(run, write):
    report = run("train", "naclass.csv", "--json")
    assert (report["n_points"], report["classes"]) == (90, ["AS", "EU", "NA"])
    rows = [[k, "NA" if k == 3 else k % 5, "NA" if k == 4 else "ab"[k % 2]] for k in range(60)]
    all_quoted = write("x,z,label", [[f'"{cell}"' for cell in row] for row in rows])
    assert run("train", all_quoted, "--json")["n_points"] == 58
    quoted_gap = write(
        "x,z,label", [[k / 3, '"NA"' if k == 3 else k % 5, k % 2] for k in range(60)]
    )
    assert run("train", quoted_gap, "--json")["n_points"] == 59


def test_a_precomputed_kernel_is_refused(run):
    assert "precomputed kernel" in run("train", "gram.txt", status=2)


def test_one_evident_thousands_separator_settles_its_column(run, write, tmp_path):
    assert numbers_in("thou.csv", "volume")[:3] == [2_450_300, 1_200_000, 13_100]
    (german := tmp_path / "de.csv").write_text("a;b\n1,5;2.450.300\n2,25;13.100\n3;950\n")
    assert numbers_in(german, "b") == [2_450_300, 13_100, 950]
    run("train", "thou.csv", "--model", model := tmp_path / "m.json")
    spelled = (
        write("open,volume", [[12.75, cell]], cell[:2] + str(len(cell)))
        for cell in ('"13,100"', "13100")
    )
    assert len({run("predict", model, path, "--decision") for path in spelled}) == 1
    frame = pd.read_csv("thou.csv")
    assert smo_gui.train(frame[["open", "volume"]], frame.label).vectors[:, 1].min() == 13_100


def test_percentages_and_money_are_numbers(run, write, tmp_path):
    assert (numbers_in("pct.csv", "rate")[0], numbers_in("pct.csv", "loan")[0]) == (11.0, 25_885)
    losses = write("a,b", [[1, "$5.50"], [2, '"($1,200.00)"'], [3, "-$3"], [4, ""]])
    assert numbers_in(losses, "b")[:3] == [5.5, -1200, -3]
    run("train", "pct.csv", "--model", model := tmp_path / "m.json")
    bare = run("predict", model, write("rate,loan,age", [[11, 25885, 26]]), "--decision")
    assert bare.split() == run("predict", model, "pct.csv", "--decision").split()[:1]
    fraction = write("rate,loan,age", [[0.11, 25885, 26]])
    assert "a fraction or a percentage" in run("predict", model, fraction, status=2)
    other = write("rate,loan,age", [["11%", "€9", 26]])
    assert "had no €" in run("predict", model, other, status=2)


def test_an_archive_must_be_unpacked(run, tmp_path):
    assert "zip. Unpack it first" in run("train", "t.csv.zip", status=2)
    (tmp_path / "t.xz").write_bytes(lzma.compress(b"1,2,1\n"))
    assert "xz. Unpack it first" in run("train", tmp_path / "t.xz", status=2)


def test_a_word_among_numbers_has_ways_out(run, write):
    rows = [[k / 3, "rotary" if k == 7 else 4 + 2 * (k % 3), k % 2] for k in range(30)]
    path = write("weight,cylinders,label", rows)
    message = run("train", path, status=2)
    assert (
        "line 9 has 'rotary'" in message and "--categorical" in message and "--exclude" in message
    )
    assert "Coded as categories: cylinders" in run("train", path, "--categorical", "cylinders")
    frame = pd.read_csv(path)
    for option in ("categorical", "exclude"):
        assert smo_gui.train(frame.iloc[:, :2], frame.label, **{option: ["cylinders"]}).support.size


@pytest.mark.parametrize("answers", [["<5", "5-9", "10+", ">20"], ["0", "1", "2", "3+"]])
def test_ranges_are_categories_and_dates_are_not(run, write, answers):
    rows = [[answers[k % 4], k / 7, k % 2] for k in range(40)]
    assert "Coded as categories: age" in run("train", write("age,x,label", rows))
    assert run("train", "days4.csv", "--label", "sales", "--json")["features"] == ["temp"]


def test_a_frames_rows_without_a_target_are_skipped_as_a_files_are():
    frame = pd.read_csv(
        io.StringIO("a,b,label\n" + "".join(f"{k / 3},{k % 4},{'xy'[k % 2]}\n" for k in range(20)))
    )
    frame.loc[3, "label"] = None
    with pytest.warns(UserWarning, match="Rows used: 19 of 20"):
        model = smo_gui.train(frame[["a", "b"]], frame.label)
    assert model.classes.tolist() == ["x", "y"] and 3 not in model.support


def test_a_header_of_years_is_no_row(run, write):
    path = write("land,2018,2019,2020", [[f"land {k}", k % 7, k % 5, k * 1.5] for k in range(30)])
    report = run("train", path, "--label", "2020", "--json")
    assert (report["n_points"], report["features"]) == (30, ["2018", "2019"])


def test_a_last_column_of_subjects_does_not_hand_the_target_to_another(run, write):
    path = write("pitch,sex,speaker", [[k / 7, "FM"[k % 2], f"s{k % 6}"] for k in range(36)])
    assert "not evident" in run("train", path, status=2)


def test_one_odd_cell_among_amounts_is_read_or_named(run, write):
    def table(odd):
        return write(
            "price,x,label", [[odd if k == 4 else f"${k}.75", k % 3, k % 2] for k in range(9)]
        )

    assert [numbers_in(table(zero), "price")[4] for zero in ("$-", " $ -   ", "0")] == [0, 0, 0]
    for odd in ("12", "€5", "free"):
        assert f"line 6 has '{odd}'" in run("train", table(odd), status=2)
