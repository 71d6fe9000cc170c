import re
import shlex
import shutil
from pathlib import Path

import pytest

from smo_gui.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_their_files_headings_and_functions(page):
    for text, target, heading in re.findall(
        r"\[([^]]*)\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target
        assert path.exists(), target
        if path.suffix == ".py":  # `python -m docs.relink` mends the line numbers
            line = path.read_text("utf-8").splitlines()[int(heading.removeprefix("L")) - 1]
            assert re.match(rf"\s*(def|class) {text.strip('`')}\b", line)
        elif heading:
            assert f"# {heading.replace('-', ' ')}\n" in path.read_text("utf-8").lower()


def test_each_formula_of_the_step_stands_where_its_link_lands():
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    rows = re.findall(
        r"^\| ([^|]*=[^|]*) \|[^|]*\| \[`\w+`\]\((.*)#L(\d+)\) \|$", page, re.MULTILINE
    )
    assert len(rows) == 7
    for formulas, target, line in rows:
        source = (ROOT / "docs" / target).read_text("utf-8").splitlines()
        opening = " ".join(" ".join(source[int(line) - 1 : int(line) + 5]).split())
        assert all(formula in opening for formula in formulas.split("; ")), formulas


def test_the_manuals_examples_run(qapp, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^    smo-gui (.*resources.*)$", page, re.MULTILINE)
    assert [main(shlex.split(line)) for line in lines] == [0, 0, 0]
    variables = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], variables)
    assert (variables["model"].predict(variables["X"]) == variables["y"]).mean() > 0.95
