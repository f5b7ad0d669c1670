"""Integrals, derivatives, and brackets that evaluate."""

from typing import NamedTuple

from symgum.syntax.latex_symbols import is_opaque
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.atoms import (
    COMMAND,
    FENCE,
    LETTER,
    NUMBER,
    WORD,
    Atom,
    Row,
    every_atom,
    fail,
    has,
    is_list,
    source,
    split,
)
from symgum.syntax.reading.calls import call, is_bracket
from symgum.syntax.reading.context import END, Context, Cursor
from symgum.syntax.reading.names import is_capital, name_of, symbol, unknown_shape
from symgum.syntax.reading.stand_ins import Template, as_written
from symgum.syntax.reading.sums import bound_symbol, mentions, term_end, unstated
from symgum.syntax.reading.vocabulary import DIFFERENTIALS
from symgum.terms import (
    ONE,
    Apply,
    Bind,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Sym,
    Term,
    expr,
    free_symbols,
    is_matrix,
    substitute,
    walk,
)

INTEGRALS = {r"\int": 1, r"\iint": 2, r"\iiint": 3, r"\oint": 1}


def differentials(row: Row) -> list[int]:
    """Where the d of each differential stands. An upright d, if there is one, leaves the italic d a variable."""
    found = [
        n
        for n in range(len(row) - 1)
        if row[n].text in DIFFERENTIALS[:2] and not row[n].sub and row[n + 1].form is LETTER
    ]
    found = [n for n in found if row[n].text != "d"] or [n for n in found if row[n + 1].text != "d"]
    # In `\int d x \, dx` the first d is a factor.
    return [n for n, after in zip(found, [*found[1:], None], strict=False) if not _repeats(row, n, after)]


def _repeats(row: Row, position: int, after: int | None) -> bool:
    if after is None or source([row[position + 1]]) != source([row[after + 1]]):
        return False
    return not any(atom.sign in INTEGRALS for atom in row[position:after])


def integral(context: Context, cursor: Cursor) -> Expr:
    start = cursor.position
    atom, row = cursor.take(), cursor.row
    if cursor.differentials is None:
        cursor.differentials = set(differentials(row))
    marks, pending, own = cursor.differentials, INTEGRALS[atom.sign], None
    for n in range(start + 1, len(row)):
        pending += INTEGRALS.get(row[n].sign, 0) - (n in marks)
        if not pending:
            own = n
            break
    if own is None:
        return _without_differential(context, cursor, atom)
    body, end = row[start + 1 : own], own + 2
    after = cursor.ahead(end - cursor.position)
    measure = (after.text == "(" and not after.spaced) if body else _holds_arguments(after)  # as in dF(x)
    if not body and (not after.sign or after.sign in known.BIG_OPERATORS):
        end = term_end(row, end)
        body = row[own + 2 : end]  # `\int dx f(x)`
    else:
        end += measure
    if measure or row[own].sup or atom.sign != r"\int" or end in marks:
        while end in marks:
            end += 2
        cursor.move(end)
        return as_written(context, cursor.since(start))
    cursor.move(end)
    return _integrated(context, atom, row[own + 1], body[:-1] if body and body[-1].sign in known.TIMES else body)


def _without_differential(context: Context, cursor: Cursor, atom: Atom) -> Expr:
    """The differential may be in a numerator. With none at all, the integral is opaque."""
    start, row = cursor.position, cursor.row
    end = term_end(row, start)
    for n in range(start, end):
        if row[n].text == r"\frac" and atom.sign == r"\int" and not row[n].scripted and not leibniz(row[n]):
            top, bottom = row[n].parts
            if len(top) - 2 in differentials(top):
                rest = top[:-2] or [Atom(NUMBER, "1", row[n].start)]
                cursor.move(end)
                fraction = Atom(COMMAND, r"\frac", row[n].start, (rest, bottom))
                return _integrated(context, atom, top[-1], [*row[start:n], fraction, *row[n + 1 : end]])
    if start == end:
        fail("an integral of nothing", atom.start)
    cursor.move(end)
    return as_written(context, cursor.since(start - 1))


