"""The five machines as scikit-learn estimators, with its parameter names and conventions.

`shrinking`, `cache_size` and `verbose` are taken, so that these can stand in for its own, but
have no effect. The trained `smo_gui.Model` is `model_`.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import check_array, check_random_state, compute_class_weight
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("smo_gui.estimators needs the extra 'sklearn': smo-gui[sklearn]") from error

from smo_gui.api import trained
from smo_gui.data.dataset import Floats
from smo_gui.formats.arrays.training import DataOptions, as_dataset
from smo_gui.svm import combining
from smo_gui.svm.plan import Plan
from smo_gui.svm.settings import Settings, sigma_from_gamma
from smo_gui.svm.solve import solve_all
from smo_gui.svm.tasks import TASKS


# A dataclass writes the __init__ that scikit-learn reads an estimator's parameters from.
@dataclass(kw_only=True, repr=False, eq=False)
class _Estimator(BaseEstimator):
    kernel: str = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    max_iter: int = -1
    shrinking: bool = True
    cache_size: float = 200
    verbose: bool = False

    _task: ClassVar[str]

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        if self._task == "novelty":
            X, y = validate_data(self, X, accept_sparse="csr", dtype=np.float64), None
        else:
            X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        weights = _checked_weights(sample_weight, X.shape[0])
        y, weights = self._targets(y, weights)
        if not (kept := weights > 0).any():
            raise ValueError("Every sample has a weight of zero.")
        data, _, _ = as_dataset(
            X[kept], None if y is None else y[kept], TASKS[self._task].target, DataOptions()
        )
        data = replace(data, weights=None if (weights == 1).all() else weights[kept])
        solution = solve_all(Plan.of(data, self._settings(data.X)))
        self.model_ = model = trained(solution, kept, ConvergenceWarning)
        self.support_, self.support_vectors_ = model.support, model.vectors
        self.dual_coef_, self.intercept_ = np.atleast_2d(model.dual_coef), np.atleast_1d(model.b)
        self.n_support_ = np.array([len(model.support)])
        self.n_iter_: Any = max(solution.counts.iterations, 1)
        self.fit_status_, self.shape_fit_ = int(model.status != "converged"), X.shape
        self._finish()
        return self

    @property
    def coef_(self) -> Floats:
        if self.model_.w is None:
            raise AttributeError("coef_ is only available with the linear kernel")
        return np.atleast_2d(self.model_.w) * (-1 if len(self.model_.members) > 1 else 1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _targets(self, y: Any, weights: Floats) -> tuple[Any, Floats]:
        return None if y is None else y.astype(float), weights

    def _finish(self) -> None:
        pass

    def _has_probabilities(self) -> bool:
        return False

    def _settings(self, X: Floats) -> Settings:
        given = self.get_params()
        gammas = {"scale": 1 / (X.shape[1] * X.var()) if X.var() else 1.0, "auto": 1 / X.shape[1]}
        shared = ("kernel", "degree", "coef0", "tol", "C", "nu", "epsilon")
        is_random = self._has_probabilities()
        return Settings.of(
            **{name: given[name] for name in shared if name in given},
            sigma=sigma_from_gamma(gammas.get(given["gamma"], given["gamma"])),
            task=self._task,
            probability=is_random,
            max_iter=None if self.max_iter == -1 else self.max_iter,
            seed=int(check_random_state(given["random_state"]).randint(2**31)) if is_random else 0,
        )

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)


def _checked_weights(weights: Any, count: int) -> Floats:
    if weights is None or np.isscalar(weights):
        return np.full(count, 1.0 if weights is None else weights)
    weights = check_array(weights, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, not ({count},).")
    return weights


@dataclass(kw_only=True, repr=False, eq=False)
class _Classifier(ClassifierMixin, _Estimator):
    probability: bool | str = "deprecated"  # This is how scikit-learn spells its default, off.
    class_weight: dict | str | None = None
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    random_state: Any = None

    _task = "classify"

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        if self.break_ties and len(self.classes_) > 2:
            return self.classes_[self._against_the_rest(rows).argmax(axis=1)]
        # As in LIBSVM, the vote decides even with probabilities, and f = 0 is for the later class.
        votes = combining.votes(self._decisions(rows), len(self.model_.schema.classes), True)
        return self.classes_[self._for_all_classes(votes, -1.0).argmax(axis=1)]

    def decision_function(self, X: Any) -> Floats:
        rows = self._rows(X)
        if len(self.classes_) == 2:
            return self.model_.decision_function(rows)
        if self.decision_function_shape == "ovo":  # positive for the earlier class
            return -self.model_.decision_function(rows)
        return self._against_the_rest(rows)

    def _has_probabilities(self) -> bool:
        if isinstance(self.probability, str) and self.probability != "deprecated":
            raise ValueError(f"probability must be True or False, not {self.probability!r}.")
        return self.probability != "deprecated" and bool(self.probability)

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self._for_all_classes(self.model_.predict_proba(rows), 0.0)

    @available_if(_has_probabilities)
    def predict_log_proba(self, X: Any) -> Floats:
        return np.log(self.predict_proba(X))

    def _targets(self, y: Any, weights: Floats) -> tuple[Any, Floats]:
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if (count := len(np.unique(numbers[weights > 0]))) == 1:
            raise ValueError(f"The number of classes has to be greater than one; got {count} class")
        self.class_weight_ = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        return numbers, weights * self.class_weight_[numbers]

    def _finish(self) -> None:
        """The vectors go by class, and each has a coefficient against every other class."""
        model = self.model_
        sign = -1.0 if len(model.members) > 1 else 1.0
        table, owners = model.coefficients_by_class()
        order = np.argsort(owners, kind="stable")
        self.support_, self.support_vectors_ = model.support[order], model.vectors[order]
        self.dual_coef_, self.intercept_ = sign * table[order].T, sign * self.intercept_
        self.n_support_ = np.bincount(owners)
        self.n_iter_ = np.full(len(model.members), self.n_iter_)

    def _decisions(self, rows: Any) -> Floats:
        return self.model_.decision_function(rows).reshape(rows.shape[0], -1)

    def _against_the_rest(self, rows: Any) -> Floats:
        count = len(self.model_.schema.classes)
        return self._for_all_classes(combining.one_against_rest(self._decisions(rows), count), -1.0)

    def _for_all_classes(self, columns: Floats, absent: float) -> Floats:
        """Weights of zero may have kept a class out of training."""
        whole = np.full((len(columns), len(self.classes_)), absent)
        whole[:, self.model_.classes] = columns
        return whole


@dataclass(kw_only=True, repr=False, eq=False)
class SVC(_Classifier):
    """Classification with C."""

    C: float = 1.0


@dataclass(kw_only=True, repr=False, eq=False)
class NuSVC(_Classifier):
    """Classification with ν."""

    nu: float = 0.5


@dataclass(kw_only=True, repr=False, eq=False)
class _Regressor(RegressorMixin, _Estimator):
    C: float = 1.0

    _task = "regress"

    def predict(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.model_.predict(rows)


@dataclass(kw_only=True, repr=False, eq=False)
class SVR(_Regressor):
    """Regression with a tube of half-width ε."""

    epsilon: float = 0.1


@dataclass(kw_only=True, repr=False, eq=False)
class NuSVR(_Regressor):
    """Regression that finds its own ε."""

    nu: float = 0.5


@dataclass(kw_only=True, repr=False, eq=False)
class OneClassSVM(OutlierMixin, _Estimator):
    """Novelty detection."""

    nu: float = 0.5

    _task = "novelty"

    def decision_function(self, X: Any) -> Floats:
        rows = self._rows(X)
        return self.model_.decision_function(rows)

    def score_samples(self, X: Any) -> Floats:
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> np.ndarray:
        rows = self._rows(X)
        return self.model_.predict(rows)

    def _finish(self) -> None:
        self.offset_ = -self.intercept_
