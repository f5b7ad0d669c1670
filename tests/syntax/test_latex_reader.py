"""What holds of every reading, and the limits. `readings/` has what each notation means."""

import inspect
import sys

import pytest

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_reader import author_latex, read_latex, readings
from symgum.syntax.latex_symbols import IMAGINARY, can_refute, imaginary_units, is_opaque
from symgum.syntax.reading.vocabulary import commands
from symgum.terms import Index, Sym, expr, free_symbols, substitute, walk


@pytest.mark.parametrize(
    "text",
    [
        r"\hat{\sigma}_{0}^{2} + \mathrm{SSE}",
        r"\sum_{j=1}^{m} \sum_{k=1}^{m} c_{jk} y^{(k)}",
        r"\sum_{u \in S} q(u \mid v)",
        r"\int \mathcal{N}(u; m, s) \,\mathrm{d}u",
        r"(I - M^{\top}) M",
    ],
)
def test_a_term_prints_back_as_its_author_wrote_it(text):
    assert latex(read_latex(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        r"q(u \mid v)",
        r"\mathrm{KL}[Q \| R]",
        r"\mathbb{E}[Y | Z]",
        r"\arg\max_u f(u)",
        r"\nabla_u f(u)",
        r"\|u\|_1",
        r"\int u \, du",
        r"\frac{d^m}{du^m} f(u)",
        r"\frac{d}{dt} (u v)",
        r"\begin{cases} u & u > 0 \\ 0 & \text{otherwise} \end{cases}",
        r"\lim_{u \to 0^+} 1/u",
        r"u \pm v",
        r"\Phi(u)",
        r"M_m N_m \cdots M_1 N_1",
    ],
)
def test_notation_with_no_rule_is_opaque(text):
    term = read_latex(text)
    assert is_opaque(term)
    assert not can_refute(term, read_latex("0"))


@pytest.mark.parametrize(
    "body",
    [
        r"q_k(u \mid v)",
        r"\max_j c_{jk}",
        r"\overline{u_k v}",
        r"\mathbb{E}_{q_k}[Y]",
        r"\mathbb{1}_{A_k}",
        r"\sum_{j \ne k} u_j",
        r"\int_{A_k} f(u) du",
        r"m_{c_k}",
        r"c_{abk}",
        r"y^{(k)}",
    ],
)
def test_no_name_hides_a_bound_variable(body):
    total = read_latex(rf"\sum_{{k=1}}^{{N}} {body}")
    assert total.variable in free_symbols(total.body)
    assert total.variable not in walk(substitute(total.body, {total.variable: Sym("other")}))


def test_a_greek_letter_in_opaque_notation_does_not_run_into_the_next():
    assert r"\sigma z" in author_latex(read_latex(r"\max_u (\sigma z + u)"))


def test_the_entries_of_a_vector_print_with_one_index():
    total, _ = readings([r"\sum_{k=1}^m w_k^2", r"w^\top w"])[0].terms
    assert author_latex(total) == r"\sum_{k=1}^{m} w_{k}^{2}"
    matrix, vectors = Sym("A", shape=(2, 2)), Sym("v", shape=(2, 1))
    for other in (matrix[2, 1], vectors[2, 2], Index(matrix + matrix, (expr(2), expr(1)))):
        assert author_latex(other) == latex(other)


def test_the_imaginary_unit_is_no_variable():
    table = infer(["e^{ix}"], reads_complex=True)
    assert imaginary_units(read_latex("x + i j", table)) == (IMAGINARY["i"],)
    with pytest.raises(InputError, match="imaginary"):
        read_latex(r"\mathrm{i}", infer([]))


def test_a_text_is_read_alike_whatever_was_read_before():
    pairs = [[r"\sum_i u_i", r"\sum_j u_j"], [r"w_{k+1}", r"w^\top w"], ["a/2b", "c"]]
    for texts in pairs:
        table = infer(texts)
        alone = [read_latex(text, table) for text in texts]
        assert readings(texts, table) == readings(texts)
        assert alone == [read_latex(text, table) for text in texts]


