"""Opaque terms for notation with no rule: an unknown function, named by the notation, of what varies in it."""

from symgum.syntax.latex_symbols import OPAQUE, Shape
from symgum.syntax.reading.atoms import LETTER, Atom, Row, fail, joined, source, split
from symgum.syntax.reading.context import Context
from symgum.syntax.reading.names import ONES, OUTCOME, Name, is_vector, name_of, symbol, unknown_shape
from symgum.syntax.reading.vocabulary import CONNECTIVES, SEPARATORS
from symgum.terms import Apply, Expr, Kind, Sym, is_matrix

UNCLEAR_DOTS = "the terms that the dots leave out are not clear"
_MOST_PLACES = 9  # as in TeX
_FIXED_FONTS = (r"\mathbb", r"\mathcal", r"\mathscr", r"\mathrm{d}", r"\mathrm{E}", r"\mathrm{T}")


class Template:
    """Gathers the arguments while the name is written."""

    def __init__(self, context: Context, owner: Atom, args: tuple[Expr, ...] = ()) -> None:
        self.context, self.owner, self.args = context, owner, list(args)

    def place(self, value: Expr) -> str:
        if len(self.args) == _MOST_PLACES:
            fail(f"notation with no rule holds more than {_MOST_PLACES} values", self.owner.start)
        self.args.append(value)
        return f"#{len(self.args)}"

    def letters(self, row: Row) -> str:
        """The row as it is written, with a place for each symbol."""
        return source(row, self.letter)

    def letter(self, atom: Atom) -> str | None:
        table = self.context.table
        if atom.form is not LETTER or atom.text in ONES:
            return None
        name = name_of(self.context, atom)
        if name.text not in self.context.scope:
            is_function = name.text in table.functions or (name.text in table.called and name.text not in table.bare)
            undeclared = table.declared is not None and name.text not in table.declared
            if is_function or undeclared or atom.text.startswith(_FIXED_FONTS):
                return None
        value = symbol(self.context, atom, name)
        place = f"#{self.args.index(value) + 1}" if value in self.args else self.place(value)
        return f"{place}^{{{self.letters(name.power)}}}" if name.power else place

    def pieces(self, row: Row) -> str:
        """The row with a place for each value between its commas, bars and relations."""
        pieces, separators = split(row, SEPARATORS | CONNECTIVES)
        texts = []
        for piece, after in zip(pieces, [*separators, None], strict=True):
            value = self.context.attempt(piece)
            texts.append(self.letters(piece) if value is None else self.place(value))
            if after:
                mark = r"\mid" if after.sign == "|" else self.letters([after])
                texts.append(f"{mark} " if mark in ",;" else f" {mark} ")
        return "".join(texts)

    def fenced(self, fence: Atom) -> str:
        return joined([fence.text, self.pieces(fence.parts[0]), fence.closer])

    def term(self, text: str, shape: Shape = ()) -> Expr:
        process = text.rpartition("(")[0].replace("'", "") + "()"
        if args := self.args + [OUTCOME] * (self.context.table.kinds.get(process) is Kind.RANDOM):
            return Apply(Sym(text, Kind.FUNCTION, shape), tuple(args))
        return Sym(text + OPAQUE, Kind.REAL, shape)

    def array_or_number(self, text: str) -> Expr:
        """What is made of arrays may be one, and must not commute."""
        return self.term(text, unknown_shape(text, vector=False) if any(map(is_matrix, self.args)) else ())


def as_written(context: Context, row: Row, shape: Shape | None = None) -> Expr:
    template = Template(context, row[0])
    text = template.letters(row)
    return template.array_or_number(text) if shape is None else template.term(text, shape)


def with_gap(context: Context, row: Row) -> Expr:
    """A sum or product with dots. Its sequences stay in the name, for it depends on more than the members shown."""
    template, shown = Template(context, row[0]), Template(context, row[0])
    shown.letters(row)
    text = source(row, lambda atom: None if atom.sub else template.letter(atom))
    if not template.args:
        fail(UNCLEAR_DOTS, next(atom.start for atom in row if atom.sign == r"\ldots"), "write a sum with bounds")
    template.args += [value for value in shown.args if value not in template.args]
    arrays = [value for value in shown.args if is_matrix(value)]
    return template.term(f"({text})", unknown_shape(text, is_vector(arrays[-1])) if arrays else ())


def applied(context: Context, name: Name, fence: Atom, shape: Shape = ()) -> Expr:
    template = Template(context, fence, name.args)
    return template.term(name.text + template.fenced(fence), shape)
