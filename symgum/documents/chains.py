"""Divides a formula into chains of relations: joins continuation lines, and sets conditions and remarks aside."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symgum.documents.clauses import FORMULA, RANGE
from symgum.documents.marks import Break, Mark, Relation, is_space, marks
from symgum.documents.tokens import Token, source, tokenize

_OPERATOR = r"[-+*/−×·]|\\(?:cdot|times|pm|mp|div|otimes|odot|circ)\b"
_STARTS_OPEN = re.compile(rf"(?:\\(?:left|[bB]igg?l?)\s*\.|\\[,;:! ]|\s)*(?:{_OPERATOR})")
_ENDS_OPEN = re.compile(rf"(?<![_^])(?:{_OPERATOR})\s*(?:\\right\s*\.)?$")
_TRAILING = re.compile(r"(?:\\[,;:! ]|\\text\{[ .,;]*\}|\\(?:black)?square|\\Box|[~\s]|(?<!\\right)(?<!\.\.)\.|\\$)$")
_DOTS = re.compile(r"\\[lcv]?dots[bc]?|\.\.\.|…|⋯")
_LIST = re.compile(r"[-+\w ]+,")  # the values that an index takes
_LEADING = re.compile(r"^(?:\\[,;:! ]|[~\s])+")
_CONDITION_WORDS = re.compile(r"(?i)\b(if|for|with|where|when|whenever|given|since|because|as|provided|using)\b")


@dataclass
class Chain:
    """`sides` has one more entry than `relations`. A `continued` chain takes its first side from the last display.

    A chain is `implied` after an arrow, and `guessed` where two lines were joined with no operator between them.
    A `hedged` one is part of a larger sentence, such as one alternative of several.
    """

    sides: list[str]
    relations: list[Relation]
    conditions: list["Chain"] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # the words on its rows
    implied: bool = False
    guessed: bool = False
    hedged: bool = False
    continued: bool = False

    @property
    def latex(self) -> str:
        signs = [relation.latex for relation in self.relations]
        return " ".join(f"{side} {sign}" for side, sign in zip(self.sides, [*signs, ""], strict=True)).strip()


@dataclass
class _Fragment:
    """What stands between two breaks."""

    before: list[Break]
    sides: list[str]
    relations: list[Relation]
    column: int
    is_caption: bool = False  # it ends in a colon

    def follows(self, *kinds: str) -> bool:
        return any(mark.kind in kinds for mark in self.before)

    @property
    def is_range(self) -> bool:
        ops = {relation.op for relation in self.relations}
        return bool(ops) and ops <= {"<", "<=", ">", ">=", "!=", "declares"}

    @property
    def remark(self) -> str:
        """All the words before it, and itself as a clause would have it."""
        said = " ".join(mark.text for mark in self.before if mark.kind == "words")
        is_range = self.is_range or (self.relations and self.sides[1].isdigit())  # as in k = 1, ..., n
        return said and said + (RANGE if is_range else FORMULA)

    @property
    def words(self) -> str:
        """What is said on this row before it."""
        rows = [n for n, mark in enumerate(self.before) if mark.kind == "row"]
        return " ".join(mark.text for mark in self.before[rows[-1] if rows else 0 :] if mark.kind == "words")


def chains(tokens: Sequence[Token]) -> list[Chain]:
    found: list[Chain] = []
    row: list[Chain] = []  # the chains that the current row has started or continued
    columns: dict[int, Chain] = {}
    last: Chain | None = None
    fragments = list(_fragments(marks(tokens)))
    hedged = any(part.relations and (part.follows("logic") or re.search(r"\bor\b", part.words)) for part in fragments)
    for fragment in fragments:
        if last:
            (row[0] if row else last).labels += [mark.text for mark in fragment.before if mark.kind == "label"]
            (row[0] if row else last).remarks += [fragment.remark] if fragment.remark else []
        if fragment.follows("row"):
            main, row = row[0] if row else last, []
            last = last if last and not last.sides[-1] else main
        if fragment.sides == [""]:
            continue
        first = fragment.sides[0]
        if not first and last and not fragment.follows("arrow"):
            last = last if row and not fragment.follows("cell") else columns.get(fragment.column, last)
            _join(last, fragment)
        elif last and _continues(last, fragment):
            last.guessed |= not (_STARTS_OPEN.match(first) or _is_open(last) or fragment.follows("comma"))
            _join(last, fragment)
        elif row and (condition := _as_condition(fragment, row[-1])):
            row[-1].conditions.append(last := condition)
            continue
        elif row and not fragment.relations and not fragment.follows("arrow", "comma", "logic"):
            continue  # a remark
        else:
            last = Chain(fragment.sides, fragment.relations, implied=fragment.follows("arrow"), hedged=hedged)
            if not found:
                last.labels += [mark.text for mark in fragment.before if mark.kind == "label"]
            found.append(last)
        if any(last is chain for chain in found[-8:]) and not any(last is chain for chain in row):
            row.append(last)
            if fragment.relations and (len(row) == 1 or not fragment.follows("gap", "comma", "words")):
                columns[fragment.column] = last
            elif fragment.follows("arrow"):
                columns[fragment.column], row = last, [last]
    kept: list[Chain] = []
    for chain in found:
        if kept and len(chain.relations) == 1 and len(chain.sides[0]) < 10 and _LIST.match(chain.sides[1]):
            kept[-1].conditions.append(chain)
        elif chain.relations:
            kept.append(chain)
    for chain in kept:
        _skip_dots(chain)
        chain.conditions = [condition for condition in chain.conditions if condition.relations]
    return kept


def _skip_dots(chain: Chain) -> None:
    """`a = ... = b` is one step."""
    for n in reversed(range(1, len(chain.relations))):
        if _DOTS.fullmatch(chain.sides[n]) and chain.relations[n - 1].op == chain.relations[n].op:
            del chain.sides[n], chain.relations[n - 1]


def _is_open(chain: Chain) -> bool:
    return not chain.sides[-1] or bool(_ENDS_OPEN.search(chain.sides[-1][-30:]))


def _continues(chain: Chain, fragment: _Fragment) -> bool:
    """Whether the fragment's first side is more of the chain's last side."""
    if fragment.follows("arrow", "logic", "colon") or fragment.words or fragment.is_caption:
        return False
    if _is_open(chain):
        return True
    first, new_row = fragment.sides[0], fragment.follows("row")
    if fragment.follows("comma"):  # a list: `i = 1, \ldots, n` or `a, b > 0`
        return not new_row and not (fragment.relations and chain.relations) and not fragment.follows("gap", "cell")
    if _STARTS_OPEN.match(first):
        indented = new_row and fragment.before[-1].kind != "row"
        return not (fragment.relations and chain.relations) or indented or first[0] not in "-−"
    is_remark = re.match(
        r"\\(text|mbox|eqref|ref|because)|\(.*(\\text|ref\b|[<>=]|\\[lg]eq?\b|\\in\b)|\([^-+()]{1,12}\)$", first
    )
    return not fragment.relations and not is_remark and (bool(chain.relations) or not new_row)


def _join(chain: Chain, fragment: _Fragment) -> None:
    first, last = fragment.sides[0], chain.sides[-1]
    if (sign := _ENDS_OPEN.search(last[-30:])) and first.startswith(sign[0]) and fragment.follows("row"):
        chain.guessed |= sign[0] == "-"
        first = first[len(sign[0]) :].lstrip()  # some repeat the operator on the next line
    if not last and chain.relations and fragment.relations and not first:
        chain.relations.pop()  # and some the relation
        chain.sides.pop()
    else:
        chain.sides[-1] = f"{last}{',' * bool(first and last and fragment.follows('comma'))} {first}".strip()
    chain.sides += fragment.sides[1:]
    chain.relations += fragment.relations


def _as_condition(fragment: _Fragment, main: Chain) -> Chain | None:
    if fragment.follows("arrow", "logic") or not main.relations:
        return None
    if not fragment.relations and (inner := re.fullmatch(r"\((.*)\)", fragment.sides[0])):
        return next(iter(chains(tokenize(inner[1], main.relations[-1].place))), None)
    is_short = sum(map(len, fragment.sides)) < 40 and any(relation.op == "==" for relation in main.relations)
    if _CONDITION_WORDS.search(fragment.words) or (fragment.is_range and (is_short or main.conditions)):
        return Chain(fragment.sides, fragment.relations)
    if main.conditions and fragment.relations and not fragment.follows("cell"):
        return Chain(fragment.sides, fragment.relations)
    return None


def _fragments(found: Sequence[Mark]) -> Iterator[_Fragment]:
    before: list[Break] = []
    sides: list[list[Token]] = [[]]
    relations: list[Relation] = []
    cells = column = 0
    for n, mark in enumerate(found):
        if isinstance(mark, Token):
            if relations or sides[0] or not is_space(mark):
                column = column if relations or sides[0] else cells // 2
                sides[-1].append(mark)
        elif isinstance(mark, Relation):
            column = column if relations or sides[0] else cells // 2
            relations.append(mark)
            sides.append([])
        elif mark.kind == "label":
            before.append(mark)
        elif mark.kind == "cell" and _touches_relation(found, n) and (relations or sides[0]):
            cells += 1
        else:
            if relations or sides[0]:
                labels = [mark for mark in before if mark.kind == "label"]
                is_caption = mark.kind == "colon" and not relations
                yield _Fragment(before, [_tidied(source(side)) for side in sides], relations, column, is_caption)
                before, sides, relations = labels, [[]], []
            before.append(mark)
            cells = 0 if mark.kind == "row" else cells + (mark.kind == "cell")
    yield _Fragment(before, [_tidied(source(side)) for side in sides], relations, column)


def _touches_relation(found: Sequence[Mark], n: int) -> bool:
    neighbours = (found[max(n - 4, 0) : n][::-1], found[n + 1 : n + 5])
    return any(isinstance(next((m for m in near if not is_space(m)), None), Relation) for near in neighbours)


def _tidied(side: str) -> str:
    while found := _TRAILING.search(side, max(len(side) - 20, 0)):
        side = side[: found.start()]
    return _LEADING.sub("", side)
