"""Sums and products. Bounds are integers, and the upper is at least the lower minus one."""

from math import comb

from flint import fmpq_poly, fmpz

from symgum.algebra.domain import INFINITY, is_infinite
from symgum.algebra.ring import fraction, spelling
from symgum.algebra.shapes import SCALAR, shape_of
from symgum.algebra.signs import POSITIVE
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.elementary import call, exp, log, power
from symgum.analysis.kernels import Range, apart, at, bound, inside, linear, profile, require_coefficient
from symgum.analysis.quotients import as_root, factors, multiplied, tidy
from symgum.analysis.special import constant_term, gamma
from symgum.analysis.traces import through_trace
from symgum.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Index,
    Kind,
    Ne,
    Pow,
    Sym,
    expr,
    free_symbols,
    is_matrix,
    product_of,
    rational_value,
    rename_bound,
    substitute,
    sum_of,
    walk,
)

_LONGEST_WRITTEN_OUT, _LONGEST_PEEL = 200, 8


def _written_out(context: Context, term: Bind) -> list[Expr] | None:
    """The terms, if their number is known and small."""
    if any(map(is_infinite, term.args)):
        return None
    lower, upper = (bound(context, arg) for arg in term.args)
    count = rational_value(tidy(upper - lower + 1))
    if count is None or count > _LONGEST_WRITTEN_OUT:
        return None
    return [at(term.body, term.variable, tidy(lower + n)) for n in range(int(count))]


def summed(context: Context, term: Bind, may_shift: bool = True) -> Expr:
    if (terms := _written_out(context, term)) is not None:
        return context.rewrite(sum_of(terms))
    span = inside(context, term)
    return linear(context, span, "sum", lambda kernel: _sum_of_kernel(context, span, kernel, may_shift))


def _sum_of_kernel(context: Context, span: Range, kernel: Expr, may_shift: bool) -> Expr:
    if is_infinite(span.lower):
        return context.atom(span.bind("sum", kernel))
    if (closed := _closed_form(context, span, kernel)) is not None:
        return context.rewrite(closed)
    if simpler := _contracted(context, span, kernel) or apart(context, span, "sum", kernel):
        return simpler
    if (moved := through_trace(context, kernel, involving(span.variable), lambda k: span.bind("sum", k))) is not None:
        return moved
    # A series may be renumbered or have terms taken off, but not both: no extension to divergent ones allows both.
    offset = tidy(-span.lower) if span.upper == INFINITY else _offset(context, kernel, span.variable)
    if may_shift and offset != ZERO:
        bounds = tuple(end if is_infinite(end) else end + offset for end in (span.lower, span.upper))
        return summed(context, Bind("sum", span.variable, span.at(kernel, span.variable - offset), bounds), False)
    if span.upper == INFINITY:
        return context.atom(span.bind("sum", kernel))
    return _from_one(context, span, "sum", kernel)


def _contracted(context: Context, span: Range, kernel: Expr) -> Expr | None:
    """A sum of entries over a whole side of a matrix is a trace, or an entry of a product."""
    scale, powers = factors(kernel)
    rows = []  # each matrix, turned so that the index counts its rows, with the column
    for factor, n in powers:
        match factor:
            case Index(base, (i, j)) if is_matrix(base) and span.variable in (i, j) and 0 < n <= 2:
                rows += [(base, j) if i == span.variable else (base.T, i)] * n
            case _:
                return None
    heights = {shape[0] if (shape := shape_of(matrix)) else None for matrix, _ in rows}
    if span.lower != ONE or {str(height) for height in heights} != {spelling(span.upper)}:
        return None
    if any(span.variable in free_symbols(matrix) for matrix, _ in rows):
        return None
    match rows:
        case [(matrix, column)] if column == span.variable and shape_of(Call("trace", (matrix,))):
            return scale * context.rewrite(Call("trace", (matrix,)))
        case [(left, a), (right, b)] if span.variable not in free_symbols(a + b):
            whole = left.T * right
            if shape_of(whole) != SCALAR:
                return scale * context.rewrite(Index(whole, (a, b)))
            if (a, b) == (ONE, ONE):
                return scale * context.rewrite(whole)
    return None


