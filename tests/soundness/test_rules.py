"""What each trusted rule concludes and demands, exactly."""

import pytest

from symgum import plain, read
from symgum.algebra.domain import defined, is_linear, strict
from symgum.algebra.work import Work
from symgum.errors import RuleError
from symgum.proof import kernel, probability
from symgum.proof.areas import Strip, area_by_strips
from symgum.proof.elimination import Elimination
from symgum.terms import And, Draw, Implies, Kind, Model, Quant, Sym, expr, substitute

from .test_traps import SYMBOLS

n, k, X, Y, A = (SYMBOLS[name] for name in "nkXYA")
x, y, u = map(Sym, "xyu")


def f(text):
    return read(text, SYMBOLS)


def fact(text):
    return kernel.assume(f(text))


def trusted(text):
    return kernel.cite(f(text), "a book")


def model(*lines, time=n):
    return Model(time, tuple(Draw(*map(f, line.split(";"))) for line in lines))


WALK = model("X[0]; 0; p", "X[n + 1]; X[n]; 1", "Y[n]; 2*X[n]; 3")
COUNTS = Sym("N", Kind.NATURAL, (2, 2))
STEP = trusted("implies(k >= -1 and u[k] > 0, u[k + 1] > 0)")


def drawn(line, time, other):
    return probability.drawn_moment(kernel.cite(WALK, "a book"), WALK.body[line], f(time), other and f(other))


@pytest.mark.parametrize(
    ("rule", "conclusion"),
    [
        (lambda: kernel.detach(fact("implies(x > 0, y > 0)"), fact("x > 0")), "implies(x > 0, y > 0), x > 0 |- y > 0"),
        (
            lambda: kernel.cut(kernel.side_condition(f("x > 0")), kernel.decide(x > 0, [fact("x > 1")])),
            "x > 1 |- x > 0",
        ),
        (lambda: kernel.cut(kernel.decide(x > y, [fact("x > 1"), fact("y < 1")]), trusted("x > 1")), "y < 1 |- x > y"),
        (lambda: kernel.detach(trusted("implies(exists(x, x > 0), z > 0)"), trusted("exists(y, y > 0)")), "|- z > 0"),
        (lambda: kernel.discharge(fact("x > 0"), f("x > 0 and y > 0")), "|- implies(x > 0 and y > 0, x > 0)"),
        (lambda: kernel.specialize(trusted("forall(n, u[n] > 0)"), {n: k - 1}), "k - 1 >= 0 |- u[k - 1] > 0"),
        (lambda: kernel.specialize(trusted("forall(k, y, u[k] > y)"), {k: k - 1}), "|- forall(y, u[k - 1] > y)"),
        (lambda: kernel.instantiate(kernel.side_condition(x > 0), {x: y}), "y > 0 |- y > 0"),
        (lambda: kernel.instantiate(trusted("E(X) > 0"), {X: Y}), "|- E(Y) > 0"),
        (lambda: kernel.instantiate(trusted("trace(A) == d"), {Sym("d"): Sym("d")}), "|- trace(A) == d"),
        (lambda: kernel.witness(n > x, {n: k}, fact("k > x")), "k > x, k >= 0 |- exists(n, n > x)"),
        (lambda: kernel.choose(fact("exists(x, x > y)"), fact("y > 0")), "y > 0, exists(x, x > y) |- y > 0"),
        (lambda: kernel.archimedean(fact("forall(n, 1 + n*x*y >= 2)")), "forall(n, 1 + n*x*y >= 2) |- x*y >= 0"),
        (
            lambda: kernel.induction(u[k] > 0, k, -1, fact("u[-1] > 0"), STEP),
            "u[-1] > 0 |- implies(k >= -1, u[k] > 0)",
        ),
        (lambda: probability.variance_nonnegative(X / x), "x != 0 |- Var(X/x) >= 0"),
        (lambda: probability.equal_moments(fact("X == Y/x"), None), "X == Y/x, x != 0 |- E(X) == E(Y/x)"),
        (lambda: probability.equal_moments(fact("X == Y"), X / x), "X == Y, x != 0 |- Cov(X, X/x) == Cov(Y, X/x)"),
        (
            lambda: probability.recursion(u, n, x, 2 * u[n]),
            "|- exists(u, u[0] == x and forall(n, u[n + 1] == 2*u[n]))",
        ),
        (lambda: probability.recursion(X, n, Y, X[n]), "|- exists(X, X[0] == Y and forall(n, X[n + 1] == X[n]))"),
        (lambda: drawn(1, "k", None), "k >= 0 |- E(X[k + 1]) == E(X[k])"),
        (lambda: drawn(2, "k", "Y[k]"), "k >= 0 |- Var(Y[k]) == 2*(Cov(X[k], X[k])*2) + 3"),
        (lambda: drawn(2, "k", "X[m]"), "k >= 0, m >= 0, m <= k |- Cov(Y[k], X[m]) == 2*Cov(X[k], X[m])"),
        (lambda: drawn(2, "k", "Y[m]"), "k >= 0, m >= 0, m < k |- Cov(Y[k], Y[m]) == 2*Cov(X[k], Y[m])"),
        (lambda: drawn(1, "k", "Y[m]"), "k >= 0, m >= 0, m < k + 1 |- Cov(X[k + 1], Y[m]) == Cov(X[k], Y[m])"),
    ],
)
def test_a_rule_concludes(rule, conclusion):
    assert repr(rule()).strip() == conclusion


