"""Random input: a printed term reads back as itself, and any other text is read or refused."""

from hypothesis import given, settings
from hypothesis import strategies as st

from symgum.errors import InputError
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_reader import readings
from symgum.syntax.latex_symbols import SymbolTable
from symgum.terms import Call, Mul, Pow, expr
from tests.syntax.tables import paragraphs
from tests.terms.strategies import SYMBOLS, expressions, formulas, quick

TABLE = SymbolTable.declaring(SYMBOLS.values())


@settings(quick, max_examples=400)
@given(expressions | formulas)
def test_a_printed_term_reads_back_in_one_way(term):
    assert [reading.terms for reading in readings([latex(term)], TABLE)] == [(term,)]


@quick
@given(st.sampled_from(["sin", "cos", "tan", "sinh", "cosh", "tanh"]), expressions, st.integers(-1, 12), expressions)
def test_a_power_of_a_wave_reads_back(name, angle, power, factor):
    term = Mul((Pow(Call(name, (angle,)), expr(power)), factor))
    assert [reading.terms for reading in readings([latex(term)], TABLE)] == [(term,)]


_PIECES = {piece for _, rows in paragraphs() for question, _ in rows for piece in question.split()}


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from(sorted(_PIECES | set("{}()[]|^_',=d1$#\\"))), max_size=7).map(" ".join))
def test_any_text_is_read_or_refused(text):
    try:
        found = readings([text])
    except InputError as error:
        assert error.message
    else:
        assert all(latex(reading.terms[0]) for reading in found)
