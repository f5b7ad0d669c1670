"""What the reader must know about symbols, and which of the terms that it makes have no known meaning."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self

from symgum.syntax.latex_names import name_in_latex
from symgum.syntax.reading.atoms import Atom, source
from symgum.syntax.reading.scanning import scan
from symgum.terms import Add, Call, Expr, Index, Kind, Sym, Term, free_symbols, per_node, walk

Shape = tuple[int | str, ...]
OPAQUE = "{}"  # ends the name of an opaque constant, and does not show
IMAGINARY = {unit: Sym(f"{{{unit}}}") for unit in ("i", "j", r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")}
_UNITS = frozenset(IMAGINARY.values())
_NO_WHOLE_ARRAY = re.compile(r"[#_*]|\\(?:star|ast)\b")  # a member of a sequence, or an optimum
STEM = re.compile(r"(?:\\[a-z]+\{)*(\\?[a-zA-Z]+)")
_PLACE = r"\varkappa"  # stands for #1, #2, ... while a notation is scanned


@dataclass(eq=False)
class SymbolTable:
    """Every name is LaTeX in the reader's spelling: `\\alpha`, `x_{1}`, or `x_{#1}` for a sequence."""

    declared: dict[str, Sym] | None = None  # where given, no other free symbol is accepted
    kinds: dict[str, Kind] = field(default_factory=dict)
    shapes: dict[str, Shape] = field(default_factory=dict)
    functions: set[str] = field(default_factory=set)  # said to be functions
    called: set[str] = field(default_factory=set)  # seen as in f(x)
    arguments: dict[str, set[str]] = field(default_factory=dict)  # the x of f(x) or f', for each f
    calls: dict[str, dict[str, Atom]] = field(default_factory=dict)  # the brackets of f(x) and f(x, y), by their text
    bare: set[str] = field(default_factory=set)  # seen as a value, with no bracket after it
    overloaded: set[str] = field(default_factory=set)  # called with differing numbers of arguments
    plain: set[str] = field(default_factory=set)  # which of e, i, j and \pi are given a value or a range
    imaginary: set[str] = field(default_factory=set)
    complexes: set[str] = field(default_factory=set)  # said to be complex, or defined with an imaginary unit
    constants: set[str] = field(default_factory=set)  # said to be constants
    sets: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)  # runs of italic letters that are one name
    increments: set[str] = field(default_factory=set)  # the letters t for which dt is one name
    indices: set[str] = field(default_factory=set)  # letters that count
    sequences: set[str] = field(default_factory=set)
    unseparated: set[str] = field(default_factory=set)  # sequences written a_{ij} and never a_{i,j}
    raised: set[str] = field(default_factory=set)  # letters whose superscript counts, as in x^{k+1} = x^k - g
    ranges: dict[str, set[tuple[str, str]]] = field(
        default_factory=dict
    )  # for each index, the limits written on its sums
    variables: set[str] = field(default_factory=set)  # of derivatives and integrals
    depends: dict[str, dict[str, Atom]] = field(default_factory=dict)  # y on x, from dy/dx
    measures: set[str] = field(default_factory=set)  # the subscripts of moments
    settled: dict[str, Term] = field(default_factory=dict)  # texts whose one reading no neighbour can change
    reads_complex: bool = False  # only for a caller that splits such terms into their real and imaginary parts
    primes_transpose: bool = False
    has_exponentials: bool = True

    @classmethod
    def declaring(cls, symbols: Iterable[Sym], notation: Mapping[str, str] | None = None) -> Self:
        """A table of just these symbols, each written as the printer writes it with this notation."""
        written = {(notation or {}).get(symbol.name) or name_in_latex(symbol.name): symbol for symbol in symbols}
        return cls({spelling(text): symbol for text, symbol in written.items()})


def spelling(name: str) -> str:
    """The reader's spelling of a name or a template."""
    first, *rest = source(scan(re.sub("#[1-9]", lambda _: f"{{{_PLACE}}}", name))).split(_PLACE)
    return first + "".join(f"#{n}{part.removeprefix(' ')}" for n, part in enumerate(rest, 1))


@per_node
def opaque_symbols(term: Term) -> frozenset[Sym]:
    """The symbols that stand for something whose meaning the term does not hold: `p(x | y)`, an unstated bound.

    What is proved for any value of such a part is true. A counterexample that gives it a value shows nothing.
    """
    if isinstance(term, Sym):
        unknown = term.name.startswith("?") or term.name.endswith(OPAQUE)
        return frozenset([term] if unknown or (term.kind is Kind.FUNCTION and "#" in term.name) else [])
    if isinstance(term, Call) and term.name == "identity":
        return frozenset()
    return frozenset().union(*map(opaque_symbols, term.children()))


@per_node
def imaginary_units(term: Term) -> tuple[Sym, ...]:
    """To the checker such a unit is a real variable, so a term that has one must first be split into its parts."""
    return tuple(symbol for symbol in free_symbols(term) if symbol in _UNITS)


def is_opaque(term: Term) -> bool:
    return bool(opaque_symbols(term))


def can_refute(left: Expr, right: Expr) -> bool:
    """Whether a counterexample counts: nothing is opaque, save one unstated range that both sides sum over."""
    found = opaque_symbols(left)
    if found != opaque_symbols(right) or _has_loose_entries(Add((left, right))):
        return False
    return not found or (len(found) == 2 and all(bound.kind is Kind.INTEGER for bound in found))


def _has_loose_entries(term: Term) -> bool:
    """Whether x_i may be a row of an X that is there too, or an indexed array has a mean or an unknown size."""
    arrays = {stem(s.name).lower() for s in free_symbols(term) if s.shape and not _NO_WHOLE_ARRAY.search(s.name)}
    for node in walk(term) if arrays else ():
        match node:
            case Index(Sym(name)) if "#" in name and stem(name).lower() in arrays:
                return True
            case Index(Sym(name, _, shape)) if "#" not in name and any(str(size).startswith("?") for size in shape):
                return True
            case Index(Sym(name)) if Sym(rf"\bar{{{name}}}") in free_symbols(term):
                return True
    return False


def stem(name: str) -> str:
    """The letter under the accents, fonts and scripts."""
    return found[1] if (found := STEM.match(name)) else name
