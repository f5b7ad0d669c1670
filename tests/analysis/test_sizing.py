"""A capital letter is a matrix whose sizes were not stated."""

import pytest

from symgum.algebra.shapes import shape_of
from symgum.analysis.sizing import sized
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Call, Sym, walk

SYMBOLS = {
    **{name: Sym(name, shape=(f"?{name}0", f"?{name}1")) for name in "ABC"},
    "I": Call("identity", (Sym("?"),)),
    "known": Sym("known", shape=("p", 3)),
    "other": Sym("other", shape=("q", 3)),
    "row": Sym("row", shape=(1, "p")),
}


def shapes(*texts):
    claims = sized(tuple(read_formula(text, SYMBOLS) for text in texts))
    matrices = (node for claim in claims for node in walk(claim) if isinstance(node, Sym | Call))
    return [shape_of(node) for node in matrices if (node.shape if isinstance(node, Sym) else node.name == "identity")]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["A == known"], [("p", 3), ("p", 3)]),
        (["known == A"], [("p", 3), ("p", 3)]),
        (["A*B == 0"], [("?A0", "?A1"), ("?A1", "?B1")]),
        (["A == B", "B == known", "x > 0"], [("p", 3)] * 4),
        (["I*known == known*I"], [("p", "p"), ("p", 3), ("p", 3), (3, 3)]),
        (["A == I"], [("?A1", "?A1")] * 2),
        (["A == 0"], [("?A0", "?A1")]),
        (["known == other", "A == known"], [("p", 3), ("q", 3), ("p", 3), ("p", 3)]),
        (["identity(p) == identity(p)"], [("p", "p")] * 2),
    ],
)
def test_unknown_sizes_are_the_most_general_that_fit(texts, expected):
    assert shapes(*texts) == expected


def test_an_unknown_size_is_never_one():
    assert shapes("A == row")[0][0] == "?A0"


def test_a_sum_of_unknown_sizes_is_not_itself_unknown():
    assert shapes("C == [[A, B]]")[0] == ("?C0", "?A1 + ?B1")
