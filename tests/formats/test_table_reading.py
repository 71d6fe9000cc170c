"""Every way of saving a table gives the same points, or a message that names the cause."""

import io
import struct
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import scipy.io

from smo_gui.data.dataset import MAX_ROWS
from smo_gui.data.errors import InputError
from smo_gui.formats.tables import best_guess, choose, extract, is_plain, parse_table, read_table

SAMPLES = Path(__file__).parent / "samples"
X = [[1.5, 2.25], [-0.5, 3], [0, -4.5], [3, 0]]
ROWS = "1.5,2.25,1\n-0.5,3,-1\n0,-4.5,1\n3,0,-1\n"


def load(text):
    table = parse_table(text, "pasted")
    return extract(table, choose(table))


def load_file(path):
    table = read_table(path)
    return extract(table, choose(table, missing="skip"))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("[!.]*")), ids=lambda path: path.name)
def test_every_sample_holds_the_same_points_whatever_its_extension(path, tmp_path):
    (tmp_path / "data.bin").write_bytes(path.read_bytes())
    table = read_table(tmp_path / "data.bin")
    remarks = "note" if table.find("note") else None
    dataset = extract(table, choose(table, missing="skip", exclude=remarks)).dataset
    assert dataset.X.tolist() == X
    assert dataset.y.tolist() == [1, -1, 1, -1]
    assert is_plain(table) or remarks
    assert best_guess(table) == choose(table)


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("Data.txt", ("x", "y", "label")),
        ("titles_and_units.csv", ("width", "height", "kind")),
        ("numpy_savetxt.txt", ("width", "height", "kind")),
        ("r_row_names.txt", ("width", "height", "kind")),
        ("decimal_commas.csv", ("width", "height", "kind")),
        ("second_sheet.xlsx", ("width", "height", "kind")),
        ("orange_one_row.tab", ("width", "height", "kind")),
        ("orange.tab", ("body width", "height", "kind")),
        ("weka.arff", ("body width", "height", "kind")),
        ("cp1251.csv", ("ширина тела", "высота тела", "животное")),
        ("sparse.libsvm", ("feature 1", "feature 2", "label")),
        ("row_numbers.txt", ("column 2", "column 3", "column 4")),
    ],
)
def test_names(name, names):
    schema = load_file(SAMPLES / name).dataset.schema
    assert (*schema.features, schema.label) == names


@pytest.mark.parametrize(
    "text",
    [
        "My data\n" + ROWS.replace(",", " "),
        "My data set\nx y label\n" + ROWS.replace(",", " "),
        "Measured by Smith, Jones\n" + ROWS,
        "Rows,4\nExported,2024-01-02\n\nx,y,kind\n" + ROWS,
        "x,y,kind\ncm,cm,-\n" + ROWS,
        "x,y,kind\n,,-\n" + ROWS,
        "size,,\nx,y,kind\n" + ROWS,
        "sep=;\n" + ROWS.replace(",", ";"),
        "```csv\n" + ROWS + "```\n",
        "0,1,2\n" + ROWS,
        "2019,2020,class\n" + ROWS,
        ROWS.replace(",", " , "),
        ROWS.replace(",", "|"),
        ROWS.replace(",", "\t").replace(".", ","),
        ROWS.replace(",", " ").replace(".", ","),
        ROWS.replace("\n", ",\n", 2),
        ROWS.replace("\n", "\r\r\n"),
        ROWS.replace("-", "−").replace("1.5", "１．５"),
        "1.5 2.25\t1\n-0.5 3\t-1\n0 -4.5\t1\n3 0\t-1\n",
        "1.5\t2.25\t1\n-0.5\t\t3\t-1\n0\t\t-4.5\t1\n3\t0\t\t\t-1\n",
        "1.5\t2.25\ttype 2\n-0.5\t3\ttype 1\n0\t-4.5\ttype 2\n3\t0\ttype 1\n",
        "12:30,1.5,2.25,1\n12:31,-0.5,3,-1\n12:32,0,-4.5,1\n12:33,3,0,-1\n",
        "#,x,y,kind\n8,1.5,2.25,b\n5,-0.5,3,a\n6,0,-4.5,b\n2,3,0,a\n",
        "1.5,2.25,\u00e9\n-0.5,3,a\n0,-4.5,e\u0301\n3,0, a \n",
        "1.5,2.25,+\n-0.5,3,*\n0,-4.5,+\n3,0,*\n",
        "1 0:1.5 1:2.25\n0 0:-0.5 1:3\n1 qid:3 1:-4.5\n0 0:3\n",
    ],
)
def test_typed_forms(text):
    dataset = load(text).dataset
    assert (dataset.X.tolist(), dataset.y.tolist()) == (X, [1, -1, 1, -1])


