"""Random rewrites, careless ones included, and mutations. mpmath, which shares nothing with the judge, is the referee.

SYMGUM_SOUNDNESS_CASES sets the number of cases for each kind, for a long run.
"""

import operator
import os
from collections import Counter
from fractions import Fraction
from random import Random

import mpmath as mp
import pytest

from symgum.proof.judging import judge
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import (
    Add,
    And,
    Bind,
    Call,
    Const,
    Div,
    Index,
    Kind,
    Matrix,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Pred,
    Rel,
    Sym,
)

CASES = int(os.environ.get("SYMGUM_SOUNDNESS_CASES", 120))
SYMBOLS = {
    **{name: Sym(name, Kind.INTEGER) for name in "ijk"},
    **{name: Sym(name, Kind.NATURAL) for name in "nm"},
    **{name: Sym(name, Kind.RANDOM) for name in "XY"},
    **{name: Sym(name, shape=("p", "p")) for name in "ABC"},
    "I": Call("identity", (Sym("p"),)),
}
AWKWARD = [0, 0, 1, -1, 2, -2, 3, Fraction(1, 2), Fraction(-1, 2), Fraction(1, 4), Fraction(3, 2), Fraction(-5, 4)]
TINY = mp.mpf(10) ** -40
COMPARE = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

