"""What each notation means. Expected terms are written in plain syntax, which shares no code with this reader."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symgum.errors import InputError, LimitError
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_reader import author_latex, read_latex, readings
from symgum.syntax.latex_symbols import can_refute, is_opaque
from symgum.syntax.plain_reader import read
from symgum.terms import Kind, Sym, free_symbols, substitute, walk
from tests.terms.strategies import quick

FUNCTIONS = {name: Sym(name, Kind.FUNCTION) for name in "fg"}


def bare(term):
    """The term with plain names and no kinds, except that functions stay functions."""
    if isinstance(term, Sym):
        name = term.name.removesuffix("_{#1}").lstrip("\\")
        return Sym(name, Kind.FUNCTION if term.kind is Kind.FUNCTION else Kind.REAL)
    return term.map(bare)


MEANINGS = {
    r"-ab + c": "-a*b + c",
    r"\dfrac{a}{b+c} \tfrac34 {u \over v}": "(a/(b+c))*(3/4)*(u/v)",
    r"a/b \cdot c": "a/b*c",
    r"u \times -v": "u*(-v)",
    r"x^23": "x^2*3",
    r"q^\frac13": "q^(1/3)",
    r"{x^2}^3": "(x^2)^3",
    r"\bigl[ a + \left\{ b - c \right\} \bigr] d": "(a + (b - c))*d",
    r"\left( a + b \right. \\ & \quad \left. - c \right) u": "(a + b - c)*u",
    r"|a| |b - |c||": "abs(a)*abs(b - abs(c))",
    r"\lfloor u \rfloor - \left\lceil v \right\rceil": "floor(u) - ceil(v)",
    r"\sqrt[4]{u} + \sqrt[3]{-8} + \sqrt2": "u^(1/4) + (-(8^(1/3))) + sqrt(2)",
    r"{n \choose 2} (2m)! + 5\%": "binomial(n, 2)*factorial(2*m) + 5/100",
    r"12{,}500 + 0.50 + 1e-3": "12500 + 0.50 + 1*10^-3",
    r"\cos 3\theta \sin\theta": "cos(3*theta)*sin(theta)",
    r"\ln u \cdot v + \log^2 u + \log n!": "log(u)*v + log(u)^2 + log(factorial(n))",
    r"\log_3 u + \tan^{-1} v + \sec v": "log(u)/log(3) + atan(v) + 1/cos(v)",
    r"\exp{-u} v + \operatorname{exp}\{u\} + exp(u)": "exp(-u)*v + exp(u) + exp(u)",
    r"e^{u} + \mathrm{e}": "euler^u + euler",
    r"\Gamma(u) \mathrm{B}(u, v) \psi(v)": "gamma(u)*beta(u, v)*digamma(v)",
    r"\max\{u, 0\} - \min(u, v)": "max(u, 0) - min(u, v)",
    r"r(1 - r) + f(u) + f(u + v)": "r*(1 - r) + f(u) + f(u + v)",
    r"\textcolor{red}{a} + \underbrace{b}_{\text{is $b$}} + \cancel{c} \label{eq:a_b}.": "a + b + c",
    "α² − ½·β": "alpha^2 - 1/2*beta",
    r"\sum_{k=2}^{m} c u_k - c": "sum(c*u[k], k, 2, m) - c",
    r"\sum_{k=2}^{m} u_k + v_k - c": "sum(u[k] + v[k], k, 2, m) - c",
    r"\sum_{0 \le k < m} u_{k+1} - u_0": "sum(u[k + 1], k, 0, m - 1) - u[0]",
    r"\prod_{k=1}^m u_k \prod_{k=1}^m v_k": "product(u[k], k, 1, m)*product(v[k], k, 1, m)",
    r"u_1 + u_2 + \dots + u_m": "sum(u[k], k, 1, m)",
    r"1 + q + q^2 + q^3 + \cdots": "sum(q^k, k, 0, inf)",
    r"m(m-1) \cdots (m-r+1)": "product(m - k, k, 0, r - 1)",
    r"\int_0^1 \int_0^u u + v \, dv \, du \, c": "integral(integral(u + v, v, 0, u), u, 0, 1)*c",
    r"\int_1^2 \frac{du}{u} + \int_{\mathbb{R}} du \, f(u)": "integral(1/u, u, 1, 2) + integral(f(u), u, -inf, inf)",
    r"\left[ c x^2 \right]_0^1": "between(c*x^2, x, 0, 1)",
    r"\left. u^2 + c \right|_{u=3}": "3^2 + c",
    r"\frac{\partial^2}{\partial u \partial v} u v": "derivative(derivative(u*v, v, v), u, u)",
    r"f'(u) + df(u)/du": "derivative(f(u), u, u) + derivative(f(u), u, u)",
    r"\frac{\partial}{\partial s^2} s^4": "derivative(s^4, s, s)/(2*s)",
    r"\frac{d + 1}{d - 1}": "(d + 1)/(d - 1)",
    r"\lim_{k \to \infty} u_k + c": "limit(u[k], k, inf) + c",
    r"\mathbb{E}[Y]^2 + \mathbb{E} Y^2 + \text{Cov}(Y, Z)": "E(Y)^2 + E(Y^2) + Cov(Y, Z)",
    r"M^{-\top} N^T + \operatorname{tr} M + |M|": "transpose(M)^-1*transpose(N) + trace(M) + det(M)",
    r"(M'M)^{-1}": "(transpose(M)*M)^-1",
    r"\|u\|_2^2 + \langle u, v \rangle": "transpose(u)*u + transpose(u)*v",
    r"\left[\begin{array}{cc} a & 0 \\ 1 & b \\ \end{array}\right]": "[[a, 0], [1, b]]",
    r"u, v > 0": "u > 0 and v > 0",
    r"0 \le u < 1 \text{ or } u = 2": "0 <= u < 1 or u == 2",
    r"u \in (0, 1], v \in [2, \infty)": "0 < u <= 1 and 2 <= v",
    r"u \notin \{1, 3\}": "not (u == 1 or u == 3)",
    r"k = 1, \dots, m": "1 <= k <= m and integer(k)",
    r"m \in \mathbb{N}": "integer(m) and m >= 0",
    r"\forall u > 0, \exists v : v^2 = u": "forall(u, implies(u > 0, exists(v, v^2 == u)))",
}


@pytest.mark.parametrize("text", MEANINGS)
def test_notation_has_its_usual_meaning(text):
    assert bare(read_latex(text)) == bare(read(MEANINGS[text], FUNCTIONS))


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        (r"u/2v", ["u/(2*v)", "u/2*v"]),
        (r"\log u v", ["log(u*v)", "log(u)*v"]),
        (r"\ln(1+u)^2", ["log((1 + u)^2)", "log(1 + u)^2"]),
        (r"g(u+v)", ["g(u + v)", "g*(u + v)"]),
        (r"3\frac12", ["3*(1/2)", "3 + 1/2"]),
        (r"\mathbb{E}(Y - c)^2", ["E((Y - c)^2)", "E(Y - c)^2"]),
        (r"\prod_{k=1}^m u_k \cdot c", ["product(u[k], k, 1, m)*c", "product(u[k]*c, k, 1, m)"]),
    ],
)
def test_what_convention_leaves_open_has_every_reading(text, meanings):
    found = readings([text])
    expected = [bare(read(meaning, FUNCTIONS if "g(" in meaning else {})) for meaning in meanings]
    assert [bare(reading.terms[0]) for reading in found] == expected
    assert [bool(reading.choices) for reading in found] == [False, True]


def test_both_sides_make_the_same_choice():
    found = readings([r"g(u+v)", r"g(u+v) + 1"])
    assert len(found) == 2
    assert all(right.terms[0] == left for left, right in (reading.terms for reading in found))


@pytest.mark.parametrize(
    "spellings",
    [
        (r"\hat\beta_1^2", r"\widehat{\beta_1}^2", r"{\hat{\beta}}^{2}_{1}"),
        (r"\bm{\hat x}", r"\hat{\mathbf x}", r"\hat{\bf x}"),
        (r"u'", r"u^\prime", "u′"),
        (r"s_\text{low}", r"s_{\rm low}", r"s_{\mathrm{low}}"),
        (r"\Pr(Y \le 1)", r"\mathrm{Pr}\left(Y \leq 1\right)"),
    ],
)
def test_spellings_of_one_symbol_agree(spellings):
    assert len(set(map(read_latex, spellings))) == 1


def test_different_symbols_stay_apart():
    written = r"u u' u^* \hat{u} \bar{u} \mathbf{u} u_1 u_{ab} u_{ba} u^{(1)} u^{+} \dot{u} \Delta{u} u_{a+b}"
    names = written.split()
    terms = [read_latex(name) for name in names]
    assert all(isinstance(term, Sym) for term in terms)
    assert len(set(terms)) == len(names)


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


def test_one_unstated_range_on_both_sides_has_a_model():
    assert can_refute(*readings([r"\sum_{k \in S} u_k", r"\sum_{k \in S} u_k^2"])[0].terms)
    assert not can_refute(*readings([r"\sum_{k \in S} u_k", r"\sum_{k \in R} u_k"])[0].terms)


@pytest.mark.parametrize(
    ("text", "column", "reason"),
    [
        (r"u + (v", 5, "never closed"),
        (r"u + v]", 6, "closes no bracket"),
        (r"(u + v]", 7, "closed by"),
        (r"u + \frac{v}", 5, "lacks an argument"),
        (r"u + \mystery", 5, "unknown command"),
        (r"u +", 3, "missing"),
        (r"4 5", 3, "two numbers"),
        (r"u^2^3", 4, "two scripts"),
        (r"{u + v}^2", 1, "use brackets"),
        (r"u \text{ if } v", 3, "not a formula"),
        (r"u \qquad (3)", 3, "unexpected"),
        (r"u | v", 3, "no partner"),
        (r"1 + 3 + \dots + m", 9, "dots"),
        (r"e^{i u}", 4, "complex"),
        (r"m!!", 2, "not read"),
        (r"u \approx v", 3, "no exact meaning"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(text, column, reason):
    with pytest.raises(InputError, match=reason) as caught:
        read_latex(text)
    assert caught.value.column == column


@pytest.mark.parametrize(
    "text",
    [
        "{" * 500,
        r"\log " * 500 + "u",
        "u/" * 500 + "u",
        "u+" * 6000 + "u",
        "9" * 5000,
        r"\frac{d^9}{du^9}" * 40 + "u^2",
    ],
    ids=["braces", "functions", "quotients", "length", "digits", "derivatives"],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        read_latex(text)


_PIECES = sorted({piece for text in MEANINGS for piece in text.split()} | set("{}()[]|^_',=d1$#\\") | {r"\right."})


@settings(quick, max_examples=500)
@given(st.lists(st.sampled_from(_PIECES), max_size=7).map(" ".join))
def test_any_text_is_read_or_refused(text):
    try:
        found = readings([text])
    except InputError as error:
        assert error.message
    else:
        assert all(latex(reading.terms[0]) for reading in found)


def test_a_greek_letter_in_opaque_notation_does_not_run_into_the_next():
    assert r"\sigma z" in author_latex(read_latex(r"\max_u (\sigma z + u)"))