def _offset(context: Context, kernel: Expr, index: Sym) -> Expr:
    """The least c for which the kernel uses index + c as a subscript, an argument or a divisor."""
    places = [factor for factor, power in factors(kernel)[1] if power < 0]
    for node in walk(kernel):
        match node:
            case Index(_, args) | Apply(_, args) | Call("log", args):
                places += [arg for arg in args if index in free_symbols(arg)]
    offsets = [tidy(place - index) for place in places if not any(s.shape for s in free_symbols(place))]
    known = {*free_symbols(kernel)} - {index}
    whole = [c for c in offsets if known.issuperset(free_symbols(c)) and context.is_whole(c)]
    return min(whole, key=lambda c: (len(free_symbols(c)), constant_term(c), spelling(c)), default=ZERO)


def _from_one(context: Context, span: Range, op: str, kernel: Expr) -> Expr:
    """Over a range that starts at 1 and ends at a bound without a constant term, as far as is allowed."""
    lower, upper = span.lower, span.upper
    added: list[Expr] = []
    removed: list[Expr] = []

    def may_move(count: int, first: Expr, new_lower: Expr, new_upper: Expr) -> bool:
        """Takes `count` terms from `first` on out of the range, or brings them in if it is negative."""
        if not 0 < abs(count) <= _LONGEST_PEEL:
            return False
        terms = [span.at(kernel, tidy(first + n)) for n in range(abs(count))]
        fits = context.holds(new_upper - new_lower + 1 >= 0) if count > 0 else all(map(context.is_defined, terms))
        (added if count > 0 else removed).extend(terms if fits else [])
        return fits

    inner, index = context.enter(Kind.INTEGER)
    inner.learn([index >= 1])
    splits = op == "sum" and bool(free_symbols(lower)) and context.holds(lower >= 1)
    splits = splits and inner.is_defined(span.at(kernel, index))
    for _ in range(0 if splits else 2):  # moving one end may make room for the other
        shift, excess = int(not free_symbols(lower)) - int(constant_term(lower)), int(constant_term(upper))
        if may_move(shift, lower + min(shift, 0), start := tidy(lower + shift), upper):
            lower = start
        if free_symbols(upper) and may_move(excess, upper - max(excess, 0) + 1, lower, upper - excess):
            upper = tidy(upper - excess)
    if splits:
        whole, head = (Bind(op, span.variable, kernel, (ONE, end)) for end in (upper, lower - 1))
        core = summed(context, whole, False) - summed(context, head, False)
    else:
        core = context.atom(_in_one_order(span._replace(lower=lower, upper=upper), op, kernel))
    if op == "sum":
        return core + context.rewrite(sum_of(added) - sum_of(removed))
    if not all(context.holds(Ne(term, 0)) for term in removed):
        return context.atom(span.bind(op, kernel))
    return core * context.rewrite(Div(product_of(added), product_of(removed)))


def _in_one_order(span: Range, op: str, kernel: Expr) -> Expr:
    """A double sum over a rectangle is the same atom in either order."""
    scale, powers = factors(kernel)
    sums = [(f, n) for f, n in powers if isinstance(f, Bind) and f.op == "sum"]
    match sums:
        case [(Bind(_, index, body, bounds) as inner, 1)] if op == "sum":
            if not any(span.variable in free_symbols(end) for end in bounds):
                rest = expr(scale) * multiplied(tuple(pair for pair in powers if pair[0] != inner))
                p, q, own = Sym("#p", Kind.INTEGER), Sym("#q", Kind.INTEGER), (span.lower, span.upper)
                orders = []
                for mine, theirs, outside, within in ((p, q, own, bounds), (q, p, bounds, own)):
                    whole = tidy(span.at(rest * substitute(body, {index: theirs}), mine))
                    orders.append(rename_bound(Bind(op, p, Bind(op, q, whole, within), outside)))
                return min(orders, key=spelling)
    return span.bind(op, kernel)


