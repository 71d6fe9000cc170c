"""Until the solver has been compiled for the first time, its own source is run as it stands."""

import pytest

from smo_gui.data.generators import generate
from smo_gui.formats.models import write_model
from smo_gui.formats.stored.model import read_model
from smo_gui.smo.fast.subproblem import solve_subproblem
from smo_gui.smo.kernels import KERNELS
from smo_gui.smo.native.compiled import first_compile, is_cached, without_waiting
from smo_gui.svm.plan import Plan
from smo_gui.svm.settings import Settings
from smo_gui.svm.solve import solve_all


@pytest.fixture
def steps_in_python(monkeypatch):
    calls, source = [], solve_subproblem.py_func

    def noted(*arguments):
        calls.append(None)
        return source(*arguments)

    solve_all(Plan.of(generate("xor", 8), Settings()))
    monkeypatch.setattr(solve_subproblem, "py_func", noted)
    first_compile.set()
    yield calls
    first_compile.clear()


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        *(("moons", {"kernel": kernel}) for kernel in KERNELS),
        ("moons", {"nu": 0.5}),
        ("moons", {"C": float("inf")}),
        ("clusters", {"probability": True}),
        ("wave", {"task": "regress", "epsilon": 0.1}),
        ("cloud", {"task": "novelty", "nu": 0.2}),
    ],
)
def test_it_gives_the_same_model_which_can_be_saved(shape, options, steps_in_python, tmp_path):
    data = generate(shape, 30)
    plan = Plan.of(data, Settings.of(**options))
    slow = without_waiting(lambda: solve_all(plan))
    assert steps_in_python and slow.status == "converged"
    write_model(tmp_path / "model.json", slow.model)
    expected = solve_all(plan).model.decisions(data.X)
    assert read_model(tmp_path / "model.json").decisions(data.X) == pytest.approx(
        expected, abs=5e-3
    )


def test_machine_code_takes_over_once_it_is_ready(steps_in_python):
    plan, tries = Plan.of(generate("moons", 30), Settings()), []

    def work():
        tries.append(first_compile.clear())
        return solve_all(plan)

    assert without_waiting(work).status == "converged"
    assert len(tries) == 2 and not steps_in_python and is_cached(solve_subproblem)
