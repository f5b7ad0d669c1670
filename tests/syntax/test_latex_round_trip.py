"""Printing a term as LaTeX and reading it back, given its symbols, gives the same term."""

from hypothesis import given, settings

from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_reader import readings
from symgum.syntax.latex_symbols import SymbolTable
from tests.terms.strategies import SYMBOLS, expressions, formulas, quick

TABLE = SymbolTable.declaring(SYMBOLS.values())


@settings(quick, max_examples=400)
@given(expressions | formulas)
def test_a_printed_term_reads_back_in_one_way(term):
    assert [reading.terms for reading in readings([latex(term)], TABLE)] == [(term,)]
