"""What a document has stated, and which of it is known at a given chain."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TypeVar, cast

from symgum.documents.chains import Chain
from symgum.documents.clauses import is_plain
from symgum.documents.outline import Entry, Outline
from symgum.documents.roles import Roles
from symgum.documents.tokens import Place
from symgum.errors import InputError
from symgum.proof.equations import Rule, arguments, head
from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import (
    MOMENTS,
    NEGATED,
    TRUE,
    Add,
    Apply,
    Bind,
    Call,
    Eq,
    Expr,
    Formula,
    Index,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    conjuncts,
    forall,
    free_symbols,
    is_matrix,
    walk,
)

V = TypeVar("V")
_NEAREST = 12  # how many statements about one thing are looked at, so that time stays linear
_INEXACT = re.compile(r"up to .*|to .* order|modulo|in distribution|line to line")
_SENSE = re.compile(r"\+?[cC]|\\?\w*\{const\.?\}")
_MOMENT = re.compile(r"\\mathrm\{(E|Var|Cov)\}")
EQUALS = ("==", ":=")


@dataclass(frozen=True)
class Use:
    """A statement of the document that a verdict rests on. It is stated only within its `limits`."""

    place: Place
    latex: str
    limits: tuple[Formula, ...] = ()
    formula: Formula | None = field(default=None, compare=False)  # as it was read
    number: int | None = field(default=None, compare=False)  # of its entry, unless it stands with the step


@dataclass(frozen=True)
class Hypothesis:
    formula: Formula
    use: Use


@dataclass(frozen=True, eq=False)
class Equation:
    """Sides that a chain says are equal, each with its text and the place of its sign."""

    entry: Entry
    sides: tuple[Expr, ...]
    texts: tuple[str, ...]
    places: tuple[Place, ...]
    limits: tuple[Formula, ...]

    def use(self, first: int, second: int, parameters: tuple[Sym, ...] = ()) -> Use:
        first, second = sorted((first, second))
        formula = forall(parameters, Eq(self.sides[first], self.sides[second]))
        return Use(
            self.places[second], f"{self.texts[first]} = {self.texts[second]}", self.limits, formula, self.entry.number
        )


def is_name(term: Expr) -> bool:
    """Whether it names a quantity, so that an equation with it alone on one side says what that quantity is."""
    match term:
        case Sym() | Apply() | Index(Sym()):
            return True
        case Pow(base, Num()) | Bind("derivative", _, base) | Call("det" | "transpose" | "log", (base,)):
            return is_name(base)
    return isinstance(term, Call) and term.name in MOMENTS


class Context:
    def __init__(self, outline: Outline) -> None:
        self.entries = outline.entries
        self._described, declared = outline.described, outline.declared
        hints = declared["matrix"], declared["function"], declared["random"], declared["complex"]
        self.table = infer(outline.formulas, *hints, reads_complex=True, constants=outline.said.get("constant", ()))
        self._terms: dict[str, Term | None] = {}
        self.topics = outline.topics
        self.roles = Roles(outline, self.table, self._statements)
        for quantity, variables in outline.varying:
            for name in self._names(quantity)[:1]:
                self.table.arguments.setdefault(name, set()).update(self._names(variables))

    def _names(self, latex: str) -> list[str]:
        return [symbol.name for symbol in free_symbols(term)] if (term := self.term(latex)) else []

    def _statements(self) -> Iterator[Rel]:
        for chain in (chain for entry in self.entries for chain in (entry.chain, *entry.chain.conditions)):
            for relation, (left, right) in zip(chain.relations, pairwise(map(self.term, chain.sides)), strict=True):
                if isinstance(left, Expr) and isinstance(right, Expr):
                    yield Rel(relation.op if relation.op in NEGATED else "==", left, right)

    def term(self, latex: str) -> Term | None:
        if latex not in self._terms:
            try:
                self._terms[latex] = read_latex(latex, self.table)
            except InputError:
                self._terms[latex] = None
        return self._terms[latex]

    def read_all(self) -> None:
        """Do now what would otherwise be done for the first step."""
        _ = self._sides, self._mentions, self._ranges, self._ordered, self._displayed, self._labelled
        _ = self.senses, self.roles.commuting, self.roles.noncommuting

    def hypotheses(self, chain: Chain, number: int | None = None) -> list[Hypothesis]:
        """What the chain states, as far as it can be read."""
        found = []
        for left, relation, right in zip(chain.sides, chain.relations, chain.sides[1:], strict=False):
            latex = f"{left} {'=' if relation.op == ':=' else relation.latex} {right}"
            if isinstance(formula := self.term(latex), Formula) and not imaginary_units(formula):
                found += [
                    Hypothesis(part, Use(relation.place, latex, (), formula, number)) for part in conjuncts(formula)
                ]
        return found

    def limits(self, entry: Entry) -> tuple[Formula, ...]:
        """The conditions beside it and in its sentence, or else the ranges in force for its head's arguments."""
        found = [h for chain in (*entry.chain.conditions, *entry.limits) for h in self.hypotheses(chain)]
        if not found and isinstance(name := self.term(entry.chain.sides[0]), Apply | Index):
            found = self.ranges(entry, [part for part in arguments(name) if isinstance(part, Sym)])
        return tuple(h.formula for h in found if not _is_definition(h.formula))

    def ordered(self, entry: Entry, symbols: Iterable[Sym]) -> list[Hypothesis]:
        """The assumptions of the directives in force that bear on these symbols."""
        found: dict[Hypothesis, None] = {}
        for symbol in (pending := list(symbols)):
            for known, hypothesis in _before(self._ordered.get(symbol, []), entry, 100):
                if entry.number < known.end and hypothesis not in found:
                    found[hypothesis] = None
                    pending += [other for other in free_symbols(hypothesis.formula) if other not in pending]
        return list(found)

    def ranges(self, entry: Entry, symbols: Iterable[Sym]) -> list[Hypothesis]:
        """The latest statement in scope about the range of each symbol."""
        found: dict[Hypothesis, None] = {}
        for symbol in symbols:
            bounds = [pair for pair in _around(self._ranges.get(symbol, []), entry) if is_known(pair[0], entry)]
            found |= {h: None for known, h in bounds if known is bounds[0][0]}
        return list(found)

    def rules(self, entry: Entry, term: Expr, anywhere: bool) -> Iterator[tuple[Rule, Use]]:
        """Ways to replace the term. A name means what it was last defined as, unless `anywhere` will do."""
        latest: Equation | None = None
        for known, (equation, n) in _around(self._sides.get(head(term), []), entry):
            if known is entry or not (anywhere or is_known(known, entry)):
                continue
            is_piece = latest and latest.limits and equation.limits and latest.entry.number - known.number <= 3
            if latest and n == 0 and not (anywhere or is_piece or set(known.chain.labels) & set(entry.cites)):
                continue
            others = [m for m in range(len(equation.sides)) if m != n]
            for m in dict.fromkeys([*others[-1:], *others[:2]] if n == 0 else [0, others[-1]]):
                rule = Rule(equation.sides[n], equation.sides[m], self._parameters(equation, n, m))
                # A special value from elsewhere explains nothing about a step that keeps the symbol on both sides.
                if rule.at(term) not in (None, term) and not (anywhere and not free_symbols(rule.new)):
                    latest = latest or (equation if n == 0 else None)
                    yield rule, equation.use(n, m, rule.parameters)

    def determinants(self, entry: Entry, term: Term) -> list[Expr]:
        """What the quantity was last defined as, or else the sides of an equation that ties it to one other symbol."""
        for known, (equation, n) in _around(self._sides.get(head(term), []), entry):
            if n == 0 and is_known(known, entry):
                first, *others = equation.sides
                rules = (Rule(first, other, self._parameters(equation, 0, m)) for m, other in enumerate(others, 1))
                if values := [value for rule in rules if (value := rule.at(term)) is not None]:
                    return values
                if isinstance(term, Index) and head(term) in free_symbols(others[0]):  # an earlier turn of a recursion
                    return others
        for known, equation in _around(self._mentions.get(term, []), entry) if isinstance(term, Sym) else ():
            if is_known(known, entry) and _ties(equation, term):
                return list(equation.sides)
        return []

    def may_be_real(self, unit: Sym) -> bool:
        """An italic i in an exponent may be a rate, if it is given a range or if nothing else speaks of waves."""
        letter = unit.name[1:-1]
        return letter in self.table.plain or (letter in ("i", "j") and "complex" not in self.topics)

    @cached_property
    def senses(self) -> dict[Place, str]:
        """For each sign that may state less than equality, the words or the mark that say so."""
        signs = ((relation, entry.loosened) for entry in self.entries for relation in entry.chain.relations)
        found = ((sign.place, _INEXACT.search(words) or _SENSE.fullmatch(sign.note)) for sign, words in signs)
        return {place: said[0] for place, said in found if said}

    def described(self, entry: Entry) -> dict[Sym, Use]:
        """The symbols that the text calls idempotent, binary or the like, or gives as the reason for this entry."""
        terms = ((self.term(text), Use(place, text)) for text, place in (self._described | entry.described).items())
        return {free_symbols(term)[0]: use for term, use in terms if isinstance(term, Sym | Index | Apply)}

    def is_mentioned(self, entry: Entry, symbol: Sym, anywhere: bool) -> bool:
        """Whether another equation has the symbol in it."""
        nearby = _around(self._mentions.get(symbol, []), entry)
        return len(nearby) >= _NEAREST or any(is_known(e, entry) or (anywhere and e is not entry) for e, _ in nearby)

    def recent(self, entry: Entry, count: int) -> list[Equation]:
        """The equations that the text cites, and the nearest ones that are still in force."""
        nearby = [equation for _, equation in _around(self._equations, entry)]
        found, defined = [], set()
        for equation in nearby:
            if is_known(equation.entry, entry) and equation.sides[0] not in defined:
                found.append(equation)
                defined |= {equation.sides[0]} if is_name(equation.sides[0]) else set()
        known = [equation for equation in self.cited(entry) if is_known(equation.entry, entry)]
        return list(dict.fromkeys([*found[:count], *known[:_NEAREST]]))

    def cited(self, entry: Entry) -> list[Equation]:
        return [equation for label in entry.cites for equation in self._labelled.get(label, ())]

    def is_taken(self, entry: Entry, symbol: Sym) -> bool:
        """Whether an earlier equation has it as a variable, so that the entry does not introduce it."""
        earlier = _before(self._mentions.get(symbol, []), entry)
        return any(is_known(e, entry) and e.number < entry.start and q.sides[0] != symbol for e, q in earlier)

    def is_plain(self, entry: Entry) -> bool:
        """Whether all that is said with it is recognised, and each condition is one of its `limits`."""
        own = [chain for chain in entry.limits if chain.sides[0] != entry.chain.sides[0]]  # and not its next piece
        beside = [chain for chain in entry.chain.conditions if chain.relations[0].latex != r"\sim"]
        is_read = all(self.hypotheses(chain) or self.term(chain.latex) == TRUE for chain in (*own, *beside))
        is_read &= not any(_is_definition(h.formula) for chain in own for h in self.hypotheses(chain))
        return is_read and entry.clause.plain and all(map(is_plain, entry.chain.remarks))

    def equation(self, number: int) -> Equation | None:
        """The displayed equation that the entry with this number opens with."""
        return self._displayed.get(number)

    def _parameters(self, equation: Equation, n: int, m: int) -> tuple[Sym, ...]:
        """`f(x) = x^2` holds for every x; `f(x) = 0`, or `f(x) = u^2` where u = 2x, does not."""
        old, new = equation.sides[n], equation.sides[m]
        beside = (h.formula for chain in equation.entry.chain.conditions for h in self.hypotheses(chain))
        fixed = {
            s for formula in beside if isinstance(old, Apply) and _is_definition(formula) for s in free_symbols(formula)
        }
        plain = [part for part in arguments(old) if isinstance(part, Sym)]
        general = n == 0 and head(old) not in free_symbols(new) and any(part in free_symbols(new) for part in plain)
        general &= not (isinstance(old, Apply) and _MOMENT.match(old.function.name))  # E[x | y] is about x and y
        return tuple(part for part in plain if general and part not in fixed)

    @cached_property
    def _equations(self) -> list[tuple[Entry, Equation]]:
        found = []
        for entry in self.entries:
            if not (entry.denied or entry.chain.hedged):
                found += [(entry, equation) for equation in self._runs(entry)]
                for condition in entry.chain.conditions if entry.display is not None else ():
                    within = Entry(condition, entry.number, None, entry.number, entry.number + 1)
                    found += [(within, equation) for equation in self._runs(within)]
        return found

    def _runs(self, entry: Entry) -> Iterator[Equation]:
        chain, run = entry.chain, list[tuple[Expr, str, Place]]()
        for side, relation in zip([*chain.sides, ""], [chain.relations[0], *chain.relations, None], strict=True):
            if relation is None or relation.op not in EQUALS:
                if len(run) > 1:
                    terms, texts, places = zip(*run, strict=True)
                    yield Equation(entry, terms, texts, places, self.limits(entry))
                run = []
            if relation and relation.op != "declares" and isinstance(term := self.term(side), Expr):
                if len(run) == 1 and self.is_update(entry, run[0][0], term):
                    run = []
                run.append((term, side, relation.place))

    def is_update(self, entry: Entry, name: Term, value: Term) -> bool:
        """`v = av + g` changes v, as a program does, unless the text or a neighbouring row shows it being solved."""
        is_written = entry.chain.sides[0] in entry.chain.sides[1]  # and no hidden argument of a function
        if not (is_written and isinstance(name, Sym | Index | Apply) and name in walk(value)):
            return False
        if entry.chain.relations[0].op == ":=" or (isinstance(value, Add) and name in value.terms):
            return True
        near = self.entries[max(entry.number - 1, 0) : entry.number + 2] if entry.display is not None else ()
        rows = (self.hypotheses(row.chain) for row in near if row is not entry and row.display == entry.display)
        is_row = any(set(free_symbols(h.formula)) == set(free_symbols(value)) for row in rows for h in row)
        return not (is_row or entry.balances)

    @cached_property
    def _displayed(self) -> dict[int, Equation]:
        return {entry.number: equation for entry, equation in reversed(self._equations) if entry.display is not None}

    @cached_property
    def _sides(self) -> dict[Term, list[tuple[Entry, tuple[Equation, int]]]]:
        index = defaultdict(list)
        for entry, equation in self._equations:
            for n, side in enumerate(equation.sides):
                if free_symbols(side):
                    index[head(side)].append((entry, (equation, n)))
        return index

    @cached_property
    def _mentions(self) -> dict[Sym, list[tuple[Entry, Equation]]]:
        index = defaultdict(list)
        for pair in self._equations:
            for symbol in {symbol for side in pair[1].sides for symbol in free_symbols(side)}:
                index[symbol].append(pair)
        return index

    @cached_property
    def _labelled(self) -> dict[str, list[Equation]]:
        labels = {e.display: e.chain.labels for e in self.entries if e.chain.labels and e.display is not None}
        index = defaultdict(list)
        for entry, equation in self._equations:
            for label in entry.chain.labels or labels.get(cast(int, entry.display), []):
                index[label].append(equation)
        return index

    @cached_property
    def _ordered(self) -> dict[Sym, list[tuple[Entry, Hypothesis]]]:
        return _by_symbol((e, h) for e in self.entries if e.ordered for h in self.hypotheses(e.chain))

    @cached_property
    def _ranges(self) -> dict[Sym, list[tuple[Entry, Hypothesis]]]:
        found = []
        for entry in self.entries:
            for chain in (entry.chain, *entry.chain.conditions):
                is_range = all(relation.op not in (*EQUALS, "approx") for relation in chain.relations)
                is_range |= chain.sides[0] == rf"{chain.sides[-1]}^\top"
                if is_range and not (entry.ordered or entry.denied or entry.chain.hedged):
                    found += [(entry, h) for h in self.hypotheses(chain, entry.number) if _is_simple(h.formula)]
        return _by_symbol(found)


