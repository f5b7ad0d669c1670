"""Matrix algebra for every size. A term whose sizes fit becomes a polynomial in letters that do not commute."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import cast

from symgum.algebra.ring import spelling
from symgum.algebra.shapes import SCALAR, Shape, shape_of
from symgum.analysis.blocks import determinant, identity, written
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.elementary import EULER, power
from symgum.analysis.gradients import gradient
from symgum.analysis.kernels import inside, require_coefficient
from symgum.analysis.quotients import Depends, split, tidy
from symgum.analysis.words import System, Word, Words, as_term, collected, framed, has_equations, may_leave_a_sum, order
from symgum.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Div,
    E,
    Eq,
    Expr,
    Formula,
    Index,
    Matrix,
    Mul,
    Ne,
    Neg,
    Pow,
    Sym,
    expr,
    free_symbols,
    is_matrix,
    is_random,
    product_of,
    rational_value,
    rename_bound,
    substitute,
    sum_of,
)

_INVERSE = Neg(ONE)
_LARGEST_POWER, _MOST_WORDS, _TRACE_ROUNDS = 32, 20_000, 12


def shape(term: Expr) -> Shape:
    if (found := shape_of(term)) is None:
        raise Stuck
    return found


def normal_form(context: Context, term: Expr) -> Expr:
    """A number or a matrix, as an argument of an atom."""
    if shape(term) == SCALAR:
        return context.simplify(term)
    words = reduced(context, expand(context, term))
    return as_term(words, identity(shape(term)[0])) if words else term


def expand(context: Context, term: Expr) -> Words:
    if shape(term) == SCALAR:
        return collected([((), context.rewrite(term))])
    match term:
        case Add(terms):
            return collected(pair for part in terms for pair in expand(context, part).items())
        case Neg(arg):
            return collected(framed(expand(context, arg), -ONE))
        case Div(top, bottom):
            return collected(framed(expand(context, top), 1 / context.rewrite(bottom)))
        case Mul(factors):
            return product(context, [expand(context, factor) for factor in factors])
        case Call("identity", (size,)):
            if any(symbol.name.startswith("#") for symbol in free_symbols(size)):  # a word would lose this index
                raise Stuck
            return {(): ONE}
        case Call("transpose", (arg,)):
            return transposed(context, expand(context, arg))
        case Call("exp", (arg,)) | Pow(_, arg) if isinstance(term, Call) or term.children()[0] == EULER:
            return {(Call("exp", (normal_form(context, arg),)),): ONE} if expand(context, arg) else {(): ONE}
        case Pow(base, exponent):
            return _power(context, base, context.simplify(exponent))
        case Call("Var" | "Cov", args):
            return expand(context, E(args[0] * args[-1].T) - E(args[0]) * E(args[-1]).T)
        case Call("E", (arg,)):
            return _linear(context, reduced(context, expand(context, arg)), is_random, is_random, E)
        case Bind("derivative", variable) if variable.shape:
            with suppress(Stuck):
                return expand(context, gradient(context, term))
        case Bind("sum" | "integral" as op):
            with suppress(Stuck):
                return _summed(context, term, op)
    letter = leaf(context, term)
    if (value := context.rules.get(letter) or context.definition(letter)) is not None:
        return expand(context, value)
    return {(letter,): ONE}


def leaf(context: Context, term: Expr) -> Expr:
    """A term that no law looks into, with its arguments in normal form."""
    match term:
        case Index(base, indices):
            return Index(
                base if isinstance(base, Sym) else normal_form(context, base),
                tuple(normal_form(context, i) for i in indices),
            )
        case Apply(function, args):
            return Apply(function, tuple(normal_form(context, arg) for arg in args))
        case Matrix(rows):
            return Matrix(tuple(tuple(normal_form(context, entry) for entry in row) for row in rows))
    return rename_bound(term)


def product(context: Context, factors: list[Words]) -> Words:
    def times(left: Words, right: Words) -> Words:
        if len(left) * len(right) > _MOST_WORDS:
            raise Stuck
        return collected(_joined(context, u, v, a * b) for u, a in left.items() for v, b in right.items())

    return reduce(times, factors, {(): ONE})


def _joined(context: Context, left: Word, right: Word, scale: Expr) -> tuple[Word, Expr]:
    """The letters from a row to the next column are a number, and leave the word."""
    for letter in right:
        left += (letter,)
        if shape(letter)[1] == 1 and (rows := [n for n, other in enumerate(left) if shape(other)[0] == 1]):
            left, scale = left[: rows[-1]], scale * _trace_of_word(context, left[rows[-1] :], _TRACE_ROUNDS)
    return left, scale


def transposed(context: Context, words: Words) -> Words:
    parts = [(product(context, [_flipped(context, letter) for letter in word[::-1]]), c) for word, c in words.items()]
    return collected(pair for part, coefficient in parts for pair in framed(part, coefficient))


def _flipped(context: Context, letter: Expr) -> Words:
    match letter:
        case Call("transpose", (arg,)):
            return {(arg,): ONE}
        case Call("exp" | "E" as name, (arg,)):
            return expand(context, Call(name, (arg.T,)))
        case Pow(base, exponent) if context.is_whole(exponent):
            return expand(context, Pow(base.T, exponent))
        case Bind("sum" | "integral" as op, variable, body, bounds):
            return expand(context, Bind(op, variable, body.T, bounds))
    return {(letter.T,): ONE}


def _is_square(letter: Expr) -> bool:
    return shape(letter)[0] == shape(letter)[1]


def _power(context: Context, base: Expr, exponent: Expr) -> Words:
    n = rational_value(exponent)
    if n is not None and n.denominator == 1 and abs(n) <= _LARGEST_POWER:
        words = _inverse(context, base) if n < 0 else expand(context, base)
        return product(context, [words] * abs(int(n)))
    shift = next((c for c, kernel in split(exponent, lambda _: True) if kernel == ONE), ZERO)
    rest = tidy(exponent - shift)
    if n is None and context.is_whole(rest) and context.holds((shift > 0) & (rest >= 0)):
        return expand(context, Pow(base, rest) * Pow(base, shift))
    return {(Pow(normal_form(context, base), exponent),): ONE}


def _inverse(context: Context, base: Expr) -> Words:
    words = reduced(context, expand(context, base))
    if not words:
        raise Stuck
    lead = max(words, key=order)
    if len(words) == 1 and all(map(_is_square, lead)):  # each square factor of an invertible product is invertible
        parts = [_inverse_of_letter(context, letter) for letter in lead[::-1]]
        return collected(framed(product(context, parts), 1 / words[lead]))
    scale = words[lead] if len(words) == 1 or context.holds(Ne(words[lead], 0)) else ONE
    return {(Pow(as_term(collected(framed(words, 1 / scale)), identity(shape(base)[0])), _INVERSE),): tidy(1 / scale)}


def _inverse_of_letter(context: Context, letter: Expr) -> Words:
    match letter:
        case Pow(base, exponent) if exponent == _INVERSE:
            return expand(context, base)
        case Call("exp", (arg,)):
            return expand(context, Call("exp", (-arg,)))
    return {(Pow(letter, _INVERSE),): ONE}


def _linear(context: Context, words: Words, depends: Depends, stays: Depends, apply: Callable[[Expr], Expr]) -> Words:
    """Coefficients that do not depend, and letters at either end of a word that need not stay, leave the operator."""
    pairs = []
    for word, coefficient in words.items():
        moving = [n for n, letter in enumerate(word) if stays(letter)]
        for scale, kernel in split(coefficient, depends):
            if not moving:
                pairs.append((word, scale * context.rewrite(apply(kernel))))
                continue
            letter = rename_bound(apply(as_term({word[moving[0] : moving[-1] + 1]: kernel}, ONE)))
            parts: list[Words] = [{word[: moving[0]]: scale}, {(letter,): ONE}, {word[moving[-1] + 1 :]: ONE}]
            pairs += product(context, parts).items()
    return collected(pairs)


def _summed(context: Context, term: Bind, op: str) -> Words:
    span = inside(context, term)
    if op == "sum":
        count = rational_value(tidy(span.upper - span.lower + 1))
        if count is not None and count <= _LARGEST_POWER:
            terms = [substitute(term.body, {term.variable: span.lower + n}) for n in range(int(count))]
            return expand(context, sum_of(terms))
    words, depends = reduced(span.context, expand(span.context, span.body)), involving(span.variable)
    for coefficient in words.values():
        for scale, _ in split(coefficient, depends):
            require_coefficient(context, span, scale, op)

    def stays(letter: Expr) -> bool:
        return depends(letter) or not may_leave_a_sum(context, letter)

    return _linear(context, words, depends, stays, lambda kernel: span.bind(op, kernel))


def _own_equations(context: Context, letter: Expr) -> Iterator[Words]:
    """An inverse undoes its matrix; a whole power and an exponential commute with theirs."""
    base = cast(Expr, letter.children()[0])
    words = expand(context, base)
    if isinstance(letter, Call) and len(words) == 1:  # exp(t*A) commutes with A, at t = 0 too
        words = dict.fromkeys(words, ONE)
    before, after = framed(words, right=(letter,)), framed(words, -ONE, left=(letter,))
    if isinstance(letter, Pow) and letter.exponent == _INVERSE:
        yield from (collected([*before, ((), -ONE)]), collected([*after, ((), ONE)]))
    elif not isinstance(letter, Pow) or context.is_whole(letter.exponent):
        yield collected([*before, *after])
    if isinstance(letter, Call):
        yield collected([*framed(expand(context, Call("exp", (-base,))), left=(letter,)), ((), -ONE)])


def _system(context: Context, words: Words) -> System:
    """The known equations, and those of the letters in use, all of which are defined."""
    special = [letter for word in words for letter in word if has_equations(letter)]
    if (key := frozenset(special)) not in context.systems:
        system, equations = System(context), list(context.zero_matrices)
        context.systems[key] = System(context)  # for the letters inside these, which ask while it is built
        letters = list(dict.fromkeys([*special, *(letter for part in equations for word in part for letter in word)]))
        for letter in filter(has_equations, letters):  # grows with the letters inside letters
            for equation in _own_equations(context, letter):
                equations.append(equation)
                letters += dict.fromkeys(inner for word in equation for inner in word if inner not in letters)
        for n, equation in enumerate(equations):  # to divide an assumption would mend a step, not define a side
            system.add(equation, wishing=n >= len(context.zero_matrices))
        context.systems[key] = system
    return cast(System, context.systems[key]).copy()


def reduced(context: Context, words: Words) -> Words:
    return _system(context, words).reduced(words)


def entrywise(context: Context, term: Expr) -> list[Formula] | None:
    """That each entry or block is zero, if the matrix is written out."""
    with suppress(Stuck):
        return [Eq(entry, 0) for row in written(context, term).rows for entry in row]
    return None


def is_zero(context: Context, term: Expr) -> bool:
    if (equations := entrywise(context, term)) and all(map(context.holds, equations)):
        return True
    words = expand(context, term)
    if _system(context, words).annuls(words):
        return True
    # An invertible factor in front changes nothing, and brings out the numbers in an update of rank one.
    for first in dict.fromkeys(word[0] for word in words if word):
        if isinstance(first, Pow) and first.exponent == _INVERSE and isinstance(first.base, Add):
            rest = reduced(context, product(context, [expand(context, first.base), words]))
            if not product(context, [rest]):
                return True
    return False


def number(context: Context, term: Expr) -> Expr:
    """A trace, a determinant, an entry, or a 1 by 1 product."""
    match term:
        case Call("trace" | "det" | "transpose", (arg,)) if shape(arg) == SCALAR:
            return context.rewrite(arg)
        case Call("identity"):
            return ONE
        case Call("trace", (arg,)):
            with suppress(Stuck):
                return context.rewrite(written(context, arg).trace())
            return _trace(context, reduced(context, expand(context, arg)), shape(arg)[0], _TRACE_ROUNDS)
        case Call("det", (arg,)):
            with suppress(Stuck):
                return context.rewrite(determinant(written(context, arg).numbers()))
            return _determinant(context, arg)
        case Matrix(((entry,),)):
            return context.rewrite(entry)
        case Mul(factors):
            with suppress(Stuck):
                return context.rewrite(written(context, term).numbers()[0][0])
            return _as_number(context, [expand(context, factor) for factor in factors])
        case Index(base, (i, j)) if not isinstance(base, Sym):
            words = reduced(context, expand(context, base))
            i, j, unit = context.simplify(i), context.simplify(j), identity(shape(base)[0])
            return sum_of(c * context.atom(_entry(context, word, unit, i, j)) for word, c in words.items())
    atom = leaf(context, term)
    return context.atom(Call("trace", (atom,)) if is_matrix(atom) else atom)


def _as_number(context: Context, factors: list[Words]) -> Expr:
    """A product that starts with a row and ends with a column has no letters left."""
    return product(context, factors).get((), ZERO)


def _entry(context: Context, word: Word, unit: Expr, i: Expr, j: Expr) -> Expr:
    """Of the word or of its transpose, whichever is less."""
    match list(reduced(context, transposed(context, {word: ONE})).items()):
        case [(mirror, scale)] if scale == ONE and order(mirror) < order(word):
            word, i, j = mirror, j, i
    return Index(as_term({word: ONE}, unit), (i, j))


def _size(context: Context, size: int | str) -> Expr:
    if isinstance(size, int):
        return expr(size)
    return context.rewrite(context.sizes[size]) if size in context.sizes else Call("trace", (identity(size),))


def _trace(context: Context, words: Words, size: int | str, rounds: int) -> Expr:
    return sum_of(c * (_trace_of_word(context, w, rounds) if w else _size(context, size)) for w, c in words.items())


def _trace_of_word(context: Context, word: Word, rounds: int) -> Expr:
    """The least of its rotations and transposes, unless an equation shortens one."""
    rotations = [word[n:] + word[:n] for n in range(len(word))]
    if rows := [turn for turn in rotations if shape(turn[0])[0] == 1]:
        if rows != [word]:
            return _as_number(context, [{rows[0]: ONE}])
        rotations = rows
    system = _system(context, {word: ONE})
    for turn in rotations if rounds else ():
        shorter = system.reduced({turn: ONE})
        if (turn == word and shorter != {word: ONE}) or all(len(other) < len(turn) for other in shorter):
            return _trace(context, shorter, shape(turn[0])[0], rounds - 1)
    flips = [system.reduced(_flipped(context, letter)) for letter in word[::-1]]
    if all(list(flip.values()) == [ONE] for flip in flips):
        mirror = tuple(letter for flip in flips for part in flip for letter in part)
        rotations += [mirror] if rows else [mirror[n:] + mirror[:n] for n in range(len(mirror))]
    return context.atom(Call("trace", (product_of(min(rotations, key=order)),)))


def _determinant(context: Context, matrix: Expr) -> Expr:
    words, size = reduced(context, expand(context, matrix)), shape(matrix)[0]
    if len(words) > 1 and isinstance(matrix, Mul) and all(shape(part) == (size, size) for part in matrix.factors):
        return product_of(_determinant(context, part) for part in matrix.factors)
    if len(words) != 1:
        forms = [as_term(form, identity(size)) for form in (words, reduced(context, transposed(context, words)))]
        return context.atom(Call("det", (min(forms, key=spelling),))) if words else ZERO
    ((word, scale),) = words.items()
    if scale != ONE and not isinstance(size, int) and size not in context.sizes:
        return context.atom(Call("det", (as_term(words, identity(size)),)))
    parts = [ONE if scale == ONE else power(context, scale, _size(context, size))]
    for letter in word if all(map(_is_square, word)) else [product_of(word)]:
        match letter:
            case Call("transpose", (arg,)):
                parts.append(_determinant(context, arg))
            case Pow(base, exponent) if context.is_whole(exponent):
                parts.append(power(context, _determinant(context, base), exponent))
            case Call("exp", (arg,)):
                parts.append(context.rewrite(Call("exp", (Call("trace", (arg,)),))))
            case Matrix():
                parts.append(context.rewrite(Call("det", (letter,))) if letter != matrix else Call("det", (letter,)))
            case _:
                parts.append(context.atom(Call("det", (letter,))))
    return product_of(parts)
