"""What the rest of a document, or a derivation's declarations, say about a formula."""

import pytest

from symgum.errors import InputError
from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_reader import author_latex, read_latex, readings
from symgum.syntax.latex_symbols import SymbolTable, can_refute
from symgum.terms import ONE, Apply, Bind, Const, Cov, Draw, Index, Kind, Mul, Sym, free_symbols, is_matrix, is_random


def within(document, text, **hints):
    return read_latex(text, infer([*document, text], **hints))


def test_use_elsewhere_decides_between_a_product_and_a_call():
    assert isinstance(within([r"2h + 1"], "h(u+v)"), Mul)
    assert isinstance(within([r"h(u) = u^2"], "h(u+v)"), Apply)
    assert isinstance(within([r"2h + 1"], "h(u+v)", functions=["h"]), Apply)


def test_e_and_pi_are_constants_until_the_document_makes_them_variables():
    assert within([r"\log u"], r"e \pi") == Mul((Const("euler"), Const("pi")))
    assert within([r"e = u - v", r"0 < \pi < 1"], r"e \pi") == Mul((Sym("e"), Sym(r"\pi")))
    assert within([r"e = u - v"], "e^{-u}").base == Const("euler")


def test_a_run_of_letters_is_a_name_only_if_they_never_stand_alone():
    assert within([], "SSE") == Sym(r"\mathrm{SSE}")
    assert isinstance(within([r"S + E"], "SSE"), Mul)


def test_a_subscript_is_an_index_once_the_document_counts_with_it():
    assert isinstance(within([], "u_3"), Sym)
    assert isinstance(within([r"\sum_{k=1}^m u_k"], "u_3"), Index)
    assert isinstance(within([r"\sum_{k=1}^m u_k"], r"u_\mathrm{top}"), Sym)
    assert within([r"\sum_{k=1}^m u_k"], "m").kind is Kind.INTEGER


def test_a_sum_without_bounds_takes_the_only_ones_written():
    assert within([r"\sum_{k=1}^m u_k"], r"\sum_k v_k").args == (ONE, Sym("m", Kind.INTEGER))
    assert within([r"\sum_{k=1}^m u_k", r"\sum_{k=0}^r u_k"], r"\sum_k v_k").args[0] != ONE


def test_a_superscript_counts_in_an_iteration():
    assert isinstance(within([r"w^{k+1} = w^k - c"], "w^k"), Index)
    assert within([], "w^k") == Sym("w") ** Sym("k")


def test_what_is_differentiated_is_a_function_everywhere():
    assert isinstance(within([r"\frac{dv}{dt} = c"], "v"), Apply)
    assert isinstance(within([r"\frac{dv}{dt} = c"], r"\dot{v}"), Bind)


@pytest.mark.parametrize(
    ("document", "arrays", "numbers"),
    [
        ([r"(u - M w)^T (u - M w) + c w^T w"], "u M w", "c"),
        ([r"M \in \mathbb{R}^{m \times r}", r"K = M N + s^2 I"], "M N K", "s m"),
        ([r"e^{\mathbf{M} T} \mathbf{u} + c \mathbf{M} \mathbf{u} t"], r"\mathbf{M} \mathbf{u}", "T c t"),
        ([r"(MN)^{-1}"], "M N", ""),
        ([r"M N = N M"], "", "M N"),
    ],
)
def test_arrays_are_told_from_numbers(document, arrays, numbers):
    table = infer(document)
    assert all(is_matrix(read_latex(name, table)) for name in arrays.split())
    assert not any(is_matrix(read_latex(name, table)) for name in numbers.split())


def test_entries_belong_to_the_vector_beside_them():
    total, product = readings([r"\sum_{k=1}^m w_k^2", r"w^\top w"])[0].terms
    assert Sym("w", shape=("m", 1)) in set(free_symbols(total)) & set(free_symbols(product))
    assert author_latex(total) == r"\sum_{k=1}^{m} w_{k}^{2}"


def test_rows_of_a_matrix_beside_it_have_no_counterexample():
    assert not can_refute(*readings([r"\sum_{k=1}^m z_k z_k^\top", r"Z^\top Z"])[0].terms)


@pytest.mark.parametrize("best", ["w^*", r"w^\star"])
def test_iterates_are_not_rows_of_their_optimum(best):
    assert can_refute(*readings([rf"\|w_{{k+1}} - {best}\|^2", rf"\|w_k + {best}\|^2"])[0].terms)


@pytest.mark.parametrize(
    ("document", "random", "fixed"),
    [
        ([r"\mathbb{E}[c Y + \mu + \varepsilon]"], r"Y \varepsilon", r"c \mu"),
        ([r"\mathrm{Var}(\theta)"], r"\theta", ""),
        ([r"\mathbb{E}[\hat\theta - \theta]"], r"\hat\theta", r"\theta"),
        ([r"m \sim \mathcal{N}(0, 1)", r"\mathbb{E}[m Y]"], "m Y", ""),
        ([r"S = c U + V", r"\mathbb{E}[S]"], "S U V", "c"),
        ([r"\bar{y} = \mathbb{E}[y]", r"\mathbb{E}[(y - \bar{y})^2]"], "y", r"\bar{y}"),
        ([r"\mathbb{E}[c W(t) Y]"], "W(t) Y", "c t"),
    ],
)
def test_random_symbols_are_told_from_fixed_ones(document, random, fixed):
    table = infer(document)
    assert all(is_random(read_latex(name, table)) for name in random.split())
    assert not any(is_random(read_latex(name, table)) for name in fixed.split())


def test_formulas_that_cannot_be_read_do_not_stop_inference():
    assert is_matrix(within([r"\frac{", "", r"\log " * 500, r"M^\top"], "M"))


RATE, TIME, LOSS = Sym("eta"), Sym("t", Kind.NATURAL), Sym("loss", Kind.FUNCTION)
STATE, NOISE = Sym("h", Kind.RANDOM), Sym("noise")
DECLARED = SymbolTable.declaring([RATE, TIME, LOSS, STATE, NOISE], {"loss": r"\mathcal{L}", "noise": r"\sigma^2"})


def test_declared_symbols_are_read_by_their_notation():
    assert read_latex(r"\eta (t + 1) \mathcal L(\sigma^2)", DECLARED) == RATE * (TIME + 1) * LOSS(NOISE)
    assert read_latex(r"\mathrm{Cov}(h_t, h_{t+1})", DECLARED) == Cov(STATE[TIME], STATE[TIME + 1])
    assert read_latex(r"h_0 \sim \mathcal{N}(t, \eta)", DECLARED) == Draw(STATE[0], TIME, RATE)


def test_a_sequence_is_read_by_its_template():
    table = SymbolTable.declaring([STATE, TIME], {"h": "h^{(#1)}"})
    assert read_latex(r"h^{(t+1)}", table) == STATE[TIME + 1]


def test_a_symbol_that_was_not_declared_is_refused():
    with pytest.raises(InputError, match=r"\\nu is not a declared symbol"):
        read_latex(r"\eta + \nu", DECLARED)
