"""The lines and solutions that the engine writes, in the forms that an author would."""

import numpy as np
import pytest
import sympy

from symgum import Derivation, Derivative, Eq, InputError, StepError, SymgumError, plain, render


@pytest.fixture
def d():
    d = Derivation("test")
    d.matrices("A B", "n", "n")
    d.matrices("X", "n", "p")
    d.matrices("y u", "n", 1)
    d.matrices("b", "p", 1)
    d.reals("a c r s x")
    d.naturals("i k")
    d.random("Y Z")
    d.functions("f")
    d.assume("a > 0", "s > 0", "n >= 1")
    return d


@pytest.mark.parametrize(
    ("first", "method", "args", "expected"),
    [
        ("sum((x[i] - c)**2, i, 1, n)/n", "expand", (), "c**2 - 2*c*sum(x[i], i, 1, n)/n + sum(x[i]**2, i, 1, n)/n"),
        ("Var(Y - c*Z)", "expand", (), "c**2*Var(Z) - 2*c*Cov(Y, Z) + Var(Y)"),
        ("log(a*exp(c)/s)", "expand", (), "c + log(a) - log(s)"),
        ("log(c**2)", "expand", (), "log(c**2)"),
        ("transpose(A + B)*A", "expand", (), "transpose(A)*A + transpose(B)*A"),
        ("trace(A*(B + c*identity(n)))", "expand", (), "c*trace(A) + trace(A*B)"),
        ("A*y + c*y + u", "collect", ("y",), "(A + c*identity(n))*y + u"),
        ("A*B*y + A*u", "factor", (), "A*(B*y + u)"),
        ("exp(2*r - r**2)", "complete_square", ("r",), "exp(-(r - 1)**2 + 1)"),
        ("derivative(transpose(y)*X*b, b, b)", "differentiate", (), "transpose(X)*y"),
        ("derivative(E(c*Y + Z), c, c)", "differentiate", (), "E(Y)"),
        ("integral(exp(-a*r), r, 0, inf)", "evaluate", (), "1/a"),
        ("sum(r**k, k, 0, inf)", "evaluate", (), "1/(1 - r)"),
        ("[[A, y], [0, 1]]*[[A, y], [0, 1]]", "expand", (), "[[A*A, y + A*y], [0, 1]]"),
        ("det([[1, r], [r, 1]])", "evaluate", (), "1 - r**2"),
        ("c*sin(r)**2 + c*cos(r)**2", "simplify", (), "c"),
    ],
)
def test_next_line(d, first, method, args, expected):
    chain = getattr(d.calc(first), method)(*args)
    assert (plain(chain.answer), chain.verdict) == (expected, "proved")


def test_a_series_is_given_only_its_range_of_convergence(d):
    assert plain(d.calc("sum(r**k, k, 0, inf)").evaluate().given) == "-1 < r < 1"


def test_a_condition_that_another_presupposes_stays_in_view(d):
    assert "det(A) != 0" in plain(d.have("(A**-1 + B)**-1*(A**-1 + B) == identity(n)").given)


def test_a_square_in_a_vector_needs_symmetry(d):
    form = "transpose(y)*A*y - 2*transpose(u)*y"
    with pytest.raises(StepError, match="refuted"):
        d.calc(form).complete_square("y")
    d.assume("transpose(A) == A")
    assert plain(d.calc(form).complete_square("y").answer).startswith("transpose(y - A**(-1)*u)*A*(y - A**(-1)*u)")


def test_an_unchanged_line_is_not_repeated(d):
    assert len(d.calc("(c + 1)**2").expand().expand().chain.links) == 1


def test_the_chain_rule_for_an_unknown_function(d):
    assert d.calc("derivative(f(c**2), c, c)").differentiate().verdict == "proved"


def test_substituting_an_equation_for_all_values(d):
    step = d.assume("x[k + 1] == c*x[k]", forall=d.symbols["k"])
    square = d.assume("f(r) == r**2", forall=d.symbols["r"])
    assert plain(d.calc("x[i + 2] + f(c + 1)").substitute([step, square]).answer) == "c*x[i + 1] + (c + 1)**2"


@pytest.mark.parametrize(
    ("equation", "unknown", "answer", "given"),
    [
        ("derivative(sum((x[i] - c)**2, i, 1, n), c, c) == 0", "c", "sum(x[i], i, 1, n)/n", "True"),
        ("derivative(E((Y - c*Z)**2), c, c) == 0", "c", "E(Y*Z)/E(Z**2)", "E(Z**2) != 0"),
        (
            "derivative(transpose(u - c*y)*(u - c*y), c, c) == 0",
            "c",
            "transpose(u)*y/(transpose(y)*y)",
            "transpose(y)*y != 0",
        ),
        ("derivative(sum(transpose(y[i] - u)*(y[i] - u), i, 1, n), u, u) == 0", "u", "1/n*sum(y[i], i, 1, n)", "True"),
        ("a**2 == s", "a", "sqrt(s)", "True"),
        ("A*y == u - y", "y", "(A + identity(n))**(-1)*u", "det(A + identity(n)) != 0"),
        ("B*A == transpose(A)", "B", "transpose(A)*A**(-1)", "det(A) != 0"),
    ],
)
def test_solving_a_formula_makes_it_the_premise(d, equation, unknown, answer, given):
    solved = d.solve(equation, unknown)
    assert (solved.claim.premise, plain(solved.answer), plain(solved.given)) == (d.formula(equation), answer, given)
    assert d.formula(equation) not in solved.fact.hyps


