"""The five estimators, beside scikit-learn's own."""

import pickle
import warnings

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from smo_gui import estimators

each_name = pytest.mark.parametrize("name", ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"])
X, y = load_iris(return_X_y=True)
X = X + np.random.default_rng(0).normal(0, 0.2, X.shape)


def failed_checks(estimator):
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(estimator, on_fail=None)
    return {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"}


@each_name
def test_it_fails_no_check_that_theirs_passes(name):
    theirs, ours = (failed_checks(getattr(module, name)()) for module in (svm, estimators))
    assert {check: error for check, error in ours.items() if check not in theirs} == {}


@each_name
def test_the_parameters_are_theirs(name):
    theirs, ours = (getattr(module, name)().get_params() for module in (svm, estimators))
    assert ours == theirs


@each_name
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("rows", [slice(None), slice(50, None)])
def test_a_weighted_fit_has_their_attributes_and_answers(name, kernel, rows):
    options = {"kernel": kernel, "tol": 1e-8} | (
        {"class_weight": {1: 2.5}} if name == "SVC" else {}
    )
    weights = np.random.default_rng(1).uniform(0.5, 2, 150)[rows]
    theirs, ours = (
        getattr(m, name)(**options).fit(X[rows], y[rows], weights) for m in (svm, estimators)
    )
    ours = pickle.loads(pickle.dumps(ours))
    assert np.array_equal(ours.support_, theirs.support_)
    assert np.array_equal(ours.n_support_, theirs.n_support_)
    for attribute in ("dual_coef_", "intercept_", *["coef_"] * (kernel == "linear")):
        assert getattr(ours, attribute) == pytest.approx(
            getattr(theirs, attribute), abs=5e-3, rel=1e-3
        )
    answer = "predict" if "SVR" in name else "decision_function"
    assert getattr(ours, answer)(X) == pytest.approx(getattr(theirs, answer)(X), abs=2e-3)


def test_a_pipeline_is_searched_on_two_cores():
    labels, grid = np.array(["a", "b", "c"])[y], {"svc__C": [0.01, 10]}
    theirs, ours = (
        GridSearchCV(make_pipeline(StandardScaler(), module.SVC()), grid, n_jobs=2).fit(X, labels)
        for module in (svm, estimators)
    )
    assert (ours.best_params_, ours.best_score_) == (
        theirs.best_params_,
        pytest.approx(theirs.best_score_),
    )


def test_probabilities_come_on_request():
    assert not hasattr(estimators.SVC(), "predict_proba")
    fitted = estimators.SVC(probability=True, random_state=0).fit(X, y)
    assert (fitted.predict_proba(X).argmax(axis=1) == fitted.predict(X)).mean() > 0.95
    assert np.array_equal(fitted.predict(X), svm.SVC().fit(X, y).predict(X))
