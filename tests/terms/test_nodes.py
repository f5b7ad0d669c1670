import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given

from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import Eq, Kind, Sym, expr, formula
from tests.terms.strategies import formulas, quick

x, y = Sym("x"), Sym("y")


def test_nothing_is_simplified_or_reordered():
    assert [plain(term) for term in (x / x, 1 - y**2 * x, x + 0, Eq(x, x))] == ["x/x", "1 - y**2*x", "x + 0", "x == x"]
    assert x + y != y + x
    assert Sym("x", Kind.NATURAL) != x


def test_python_numbers_are_taken_exactly():
    numbers = (0.25, -3, Fraction(-1, 3), np.int64(2), np.float64(0.5))
    assert [plain(expr(number)) for number in numbers] == ["0.25", "-3", "-1/3", "2", "0.5"]


@pytest.mark.parametrize("value", [1 / 3, float("nan"), float("inf"), True, "x", 1j, None])
def test_other_values_are_refused(value):
    with pytest.raises(InputError):
        expr(value)


def test_python_logic_cannot_drop_a_bound():
    with pytest.raises(InputError, match="no Python truth value"):
        formula(-1 <= x <= 1)
    with pytest.raises(InputError, match="Eq"):
        formula(x == y)


@quick
@given(formulas)
def test_a_copy_is_equal_and_hashes_alike(term):
    for copy in (pickle.loads(pickle.dumps(term)), term.map(lambda child: child)):
        assert copy == term
        assert hash(copy) == hash(term)
