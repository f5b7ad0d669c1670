"""`x_1 + ... + x_n` and `1 + r + r^2 + ...` as sums, where the terms count up by one."""

from symgum.syntax.reading.atoms import Atom, fail
from symgum.terms import ONE, ZERO, Add, Bind, Const, Expr, Index, Kind, Num, Pow, Sym, Term, fresh, sum_of, walk


def with_dots(operation: str, before: list[Expr], after: list[Expr], owner: Atom) -> list[Expr]:
    """The terms, with those round the dots made into one sum or product."""
    taken = {node.name for node in walk(sum_of(before + after)) if isinstance(node, Sym)}
    variable = Sym("k", Kind.INTEGER)
    variable = fresh(variable, taken) if variable.name in taken else variable
    shown, (*_, beyond) = (before, after[:1]) if after else (before[:-1], before[-1:] or [ZERO])
    ends: set[tuple[Term, Term]] = set()
    pattern = _common(shown[-1], beyond, variable, ends) if shown else None
    if len(ends) == 1 and isinstance(pattern, Expr):
        ((first, last),) = ends
        if isinstance(first, Num) and not first.places and isinstance(last, Sym | Num | Add):
            steps_by_one = last == Num(first.value + 1)
            kept = len(shown) - 1
            while kept and first.value and shown[kept - 1] == _at(pattern, variable, Num(first.value - 1)):
                first, kept = Num(first.value - 1), kept - 1
            confirmed = kept < len(shown) - 1
            if after and (confirmed or first.value <= 1):
                return [*shown[:kept], Bind(operation, variable, pattern, (first, last)), *after[1:]]
            if not after and steps_by_one and (confirmed or any(isinstance(node, Index) for node in walk(pattern))):
                return [*shown[:kept], Bind(operation, variable, pattern, (first, Const("inf")))]
    fail("the terms that the dots leave out are not clear", owner.start, "write a sum with bounds")


def _at(pattern: Term, variable: Sym, value: Num) -> Term:
    """The term for this count, as one writes it: r for r^1, and 1 for r^0."""
    if isinstance(pattern, Pow) and pattern.exponent == variable and value in (ZERO, ONE):
        return ONE if value == ZERO else _at(pattern.base, variable, value)
    return value if pattern == variable else pattern.map(lambda part: _at(part, variable, value))


def _common(first: Term, last: Term, variable: Sym, ends: set[tuple[Term, Term]]) -> Term:
    if first == last:
        return first
    pairs = list(zip(first.children(), last.children(), strict=False))
    if pairs and type(first) is type(last) and len(first.children()) == len(last.children()):
        others = iter(last.children())
        if first.map(lambda _: next(others)) == last:
            parts = iter([_common(a, b, variable, ends) for a, b in pairs])
            return first.map(lambda _: next(parts))
    ends.add((first, last))
    return variable
