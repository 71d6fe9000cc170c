"""The window gives the answers of the command line and the API, and says where they come from."""

import csv
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QComboBox

import smo_gui
from smo_gui.data.targets import Target
from tests.ui.user import wait_until

FILES = Path(__file__).parents[1] / "faults" / "files"


def assessed(user):
    tab = user.tab("result")
    wait_until(lambda: tab.appraisal.validation)
    user.settle()
    return tab


def open_with_target(user, name, target):
    def choose(dialog):
        if target is None:
            user.choose(dialog.task, Target.NONE)
        else:
            user.choose(dialog.class_column, dialog.found.table.find(target))

    user.dialog_steps.append(choose)
    user.open(FILES / name)
    if user.dialog_steps:  # A plain table opens with no dialog.
        user.dialog_steps.clear()


@pytest.mark.parametrize("share", [0.0, 0.3])
@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("skewed_pay.csv", "pay"),
        ("wild_target.csv", "target"),
        ("none_category.csv", "target"),
        ("mix.csv", "strength"),
        ("days4.csv", "sales"),
        ("repeated_patients.csv", "label"),
        ("counter_second_column.csv", "label"),
        ("pct.csv", "label"),
        ("two_gaps.csv", "label"),
        ("wild_row.csv", None),
        ("normal.csv", None),
    ],
)
def test_the_three_interfaces_give_one_model(user, run, tmp_path, name, target, share):
    open_with_target(user, name, target)
    user.choose(user.window.data_panel.test, share)
    user.settle()
    in_window, points = user.session.solution.model, user.document.points

    options = ["--label", target] if target else ["--task", "novelty"]
    run("train", FILES / name, *options, "--hold-out", share, "--model", tmp_path / "m.json")
    from_command = smo_gui.load_model(tmp_path / "m.json")

    frame = pd.read_csv(FILES / name, keep_default_na=False, na_values=[""])
    frame = frame.dropna().iloc[points.training_rows]
    with warnings.catch_warnings(action="ignore"):  # It names the columns that it leaves out.
        if target:
            from_api = smo_gui.train(frame.drop(columns=target), frame[target])
        else:
            from_api = smo_gui.train(frame, task="novelty")

    f = in_window.decisions(points.all.X)
    for other in (from_command, from_api):
        assert other.settings.quick == in_window.settings.quick
        assert other.schema.features == in_window.schema.features
        assert other.decisions(points.all.X) == pytest.approx(f, abs=0.01 * f.std())


def test_noise_is_scored_and_ranked_by_folds_and_is_no_success(user, run):
    user.open(FILES / "pure_noise.csv")
    tab, style = assessed(user), user.window.work.theme.style
    report = run("train", FILES / "pure_noise.csv", "--folds", 5, "--json")
    assert f"Accuracy {report['cv_accuracy']:.1%}" in tab.headline.accuracy.text()
    assert style.good not in tab.headline.accuracy.text()
    assert tab.headline.figures.values["recall 0"] == f"{report['cv_recall'][0]:.1%}"
    assert "not clearly better" in tab.headline.basis.text()
    assert (tab.appraisal.ranking.values < 0).any()  # On the training rows none could be.


def test_drawn_points_have_a_training_accuracy_until_some_are_held_out(user):
    tab, style = user.tab("result"), user.window.work.theme.style
    assert "Training accuracy" in tab.headline.accuracy.text()
    assert style.good not in tab.headline.accuracy.text()
    user.choose(user.window.data_panel.test, 0.3)
    user.settle()
    assert "Training" not in tab.headline.accuracy.text()
    assert style.good in tab.headline.accuracy.text()


def test_regression_leads_with_its_folds(user, run):
    open_with_target(user, "mix.csv", "strength")
    report = run("train", FILES / "mix.csv", "--label", "strength", "--folds", 5, "--json")
    values = assessed(user).headline.figures.values
    assert float(values["mae"]) == pytest.approx(report["cv_mae"], rel=1e-3)
    assert float(values["r2"].replace("−", "-")) == pytest.approx(report["cv_r2"], rel=1e-2)


