"""Sums, products, limits and extrema: what they bind, and how far they reach."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from symgum.syntax.latex_symbols import is_opaque
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.atoms import FENCE, LETTER, Atom, Row, every_atom, fail, source, split
from symgum.syntax.reading.calls import arguments, is_bracket, scripted
from symgum.syntax.reading.context import END, Context, Cursor
from symgum.syntax.reading.names import shape_of
from symgum.syntax.reading.scanning import scan
from symgum.syntax.reading.stand_ins import Template, as_written
from symgum.terms import ONE, Add, Bind, Call, Expr, Index, Kind, Neg, Sym

_OPERATIONS = {r"\sum": "sum", r"\prod": "product"}
_ONE_RANGE = "sums with no bounds share a range"
_MEMBERS = Sym("#1")  # a sequence that prints as its index
_ONE_SIDED = re.compile(r"[-+]\}?$")  # a+, a^+ or a_+
_WITHIN = {"<", r"\leq"}


class _Range(NamedTuple):
    name: str
    bounds: Callable[[], tuple[Expr, Expr]]  # read once the outer variables are bound


def bound_symbol(context: Context, name: str, kind: Kind) -> Sym:
    if context.table.declared is not None and name in context.table.declared:
        return context.table.declared[name]
    return Sym(name, kind, shape_of(context.table, name))


def counters(below: Row) -> list[Atom]:
    """The variables that the subscript of a sum binds."""
    pieces, relations = split(below, known.COMPARISONS | {":", "|", r"\mid"})
    signs = {relation.sign for relation in relations}
    if len(relations) > 1 and (signs <= _WITHIN or signs <= {">", r"\geq"}):
        found = [atom for piece in pieces[1:-1] for atom in piece]
    elif len(relations) > 1 and relations[0].sign == "=":  # `i = 1, j = 1` or `j = 1, j \neq i`
        sides = (split(piece, "=")[0] for piece in split(below, (",", ";"))[0])
        found = [atom for first, *rest in sides if rest for atom in first]
    else:
        found = list(pieces[0])
    if len(found) == 1 and found[0].form is FENCE:
        found = list(found[0].parts[0])
    letters = [atom for atom in found if atom.sign != ","]
    return letters if all(atom.form is LETTER for atom in letters) else []


def _binds(operator: Atom, name: str) -> bool:
    return not operator.sub or any(source([counter]) == name for counter in counters(operator.sub))


def mentions(row: Row, name: str) -> bool:
    """Whether the symbol occurs here other than under a sum of its own. Neither k' nor k_B is k."""
    hidden = False
    for atom in row:
        if atom.sign in known.SIGNS:
            hidden = False
        elif atom.sign in _OPERATIONS and _binds(atom, name):
            hidden = True
        elif not hidden:
            is_it = name.startswith(atom.text) and name == source([atom.with_scripts(atom.sub, (), atom.primes)])
            if is_it or any(mentions(part, name) for part in (*atom.parts, atom.sub, atom.sup)):
                return True
    return False


def term_end(row: Row, position: int) -> int:
    """Where the product that starts here ends."""
    for n in range(position + 1, len(row)):
        before = row[n - 1]
        unary = before.sign in known.TIMES or before.sign == "/" or before.sign in known.BIG_OPERATORS
        if (row[n].sign in known.SIGNS and not unary) or row[n].sign in known.SEPARATORS:
            return n
    return len(row)


def unstated(context: Context, owner: Atom, description: Row, label: str, kind: Kind) -> tuple[Expr, Expr]:
    """Opaque bounds for a range that is described, or not given. They vary with the other variables that it names."""
    template = Template(context, owner)

    def varying(atom: Atom) -> str | None:
        name, table = source([atom]), context.table
        varies = name != label and (name in context.scope or name in table.variables or name in table.indices)
        return template.place(context.value([atom], atom)) if varies else None

    text = source(description, varying) or label
    text += f"}}^{{{source(owner.sup, varying)}" if owner.sup else ""
    if template.args:
        return template.term(rf"?_{{\min {text}}}"), template.term(rf"?_{{\max {text}}}")
    return Sym(rf"?_{{\min {text}}}", kind), Sym(rf"?_{{\max {text}}}", kind)


def _implicit_counters(context: Context, atom: Atom, body: Row) -> list[str]:
    subscripts = [a.text for b in every_atom(body) for a in every_atom([*b.sub, *b.sup])]
    found = set(subscripts) & set("ijkt")
    found = found - set(context.scope) or found
    if len(found) != 1:
        fail(f"{atom.text} does not say what it runs over", atom.start, "write its index")
    return list(found)


