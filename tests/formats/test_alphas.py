import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smo_gui.data.errors import InputError
from smo_gui.formats.alphas import parse_bias, read_alphas

ALPHAS = np.array([0, 0.125, 2.5, 0])


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


FORMS = [
    "0\n0.125\n2.5\n0\n",
    "0\r\n.125\r\n2.5e0\r\n-0.\r\n\r\n",
    "0,0.125,2.5,0",
    "0;0,125;2,5;0",
    "0\n0,125\n2,5\n0",
    "alpha\n0\n0.125\n2.5\n0",
    ",alpha\n0,0.0\n1,0.125\n2,2.5\n3,0.0\n",
    ",0\n0,0.0\n1,0.125\n2,2.5\n3,0.0\n",
    "0    0.000\n1    0.125\n2    2.500\n3    0.000\nName: a, dtype: float64",
    "# my run\nalphas = [0, 0.125, 2.5, 0]",
    "[1] 0.000 0.125\n[3] 2.500 0.000",
    "alphas =\n\n   1.0e+02 *\n\n  Columns 1 through 2\n\n 0 0.00125\n\n  Columns 3 through "
    "4\n\n 0.025 0",
    "Final alphas: [0, 0.125, 2.5, 0]",
    "     [,1]\n[1,] 0.000\n[2,] 0.125\n[3,] 2.500\n[4,] 0.000",
    str(ALPHAS),
    repr(ALPHAS.astype("f4")),
    str(ALPHAS[:, None]),
    "matrix([[0.   ],\n        [0.125],\n        [2.5  ],\n        [0.   ]])",
    str(list(ALPHAS)),
    "\n".join(f"{alpha:.18e}" for alpha in ALPHAS),
]


@pytest.mark.parametrize(
    "content",
    [
        *(form.encode() for form in FORMS),
        FORMS[0].encode("utf-16"),
        FORMS[0].encode("utf-8-sig"),
        npy(ALPHAS[:, None]),
    ],
)
def test_alphas_as_programs_print_them(content, tmp_path):
    (tmp_path / "a").write_bytes(content)
    assert read_alphas(tmp_path / "a", 4).values == pytest.approx(ALPHAS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (str(np.zeros(5000)).encode(), "printing left values out"),
        (b"0\n0.1\nnan\n0", "line 3: 'nan'"),
        (b"nan\n0\n0\n0", "line 1: 'nan'"),
        (b"0\n1e999\n0\n0", "line 2"),
        (b" \n", "no numbers"),
        (npy(np.array([print])), "object values"),
    ],
)
def test_faults_are_named(content, cause, tmp_path):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_alphas(tmp_path / "a", 4)


def test_rounding_follows_the_printed_digits(tmp_path):
    (tmp_path / "a").write_text("0 0.6 123.457 0.00123457")
    assert read_alphas(tmp_path / "a", 4).rounding == pytest.approx([5e-9, 5e-7, 5e-4, 5e-9])
    bias = parse_bias("matrix([[-3.84]])")
    assert [*bias.values, *bias.rounding] == pytest.approx([-3.84, 0.005])


@settings(max_examples=400)
@given(
    st.sampled_from([*(form.encode() for form in FORMS), npy(ALPHAS)]),
    st.integers(0, 130),
    st.integers(0, 9),
    st.binary(max_size=9) | st.text("0123456789.,e-[]\n", max_size=9).map(str.encode),
)
def test_any_input_loads_or_is_a_clear_error(tmp_path_factory, content, at, cut, junk):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    at %= len(content)
    path.write_bytes(content[:at] + junk + content[at + cut :])
    try:
        assert np.isfinite(read_alphas(path, 4)[:2]).all()
    except InputError as error:
        assert "fuzzed" in str(error)
