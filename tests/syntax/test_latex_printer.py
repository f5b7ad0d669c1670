import pytest

from symgum.syntax.latex_names import name_in_latex
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.plain_reader import read
from symgum.terms import TRUE, Draw, Eq, Kind, Model, Named, Not, Sym, Var, exists, forall

SYMBOLS = {"f": Sym("f", Kind.FUNCTION)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 - q^2*rho", r"1 - q^{2} \rho"),
        ("p - (q - r)", "p - (q - r)"),
        ("p + (q + r)", "p + (q + r)"),
        ("p - -q", "p - (-q)"),
        ("-(p + q)", "-(p + q)"),
        ("p*(-q)", "p (-q)"),
        ("p*(q*r)", "p (q r)"),
        ("2*3*p*4", r"2 \cdot 3 p \cdot 4"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("p*(q/r)", r"p \frac{q}{r}"),
        ("(p + q)/(2*r)", r"\frac{p + q}{2 r}"),
        ("(p/q)^2", r"\left(\frac{p}{q}\right)^{2}"),
        ("(-p)^2", "(-p)^{2}"),
        ("-p^2", "-p^{2}"),
        ("(p^q)^r", "(p^{q})^{r}"),
        ("p^q^r", "p^{q^{r}}"),
        ("p^(1/2)", "p^{1/2}"),
        ("p^((1/2)*q)", r"p^{\frac{1}{2} q}"),
        ("p^((q + 1)/2)*p^(1/(q + 1))", r"p^{\frac{q + 1}{2}} p^{\frac{1}{q + 1}}"),
        ("rate*p*loss*Var(q)", r"\mathit{rate} \, p \, \mathit{loss} \, \mathrm{Var}(q)"),
        ("(P + Q)[i, j]", "(P + Q)_{i,j}"),
        ("[[p, q]]^2", r"\begin{pmatrix} p & q \end{pmatrix}^{2}"),
        ("trace([[p]])^2", r"\left(\mathrm{tr}\begin{pmatrix} p \end{pmatrix}\right)^{2}"),
        ("det(P) + exp([[p]])", r"\det(P) + \exp\left(\begin{pmatrix} p \end{pmatrix}\right)"),
        ("identity(n) + identity(2)", "I_{n} + I_{2}"),
        (
            "integral(p*q*sum(u, k, 0, n), u, 0, 1)",
            r"\int_{0}^{1} \left(p q \sum_{k=0}^{n} u\right) \,\mathrm{d}u",
        ),
        ("integral(integral(u, v, 0, 1), u, 0, 1)", r"\int_{0}^{1} \int_{0}^{1} u \,\mathrm{d}v \,\mathrm{d}u"),
        ("cos(p)^2*sinh(p/2)^13", r"\cos^{2}(p) \sinh^{13}\left(\frac{p}{2}\right)"),
        ("(tan(p)^2)^3", r"(\tan^{2}(p))^{3}"),
        ("sin(p)^(-1) + sin(p)^q + sin(p)^0.5", r"(\sin(p))^{-1} + (\sin(p))^{q} + (\sin(p))^{0.5}"),
        ("sin(p)^0", r"(\sin(p))^{0}"),
        ("asin(p)^2", r"(\arcsin(p))^{2}"),
        ("0.250", "0.250"),
        ("euler^p*pi", r"\mathrm{e}^{p} \pi"),
        ("rate*loss", r"\mathit{rate} \, \mathit{loss}"),
        ("x[t-1]^2", "x_{t - 1}^{2}"),
        ("r1[i, j]", "(r_{1})_{i,j}"),
        ("f(p, q)^2", "f(p, q)^{2}"),
        ("log(p)^2", r"(\log(p))^{2}"),
        ("E(p)^2 - E(p^2)", r"\mathbb{E}[p]^{2} - \mathbb{E}[p^{2}]"),
        ("abs(abs(p) - 1)", r"\lvert \lvert p\rvert - 1\rvert"),
        ("floor(p/2)", r"\left\lfloor \frac{p}{2}\right\rfloor"),
        ("factorial(n - 1)*factorial(factorial(n))", "(n - 1)! (n!)!"),
        ("gamma(gamma)", r"\Gamma(\gamma)"),
        ("transpose(P*Q)*transpose(P^-1)", r"(P Q)^{\top} (P^{-1})^{\top}"),
        ("det([[p, 1], [0, q]])", r"\det\begin{pmatrix} p & 1 \\ 0 & q \end{pmatrix}"),
        ("sum(k + 1, k, 0, n)", r"\sum_{k=0}^{n} (k + 1)"),
        ("p*sum(k, k, 0, n) + 1", r"p \sum_{k=0}^{n} k + 1"),
        ("sum(k, k, 0, n)*p", r"\left(\sum_{k=0}^{n} k\right) p"),
        ("integral(p*u, u, 0, inf)", r"\int_{0}^{\infty} p u \,\mathrm{d}u"),
        ("limit(1/u, u, inf)", r"\lim_{u \to \infty} \frac{1}{u}"),
        ("between(u^2, u, 0, 1)", r"\left[u^{2}\right]_{u=0}^{1}"),
        ("derivative(u^2, u, u)", r"\frac{\partial}{\partial u}(u^{2})"),
        ("derivative(u^2, u, 0)", r"\left.\frac{\partial}{\partial u}(u^{2})\right\rvert_{u=0}"),
        ("root(u^3 - 2, u, 1)", r"\mathrm{root}(u^{3} - 2, u, 1)"),
        ("-1 <= p < 1", r"-1 \leq p < 1"),
        ("p < 1 and q != 0 or 0 < r < 1", r"(p < 1 \mathrel{\text{ and }} q \neq 0) \mathrel{\text{ or }} 0 < r < 1"),
        ("not p == q", r"\lnot(p = q)"),
        ("implies(implies(p > 0, q > 0), integer(r))", r"(p > 0 \implies q > 0) \implies r \in \mathbb{Z}"),
        ("iff(exists(p, q, p > q), True)", r"(\exists p, q \in \mathbb{R} :\; p > q) \iff \text{true}"),
    ],
)
def test_terms_print_as_written(text, expected):
    assert latex(read(text, SYMBOLS)) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("eta", r"\eta"),
        ("η", r"\eta"),
        ("λ", r"\lambda"),
        ("r12", "r_{12}"),
        ("s_minus", "s_{-}"),
        ("sigma_max", r"\sigma_{\mathrm{max}}"),
        ("theta_hat_1", r"\hat{\theta}_{1}"),
        ("x_prime", "x'"),
        ("_tmp", r"\mathit{\_tmp}"),
        ("débit", r"\mathit{d\textit{é}bit}"),
        (r"\bar{x}", r"\bar{x}"),
        (r"\alpha", r"\alpha"),
        ("x_{1}", "x_{1}"),
        ("x_", r"\mathit{x\_}"),
        ("Λ", r"\Lambda"),
        ("a*ж€", r"\mathit{a*[U0436][U20AC]}"),
    ],
)
def test_names(name, expected):
    assert name_in_latex(name) == expected