def _ranges(context: Context, atom: Atom, body: Row) -> list[_Range]:
    below, above = atom.sub, atom.sup
    pieces, relations = split(below, known.COMPARISONS | {":", "|", r"\mid"})
    signs = [relation.sign for relation in relations]
    names = [source([counter]) for counter in counters(below)]

    def between(
        low: Row, high: Row, above_low: bool = False, below_high: bool = False
    ) -> Callable[[], tuple[Expr, Expr]]:
        def bounds() -> tuple[Expr, Expr]:
            first, last = context.value(low, atom), context.value(high, atom)
            return Add((first, ONE)) if above_low else first, Add((last, Neg(ONE))) if below_high else last

        return bounds

    def described(name: str, row: Row) -> Callable[[], tuple[Expr, Expr]]:
        return lambda: unstated(context, atom, row, name, Kind.INTEGER)

    if not names:
        names = _implicit_counters(context, atom, body)
        if below and above:
            return [_Range(names[0], between(below, above))]
        if below:
            fail(f"the range of this {atom.text} is not read", atom.start)
    if signs == ["="]:
        listed = split(pieces[1], ",")[0]
        if above and len(listed) == 1:
            return [_Range(name, between(pieces[1], above)) for name in names]
        if not above and is_run(listed):
            return [_Range(name, between(listed[0], listed[-1])) for name in names]
    if not above and len(signs) == 2 and set(signs) <= _WITHIN:
        return [_Range(name, between(pieces[0], pieces[2], signs[0] == "<", signs[1] == "<")) for name in names]
    if not above and signs in ([r"\geq"], [">"]) and pieces[1] and pieces[1][0].form is not LETTER:
        return [_Range(names[0], between(pieces[1], scan(r"\infty"), signs[0] == ">"))]
    if signs == [r"\in"] and not above:
        is_set = [a.text for a in pieces[1]] == [r"\{"] and not pieces[1][0].scripted
        members = split(pieces[1][0].parts[0], ",")[0] if is_set else []
        if is_run(members) or _counts_up([source(member) for member in members]):
            return [_Range(names[0], between(members[0], members[-1]))]
        return [_Range(names[0], described(names[0], [*relations, *pieces[1]]))]
    if signs:
        if len(names) > 1:
            fail(f"the range of this {atom.text} is not read", atom.start)
        return [_Range(names[0], described(names[0], below))]
    found = []
    for name in names:
        written = context.table.ranges.get(name, set())
        if len(written) == 1 and (not above or source(above) == next(iter(written))[1]):
            low, high = next(iter(written))
            found.append(_Range(name, between(scan(low), scan(high))))
        else:
            # Renaming the index of a sum with no bounds may or may not change its range.
            if context.unbounded and name not in context.unbounded and not context.counters and len(names) == 1:
                context.instead(_ONE_RANGE)
            context.unbounded.add(name)
            found.append(_Range(name, described("i" if _ONE_RANGE in context.taken else name, ())))
    return found


def is_run(listed: list[Row]) -> bool:
    """Whether this is `a, ..., b` or `1, 2, ..., b`."""
    texts = [source(piece) for piece in listed]
    if len(texts) < 3 or texts[-2] != r"\ldots":
        return False
    if len(texts) > 3:
        return _counts_up(texts[:-2])
    first, last = texts[0], texts[-1]
    if last.isdigit():  # `n, ..., 1` counts down
        return (
            (len(first), first) < (len(last), last)
            if first.isdigit()
            else first.startswith("-") and _is_count(listed[0])
        )
    return _is_count(listed[0]) and "." not in last


def _is_count(row: Row) -> bool:
    """Whether this looks like a whole number, as `x_1`, `0.1` and `1/n` do not."""
    return all(not a.scripted and (a.form is LETTER or a.text.isdigit() or a.sign in ("+", "-")) for a in row)


def _counts_up(texts: list[str]) -> bool:
    return bool(texts) and any(texts == [str(first + n) for n in range(len(texts))] for first in (0, 1, 2))


