"""Relations, membership, connectives and quantifiers."""

import re
from contextlib import ExitStack
from itertools import pairwise
from typing import Any

from symgum.syntax.precedence import joined
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.arithmetic import Arithmetic
from symgum.syntax.reading.atoms import FENCE, LETTER, NUMBER, SIGN, WORD, Atom, Row, fail, has, source, split
from symgum.syntax.reading.context import END
from symgum.syntax.reading.stand_ins import Template
from symgum.syntax.reading.sums import is_run
from symgum.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    And,
    Const,
    Draw,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Named,
    Neg,
    Not,
    Or,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    is_matrix,
)

_LOGIC = known.COMPARISONS | known.CONNECTIVES
_TRUTHS = {"true": TRUE, "false": FALSE}
_QUANTIFIERS = (r"\forall", r"\exists")
_INFINITIES = (Const("inf"), Neg(Const("inf")))
NUMBER_SETS = {r"\mathbb{R}": Kind.REAL, r"\mathbb{Z}": Kind.INTEGER, r"\mathbb{N}": Kind.NATURAL}
_FROM_ZERO = {"+": ">", ">0": ">", "++": ">", "*": "!=", r"\geq 0": ">=", "+0": ">=", "-": "<", "<0": "<"}


def is_condition(row: Row) -> bool:
    if len(row) == 1 and row[0].text == "(" and not row[0].scripted:
        return is_condition(row[0].parts[0])
    return has(row, _LOGIC) or any(atom.text in (*_TRUTHS, "is defined") for atom in row[-1:])