def test_the_split_is_named_saved_and_can_be_changed(user, run, tmp_path):
    user.open(FILES / "repeated_patients.csv")
    tab = assessed(user)
    assert "same “patient_id” stay together" in tab.headline.basis.text()
    by_group = tab.appraisal.validation.pooled.accuracy
    user.do("save", tmp_path / "p.smo")
    user.settle()
    assert run("train", tmp_path / "p.smo", "--folds", 5, "--json")["cv_accuracy"] == by_group

    user.dialog_steps.append(lambda dialog: user.choose(dialog.split, "random"))
    user.window.data_panel.columns.click()
    user.settle()
    tab = assessed(user)
    assert "at random" in tab.headline.basis.text()
    assert by_group < 0.62 < 0.8 < tab.appraisal.validation.pooled.accuracy


def test_a_column_that_becomes_the_groups_is_no_feature_until_it_stops_being_them(user):
    def choose(dialog):
        def features():
            return dialog.found.extraction.dataset.schema.features

        user.choose(dialog.split, "group")
        assert not dialog.can_accept
        user.choose(dialog.split_column, "site")
        assert features() == ("x", "z")
        user.choose(dialog.split, "random")
        assert features() == ("site", "x", "z")

    user.dialog_steps.append(choose)
    user.open(FILES / "counter_second_column.csv")
    assert user.points.schema.categories == (("A", "B"), None, None)


def test_the_dialog_suggests_a_target_and_waits(user):
    def accept_the_suggestion(dialog):
        assert (dialog.can_accept, dialog.suggestion.text()) == (False, "Predict “strength”")
        dialog.suggestion.click()
        assert dialog.can_accept and not dialog.suggestion.isVisible()

    user.dialog_steps.append(accept_the_suggestion)
    user.open(FILES / "mix.csv")
    assert (user.points.schema.features, user.document.project.settings.task) == (
        ("cement", "water", "days"),
        "regress",
    )


def test_the_user_picks_a_matlab_files_variables(user):
    def pick(index):
        return lambda dialog: dialog.findChild(QComboBox).setCurrentIndex(index)

    user.dialog_steps.append(pick(0))
    user.open(FILES / "two.mat")
    user.dialog_steps.append(pick(1))
    user.do("test", FILES / "two.mat")
    user.settle()
    assert (len(user.document.points.training), len(user.document.points.test)) == (40, 10)


@pytest.mark.parametrize(("answer", "unanswered"), [("Fill them", 0), ("Skip those rows", 2)])
def test_predict_offers_to_fill_gaps(user, tmp_path, answer, unanswered):
    user.open(FILES / "two_gaps.csv")
    user.answers.append(answer)
    user.files.extend([FILES / "two_gaps.csv", tmp_path / "out.csv"])
    user.do("predict")
    user.settle()
    with (tmp_path / "out.csv").open() as file:
        assert [row["predicted"] for row in csv.DictReader(file)].count("NA") == unanswered


@pytest.mark.parametrize("classes", [("0.5", "1.5"), ("01", "02"), ("01", "02", "07")])
def test_classes_return_as_they_were_after_regression(user, tmp_path, classes):
    X = np.random.default_rng(0).normal(size=(30, 2))
    rows = [f"{a},{b},{classes[k % len(classes)]}" for k, (a, b) in enumerate(X)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,label", *rows]))
    user.open(tmp_path / "t.csv")
    before = user.points
    user.choose(user.window.task_panel.task, "regress")
    user.do("save", tmp_path / "t.smo")
    user.settle()
    user.open(tmp_path / "t.smo")
    user.choose(user.window.task_panel.task, "classify")
    assert (user.points.schema, user.points.y.tolist()) == (before.schema, before.y.tolist())