# Laws as people misremember them: many hold only under a condition. P, Q and R stand for random terms.
LAWS = {
    "elementary": """
        sqrt(P*Q) == sqrt(P)*sqrt(Q); sqrt(P**2) == P; sqrt(P**2) == abs(P); sqrt(P/Q) == sqrt(P*Q)/Q
        log(P*Q) == log(P) + log(Q); log(P**2) == 2*log(P); exp(log(P)) == P; log(exp(P)*Q) == P + log(Q)
        (P**Q)**R == P**(Q*R); P**Q*P**R == P**(Q + R); (P*Q)**R == P**R*Q**R
        P**k*P == P**(k + 1); P**n/P == P**(n - 1)
        (P*Q)**k == P**k*Q**k; (P**2)**k == P**(2*k); exp(P)**Q == exp(P*Q); abs(P*Q) == abs(P)*abs(Q); P/P == 1
        sign(P)*abs(P) == P; sin(P + Q) == sin(P)*cos(Q) + cos(P)*sin(Q); sqrt(1 - sin(P)**2) == cos(P)
        atan(1/P) == pi/2 - atan(P); P**(1/3)*P**(1/6) == sqrt(P); 1/(1 + sqrt(P)) == (1 - sqrt(P))/(1 - P)
        gamma(P + 1) == P*gamma(P); binomial(n, k) == binomial(n, n - k); binomial(P, 2) == P*(P - 1)/2
        k*binomial(n, k) == n*binomial(n - 1, k - 1); max(P, Q) + min(P, Q) == P + Q; cos(asin(P)) == sqrt(1 - P**2)
    """,
    "inequalities": """
        log(P) <= P - 1; log(P) < P; exp(P) >= 1 + P; exp(P) > P; P**2 + Q**2 >= 2*P*Q; P**2 > 0; P/Q > 0; P*Q >= 0
        abs(P + Q) <= abs(P) + abs(Q); sqrt(P) <= P; P + 1/P >= 2; sin(P) <= 1; cos(P) < 1; P >= Q; P**k >= 0; P > 0
        log(P) >= 0; exp(P) >= exp(Q); P**n > 0; P != 0
    """,
    "sums": """
        sum(P + Q, i, L, U) == sum(P, i, L, U) + sum(Q, i, L, U); sum(a*P, i, L, U) == a*sum(P, j, L, U)
        sum(P, i, L, U + 1) == sum(P, i, L, U) + sum(P, i, U + 1, U + 1); sum(P/Q, i, L, U) == sum(P, i, L, U)/Q
        sum(P, i, L, U) == sum(P, i, L, m) + sum(P, i, m + 1, U); sum(x[i + 1] - x[i], i, L, U) == x[U + 1] - x[L]
        sum(a**i, i, L, U) == (a**(U + 1) - a**L)/(a - 1); sum(i, i, L, U) == (U - L + 1)*(U + L)/2
        product(P*Q, i, L, U) == product(P, i, L, U)*product(Q, i, L, U); product(a, i, L, U) == a**(U - L + 1)
        log(product(P, i, L, U)) == sum(log(P), i, L, U); sum(P**2, i, L, U) >= 0; sum(x[i]/(n*x[i]), i, 1, n) == 1
        sum(binomial(n, i)*a**i*b**(n - i), i, 0, n) == (a + b)**n; sum(P, i, L, U) > 0
        sum(sum(P*x[j], j, 1, m), i, L, U) == sum(sum(P*x[j], i, L, U), j, 1, m)
    """,
    "moments": """
        E(P + Q) == E(P) + E(Q); E(P*Q) == E(P)*E(Q); Var(P) == E(P**2) - E(P)**2; Var(P + Q) == Var(P) + Var(Q)
        Cov(P + Q, R) == Cov(P, R) + Cov(R, Q); E(P**2) >= E(P)**2; Var(a*P) == a**2*Var(P); E(P) >= 0; Var(P) > 0
    """,
    "matrices": """
        transpose(P*Q) == transpose(Q)*transpose(P); P*Q == Q*P; (P*Q)**-1 == Q**-1*P**-1; P*P**-1 == I
        trace(P*Q*R) == trace(R*P*Q); trace(P*Q*R) == trace(Q*P*R); det(P*Q) == det(P)*det(Q); P*(Q + R) == P*Q + P*R
        (I + P*Q)**-1*P == P*(I + Q*P)**-1; P**-1 - Q**-1 == P**-1*(Q - P)*Q**-1; transpose(P) == P
        det(P + Q) == det(P) + det(Q); trace(P) == trace(transpose(P))
    """,
}
SCALARS = "(#+#) (#-#) (#*#) (#*#) (#/#) (#**2) (-#) sqrt(#) abs(#) exp(#) log(#)"
GRAMMARS = {
    "elementary": ("a a b b c 1 2 (1/2) k", SCALARS),
    "inequalities": ("a a b b 1 2 (1/2) k n", SCALARS),
    "sums": ("x[i] x[i] x[i+1] y[i-1] i a b 1 2 n", "(#+#) (#-#) (#*#) (#*#) (#/#) (#**2) abs(#)"),
    "moments": ("X X Y Y a 1 2", "(#+#) (#-#) (#*#) E(#) (#**2)"),
    "matrices": ("A A B B C I", "(#+#) (#-#) (#*#) (#*#) transpose(#) (#**-1) (a*#)"),
}
MUTATIONS = [("+", "-"), ("-", "+"), ("2", "3"), ("(a*", "(b*"), ("<=", "<"), (">=", ">"), ("A", "B"), ("X", "Y")]
ASSUMPTIONS = [
    "a > 0",
    "b > 0",
    "a < 0",
    "a >= 0",
    "a > b",
    "b < 1",
    "a*b > 0",
    "k >= 1",
    "n >= 1",
    "a == 2*b",
    "b >= 1",
]


class NoValue(Exception):
    pass


def need(condition):
    if not condition:
        raise NoValue


def snapped(x):
    return mp.nint(x) if abs(x - mp.nint(x)) < TINY else x


def determinant(m):
    rest = [[[m[i, k] for k in range(m.cols) if k != j] for i in range(1, m.rows)] for j in range(m.cols)]
    return sum((-1) ** j * m[0, j] * (determinant(mp.matrix(rest[j])) if m.rows > 1 else 1) for j in range(m.cols))


def power(base, exponent):
    if isinstance(base, mp.matrix):
        need(exponent >= 0 or abs(determinant(base)) > TINY)
    else:
        need(base > 0 or (base == 0 and exponent >= 0) or (base < 0 and mp.isint(exponent)))
    return base ** (int(exponent) if mp.isint(exponent) else exponent)