def _integrated(context: Context, atom: Atom, letter: Atom, body: Row) -> Expr:
    name = name_of(context, letter)
    is_process = is_capital(letter.text) and source(letter.sub) in ("s", "t", "u")  # as in dW_t
    stated = {source(side) for bound in (atom.sub, atom.sup) for side in split(bound, ("=",))[0][:-1]}
    is_antiderivative = not atom.sub and name.text in context.scope  # a function of the outer variable
    if name.power or name.args or is_process or is_antiderivative or stated - {name.text}:
        whole = [atom, *body, Atom(LETTER, r"\mathrm{d}", letter.start), letter]
        return as_written(context, whole)
    variable = bound_symbol(context, name.text, Kind.REAL)
    below, above = (split(bound, ("=",))[0][-1] for bound in (atom.sub, atom.sup))
    is_interval = len(below) == 1 and below[0].text in ("(", "[") and not below[0].scripted and not above
    if is_interval and len(ends := split(below[0].parts[0], ",")[0]) == 2:
        below, above = ends
    if below and above and not variable.shape:
        bounds = context.value(below, atom), context.value(above, atom)
    elif source(below) == r"\mathbb{R}" and not variable.shape:
        bounds = Neg(Const("inf")), Const("inf")
    else:
        bounds = unstated(context, atom, atom.sub, name.text, Kind.REAL)
    with context.binding(name.text, variable):
        return Bind("integral", variable, context.value(body, atom) if body else ONE, bounds)


class Leibniz(NamedTuple):
    """What is differentiated, which may be left for later, and each variable with its order."""

    top: Row
    variables: list[tuple[Atom, int]]


def leibniz(fraction: Atom) -> Leibniz | None:
    top, bottom = fraction.parts
    if not top or len(bottom) < 2 or top[0].text not in DIFFERENTIALS or top[0].sub or top[0].primes:
        return None
    if bottom[0].text not in DIFFERENTIALS or bottom[0].sub or (top[0].text == "d" and has(top, known.SIGNS)):
        return None
    order = _order(top[0].sup)
    pairs = [(bottom[n], bottom[n + 1]) for n in range(0, len(bottom) - 1, 2)]
    if len(bottom) % 2 or any(d.text not in DIFFERENTIALS or x.form is not LETTER for d, x in pairs):
        is_quotient = any(atom.sign not in ("", r"\partial") for atom in bottom)
        return None if is_quotient else Leibniz(top[1:], [])
    if order == len(pairs) and not any(d.sup for d, _ in pairs):
        return Leibniz(top[1:], [(letter, 1) for _, letter in pairs])
    variables = [(x.with_scripts(x.sub, (), x.primes), _order(x.sup or d.sup)) for d, x in pairs]
    is_sound = sum(count for _, count in variables) == order and all(count for _, count in variables)
    return Leibniz(top[1:], variables if is_sound else [])


def _order(script: Row) -> int:
    text = source(script) or "1"
    return int(text) if len(text) == 1 and text.isdigit() else 0


def derivative(context: Context, cursor: Cursor, parts: Leibniz) -> Expr:
    """The cursor is just past the fraction."""
    fraction, body = cursor.ahead(-1), parts.top
    if not body:
        if cursor.next is END:
            fail("a derivative of nothing", fraction.start)
        start, end = cursor.position, term_end(cursor.row, cursor.position)
        rest = cursor.row[start + 1 : end]
        if is_bracket(cursor.next) and context.table.declared is None:
            varying = {letter.text for letter, _ in parts.variables}.union(context.table.depends)
            varies = any(atom.text in varying for atom in every_atom(rest))
            likely = varies and not (rest[0].sign or rest[0].spaced or cursor.next.text != "(")
            reach = f"{'ends at' if likely else 'reaches past'} ${source([cursor.next])}$"
            end = end if likely != (varies and context.instead(f"${source([fraction])}$ {reach}")) else start + 1
        else:
            end = next((n for n in range(start + 1, end) if _is_second_derivative(cursor.row, start, n)), end)
        cursor.move(end)
        body = cursor.since(start)
    if len(parts.top) == 1 and parts.top[0].form is LETTER and not parts.top[0].sup:
        fence = cursor.take() if _holds_arguments(cursor.next) else _usual_arguments(context, parts)
        if fence:
            return _at_arguments(context, fraction, parts, fence)
    if not parts.variables:
        return as_written(context, [fraction, *([] if parts.top else body)])
    return _repeatedly(context, context.value(body, fraction), parts)


