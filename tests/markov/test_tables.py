"""Files as people save them give the same chain, and bad ones a message that names the cause."""

from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from scipy import sparse

from symgum import InputError, markov_chain

ROWS = [[F(1, 2), F(1, 4), F(1, 4)], [F(1, 10), F(9, 10), 0], [0, F(3, 5), F(2, 5)]]
PLAIN = "0.5,0.25,0.25\n0.1,0.9,0\n0,0.6,0.4\n"
NAMED = ",up,flat,down\nup,0.5,0.25,0.25\nflat,0.1,0.9,0\ndown,0,0.6,0.4\n"
NAMES = ["up", "flat", "down"]


@pytest.fixture
def opened(tmp_path):
    def read(text, **options):
        (file := tmp_path / "chain.csv").write_bytes(text.encode())
        return markov_chain(file, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", "   "),
        PLAIN.replace(",", " ").replace(".", ","),
        PLAIN.replace(",", " , ").replace("\n", ",\n\n"),
        "Market regimes, 2019\n,,\n" + PLAIN + "Source: our survey\n",
        "Market regimes in 2019\n" + PLAIN.replace(",", " "),
        PLAIN.replace("0.5", "\uff10.\uff15").replace(",", ",,"),
        r"$$P = \begin{pmatrix} \frac12 & 0.25 & 1/4 \\ 0.1 & 0.9 & 0 \\ 0 & 0.6 & 0.4 \end{pmatrix}$$",
        "# comment\nsep=,\n" + PLAIN,
        "1/2,25%,2.5e-1\n.1,1 - 1/10,0\n0.0,3/5,+0.4\n",
        '"0,5","0,25","0,25"\n"0,1","0,9","0"\n"0","0,6","0,4"\n',
        "[[0.5, 0.25, 0.25],\n [0.1, 0.9, 0],\n [0, 0.6, 0.4]]\n",
    ],
)
def test_one_matrix_in_many_spellings(opened, text):
    chain = opened(text)
    assert (chain.matrix, chain.names, chain.rescaled) == (ROWS, None, [])


@pytest.mark.parametrize(
    "text",
    [
        NAMED,
        "from/to" + NAMED,
        "up,flat,down,from,note\n0.5,0.25,0.25,up,x\n0.1,0.9,0,flat,y\n0,0.6,0.4,down,z\n",
        NAMED + "Total,0.6,1.75,0.65\n",
        ",up,flat,down,Total\nup,0.5,0.25,0.25,1\nflat,0.1,0.9,0,1\ndown,0,0.6,0.4,1\n",
        NAMED[1:].replace(",", " "),
        "up,flat,down\n" + PLAIN,
        NAMED.partition("\n")[2],
        "Regimes\n\n" + NAMED.replace(",", ";").replace(".", ","),
        ",down,flat,up\nup,0.25,0.25,0.5\nflat,0,0.9,0.1\ndown,0.4,0.6,0\n",
    ],
)
def test_states_may_be_named(opened, text):
    chain = opened(text)
    assert (chain.matrix, chain.names) == (ROWS, NAMES)


@pytest.mark.parametrize("text", ["0,1,2\n" + PLAIN, ",0,1,2\n0,0.5,0.25,0.25\n1,0.1,0.9,0\n2,0,0.6,0.4\n"])
def test_a_data_frame_numbers_its_states(opened, text):
    assert opened(text).matrix == ROWS


def test_formulas_are_not_names_nor_names_formulas(opened):
    assert opened("a/(a + b),b/(a + b)\n1/2,1/2\n").names is None
    assert opened("age,0-17,18-64\n0-17,0.9,0.1\n18-64,0,1\n").names == ["0-17", "18-64"]
    assert opened("AA+,B-\n0.9,0.1\n0,1\n").names == ["AA+", "B-"]


def test_latex_parameters_get_plain_names(opened):
    pasted = r"\begin{bmatrix} 1-\alpha & \alpha \\ p_1 & 1-p_1 \end{bmatrix}"
    assert opened(pasted, at={"alpha": 1, "p_1": 0.25}).matrix == [[0, 1], [F(1, 4), F(3, 4)]]


