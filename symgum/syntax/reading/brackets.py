"""Brackets of every kind, matrices, fractions and roots."""

from symgum.syntax.latex_symbols import stem
from symgum.syntax.reading.atoms import Atom, Row, fail, has, is_list, source, split
from symgum.syntax.reading.calculus import evaluated
from symgum.syntax.reading.context import Context
from symgum.syntax.reading.names import is_transposition, is_vector, shape_of, unknown_shape
from symgum.syntax.reading.powers import primed, raised
from symgum.syntax.reading.stand_ins import Template, as_written
from symgum.syntax.reading.vocabulary import COMPARISONS, SEPARATORS
from symgum.terms import (
    ONE,
    Apply,
    Call,
    Div,
    Expr,
    Index,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    free_symbols,
    is_matrix,
    walk,
)

_ROUNDINGS = {r"\lfloor": "floor", r"\lceil": "ceil"}
_FROBENIUS = ("F", r"\mathrm{F}")
_USUALLY_COMPLEX = "szHXYZ"
_DOTS = {r"\ldots", r"\vdots", r"\ddots"}


def bracket(context: Context, atom: Atom) -> Expr:
    inside = atom.parts[0]
    if atom.text == "." or (atom.sub and atom.text in ("[", "(") and _evaluates(context, atom)):
        return evaluated(context, inside, atom)
    if atom.text == r"\|":
        return _norm(context, atom)
    if atom.text == r"\langle" or is_list(atom) or (atom.text == "|" and _is_set(context, inside)):
        return raised(context, primed(context, _listed(context, atom), atom), atom.sup, atom)
    value = context.value(inside, atom)
    if atom.text == "|":
        value = _between_bars(context, value, atom)
    elif atom.text in _ROUNDINGS:
        value = Call(_ROUNDINGS[atom.text], (value,))
    if atom.sub:
        value = _entry(context, value, atom)
    return raised(context, primed(context, value, atom), atom.sup, atom)


def _evaluates(context: Context, atom: Atom) -> bool:
    if context.table.declared is not None and atom.text == "(":
        return False
    is_round, is_usual_power = atom.text == "(", source(atom.sup) in ("2", "T", "-1")
    is_entry = all(index.text in "ijklmn" for index in atom.sub) and (is_round or is_usual_power)
    is_power = is_transposition(atom.sup) or is_entry or (is_round and is_usual_power)
    return has(atom.sub, "=") or (bool(atom.sup) and not is_power and source(atom.sub) not in ("+", "i", "j", "ij"))


def _is_set(context: Context, row: Row) -> bool:
    return len(row) == 1 and (row[0].text.startswith((r"\mathcal", r"\{")) or row[0].text in context.table.sets)


def _between_bars(context: Context, value: Expr, atom: Atom) -> Expr:
    if context.table.declared is not None or not (is_matrix(value) or _may_be_complex(context, value)):
        return Call("abs", (value,))
    arrays = [node for node in walk(value) if isinstance(node, Sym) and node.shape]
    if is_matrix(value) and all(array.shape[1] != 1 for array in arrays):
        return Call("det", (value,))
    template = Template(context, atom)
    return template.term(rf"\lvert {template.place(value)}\rvert")


def _may_be_complex(context: Context, value: Expr) -> bool:
    """Its modulus is then opaque, for the laws of real numbers would make |z|^2 equal z^2."""
    table = context.table
    if not (table.imaginary or table.complexes):
        return False
    if table.imaginary and any(isinstance(node, Index | Apply) for node in walk(value)):
        return True
    letters = {*map(stem, table.complexes), *(_USUALLY_COMPLEX if table.imaginary else ())}
    return any(stem(symbol.name) in letters for symbol in free_symbols(value))


def _norm(context: Context, atom: Atom) -> Expr:
    """The Euclidean and Frobenius norms have a formula; any other is opaque."""
    if atom.primes:
        fail("a prime on a norm is not read", atom.start)
    kind, value = source(atom.sub), context.attempt(atom.parts[0])
    value = None if value is None or _may_be_complex(context, value) else value
    if kind in ("", "2") and is_vector(value):
        square: Expr = Mul((value.T, value))
    elif value is not None and kind in _FROBENIUS and is_matrix(value):
        square = Call("trace", (Mul((value.T, value)),))
    else:
        template = Template(context, atom)
        text = rf"\lVert {template.pieces(atom.parts[0])}\rVert"
        below = "F" if kind in _FROBENIUS else template.letters(atom.sub)
        return raised(context, template.term(f"{text}_{{{below}}}" if below else text), atom.sup, atom)
    return square if source(atom.sup) == "2" else raised(context, Call("sqrt", (square,)), atom.sup, atom)


