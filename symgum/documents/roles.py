"""What the way a document uses a symbol shows it to be: a number, a draw, something that need not commute."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from symgum.documents.outline import Outline
from symgum.syntax.latex_symbols import SymbolTable, spelling, stem
from symgum.terms import (
    ZERO,
    Add,
    Bind,
    Call,
    Const,
    Div,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    per_node,
    walk,
)

SYMBOL = r"(?:\\[a-z]+\{\\?[a-zA-Z]+\}|\\[a-zA-Z]+|[a-zA-Z])(?:_\w|_\{\w+\})?"
_SYMBOLS = rf"(?<![\\\w])((?:{SYMBOL}, ?)*{SYMBOL})"
_SET_SIGN = r"\\(?:cup|cap|setminus|subset(?:eq)?|supset(?:eq)?)\b"
_SETS = re.compile(rf"{_SYMBOLS}(?= ?{_SET_SIGN})|{_SET_SIGN} ?({SYMBOL})(?![(^])")
_MEMBERS = re.compile(rf"{_SYMBOLS} ?\\in (?:\\\w+\{{)?(?:(S_|S[OULp]\b|GL|O\(|U\()|[GHR]$)")
_NUMBERED_ABOVE = re.compile(r"(?<![\\a-zA-Z])([a-zA-Z]|\\[a-z]+)\^(?:1|\{1\}),")
_DRAWN = re.compile(rf"({SYMBOL})(?: ?(?:\\mid|\|).*)? \\sim (.*)")
_OF_NUMBERS = ("log", "sqrt", "sin", "cos", "tan", "gamma", "factorial", "binomial", "min", "max")


def is_capital(name: str) -> bool:
    return stem(name).lstrip("\\")[0].isupper() and not name.startswith((r"\Delta ", r"\mathrm", r"\mathit"))


@per_node
def operands(term: Term) -> tuple[Sym, ...]:
    """The symbols that arithmetic alone makes the term of. A member stands for its sequence."""
    match term:
        case (Sym() as symbol) | Index(Sym() as symbol):
            return (symbol,)
        case Pow(inner) | Bind(body=inner):
            return operands(inner)
        case Add() | Mul() | Neg() | Div():
            return tuple(dict.fromkeys(symbol for part in term.children() for symbol in operands(part)))
    return ()


class Roles:
    """Each set holds names. `statements` are the document's relations."""

    def __init__(self, outline: Outline, table: SymbolTable, statements: Callable[[], Iterator[Rel]]) -> None:
        self._outline, self._table, self._read = outline, table, statements
        self._said = {kind: set(map(spelling, names)) for kind, names in outline.said.items()}

    def said(self, *kinds: str) -> set[str]:
        """What the prose calls one of these."""
        return set().union(*(self._said.get(kind, ()) for kind in kinds))

    @cached_property
    def _statements(self) -> list[Rel]:
        return list(self._read())

    @cached_property
    def _nodes(self) -> set[Term]:
        return {node for statement in self._statements for node in walk(statement)}

    @cached_property
    def numbers(self) -> set[str]:
        """Called a number, or used as nothing else is: put in order, divided by, or as a bound or an exponent."""
        found = {symbol.name for node in self._nodes for part in _only_numbers(node) for symbol in operands(part)}
        found |= {name for name, kind in self._table.kinds.items() if kind is not Kind.FUNCTION}
        return found | self.said("number")

    @cached_property
    def commuting(self) -> set[str]:
        """Numbers, and capitals that stand where a matrix would not."""
        found = {symbol.name for node in self._nodes for part in _no_matrices(node) for symbol in operands(part)}
        return found | self.numbers | self.said("constant")

    @cached_property
    def noncommuting(self) -> set[str]:
        """Called an operator or the like, taken from a group, or with a commutator worth naming."""
        found = self.said("operator", "element")
        for member in self._matches(_MEMBERS, r"\\in "):
            if member[2] or "algebra" in self._outline.topics:
                found.update(map(spelling, re.findall(SYMBOL, member[1])))
        named = (side for claim in self._statements if ZERO not in claim.children() for side in claim.children())
        return found | {symbol.name for side in filter(is_commutator, named) for symbol in operands(side)}

    def is_redefined(self, letter: str) -> bool:
        """Whether the letter of a constant or a special function is introduced as something else."""
        named = self.said("named", "matrix", "noise") - self.said("special", "constant", "number")
        return letter in named or (letter == r"\Gamma" and any(map(_is_autocovariance, self._statements)))

    @cached_property
    def labelled_above(self) -> set[str]:
        """The x of `x^1, x^2` or of "the sample $x^i$", and the R of R squared, which is the square of nothing."""
        found = {listed[1] for listed in self._matches(_NUMBERED_ABOVE, ",")} | self.said("labelled")
        return found | {"R"} if "determination" in self._outline.topics else found

    @cached_property
    def sets(self) -> set[str]:
        joined = (
            name for found in self._matches(_SETS, _SET_SIGN) for name in re.findall(SYMBOL, found[1] or found[2])
        )
        return {*map(spelling, joined), *self._table.sets, *self.said("set")}

    @cached_property
    def laws(self) -> dict[str, set[str]]:
        """For each letter that is drawn, with any subscript, the letters in its law."""
        found: dict[str, set[str]] = {}
        for drawn in self._matches(_DRAWN, r"\\sim "):
            letters = re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", re.sub(r"\\math\w+\{\w+\}", "", drawn[2]))
            found.setdefault(stem(drawn[1]), set()).update(letters)
        return found

    def _matches(self, pattern: re.Pattern[str], sign: str) -> Iterator[re.Match[str]]:
        """The sign is found far sooner than the pattern is ruled out."""
        formulas = filter(re.compile(sign).search, self._outline.formulas)
        return (found for formula in formulas for found in pattern.finditer(formula))


