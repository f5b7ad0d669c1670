import pickle

import pytest

from symgum.errors import RuleError
from symgum.proof import kernel
from symgum.proof.steps import Method
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import FALSE, And, Call, Implies, Kind, Rel, Sym, expr

n, m, x = Sym("n", Kind.NATURAL), Sym("m", Kind.INTEGER), Sym("x")
SYMBOLS = {"n": n, "m": m, "X": Sym("X", Kind.RANDOM), "Y": Sym("Y", Kind.RANDOM)}


def f(text):
    return read_formula(text, SYMBOLS)


def decided(text, *premises):
    return kernel.decide(f(text), premises)


@pytest.mark.parametrize(
    "text",
    [
        "implies(x != 0, x/x == 1)",
        "sqrt(x^2) == abs(x)",
        "implies(n >= 1, x*x^(n - 1) == x^n)",
        "implies(m > 0, m >= 1)",
        "implies(n == 0, x^n == 1)",
        "not 1/0 == 1/0",
        "Var(X - 2*Y + 3) == Var(X) - 4*Cov(Y, X) + 4*Var(Y)",
        "E(x*X + 1) == x*E(X) + 1",
        "implies(m == n, Var(X[m]) == Var(X[n]))",
        "min(x, y) + max(x, y) == x + y",
        "iff(exists(x, u[x] > 0), exists(y, u[y] > 0))",
    ],
)
def test_true_claims_are_decided(text):
    assert decided(text).claim == f(text)


@pytest.mark.parametrize(
    "text",
    [
        "x/x == 1",
        "0*(1/x) == 0",
        "sqrt(x)^2 == x",
        "sqrt(x^2) == x",
        "x*x^(n - 1) == x^n",
        "0^n == 0",
        "implies(x > 0, x >= 1)",
        "m >= 0",
        "1/x == 5 or 1/x != 5",
        "E(X*Y) == E(X)*E(Y)",
        "E(X*Y**2) == E(X*Y**2)",
        "Var(X + Y) == Var(X) + Var(Y)",
        "X >= 0 or X < 0",
        "inf - inf == 0",
        "iff(exists(x, x > y), exists(y, y > y))",
        "implies(exists(m, 2*m == 1), False) and exists(x, 2*x == 1) and False",
    ],
)
def test_false_or_undefined_claims_are_not(text):
    assert decided(text) is None


def test_a_fact_cannot_be_built_or_changed():
    with pytest.raises(RuleError):
        kernel.Fact()
    with pytest.raises(RuleError):
        kernel.assume(f("x > 0")).hyps = ()


def test_conditions_citations_and_holes_follow_a_fact():
    parents = [kernel.side_condition(f("x != 0")), kernel.cite(f("y > 0"), "Someone"), kernel.hole(f("z > 0"), "later")]
    fact = kernel.generalize(decided("x^2 + y + z > 0", *parents), [Sym("w")])
    assert (fact.given, fact.cites, fact.holes) == ((f("x != 0"),), ("Someone",), ("later",))


@pytest.mark.parametrize("suppose", [kernel.assume, kernel.side_condition])
def test_a_constrained_variable_is_not_arbitrary(suppose):
    with pytest.raises(RuleError, match="not arbitrary"):
        kernel.generalize(suppose(f("x > 0")), [x])


def test_values_must_be_in_the_range_of_their_variable():
    fact = decided("n >= 0")
    assert kernel.instantiate(fact, {n: m}).hyps == (f("m >= 0"),)
    assert kernel.specialize(kernel.generalize(fact, [n]), {n: expr(-1)}).hyps == (f("-1 >= 0"),)
    assert kernel.instantiate(decided("x == x"), {x: read_expr("1/y")}).hyps == (f("y != 0"),)
    for variable, value in [(n, x), (n, n / 2), (x, SYMBOLS["X"]), (x, Sym("M", shape=(2, 2)))]:
        with pytest.raises(RuleError):
            kernel.instantiate(decided("x + n == n + x"), {variable: value})


def test_instantiating_changes_the_hypotheses_too():
    assert kernel.instantiate(kernel.assume(f("x > 0")), {x: expr(-1)}).hyps == (f("-1 > 0"),)


def test_a_witness_cannot_escape():
    some = kernel.witness(f("x > 0"), {x: expr(1)}, decided("1 > 0"))
    with pytest.raises(RuleError, match="not arbitrary"):
        kernel.choose(some, kernel.assume(f("x > 0")))
    with pytest.raises(RuleError, match="not arbitrary"):
        kernel.choose(some, decided("False", kernel.assume(f("x > 0")), kernel.assume(f("x < 0"))))
    with pytest.raises(RuleError):
        kernel.witness(f("x > 0"), {x: expr(0)}, decided("1 > 0"))