@pytest.mark.parametrize(
    ("text", "first_row"),
    [
        ("1,234.5\t2\t1\n3\t4\t0", [1234.5, 2]),
        ("1.234,5;2;1\n3;4;0", [1234.5, 2]),
        ("1\u00a0234,5;2;1\n3;4;0", [1234.5, 2]),
        ("1,234\t0,5\t1\n3\t4\t0", [1.234, 0.5]),
        ("1,234;5;1\n3;4;0", [1.234, 5]),
        ("1.234;5;1\n3;4;0", [1.234, 5]),
    ],
)
def test_decimal_marks(text, first_row):
    assert load(text).dataset.X[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no data"),
        ("x,y,label\n", "no rows"),
        (ROWS + "1,2", "line 5 has 2 values where 3"),
        (ROWS + "1,2,1,7", "line 5 has 4 values where 3"),
        (ROWS + "Total,3,1", "line 5 has 'Total'"),
        (ROWS + "1,2,l", "line 5 has 'l'"),
        (ROWS + "1,1_0,1", "line 5 has '1_0'"),
        (ROWS + "#DIV/0!,1,1", "line 5 has '#DIV/0!'"),
        (ROWS + "1,-inf,1", "line 5 has '-inf'.*not finite"),
        (ROWS + "1,2,inf", "line 5 has 'inf'.*not finite"),
        (ROWS + "1e101,2,1", "line 5 has '1e101'.*limit"),
        ("1,2\n" + ROWS, "line 1 has 2 values"),
        ("1 2 1\n" + ROWS, "line 1 has 1 value"),
        ("l.5,2,1\n" + ROWS, "line 1 has 'l.5'"),
        ("l.5,O.2,1\n" + ROWS, "line 1 has 'l.5'"),
        ("l.5,cat\n2,dog\n3,cat\n4,dog", "line 1 has 'l.5'"),
        ("x,y,label\noops\n" + ROWS, "line 2 has 1 value"),
        ("x,y,label\na,b,c\n" + ROWS, "line 2 has 'c'"),
        ("1,2,1\n3,4,1\n5,6,l", "line 3 has 'l'"),
        ("x,y,label\n1,5,2,5,1\n3,5,4,5,0", "line 1 names 3 columns.*5 values"),
        ('1,2,"a\n3,4,b\n5,6,"a\n7,8,b', "line 1 has an unclosed quote"),
        ("x,y,c\n$5,1,a\n€6,2,b\n$7,3,a", r"line 2 has '\$5'"),
        ("19,000\t1.5\t1\n20,000\t2.5\t0", "line 1 has '19,000'.*decimals or thousands"),
        ("1.234;1,5;1\n17;2,5;0", "line 1 has '1.234'.*decimals or thousands"),
        ("1 1:2 2:3\n-1 1:2 2:x", "line 2 .*'2:x'"),
        ("1 1:2 2:3\n-1 2:2 2:3", "line 2 has index 2 after 2"),
        ("1 1:2 2:3\n-1 1:inf", "line 2 has 'inf'"),
        ("1 1:2\n-1 999999999:1", "line 2 has index 999999999.*limit"),
        ("1 19999:1\n" * 3000, "rows × features.*limit"),
        ("@relation r\n@attribute a real", "no @data"),
        ("@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n1,x\n2,z", "line 6 has 'z'"),
        ("@relation r\n@attribute a real\n@attribute c {x,y}\n@data\n{7 1}", "line 5"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=f"^pasted: .*{message}"):
        load(text)


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="more rows than the limit"):
        parse_table("1,2,1\n" * (MAX_ROWS + 5000), "pasted")


