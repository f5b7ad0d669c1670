"""The state of one reading: the variables in scope, and the choices that convention leaves open."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from symgum.errors import InputError, LimitError
from symgum.syntax.latex_symbols import SymbolTable
from symgum.syntax.reading.atoms import SIGN, Atom, Row
from symgum.terms import Expr

END = Atom(SIGN, "the end", 0)


class Cursor:
    """A place in a row. `next` is END when the row is used up."""

    __slots__ = ("differentials", "next", "position", "row")

    def __init__(self, row: Row) -> None:
        self.row = row
        self.differentials: set[int] | None = None  # found once, at the first integral
        self.move(0)

    def move(self, position: int) -> None:
        self.position = position
        self.next = self.row[position] if position < len(self.row) else END

    def take(self) -> Atom:
        atom = self.next
        self.move(self.position + 1)
        return atom

    def ahead(self, distance: int) -> Atom:
        return self.row[n] if 0 <= (n := self.position + distance) < len(self.row) else END

    def since(self, position: int) -> Row:
        return self.row[position : self.position]


class Context(ABC):
    """`taken` holds the alternatives to follow; `met` gathers every alternative that came up."""

    def __init__(self, table: SymbolTable, taken: frozenset[str] = frozenset(), text: str = "") -> None:
        self.table, self.taken = table, taken
        self.text = text  # of the formula being read
        self.depth = self.work = 0
        self.has_arrays = False
        self.unbounded: set[str] = set()  # the indices of the sums that gave no bounds
        self.met: dict[str, None] = {}
        self.scope: dict[str, Expr] = {}
        self.counters: set[str] = set()  # the names in scope that a sum or a product binds

    def instead(self, alternative: str) -> bool:
        """Whether this reading departs from the convention in the way described."""
        self.met[alternative] = None
        return alternative in self.taken

    @contextmanager
    def binding(self, name: str, value: Expr, counts: bool = False) -> Iterator[None]:
        outer = self.scope, self.counters
        self.scope = {**self.scope, name: value}
        self.counters = self.counters | {name} if counts else self.counters - {name}
        try:
            yield
        finally:
            self.scope, self.counters = outer

    def attempt(self, row: Row) -> Expr | None:
        """The value, if the row is one."""
        try:
            return self.value(row, END) if row else None
        except LimitError:
            raise
        except InputError:
            return None

    @abstractmethod
    def value(self, row: Row, owner: Atom) -> Expr:
        """The whole row as one value. An empty row is reported at its `owner`."""

    @abstractmethod
    def product(self, cursor: Cursor) -> Expr:
        """The next term of a sum."""

    @abstractmethod
    def factor(self, cursor: Cursor) -> Expr:
        """The next factor, with its scripts."""