def test_induction_needs_its_base_its_step_and_an_arbitrary_index():
    claim = f("n >= 5")
    step = kernel.decide(Implies(And((n >= 0, claim)), n + 1 >= 5))
    with pytest.raises(RuleError, match="needs"):
        kernel.induction(claim, n, 0, decided("5 >= 5"), step)
    claim = f("n <= 1")
    step = kernel.decide(Implies(And((n >= 0, claim)), n + 1 <= 1), [kernel.assume(f("n == 0"))])
    with pytest.raises(RuleError, match="not arbitrary"):
        kernel.induction(claim, n, 0, decided("0 <= 1"), step)
    with pytest.raises(RuleError, match="whole number"):
        kernel.induction(f("x >= 0"), x, 0, decided("0 >= 0"), step)


def test_the_archimedean_property():
    assert kernel.archimedean(kernel.assume(f("forall(n, 1 + n*x >= 0)"))).claim == f("x >= 0")
    for text in ["1 + n*x >= 0", "forall(n, n^2 + n*x >= 0)", "forall(n, 1 + n*x >= -n^2)", "exists(n, 1 + n*x >= 0)"]:
        with pytest.raises(RuleError):
            kernel.archimedean(kernel.assume(f(text)))


def test_structural_rules_check_their_premises():
    with pytest.raises(RuleError):
        kernel.regroup(f("x > 0 and y > 0"), [kernel.assume(f("x > 0"))])
    with pytest.raises(RuleError):
        kernel.detach(decided("implies(x > 1, x > 0)"), kernel.assume(f("x > -1")))
    assert kernel.discharge(kernel.assume(f("x > 0")), f("x > 0 or y > 0")).hyps == (f("x > 0"),)


def test_the_size_of_a_matrix_is_neither_arbitrary_nor_replaceable():
    square = Sym("M", shape=("n", "n"))
    about_matrix = kernel.assume(Rel("==", Call("trace", (square,)), expr(2)))
    with pytest.raises(RuleError, match="size"):
        kernel.instantiate(decided("n >= 0", about_matrix), {n: expr(5)})
    with pytest.raises(RuleError, match="not arbitrary"):
        kernel.generalize(decided("n >= 0", about_matrix), [n])


@pytest.mark.parametrize(
    ("premise", "claim", "given"),
    [
        ("trace(identity(n)) == n and 0**n == 0", "0**n == 0", ["n >= 1"]),
        ("trace(M) == 1 and n > x", "n > x", ["n >= 1"]),
        ("trace(identity(x)) == x and x > y", "x > y", ["x >= 1", "integer(x)"]),
        ("trace(identity(n - 1)) == 1 and x > 0", "x > 0", ["n - 1 >= 1"]),
        ("trace(M) == 1 and trace(identity(n)) == n", "trace(identity(n)) == n", []),
        ("trace(M) == 1 and x > 0", "x > 0", []),
        ("trace(identity(2)) == n and n > 0", "n > 0", []),
    ],
)
def test_a_size_stays_positive_when_its_matrices_are_gone(premise, claim, given):
    known = read_formula(premise, SYMBOLS | {"M": Sym("M", shape=("n", "n"))})
    assert kernel.regroup(f(claim), [kernel.cite(known, "a book")]).given == tuple(map(f, given))
    assert kernel.regroup(f(claim), [kernel.assume(known)]).given == ()


@pytest.mark.parametrize("size", ["n", "n + 1"])
def test_the_size_of_an_identity_is_not_replaceable(size):
    fact = kernel.cite(f(f"det(x*identity({size})) == 0"), "a book")
    assert kernel.instantiate(fact, {x: expr(0)}).claim == f(f"det(0*identity({size})) == 0")
    with pytest.raises(RuleError, match="size"):
        kernel.instantiate(fact, {n: expr(0)})


@pytest.mark.parametrize("rest", ["hyps", "given", "cites", "holes"])
def test_a_fact_does_not_lose_what_it_rests_on_between_processes(rest):
    fact = kernel.derive(FALSE, by=Method.ELIMINATION, **{rest: [FALSE if rest in ("hyps", "given") else "later"]})
    copy = pickle.loads(pickle.dumps(fact))
    assert getattr(copy, rest) == getattr(fact, rest) != () and copy.steps == fact.steps != frozenset()
