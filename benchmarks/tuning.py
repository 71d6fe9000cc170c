"""The 15 × 15 map with 5 folds, against GridSearchCV on all cores."""

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from benchmarks import shapes
from benchmarks.measure import ms, row, warm_up
from benchmarks.timing import timed
from smo_gui.data.dataset import Dataset
from smo_gui.data.splits import make_folds
from smo_gui.svm.assessment.tuning import tune
from smo_gui.svm.settings import Settings


def run():
    warm_up()
    GridSearchCV(SVC(), {"C": [1, 2]}, n_jobs=-1).fit(
        *shapes.sample(shapes.wave, 50)
    )  # its workers start
    row(
        "Data",
        "GridSearchCV, ms",
        "Ours, ms",
        "Ratio",
        "Cells that differ",
        "By at most, points",
        heading=True,
    )
    for shape in (shapes.ripple, shapes.comet, shapes.islands, shapes.marks):
        compare(shape, 1000)
    compare(shapes.clumps(30), 3000)
    for shape in (shapes.wave, shapes.comet, shapes.islands):
        data = Dataset(*shapes.sample(shape, 20_000))
        row(
            f"{shape.__name__}, 20,000",
            "",
            ms(timed(lambda data=data: list(tune(data, Settings())))[0]),
        )


def compare(shape, count):
    X, y = shapes.sample(shape, count)
    ours, tuning = timed(lambda: list(tune(Dataset(X, y), Settings()))[-1], budget=2)
    grid = {"C": tuning.values, "gamma": tuning.sigmas**-2}
    folds = [tuple(map(np.flatnonzero, fold)) for fold in make_folds(Dataset(X, y), 5, 0)]
    search = GridSearchCV(SVC(cache_size=1000), grid, cv=folds, n_jobs=-1, refit=False)
    theirs, _ = timed(lambda: search.fit(X, y))
    scores = search.cv_results_["mean_test_score"].reshape(15, 15).T
    differences = np.rint(count * np.abs(scores - tuning.scores))
    assert differences.mean() < count / 2000
    row(
        f"{shape.__name__}, {count:,} × {X.shape[1]}",
        ms(theirs),
        ms(ours),
        f"{theirs / ours:.1f}",
        np.count_nonzero(differences),
        int(differences.max()),
    )