def test_commands_are_listed_without_their_backslash():
    assert commands("big Big") == {r"\big", r"\Big"}


DEEPEST = {
    "braces": (lambda n: "{" * n + "u" + "}" * n, 50),
    "arguments": (lambda n: r"\hat" * n + " u", 50),
    "brackets": (lambda n: "(" * n + "u" + ")" * n, 49),
    "functions": (lambda n: r"\log " * n + "u", 49),
    "signs": (lambda n: "-" * n + "u", 50),
    "signs in brackets": (lambda n: "(" + "-" * n + "u)", 49),
    "quotients": (lambda n: "u" + "/u" * n, 50),
    "marks": (lambda n: "u" + r"\%" * n, 49),
    "negations": (lambda n: r"\lnot " * n + "u > 0", 48),
    "negations of no value": (lambda n: r"\lnot " * n + r"\text{true}", 49),
    "opaque brackets": (lambda n: r"\max_u" + "(" * n + "u" + ")" * n, 50),
    "opaque brackets in a script": (lambda n: r"{\max_{" + "(" * n + "u" + ")" * n + "} u}", 49),
    "opaque bars": (lambda n: r"\max_u ((" + r"\lvert " * n + "u" + r"\rvert" * n + "))", 49),
    "derivatives": (lambda n: r"\frac{d^9}{dx^9}" * 22 + r"\frac{d}{dx}" * n + "x", 1),
    "digits": (lambda n: "9" * n, limits.NUMBER_DIGITS),
    "characters": (lambda n: "u%".ljust(n), limits.FORMULA_CHARACTERS),
    "tokens": (lambda n: "u" + "&" * (n - 1), limits.LATEX_TOKENS - 1),
}


@pytest.mark.parametrize("kind", DEEPEST)
def test_input_is_read_up_to_a_limit_and_refused_past_it(kind):
    written, most = DEEPEST[kind]
    assert read_latex(written(most), infer([])) is not None
    with pytest.raises(InputError, match=r"deep|more than|longer than"):
        read_latex(written(most + 1), infer([]))


@pytest.mark.parametrize("piece", ["{u}", r"\hat u", "(u)", r"\frac1u"])
def test_what_stands_side_by_side_is_not_nested(piece):
    side_by_side = " + ".join([piece] * 51)
    assert len(read_latex(side_by_side, infer([])).terms) == 51
    for written, most in (DEEPEST["braces"], DEEPEST["functions"]):
        with pytest.raises(LimitError):
            read_latex(f"{piece} + {written(most + 1)}", infer([]))


def test_conditions_side_by_side_are_not_nested():
    assert len(read_latex(r" \lor ".join(["u > 0"] * 51), infer([])).parts) == 51
    with pytest.raises(LimitError):
        read_latex(r"u > 0 \lor " * 3 + r"\lnot " * 48 + "u > 0", infer([]))


def test_a_stack_that_runs_out_is_a_limit_too():
    table, most = infer([]), sys.getrecursionlimit()
    assert read_latex(r"\log " * 30 + "v", table) is not None
    sys.setrecursionlimit(len(inspect.stack(0)) + 60)
    try:
        with pytest.raises(LimitError, match="too deeply"):
            read_latex(r"\log " * 30 + "u", table)
    finally:
        sys.setrecursionlimit(most)


def test_failed_attempts_cannot_multiply_without_end():
    assert is_opaque(read_latex(r"\|" * 8 + "u" + r"\|_1" * 8, infer([])))
    with pytest.raises(LimitError, match="too involved"):
        read_latex(r"\|" * 14 + "u" + r"\|_1" * 14, infer([]))


def test_five_open_choices_are_the_most():
    choices = [f"1/2{letter}" for letter in "abcuvw"]
    assert len(readings(choices[:5])) == 32
    with pytest.raises(InputError, match="more than 32 ways"):
        readings(choices)
