"""Each true claim must agree, and each corruption of it must be rejected."""

import subprocess
import sys
from itertools import combinations

import pytest
from hypothesis import given, settings

from symgum.numeric.balls import rounded
from symgum.numeric.crosscheck import crosscheck
from symgum.numeric.spaces import Loadings
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import Draw, Implies, Kind, Model, Sym
from tests.terms.strategies import formulas, quick

SYMBOLS = {
    **{name: Sym(name, Kind.NATURAL) for name in ("t", "tau", "i", "k", "n", "T")},
    **{name: Sym(name, Kind.RANDOM) for name in ("h", "x", "y", "W", "X", "Y", "X2", "Y2")},
    "f": Sym("f", Kind.FUNCTION),
    **{name: Sym(name, shape=("m", "m")) for name in ("M", "N", "Q")},
    **{name: Sym(name, Kind.RANDOM, ("m", 1)) for name in ("U", "Z")},
    "e": Sym("e", shape=("m", 1)),
    "V": Sym("V", shape=("m", 1)),
}
DRAWS = [("h[0]", "0", "eta"), ("x[t]", "b*h[t]", "beta"), ("h[t+1]", "a*h[t] + c*x[t]", "alpha")]
MODEL = Model(SYMBOLS["t"], tuple(Draw(*[read_expr(part, SYMBOLS) for part in draw]) for draw in DRAWS))
STAR = "forall(t, Var(x[t]) == 1)"
ALPHA = "(1 - a^2 - 2*a*b*c)*eta - c^2"
ADMISSIBLE = f"eta >= 0 and alpha >= 0 and beta >= 0 and beta == 1 - b^2*eta and alpha == {ALPHA}"
MAP = "A == a + b*c and B == a*b^2*eta + b*c"
SPEC = (
    "forall(i, implies(i < T, Var(y[i]) == 1))"
    " and forall(i, k, implies(k >= 1 and i + k < T, Cov(y[i], y[i+k]) == A^(k-1)*B))"
)
SUMS = "W[0] == y[0] and forall(n, W[n+1] == W[n] + y[n+1] - A*y[n])"
VALID = f"forall(T, exists(y, {SPEC}))"
P = "abs(A) <= 1 and A - 1 <= 2*B <= A + 1"
S = f"{P} or B == 0"
HMM = "abs(A) <= 1 and A*B >= 0 and abs(B) <= abs(A) or B == 0"
RNN = "abs(A) <= 1 and (B == A or B == A*(2*A^2 - 1)) or B == 0"
VECTOR_AR = [
    "forall(t, Z[t+1] == M*Z[t] + U[t])",
    "Cov(Z[t], Z[t]) == N and Cov(U[t], U[t]) == Q and forall(k, Cov(U[t+k], Z[t]) == 0)",
]
STOCHASTIC = [
    "forall(i, k, implies(1 <= i <= m and 1 <= k <= m, M[i, k] >= 0))",
    "forall(i, implies(1 <= i <= m, e[i, 1] == 1)) and M*e == e",
]
UNCORRELATED = [f"Cov({p}, {q}) == 0" for p, q in combinations(("X", "Y", "X2", "Y2"), 2)]


def settles(chain, limit, bound="c*r^t"):
    return f"exists(c, r, 0 < r < 1 and forall(t, abs(({chain}^t)[1, 2] - {limit}) <= {bound}))"


def reachable(constraint, region):
    return f"iff(exists(a, b, c, eta, alpha, beta, {ADMISSIBLE} and {constraint} and {MAP}), {region})"


def check(claim, *assumptions):
    parts = [read_formula(part, SYMBOLS) if isinstance(part, str) else part for part in assumptions]
    return crosscheck(read_formula(claim, SYMBOLS), parts)


