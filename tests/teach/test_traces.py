"""Traces of real solvers: each bug is named at its step, and no right solver is faulted."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smo_gui.data.errors import InputError
from smo_gui.data.generators import generate
from smo_gui.formats import traces
from smo_gui.formats.points import write_points
from smo_gui.formats.traces import parse_trace
from smo_gui.svm.problem import Problem
from smo_gui.svm.settings import Settings
from smo_gui.teach.traces.review import review
from tests.teach.students import BUGS, STILL_BUGS, cs229, keerthi, kernel_matrix, platt

FIRST = 1000 * int(os.environ.get("SMO_GUI_TEST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("SMO_GUI_TEST_TRACES", 6)))


def case(seed, needs_sigma=False):
    """The arguments of a student's solver, how it prints, and the same problem for us."""
    rng = np.random.default_rng(seed)
    data = generate(
        rng.choice(["moons", "gaussians", "circles", "blobs"]), int(rng.integers(20, 70)), seed=seed
    )
    sigma = float(data.X.std() * rng.uniform(0.7, 2)) if needs_sigma or seed % 2 else None
    C, form = (
        float(rng.choice([0.6, 1, 5, 50])),
        rng.choice(["{}", "{}", "{:.6f}", "{:.6g}", "{:.4f}"]),
    )
    problem = Problem.of(data, Settings("rbf" if sigma else "linear", C, sigma))
    return (data.X, data.y, C, sigma, seed), str(form), problem


def reviewed(text, problem, first=0):
    return review(problem, parse_trace(text, "trace", len(problem), first))


def test_at_least_95_percent_of_the_bugs_are_named():
    missed, tried = [], 0
    for bug, name in BUGS.items():
        for seed in SEEDS:
            arguments, form, problem = case(seed, "sigma" in bug)
            found = reviewed(cs229(*arguments, bug, form, most=300), problem)
            tried += 1
            if not (found.wrong_step and name in found.hints and len(found.hints) <= 2):
                missed.append((bug, seed, form, found.wrong_step, list(found.hints)))
    print(f"named {tried - len(missed)} of {tried}", *missed, sep="\n")
    assert len(missed) <= 0.05 * tried


@pytest.mark.parametrize("seed", SEEDS)
def test_no_right_solver_is_faulted(seed):
    arguments, form, problem = case(seed)
    printed = {
        "cs229": cs229(*arguments, form=form),
        "cs229 without b": cs229(*arguments, form=form, with_b=False),
        "platt": platt(*arguments, form),
        "platt in single precision": platt(*arguments, form, np.float32),
        "keerthi": keerthi(*arguments, form),
        "keerthi, printing less": keerthi(*arguments, form, 1e-4),
    }
    found = {name: reviewed(text, problem) for name, text in printed.items()}
    assert {name: each.hints for name, each in found.items() if each.wrong_step} == {}


@pytest.mark.parametrize(("bug", "name"), STILL_BUGS.items())
def test_a_solver_that_never_moves_is_told_each_possible_cause(bug, name):
    arguments, form, problem = case(1)
    found = reviewed(cs229(*arguments, bug, form, most=100), problem)
    assert name in found.hints
    assert "cannot tell them apart" in found.explanation[0]


@pytest.mark.parametrize(
    "bug", ["no y2", "no y1y2", "no clip", "eta without 2", "errors once a pass"]
)
def test_the_first_wrong_step_is_the_first_that_differs(bug):
    (X, y, C, sigma, _), _, problem = case(5)
    found = reviewed(cs229(X, y, C, sigma, 5, bug, with_b=False, most=200), problem)
    K, a, misses = kernel_matrix(X, sigma), np.zeros(len(y)), []
    for (i, j), new in zip(
        found.trace.pairs[: found.wrong_step], found.trace.alphas.values, strict=False
    ):
        E = K @ (a * y) - y
        L, H = (a[j] - a[i], C + a[j] - a[i]) if y[i] != y[j] else (a[i] + a[j] - C, a[i] + a[j])
        aj = np.clip(a[j] + y[j] * (E[i] - E[j]) / (2 - 2 * K[i, j]), max(L, 0), min(H, C))
        misses.append(np.abs(new - (a[i] + y[i] * y[j] * (a[j] - aj), aj)).max() > 1e-6)
        a[[i, j]] = new
    assert misses == [False] * (len(misses) - 1) + [True]