def test_a_model_needs_its_means_and_variances_at_every_time():
    found = probability.model_exists(model("X[n]; 1/x; y - n"))
    assert [plain(hyp) for hyp in found.hyps] == ["x != 0", "forall(n, y - n >= 0)"]


def test_trust_survives_every_rule():
    start = kernel.decide(f("x > 0"), [trusted("x > 0"), kernel.hole(f("y > 0"), "later")])
    found = kernel.generalize(kernel.instantiate(kernel.discharge(start, y > 1), {x: y}), [y])
    for later in (found, kernel.specialize(found, {y: x}), kernel.regroup(found.claim, [found])):
        assert (later.cites, later.holes) == (("a book",), ("later",))
    assert kernel.induction(u[k] > 0, k, -1, fact("u[-1] > 0"), STEP).cites == ("a book",)
    assert {drawn(2, "n", other).cites for other in (None, "Y[n]", "X[n]")} == {("a book",)}


def induct(claim, variable, start):
    """With a base and a step of the right form."""
    base = kernel.cite(substitute(claim, {variable: expr(start)}), "a book")
    step = Implies(And((variable >= start, claim)), substitute(claim, {variable: variable + 1}))
    return kernel.induction(claim, variable, start, base, kernel.cite(step, "a book"))


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: kernel.detach(fact("x > 0"), fact("x > 0")),
        lambda: kernel.specialize(fact("exists(x, x > 0)"), {x: y}),
        lambda: kernel.specialize(fact("forall(x, x*x > y)"), {y: x}),
        lambda: kernel.specialize(fact("x > 0 or y > 0"), {x: y}),
        lambda: kernel.instantiate(trusted("u[0] > 0"), {u: x + 1}),
        lambda: kernel.instantiate(trusted("A == A"), {A: x}),
        lambda: kernel.instantiate(trusted("X == X"), {X: x + 1}),
        lambda: kernel.instantiate(trusted("X == X"), {X: expr(1)}),
        lambda: kernel.instantiate(trusted("f(1) == 1"), {SYMBOLS["f"]: expr(1)}),
        lambda: kernel.instantiate(trusted("k == k"), {k: x}),
        lambda: kernel.instantiate(kernel.decide(f("1 > 0"), [kernel.side_condition(f("A == A"))]), {Sym("d"): x}),
        lambda: kernel.generalize(trusted("trace(A) == d"), [Sym("d")]),
        lambda: kernel.choose(fact("forall(x, x > 0)"), trusted("y > 0")),
        lambda: kernel.choose(fact("x > 0 or y > 0"), trusted("y > 0")),
        lambda: kernel.choose(fact("exists(x, x > 0)"), kernel.decide(f("1 > 0"), [kernel.side_condition(x < 0)])),
        lambda: kernel.choose(kernel.assume(Quant("exists", (Sym("d"),), f("trace(A) == d"))), trusted("y > 0")),
        lambda: induct(n >= 0, n, -1),
        lambda: induct(n > 0, n, 0.5),
        lambda: induct(x > 0, x, 0),
        lambda: induct(COUNTS > 0, COUNTS, 0),
        lambda: probability.recursion(u, COUNTS, x, x),
        lambda: probability.model_exists(Model(COUNTS, ())),
        lambda: induct(n[0] > n, n, 0),
        lambda: kernel.induction(u[k] > 0, k, -1, fact("u[-1] > 0"), trusted("u[k + 1] > 0 or k > 0")),
        lambda: kernel.induction(u[k] > 0, k, -1, fact("u[-1] > 0"), kernel.side_condition(STEP.claim)),
        lambda: kernel.archimedean(fact("forall(n, 1 + y*x >= 0)")),
        lambda: kernel.archimedean(fact("forall(n, 1 + n*x <= 0)")),
        lambda: kernel.archimedean(fact("forall(n, 1 + n*(n - 5) >= -9)")),
        lambda: kernel.archimedean(fact("forall(n, 1 + n*X >= 0)")),
        lambda: kernel.archimedean(fact("forall(n, 1 + n*x >= X)")),
        lambda: kernel.archimedean(fact("forall(k, 1 + k*x >= 0)")),
        lambda: probability.variance_nonnegative(X * Y),
        lambda: probability.equal_moments(fact("X <= Y"), None),
        lambda: probability.equal_moments(fact("X == Y"), X * Y),
        lambda: probability.recursion(u, k, x, u[k]),
        lambda: probability.recursion(u, n, X, u[n]),
        lambda: probability.recursion(u, n, x, u[n + 1] + 1),
        lambda: probability.recursion(u, n, u[0] + 1, x),
        lambda: probability.recursion(X, n, Y, X[n] * X[n]),
        lambda: probability.recursion(k, n, x, x),
        lambda: probability.recursion(A, n, x, x),
        lambda: probability.model_exists(model("X[k]; 0; 1", time=k)),
        lambda: probability.model_exists(model("u[n]; 0; 1")),
        lambda: probability.model_exists(model("X[n + 1/2]; 0; 1")),
        lambda: probability.model_exists(model("X[n + 0/x]; 0; 1")),
        lambda: probability.model_exists(model("X[n]; 0; A")),
        lambda: probability.model_exists(model("X[n]; E(X[n]) + 1; 1")),
        lambda: probability.model_exists(model("X[0]; 0; n", "X[n + 1]; 0; 1")),
        lambda: probability.model_exists(model("X[0]; 0; 1", "X[n + 1]; X[n]*X[n]; 1")),
        lambda: probability.drawn_moment(fact("x > 0"), WALK.body[1], n, None),
        lambda: drawn(1, "x", None),
        lambda: drawn(1, "n", "X[x]"),
        lambda: Elimination(x > 0, Work()).truth(),
    ],
)
def test_a_rule_refuses(misuse):
    with pytest.raises(RuleError):
        misuse()