# A true claim, its assumptions, and replacements that each make it false.
CASES = [
    (
        "Cov(Z[t+1], Z[t+1]) == M*N*transpose(M) + Q",
        VECTOR_AR,
        [("M*N*transpose(M)", "transpose(M)*N*M"), (" + Q", "")],
    ),
    ("Cov(Z[t+k], Z[t]) == M^k*N", VECTOR_AR, [("M^k*N", "N*M^k"), ("Z[t+k], Z[t]", "Z[t], Z[t+k]")]),
    (
        "Z[t+2] == M^2*Z[t] + M*U[t] + U[t+1]",
        ["Z[t+1] == M*Z[t] + U[t]", "Z[t+2] == M*Z[t+1] + U[t+1]"],
        [("M*U[t]", "U[t]"), ("U[t+1]", "U[t]")],
    ),
    ("0 <= trace(M) <= m", STOCHASTIC, [("<= m", "<= 1"), ("0 <=", "1/2 <=")]),
    ("implies(M*V == a*V and transpose(V)*V > 0, a^2 <= 1)", STOCHASTIC, [("<= 1", "<= 1/4")]),
    (
        "p[t]*(1 + sum(1 - r[k], k, 1, t)) <= 1",
        ["p[0] <= 1", "forall(t, 0 <= r[t] <= 1 and p[t] >= 0 and p[t+1] <= p[t]*r[t+1])"],
        [("(1 + ", "(2 + "), ("1 - r", "2 - r")],
    ),
    ("sum(M[i, i], i, 1, m) == trace(M)", [], [("M[i, i]", "M[i, 1]")]),
    ("(M*V)[i, 1] == sum(M[i, k]*V[k, 1], k, 1, m)", ["1 <= i <= m"], [("M[i, k]", "M[k, i]")]),
    ("identity(m)[i, i] == 1", [], [("== 1", "== 0")]),
    ("(M*N)^n*M == M*(N*M)^n", [], [("(N*M)", "(M*N)")]),
    ("E(sum(x[i], i, 1, n)) == n*a", ["forall(i, E(x[i]) == a)"], [("n*a", "a")]),
    ("E((x[t] - b)^2) == v + (a - b)^2", ["forall(i, E(x[i]) == a and Var(x[i]) == v)"], [("a - b", "a + b")]),
    ("sum(w[i]*(a + w[i]), i, 1, n) == a + sum(w[i]^2, i, 1, n)", ["sum(w[i], i, 1, n) == 1"], [("== a", "== n*a")]),
    ("sum((w[i] - a)^2, i, 1, n) >= n*a^2", ["sum(w[i], i, 1, n) == 0"], [("n*a", "2*n*a")]),
    ("f(a + 1) - f(a) == 2*a + 1", ["forall(u, f(u) == u^2)"], [("2*a", "a")]),
    ("derivative(transpose(V)*M*V, V, V) == (M + transpose(M))*V", [], [("transpose(M)", "M")]),
    ("sum(a^abs(k), k, -inf, inf) == (1 + a)/(1 - a)", ["0 < a < 1"], [("1 + a", "2")]),
    ("integral(integral(a*u*v, v, 0, u), u, 0, 1) == a/8", [], [("a/8", "a/4")]),
    ("(a + b)^2 == a^2 + 2*a*b + b^2", [], [("2*a*b", "2.000001*a*b")]),
    ("a^2 + b^2 >= 2*a*b", [], [(">=", ">")]),
    ("sqrt(a^2) == abs(a)", [], [("abs(a)", "a"), ("sqrt(a^2)", "sqrt(a)^2")]),
    ("implies(a != 0, a/a == 1)", [], [("a != 0", "True")]),
    ("implies(a != 1, (a^2 - 1)/(a - 1) == a + 1)", [], [("a != 1", "a != 2")]),
    ("A*A^n == A^(n + 1)", [], [("A*A^n == A^(n + 1)", "A*A^(n - 1) == A^n")]),
    ("abs(A)^n >= 1 + n*(abs(A) - 1)", [], [("1 + n", "1.01 + n")]),
    ("1 + a^16 > 1", ["a != 0"], [("> 1", "> 1.001")]),
    ("1/3 + 1/6 == 1/2", [], [("1/2", "1/2 + 1/10^30"), ("==", "<")]),
    ("3*a <= 1", ["a <= 1/3"], [("<=", "<")]),
    ("a == 1", ["a^4 - 4*a^3 + 6*a^2 - 4*a + 1 == 0"], [("1", "2")]),
    ("abs(a + b) <= sqrt(2)", ["a^2 + b^2 == 1"], [("sqrt(2)", "1.4")]),
    ("7*a^2 != -3", [], [("-3", "7/9")]),
    ("root(s^2 - a, s, 2) == sqrt(a)", ["a > 0"], [("s, 2", "s, 1")]),
    ("iff(a*u == b, a != 0 and u == b/a or a == 0 and b == 0)", [], [(" or a == 0 and b == 0", ""), ("b/a", "a/b")]),
    ("abs(A) <= 1 or B == 0", ["forall(n, abs(A)^n*abs(B) <= 1)"], [(" or B == 0", ""), ("<= 1", "<= 1/2")]),
    ("a >= 0", ["forall(n, 1 + n*a >= 0)"], [(">=", ">")]),
    ("beta == 1 - b^2*eta", [MODEL, STAR], [("b^2", "b")]),
    (f"implies(b != 0, alpha == {ALPHA})", [MODEL, STAR], [("b != 0", "True"), ("2*a", "a")]),
    (STAR, [MODEL, ADMISSIBLE], [("x[t]", "h[t]")]),
    (
        "Cov(x[t], x[t+tau]) == (a + b*c)^(tau - 1)*(a*b^2*eta + b*c)",
        [MODEL, STAR, "tau >= 1"],
        [("tau - 1", "tau"), ("a*b^2", "a*b"), ("+ b*c)^", "- b*c)^")],
    ),
    ("Cov(x[t], x[t+1]) == a*(Var(x[t]) - beta) + b*c*Var(x[t]) and E(x[t]) == 0", [MODEL], [("- beta", "")]),
    (
        f"{STAR} and alpha != {ALPHA}",
        [MODEL, "a == 2 and b == 0 and c == 1 and eta == 1 and alpha == 1 and beta == 1"],
        [("!=", "==")],
    ),
    ("Var(W[n]) == 1 + n*(1 - A)*(1 - A + 2*B)", [SPEC, SUMS, "n < T"], [("2*B", "B")]),
    ("abs(B) <= 1", [SPEC, "T >= 2"], [("<= 1", "< 1"), ("<= 1", "<= 0.8")]),
    (
        f"iff({VALID}, {S})",
        [],
        [(" or B == 0", ""), ("A + 1", "A + 1.1"), ("A + 1", "A + 0.8"), ("abs(A) <= 1", "abs(A) < 1")],
    ),
    (f"implies({VALID}, {S})", [], [("abs(A) <= 1", "abs(A) <= 0.8")]),
    (f"implies({S}, {VALID})", [], [("abs(A) <= 1", "abs(A) <= 1.2")]),
    (reachable("True", S), [], [(" or B == 0", ""), ("A + 1", "A + 1.2"), ("A + 1", "A + 0.9")]),
    (reachable("alpha == 0", S), [], [("abs(A) <= 1", "abs(A) <= 2")]),
    (reachable("c == 0", HMM), [], [("abs(A) <= 1 and ", ""), ("A*B >= 0 and ", ""), ("<= abs(A)", "< abs(A)")]),
    (
        reachable("alpha == 0 and c^2 == eta", RNN),
        [],
        [("B == A or ", ""), ("B == A or", "B == A or B == -A or"), (" or B == A*(2*A^2 - 1)", "")],
    ),
    (f"exists(a, b, c, eta, alpha, beta, A, B, {ADMISSIBLE} and {MAP} and A == 1/2 and B == 1/4)", [], [("1/4", "1")]),
    ("not exists(a, b, a^2 + b^2 == 1 and a + b == 2)", [], [("== 2", "== 1.3")]),
    ("not exists(a, b, a > 0 and a == -(b - 1/2)^2)", [], [("not ", ""), ("a > 0", "a >= 0")]),
    ("sum(j, j, 1, n) == n*(n + 1)/2", [], [("n + 1", "n - 1")]),
    ("sum(z[j] - z[j+1], j, 0, n) == z[0] - z[n+1]", [], [("z[n+1]", "z[n]")]),
    ("sum(z[j], j, 1, n)^2 <= n*sum(z[j]^2, j, 1, n)", [], [("n*", "")]),
    ("z[n] == a^n", ["z[0] == 1", "forall(n, z[n+1] == a*z[n])"], [("a^n", "a^(n + 1)")]),
    ("sum(binomial(n, j)*a^j, j, 0, n) == (1 + a)^n", [], [("j, 0", "j, 1")]),
    ("product(j, j, 1, n) == factorial(n)", [], [("(n)", "(n + 1)")]),
    ("sum(a^j, j, 0, inf) == 1/(1 - a)", ["abs(a) < 1"], [("j, 0", "j, 1")]),
    ("integral(exp(-a*u^2), u, -inf, inf) == sqrt(pi/a)", ["a > 0"], [("pi", "2*pi")]),
    ("integral(u^(a - 1)*(1 - u)^(b - 1), u, 0, 1) == beta(a, b)", ["a > 0 and b > 0"], [("a, b", "a, b + 1")]),
    ("derivative(f(u)^2, u, a) == 2*f(a)*derivative(f(u), u, a)", [], [("2*f", "f")]),
    ("limit((1 + a/u)^u, u, inf) == exp(a)", [], [("exp(a)", "exp(-a)")]),
    ("Var(X) == E(X^2) - E(X)^2 and E(X^2) >= E(X)^2", [], [(" - E(X)^2", ""), (">=", "<=")]),
    ("E(X^2) == a^2 + b", ["E(X) == a and Var(X) == b"], [("a^2", "a")]),
    ("Var(sum(x[j], j, 0, n)) == (n + 1)*beta", [MODEL, "b == 0"], [("n + 1", "n")]),
    ("transpose(M*N) == transpose(N)*transpose(M)", [], [("(M*N)", "(N*M)")]),
    ("trace(M*N) == trace(N*M) and det(M*N) == det(M)*det(N)", [], [("det(M)*", "det(M) + ")]),
    ("(M*N)^-1 == N^-1*M^-1", ["det(M) != 0 and det(N) != 0"], [("(M*N)", "(N*M)")]),
    ("transpose(M^2) == M*M*identity(m)", ["M == transpose(M)"], [("M*M*", "M*")]),
    ("transpose(V)*V >= 0", [], [(">= 0", ">= 1")]),
    ("[[a, b], [0, a]]^2 == [[a^2, 2*a*b], [0, a^2]]", [], [("2*a", "a")]),
    ("forall(t, [[a, 1], [0, a]]^(t + 1) == [[a^(t + 1), (t + 1)*a^t], [0, a^(t + 1)]])", [], [("(t + 1)*a", "t*a")]),
    ("(identity(m) - M)*sum(M^k, k, 0, n) == identity(m) - M*sum(M^k, k, n, n)", [], [("k, 0", "k, 1")]),
    ("Var(X + Y) == a^2 + 2", ["Var(X) == a^2 and Var(Y) == 2 and Cov(X, Y) == 0"], [("+ 2", "+ 2 + a")]),
    ("Var(X - Y + X2 - Y2) == 4", [*UNCORRELATED, *(f"Var({v}) == 1" for v in ("X", "Y", "X2", "Y2"))], [("4", "0")]),
    (settles("[[1/2, 1/2], [1/4, 3/4]]", "2/3"), [], []),
]


