"""Matrix terms as sums of words with scalar coefficients, to expand, collect and solve. Each is only a proposal."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce

from symgum.algebra.ring import factor
from symgum.algebra.shapes import SCALAR, shape_of
from symgum.analysis.context import involving
from symgum.authoring.vocabulary import identity
from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import ONE, ZERO, Add, Bind, Call, Div, E, Expr, Mul, Neg, Num, Pow, Sym, is_matrix, is_random, walk
from symgum.terms.tidy import product, total

Word = tuple[Expr, ...]  # a product of matrices; empty for the identity
Words = dict[Word, Expr]
_HIGHEST_POWER = 6


def words(term: Expr) -> Words:
    if not is_matrix(term):
        return _gathered([((), term)])
    match term:
        case Add(parts):
            return _gathered(pair for part in parts for pair in words(part).items())
        case Neg(arg):
            return _scaled(words(arg), -ONE)
        case Div(top, bottom) if not is_matrix(bottom):
            return _scaled(words(top), ONE / bottom)
        case Mul(factors):
            return _multiplied(factors)
        case Pow(base, Num(n)) if n.denominator == 1 and 1 <= n <= _HIGHEST_POWER:
            return _multiplied([base] * int(n))
        case Call("identity"):
            return {(): ONE}
        case Call("transpose", (arg,)):
            return {_transposed(word): scale for word, scale in words(arg).items()}
        case Call("E", (arg,)):
            return _linear(term, arg, is_random, E, ONE)
        case Bind("sum", i, body, (lower, upper)):
            return _linear(term, body, involving(i), lambda part: replace(term, body=part), upper - lower + 1)
    return {(term,): ONE}


def _gathered(pairs: Iterable[tuple[Word, Expr]]) -> Words:
    found: Words = {}
    for word, scale in pairs:
        found[word] = factor(found[word] + scale if word in found else scale)
    return {word: scale for word, scale in found.items() if scale != ZERO}


def _scaled(parts: Words, scale: Expr) -> Words:
    return _gathered((word, scale * own) for word, own in parts.items())


def _multiplied(factors: Iterable[Expr]) -> Words:
    def times(left: Words, right: Words) -> Words:
        return _gathered((u + v, p * q) for u, p in left.items() for v, q in right.items())

    return reduce(times, map(words, factors))


def _transposed(word: Word) -> Word:
    return tuple(m.args[0] if isinstance(m, Call) and m.name == "transpose" else m.T for m in reversed(word))


def _through(word: Word, varies: Callable[[Expr], bool], operator: Callable[[Expr], Expr], fixed: Expr) -> Words:
    """A linear operator, which multiplies a word that does not vary by `fixed`."""
    if not (places := [n for n, letter in enumerate(word) if varies(letter)]):
        return {word: fixed}
    first, end = places[0], places[-1] + 1
    return {(*word[:first], operator(product(*word[first:end])), *word[end:]): ONE}


def _linear(
    term: Expr, body: Expr, varies: Callable[[Expr], bool], operator: Callable[[Expr], Expr], fixed: Expr
) -> Words:
    if any(map(varies, (parts := words(body)).values())):
        return {(term,): ONE}
    images = (_scaled(_through(word, varies, operator, fixed), scale) for word, scale in parts.items())
    return _gathered(pair for image in images for pair in image.items())


def _term(parts: Words, like: Expr, side: int = 0) -> Expr:
    """An identity takes its size from the rows of `like`, or from its columns."""
    size = (shape_of(like) or SCALAR)[side]
    one = (identity(size),) if size != 1 and any(parts) else ()
    ordered = sorted(parts.items(), key=lambda pair: (isinstance(pair[1], Neg), not pair[0]))
    return total(product(scale, *(word or one)) for word, scale in ordered)


def expanded(term: Expr) -> Expr:
    parts = words(term)
    if list(parts) == [()] and shape_of(term) != SCALAR:
        return product(parts[()], identity((shape_of(term) or SCALAR)[0]))
    return _term(parts, term)


def as_number(term: Expr, names: dict[Expr, Expr]) -> Expr:
    """A term of size 1 by 1 with a symbol for each of its words. Adds to `names`."""
    if shape_of(term) != SCALAR:
        raise InputError("a number is not solved for in an equation of matrices", "state the solution with have")
    return total(
        product(scale, names.setdefault(product(*word), Sym(f"word {len(names)}")) if word else ONE)
        for word, scale in words(term).items()
    )


def traces(arg: Expr) -> Expr:
    """The trace of each term."""
    size = identity((shape_of(arg) or SCALAR)[0])
    return total(product(scale, Call("trace", (product(*word or [size]),))) for word, scale in words(arg).items())


def _split(parts: Words, matrix: Expr, end: int) -> tuple[Words, Words]:
    """What multiplies the matrix in the words that end (-1) or begin (0) with it, and the other words."""
    with_it = {word: scale for word, scale in parts.items() if word and word[end] == matrix}
    rest = {word: scale for word, scale in parts.items() if word not in with_it}
    return {word[:-1] if end else word[1:]: scale for word, scale in with_it.items()}, rest


def _joined(scale: Expr, matrix: Expr, end: int) -> Expr:
    return product(scale, matrix) if end or not is_matrix(scale) else product(matrix, scale)


def collected(term: Expr, matrices: Iterable[Expr]) -> Expr:
    rest, parts = words(term), []
    for matrix in matrices:
        for end in (-1, 0):
            scales, rest = _split(rest, matrix, end)
            parts += [_joined(_term(scales, matrix, end + 1), matrix, end)] if scales else []
    return total([*parts, _term(rest, term)])


def factored(term: Expr) -> Expr:
    """With the matrices that begin or end every word taken out."""
    parts = words(term)
    for end in (0, -1):
        if len(parts) > 1 and all(parts) and len(shared := {word[end] for word in parts}) == 1:
            matrix = shared.pop()
            return _joined(factored(_term(_split(parts, matrix, end)[0], matrix, end + 1)), matrix, end)
    return _term(parts, term) if any(parts) else term


def _mentions(parts: Words, unknown: Expr) -> bool:
    return any(unknown in walk(part) for word, scale in parts.items() for part in (*word, scale))


def solution(zero: Expr, unknown: Expr) -> Expr:
    """Of a linear equation, whose terms with the unknown all end in it or all begin with it."""
    for end in (-1, 0):
        scales, rest = _split(words(zero), unknown, end)
        if scales and not _mentions(scales, unknown) and not _mentions(rest, unknown):
            return _quotient(scales, _scaled(rest, -ONE), unknown, end)
    raise InputError(f"the equation is not linear in {plain(unknown)} from one side", "state the solution with have")


def _unit(parts: Words) -> Expr:
    """The coefficient to take out in front: that of the longest word."""
    return parts[max(parts, key=len)]


def _quotient(scales: Words, value: Words, unknown: Expr, end: int) -> Expr:
    unit = ONE / _unit(scales)
    divisor, top = _term(_scaled(scales, unit), unknown, end + 1), _term(_scaled(value, unit), unknown)
    return top if divisor == ONE else _joined(divisor**-1, top, end) if is_matrix(top) else divisor**-1 * top


def square_completed(term: Expr, x: Expr) -> Expr:
    """Of x' A x + x' b + c' x + d, for a symmetric A."""
    after, rest = _split(words(term), x.T, 0)
    square, linear = _split(after, x, -1)
    before, rest = _split(rest, x, -1)
    linear = _gathered([*linear.items(), *((_transposed(word), scale) for word, scale in before.items())])
    if not square or any(_mentions(part, x) for part in (square, linear, rest)):
        raise InputError(f"{plain(term)} is not quadratic in {plain(x)}")
    unit = _unit(square)
    form = _term(_scaled(square, ONE / unit), x)
    if not linear:
        return total([product(unit, x.T, form, x), _term(rest, term)])
    half = _scaled(linear, -ONE / 2)
    centre = _quotient(square, half, x, -1)
    lowest = product(-ONE, _term({_transposed(word): scale for word, scale in half.items()}, x.T), centre)
    return total([product(unit, (x - centre).T, form, x - centre), _term(rest, term), lowest])
