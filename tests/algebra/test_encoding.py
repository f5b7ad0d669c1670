import pytest

from symgum.algebra.domain import guarded
from symgum.algebra.encoding import comparisons
from symgum.algebra.solver import consistent
from symgum.syntax.plain_reader import read_formula


@pytest.mark.parametrize("atom", ["abs(1/x)", "sqrt(1/x)", "floor(1/x)", "max(1/x, 2)", "(1/x)^(1/3)"])
def test_an_undefined_atom_does_not_constrain_its_denominator(atom):
    assert consistent((guarded(read_formula(f"x = 0 and not {atom} > 0")),))


def test_only_comparisons_of_numbers_outside_quantifiers_are_arithmetic():
    claim = read_formula("implies(x > 0, [[1]] == [[y]]) and not exists(z, z > 0)")
    assert list(comparisons(claim)) == [read_formula("x > 0")]