@pytest.mark.parametrize(("claim", "assumptions"), [case[:2] for case in CASES])
def test_true_claims_agree(claim, assumptions):
    outcome = check(claim, *assumptions)
    assert outcome.agrees is True, outcome.detail
    assert outcome.methods


@pytest.mark.parametrize(
    ("claim", "assumptions"),
    [(claim.replace(*change), assumptions) for claim, assumptions, changes in CASES for change in changes],
)
def test_corrupted_claims_are_rejected(claim, assumptions):
    outcome = check(claim, *assumptions)
    assert outcome.agrees is False, outcome
    assert "fails" in outcome.detail


@pytest.mark.parametrize(
    ("claim", "assumptions", "reason"),
    [
        ("a == 1", ["a > 1", "a < 0"], "no point"),
        ("implies(a^2 < 0, a == 7)", [], "no point"),
        ("iff(a^2 < 0, b^2 < 0)", [], "no point"),
        ("b == b", ["a^2 == -1"], "no point"),
        ("Var(x[1]) == 5", [MODEL, "beta < 0"], "no point"),
        ("Var(y[1]) == 5", [SPEC, "T == 3 and A == 0 and B == 1"], "no point"),
        ("E(x[1]^4) == 3*Var(x[1])^2", [MODEL], "second moments"),
        (settles("[[1/2, 1/2], [1/4, 3/4]]", "3/5"), [], "do not decide"),
        (settles("[[0, 1], [1, 0]]", "1/2"), [], "do not decide"),
        ("7*a^2 != 3", [], "rounding"),
        ("M*V == V*M", [], "sizes"),
        ("trace(M) >= 0", ["forall(i, M[i, i] >= 0)"], "every entry"),
        ("limit(u/(u + 10^12), u, inf) == 1", [], "do not decide"),
        ("limit(max(0, 1 - 1000*abs(u)), u, 0) == 1", [], "do not decide"),
        ("sum(binomial(k, 200)/2^k, k, 0, inf) == 2", [], "do not decide"),
        ("integral(exp(-(u - 1000)^2) + exp(-u^2), u, -inf, inf) == 2*sqrt(pi)", [], "do not decide"),
        ("integral(integral(integral(a*u*v*w, w, 0, 1), v, 0, 1), u, 0, 1) == a/8", [], "nested"),
    ],
)
def test_what_cannot_be_tested_is_not_decided(claim, assumptions, reason):
    outcome = check(claim, *assumptions)
    assert outcome.agrees is None
    assert reason in outcome.detail