def function(name, x, *rest):
    if name in ("sqrt", "log", "asin", "gamma"):
        need({"sqrt": x >= 0, "log": x > 0, "asin": abs(x) <= 1, "gamma": x > 0 or not mp.isint(x)}[name])
    if name == "binomial" and mp.isint(rest[0]):
        return mp.ff(x, rest[0]) / mp.factorial(rest[0]) if rest[0] >= 0 else mp.mpf(0)
    own = {
        "abs": abs,
        "det": determinant,
        "max": max,
        "min": min,
        "transpose": lambda m: m.T,
        "trace": lambda m: sum(m[n, n] for n in range(m.rows)),
    }
    return (own.get(name) or getattr(mp, name))(x, *rest)


def value(term, point, outcome=0):
    if (term, outcome) not in point.values_found:
        point.values_found[term, outcome] = raw_value(term, point, outcome)
    found = point.values_found[term, outcome]
    if isinstance(found, mp.matrix):
        return found
    if found != 0 and not 1e-12 < abs(snapped(found) or 1) < 1e12:
        raise OverflowError  # too near zero, or too large, for the referee to be sure
    return snapped(mp.mpf(found))


def raw_value(term, point, outcome):
    def of(part):
        return value(part, point, outcome)

    def mean(part):
        return sum(value(part, point, n) for n in range(3)) / 3

    match term:
        case Num(number):
            return mp.mpf(number.numerator) / number.denominator
        case Const(name):
            return {"pi": +mp.pi, "euler": +mp.e}[name]
        case Sym(name, kind):
            return point[name][outcome] if kind is Kind.RANDOM else point[name]
        case Index(base, (index,)):
            return point[f"{base.name}[{int(of(index))}]"]
        case Matrix(rows):
            return mp.matrix([[of(entry) for entry in row] for row in rows])
        case Add((first, *rest)):
            return sum(map(of, rest), of(first))
        case Mul((first, *rest)):
            return of(first) * of(Mul(tuple(rest))) if rest else of(first)
        case Neg(arg):
            return -of(arg)
        case Div(top, bottom):
            need(of(bottom) != 0)
            return of(top) / of(bottom)
        case Pow(base, exponent):
            return power(of(base), of(exponent))
        case Call("identity"):
            return mp.eye(int(point["p"]))
        case Call("E", (x,)):
            return mean(x)
        case Call("Var" | "Cov", args):
            return mean(args[0] * args[-1]) - mean(args[0]) * mean(args[-1])
        case Call(name, args):
            return function(name, *map(of, args))
        case Bind(op, index, body, (lower, upper)):
            need(of(upper) >= of(lower) - 1)
            span = range(int(of(lower)), int(of(upper)) + 1)
            return (mp.fsum if op == "sum" else mp.fprod)([value(body, point.having(index.name, n)) for n in span])
    raise TypeError(term)


def truth(claim, point):
    """None where a side has no value."""
    try:
        match claim:
            case Rel(op, left, right):
                gaps = [value(left, point, n) - value(right, point, n) for n in range(3 if "X" in point else 1)]
                return all(COMPARE[op](snapped(mp.norm(g) if isinstance(g, mp.matrix) else g), 0) for g in gaps)
            case And(parts) | Or(parts):
                return (all if isinstance(claim, And) else any)(truth(part, point) for part in parts)
            case Not(arg):
                return not truth(arg, point)
            case Pred("integer", (arg,)):
                return mp.isint(value(arg, point))
            case Pred("defined", (arg,)):
                return truth(Rel("==", arg, arg), point)
        (index,), (lower, upper) = claim.variables, claim.body.premise.parts
        span = range(int(value(lower.left, point)), int(value(upper.right, point)) + 1)
        return all(truth(claim.body.conclusion, point.having(index.name, n)) for n in span)
    except NoValue:
        return None