class Conditions(Arithmetic):
    def term(self, row: Row) -> Term:
        if not is_condition(row):
            return self.value(row, END)
        sides, signs = split(row, _LOGIC)
        if [sign.sign for sign in signs] == [r"\sim"] and (draw := self.draw(*sides)):
            return draw
        return self.formula(row, END)

    def draw(self, target: Row, law: Row) -> Draw | None:
        if len(law) != 2 or law[0].text != r"\mathcal{N}" or law[1].text != "(" or law[0].scripted or law[1].scripted:
            return None
        match [self.attempt(row) for row in (target, *split(law[1].parts[0], ",")[0])]:
            case [Index() as drawn, Expr() as mean, Expr() as variance] if not is_matrix(drawn):
                return Draw(drawn, mean, variance)
        return None

    def formula(self, row: Row, owner: Atom) -> Formula:
        if not row:
            fail("a condition is missing", owner.start)
        self.depth += 1
        try:
            self.check_depth(self.depth, row[0])
            return self.quantified(row) if row[0].sign in _QUANTIFIERS else self.connected(row)
        finally:
            self.depth -= 1

    def connected(self, row: Row) -> Formula:
        row = _with_scope_bracketed(row)
        sides, arrows = split(row, (r"\implies", r"\iff"))
        if arrows:
            parts = [self.formula(side, arrows[0]) for side in sides]
            links = zip(arrows, pairwise(parts), strict=True)
            return joined(And, [(Iff if arrow.sign == r"\iff" else Implies)(*pair) for arrow, pair in links])
        sides, signs = split(row, (r"\lor",))
        if signs:
            return Or(tuple(self.formula(_without_comma(side), signs[0]) for side in sides))
        trailing = next((n for n, atom in enumerate(row) if atom.sign == r"\forall"), 0)
        if trailing:
            return self.quantified([*row[trailing:], row[trailing].renamed(SIGN, ":"), *_without_comma(row[:trailing])])
        sides, signs = split(row, (r"\land", ";"))
        if not all(sides):
            fail("a condition is missing", signs[0].start)
        return joined(And, [part for side in sides for part in self.conjuncts(_without_comma(side) or side)])

    def conjuncts(self, row: Row) -> list[Formula]:
        """`a, b > 0` says it of both; `a > 0, b > 0` is two conditions; `i = 1, ..., n` is one."""
        pieces, commas = split(row, ",")
        pieces = [piece for n, piece in enumerate(pieces) if piece or not 0 < n < len(commas)]
        found: list[Formula] = []
        subjects: list[Row] = []
        position = 0
        while position < len(pieces):
            piece, end = pieces[position], position + 1
            while end < len(pieces) and not is_condition(pieces[end]):
                end += 1
            if not is_condition(piece):
                subjects.append(piece)
                position += 1
                continue
            listed = pieces[position + 1 : end]
            if listed and (end == len(pieces) or has(listed[0] if len(listed) == 1 else listed[-2], (r"\ldots",))):
                found += self.listing(piece, listed, commas[0])
                position = end
            else:
                found += self.links(piece, subjects)
                subjects, position = [], position + 1
        if subjects:
            fail("expected a condition, found a value", (subjects[-1] or row)[0].start)
        if len(pieces) == 2 and (shared := self.shared_bounds(*pieces)):
            return found + shared
        return found

    def shared_bounds(self, first: Row, second: Row) -> list[Formula]:
        """`0 < a, b < 1` usually bounds both."""
        if len(first) != 3 or len(second) != 3 or first[0].form is not NUMBER or second[0].form is not LETTER:
            return []
        if not {first[1].sign, second[1].sign} <= {"<", r"\leq"} or self.table.declared is not None:
            return []
        if self.instead(f"${source(first)}$ and ${source(second)}$ are separate conditions"):
            return []
        return self.links([*first[:2], second[0]], []) + self.links([first[2], *second[1:]], [])

    def listing(self, piece: Row, listed: list[Row], comma: Atom) -> list[Formula]:
        sides, signs = split(piece, _LOGIC)
        if [sign.sign for sign in signs] != ["="]:
            fail("a list of values after a condition is not read", comma.start)
        return self.among(self.value(sides[0], signs[0]), [sides[1], *listed], comma)

    def among(self, value: Expr, listed: list[Row], owner: Atom) -> list[Formula]:
        endless = source(listed[-1]) == r"\ldots"
        if is_run([*listed, listed[0]] if endless else listed):
            bounds = [Rel("<=", self.value(listed[0], owner), value)]
            bounds += [] if endless else [Rel("<=", value, self.value(listed[-1], owner))]
            return [*bounds, Pred("integer", (value,))]
        return [joined(Or, [Rel("==", value, self.value(piece, owner)) for piece in listed])]

    def links(self, row: Row, subjects: list[Row]) -> list[Formula]:
        """One piece between commas. `subjects` share its first relation."""
        first = row[0]
        has_number = any(source(subject).isdigit() for subject in subjects)  # the 2 of `x = 1, 2, y > 0`
        if subjects and (has_number or first.sign in known.CONNECTIVES or not has(row, known.COMPARISONS)):
            fail("expected a condition, found a value", first.start)
        if first.sign == r"\lnot":
            return [Not(self.formula(row[1:], first))]
        if len(row) == 1 and first.form is FENCE:
            return [self.formula(first.parts[0], first)]
        if not has(row, _LOGIC):
            return [_TRUTHS[first.text] if len(row) == 1 and first.text in _TRUTHS else self.defined(row)]
        sides, signs = split(row, known.COMPARISONS)
        if not signs:
            self.unexpected(next(atom for atom in row if atom.sign in _LOGIC))
        found = [self.related(subject, signs[0], sides[1]) for subject in subjects if source(subject) != r"\ldots"]
        found += [self.related(left, sign, right) for sign, (left, right) in zip(signs, pairwise(sides), strict=True)]
        return [part for parts in found for part in parts]

    def defined(self, row: Row) -> Formula:
        if row[-1].text != "is defined":
            fail("expected a condition, found a value", row[0].start)
        return Pred("defined", (self.value(row[:-1], row[-1]),))

    def related(self, left: Row, sign: Atom, right: Row) -> list[Formula]:
        if sign.sign in known.RELATIONS and not sign.scripted:
            return [Rel(known.RELATIONS[sign.sign], self.value(left, sign), self.value(right, sign))]
        if not left or not right:
            fail(f"a value is missing at {sign.text}", sign.start)
        if sign.sign == r"\notin":
            return [Not(joined(And, self.related(left, sign.renamed(sign.form, r"\in"), right)))]
        if sign.sign == r"\in" and (found := self.member(left, right)):
            return found
        if sign.sign not in (r"\in", r"\sim", r"\succeq", r"\succ", r"\preceq", r"\prec", r"\perp"):
            fail(f"the relation {sign.text} has no exact meaning here", sign.start)
        # A statement with no rule is an opaque indicator that equals one.
        template = Template(self, sign)
        subject = template.fenced(left[0]) if len(left) == 1 and left[0].text == "(" else template.pieces(left)
        text = f"{subject} {template.letters([sign])} {template.letters(right)}"
        return [Named(text, tuple(template.args), Rel("==", template.term(f"[{text}]"), ONE))]

    def member(self, left: Row, right: Row) -> list[Formula] | None:
        atom = right[0]
        if len(right) > 1 or (len(left) == 1 and left[0].form is FENCE and has(left[0].parts[0], ",")):
            return None
        value = self.value(left, atom)
        if atom.form is FENCE and not atom.scripted and not has(atom.parts[0], known.SEPARATORS - {","}):
            listed = split(atom.parts[0], ",")[0]
            if atom.text == r"\{":
                return self.among(value, listed, atom)
            if atom.text in "([" and len(listed) == 2:
                low, high = (self.value(end, atom) for end in listed)
                bounds = [Rel("<" if atom.text == "(" else "<=", low, value)] * (low not in _INFINITIES)
                bounds += [Rel("<" if atom.closer == ")" else "<=", value, high)] * (high not in _INFINITIES)
                return [*bounds] or [TRUE]
        if (kind := NUMBER_SETS.get(atom.text)) is None:
            return None
        whole: list[Formula] = [] if kind is Kind.REAL else [Pred("integer", (value,))]
        mark = source([*atom.sup, *atom.sub])
        if mark == "0" and kind is Kind.NATURAL:
            mark = ""
        if mark in _FROM_ZERO:
            # Authors differ on whether R_+ holds zero, so it says the weaker thing.
            weak = kind is not Kind.NATURAL and source(atom.sub) in ("+", "-")
            relation: Any = _FROM_ZERO[mark] + "=" * weak
            return [
                *whole,
                Rel(relation, value, ZERO),
                *[Rel(">=", value, ZERO)] * (mark == "*" and kind is Kind.NATURAL),
            ]
        if mark:
            return [TRUE] if kind is Kind.REAL and not atom.sub and not atom.sup[0].sign else None
        return [*whole, *[Rel(">=", value, ZERO)] * (kind is Kind.NATURAL)] or [TRUE]

    def quantified(self, row: Row) -> Formula:
        """`\\forall a, b \\in \\mathbb{R}, n > 0 : body`. Without a colon, the first comma ends the variables."""
        head = row[0]
        cut = next((n for n, atom in enumerate(row) if atom.sign == ":" or atom.text in ("such that", "s.t.")), None)
        inner = next((n for n, atom in enumerate(row[1:cut], 1) if atom.sign in _QUANTIFIERS), None)
        if inner is not None:
            colon = Atom(head.form, ":", head.start)
            return self.quantified([*_without_comma(row[:inner]), colon, *row[inner:]])
        if cut is None:
            first = next((n for n, atom in enumerate(row[1:], 1) if atom.sign in _LOGIC), 0)
            commas = [n for n, atom in enumerate(row) if atom.sign == ","]
            cut = next((n for n in commas if n > first), commas[-1] if commas else None)
        if cut is None:
            fail("the quantifier's variables and its body are not set apart", head.start, "put a colon between them")
        variables: list[tuple[str, Sym]] = []
        waiting: list[Atom] = []
        guards: list[tuple[Row, list[Row]]] = []
        pieces = split(row[1:cut], ",")[0]
        for position, piece in enumerate(pieces):
            said = Kind(piece[0].text) if piece and piece[0].text in ("random", "function") else None
            piece = piece[1:] if said else piece
            if not piece or piece[0].form not in (LETTER, WORD):
                fail("expected a variable after the quantifier", head.start)
            waiting.append(piece[0])
            if len(piece) == 1 and position + 1 < len(pieces) and not said:
                continue
            ranged = len(piece) == 3 and piece[1].sign == r"\in" and piece[2].text in NUMBER_SETS
            kind = NUMBER_SETS[piece[2].text] if ranged else said
            variables += [(name := source([atom]), self.quantified_symbol(name, kind)) for atom in waiting]
            if len(piece) > 1 and not (ranged and (not piece[2].scripted or variables[-1][1].shape)):
                guards.append((piece, [[atom] for atom in waiting[:-1]]))
            waiting = []
        if len({re.sub(r"\^\{\d+\}", "", name) for name, _ in variables}) < len(variables):  # `\forall x, x^2 > 0, ...`
            fail("the quantifier's variables and its body are not set apart", head.start, "put a colon between them")
        with ExitStack() as stack:
            for name, variable in variables:
                stack.enter_context(self.binding(name, variable, counts=name in self.table.indices))
            conditions = [part for guard in guards for part in self.links(*guard)]
            body = self.formula(row[cut + 1 :], head)
        bound = tuple(variable for _, variable in variables)
        if head.sign == r"\exists":
            return Quant("exists", bound, joined(And, [*conditions, body]))
        return Quant("forall", bound, Implies(joined(And, conditions), body) if conditions else body)

    def quantified_symbol(self, name: str, kind: Kind | None) -> Sym:
        own = (self.table.declared or {}).get(name) or Sym(name, self.table.kinds.get(name, Kind.REAL))
        return Sym(own.name, kind or own.kind, own.shape or self.table.shapes.get(name, ()))


def _with_scope_bracketed(row: Row) -> Row:
    """A quantifier reaches to the end, past any connective. A `\\forall` after no connective follows its body."""
    for n, (before, atom) in enumerate(pairwise(row), 1):
        if atom.sign == r"\exists" or (atom.sign == r"\forall" and before.sign in known.CONNECTIVES):
            return [*row[:n], Atom(FENCE, "(", atom.start, (row[n:],), ")")]
    return row


def _without_comma(row: Row) -> Row:
    return row[:-1] if row and row[-1].sign == "," else row