def _holds_arguments(atom: Atom) -> bool:
    if atom.text != "(" or atom.spaced or atom.scripted:
        return False
    return is_list(atom) or (len(atom.parts[0]) == 1 and atom.parts[0][0].form in (LETTER, NUMBER))


def _usual_arguments(context: Context, parts: Leibniz) -> Atom | None:
    """`\\frac{dJ}{dK}` differentiates J(K), if the document has J with K in just one way, and never alone."""
    name = name_of(context, parts.top[0]).text
    fences = [fence for fence in context.table.calls.get(name, {}).values() if _has_the_variables(fence, parts)]
    return fences[0] if len(fences) == 1 and name not in context.table.bare else None


def _has_the_variables(fence: Atom, parts: Leibniz) -> bool:
    written = [source(piece) for piece in split(fence.parts[0], ",")[0]]
    return bool(parts.variables) and all(written.count(source([letter])) == 1 for letter, _ in parts.variables)


def _at_arguments(context: Context, fraction: Atom, parts: Leibniz, fence: Atom) -> Expr:
    """`\\frac{df}{dx}(x)` differentiates f(x). At any other point it is opaque."""
    if _has_the_variables(fence, parts):
        function = name_of(context, parts.top[0])
        return _repeatedly(context, call(context, parts.top[0], function, fence), parts)
    return as_written(context, [fraction, fence])


def _repeatedly(context: Context, value: Expr, parts: Leibniz) -> Expr:
    for letter, order in reversed(parts.variables):
        for _ in range(order):
            value = _differentiated(context, value, letter)
    return value


def _is_second_derivative(row: Row, start: int, position: int) -> bool:
    """Whether a product of two derivatives begins its second here."""
    position += row[position].sign in known.TIMES
    if position == len(row) or row[position].text != r"\frac" or not leibniz(row[position]):
        return False
    return not (row[start].text == r"\frac" and (first := leibniz(row[start])) and not first.top)


def _differentiated(context: Context, body: Expr, letter: Atom) -> Expr:
    name = name_of(context, letter)
    point = symbol(context, letter, name)
    squared = source(name.power) == "2"
    members = {node for node in walk(body) if isinstance(node, Index | Apply) and _same_family(node, point)}
    is_apart = isinstance(point, Sym) or all(map(_has_fixed_index, members | {point}))
    if (
        (name.power and not squared)
        or is_matrix(point)
        or any(_is_indefinite(node, point) for node in walk(body))
        or not (is_apart or (members == {point} and not _binds(body, point)))
    ):
        return _opaque_derivative(context, body, letter, point)
    variable = (
        point
        if isinstance(point, Sym)
        else Sym(source([letter.with_scripts(letter.sub, () if name.power else letter.sup, letter.primes)]))
    )
    inner = body if variable == point else substitute(body, {point: variable})
    if variable not in free_symbols(inner) and free_symbols(inner) and context.table.declared is None:
        return _opaque_derivative(context, body, letter, point)  # nobody differentiates what cannot vary
    slope = Bind("derivative", variable, inner, (point,))
    return Div(slope, Mul((expr(2), point))) if squared else slope


def _is_indefinite(node: Term, point: Expr) -> bool:
    """Whether this integral has no bounds, so that it may be a function of its own variable."""
    return isinstance(node, Bind) and node.op == "integral" and node.variable == point and is_opaque(node.args[0])


def _same_family(node: Expr, point: Expr) -> bool:
    return type(node) is type(point) and node.children()[0] == point.children()[0]


def _has_fixed_index(node: Expr) -> bool:
    return isinstance(node, Index) and all(isinstance(index, Num) for index in node.indices)