def _listed(context: Context, atom: Atom) -> Expr:
    """An inner product, a tuple, a set, or an Iverson bracket."""
    pieces, separators = split(atom.parts[0], SEPARATORS)
    if atom.text == r"\langle" and [s.sign for s in separators] == [","] and not atom.sub:
        left, right = (context.attempt(piece) for piece in pieces)
        if is_vector(left) and is_vector(right):
            return Mul((left.T, right))
    if atom.text == "(" and has(atom.parts[0], COMPARISONS):
        fail("a condition where a value is expected", atom.start)
    template = Template(context, atom)
    text = template.fenced(atom) + (f"_{{{template.letters(atom.sub)}}}" if atom.sub else "")
    is_tuple = atom.text in "([" and not has(atom.parts[0], COMPARISONS)
    return template.term(text, unknown_shape(source([atom]), vector=False) if is_tuple else ())


def _entry(context: Context, value: Expr, atom: Atom) -> Expr:
    pieces = split(atom.sub, ",")[0]
    if context.table.declared is not None:
        return Index(value, tuple(context.value(piece, atom) for piece in pieces))
    pieces = [[letter] for letter in atom.sub] if len(atom.sub) == 2 else pieces
    indices = [index for piece in pieces if (index := context.attempt(piece)) is not None]
    if is_matrix(value) and len(indices) == len(pieces) == 2 - is_vector(value):
        return Index(value, (*indices, ONE)[:2])
    template = Template(context, atom)
    text = f"({template.place(value)})_{{{template.letters(atom.sub)}}}"
    return template.term(text, unknown_shape(text, is_vector(value)) if is_matrix(value) else ())


def grid(context: Context, atom: Atom) -> Expr:
    if atom.text == "cases":
        return as_written(context, [atom])
    if atom.sub or len(set(atom.columns)) > 1 or not all(atom.parts) or any(has(cell, _DOTS) for cell in atom.parts):
        plain = atom.with_scripts(atom.sub)
        shape = () if atom.text == "vmatrix" else unknown_shape(source([plain]), set(atom.columns) == {1})
        return raised(context, primed(context, as_written(context, [plain], shape), atom), atom.sup, atom)
    cells, width = [context.value(cell, atom) for cell in atom.parts], atom.columns[0]
    value: Expr = Matrix(tuple(tuple(cells[n : n + width]) for n in range(0, len(cells), width)))
    value = Call("det", (value,)) if atom.text == "vmatrix" else value
    return raised(context, primed(context, value, atom), atom.sup, atom)


def command(context: Context, atom: Atom) -> Expr:
    """A fraction, a root, a binomial coefficient, or an accent over several atoms."""
    if atom.text not in (r"\frac", r"\binom", r"\sqrt"):
        shape = next(filter(None, (shape_of(context.table, inner.text) for inner in atom.parts[0])), ())
        value = as_written(context, [atom.with_scripts(atom.sub, (), atom.primes)], shape)
        return raised(context, value, atom.sup, atom)
    if atom.sub or atom.primes:
        fail(f"this script on {atom.text} is not read", atom.start)
    if atom.text == r"\binom" and has(atom.parts[1], ","):
        return raised(context, as_written(context, [atom.with_scripts()]), atom.sup, atom)
    first, *rest = (context.value(part, atom) for part in atom.parts)
    if atom.text == r"\frac":
        value = Div(first, rest[0])
    elif atom.text == r"\binom":
        value = Call("binomial", (first, rest[0]))
    elif rest and isinstance(first, Neg) and isinstance(rest[0], Num) and rest[0].value % 2 == 1:
        value = Neg(Pow(first.arg, Div(ONE, rest[0])))  # a power of a negative base would be undefined
    else:
        value = Pow(first, Div(ONE, rest[0])) if rest else Call("sqrt", (first,))
    return raised(context, value, atom.sup, atom)
