"""The verdict on one step."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from symgum.documents import blame
from symgum.documents.complexes import judge, prove
from symgum.documents.context import EQUALS, Context, Hypothesis, Use, is_known, is_name
from symgum.documents.doubts import inexact, limits, mixed_densities
from symgum.documents.findings import Finding, inline
from symgum.documents.links import Link
from symgum.documents.outline import Entry
from symgum.documents.reach import within_reach
from symgum.documents.rivals import doubt
from symgum.documents.roles import is_reordering
from symgum.documents.screening import is_violated
from symgum.documents.search import Rewritten, agrees, has_free_side, identities, rewritings
from symgum.documents.tokens import BROKEN
from symgum.documents.varying import has_binder
from symgum.errors import InputError
from symgum.proof.equations import head
from symgum.proof.judging import Judgement
from symgum.proof.record import Verdict
from symgum.syntax.latex_reader import readings
from symgum.syntax.latex_symbols import can_refute, imaginary_units
from symgum.terms import (
    NEGATED,
    ONE,
    Apply,
    Expr,
    Formula,
    Index,
    Num,
    Rel,
    Relation,
    Sym,
    all_of,
    conjuncts,
    free_symbols,
    walk,
)

_SETTLED = (Verdict.PROVED, Verdict.REFUTED)


def decide(context: Context, entry: Entry, position: int, identities_only: bool) -> Finding:
    chain = entry.chain
    op, sides = chain.relations[position].op, chain.sides[position : position + 2]
    try:
        found = _claims(context, sides, op if op in NEGATED else "==")
    except InputError as error:
        return Finding(Verdict.UNREAD, error.message)
    findings: list[Finding] = []
    for claim, choices in found:
        link = Link(context, entry, position, claim)
        if findings and _is_ruled_out(claim, findings[0]):
            continue
        if op == ":=":
            return Finding(Verdict.ASSUMED, "its sign marks a definition or an imposed equation", claim)
        if op not in NEGATED:
            return _approximate(link, op)
        findings.append(_as_identity(link) if identities_only else _in_context(link))
        if findings[0].verdict not in _SETTLED:
            break
        if findings[-1].verdict is not findings[0].verdict:
            said = f"{findings[0].verdict} as usually read, but {findings[-1].verdict} if {' and '.join(choices)}"
            return Finding(Verdict.OPEN, f"it is {said}", found[0][0])
    return findings[0]


def _is_ruled_out(reading: Rel, usual: Finding) -> bool:
    """A letter is no factor in a step that follows from its definition as a function."""
    factors = set(free_symbols(reading)) - set(free_symbols(reading if usual.claim is None else usual.claim))
    return any(use.latex.startswith(f"{factor.name}(") for factor in factors for use in usual.uses)


def _claims(context: Context, sides: Sequence[str], op: Relation) -> list[tuple[Rel, tuple[str, ...]]]:
    for name, side in zip(("left", "right"), sides, strict=True):
        if not side or BROKEN in side:
            raise InputError(f"the {name} side " + ("uses a macro that cannot be expanded" if side else "is empty"))
    found = []
    for reading in readings(sides, context.table):
        left, right = reading.terms
        if not (isinstance(left, Expr) and isinstance(right, Expr)):
            raise InputError("a side is a statement, not a value")
        found.append((Rel(op, left, right), reading.choices))
    return found


def _finding(claim: Rel, judged: Judgement) -> Finding:
    if judged.verdict is Verdict.REFUTED and not can_refute(claim.left, claim.right):
        return Finding(Verdict.OPEN, "it depends on what its notation means", claim, residual=judged.residual)
    point = judged.counterexample if judged.verdict is Verdict.REFUTED else None
    cites = tuple(judged.fact.cites) if judged.fact else ()
    reason = _unstated(judged.hint) if claim.op == "==" and judged.hint is not None else judged.reason
    return Finding(judged.verdict, reason, claim, all_of(judged.given), cites, (), judged.residual, point)


def _unstated(hint: Formula) -> str:
    return f"it holds if {' and '.join(map(inline, conjuncts(hint)))}, which is not stated"


def _proof(link: Link, claim: Rel, hypotheses: Sequence[Hypothesis], uses: tuple[Use, ...] = ()) -> Finding:
    """The verdict on the claim, naming only the hypotheses that a proof needs."""
    needed = list(hypotheses)
    if needed and (fact := prove(claim)) and not (fact.given and link.stated):
        needed, judged = [], Judgement(Verdict.PROVED, fact, fact.given)
    else:
        judged = judge(claim, [hypothesis.formula for hypothesis in needed])
    if judged.fact is None:
        return replace(_finding(claim, judged), claim=link.claim)
    for spare in needed[:4] if len(needed) > 1 else ():
        fewer = [hypothesis for hypothesis in needed if hypothesis != spare]
        if fewer and (fact := prove(claim, [h.formula for h in fewer])) and fact.given == judged.given:
            needed, judged = fewer, Judgement(Verdict.PROVED, fact, fact.given)
    uses = tuple(dict.fromkeys([*uses, *(hypothesis.use for hypothesis in needed)]))
    return replace(_finding(claim, judged), claim=link.claim, uses=uses)


def _as_meant(link: Link, state: Rewritten, hypotheses: Sequence[Hypothesis]) -> Finding:
    claim, assumptions = state.claim, [hypothesis.formula for hypothesis in hypotheses]
    if claim.op != "==" and (has_free_side(claim, assumptions) or is_violated(claim, assumptions)):
        return Finding(Verdict.OPEN, claim=link.claim)
    found = _proof(link, claim, hypotheses, state.uses)
    if found.verdict not in (Verdict.PROVED, Verdict.NUMERIC):
        return found
    if (
        reason := inexact(link, state.uses)
        or mixed_densities(link, state, assumptions)
        or doubt(link, claim, assumptions)
    ):
        return Finding(Verdict.OPEN, reason, link.claim)
    if (needs := limits(link, replace(state, uses=found.uses), assumptions)) is None:
        line = next(use.place.line for use in found.uses if use.limits)
        return Finding(Verdict.OPEN, f"it uses line {line} outside the range that the text gives it", link.claim)
    found = replace(found, given=all_of(dict.fromkeys([*conjuncts(found.given), *needs]))) if needs else found
    return within_reach(link, state, found)


def _as_identity(link: Link) -> Finding:
    found = _proof(link, link.claim, link.stated)
    if found.verdict is not Verdict.REFUTED:
        return found
    if link.entry.chain.guessed:
        return Finding(Verdict.OPEN, "two of its lines are joined by no operator", link.claim)
    return blame.refuted(link, found, blame.identity_fix(link))


def _approximate(link: Link, op: str) -> Finding:
    if op == "approx" and not free_symbols(link.claim):
        found = _proof(link, link.claim, [])
        if found.verdict in (Verdict.PROVED, Verdict.NUMERIC):
            return found
    return Finding(Verdict.OPEN, "it states " + ("an approximation" if op == "approx" else "a proportion"), link.claim)


def _in_context(link: Link) -> Finding:
    claim, hypotheses = link.claim, link.stated + link.ranges
    direct = None
    if claim.op != "==" or _has_decimals(claim) or agrees(claim, link.assumptions):
        direct = _as_meant(link, Rewritten(claim), hypotheses)
        if direct.verdict in (Verdict.PROVED, Verdict.NUMERIC):
            return direct
    if link.entry.chain.hedged:
        return Finding(Verdict.ASSUMED, "one part of a compound statement", claim)
    if direct and direct.reason and link.entry.imposed and not link.in_chain and is_reordering(claim.left, claim.right):
        return _unproved(link)
    if direct and direct.reason and claim.op == "==" and free_symbols(claim):  # it needs signs, or a law we lack
        return replace(direct, verdict=Verdict.OPEN, counterexample=None, residual=None)
    found = _by_known_equations(link, hypotheses) if free_symbols(claim) else None
    return found or _by_its_head(link) or _by_its_proof(link) or blame.error(link) or _unproved(link)


def _has_decimals(claim: Rel) -> bool:
    return any(isinstance(node, Num) and node.places for node in walk(claim))


def _by_known_equations(link: Link, hypotheses: list[Hypothesis]) -> Finding | None:
    context, entry, claim = link.context, link.entry, link.claim
    if claim.op == "==":
        states = identities(context, entry, claim, link.assumptions)
    else:
        if premises := _premises(link):
            found = _as_meant(link, Rewritten(claim), hypotheses + premises)
            if found.verdict is Verdict.PROVED:
                return found
        states = rewritings(context, entry, claim)
    for state in islice(states, 2):
        fresh = [s for s in free_symbols(state.claim) if s not in free_symbols(claim)]
        found = _as_meant(link, state, hypotheses + context.ranges(entry, fresh))
        if found.verdict is Verdict.PROVED:
            return _special_case(link, state) or found
        if found.provided:
            return found
        if claim.op == "==" and found.reason:
            verdict = Verdict.OPEN if found.verdict is Verdict.REFUTED else found.verdict
            return Finding(verdict, found.reason, claim, uses=state.uses)
    return None


def _premises(link: Link) -> list[Hypothesis]:
    """What the display before an inequality states. Equations in sums and integrals serve better as rewritings."""
    context, before = link.context, link.context.entries[link.entry.number - 1]
    if not (link.opens and link.entry.number) or before.display is None or not is_known(before, link.entry):
        return []

    def serves(formula: Formula) -> bool:
        is_equation = isinstance(formula, Rel) and formula.op == "=="
        return not (is_equation and (has_binder(formula) or context.is_update(before, *formula.children())))

    stated = (h for h in context.hypotheses(before.chain, before.number) if serves(h.formula) and not before.denied)
    kept = [replace(h, use=replace(h.use, limits=context.limits(before))) for h in stated]
    return kept if any(set(free_symbols(h.formula)) & set(free_symbols(link.claim)) for h in kept) else []


def _special_case(link: Link, state: Rewritten) -> Finding | None:
    """A calculation that keeps its symbols is meant for all their values, so one value must not hide its slip."""
    claim, kept = link.claim, set(free_symbols(link.claim.left))
    if link.opens or claim.op != "==" or kept != set(free_symbols(claim.right)):
        return None
    values = [Rel("==", rule.old, rule.new) for rule in state.rules if rule.old in kept and not free_symbols(rule.new)]
    if values:
        reason = f"it holds for {inline(values[0])}, but not in general"
    elif state.rules and agrees(Rel("==", state.claim.left + 1, ONE), link.assumptions):
        reason = "it holds only because both sides are zero"
    else:
        return None
    return Finding(Verdict.OPEN, reason, claim, uses=state.uses, fix=blame.identity_fix(link))


def _by_its_head(link: Link) -> Finding | None:
    """In `y = f(x) = 2x`, the second link follows from the first if y = 2x is known."""
    chain = link.entry.chain
    if not link.position or any(relation.op not in EQUALS for relation in chain.relations[: link.position + 1]):
        return None
    first = link.context.term(chain.sides[0])
    if not isinstance(first, Expr) or not is_name(first) or _has_decimals(link.claim):
        return None
    if (opening := link.context.equation(link.entry.number)) and opening.sides[0] != first:
        return None  # the chain is an update
    if not is_name(link.claim.left) and not set(free_symbols(link.claim.left)) ^ set(free_symbols(link.claim.right)):
        return None  # it should be an identity, and a known result must not hide a slip on the way to it
    whole = replace(link, claim=Rel("==", first, link.claim.right))
    found = _by_known_equations(whole, whole.stated + whole.ranges)
    if found is None or not (found.verdict is Verdict.PROVED or found.provided):
        return None
    place, text = chain.relations[link.position - 1].place, f"{chain.sides[0]} = {chain.sides[link.position]}"
    earlier = Use(place, text, formula=Rel("==", first, link.claim.left))
    return replace(found, claim=link.claim, uses=(earlier, *found.uses))


def _by_its_proof(link: Link) -> Finding | None:
    """A theorem's conclusion is compared with what its proof arrives at."""
    if link.entry.proved_by is None or link.claim.op != "==" or not free_symbols(link.claim):
        return None
    last = link.context.entries[link.entry.proved_by]
    later = replace(link, entry=replace(link.entry, number=last.number, clause=last.clause))
    found = _by_known_equations(later, link.stated)
    return found if found and found.verdict is Verdict.PROVED else None


