import numpy as np
import pytest
import sympy
from flint import fmpq, fmpq_mat

from symgum import plain
from symgum.algebra.grids import Field, Sparse, number
from symgum.algebra.ring import constant_value
from symgum.algebra.work import OutOfWork
from symgum.gaussian.polynomials import solve, written_in
from symgum.syntax.plain_reader import read_expr


def field_of(*texts, size=2):
    terms = list(map(read_expr, texts))
    field = Field(terms, size)
    return field, [field.values[term] for term in terms]


def same(term, text):
    return constant_value(term - read_expr(text)) == 0


@pytest.mark.parametrize("seed", range(4))
def test_sparse_matrices_agree_with_flint(seed):
    field, rng = Field([], 1000), np.random.default_rng(seed)
    entries = [[fmpq(int(n)) for n in rng.integers(-1, 2, 6)] for _ in range(3)]

    def computed(make):
        a, b, c = (make(2, 3, values) for values in entries)
        return (a - b * fmpq(3)) * c.transpose() * (a + c) + b * fmpq(0)

    found, expected = computed(field.grid), computed(fmpq_mat)
    assert isinstance(found, Sparse) and (found.nrows(), found.ncols(), found[1, 2]) == (2, 3, expected[1, 2])
    assert found.entries() == expected.entries()


@pytest.mark.parametrize(
    "text", ["-2/3", "0", "a/(1 - b)", "1/a + 1/b", "sqrt(1 - a**2)/2", "-a", "exp(-d)*a**b", "sqrt(1 + sqrt(a))"]
)
def test_a_coefficient_comes_back_as_it_went_in(text):
    field, (value,) = field_of(text)
    assert same(field.term(value), text)


def test_numbers_are_printed_in_lowest_terms():
    assert [plain(number(fmpq(p, q))) for p, q in ((-4, 6), (3, 1), (0, 1), (1, 2))] == ["-2/3", "3", "0", "1/2"]


def test_only_true_relations_between_roots_and_waves_are_used():
    field, (root, a, sine, cosine, other) = field_of("sqrt(1 - a)", "a", "sin(w)", "cos(w)", "sin(v)")
    assert not field.reduced(root**4 - (1 - a) ** 2) and not field.reduced(sine**2 + cosine**2 - 1)
    assert field.reduced(other**2 + cosine**2 - 1) and field.reduced(root - 1 + a)
    assert field.vanishes(field.grid(1, 2, [root**2 + a - 1, field.zero]))
    assert not field.vanishes(field.grid(1, 2, [root**2 + a - 1, a]))
    assert same(field.term(root**3, 1 - a), "sqrt(1 - a)")


@pytest.mark.parametrize(
    "rows",
    [
        [["0", "a", "1"], ["b", "0", "2"], ["1", "3", "0"]],
        [["a", "1", "0"], ["a", "1", "b"], ["0", "2", "1"]],
        [["a", "0", "0"], ["0", "b", "1"], ["2", "0", "a"]],
        [["1", "2", "0"], ["3", "1/2", "1"], ["0", "1", "5"]],
    ],
)
def test_determinants_solutions_and_characteristic_polynomials_agree_with_sympy(rows):
    field, values = field_of(*sum(rows, []))
    matrix, z, grid = sympy.Matrix(rows), sympy.Symbol("z"), [values[n : n + 3] for n in (0, 3, 6)]
    assert same(field.term(field.determinant(grid)), str(matrix.det()))
    tops, bottom = solve(field, grid, [field.one, field.zero, 2 * field.one])
    for top, expected in zip(tops, matrix.solve(sympy.Matrix([1, 0, 2])), strict=True):
        assert same(field.term(top, bottom), str(expected))
    found = field.characteristic(field.grid(3, 3, values), 2 * field.one)
    scaled = written_in(field, read_expr("z"), found / field.coefficients(found)[0])
    assert same(scaled, str((sympy.eye(3) - z * matrix / 2).det()))


@pytest.mark.parametrize("entry", ["a", "2"])
def test_a_singular_system_has_the_denominator_zero(entry):
    field, (a,) = field_of(entry)
    assert not solve(field, [[a, a], [2 * a, 2 * a]], [field.one, a])[1]
    assert not solve(field, [[0 * a, a], [0 * a, a]], [field.one, a])[1]


def test_a_formula_too_long_to_print_is_given_up():
    field, values = field_of(*"abcdef")
    with pytest.raises(OutOfWork):
        field.term(sum(values, field.one) ** 14)


def test_a_zero_pivot_swaps_rows():
    field, (a,) = field_of("a")
    assert field.determinant([[0 * a, a, a], [a, 0 * a, a], [a, a, 0 * a]]) == 2 * a**3


def test_a_root_is_reduced_before_the_roots_in_it():
    field, (outer, inner, a) = field_of("sqrt(1 + sqrt(a))", "sqrt(a)", "a")
    assert field.reduced(outer**4) == 1 + 2 * inner + a


def test_only_what_every_entry_shares_with_the_bottom_is_cancelled():
    field, (a, b) = field_of("a", "b")
    top, bottom = field.cancelled(field.grid(1, 3, [a * b, field.zero, a]), a * a * b)
    assert (top.entries(), bottom) == ([b, 0, 1], a * b)


def test_an_expanded_value_has_its_divisions_back():
    field, (ratio, b) = field_of("a/(1 - b)", "b")
    assert same(field.expanded(ratio * b), "a*b/(1 - b)")


def test_a_root_that_divides_leaves_no_square_in_a_term():
    field = Field([pole := read_expr("1/sqrt(a)")])
    assert plain(field.term(field.one, 1 - field.values[pole] ** 2)) == "a/(a - 1)"
