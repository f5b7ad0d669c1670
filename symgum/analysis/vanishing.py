"""Second looks at a normal form that is not zero, for the few ways in which it is not unique."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import lcm

from symgum.algebra.ring import atoms_of
from symgum.algebra.signs import NULL, POSITIVE
from symgum.analysis.context import Context
from symgum.analysis.elementary import call, exp, exponent_of, log, multiple
from symgum.analysis.quotients import Monomial, as_root, factors, multiplied, quotient, tidy
from symgum.terms import ZERO, Add, Bind, Call, Expr, Pow, Sym, expr, product_of, substitute, sum_of

_FINE = Fraction(1, 100)


def vanishes(context: Context, term: Expr) -> bool:
    for change in (_even_powers, _linked_signs, _finest_angles, _merged_operators, _merged_exponentials):
        if quotient(term).top.is_zero():
            return True
        term = change(context, term)
    return bool(quotient(term).top.is_zero())


def _numerator(term: Expr) -> Iterator[tuple[Monomial, Expr]]:
    found = quotient(term)
    return ((monomial, expr(value)) for monomial, value in found.monomials(found.top))


def _with_atoms(term: Expr, change: Callable[[Expr], Expr]) -> Expr:
    return sum_of(c * multiplied(tuple((change(a), n) for a, n in monomial)) for monomial, c in _numerator(term))


def _even_powers(context: Context, term: Expr) -> Expr:
    """The square of b**n is that of abs(b)**n, which is an exponential if b is not zero."""

    def as_magnitude(atom: Expr, n: int) -> Expr:
        if n > 1 and isinstance(atom, Pow) and as_root(atom)[1] == 1 and not context.sign(atom.base) & NULL:
            return atom ** (n % 2) * exp(context, (n - n % 2) * atom.exponent * log(context, atom.base))
        return atom**n

    if not any(isinstance(atom, Pow) and as_root(atom)[1] == 1 for atom in atoms_of(term)):
        return term
    return sum_of(c * product_of(as_magnitude(*pair) for pair in monomial) for monomial, c in _numerator(term))


def _linked_signs(context: Context, term: Expr) -> Expr:
    """If a*b > 0, then abs(a) is a * b / abs(b)."""
    for (first, *others), signs in context.signs.linked():
        value = (first if signs == POSITIVE else -first) * product_of(other / call("abs", other) for other in others)
        if (size := call("abs", first)) in quotient(term).ring.atoms:
            term = _with_atoms(term, lambda atom, size=size, value=value: value if atom == size else atom)  # type: ignore[misc]
    return term


def _finest_angles(_: Context, term: Expr) -> Expr:
    """sin(x) beside sin(x/2)."""
    angles = {a: factors(a.args[0]) for a in atoms_of(term) if isinstance(a, Call) and a.name in ("sin", "cos")}

    def refined(atom: Expr) -> Expr:
        if not isinstance(atom, Call) or atom not in angles:
            return atom
        scale, powers = angles[atom]
        parts = lcm(*[other.denominator for other, same in angles.values() if same == powers])
        return multiple(multiplied(powers) / parts, int(scale * parts))[atom.name == "cos"]

    return _with_atoms(term, refined) if len({scale for scale, _ in angles.values()}) > 1 else term


def _has_long_divisor(term: Expr) -> bool:
    return any(power < 0 and isinstance(factor, Add) for factor, power in factors(term)[1])


def _merged_operators(context: Context, term: Expr) -> Expr:
    """Sums over one range, whose kernels have different denominators, as one sum."""
    groups: dict[tuple[str, tuple[Expr, ...]], list[Expr]] = {}
    rest, index, worthwhile = [], Sym("#merged"), False
    for monomial, scale in _numerator(term):
        operators = [(a, n) for a, n in monomial if isinstance(a, Bind) and a.op in ("sum", "integral")]
        match operators:
            case [(Bind(op, variable, body, bounds), 1)]:
                others = multiplied(tuple(pair for pair in monomial if pair not in operators))
                groups.setdefault((op, bounds), []).append(scale * others * substitute(body, {variable: index}))
                worthwhile = worthwhile or _has_long_divisor(body)
            case _:
                rest.append(scale * multiplied(monomial))
    merged = [Bind(op, index, sum_of(bodies), bounds) for (op, bounds), bodies in groups.items()]
    return context.rewrite(sum_of([*merged, *rest])) if worthwhile else term


def _merged_exponentials(_: Context, term: Expr) -> Expr:
    """Exponents with long denominators or awkward coefficients, added up in each monomial."""
    exponents = {atom: u for atom in quotient(term).ring.atoms if (u := exponent_of(atom)) is not None}
    if not any(
        _has_long_divisor(u) or factors(u)[0].numerator != 1 or factors(u)[0] < _FINE for u in exponents.values()
    ):
        return term
    parts = []
    for monomial, scale in _numerator(term):
        total = tidy(sum_of(exponents[atom] * n for atom, n in monomial if atom in exponents))
        others = multiplied(tuple(pair for pair in monomial if pair[0] not in exponents))
        parts.append(scale * others * (1 if total == ZERO else call("exp", total)))
    return sum_of(parts)