DOMAINS = """
asin(x); -1 <= x <= 1
tan(x); cos(x) != 0
log(0); False
sqrt(0) + 0**0 + 0**(1/2) + euler**x + x**n + gamma(1/2) + gamma(-1/2) + factorial(0) + binomial(x, k); True
sqrt(-1); False
0**(-1); False
gamma(0); False
factorial(-1); False
binomial(-1, 1/2); False
gamma(k); k > 0
digamma(x); x > 0 or not integer(x)
factorial(x); x + 1 > 0 or not integer(x + 1)
beta(x, y); x > 0 and y > 0
binomial(x, y); integer(y) or x + 1 > 0
x**k; k >= 0 or x != 0
x**(1/2); x >= 0
x**(-1/2); x > 0
x**y; x > 0 or (x == 0 and y >= 0) or (x < 0 and integer(y))
A**k; k >= 0 or det(A) != 0
A**x; defined(A**x)
A + 1; defined(A + 1)
1/X; defined(1/X)
X/x; x != 0
E(X*Y) + Var(X**1) + Var(2*X - Y) + E(-X**2) + Var(sum(X[i], i, 1, 2)); True
E(X**2*Y); defined(E(X**2*Y))
E(X**3 + 1); defined(E(X**3 + 1))
Cov(X, Y**2); defined(Cov(X, Y**2))
E(X**1.5); defined(X**1.5) and defined(E(X**1.5))
E(exp(X)); defined(E(exp(X)))
E(X/Y); defined(X/Y) and defined(E(X/Y))
E(X[Y]); defined(E(X[Y]))
E(sum(X[i], i, 1, inf)); defined(sum(X[i], i, 1, inf)) and defined(E(sum(X[i], i, 1, inf)))
sum(i, i, 1, k); k >= 0
sum(i, i, k, n); n - k + 1 >= 0
sum(i, i, 1, x); integer(x) and x >= 0
sum(1/x, i, 1, 0); x != 0
sum(1/k, k, 1, 2); forall(k, implies(1 <= k <= 2, k != 0))
sum(1/k, k, k, 5); 5 - k + 1 >= 0 and forall(k_1, implies(k <= k_1 <= 5, k_1 != 0))
sum(1/n, n, 0, n_1); integer(n_1) and n_1 - 0 + 1 >= 0 and forall(n_2, implies(0 <= n_2 <= n_1, n_2 != 0))
product(x**n, n, -1, 1); forall(n_1, implies(-1 <= n_1 <= 1, n_1 >= 0 or x != 0))
sum(1/i, i, 1, inf); defined(sum(1/i, i, 1, inf))
integral(t**2*euler**t*sum(t, i, 1, 2), t, 0, 1/x); x != 0
integral(1/t, t, x, 1); defined(integral(1/t, t, x, 1))
integral(f(t), t, 0, 1); defined(integral(f(t), t, 0, 1))
integral(t, t, 0, X); defined(integral(t, t, 0, X))
integral(derivative(f(s), s, t), t, 0, 1); defined(integral(derivative(f(s), s, t), t, 0, 1))
derivative(f(t)*log(t), t, x); x > 0
derivative(abs(t), t, x); defined(derivative(abs(t), t, x))
derivative(1 + abs(t), t, x); defined(derivative(1 + abs(t), t, x))
derivative(t, t, X); defined(derivative(t, t, X))
derivative(derivative(s**3, s, t), t, x); True
derivative(1/(t - x), t, t); t - x != 0
E(X + exp(X)**0*X**3); defined(E(X + exp(X)**0*X**3))
derivative(u[t], t, x); defined(derivative(u[t], t, x))
derivative(2**floor(t), t, x); defined(derivative(2**floor(t), t, x))
derivative(t**(1/2), t, x); x >= 0 and defined(derivative(t**(1/2), t, x))
derivative(x**n, n, 1); defined(derivative(x**n, n, 1))
derivative(sum(1, i, 1, t), t, 1); defined(derivative(sum(1, i, 1, t), t, 1))
derivative(sum(t, i, 1, inf), t, 1); defined(sum(1, i, 1, inf)) and defined(derivative(sum(t, i, 1, inf), t, 1))
derivative(limit(t*s, s, 0), t, 1); defined(derivative(limit(t*s, s, 0), t, 1))
root(t - 1, t, 2); defined(root(t - 1, t, 2))
"""


