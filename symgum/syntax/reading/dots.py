"""`x_1 + ... + x_n` and `1 + r + r^2 + ...` as sums, where the terms count up by one."""

from typing import TypeGuard

from symgum.terms import (
    ONE,
    ZERO,
    Add,
    Bind,
    Const,
    Expr,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    fresh,
    is_matrix,
    sum_of,
    walk,
)


def with_dots(operation: str, before: list[Expr], after: list[Expr]) -> list[Expr] | None:
    """The terms, with those round the dots made into one sum or product, if their pattern is clear."""
    taken = {node.name for node in walk(sum_of(before + after)) if isinstance(node, Sym)}
    letter = next((letter for letter in "kjil" if letter not in taken), None)
    variable = Sym(letter, Kind.INTEGER) if letter else fresh(Sym("k", Kind.INTEGER), taken)
    shown, (*_, beyond) = (before, after[:1]) if after else (before[:-1], before[-1:] or [ZERO])
    ends: set[tuple[Term, Term]] = set()
    pattern = _common(shown[-1], beyond, variable, ends) if shown else None
    if len(ends) == 1 and isinstance(pattern, Expr) and not (operation == "product" and is_matrix(pattern)):
        ((first, last),) = ends
        if isinstance(first, Num) and not first.places and _is_above(last, first):
            steps_by_one = last == Num(first.value + 1)
            kept = len(shown) - 1
            while kept and first.value and shown[kept - 1] == _at(pattern, variable, Num(first.value - 1)):
                first, kept = Num(first.value - 1), kept - 1
            confirmed = kept < len(shown) - 1
            is_member = any(isinstance(node, Index) for node in walk(pattern))
            may_skip = not is_member and any(isinstance(node, Mul) for node in walk(last))  # 1 + ... + (2n - 1)
            if after and (confirmed or (first.value <= 1 and not may_skip)):
                return [*shown[:kept], Bind(operation, variable, pattern, (first, last)), *after[1:]]
            if not after and steps_by_one and (confirmed or is_member):
                return [*shown[:kept], Bind(operation, variable, pattern, (first, Const("inf")))]
    return None


def _is_above(last: Term, first: Num) -> TypeGuard[Expr]:
    """Whether a count may rise to this. It falls to the 1 - k of (n + 1) ... (n + 1 - k)."""
    if isinstance(last, Num):
        return not last.places and last.value > first.value
    return isinstance(last, Sym) or (isinstance(last, Add) and not all(isinstance(t, Num | Neg) for t in last.terms))


def _at(pattern: Term, variable: Sym, value: Num) -> Term:
    """The term for this count, as one writes it: r for r^1, and 1 for r^0."""
    if isinstance(pattern, Pow) and pattern.exponent == variable and value in (ZERO, ONE):
        return ONE if value == ZERO else _at(pattern.base, variable, value)
    if isinstance(pattern, Add) and value == ZERO and pattern.terms[1:] in ((variable,), (Neg(variable),)):
        return pattern.terms[0]
    return value if pattern == variable else pattern.map(lambda part: _at(part, variable, value))


def _common(first: Term, last: Term, variable: Sym, ends: set[tuple[Term, Term]]) -> Term:
    if first == last:
        return first
    match first, last:  # the factors of n (n - 1) ... (n - k + 1)
        case Add((start, Num() | Neg(Num()) as step)), Add((same, *rest)) if start == same:
            falls = isinstance(step, Neg)
            count = sum_of((part.arg if isinstance(part, Neg) else Neg(part)) if falls else part for part in rest)
            ends.add((step.arg if isinstance(step, Neg) else step, count))
            return Add((start, Neg(variable) if falls else variable))
    if len(first.children()) == len(last.children()):
        others, counterparts = iter(last.children()), iter(last.children())
        if first.map(lambda _: next(others)) == last:  # they differ only in their parts
            return first.map(lambda part: _common(part, next(counterparts), variable, ends))
    ends.add((first, last))
    return variable