def _ties(equation: Equation, symbol: Term) -> bool:
    """As `r^2 = x^2 + y^2` does r, and `x^2 + y^2 = 1` does y. With the same symbols twice, it may be an identity."""
    left, right = (set(free_symbols(side)) for side in (equation.sides[0], equation.sides[-1]))
    if is_name(first := equation.sides[0]):
        return left == {symbol} and isinstance(first, Pow | Call)
    if equation.sides[-1] == symbol:
        return True
    is_algebra = not any(isinstance(node, Bind) for side in equation.sides for node in walk(side))
    return len(left | right) == 2 and left != right and is_algebra


def _is_definition(formula: Formula) -> bool:
    return isinstance(formula, Rel) and formula.op == "==" and all(map(free_symbols, formula.children()))


def _is_simple(formula: Formula) -> bool:
    """A range of one symbol, or its symmetry. Wider conditions usually belong to one case of several."""
    is_value = isinstance(formula, Rel) and formula.op == "==" and not is_matrix(formula.right)
    return len(free_symbols(formula)) == 1 and sum(1 for _ in walk(formula)) <= 8 and not is_value


def _by_symbol(pairs: Iterable[tuple[Entry, Hypothesis]]) -> dict[Sym, list[tuple[Entry, Hypothesis]]]:
    index = defaultdict(list)
    for pair in pairs:
        for symbol in free_symbols(pair[1].formula):
            index[symbol].append(pair)
    return index


def is_known(known: Entry, at: Entry) -> bool:
    return known is not at and known.start <= at.number < known.end


def _before(pairs: list[tuple[Entry, V]], entry: Entry, count: int = _NEAREST) -> list[tuple[Entry, V]]:
    middle = bisect_left(pairs, entry.number, key=lambda pair: pair[0].number)
    return pairs[max(middle - count, 0) : middle][::-1]


def _around(pairs: list[tuple[Entry, V]], entry: Entry) -> list[tuple[Entry, V]]:
    """The latest first; before those, what a "where" after the display adds; last, what else comes later."""
    middle = bisect_left(pairs, entry.number, key=lambda pair: pair[0].number)
    after = pairs[middle : middle + _NEAREST]
    near = [pair for pair in after if is_known(pair[0], entry)]
    return [*near, *_before(pairs, entry), *(pair for pair in after if not is_known(pair[0], entry))]