def test_a_restated_solution_keeps_its_premise(d):
    solved = d.solve("a*c == a + s", "c").restate("1 + s/a")
    assert plain(solved.claim) == "implies(a*c == a + s, c == 1 + s/a)"


def test_solutions_become_functions_of_arrays(d):
    X, y, x, n = (d.symbols[name] for name in "Xyxn")
    design, data = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 2, 4])
    fit = d.solve("transpose(X)*X*b == transpose(X)*y", "b").to_function(X, y)
    assert fit(design, data).ravel() == pytest.approx(np.linalg.lstsq(design, data)[0])
    with pytest.raises(InputError, match="y must be 3 by 1"):
        fit(design, data[:2])
    spread = d.have("log(transpose(y)*y/n) == log(trace(y*transpose(y))/n)").to_function(y)
    assert spread(data) == pytest.approx(np.log(7))
    mean = d.solve("sum(x[i] - c, i, 1, n) == 0", "c").to_function(x, n)
    assert mean(data, 2) == 3
    with pytest.raises(InputError, match="outside its array"):
        mean(data, 3)


def test_a_pasted_chain_is_checked_link_by_link(d):
    assert plain(d.calc(r"(c + r)^2 &= c^2 + 2cr + r^2 \\ &\geq 4cr").claim) == "(c + r)**2 >= 4*c*r"
    with pytest.raises(StepError, match="refuted"):
        d.calc(r"c^2 = c^{2} + 1 = c \cdot c")


def test_a_bare_identity_takes_the_size_that_fits(d):
    claim = plain(d.have(r"X (X^\top X + I) = (X X^\top + I) X").claim)
    assert claim == "X*(transpose(X)*X + identity(p)) == (X*transpose(X) + identity(n))*X"


def test_a_limit_from_sympy_must_be_two_sided(d):
    r = sympy.Symbol("r")
    assert d.calc(sympy.Limit(sympy.sin(r) / r, r, 0, "+-")).eq(1).verdict == "proved"
    with pytest.raises(InputError, match="one-sided"):
        d.calc(sympy.Limit(abs(r) / r, r, 0))


def test_the_report_says_what_is_assumed_and_where_induction_is_used(d):
    d.text(r"Take `\frac{c}{2}`.")
    d.display("c/3")
    with d.lemma("count", "sum(1, i, 1, k) == k"), d.induction("sum(1, i, 1, k) == k", on=d.symbols["k"]):
        pass
    text = render(d.record(), "text")
    assert all(words in text for words in ("Assume that", "Take c/2", "c/3", "induction on k"))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda d: d.have("X*y == y"), "X is n by p, y is n by 1"),
        (lambda d: d.assume("A + c == B"), "c is 1 by 1"),
        (lambda d: 2 * d.reals("z"), "tuple of symbols"),
        (lambda d: d.solve("A*B + B*A == A", "B"), "not linear in B from one side"),
        (lambda d: d.calc("c == r and a == s"), "not a chain"),
        (lambda d: d.calc("sum(1/k, k, 1, inf)").evaluate(), "diverges"),
        (lambda d: d.have(Eq(Derivative(d.expr("s"), d.expr("s**2")), 0)), "must be a declared symbol"),
    ],
)
def test_mistakes_are_named(d, mistake, message):
    with pytest.raises(SymgumError, match=message):
        mistake(d)


def test_lines_are_written_as_an_author_would():
    d = Derivation("Tidy lines")
    d.reals("a c x y")
    d.assume("a > 0")
    assert plain(d.calc("derivative(a/2*(x - c)**2, x, x)").differentiate().answer) == "a*(x - c)"
    square = "(y - sqrt(a)*x)**2 + x**2"
    for line in (d.calc(square).expand(), d.calc(square).collect("x"), d.calc(square).complete_square("x")):
        assert "sqrt(a)**" not in plain(line.answer)


def test_a_line_that_changed_nothing_gives_way_to_the_next():
    d = Derivation("No idle line")
    d.reals("x")
    chain = d.calc("x + 1").simplify().eq("1 + x").eq("x + 1").eq("2 + x - 1")
    assert [plain(link.term) for link in chain.chain.links] == ["1 + x", "x + 1", "2 + x - 1"]


def test_an_equation_for_all_indices_is_substituted_inside_a_sum():
    d = Derivation("Terms")
    (x, c), (k, _, _) = d.reals("x c"), d.naturals("k i n")
    terms = d.assume(Eq(x[k], c * k), forall=k)
    assert plain(d.calc("x[0] + sum(x[i], i, 1, n)").substitute(terms).answer) == "c*0 + sum(c*i, i, 1, n)"


def test_solving_keeps_a_sum_without_the_unknown_whole():
    d = Derivation("Variance")
    (v, _, _), _ = d.reals("v x m"), d.naturals("i n")
    d.assume("v > 0", "n >= 1")
    score = "derivative(-n*log(v) - sum((x[i] - m)**2, i, 1, n)/v, v, v) == 0"
    assert plain(d.solve(score, v).answer) == "sum((x[i] - m)**2, i, 1, n)/n"