@pytest.mark.parametrize("line", DOMAINS.strip().splitlines())
def test_where_a_term_is_defined(line):
    term, condition = line.split("; ")
    assert plain(defined(f(term))) == condition


@pytest.mark.parametrize(
    "text", ["X*Y", "1/X", "X + X**2", "-(X*Y)", "X*Y/2", "2*abs(X)", "X[Y]", "X[1, Y]", "A", "(X*Y)[1]"]
)
def test_what_is_not_linear(text):
    assert not is_linear(f(text))


VALUES = {
    "sign(x)": [(-2, -1), (0, 0), (0.5, 1)],
    "floor(x)": [(-0.5, -1), (0, 0), (0.5, 0)],
    "ceil(x)": [(-0.5, 0), (0, 0), (0.5, 1)],
    "abs(x)": [(-1, 1), (0, 0), (0.5, 0.5)],
    "sqrt(x)": [(0, 0), (0.25, 0.5)],
    "x**(1/3)": [(0, 0), (0.125, 0.5)],
    "min(x, 1)": [(0, 0), (1, 1), (2, 1)],
    "max(x, 1)": [(0, 1), (1, 1), (2, 2)],
}


@pytest.mark.parametrize(
    ("claim", "premise", "follows"),
    [
        ("sign(x) == 1", "x > 0", True),
        ("sign(x) == 0", "x == 0", True),
        ("sign(x) == -1", "x < 0", True),
        ("floor(x) == 1 and ceil(x) == 2", "1 < x < 2", True),
        ("x**(1/3) == 2", "x == 8", True),
        ("n[k] >= 0", "True", True),
        ("k[n] >= 0", "True", False),
        ("u[n] >= 0", "True", False),
        ("k <= -1", "k < 0", True),
        ("k <= -2", "k < 0", False),
        ("k >= 2", "k > 0", False),
        ("k >= 1", "k >= 0", False),
        ("k + x >= 1", "k + x > 0", False),
        ("integer(k + 1) and not integer(1/2)", "True", True),
        ("integer(x)", "True", False),
        ("not integer(x)", "True", False),
        ("integer(1/x)", "x == 0", False),
        ("x > 0", "1/x > 0", True),
        ("y > 0", "iff(x > 0, y > 0)", False),
        ("iff(x > 0, x >= 0)", "True", False),
        ("iff(x >= 0, x > 0)", "True", False),
        ("X > 0", "Y > 0", False),
        ("not X > 0", "X > 0 or Y > 0", False),
        ("0 < 1", "0 < X", True),
        ("x < X or x >= X", "True", False),
        ("k > 0", "k > 0 and integer(x) or k > 1 and X > 0", True),
        ("x > 0", "integer(2*A)", False),
        ("n[k] > 0", "True", False),
        ("(x + 1)[k] >= 0", "True", False),
        ("abs(abs(x) + 1) >= 1", "True", True),
        ("floor(x) > x - 1 and ceil(x) < x + 1", "True", True),
        ("x**(1/3) == 0", "x == 0", True),
        *((f"{term} != {value}", f"x == {at}", False) for term, values in VALUES.items() for at, value in values),
        *((f"{term} > 9", "x == -1", False) for term in ("sqrt(x)", "x**(1/3)")),
        *((f"{name}(1/x) > 9", "x == 0", False) for name in ("abs", "sign", "sqrt", "floor")),
    ],
)
def test_what_arithmetic_knows_of_atoms(claim, premise, follows):
    assert (kernel.decide(f(claim), [fact(premise)]) is not None) == follows