def test_edges(opened):
    edges = "up,up,1/2\nup,flat,1/4\nup,down,1/4\nflat,up,0.1\nflat,flat,0.9\ndown,flat,0.6\ndown,down,0.4\n"
    for text in (edges, "from,to,probability\n" + edges, edges.replace(",", " ")):
        chain = opened(text, edges=True)
        assert (chain.matrix, chain.names) == (ROWS, NAMES)
    assert opened(edges + "Total,,3\n", edges=True).matrix == ROWS
    assert opened("From;To;P\n" + edges.replace(",", ";")).matrix == ROWS
    assert opened("from,to\n1,0\n0.5,0.5\n").names == ["from", "to"]
    assert opened("to,from,p\nb,a,1\nb,b,1\n", edges=True).matrix == [[0, 1], [0, 1]]
    assert opened(",source,target,count,p\n0,a,b,7,1\n1,b,b,3,1\n", edges=True).matrix == [[0, 1], [0, 1]]
    assert markov_chain([(10, 2, 1), (2, 2, 1)], edges=True).names == ["2", "10"]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        sympy.Matrix,
        lambda r: np.array(r, float),
        lambda r: np.array(r, np.float32),
        lambda r: sparse.coo_array(np.array(r, float)),
    ],
)
def test_arrays(convert):
    assert markov_chain(convert(ROWS)).matrix == ROWS


def test_rounded_rows_are_rescaled_and_named(opened):
    chain = opened("0.333,0.333,0.333\n0.5,0.5,0\n0.17,0.17,0.67\n")
    assert chain.rescaled == [0, 2]
    assert chain.matrix[0] == [F(1, 3)] * 3
    thirds = np.array([[1 / 3, 2 / 3], [1, 0]])
    for source in (thirds, sparse.csr_array(thirds)):
        assert markov_chain(source).matrix[0] == [F(1, 3), F(2, 3)]
        assert markov_chain(source).rescaled == [0]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("0.5,0.5\n1.25,-0.25\n", 2, "from state 1 to state 1 is negative"),
        ("0.5,0.5,0\n0.5,0.5\n0,0,1\n", 2, "has 2 entries, where 3"),
        ("0.5,0.5\n0.5,0.25,0.25\n", 2, "has 3 entries, where 2"),
        ("0.5,0.5,0\n0,0,1\n1\n", 3, "has 1 entries"),
        ("0.5,0.4\n0.5,0.5\n", 1, "sums to 0.9, not 1"),
        ("1/3,1/3\n1/2,1/2\n", 1, "sums to 2/3"),
        ("0.333,0.657\n0.5,0.5\n", 1, "sums to 0.99"),
        ("0.5,0.25\n0.5,0.75\n", 1, "the columns sum to 1"),
        ("50,50\n10,90\n", 1, "% sign"),
        ("0.5,0.5\nNA,1\n", 2, "missing"),
        ("0.5,,0.5\n0,1,0\n0,0,1\n", 1, "missing"),
        ("0.5,0.5\n0.5,0.5)\n", 2, "cannot read the entry"),
        ("0.5,0.5\n1,0\n0,1\n", 1, "3 rows and 2 columns"),
        ("1-p,q\n0,1\n", 1, "sums to 1 - p + q"),
        ("a,a\n1,0\n0,1\n", 2, "2 states are named 'a'"),
        ("1/0,1\n0,1\n", 1, "undefined"),
        ("\n\n", None, "no matrix"),
    ],
)
def test_bad_files_are_named(opened, text, line, message):
    with pytest.raises(InputError) as raised:
        opened(text)
    assert message in str(raised.value)
    assert raised.value.line == line
    assert raised.value.file.endswith("chain.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b,1\nb,a,0.5\nb,a,0.5\n", "given twice"), ("a,b,1\n", "absorbing"), ("a,b,1\nb,a\nb,b,1\n", "3 fields")],
)
def test_bad_edges(opened, text, message):
    with pytest.raises(InputError, match=message):
        opened(text, edges=True)


@pytest.mark.parametrize(
    "source",
    [
        [],
        3,
        [1, 2],
        [[1, 0]],
        np.ones((2, 2, 2)),
        [[np.nan, 1], [0, 1]],
        [[1j, 1], [0, 1]],
        sparse.csr_array([[1.5, -0.5], [0, 1]]),
    ],
)
def test_bad_arrays(source):
    with pytest.raises(InputError):
        markov_chain(source)


def test_columns_may_sum_to_one(opened):
    assert opened("0.5,0.1,0\n0.25,0.9,0.6\n0.25,0,0.4\n", columns=True).matrix == ROWS