def _is_autocovariance(statement: Rel) -> bool:
    match statement:
        case Rel("==", Call("gamma"), Call("E" | "Cov")):
            return True
    return False


def is_reordering(first: Term, second: Term) -> bool:
    if not (isinstance(first, Mul) and isinstance(second, Mul)):
        return False
    is_plain = all(isinstance(factor, Sym | Index) for factor in first.factors)
    return is_plain and first != second and set(first.factors) == set(second.factors)


def is_commutator(term: Term) -> bool:
    match term:
        case Add((first, Neg(second))):
            return is_reordering(first, second)
    return False


def _only_numbers(term: Term) -> Sequence[Term]:
    match term:
        case Rel("<" | "<=" | ">" | ">=", left, right):
            return left, right
        case Rel("==", Sym() as name, value) if value != ZERO and not free_symbols(value):
            return (name,)
        case Div(_, bottom):
            return [last for last in [_last_factor(bottom)] if not isinstance(last, Add)]
        case Pow(base, exponent) if base != Const("euler"):
            return (exponent,)
        case Call(name, args) if name in _OF_NUMBERS:
            return args
        case Bind(_, variable, _, ends):
            return variable, *ends
    return ()


def _no_matrices(term: Term) -> Sequence[Term]:
    """A matrix is no divisor, is not added or equal to a number, and has no square or wave after it."""
    match term:
        case Div(_, bottom):
            return (bottom,)
        case Add() | Rel() if any(part != ZERO and not _has_capital(part) for part in term.children()):
            return [_last_factor(part) for part in term.children()]
        case Mul((*before, last)) if not _has_capital(last) and _is_scalar_form(last):
            return before
    return ()


def _last_factor(term: Term) -> Term:
    while isinstance(term, Neg | Mul):
        term = term.children()[-1]
    return term


def _is_scalar_form(term: Term) -> bool:
    match term:
        case Pow(Const()) | Pow(_, Num()) | Call("sin" | "cos" | "exp" | "log" | "sqrt"):
            return True
    return False


def _has_capital(term: Term) -> bool:
    return any(is_capital(symbol.name) or symbol.shape for symbol in free_symbols(term))
