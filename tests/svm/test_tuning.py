from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.data.progress import Cancelled
from smo_gui.svm.assessment.tuning import tune
from smo_gui.svm.settings import Settings
from smo_gui.svm.tasks.class_scores import ClassScores
from smo_gui.svm.tasks.scores import Answers
from tests.reference import fold_numbers

MOONS = generate("moons", 90, 0.7)
STRETCHED = Dataset(MOONS.X * [1, 500], MOONS.y)


def test_scores_match_a_grid_search_that_scales_inside_each_fold():
    *_, ours = tune(STRETCHED, Settings(scale="standard"), folds=3)
    grid = {"svc__C": ours.values[4::3], "svc__gamma": ours.sigmas[::2] ** -2.0}
    folds = PredefinedSplit(fold_numbers(STRETCHED.y, 3, 0))
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=folds)
    theirs = search.fit(STRETCHED.X, STRETCHED.y).cv_results_["mean_test_score"].reshape(4, 8).T
    differing_points = np.abs(ours.scores[::2, 4::3] - theirs) * 90
    assert differing_points.max() < 1.5
    assert differing_points.sum() < 2.5


def test_the_map_fills_in_coarse_first_and_prefers_the_smoother_tie():
    maps = list(tune(MOONS, Settings(), folds=3))
    assert list(np.flatnonzero(~np.isnan(maps[2].scores[:, 0]))) == [3, 7, 11]
    assert not np.isnan(maps[0].filled).any()
    tied = np.zeros((15, 15))
    tied[[2, 9, 9], [0, 8, 5]] = 1
    assert replace(maps[-1], scores=tied).best == (9, 5)


def test_linear_gives_a_curve_centred_on_the_datas_scale():
    (small,), (large,) = (
        tune(Dataset(MOONS.X * k, MOONS.y), Settings("linear")) for k in (1, 1000)
    )
    assert small.scores.shape == (1, 15)
    assert large.values * 1e6 == pytest.approx(small.values)
    assert large.scores == pytest.approx(small.scores, abs=0.012)


def test_tuning_can_be_cancelled():
    seen = []

    def progress(done):
        seen.append(done)
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(tune(MOONS, Settings(), progress=progress))
    assert max(seen) < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_scores_match_scikit_learn_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = rng.choice([-1.0, 1.0], 200)
    f = np.round(y + 2 * rng.normal(size=200))
    scores = ClassScores(
        Dataset(np.zeros((200, 1)), y),
        Answers(np.where(f > 0, 1.0, -1.0), np.column_stack([f, f]), np.column_stack([-f, f])),
    )
    assert scores.auc == pytest.approx(metrics.roc_auc_score(y, f))
    expected = metrics.confusion_matrix(y, np.where(f > 0, 1, -1))
    assert np.array_equal(scores.confusion, expected)
