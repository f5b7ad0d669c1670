"""What the table of a document records for the checker. `readings/` shows how it changes a reading."""

import pytest

from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.latex_symbols import SymbolTable
from symgum.terms import Sym, is_matrix


def test_a_function_has_the_arguments_that_it_is_seen_with():
    table = infer(["f(x, y) + f(u) + g''(a + b)", "v'' + w' + z", r"\sin(x) + 2(x)"])
    assert table.arguments == {"f": {"x", "y", "u"}, "v": {"x", "t"}}
    assert table.called == {"f"}


@pytest.mark.parametrize(
    ("formula", "given_a_value"),
    [("i = 0.05", {"i"}), (r"i = \sqrt{-1}", set()), (r"j \in \mathbb{C}", set()), ("a = 1 - a", set())],
)
def test_only_a_value_or_a_range_makes_a_variable_of_a_constant(formula, given_a_value):
    assert infer([formula]).plain == given_a_value


def test_formulas_that_cannot_be_read_are_passed_over():
    too_deep = r"N^\top = " + r"\frac{d^9}{du^9}" * 23 + "u"
    table = infer([r"\frac{", "", r"\log " * 60, too_deep, r"M^\top = ?".ljust(200)])
    assert is_matrix(read_latex("M", table))
    assert not is_matrix(read_latex("N", table))


def test_without_a_notation_a_declared_symbol_is_written_as_it_prints():
    assert read_latex(r"\eta_1", SymbolTable.declaring([Sym("eta1")])) == Sym("eta1")