def _unproved(link: Link) -> Finding:
    """What a relation that does not follow is there for."""
    claim, entry = link.claim, link.entry
    before = link.context.equation(entry.number - 1)
    is_row = before and before.entry.display == entry.display and (entry.chain.implied or not is_name(before.sides[0]))
    above = before.sides if before and is_row else ()
    if entry.goal:
        return Finding(Verdict.ASSUMED, "the statement that a proof is about", claim)
    if link.opens and claim.op == "==" and above and _shares_symbols(link, above):
        return Finding(Verdict.OPEN, "it is not seen to follow from the row before", claim)
    if link.opens and claim.op == "==" and (is_name(claim.left) or (is_name(claim.right) and not link.in_chain)):
        return Finding(Verdict.ASSUMED, "a definition, or a result taken as known", claim)
    if not link.in_chain:
        return Finding(Verdict.ASSUMED, "a hypothesis, or an equation to solve", claim)
    if all(relation.op != "==" for relation in entry.chain.relations) and any(map(is_name, (claim.left, claim.right))):
        return Finding(Verdict.ASSUMED, "a range", claim)
    apart = set(free_symbols(claim.left)) ^ set(free_symbols(claim.right))
    named = (
        part
        for part in walk(claim)
        if isinstance(part, Sym | Index | Apply) and head(part) in apart - set(imaginary_units(claim))
    )
    about = ", ".join(list(dict.fromkeys(text for text in map(inline, named) if not {"#", "?"} & set(text)))[:5])
    return Finding(Verdict.OPEN, "it needs a fact that was not found" + f", about {about}" * bool(about), claim)


def _shares_symbols(link: Link, sides: Sequence[Expr]) -> bool:
    return set(free_symbols(link.claim)) <= {symbol for side in sides for symbol in free_symbols(side)}