def _binds(body: Expr, point: Expr) -> bool:
    """Whether the index of the point runs, somewhere in the body."""
    indices = {symbol.name for symbol in free_symbols(point)}
    return any(isinstance(node, Bind) and node.variable.name in indices for node in walk(body))


def _opaque_derivative(context: Context, body: Expr, letter: Atom, point: Expr) -> Expr:
    template = Template(context, letter)
    text = rf"\frac{{\partial {template.place(body)}}}{{\partial {template.letters([letter])}}}"
    is_array = is_matrix(point) or is_matrix(body)
    return template.term(text, unknown_shape(f"{text}{letter.text}", vector=False) if is_array else ())


def gradient(context: Context, cursor: Cursor) -> Expr:
    """\\nabla f, \\partial_x f and a lone differential are opaque."""
    start = cursor.position
    head = cursor.take()
    while cursor.next.sign in (r"\nabla", r"\partial") or cursor.next.text in known.FUNCTION_WORDS:
        cursor.take()
    if cursor.next.sign in known.BIG_OPERATORS:
        cursor.move(term_end(cursor.row, cursor.position))
    elif cursor.next.sign:
        fail(f"{head.text} lacks its argument", head.start)
    elif cursor.take().form in (LETTER, WORD) and is_bracket(cursor.next):
        cursor.take()
    row, last = cursor.since(start), cursor.ahead(-1)
    transposed = head.sign == r"\nabla" and len(last.sup) == 1 and last.sup[0].text in ("T", r"\top", r"\mathrm{T}")
    row = [*row[:-1], last.with_scripts(last.sub, (), last.primes)] if transposed else row
    shape = unknown_shape(source(row), not head.sup) if head.sign == r"\nabla" else None
    value = _plain_gradient(context, row) or as_written(context, row, shape)
    return value.T if transposed else value


def _plain_gradient(context: Context, row: Row) -> Expr | None:
    """At finitely many points, the gradient of an unknown function is any vectors at all, so it is not opaque."""
    if len(row) != 3 or row[0].sign != r"\nabla" or any(atom.scripted for atom in row) or row[1].text not in "fghFL":
        return None
    point = context.attempt(row[2].parts[0]) if row[2].text == "(" and context.table.declared is None else None
    name = source(row[:2])
    return point and Apply(Sym(name, Kind.FUNCTION, unknown_shape(name, vector=True)), (point,))


def evaluated(context: Context, body: Row, mark: Atom) -> Expr:
    """`[F]_a^b`, `F|_a^b`, or `F|_{x = a}`."""
    below, above = split(mark.sub, "=")[0], split(mark.sup, "=")[0]
    stated = below[0] if len(below) == 2 else above[0] if len(above) == 2 else None
    if stated is None and mark.sup:
        name = _evaluated_variable(context, body, mark)
    elif stated and len(stated) == 1 and stated[0].form is LETTER and len(below) <= 2:
        name = source(stated)
    else:
        return as_written(context, [Atom(FENCE, ".", mark.start, (body,), "|").with_scripts(mark.sub, mark.sup)])
    variable = bound_symbol(context, name, Kind.REAL)
    points = tuple(context.value(pieces[-1], mark) for pieces in ([below, above] if mark.sup else [below]))
    with context.binding(name, variable):
        value = context.value(body, mark)
    if len(points) == 2:
        return Bind("between", variable, value, points)
    if variable in free_symbols(value) or context.table.declared is not None:
        return substitute(value, {variable: points[0]})
    template = Template(context, mark)
    return template.array_or_number(rf"\left.{template.place(value)}\right|_{{{name}={template.place(points[0])}}}")


def _evaluated_variable(context: Context, body: Row, mark: Atom) -> str:
    free = [s.name for s in free_symbols(context.value(body, mark)) if s.kind is not Kind.FUNCTION]
    free = [name for name in free if not mentions([*mark.sub, *mark.sup], name)] or free
    for candidates in (free, [name for name in free if name in context.table.variables], {"x"} & set(free)):
        if len(candidates) == 1:
            return next(iter(candidates))
    if not context.table.variables and "t" in free:
        return "t"
    fail("the variable of this bracket is not clear", mark.start, "write it in the lower bound, as in x=0")
