"""What authors leave unsaid, or say only in words, that would make a step right although it is no identity."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symgum.documents.complexes import as_real, judge, prove
from symgum.documents.findings import Finding, Fix, inline
from symgum.documents.links import Link
from symgum.documents.rivals import rebased, rivals
from symgum.documents.search import agrees, holds
from symgum.proof.record import Verdict
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_symbols import IMAGINARY, can_refute, imaginary_units
from symgum.syntax.reading.randomness import COEFFICIENTS
from symgum.terms import (
    ONE,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Eq,
    Expr,
    Formula,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    expr,
    free_symbols,
    substitute,
    walk,
)

_WAVES = ("sin", "cos", "tan")
_ANGLE = re.compile(r"(\\Delta ?)?\\(theta|vartheta|phi|varphi|psi|alpha|arg|angle)(?![a-z])")
_RANGES: dict[str, Callable[[Sym], list[Formula]]] = {
    "{} > 0": lambda s: [s > 0],
    "0 < {} < 1": lambda s: [s > 0, s < 1],
    "{} > 1": lambda s: [s > 1],
    "{} < 0": lambda s: [s < 0],
}


def unstated(link: Link, fact: str) -> Finding:
    return Finding(Verdict.OPEN, f"it seems to hold if {fact}, which is not stated", link.claim)


def other_meaning(link: Link, fix: Fix | None) -> Finding | None:
    """The text, or a convention of some field, may give the step another meaning than it was read with."""
    if link.entry.loosened:
        return Finding(Verdict.OPEN, f'it is no identity, but the text says "{link.entry.loosened}"', link.claim)
    for fact, claim in _customs(link):
        if _is_right(claim, link):
            return unstated(link, fact)
    if said := _whole_turns(link) or _wraps_around(link):
        return unstated(link, said)
    # A slip is one under another meaning too only if that has no unknown part, and the same fix mends it.
    for rival in (rival for rival in rivals(link, link.claim) if rival.excuses):
        mended = fix.mended(link.claim) if fix and can_refute(*rival.change(link.claim).children()) else None
        if mended is None or rival.change(mended) == mended or not prove(rival.change(mended), link.assumptions):
            return Finding(Verdict.OPEN, f"it fails as read, but may hold if {rival.meaning}", link.claim)
    return None


def _is_right(claim: Rel, link: Link) -> bool:
    if claim.op == "==" and free_symbols(claim):
        return holds(claim, link.assumptions)
    return judge(claim, link.assumptions).verdict in (Verdict.PROVED, Verdict.NUMERIC)


def _customs(link: Link) -> Iterator[tuple[str, Rel]]:
    """Conventions that need no mention in the text, each with the claim as it would then read."""
    claim, nodes, symbols = link.claim, list(walk(link.claim)), free_symbols(link.claim)
    for base in (2, 10) if "log" in link.text else ():
        yield rf"$\log$ has base {base}", rebased(claim, base)
    grouped = [node for node in nodes if isinstance(node, Num) and node.places == 3 and 1 <= node.value < 1000]
    if thousands := {number: expr(number.value * 1000) for number in grouped}:  # as much of Europe writes them
        yield inline(Eq(grouped[0], thousands[grouped[0]])), substitute(claim, thousands)
    is_angle = "angle" in link.context.topics or r"\circ" in link.text or _ANGLE.match(link.entry.chain.sides[0])
    turn = 2 * Const("pi") if Const("pi") in nodes else expr(360)
    for count in (1, -1, 2, -2, 3, -3) if is_angle and claim.op == "==" else ():
        yield "angles that differ by whole turns are equal", Eq(claim.left, claim.right + count * turn)
    for unit in (symbol for symbol in symbols if symbol.name in IMAGINARY):
        yield f"${unit.name}$ is the imaginary unit", substitute(claim, {unit: IMAGINARY[unit.name]})
    # The letters a to c are taken as random only for want of anything else that is.
    if fixed := {s: replace(s, kind=Kind.REAL) for s in symbols if s.kind is Kind.RANDOM and s.name in COEFFICIENTS}:
        yield " and ".join(f"{inline(symbol)} is a constant" for symbol in fixed), substitute(claim, fixed)


def _whole_turns(link: Link) -> str | None:
    if (real := as_real(link.claim)) is None:
        return None
    angles = [node for node in walk(real) if isinstance(node, Call) and node.name in _WAVES]
    counts = dict.fromkeys(s for a in angles if Const("pi") in walk(a) for s in free_symbols(a) if s.name in "klmntMN")
    trials = ({symbol: expr(first + 3 * n) for n, symbol in enumerate(counts)} for first in (4, 7))
    if counts and all(agrees(substitute(link.claim, values), []) for values in trials):
        return " and ".join(f"{inline(symbol)} is whole" for symbol in counts)
    return None


def _wraps_around(link: Link) -> str | None:
    """Words that are not recognised may speak of a clock: 9 + 5 is 2 on one with room for all three numbers."""
    claim, clause = link.claim, link.entry.clause
    leaves = [node for node in walk(claim) if not isinstance(node, Rel | Add | Mul | Neg | Pow)]
    numbers = [node.value for node in leaves if isinstance(node, Num) and not node.places]
    if (clause.plain and clause.free) or len(numbers) < len(leaves) or not isinstance(claim.right, Num):
        return None
    has_room = claim.op == "==" and prove(abs(claim.left - claim.right) >= expr(max(numbers)))
    return "its numbers wrap around" if has_room else None


def is_rough_value(claim: Rel) -> bool:
    """An angle may be in degrees, a share in per cent, and a number cut short: 100/6 as 17, or 2/3 as 0.66."""
    if any(isinstance(node, Call) and node.name in _WAVES for node in walk(claim)) and Const("pi") not in walk(claim):
        return True
    if claim.op != "==":
        return False
    match claim.right:
        case Div(Num() as share, Num(100)):
            return judge(Eq(claim.left, share)).verdict in (Verdict.PROVED, Verdict.NUMERIC)
        case Num(value, places) if value:
            zeros = 0 if places else len(str(value)) - len(str(value).rstrip("0"))
            unit = expr(10**zeros) / 10**places
            may_split = any(isinstance(n, Div | Call | Const | Bind) or getattr(n, "places", 0) for n in walk(claim))
            return may_split and judge(abs(claim.left - claim.right) < unit).verdict is Verdict.PROVED
    return False


def said_in_words(link: Link, fix: Fix) -> Finding | None:
    """For a projection or a binary variable, changing an exponent or a factor may be a law and not a slip."""
    described = link.context.described(link.entry)
    changed = free_symbols(fix.old) + free_symbols(fix.new) if fix.kind not in ("a sign", "a number") else ()
    for use in (described[symbol] for symbol in changed if symbol in described):
        return Finding(Verdict.OPEN, f"it may rest on what line {use.place.line} says of ${use.latex}$", link.claim)
    return next((unstated(link, fact) for fact in _twins(fix)), None)


def _twins(fix: Fix) -> Iterator[str]:
    """Mirrored entries of a matrix are often equal, and the members of a random sequence often alike."""
    old, new = inline(fix.old), inline(fix.new)
    if fix.kind == "a symbol" and sorted(old) == sorted(new):
        yield inline(Eq(fix.old, fix.new))
    match fix.old, fix.new:
        case Index(Sym(kind=Kind.RANDOM) as first), Index(second) if first == second:
            yield f"{old} and {new} have one distribution"


def customary_fact(link: Link) -> str | None:
    """Authors say in words that a bar is a mean, or that a matrix is symmetric."""
    claim, symbols = link.claim, free_symbols(link.claim)
    facts: dict[Term, Expr] = {}
    for total in (node for node in walk(claim) if isinstance(node, Bind) and node.op == "sum"):
        count = total.args[1] if total.args[0] == ONE else total.args[1] - total.args[0] + 1
        for member in (node for node in walk(total.body) if isinstance(node, Index | Apply)):
            stem = re.sub(r"[_^]\{\(?#1\)?\}", "", free_symbols(member)[0].name)
            for mean in (s for s in symbols if s.name in (rf"\bar{{{stem}}}", rf"\overline{{{stem}}}")):
                facts.setdefault(mean, replace(total, body=member) / count)
    if not facts:
        turned = [symbol for symbol in symbols if symbol.shape and 1 not in symbol.shape and symbol.T in walk(claim)]
        facts = {matrix.T: matrix for matrix in turned}
    if facts and agrees(substitute(claim, facts), link.assumptions):
        return " and ".join(inline(Eq(*fact)) for fact in facts.items())
    return None


def sign_condition(link: Link) -> str | None:
    bounded = {symbol for formula in link.assumptions for symbol in free_symbols(formula)}
    free = [s for s in free_symbols(link.claim) if s.kind in (Kind.REAL, Kind.RANDOM) and not s.shape]
    free = [s for s in free if s not in bounded and "#" not in s.name and not imaginary_units(s)]
    for words, bounds in _RANGES.items() if free else ():

        def suffice(symbols: Sequence[Sym], bounds: Callable[[Sym], list[Formula]] = bounds) -> bool:
            extra = [bound for symbol in symbols for bound in bounds(symbol)]
            return holds(link.claim, [*link.assumptions, *extra])

        if suffice(free):
            needed = [s for s in free if not suffice([other for other in free if other != s])] or free
            return f"${words.format(', '.join(map(latex, needed)))}$"
    return None
