"""Every line of a file is accounted for, and every data row gets exactly one answer."""

from contextlib import redirect_stdout
from io import StringIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import smo_gui
from smo_gui.cli.main import main
from smo_gui.formats.tables import choose, extract, features_like, parse_table, read_table

IDS = ["s{}", "#{}", "#{} rerun", "%{}", "//{}", "# {}", '"s{}\nmore"', "#s{}", "样本{}"]
COMMENTS = ["# a remark", "% 12 more to come", "// checked", "#", "# note{0}{0}{0}"]
ROW = st.tuples(
    st.just("row"), st.sampled_from(IDS), st.sampled_from([None] * 4 + ["a", "b", "kind"])
)
OTHER = st.sampled_from(
    [("blank", ""), ("blank", "  "), ("empty", ""), *(("comment", c) for c in COMMENTS)]
)


@st.composite
def files(draw):
    """The text, what each of its lines is, and each data row's features."""
    separator, order = draw(st.sampled_from(",;\t|")), draw(st.permutations(["a", "b", "kind"]))
    whole = [("row", draw(st.sampled_from(IDS)), None) for _ in range(4)]
    entries = draw(st.permutations(whole + draw(st.lists(ROW | OTHER, max_size=12))))
    lines, kinds, rows = [], [], []
    for opening in draw(st.lists(st.sampled_from(["", "# made by hand", "My trial"]), max_size=2)):
        lines.append(opening)
        kinds.append("title" if opening[:1] == "M" else "comment" if opening else "blank")
    lines.append(separator.join(["sample", *order]))
    kinds.append("header")
    for number, entry in enumerate(entries):
        kind, text = entry[:2]
        if kind == "row":
            is_second = sum(each == "used" for each in kinds) % 2
            cells = {"a": number + 0.5, "b": -number / 4, "kind": "np"[is_second], entry[2]: ""}
            text = separator.join([text.format(number), *(str(cells[name]) for name in order)])
            rows.append([np.nan if cells[name] == "" else cells[name] for name in "ab"])
            kind = f"missing {entry[2]}" if entry[2] else "used"
        elif kind == "empty":
            text = separator * 3
            rows.append([np.nan, np.nan])
        lines.append(text if entry[0] == "row" else text.format(separator))
        kinds += [kind] + ["continued"] * text.count("\n")
    return "\n".join(lines) + "\n", kinds, rows


@settings(max_examples=400)
@given(files())
def test_each_line_is_used_or_named_for_what_it_is(file):
    text, kinds, _ = file
    table = parse_table(text, "t")
    account = extract(table, choose(table, "a,b", "kind", missing="skip")).account
    found = [(line, "used") for line in table.lines[account.kept]]
    for cause, column, lines in account.skipped:
        found += [(line, f"{cause} {column}" if column else cause) for line in lines]
    for kind in ("header", "blank", "comment", "continued"):
        found += [(line, kind) for line in table.other_lines[kind]]
    assert sorted(found) == list(enumerate(kinds, 1))
    assert sum(account.line_counts.values()) == text.count("\n")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.json"
    smo_gui.train(pd.DataFrame({"a": [0, 9], "b": [0, -3]}), ["n", "p"], "linear").save(path)
    return path


@given(file=files())
def test_predict_answers_each_data_row_once_and_in_order(model, file):
    text, _, rows = file
    model.with_name("new.csv").write_text(text, "utf-8")
    with redirect_stdout(StringIO()) as output:
        assert main(["predict", str(model), str(model.with_name("new.csv")), "--decision"]) == 0
    answers = np.array(output.getvalue().replace("NA", "nan").split(), float)
    loaded = smo_gui.load_model(model)
    np.testing.assert_allclose(answers, np.array(rows) @ loaded.w + loaded.b, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (
            "% c\n@relation r\n@attribute a real\n@attribute c {x,y}\n\n@data\n1,x\n% "
            "c\n?,y\n2,y\n",
            (2, 1, 4, 1, 2),
        ),
        ("# c\n1 1:2\n\n-1 1:3 # why\n", (2, 0, 0, 1, 1)),
        ("a\tc\nc\td\n\tclass\n1\tx\n~\ty\n2\ty\n", (2, 1, 3, 0, 0)),
        ("1.5 2 1\n#2.5 3 1\n# 3 4 -1\n4 5 -1\n# the end\n", (2, 2, 0, 0, 1)),
    ],
)
def test_the_other_formats_add_up_too(text, counts):
    table = parse_table(text, "t")
    found = extract(table, choose(table, missing="skip")).account.line_counts
    assert (
        tuple(found[kind] for kind in ("used", "skipped", "header", "blank", "comment")) == counts
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("#1,0.5,2\n#2,1.5,3\n", 2),
        ("id,a,b\n1,0.5,2\n#2,1.5,3\n3,1,1\n", 3),
        ("s1,,\ns2,1.5,3\ns3,1,1\n", 3),
        (",\n1.5,3\n,\n", 3),
        ("# id,a,b\n#1,0.5,2\ns2,1.5,3\n", 2),
        ("a,b\n0.5,2\n#1.5,3\n", 1),
    ],
)
def test_what_counts_as_a_row(text, rows):
    assert len(parse_table(text, "t")) == rows


def test_an_empty_row_of_a_sheet_keeps_its_place(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], ["a", "b", "kind"], [1, 2, "x"], [], [3, 4, "y"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    X, *_ = features_like(table, extract(table, choose(table)).dataset.schema)
    np.testing.assert_array_equal(X, [[1, 2], [np.nan, np.nan], [3, 4]])
