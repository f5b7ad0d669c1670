import pytest

from symgum import plain, read
from symgum.algebra.solver import BUDGET
from symgum.analysis import examples
from symgum.analysis.examples import example, holds_at
from symgum.terms import Kind, Sym, expr

SYMBOLS = {"n": Sym("n", Kind.NATURAL), "k": Sym("k", Kind.INTEGER), "X": Sym("X", Kind.RANDOM)}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x > 0 and y > x", "x = 1, y = 2"),
        ("x <= 0 and y < x and 0 < z < 1", "x = 0, y = -1, z = 1/2"),
        ("7*x == 3 and y == 1", "x = 3/7, y = 1"),
        ("x**2 == 2 and x > 0", "x = root(x**2 - 2, x, 2)"),
        ("x**3 == 2*x and x < 0", "x = root(x**2 - 2, x, 1)"),
        ("sqrt(x) == 3 and floor(y) == y and 4 < y < 6", "x = 9, y = 5"),
        ("x - x == 0", "x = 1"),
        ("6 < k < 8 and n < 1", "k = 7, n = 0"),
        ("x > 50 or x**3 + 1 == 0", "x = -1"),
        ("k > 50 or k**3 + 1 == 0", "k = -1"),
        ("k > -50", "k = 1"),
        ("k > -50 and k != 1", "k = 2"),
        ("k*(k - 3) >= 0 and k > -50", "k = 0"),
        ("x*(1 - x) > 0 or x < -50", "x = 1/2"),
        ("k*(1 - k) > 0 or k == 50", "k = 50"),
        ("1 > 0", ""),
        ("2*k == 1", None),
        ("x**2 < 0", None),
        ("exp(x) < 0", None),
        ("X > 0 and x > 0", None),
    ],
)
def test_an_example_is_exact_and_small(text, values):
    found = example([read(text, SYMBOLS)])
    assert (found if found is None else ", ".join(f"{s.name} = {plain(v)}" for s, v in found.items())) == values


@pytest.mark.parametrize(
    ("claim", "name", "right", "wrong"),
    [
        ("x > 1", "x", "3/2", "1"),
        ("1/x == 1/x", "x", "-1", "0"),
        ("k < 1", "k", "-1", "1/2"),
        ("n < 1", "n", "0", "-1"),
        ("n == n", "n", "1", "1/2"),
        ("k**2 < 3", "k", "1", "root(t**2 - 2, t, 1)"),
        ("x**2 == 2 and x > 0", "x", "root(t**2 - 2, t, 2)", "root(t**2 - 2, t, 1)"),
        ("x**2 == 2 and x < 0", "x", "root(t**2 - 2, t, 1)", "root(t**2 - 2, t, 2)"),
        ("x**2 == 2", "x", "root(t**4 - 4, t, 2)", "root(t**4 - 4, t, 3)"),
        ("x > 1", "x", "root(t**3 - 2, t, 1)", "root(t**2 + 2, t, 1)"),
        ("x > 1", "x", "root((t**2 - 2)*t**2, t, 3)", "root((t**2 - 2)*t**2, t, 2)"),
        ("x > 1", "x", "2", "y"),
    ],
)
def test_values_count_only_if_the_claim_is_proved_there(claim, name, right, wrong):
    symbol, claims = SYMBOLS.get(name, Sym(name)), [read(claim, SYMBOLS)]
    assert [holds_at(claims, {symbol: read(value)}, BUDGET) for value in (right, wrong)] == [True, False]


def test_a_wrong_answer_of_the_search_is_no_example(monkeypatch):
    monkeypatch.setattr(examples, "proposed_example", lambda *_: {Sym("x"): expr(1)})
    assert example([read("x > 1")]) is None
