"""A group's rows stay together, and a series is tested on later rows, in every kind of split."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import TimeSeriesSplit
from sklearn.svm import SVR

import smo_gui
from smo_gui.data.dataset import Dataset, Schema, Split
from smo_gui.data.splits import hold_out, make_folds

PATIENTS = "repeated_patients.csv"
MONTHS = [date(2010 + k // 12, k % 12 + 1, 1) for k in range(120)]


def series(spell=str):
    rng = np.random.default_rng(0)
    level = np.arange(120) + rng.normal(size=120)
    sales = 50 * level + 40 * rng.normal(size=120)
    return [
        [spell(m), x, y] for m, x, y in zip(MONTHS, level.round(2), sales.round(1), strict=True)
    ]


@given(st.lists(st.integers(0, 30), min_size=40, max_size=90), st.integers(0, 99))
def test_no_group_is_on_both_sides_and_no_test_row_is_earlier(keys, seed):
    keys = np.array([*range(6), *keys], float)
    y = np.where(np.random.default_rng(seed).permutation(len(keys)) % 3, 1.0, -1.0)
    for kind in ("group", "time"):
        data = Dataset(keys[:, None], y, Schema(split=Split(kind, "key")), split_keys=keys)
        held, folds = hold_out(data, 0.3, seed), make_folds(data, 5, seed)
        for training, test in [(~held, held), *folds]:
            assert training.any() and test.any()
            assert not {*keys[training]} & {*keys[test]}
            assert kind == "group" or keys[training].max() < keys[test].min()
        times_tested = sum(fold.test.astype(int) for fold in folds)
        assert (times_tested == (1 if kind == "group" else ~folds[0].training)).all()


def test_random_labels_of_patients_score_no_better_than_chance(run):
    report = run("train", PATIENTS, "--folds", 5, "--json")
    assert (report["split"], report["features"]) == ("group", list("abcde"))
    assert report["cv_accuracy"] < 0.62
    leaking = run("train", PATIENTS, "--folds", 5, "--group", "none", "--json")
    assert (leaking["split"], leaking["cv_accuracy"] > 0.8) == ("random", True)
    text = run("train", PATIENTS, "--hold-out", 0.3)
    assert "same “patient_id” stay together, because it is an ID that repeats" in text
    tuned = run("tune", PATIENTS, "--json")
    assert (tuned["split"], tuned["accuracy"] < 0.72) == ("group", True)


def test_probabilities_are_calibrated_on_other_patients():
    table = pd.read_csv(PATIENTS)
    X, y = table.drop(columns="label"), table.label

    def confidence(X, **options):
        model = smo_gui.train(X, y, probability=True, **options)
        return model.predict_proba(X).max(axis=1).mean()

    by_name = confidence(X)
    assert by_name < 0.65 < 0.8 < confidence(X.iloc[:, 1:])
    assert confidence(X.iloc[:, 1:].to_numpy(), group=table.patient_id) == pytest.approx(by_name)
    assert "patient_id" in smo_gui.tune(X, y, "linear").split


@pytest.mark.parametrize(
    "name",
    [
        "Subject",
        "patient",
        "PatientID",
        "subject_no",
        "id",
        "distid",
        "Patient Name",
        "MRN",
        "Name",
        "患者",
    ],
)
@pytest.mark.parametrize("spell", ["{}", "P-{:03}"])
def test_an_id_is_found_by_its_usual_names(run, write, name, spell):
    rows = pd.read_csv(PATIENTS).to_numpy().tolist()
    path = write(f"a,{name},b,label", [[r[1], spell.format(r[0]), r[2], r[-1]] for r in rows])
    report = run("train", path, "--json")
    assert (report["split"], report["features"]) == ("group", ["a", "b"])


def test_the_codes_of_many_schools_are_ids(run, write):
    rows = [[1000 + 37 * r[0], *r[1:]] for r in pd.read_csv(PATIENTS).to_numpy().tolist()]
    assert run("train", write("School,a,b,c,d,e,label", rows), "--json")["split"] == "group"


def test_runs_under_an_unknown_name_get_advice_and_can_be_grouped(run, write):
    path = write("tank,a,b,c,d,e,label", pd.read_csv(PATIENTS).to_numpy().tolist())
    assert "runs with the same 'tank'" in run("train", path)
    assert run("train", path, "--group", "tank", "--json")["features"] == list("abcde")


def test_a_series_is_scored_as_by_forward_splits(run, write):
    rows = series()
    settings = ("-C", 1000, "--epsilon", 50, "--sigma", 30)
    report = run("train", write("month,level,target", rows), *settings, "--folds", 5, "--json")
    X, y = np.array([row[1:2] for row in rows]), np.array([row[2] for row in rows])
    theirs = SVR(C=report["C"], epsilon=report["epsilon"], gamma=report["sigma"] ** -2)
    parts = [theirs.fit(X[a], y[a]).predict(X[b]) for a, b in TimeSeriesSplit(5).split(X)]
    predicted, truth = np.concatenate(parts), y[20:]
    assert report["split"] == "time"
    assert report["cv_rmse"] == pytest.approx(np.mean((predicted - truth) ** 2) ** 0.5, rel=0.01)
    assert report["cv_mae"] == pytest.approx(mean_absolute_error(truth, predicted), rel=0.01)
    assert report["cv_r2"] == pytest.approx(r2_score(truth, predicted), abs=0.01)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%y", "%b %Y", "%b-%y", "%Y %b", "%d %B %Y", "%YM%m",
     "%Y-%m-%dT09:30:00Z", "%Y年%m月", "%Y%m%d", "%G W%V", "%a %d %b %Y"],
)  # fmt: skip
@pytest.mark.parametrize("way", [1, -1])
def test_dates_are_read_as_people_write_them(run, write, form, way):
    def score(rows):
        path = write("date,level,target", rows)
        return run("train", path, "--hold-out", 0.25, "--json")["test_rmse"]

    assert score(series(lambda day: day.strftime(form))[::way]) == pytest.approx(
        score(series()), rel=0.01
    )


def test_no_default_of_a_fold_comes_from_its_test_rows(run, write):
    rows = series()
    report = run("train", write("month,level,target", rows), "--folds", 5, "--json")
    X, y = np.array([row[1:2] for row in rows]), np.array([row[2] for row in rows])
    parts = [smo_gui.train(X[a], y[a]).predict(X[b]) for a, b in TimeSeriesSplit(5).split(X)]
    assert report["cv_mae"] == pytest.approx(mean_absolute_error(y[20:], np.concatenate(parts)))


def test_a_shuffled_series_is_split_by_time_on_request(run, write):
    rows = np.random.default_rng(0).permutation(np.array(series(), object)).tolist()
    path = write("when,level,target", rows)
    unasked = run("train", path, "--json")
    assert unasked["split"] == "random" and "'when' holds dates" in " ".join(unasked["notes"])
    asked = run("train", path, "--time", "when", "--folds", 5, "--json")
    in_order = run("train", write("when,level,target", series(), "o"), "--folds", 5, "--json")
    assert asked["cv_rmse"] == pytest.approx(in_order["cv_rmse"], rel=0.01)


@pytest.mark.parametrize(
    ("header", "spell", "split"),
    [
        ("country,year", "land {}", "time"),
        ("country,iyear", "land {}", "time"),
        ("firm,year", "{}", "group"),
    ],
)
def test_a_panel_is_never_split_at_random(run, write, header, spell, split):
    rows = [[spell.format(c), 1990 + t, c + t / 7] for c in range(1, 7) for t in range(12)]
    assert run("train", write(f"{header},target", rows), "--json")["split"] == split


def test_impossible_splits_name_their_cause(run, write):
    days = [date(2024, 1, 1) + timedelta(k % 12) + timedelta(31 * (k % 5 == 0)) for k in range(40)]
    rows = [[day.strftime("%d/%m/%Y"), k % 3, "ab"[k % 2], k / 7] for k, day in enumerate(days)]
    rows = [row for row in rows if int(row[0][:2]) <= 12]
    path = write("when,site,word,target", rows)
    assert "day or the month first" in run("train", path, "--time", "when", status=2)
    assert "neither a date nor a number" in run("train", path, "--time", "word", status=2)
    assert "not by both" in run("train", path, "--time", "site", "--group", "word", status=2)
    few = run("train", path, "--group", "site", "--folds", 5, status=2)
    assert "needs 5 different values of “site”, and there are 3" in few


def test_a_class_that_comes_late_in_time_is_missed_and_not_skipped(run, write):
    rows = [[month, k % 7, k % 5, "new" if k >= 100 else "old"] for k, month in enumerate(MONTHS)]
    path = write("month,a,b,label", rows)
    assert run("train", path, "--folds", 5, "--probability", "--json")["cv_recall"] == [0, 1]
    assert run("tune", path, "--kernel", "linear", "--json")["accuracy"] == pytest.approx(0.8)


def test_a_row_counter_is_no_feature_wherever_it_stands(run, write):
    report = run("train", "counter_second_column.csv", "--folds", 5, "--json")
    assert report["features"] == ["site", "x", "z"]
    assert report["cv_accuracy"] < 0.65
    shuffled = pd.read_csv("counter_second_column.csv").sample(90, random_state=0)
    path = write("x,z,case,label", shuffled[["x", "z", "case", "label"]].to_numpy().tolist())
    assert "case (a row counter)" in run("train", path)
    by_age = write("age,x,target", [[k, k % 7, k**0.5] for k in range(1, 40)])
    assert run("train", by_age, "--json")["features"] == ["age", "x"]
    only = write("step,target", [[k, k**0.5] for k in range(1, 40)])
    assert run("train", only, "--json")["features"] == ["step"]


def test_the_report_leads_with_unseen_rows_or_says_that_it_cannot(run):
    assert run("train", "pure_noise.csv").startswith("Training accuracy 100.0%")
    text = run("train", "pure_noise.csv", "--folds", 5)
    accuracy = run("train", "pure_noise.csv", "--folds", 5, "--json")["cv_accuracy"]
    assert text.startswith(f"Accuracy {accuracy:.1%}. Cross-validated in 5 folds.")
    assert "not clearly better than the baseline" in text


@pytest.mark.parametrize(
    "spell",
    [lambda k, first: k if first else "", lambda k, _: 1 + k / 100, lambda k, _: k % 8],
    ids=["merged cells", "fractions", "eight"],
)
def test_ids_that_are_written_oddly_still_make_groups(run, write, spell):
    table = pd.read_csv(PATIENTS)
    firsts = ~table.patient_id.duplicated()
    rows = [[spell(r[0], f), *r[1:]] for r, f in zip(table.to_numpy(), firsts, strict=True)]
    name = "id" if rows[-1][0] in range(8) else "patient"
    report = run("train", write(f"{name},a,b,c,d,e,label", rows), "--folds", 5, "--json")
    assert (report["split"], report["cv_accuracy"] < 0.65) == ("group", True)


def test_a_pandas_index_says_how_to_split():
    patients = pd.read_csv(PATIENTS, index_col="patient_id")
    found = smo_gui.tune(patients.drop(columns="label"), patients.label, "linear")
    assert "patient_id" in found.split and found.best.schema.features == tuple("abcde")
    months = pd.DataFrame([row[1:] for row in series()], pd.DatetimeIndex(MONTHS), ["x", "y"])
    for frame in (months, months.to_period("M")):
        assert "later rows" in smo_gui.tune(frame[["x"]], frame.y, "linear").split


@pytest.mark.parametrize(
    "spell", [lambda k: f"01/01/{(1950 + k) % 100:02}", lambda k: f"{k // 60:02}:{k % 60:02}:00"]
)
def test_short_years_and_times_of_day_keep_their_order(run, write, spell):
    def score(spell):
        rows = [[spell(k), *row[1:]] for k, row in enumerate(series()[:75])]
        return run("train", write("when,level,target", rows), "--hold-out", 0.2, "--json")

    assert score(spell)["test_rmse"] == score(lambda k: f"{1950 + k}-01-01")["test_rmse"]


def test_a_few_rising_years_get_advice(run, write):
    rows = [[2020 + k // 24, *row[1:]] for k, row in enumerate(series())]
    assert "'year' holds dates" in run("train", write("year,level,target", rows))


def test_a_test_file_of_the_same_patients_is_named_as_such(run, write):
    rows, header = pd.read_csv(PATIENTS).to_numpy().tolist(), "patient,a,b,c,d,e,label"
    same = write(header, rows[::2]), "--test", write(header, rows[1::2], "same")
    assert "120 of its rows have a 'patient' that is also in" in run("train", *same)
    others = write(header, rows[:120]), "--test", write(header, rows[120:], "others")
    assert "also in" not in run("train", *others)


def test_a_hold_out_by_time_that_parts_the_classes_says_so(run, write):
    rows = [[month, k % 7, "late" if k >= 80 else "early"] for k, month in enumerate(MONTHS)]
    path = write("month,a,label", rows)
    assert "earlier rows are all of one class" in run("train", path, "--hold-out", 0.4, status=2)
    assert "all of one class, so the score says little" in run("train", path, "--hold-out", 0.2)


def test_the_households_are_the_groups_and_not_their_visits_or_years(run, write):
    rows = [[k % 12, 100 + k // 12, 1990 + k % 12, k % 7, k / 9] for k in range(480)]
    path = write("visit_id,data.hid,yearID,x,target", rows)
    assert "same “data.hid” stay together" in run("train", path, "--hold-out", 0.2)
    assert run("train", path, "--json")["features"] == ["yearID", "x"]


def test_shuffled_rows_of_one_person_get_advice(run, write):
    people = np.random.default_rng(0).permutation(200) % 40
    rows = [[p, p % 2, p % 3, p % 5, k % 7, k % 2] for k, p in enumerate(people)]
    assert "same 'prof' agree" in run("train", write("prof,sex,rank,site,x,label", rows))