def big_operator(context: Context, cursor: Cursor) -> Expr:
    start = cursor.position
    atom, row = cursor.take(), cursor.row
    end = term_end(row, cursor.position)
    if atom.sign not in _OPERATIONS or _has_no_rule(atom):
        cursor.move(end)
        return as_written(context, row[start:end])
    ranges = _ranges(context, atom, row[cursor.position : end])
    end = max(_reach(context, atom, name, row, cursor.position, end) for name, _ in ranges)
    with ExitStack() as stack:
        binders = []
        for name, bounds in ranges:
            variable = bound_symbol(context, name, Kind.INTEGER)
            binders.append((variable, limits := bounds()))
            value = Index(_MEMBERS, (variable,)) if _runs_over_a_set(context, variable, limits[0]) else variable
            stack.enter_context(context.binding(name, value, counts=True))
        body = context.value(row[cursor.position : end], atom)
    cursor.move(end)
    for variable, limits in reversed(binders):
        body = Bind(_OPERATIONS[atom.sign], variable, body, limits)
    return body


def _runs_over_a_set(context: Context, variable: Sym, low: Expr) -> bool:
    """The x of a sum over S, or over all x, need not be whole. The variable then counts the members."""
    table = context.table
    is_count = table.declared is not None or variable.name in table.indices or variable.shape
    return not is_count and is_opaque(low)


def _has_no_rule(atom: Atom) -> bool:
    """Whether the range ties several variables together, as `i < j` does."""
    signs = [a.sign for a in atom.sub if a.sign in known.COMPARISONS]
    found = counters(atom.sub)
    if signs and not found:
        return True
    box = signs == ["="] or (len(signs) == 2 and set(signs) <= _WITHIN)
    return len(found) > 1 and bool(signs) and not box


def _reach(context: Context, atom: Atom, name: str, row: Row, start: int, end: int) -> int:
    """A sum takes the rest of its term, and later terms that use its index. A product is less sure."""
    if context.table.declared is not None:
        return end
    last = next_end = end
    while name not in context.scope and next_end < len(row) and row[next_end].sign in known.SIGNS:
        term_start, next_end = next_end, term_end(row, next_end + 1)
        if any(a.sign in _OPERATIONS and _binds(a, name) for a in row[term_start:next_end]):
            break
        if mentions(row[term_start:next_end], name):
            last = next_end
    if last > end:
        return last
    if atom.sign != r"\prod":
        # Dividing by another sum over the same index is clearer outside.
        return next((n for n in range(start + 1, end) if _starts_again(row, n, name) and row[n].sign == "/"), end)
    end = next((n for n in range(start + 1, end) if _starts_again(row, n, name)), end)
    uses = [n for n in range(start, end) if mentions([row[n]], name)]
    for n in range(uses[-1] + 1 if uses else end, end):
        apart = row[n].sign in known.TIMES or (row[n].sign in _OPERATIONS and row[n - 1].sign not in _OPERATIONS)
        if apart:
            return end if context.instead(f"${source([atom])}$ takes in ${source(row[n:end])}$") else n
    return end


def _starts_again(row: Row, position: int, name: str) -> bool:
    position += row[position].sign in known.TIMES or row[position].sign == "/"
    if position == len(row) or row[position].sign not in _OPERATIONS:
        return False
    return _binds(row[position], name)


def limit(context: Context, cursor: Cursor) -> Expr:
    """\\lim, \\max and their like."""
    start = cursor.position
    atom, row = cursor.take(), cursor.row
    fence = cursor.next
    signs = {a.sign for a in fence.parts[0]} & (known.SEPARATORS | {r"\ldots"}) if is_bracket(fence) else set()
    if atom.text in ("min", "max") and not atom.scripted and signs == {","}:
        return scripted(context, Call(atom.text, arguments(context, cursor.take())), fence)
    end = term_end(row, cursor.position)
    names = [source([counter]) for counter in counters(atom.sub)]
    if cursor.next is END:
        fail(f"{atom.text} lacks its argument", atom.start)
    if names:
        end = _reach(context, atom, names[0], row, cursor.position, end)
    pieces, arrows = split(atom.sub, known.COMPARISONS)
    is_plain = atom.text == "lim" and len(names) == 1 and [arrow.sign for arrow in arrows] == [r"\to"]
    if is_plain and not atom.sup and not _ONE_SIDED.search(source(pieces[1])):
        point = context.value(pieces[1], atom)
        variable = bound_symbol(context, names[0], Kind.REAL)
        with context.binding(names[0], variable, counts=True):
            body = context.value(row[cursor.position : end], atom)
        cursor.move(end)
        return Bind("limit", variable, body, (point,))
    if not atom.sub and is_bracket(cursor.next):
        end = cursor.position + 1
    cursor.move(end)
    return as_written(context, row[start:end], () if atom.text in ("min", "max", "sup", "inf") else None)
