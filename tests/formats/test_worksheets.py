"""Worksheets: their numbers, their text, and that LaTeX takes them."""

import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest

from smo_gui.data.dataset import Dataset, Schema
from smo_gui.data.progress import no_progress
from smo_gui.formats.worksheets.writing import write_worksheet
from smo_gui.svm.settings import Settings
from smo_gui.ui.plot.render import render

X, Y = np.array([[1.0, 2], [2, 3], [3, 3], [2, 1], [3, 2]]), np.array([1.0, 1, 1, -1, -1])
HOSTILE = r"\input{secret} 50% $x_1$ & #2 ~^ <b>[café]"
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def pages_of(path):
    if path.suffix == ".tex":
        words = ["pdflatex", "-halt-on-error", "-interaction=batchmode", path.name]
        subprocess.run(words, cwd=path.parent, check=True)
    document = pypdfium2.PdfDocument(path.with_suffix(".pdf"))
    pages = ["".join(page.get_textpage().get_text_range().split()) for page in document]
    document.close()
    return pages


@pytest.mark.parametrize("name", ["a.pdf", pytest.param("a.tex", marks=needs_latex)])
def test_a_textbooks_exercise(run, qapp, tmp_path, name):
    np.savetxt(tmp_path / "Data.txt", np.column_stack([X, Y]))
    run(
        "train",
        tmp_path / "Data.txt",
        "--kernel",
        "linear",
        "-C",
        "inf",
        "--worksheet",
        tmp_path / name,
    )
    problem, *solution = pages_of(tmp_path / name)
    assert "12323" in problem and "Solution" not in problem and "w=" not in problem
    assert "=5+5−2·4=2" in solution[0]  # η of (1, 2) and (2, 1)
    assert "0.50202.5" in solution[-1] and "w=(−1,2),b=−2" in solution[-1]


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid", "fourier"])
@pytest.mark.parametrize("name", ["a.pdf", pytest.param("a.tex", marks=needs_latex)])
def test_users_text_stays_text_with_every_kernel(qapp, tmp_path, name, kernel):
    data = Dataset(X, Y, Schema(("}\\a_%", "[<i>")))
    write_worksheet(tmp_path / name, data, Settings(kernel, 0.5), HOSTILE, render, no_progress)
    problem = pages_of(tmp_path / name)[0]
    assert all(part in problem for part in ("input{secret}50%", "&#2", "<b>[caf", "[<i>"))


def test_too_many_points_are_refused_before_any_work(run, tmp_path):
    np.savetxt(tmp_path / "Data.txt", np.tile(np.column_stack([X, Y]), (7, 1)))
    message = run("train", tmp_path / "Data.txt", "--worksheet", tmp_path / "a.tex", status=2)
    assert "at most 30 points, not 35" in message
