"""Each true claim must agree, and each corruption of it must be rejected."""

import pytest

from symgum.numeric.crosscheck import crosscheck
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import Draw, Kind, Model, Sym

SYMBOLS = {
    **{name: Sym(name, Kind.NATURAL) for name in ("t", "tau", "i", "k", "n", "T")},
    **{name: Sym(name, Kind.RANDOM) for name in ("h", "x", "y", "W", "X", "Y")},
    "f": Sym("f", Kind.FUNCTION),
    **{name: Sym(name, shape=("m", "m")) for name in ("M", "N")},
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


def reachable(constraint, region):
    return f"iff(exists(a, b, c, eta, alpha, beta, {ADMISSIBLE} and {constraint} and {MAP}), {region})"


def check(claim, *assumptions):
    parts = [read_formula(part, SYMBOLS) if isinstance(part, str) else part for part in assumptions]
    return crosscheck(read_formula(claim, SYMBOLS), parts)


# A true claim, its assumptions, and replacements that each make it false.
CASES = [
    ("(a + b)^2 == a^2 + 2*a*b + b^2", [], [("2*a*b", "2.000001*a*b")]),
    ("a^2 + b^2 >= 2*a*b", [], [(">=", ">")]),
    ("sqrt(a^2) == abs(a)", [], [("abs(a)", "a"), ("sqrt(a^2)", "sqrt(a)^2")]),
    ("implies(a != 0, a/a == 1)", [], [("a != 0", "True")]),
    ("implies(a != 1, (a^2 - 1)/(a - 1) == a + 1)", [], [("a != 1", "a != 2")]),
    ("A*A^n == A^(n + 1)", [], [("A*A^n == A^(n + 1)", "A*A^(n - 1) == A^n")]),
    ("abs(A)^n >= 1 + n*(abs(A) - 1)", [], [("1 + n", "1.01 + n")]),
    ("1 + a^16 > 1", ["a != 0"], [("> 1", "> 1.001")]),
    ("(a + 10^12)^2 - 10^24 - 2*10^12*a == a^2 or a == a", [], []),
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
    ("Var(W[n]) == 1 + n*(1 - A)*(1 - A + 2*B) + 0", [SPEC, SUMS, "n < T"], [("2*B", "B")]),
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
