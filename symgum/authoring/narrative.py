"""The part of a derivation that proves nothing: its symbols, prose, displays and figures."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn, TypeVar

from symgum.authoring.places import Place, located, script_place
from symgum.authoring.sizes import ANY_IDENTITY, with_identities_sized
from symgum.errors import InputError
from symgum.proof.drawings import Drawing
from symgum.proof.record import Display, Figure, Heading, Paragraph, Prose, Ref, Table
from symgum.report import wording
from symgum.syntax.plain_reader import read
from symgum.terms import Expr, Formula, Kind, Sym, Term, expr, formula, free_symbols, substitute

T = TypeVar("T", bound=Term)
Size = int | str | Sym
_IDENTITY = Sym("I", shape=("?", "?"))
_MARKUP = re.compile(r"`([^`]+)`|\[\[([^\]]+)\]\]")

# What Python makes of \alpha, \beta, \frac, \vec, \theta, \rho and the like, in a string that is not raw.
_ESCAPED_COMMAND = re.compile(r"[\a\b\f\v][a-z]+|(?:\t(?:heta|au|imes|op|ext|ilde|frac)|\r(?:ho|ight)|\nabla)(?![a-z])")


def _typed(text: str) -> str:
    """The text, unless it is not what its author meant to type."""
    if not isinstance(text, str):
        raise located(InputError(f"expected text, got {text}", "show a formula with display, or between backticks"))
    if command := _ESCAPED_COMMAND.search(text):
        letter = "abtnvfr"[ord(command[0][0]) - ord("\a")]
        message = f"Python has read the start of \\{letter}{command[0][1:]} as a control character"
        raise located(InputError(message, 'write the string as r"..."'))
    return text


def enumeration(items: Sequence[Term | Ref | str]) -> Prose:
    """a, b and c."""
    return wording.listed((item,) for item in items)


def tag_text(tag: str | int | None) -> str | None:
    return None if tag is None else str(tag)


def sentence(text: Prose) -> Prose:
    first = text[0]
    return wording.sentence((first[0].upper() + first[1:] if isinstance(first, str) else first, *text[1:]))


class Declared(tuple[Sym, ...]):
    """New symbols, to unpack. A plain tuple would take `2 * x` for repetition."""

    def _refuse(self, *_: Any) -> NoReturn:
        names = ", ".join(symbol.name for symbol in self) + "," * (len(self) == 1)
        raise located(InputError("a declaration gives a tuple of symbols", f"unpack it, as in ({names}) = ..."))

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __pow__ = __rpow__ = __neg__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


class Narrative:
    def __init__(self, title: str) -> None:
        self.title = title
        self.symbols: dict[str, Sym] = {}
        self.notation: dict[str, str] = {}
        self.figures: list[Figure] = []
        self._labels: set[str] = set()
        self._references: dict[str, Place] = {}
        self._pages: list[list[Any]] = [[]]  # the document, then each proof that is open

    def reals(self, names: str, tex: Mapping[str, str] | None = None) -> tuple[Sym, ...]:
        """Declare symbols, separated by spaces. `tex` gives the LaTeX of any that need their own."""
        return self._declare(names, Kind.REAL, tex)

    def integers(self, names: str, tex: Mapping[str, str] | None = None) -> tuple[Sym, ...]:
        return self._declare(names, Kind.INTEGER, tex)

    def naturals(self, names: str, tex: Mapping[str, str] | None = None) -> tuple[Sym, ...]:
        """Symbols that range over 0, 1, 2, ..."""
        return self._declare(names, Kind.NATURAL, tex)

    def random(self, names: str, tex: Mapping[str, str] | None = None) -> tuple[Sym, ...]:
        """Random variables of finite variance, or sequences of them."""
        return self._declare(names, Kind.RANDOM, tex)

    processes = random

    def functions(self, names: str, tex: Mapping[str, str] | None = None) -> tuple[Sym, ...]:
        """Unknown real functions."""
        return self._declare(names, Kind.FUNCTION, tex)

    def matrices(
        self, names: str, rows: Size, columns: Size, tex: Mapping[str, str] | None = None, random: bool = False
    ) -> tuple[Sym, ...]:
        """Matrices that commute with nothing. A size is a number, or a name for any size; a vector has one column."""
        shape = tuple(size.name if isinstance(size, Sym) else size for size in (rows, columns))
        for size in shape:
            if isinstance(size, str):
                self._declare(size, Kind.NATURAL, None)
        return self._declare(names, Kind.RANDOM if random else Kind.REAL, tex, shape)

    def _declare(
        self, names: str, kind: Kind, tex: Mapping[str, str] | None, shape: tuple[int | str, ...] = ()
    ) -> tuple[Sym, ...]:
        if not isinstance(names, str) or not isinstance(tex, Mapping | None):
            raise located(InputError("the names must be one string", 'write them as in reals("a b")'))
        self.notation |= tex or {}
        declared = Declared(Sym(name, kind, shape) for name in names.replace(",", " ").split())
        for symbol in declared:
            if not symbol.name.isidentifier():
                raise located(InputError(f"{symbol.name!r} is not a name", "name it plainly and set its notation"))
            if self.symbols.setdefault(symbol.name, symbol) != symbol:
                raise located(InputError(f"{symbol.name} is already another kind of symbol", "choose a new name"))
        return declared

    def expr(self, value: Any) -> Expr:
        """A term, number, plain formula, LaTeX or SymPy expression, in this derivation's symbols."""
        return self._adopt(expr(self._read(value) if isinstance(value, str) else value))

    def formula(self, value: Any) -> Formula:
        return self._adopt(formula(self._read(value) if isinstance(value, str) else value))

    def term(self, value: Any) -> Term:
        """An expression or a formula."""
        value = self._read(value) if isinstance(value, str) else value
        if isinstance(value, Term):
            return value
        return self.formula(value) if getattr(value, "is_Relational", False) else self.expr(value)

    def _read(self, text: str, names: Mapping[str, Any] | None = None) -> Term:
        if not re.search(r"[\\{$]", _typed(text)):
            return read(text, names or self.symbols)
        from symgum.syntax.latex_reader import read_latex  # large, and most scripts do without it
        from symgum.syntax.latex_symbols import SymbolTable

        symbols = self.symbols.values()
        bare = [_IDENTITY] * (any(symbol.shape for symbol in symbols) and _IDENTITY.name not in self.symbols)
        term = read_latex(text.strip().strip("$"), SymbolTable.declaring([*bare, *symbols], self.notation))
        if bare and _IDENTITY in free_symbols(term):
            return with_identities_sized(substitute(term, {_IDENTITY: ANY_IDENTITY}))
        return term

    def _adopt(self, term: T) -> T:
        """One name is one symbol, since a reader sees only names."""
        for symbol in free_symbols(term):
            known = self.symbols.setdefault(symbol.name, symbol)
            if known != symbol and symbol != Sym(symbol.name):
                raise located(InputError(f"{symbol.name} is already another kind of symbol", "choose a new name"))
        return substitute(term, {s: self.symbols[s.name] for s in free_symbols(term) if s != self.symbols[s.name]})

    def prose(self, text: str, **values: Any) -> Prose:
        """`Backticks` hold LaTeX, or plain formulas that may name `values`; [[label]] refers to a result."""
        names: dict[str, Any] = self.symbols | {k: v if isinstance(v, Term) else expr(v) for k, v in values.items()}
        parts: list[str | Term | Ref] = []
        for n, piece in enumerate(_MARKUP.split(re.sub(r"\s+", " ", _typed(text)).strip())):
            if piece and n % 3 == 2:
                self._references.setdefault(piece, script_place())
            if piece:
                parts.append(piece if n % 3 == 0 else self._read(piece, names) if n % 3 == 1 else Ref(piece))
        return tuple(parts)

    def _add(self, block: Any) -> None:
        self._pages[-1].append(block)

    def _lead_in(self, *words: str | Term, after_sentence: bool = False) -> None:
        """Says what the next block is, unless the author has just written something: if asked, something unfinished."""
        last = self._pages[-1][-1] if self._pages[-1] else None
        ending = last.text[-1] if isinstance(last, Paragraph) and last.text else None
        if ending is None or (after_sentence and isinstance(ending, str) and ending.endswith(".")):
            self._add(Paragraph(words))

    def _claim_label(self, label: str | None, stem: str = "result") -> str:
        if not isinstance(label, str | None):
            raise located(InputError(f"a label must be text, not {label}", 'it comes first: lemma("name", claim)'))
        if label in self._labels:
            raise located(InputError(f"the label {label} is used twice", "choose another"))
        label = label or next(n for k in range(1, len(self._labels) + 2) if (n := f"{stem}{k}") not in self._labels)
        self._labels.add(label)
        return label

    def section(self, title: str, depth: int = 1) -> None:
        self._add(Heading(self.prose(title), depth))

    def text(self, text: str, **values: Any) -> None:
        """Paragraphs, split at blank lines. See `prose`."""
        for paragraph in re.split(r"\n\s*\n", _typed(text).strip()):
            self._add(Paragraph(self.prose(paragraph, **values)))

    def display(self, *terms: Any, label: str | None = None, tag: str | None = None) -> None:
        """Show formulas without claiming them, as for a definition."""
        shown = Display(tuple(map(self.term, terms)), tag=tag_text(tag))
        self._add(replace(shown, label=self._claim_label(label, "display")) if label or tag else shown)

    def table(self, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
        """A cell is prose, or else a number or a term."""

        def cells(row: Sequence[Any]) -> tuple[Prose, ...]:
            return tuple(self.prose(cell) if isinstance(cell, str) else (self.term(cell),) for cell in row)

        self._add(Table(cells(header), tuple(map(cells, rows))))

    def figure(self, label: str, drawing: Drawing, caption: str) -> None:
        self.figures.append(Figure(self._claim_label(label), self.prose(caption), drawing))
        self._add(self.figures[-1])