@pytest.mark.parametrize(
    ("claim", "assumptions"),
    [
        ("1 + a^40 > 1", ["a != 0"]),
        ("exp(100*a) + 1 > exp(100*a)", []),
        ("a^(1000*n) > 0", ["a > 0"]),
        ("exp(900*a)/exp(899*a) == exp(a)", []),
        ("(a + 10^12)^2 - 10^24 - 2*10^12*a == a^2", []),
        ("floor(a/49*49) == floor(a)", []),
        ("sign(a^20 + 1 - 1) == 1", ["a != 0"]),
        ("exists(u, 0 < u < 1/10^9)", []),
        ("exists(u, log(u) == 40 + a^2)", []),
        ("exists(n, n*a > 1)", ["a > 0"]),
        ("exists(n, n == 57)", []),
        ("a^2 == 2", ["(a^2 - 2)^4 == 0"]),
        (S, [VALID, "abs(A - 1) < 1/100 and -1/100 < B < 0"]),
        (S, [VALID, "abs(A) < 1/100 and 1/2 <= B < 501/1000"]),
        ("10^400*a == a*10^400", []),
        ("sum(1/(j + 1), j, 0, inf) > 100", []),
        ("limit(u*sin(1/u), u, 0) == 0", []),
        ("integral(sin(u)/u, u, 0, inf) == pi/2", []),
        ("integral(abs(u - 1/3), u, 0, 1) == 5/18", []),
        ("limit(log(u)/u, u, inf) == 0", []),
        ("integral(exp(-(u - 50)^2*100), u, -inf, inf) == sqrt(pi)/10", []),
        ("a < inf", []),
        (settles("[[9999/10000, 1/10000], [0, 1]]", "1"), []),
        ("exists(c, r, 0 < r < 1 and forall(t, (999/1000)^t <= c*r^t))", []),
        ("z[n + k + 3] > 0", ["forall(i, z[i] > 0)"]),
        ("Var(x[t + tau + 4]) <= 2", [MODEL, "forall(t, Var(x[t]) <= 2)"]),
        ("f(a) > 0", ["forall(u, f(u) > 0)"]),
    ],
)
def test_what_floating_point_cannot_see_raises_no_alarm(claim, assumptions):
    outcome = check(claim, *assumptions)
    assert outcome.agrees is not False, outcome.detail


@settings(quick, max_examples=60)
@given(formulas)
def test_no_formula_crashes_it_or_refutes_itself(claim):
    assert crosscheck(Implies(claim, claim)).agrees is not False


def test_methods_name_what_was_done():
    assert "simulation, within 5 standard errors" in check("Var(x[0]) == b^2*eta + beta", MODEL).methods
    assert check(f"iff({VALID}, {S})").methods == ("Toeplitz eigenvalues",)
    assert check(reachable("c == 0", HMM)).methods == (
        "sampled parameters land in the set",
        "sampled points are reached",
    )


def test_simulation_rejects_on_its_own(monkeypatch):
    """With the loadings made to agree with a wrong claim, the trajectories still do not."""
    moment = Loadings.moment
    monkeypatch.setattr(Loadings, "moment", lambda *args: moment(*args) * rounded(2))
    outcome = check("Var(x[0]) == 2*(b^2*eta + beta)", MODEL)
    assert outcome.agrees is False
    assert outcome.detail.startswith("in simulation")


def test_the_cross_check_imports_no_algebra():
    code = "import sys, symgum.numeric.crosscheck, symgum.numeric.area; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sympy", "flint", "z3", "scipy", "symgum.algebra"} & set(loaded)
