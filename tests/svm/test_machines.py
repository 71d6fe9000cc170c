"""All five machines: against scikit-learn, from warm starts, and at each of their traps."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn import metrics, svm

import smo_gui
from smo_gui.data.dataset import Dataset
from smo_gui.data.generators import generate
from smo_gui.svm.calibration import fitted_sigmoid
from smo_gui.svm.plan import Plan
from smo_gui.svm.relay import Course
from smo_gui.svm.settings import SOLVERS, Settings
from smo_gui.svm.solve import solve_all
from smo_gui.teach.explanation import explain
from smo_gui.teach.history import History
from tests.reference import assert_kkt, gram

MACHINES = {
    "C": (svm.SVC, "pinwheel", {"C": 2.0}),
    "nu": (svm.NuSVC, "clusters", {"nu": 0.5}),
    "epsilon": (svm.SVR, "hills", {"task": "regress", "C": 2.0, "epsilon": 0.2}),
    "nu regression": (svm.NuSVR, "wave", {"task": "regress", "C": 2.0, "nu": 0.41}),
    "novelty": (svm.OneClassSVM, "cloud", {"task": "novelty", "nu": 0.21}),
}
each_machine = pytest.mark.parametrize("machine", MACHINES)
seeds = st.integers(0, 10_000)


def plan_of(machine, count=45, seed=0, **more):
    _, shape, own = MACHINES[machine]
    return Plan.of(generate(shape, count, seed=seed), Settings.of(**own | more))


def theirs(peer, X):
    if isinstance(peer, svm.SVR | svm.NuSVR):
        return peer.predict(X)
    f = peer.decision_function(X)
    return -f if f.ndim == 2 else f  # theirs is positive for the earlier class


@each_machine
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
@settings(max_examples=12)
@given(seeds, st.sampled_from([0.0, 8.0]), st.sampled_from(["fast", "platt"]))
def test_agrees_with_scikit_learn(machine, kernel, seed, offset, solver):
    kind, shape, own = MACHINES[machine]
    data = generate(shape, 45, seed=seed)
    X = data.X + offset
    # A sigmoid has one optimum only while it is nearly linear.
    gamma = {"rbf": 0.3, "poly": 0.3 / (1 + offset**2), "sigmoid": 1e-3 / (1 + offset)}.get(
        kernel, 1
    )
    shared = {"kernel": kernel, "gamma": gamma, "degree": 2, "coef0": float(kernel == "poly")}
    with warnings.catch_warnings(action="ignore", category=smo_gui.ConvergenceWarning):
        ours = smo_gui.train(X, data.y, **own, **shared, scale="none", tol=1e-7, solver=solver)
    assume(ours.status != "no margin")
    peer = kind(**{k: v for k, v in own.items() if k != "task"}, **shared, tol=1e-9)
    peer.decision_function_shape = "ovo"
    expected = theirs(peer.fit(X, data.y), X)
    found = ours.decision_function(X)
    assert ours.status == "converged"
    size = 2e-2 * (np.ptp(expected) + 1e-3)  # LIBSVM keeps K in single precision
    assert found - found.mean(axis=0) == pytest.approx(expected - expected.mean(axis=0), abs=size)
    if kernel == "rbf":
        assert found == pytest.approx(expected, abs=1e-4)


@each_machine
@pytest.mark.parametrize("solver", ["fast", "platt", "second-order", "max-violating"])
@pytest.mark.parametrize("kernel", ["rbf", "fourier"])
def test_every_rule_meets_the_kkt_conditions(machine, solver, kernel):
    solution = solve_all(plan_of(machine, 600, kernel=kernel, solver=solver))
    assert solution.status == "converged"
    assert solution.gap <= 1e-3
    assert_kkt(solution)


@each_machine
def test_more_points_than_one_working_set(machine):
    solution = solve_all(plan_of(machine, 4000 if machine in ("C", "nu") else 2000, sigma=1.0))
    assert solution.status == "converged"
    assert_kkt(solution)


def edited(plan, edit, row):
    X, y, chosen = plan.data.X.copy(), plan.data.y.copy(), plan.settings
    match edit:
        case "add":
            X, y = np.vstack([X, X[row] + 0.3]), np.append(y, y[row - 1])
        case "move":
            X[row] += 1.5
        case "retarget":
            y[row] = y[row - 1]
        case "delete":
            X, y = np.delete(X, row, axis=0), np.delete(y, row)
        case "smoother" | "sharper":
            factor = 0.8 if edit == "smoother" else 1.2
            nu = chosen.nu and min(chosen.nu / factor, 0.7)
            chosen = replace(chosen, C=chosen.C * factor, epsilon=chosen.epsilon / factor, nu=nu)
        case "sigma":
            chosen = replace(chosen, sigma=1.3 * (chosen.sigma or 2))
    return Plan.of(Dataset(X, y, plan.data.schema), chosen)


EDITS = ["add", "move", "retarget", "delete", "smoother", "sharper", "sigma"]


@each_machine
@settings(max_examples=30)
@given(
    seeds, st.sampled_from(["rbf", "poly", "linear"]), st.lists(st.sampled_from(EDITS), max_size=3)
)
def test_a_warm_start_after_any_edit_equals_a_cold_one(machine, seed, kernel, edits):
    warm = solve_all(plan := plan_of(machine, 60, seed, kernel=kernel, coef0=1.0))
    for edit in edits:
        plan = edited(plan, edit, warm.support[len(warm.support) // 2])
        warm, cold = solve_all(plan, warm), solve_all(plan)
        assert warm.status == cold.status
        if not cold.has_failed:
            assert_kkt(warm)
            expected = cold.model.decisions(plan.data.X)
            assert warm.model.decisions(plan.data.X) == pytest.approx(expected, abs=1e-5)


@each_machine
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_run_rewinds_exactly_and_its_dual_never_falls(machine, solver):
    history = History(Course(plan_of(machine, 25, solver=solver)))
    states = [history.at_step(step) for step in range(min(history.at_step(10**9).counts.steps, 80))]
    assert (np.diff([state.dual for state in states]) > -1e-12).all()
    for step in np.random.default_rng(0).permutation(len(states))[:15]:
        again = history.at_step(step)
        assert (again.counts.steps, again.dual) == (step, states[step].dual)


@each_machine
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_each_steps_formulas_hold(machine, kernel):
    plan = plan_of(machine, 30, solver="platt", kernel=kernel, sigma=2.0)
    plan = Plan.of(replace(plan.data, X=plan.data.X + 7), plan.settings)
    history = History(Course(plan))
    for number in range(1, min(history.at_step(10**9).counts.steps, 40)):
        fit = history.at_step(number).fit_of()
        step, (one, two) = explain(fit), (explain(fit).first, explain(fit).second)
        X = plan.data.X
        K = gram(X[[one.row, two.row]], X, kernel, 2.0)
        net = np.zeros(len(X))
        net[fit.problem.rows] = fit.problem.per_row(fit.beta).sum(axis=0)
        for point in (one, two):
            net[point.row] -= point.y * (point.new_alpha - point.old_alpha)
        assert [one.old_f, two.old_f] == pytest.approx(K @ net + step.old_b, abs=1e-8)
        assert step.eta == pytest.approx(
            K[0, one.row] + K[1, two.row] - 2 * K[0, two.row], abs=1e-9
        )
        if step.unclipped is not None:
            peak = two.old_alpha + two.y * (one.error - two.error) / step.eta
            assert two.new_alpha == pytest.approx(np.clip(peak, step.L, step.H))


def test_a_linear_one_class_machine_is_not_centred():
    X = np.random.default_rng(0).normal(8, 1, (100, 2))
    model, peer = (
        smo_gui.train(X, task="novelty", kernel="linear"),
        svm.OneClassSVM(kernel="linear", nu=0.1),
    )
    assert model.w == pytest.approx(peer.fit(X).coef_[0], rel=1e-3)


@pytest.mark.parametrize(("size", "offset"), [(1e3, 0), (1e-9, 0), (1, 1e9), (1e12, 1e13)])
@pytest.mark.parametrize("nu", [None, 0.5])
def test_regression_follows_the_targets_units(size, offset, nu):
    data = generate("wave", 700)
    usual, scaled = (smo_gui.train(data.X, y, nu=nu) for y in (data.y, data.y * size + offset))
    assert (scaled.predict(data.X) - offset) / size == pytest.approx(
        usual.predict(data.X), abs=0.02
    )
    assert metrics.r2_score(data.y, usual.predict(data.X)) > 0.9


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_a_tube_wider_than_the_data_predicts_b(solver):
    data = generate("wave", 50)
    model = smo_gui.train(data.X, data.y, epsilon=100, solver=solver)
    assert (model.status, len(model.support)) == ("converged", 0)
    assert model.predict(data.X) == pytest.approx((data.y.min() + data.y.max()) / 2)


@pytest.mark.parametrize("nu", [None, 0.3, 1.0])
@pytest.mark.parametrize("count", [1, 2, 30])
def test_a_constant_target_is_predicted(count, nu):
    X = np.arange(count)[:, None]
    assert smo_gui.train(X, np.full(count, 0.1), task="regress", nu=nu).predict(X) == pytest.approx(
        0.1
    )


def test_an_infeasible_nu_names_the_largest_that_works():
    X, y = generate("uniform", 60).X, np.repeat(["a", "b", "c"], [7, 20, 33])
    with pytest.raises(ValueError, match=r"“a” has too few points beside “c”.* is 0\.35\.$"):
        smo_gui.train(X, y, nu=0.351)
    assert smo_gui.train(X, y, nu=0.35).status == "converged"


@pytest.mark.parametrize("solver", ["fast", "platt"])
def test_a_nu_too_small_for_any_margin_is_said_so(solver):
    data = generate("uniform", 200)
    with pytest.warns(smo_gui.ConvergenceWarning, match="margin is 0"):
        model = smo_gui.train(data.X, data.y, "linear", nu=0.1, solver=solver)
    assert model.status == "no margin"
    assert np.abs(model.decision_function(data.X)).max() < 1e-3


@given(
    seeds,
    st.integers(1, 700),
    st.sampled_from([0.01, 0.1, 0.5, 1.0]),
    st.sampled_from([0.3, 3, 300]),
)
def test_outliers_never_exceed_nu(seed, count, nu, sigma):
    X = generate("cloud", count, seed=seed).X
    model = smo_gui.train(X, task="novelty", nu=nu, sigma=sigma, scale="none")
    assert np.count_nonzero(model.predict(X) < 0) <= nu * count + 1e-9
    assert len(model.support) >= nu * count - 1e-9


def test_a_class_with_one_row_keeps_its_place():
    data = generate("blobs", 60)
    X, y = np.vstack([data.X, [9, -9]]), np.append(np.where(data.y > 0, "c", "a"), "b")
    assert smo_gui.train(X, y, C=10).predict(X).tolist() == y.tolist()
    model = smo_gui.train(X, y, C=10, probability=True)
    p = model.predict_proba(X)
    assert (list(model.classes), p.shape, p[:, 1].argmax()) == (["a", "b", "c"], (61, 3), 60)
    assert p.sum(axis=1) == pytest.approx(1)


@given(seeds, st.integers(2, 12))
def test_probability_never_falls_as_f_rises(seed, count):
    rng = np.random.default_rng(seed)
    assert fitted_sigmoid(rng.normal(size=count), np.resize([1.0, -1.0], count))[0] > 0


def test_a_model_with_probabilities_predicts_its_most_probable_class():
    data = generate("clusters", 100, noise=1)
    X = np.random.default_rng(0).uniform(-6, 6, (3000, 2))
    voting, model = (smo_gui.train(data.X, data.y, probability=p) for p in (False, True))
    assert np.array_equal(model.predict(X), model.classes[model.predict_proba(X).argmax(axis=1)])
    assert (voting.predict(X) != model.predict(X)).any()


def test_a_tied_vote_goes_to_the_first_class():
    data = generate("clusters", 100, noise=1)
    X = np.random.default_rng(0).uniform(-6, 6, (20_000, 2))
    model = smo_gui.train(data.X, data.y, "linear", tol=1e-9)
    votes = model.class_scores(model.decision_function(X))
    is_tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    peer = svm.SVC(kernel="linear", tol=1e-9).fit(data.X, data.y)
    assert is_tied.sum() > 20
    assert np.array_equal(model.predict(X[is_tied]), peer.predict(X[is_tied]))


@pytest.mark.parametrize("far", [9_999_999, 1e9, 1e12])
@pytest.mark.parametrize("options", [{"C": 1000}, {"C": np.inf}, {"nu": 0.21}])
def test_a_far_outlier_on_its_own_side_changes_nothing(far, options):
    X = np.random.default_rng(0).normal(size=(60, 2))
    y = np.sign(X[:, 0])
    X[:, 0] += 0.3 * y
    X[0], y[0] = (10, 1), 1
    peer = svm.NuSVC(**options) if "nu" in options else svm.SVC(C=1000)
    expected = peer.set_params(kernel="linear", tol=1e-8).fit(X, y).decision_function(X[1:])
    X[0, 0] = far
    solution = solve_all(Plan.of(Dataset(X, y), Settings("linear", scale="none", **options)))
    assert solution.status == "converged" and solution.fits[0].has_boundary
    assert solution.model.machine.decision(X[1:]) == pytest.approx(expected, abs=2e-3)


def is_separable(X, y):
    rows = -y[:, None] * np.column_stack([X, np.ones(len(X))])
    return linprog([0, 0, 0], rows, -np.ones(len(X)), bounds=(None, None)).success


@given(seeds, st.integers(2, 40), st.booleans(), st.sampled_from(["fast", "platt"]))
@settings(max_examples=40)
def test_a_hard_margin_is_found_or_disproved(seed, count, on_a_grid, solver):
    data = generate("gaussians", count, seed=seed)
    data = replace(data, X=np.round(data.X / 5)) if on_a_grid else data
    solution = solve_all(Plan.of(data, Settings("linear", np.inf, solver=solver)))
    [fit] = solution.fits
    if is_separable(data.X, data.y):
        assert (fit.status, fit.margins.min()) == ("converged", pytest.approx(1))
        assert_kkt(solution)
    else:
        assert fit.status == "not separable"
        assert not is_separable(data.X[fit.conflict], data.y[fit.conflict])