def test_quantifiers_show_what_each_variable_ranges_over():
    t, y, M = Sym("t", Kind.NATURAL), Sym("y", Kind.RANDOM), Sym("M", shape=("n", 2))
    shown = latex(exists((y, M), forall(t, Eq(Var(y[t]), 1))))
    assert shown == (
        r"\exists \text{ random } y,\; M \in \mathbb{R}^{n \times 2} :\; "
        r"\forall t \in \mathbb{N} :\; \mathrm{Var}(y_{t}) = 1"
    )


def test_a_model_is_its_draws():
    t, z, q = Sym("t", Kind.NATURAL), Sym("z", Kind.RANDOM), Sym("q")
    model = Model(t, (Draw(z[0], q, q), Draw(z[t + 1], 2 * z[t], q)))
    assert latex(model) == r"z_{0} \sim \mathcal{N}(q, q),\; z_{t + 1} \sim \mathcal{N}(2 z_{t}, q)"


def test_a_template_brackets_an_argument_only_where_it_must():
    total = read("p + q")
    assert latex(Named(r"(#1, #1) \in S_#1", (total,), TRUE)) == r"(p + q, p + q) \in S_{p + q}"
    assert latex(Named(r"2 #1 > #1^2", (total,), TRUE)) == "2 (p + q) > (p + q)^2"


def test_notation_covers_symbols_functions_and_sequences():
    notation = {"p": r"p^\star", "Var": r"\mathbb{V}", "f": r"D(#1 \| #2)", "x": "x^{(#1)}", "transpose": "T"}
    shown = latex(read("p^2 + Var(q) + f(p, q + 1) + x[t]^2 + transpose(M)", SYMBOLS), notation)
    assert shown == r"(p^\star)^{2} + \mathbb{V}(q) + D(p^\star \| q + 1) + (x^{(t)})^{2} + M^{T}"


@pytest.mark.parametrize(
    ("text", "notation", "expected"),
    [
        ("x", {"x": "x^{(#1)}"}, "x"),
        ("f(p)^2", {"f": "g(#1)"}, "g(p)^{2}"),
        ("f(p)^2", {"f": "1/#1"}, "(1/p)^{2}"),
        ("Var(p)^2", {"Var": r"\mathbb{V} #1"}, r"(\mathbb{V} p)^{2}"),
        ("sqrt(p)", {"sqrt": "R"}, "R(p)"),
        ("f(p)", {"f": "g(#1, #2)"}, r"g(p, \#2)"),
        ("f(p)", {"f": "#1x"}, "px"),
        ("f(eta)", {"f": "#1x"}, r"\eta x"),
        ("f(p)", {"f": r"\nabla#1"}, r"\nabla p"),
        ("f(p)", {"f": r"\d#1"}, r"\d p"),
        ("f(p)", {"f": "g(#1)"}, "g(p)"),
    ],
)
def test_a_notation_keeps_the_meaning(text, notation, expected):
    assert latex(read(text, SYMBOLS), notation) == expected


@pytest.mark.parametrize(
    ("template", "expected"),
    [(r"(#1, #1) \in S", r"(p, p) \notin S"), (r"0 < #1 \in S", r"\lnot(0 < p \in S)"), ("S(#1)", r"\lnot(S(p))")],
)
def test_only_a_plain_membership_is_negated_by_a_stroke(template, expected):
    assert latex(Not(Named(template, (Sym("p"),), TRUE))) == expected


@pytest.mark.parametrize(
    "text", [r"\sum_{i} x_{i}", r"\sum_{x \in S} x", r"\int x \,\mathrm{d}x", r"\int_{S} x \,\mathrm{d}x"]
)
def test_a_range_that_was_not_stated_prints_as_it_was_written(text):
    assert latex(read_latex(text)) == text


def test_an_identity_of_unstated_size_shows_none():
    assert latex(read_latex(r"\mathbf{I}")) == "I"


def test_a_wave_with_its_own_notation_keeps_its_power_outside():
    assert latex(read("cos(p)^2"), {"cos": "c_{#1}"}) == "(c_{p})^{2}"