def test_a_late_fault_has_its_line():
    with pytest.raises(InputError, match="line 40002 has '2,5'"):
        load("x\ty\tc\n" + "1.5\t2.5\t1\n3\t4\t0\n" * 20_000 + "1\t2,5\t1\n")


def test_notes_tell_what_was_passed_over():
    notes = load_file(SAMPLES / "missing_values.csv").notes
    assert notes == (
        "Features: width, height.",
        "Target: kind. +1 is dog (2 of the rows), and −1 is cat (2).",
        "Rows used: 4 of 7.",
        "Skipped for a missing value in 'kind', by line: 7.",
        "Skipped for a missing value in 'width', by line: 3.",
        "Skipped for a missing value in 'height', by line: 5.",
    )
    notes = load_file(SAMPLES / "class_first_with_id.csv").notes
    assert notes[3] == "Columns left out: Pet ID (an ID)."
    assert load_file(SAMPLES / "second_sheet.xlsx").remarks[:2] == (
        "Read the sheet 'Data', one of 2.",
        "Passed over as titles or units, by line: 2.",
    )


def test_encodings(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(("Größe,b,c\n" + ROWS).encode("cp850"))
    table = read_table(path, "cp850")
    assert (table.columns[0].name, table.encoding) == ("Größe", "cp850")
    assert table.preview(1) == [["1.5", "2.25", "1"]]
    with pytest.raises(InputError, match=r"line 1 is not utf-8.*another encoding"):
        read_table(path, "utf-8")
    with pytest.raises(InputError, match="'klingon' is not a text encoding"):
        read_table(path, "klingon")
    path.write_bytes(("1,2,a\n" * 40_000 + "1,2,é\n").encode())
    assert read_table(path).columns[2].classes() == ["a", "é"]


@pytest.mark.parametrize("name", ["header.csv", "weka.arff", "sparse.libsvm", "second_sheet.xlsx"])
def test_a_tick_can_cancel(name):
    def cancel(fraction):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_table(SAMPLES / name, progress=cancel)


def test_a_spreadsheet_error_is_reported_with_its_row(tmp_path):
    book = openpyxl.load_workbook(SAMPLES / "second_sheet.xlsx")
    book["Data"]["C7"] = "#DIV/0!"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="line 7 has '#DIV/0!' in 'height'"):
        load_file(tmp_path / "a.xlsx")


@pytest.mark.parametrize("corner", [b"XFD1048576", b"D4000000000", b"ZZ900000"])
def test_a_huge_sheet_is_refused(tmp_path, corner):
    with (
        zipfile.ZipFile(SAMPLES / "second_sheet.xlsx") as sample,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as huge,
    ):
        for name in sample.namelist():
            huge.writestr(name, sample.read(name).replace(b'r="D8"', b'r="%s"' % corner))
    with pytest.raises(InputError, match="limit"):
        read_table(tmp_path / "a.xlsx")


def test_a_huge_matrix_is_refused(tmp_path):
    data = (SAMPLES / "X_and_y.mat").read_bytes()
    huge = data.replace(struct.pack("<ii", 4, 2), struct.pack("<ii", 900_000, 9_000), 1)
    (tmp_path / "a.mat").write_bytes(huge)
    with pytest.raises(InputError, match="limit"):
        read_table(tmp_path / "a.mat")


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"a": np.eye(2), "b": np.eye(2)}, "several tables.*: a; b"),
        ({"X": np.eye(3), "y": np.ones(2)}, "one class for each row"),
    ],
)
def test_unsuitable_matrices(tmp_path, variables, message):
    scipy.io.savemat(file := io.BytesIO(), variables)
    (tmp_path / "a.mat").write_bytes(file.getvalue())
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "a.mat")