class Point(dict):
    """Draws an awkward value for each name that it is asked for."""

    def __init__(self, seed, values=()):
        super().__init__(values)
        self.seed, self.values_found = seed, {}

    def having(self, name, number):
        return Point(self.seed, {**self, name: mp.mpf(number)})

    def __missing__(self, name):
        random = Random(f"{self.seed}{name}")

        def number():
            return mp.mpf((drawn := Fraction(random.choice(AWKWARD))).numerator) / drawn.denominator

        if name in "ABC":
            return mp.matrix([[number(), number()], [number(), number()]])
        if name in "XY":
            return [number(), number(), number()]
        return mp.mpf(2 if name == "p" else random.randint(-2 * (name in "ijk"), 3)) if name in "ijknmp" else number()


def as_point(counterexample):
    point = Point(0)
    for name, shown in counterexample.items():
        is_random = isinstance(name, Sym) and name.kind is Kind.RANDOM
        each = getattr(shown, "args", [shown] * 3)
        point[plain(name)] = [value(part, Point(0)) for part in each] if is_random else value(shown, Point(0))
        if isinstance(shown, Matrix):
            point["p"] = len(shown.rows)
    return point


def random_case(kind, random):
    leaves, operations = (text.split() for text in GRAMMARS[kind])

    def grown(depth):
        if depth == 0 or random.random() < 0.25:
            return random.choice(leaves)
        first, *rest = random.choice(operations).split("#")
        return first + "".join(grown(depth - 1) + part for part in rest)

    text = random.choice([law.strip() for law in LAWS[kind].replace("\n", ";").split(";") if law.strip()])
    fillers = {name: grown(2) for name in "PQR"}
    fillers |= {"L": random.choice(["0", "1", "1", "2", "k"]), "U": random.choice(["n", "n", "(n-1)", "(n+2)", "3"])}
    text = "".join(fillers.get(letter, letter) for letter in text)
    if random.random() < 0.3:
        text = mutated(text, random)
    assumptions = random.sample(ASSUMPTIONS, random.randint(0, 2)) if kind != "matrices" else []
    return read_formula(text, SYMBOLS), [read_formula(each, SYMBOLS) for each in assumptions]


def mutated(text, random):
    old, new = random.choice([pair for pair in MUTATIONS if pair[0] in text] or MUTATIONS)
    changed = new.join(text.rsplit(old, 1))
    return text if "(+" in changed or "**+" in changed else changed


def fault(claim, assumptions, judgement):
    if judgement.verdict == "proved":
        for point in (Point(seed, {"X": Point(seed)["X"]} if "X" in plain(claim) else {}) for seed in range(25)):
            if all(truth(part, point) for part in (*assumptions, *judgement.given)) and truth(claim, point) is False:
                return f"proved, but false at the point {point.seed}"
    if judgement.verdict == "refuted" and "root" not in "".join(map(plain, judgement.counterexample.values())):
        point = as_point(judgement.counterexample)
        named = [part for part in assumptions if all(n in point for n in "abkn" if n in plain(part))]
        if truth(claim, point) or not all(truth(part, point) for part in named):
            return "refuted by a point that is no counterexample"
    return None


@pytest.mark.parametrize("kind", LAWS)
def test_nothing_false_is_proved_and_nothing_true_refuted(kind):
    random, verdicts, faults = Random(kind), Counter(), []
    with mp.workdps(90):
        for _ in range(CASES):
            claim, assumptions = random_case(kind, random)
            judgement = judge(claim, assumptions)
            verdicts[judgement.verdict.value] += 1
            try:
                found = fault(claim, assumptions, judgement)
            except OverflowError:
                continue
            if found:
                faults.append(f"{plain(claim)} under {list(map(plain, assumptions))}: {found}")
    print(kind, dict(verdicts))
    assert not faults, "\n".join(faults)
    assert min(verdicts["proved"], verdicts["refuted"]) >= CASES // 10
    assert verdicts["proved"] + verdicts["refuted"] >= CASES * 3 // 4