def _closed_form(context: Context, span: Range, kernel: Expr) -> Expr | None:
    """For i**m * r**i, alone, over i!, or over i! (n - i)!."""
    index, lower, upper = span.variable, span.lower, span.upper
    scale, degree, rates, others = profile(span.context, kernel, index)
    ratio, rest = exp(context, rates.pop(index, ZERO)), set()
    for factor, n in others:
        if isinstance(factor, Pow) and factor.exponent == index and index not in free_symbols(factor.base):
            ratio *= factor.base**n
        else:
            rest.add((factor, n))
    if rates or not 0 <= degree <= _LONGEST_WRITTEN_OUT or not context.is_defined(ratio := tidy(ratio)):
        return None
    if not rest:
        found = _polynomial(degree, lower, upper) if ratio == ONE else _geometric(context, degree, ratio, lower, upper)
        return found and scale * found
    start = rational_value(lower)
    if start is None or start > _LONGEST_PEEL:
        return None
    # i**m is a sum of falling factorials, each of which shifts the series.
    weights = [int(fmpz.stirling_s2(degree, j)) * ratio**j * scale for j in range(degree + 1)]
    below, head = (call("gamma", index + 1), -1), [span.at(kernel, expr(n)) for n in range(int(start))]
    if upper == INFINITY:
        return sum_of(weights) * Call("exp", (ratio,)) - sum_of(head) if rest == {below} else None
    for extra in range(_LONGEST_PEEL if below in rest else 0):  # (n - 1 - i)! is written (n - i)!/(n - i)
        if rest == {below, (call("gamma", upper + extra - index + 1), -1)}:
            tail = [span.at(kernel, upper + extra - n) for n in range(extra)]
            total = _binomial(context, weights, ratio, tidy(upper + extra))
            return total and total - sum_of([*head, *tail])
    return None


def _binomial(context: Context, weights: list[Expr], ratio: Expr, top: Expr) -> Expr | None:
    if not context.need(top >= 0) or not (context.holds(top >= len(weights) - 1) or context.need(Ne(1 + ratio, 0))):
        return None
    falling = (product_of(top - n for n in range(j)) * w * (1 + ratio) ** (top - j) for j, w in enumerate(weights))
    return sum_of(falling) / gamma(context, top + 1)


def _polynomial(degree: int, lower: Expr, upper: Expr) -> Expr | None:
    """Faulhaber's formula."""
    if upper == INFINITY:
        return None
    bernoulli = enumerate(fmpq_poly.bernoulli_poly(degree + 1).coeffs())
    return sum_of(fraction(c) * ((upper + 1) ** n - lower**n) for n, c in bernoulli) / (degree + 1)


def _geometric(context: Context, degree: int, ratio: Expr, lower: Expr, upper: Expr) -> Expr | None:
    converges = (ratio > -1) & (ratio < 1) if upper == INFINITY else Ne(ratio, 1)
    if not context.need(converges) or not (context.holds(lower >= 0) or context.need(Ne(ratio, 0))):
        return None
    sums: list[Expr] = []
    for m in range(degree + 1):  # by parts
        ends = (ZERO if upper == INFINITY else (upper + 1) ** m * ratio ** (upper + 1)) - lower**m * ratio**lower
        sums.append(context.simplify((ends - ratio * sum_of(comb(m, j) * s for j, s in enumerate(sums))) / (ratio - 1)))
    return sums[-1]


def product(context: Context, term: Bind) -> Expr:
    if (terms := _written_out(context, term)) is not None:
        return context.rewrite(product_of(terms))
    if any(map(is_infinite, term.args)):
        raise Stuck
    span = inside(context, term)
    index, count = span.variable, span.upper - span.lower + 1
    scale, powers = factors(span.context.rewrite(span.body))
    fixed = expr(scale) * multiplied(tuple(pair for pair in powers if index not in free_symbols(pair[0])))
    require_coefficient(context, span, fixed, "product")
    parts = [power(context, fixed, count)]
    for factor, n in powers:
        if index not in free_symbols(factor):
            continue
        offset = tidy(factor - index)
        if index not in free_symbols(offset) and context.holds(span.lower + offset > 0):
            parts.append((gamma(context, span.upper + offset + 1) / gamma(context, span.lower + offset)) ** n)
        elif span.context.sign(factor) == POSITIVE:
            logs = Bind("sum", index, log(span.context, factor), (span.lower, span.upper))
            parts.append(exp(context, n * context.rewrite(logs)))
        else:
            base, degree = as_root(factor)
            parts.append(power(context, _from_one(context, span, "product", base), expr(n) / degree))
    return product_of(parts)
