"""True formulas about a term or a claim. The checker assumes those about the ones that it meets."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symgum import terms as t
from symgum.audit.domains import defined, is_finite, is_number, throughout, whole
from symgum.terms import Eq, exp, implies, log

_call, PI = t.builtin, t.Const("pi")
gamma, sin, cos, det = map(_call, ("gamma", "sin", "cos", "det"))


def same(left: t.Expr, right: t.Expr) -> t.Formula:
    return implies(defined(left, right), Eq(left, right))


def of_term(term: t.Expr) -> Sequence[t.Formula]:
    """Each holds where the term is defined, if it is a number that is not random."""
    match term:
        case t.Const("pi"):
            return [PI > Fraction(314, 100), PI < Fraction(315, 100)]
        case t.Call("exp", (x,)):
            return [term >= 1 + x, term * (1 - x) <= 1]
        case t.Call("log", (x,)):
            return [term <= x - 1, term >= 1 - 1 / x, Eq(exp(term), x)]
        case t.Call("sin" | "cos" | "tan", (x,)):
            return [Eq(sin(x) ** 2 + cos(x) ** 2, 1)]
        case t.Call("floor", (x,)):
            return [term <= x, x < term + 1]
        case t.Call("ceil", (x,)):
            return [term >= x, x > term - 1]
        case t.Call("gamma", (x,)):
            return [implies(x > 0, term > 0), same(term, (x - 1) * gamma(x - 1)), implies(Eq(x, 1), Eq(term, 1))]
        case t.Call("factorial", (x,)):
            return [Eq(term, gamma(x + 1))]
        case t.Call("beta", (x, y)):
            return [Eq(term * gamma(x + y), gamma(x) * gamma(y))]
        case t.Call("binomial", (n, k)):
            return [implies((k >= 0) & (n >= k), Eq(term * gamma(k + 1) * gamma(n - k + 1), gamma(n + 1)))]
        case t.Call("Var"):
            return [term >= 0]
        case t.Call("det", (t.Call("transpose", (a,)),)):
            return [Eq(term, det(a))]
        case t.Call("det", (t.Pow(a, k),)) if t.is_integer(k):
            return [Eq(term, det(a) ** k)]
        case t.Pow(x, k) if t.rational_value(k) is None:
            signs = [implies(x > 0, term > 0), implies(x >= 0, term >= 0), implies(t.Ne(x, 0), t.Ne(term, 0))]
            return [*signs, implies(Eq(k, 0), Eq(term, 1)), same(term, x * x ** (k - 1)), *_of_power(x, k)]
        case t.Bind("sum" | "product" as op, i, body, (low, high)) if is_finite(term):
            empty, join = (0, t.Add) if op == "sum" else (1, t.Mul)
            last = join((t.Bind(op, i, body, (low, high - 1)), t.substitute(body, {i: high})))
            sign = implies(throughout(term, body >= 0), term >= 0)
            return [implies(high < low, Eq(term, empty)), implies(high >= low, Eq(term, last)), sign]
    return []


def _of_power(x: t.Expr, k: t.Expr) -> Iterator[t.Formula]:
    if isinstance(k, t.Add):
        yield same(x**k, t.product_of(x**part for part in k.terms))
    if isinstance(k, t.Neg):
        yield same(x**k, 1 / x**k.arg)
    if isinstance(x, t.Mul):
        yield same(x**k, t.product_of(factor**k for factor in x.factors))
    if isinstance(x, t.Div):
        yield same(x**k, x.top**k / x.bottom**k)
    yield implies(x > 0, Eq(x**k, exp(k * log(x))))


def of_comparison(larger: t.Expr, smaller: t.Expr) -> Iterator[t.Formula]:
    """Each holds where both are defined, if they are numbers that are not random."""
    match larger, smaller:
        case t.Bind("sum", i, above, ends) as first, t.Bind("sum", j, below, others) if (i, ends) == (j, others):
            if is_finite(first) and is_number(i, below):
                yield implies(throughout(first, above >= below), larger >= smaller)


def of_quantifier(claim: t.Quant, values: Sequence[t.Expr], are_witnesses: bool = False) -> t.Formula:
    """Its instance at these numbers. Witnesses are new symbols, and are an example or a counterexample if any is."""
    pairs = dict(zip(claim.variables, values, strict=True))
    fits = [whole(value) if x.kind in t.WHOLE_KINDS else defined(value) for x, value in pairs.items()]
    fits += [value >= 0 for x, value in pairs.items() if x.kind is t.Kind.NATURAL]
    instance = t.substitute(claim.body, pairs)
    law = implies(claim, instance) if (claim.op == "forall") != are_witnesses else implies(instance, claim)
    return t.all_of([*fits, law]) if are_witnesses else implies(t.all_of(fits), law)