def test_a_right_run_that_stops_early_lists_the_violators_that_it_never_took():
    arguments, _, problem = case(3)
    whole = keerthi(*arguments, unprinted=0)
    assert reviewed(whole, problem).optimal
    found = reviewed("\n".join(whole.splitlines()[:3]), problem)
    assert (found.wrong_step, list(found.hints)) == (None, ["stopped_early"])
    assert len(found.never_taken) and not np.isin(found.never_taken, found.trace.pairs).any()


def test_an_unknown_slip_gets_no_cause():
    arguments, _, problem = case(3)
    lines = [line.split("\t") for line in keerthi(*arguments).splitlines()]
    lines[4][3] = str(float(lines[4][3]) + 0.123)
    found = reviewed("\n".join(map(" ".join, lines)), problem)
    assert (found.wrong_step, list(found.hints)) == (5, ["unknown"])


@pytest.mark.parametrize(
    "line",
    [
        "{} {} {} {} {}",
        "({}, {}, np.float64({}), np.float64({}), np.float64({}))",
        "{} {} [[{}]] [[{}]] [[{}]]",
        '[1] "{} {} {} {} {}"',
        "step: i={}, j={}, alpha_i={}, alpha_j={}, b={}",
        "i = {} j = {} a1: {} a2: {} b: {}",
    ],
)
def test_steps_are_found_among_other_lines(line):
    steps = [(3, 1, 0.25, "2.5e-01", -1.5), (2, 3, 0, 0.125, "nan")]
    text = "\r\n".join(
        [
            "loaded 100 x 2",
            line.format(*steps[0]),
            "iter: 0 i:1, pairs changed 1",
            line.format(*steps[1]),
            "[0. 0. 0.5 0.]",
        ]
    )
    trace = parse_trace(text, "t", 4, 1)
    assert (trace.pairs.tolist(), trace.alphas.values.tolist()) == (
        [[2, 0], [1, 2]],
        [[0.25, 0.25], [0, 0.125]],
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("L==H\nL==H", "no line holds a step.*labels 0 and 1"),
        ("x\n1 4 0.5 0.5", "line 2 has the row 4.*0 to 3"),
        ("0 1 1 1\n" * 11, "limit of 10"),
    ],
)
def test_what_is_no_trace_is_refused(text, message, monkeypatch):
    monkeypatch.setattr(traces, "MAX_STEPS", 10)
    with pytest.raises(InputError, match=message):
        parse_trace(text, "t", 4, 0)


NUMBERS = st.sampled_from(
    [
        "0",
        "1",
        "2",
        "3.0",
        "0.5",
        "-0.25",
        "1e308",
        "-1e999",
        "nan",
        "inf",
        "1e-320",
        "x",
        ",",
        "\n",
        "\n0 1",
        "\n2 3",
    ]
)


@given(st.lists(NUMBERS, max_size=30))
def test_any_text_gets_a_review_or_a_message(words):
    try:
        found = reviewed(" ".join(words), case(1)[2])
    except InputError as error:
        assert str(error).startswith("trace: ")
    else:
        assert bool(found.step_in_question) == bool(found.wrong_step)


def test_the_command_line(run, tmp_path):
    arguments, _, problem = case(1)
    write_points(tmp_path / "Data.txt", problem.space.data)
    words = (
        "check",
        tmp_path / "Data.txt",
        tmp_path / "out",
        "--trace",
        "--kernel",
        "rbf",
        "-C",
        arguments[2],
        "--sigma",
        arguments[3],
    )
    (tmp_path / "out").write_text(cs229(*arguments, "no y2"))
    report = run(*words, "--json", status=1)
    assert report["hints"] == [
        f"Step {report['first_wrong_step']}: your α₂ is what you get without the factor y₂."
    ]
    assert "α₂" in run(*words, status=1).splitlines()[3]
    lines = (line.split("\t") for line in keerthi(*arguments, unprinted=0).splitlines())
    (tmp_path / "out").write_text(
        "".join(f"{int(i) + 1} {int(j) + 1} {a} {b}\n" for i, j, a, b, _ in lines)
    )
    assert run(*words, "--from-one", "--json")["first_wrong_step"] is None