def area(strips=("0; 1; 0; x",), curves="x; x - 1; y; y - x", value="1/2", formula="0 < y < x < 1"):
    pieces = [Strip(*map(f, strip.split(";"))) for strip in strips]
    return area_by_strips(f(formula), x, y, pieces, [f(curve) for curve in curves.split(";")], f(value), Work())


def test_an_area_needs_a_tiling_and_the_right_sum():
    assert area() is not None
    assert area(curves="x; x - 1; y; y - x; x - 1009") is not None
    assert area(value="1") is None
    assert area(strips=["0; 1; 0; 1"], value="1") is None
    assert area(strips=["0; 1; 0; x"] * 2, value="1") is None
    assert area(strips=["0; 1; 0; x", "3; 2; 0; 1"], value="-1/2") is None
    assert area(strips=["0; 1; 0; x", "2; 3; 1; 0"], value="-1/2") is None


def test_an_area_states_its_strips_and_integrals():
    found = area(["1; 2; 1; x", "2; 3; 1; 2"], "x - 2", "3/2", "1 < y < x and x < 3 and y < 2")
    assert plain(found.claim) == (
        "implies(x - 2 != 0, iff(1 < y < x < 3 and y < 2, "
        "(1 < x < 2 and 1 < y < x) or (2 < x < 3 and 1 < y < 2))) "
        "and integral(x - 1, x, 1, 2) + integral(2 - 1, x, 2, 3) == 3/2"
    )
    (computed,) = (step for step in found.steps if step.method == "normal forms")
    assert list(map(plain, computed.premises))[0].endswith("== 3/2")
    assert area(["0; 1; 0; x", "1; 2; 0; 1"], "x - 1; y", "3/2", "0 <= y < x and x < 2 and y < 1") is not None


@pytest.mark.parametrize(
    "change",
    [
        *({"curves": curves} for curves in ("x; x - x", "abs(x) - x", "1/x", "x + 0/(x - x)", "x**0.5")),
        *({"strips": [f"0; 1; 0; {top}"]} for top in ("abs(x)/2", "abs(x)**2", "x**0.5", "x + abs(x)")),
        *({"strips": [strip]} for strip in ("0; y; 0; x", "0; 1; 0; y", "0; 1; 0; 1/x")),
        {"formula": "x < z"},
    ],
)
def test_an_area_is_bounded_by_polynomials(change):
    with pytest.raises(RuleError):
        area(**change)


def test_an_area_needs_two_variables():
    with pytest.raises(RuleError):
        area_by_strips(f("x > x"), x, x, [], [], f("0"), Work())


def test_a_side_condition_is_narrowed_to_its_interior():
    conditions = ["x >= 0", "x <= 0", "x != 0", "integer(x)"]
    assert [plain(strict(f(text))) for text in conditions] == ["x > 0", "x < 0", "x != 0", "integer(x)"]
