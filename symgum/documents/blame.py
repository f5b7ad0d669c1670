"""Decides whether a step that is no identity is an error. A counterexample alone is not enough."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

from symgum.documents.complexes import judge, looks_equal
from symgum.documents.context import Equation, is_name
from symgum.documents.doubts import limits
from symgum.documents.edits import Edit, edits
from symgum.documents.excuses import (
    customary_fact,
    is_rough_value,
    other_meaning,
    said_in_words,
    sign_condition,
    unstated,
)
from symgum.documents.findings import Finding, Fix
from symgum.documents.links import Link
from symgum.documents.reach import within_reach
from symgum.documents.screening import screen
from symgum.documents.search import agrees, consequences, effort, holds, identities, is_size, lonely, rewritings, size
from symgum.proof.equations import rewrite
from symgum.proof.record import Verdict
from symgum.syntax.latex_symbols import can_refute, imaginary_units, is_opaque
from symgum.terms import (
    MOMENTS,
    Add,
    Apply,
    Call,
    Eq,
    Expr,
    Formula,
    Kind,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    substitute,
    walk,
)

_ALL_RANKS = range(6)
_EDITS = 1500  # for each side
_EXACT_TRIALS = 160  # the effort spent on edits that floating point cannot screen


def find_fix(link: Link, identity: Callable[[Rel], Rel | None], ranks: range = _ALL_RANKS) -> Fix | None:
    """The likeliest single edit after which the claim's `identity` holds; best, one that mends a neighbour too."""
    claim, patience = link.claim, _EXACT_TRIALS
    found: list[tuple[tuple[bool, int, int], Fix]] = []
    strays = 0 if (unedited := identity(claim)) is None else len(lonely(unedited))
    for step, side in ((1, claim.right), (-1, claim.left)) if strays < 2 else ():
        for rank, edit in islice(edits(side, claim, ranks[3 * strays :]), _EDITS):
            if found and rank > found[0][0][1] and step < 0 and link.neighbour(-1) is None:
                break
            edited = identity((fix := _fix(edit, step)).mended(claim))
            if edited is None or (screened := screen(edited, link.assumptions)) is False:
                continue
            patience -= 0 if screened else effort(edited)
            if (screened or patience > 0) and holds(edited, link.assumptions):
                other = link.neighbour(step)
                agreed = other is not None and agrees(Eq(side, other), link.assumptions)
                mends = other is not None and not agreed and agrees(Eq(edit.side, other), link.assumptions)
                if mends:
                    return fix
                found.append(((agreed and step < 0, rank, -step), fix))
                break
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _fix(edit: Edit, step: int) -> Fix:
    return Fix("right" if step > 0 else "left", edit.kind, edit.old, edit.new, edit.side)


def identity_fix(link: Link) -> Fix | None:
    if link.claim.op != "==":
        return None
    return find_fix(link, lambda claim: claim)


def refuted(link: Link, counterexample: Finding, fix: Fix | None) -> Finding:
    after = link.neighbour(1)
    good = fix.term if fix and fix.side == "right" else link.claim.left
    spoils = after is not None and link.claim.op == "==" and _leads_to(link, good, after)
    return replace(counterexample, fix=fix, spoils_next=spoils)


def _leads_to(link: Link, side: Expr, after: Expr) -> bool:
    known = identities(link.context, link.entry, Eq(side, after), link.assumptions)
    return looks_equal(side, after, link.assumptions) or any(known)


def error(link: Link) -> Finding | None:
    """The step as refuted if the evidence is strong, as open if it only looks wrong, and otherwise None."""
    found = _error(link)
    return (found and found.counterexample is not None and other_meaning(link, found.fix)) or found


def _error(link: Link) -> Finding | None:
    claim, entry = link.claim, link.entry
    if entry.chain.guessed or entry.chain.hedged or entry.denied or not can_refute(claim.left, claim.right):
        return None
    if not free_symbols(claim):
        return _false_numbers(link)
    if claim.op != "==":
        return _false_inequality(link)
    if (link.opens and is_name(claim.left)) or is_name(claim.right):
        return _false_row(link)
    if fact := customary_fact(link):
        return unstated(link, fact)
    return (_false_link(link) if _same_quantities(link) else _false_substitution(link)) or _false_row(link)


def _counterexample(link: Link, known: Sequence[Formula] = ()) -> Finding | None:
    """Where it can, it also meets the definitions that tie the step's symbols to each other."""
    symbols, ties = set(free_symbols(link.claim)), list[Formula]()
    for symbol in free_symbols(link.claim):
        for rule, _ in islice(link.context.rules(link.entry, symbol, anywhere=False), 1):
            is_new = not any(symbol in free_symbols(tie) for tie in ties)
            if is_new and free_symbols(rule.new) and set(free_symbols(rule.new)) <= symbols - {symbol}:
                ties.append(Eq(symbol, rule.new))
    judged = judge(link.claim, [*link.assumptions, *known, *ties])
    if judged.verdict is Verdict.OPEN and ties:
        judged = judge(link.claim, [*link.assumptions, *known])
    if judged.verdict is not Verdict.REFUTED:
        return None
    return Finding(Verdict.REFUTED, claim=link.claim, residual=judged.residual, counterexample=judged.counterexample)


def _false_numbers(link: Link) -> Finding | None:
    """A bare `0 = 1` is how a proof by contradiction ends."""
    claim = link.claim
    is_bare = max(size(claim.left), size(claim.right)) <= 2
    found = None if is_bare or is_rough_value(claim) else _counterexample(link)
    return found and refuted(link, found, identity_fix(link))


def _false_inequality(link: Link) -> Finding | None:
    """In a calculation, an inequality is wrong if its strict opposite always holds."""
    claim = link.claim
    if link.opens or claim.op == "!=" or link.entry.imposed:
        return None
    opposite = Rel(">" if claim.op[0] == "<" else "<", claim.left, claim.right)
    if judge(opposite, [h.formula for h in link.stated]).verdict is not Verdict.PROVED:
        return None
    found = _counterexample(link)
    return found and replace(found, reason="the opposite inequality always holds")


def _quantities(term: Term) -> set[Term]:
    return {*free_symbols(term), *(node for node in walk(term) if isinstance(node, Apply) and not _binds(term, node))}


def _binds(term: Term, part: Term) -> bool:
    return not set(free_symbols(part)) <= set(free_symbols(term))


def _same_quantities(link: Link) -> bool:
    """A quantity on one side alone, unless it cancels there, means that something was substituted."""
    claim = link.claim
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        for extra in _quantities(side) - _quantities(other):
            if is_size(extra, claim) or (isinstance(extra, Sym) and ("?" in extra.name or imaginary_units(extra))):
                continue
            if not isinstance(extra, Sym) or extra.kind is not Kind.REAL:
                return False
            if not looks_equal(side, substitute(side, {extra: replace(extra, name="other")}), link.assumptions):
                return False
    return True


def _false_link(link: Link) -> Finding | None:
    claim = link.claim
    if not link.in_chain and (link.entry.imposed or _is_being_solved(link)):
        return None
    if (fix := identity_fix(link)) is None:
        found = _counterexample(link) if link.in_chain and not link.opens else None
        return found and replace(found, verdict=Verdict.OPEN, reason="it is no identity, but no small edit mends it")
    first = link.context.term(link.entry.chain.sides[0])
    is_calculation = link.in_chain and (
        len(link.entry.chain.relations) > 2 or (isinstance(first, Expr) and is_name(first))
    )
    if (not is_calculation and _is_rearrangement(fix.mended(claim))) or _only_moments(claim):
        return None
    if doubt := said_in_words(link, fix):
        return doubt
    if hint := sign_condition(link):
        return unstated(link, hint)
    for explained in identities(link.context, link.entry, claim, link.assumptions, anywhere=True):
        reason = "it would follow from a statement that is not in force here"
        return Finding(Verdict.OPEN, reason, claim, uses=explained.uses)
    found = _counterexample(link)
    return found and refuted(link, found, fix)


def _false_substitution(link: Link) -> Finding | None:
    """A link that puts in known values for some names, and slips in a sign, an exponent or a number meanwhile."""
    if link.opens:
        return None
    states = islice(rewritings(link.context, link.entry, link.claim), 4)
    state = next((state for state in states if _same_quantities(replace(link, claim=state.claim))), None)
    if state is None or not can_refute(state.claim.left, state.claim.right):
        return None
    if not all(is_name(rule.old) and not isinstance(rule.old, Pow) for rule in state.rules):
        return None
    fix = find_fix(link, lambda edited: reduce(rewrite, state.rules, edited), ranks=range(3))
    if fix is None or any(identities(link.context, link.entry, link.claim, link.assumptions, anywhere=True)):
        return None
    if doubt := said_in_words(link, fix):
        return doubt
    substituted, needs = replace(link, claim=state.claim), limits(link, state, link.assumptions)
    if needs is None or customary_fact(substituted) or sign_condition(substituted):
        return None
    found = _counterexample(substituted, needs)
    return found and within_reach(link, state, replace(refuted(link, found, fix), claim=link.claim, uses=state.uses))


def _leaves(term: Term) -> Counter[Term]:
    return Counter(node for node in walk(term) if not node.children())


def _is_rearrangement(claim: Rel) -> bool:
    """Nobody displays such an identity, so what was written is an equation: `x^2 = x`, `2x + 1 = 3x + 1`."""
    return _leaves(claim.left) == _leaves(claim.right) or size(claim) < 10


def _only_moments(claim: Rel) -> bool:
    """`E[X^2] = E[X]` is a fact about X."""
    return all(isinstance(side, Call) and side.name in MOMENTS and size(side) < 5 for side in (claim.left, claim.right))


def _follows(equation: Equation, claim: Rel, assumptions: Sequence[Formula]) -> bool:
    return any(agrees(s.claim, assumptions) for s in consequences(equation, claim))


def _is_being_solved(link: Link) -> bool:
    """Whether the next equation follows from this one."""
    this, after = link.context.equation(link.entry.number), link.context.equation(link.entry.number + 1)
    return bool(this and after and _follows(this, Eq(after.sides[0], after.sides[1]), link.assumptions))


def _false_row(link: Link) -> Finding | None:
    """A row of an equation being solved that does not follow from the row before, but nearly does."""
    context, entry, claim = link.context, link.entry, link.claim
    before = context.equation(entry.number - 1)
    if not (before and link.opens and before.entry.display == entry.display) or entry.chain.conditions:
        return None
    premise = Eq(before.sides[0], before.sides[-1])
    if _quantities(premise) != _quantities(claim) or is_opaque(premise) or before.entry.chain.guessed:
        return None
    earlier = context.equation(entry.number - 2)
    opening = Eq(before.sides[0], before.sides[1])
    is_solving = (
        entry.chain.implied
        or premise.left == claim.left
        or (len(free_symbols(claim)) == 1 and not is_name(premise.left))
        or (earlier and earlier.entry.display == entry.display and _follows(earlier, opening, link.assumptions))
        or _is_being_solved(link)
    )
    if not is_solving or _follows(before, claim, link.assumptions) or _is_a_solution(link, premise):
        return None
    fix = find_fix(link, lambda edited: next((state.claim for state in consequences(before, edited)), None))
    if not fix or (fix.kind == "a symbol" and any(s.kind is Kind.RANDOM for s in free_symbols(claim))):
        return None  # independence, stated in words, may explain the row
    if _summands(fix.mended(claim)) == _summands(premise) and not entry.chain.implied:
        return None  # two equations of a system, or two roots
    if said_in_words(link, fix) or any(identities(context, entry, claim, link.assumptions)):
        return None
    found = _counterexample(link, [premise])
    reason = f"it does not follow from line {before.places[-1].line}"
    return found and replace(found, reason=reason, fix=fix, spoils_next=_next_follows(link, before))


def _is_a_solution(link: Link, premise: Rel) -> bool:
    """Whether the row picks one of several solutions of the row before."""
    this = link.context.equation(link.entry.number)
    return bool(this and _follows(this, premise, link.assumptions))


def _next_follows(link: Link, before: Equation) -> bool:
    after = link.context.equation(link.entry.number + 1)
    return bool(after and not link.in_chain and _follows(before, Eq(*after.sides[:2]), link.assumptions))


def _summands(claim: Rel) -> list[Counter[Expr]]:
    def terms(side: Expr) -> Iterator[Expr]:
        if isinstance(side, Add):
            yield from (inner for term in side.terms for inner in terms(term))
        else:
            yield side

    return [Counter(terms(claim.left)), Counter(terms(claim.right))]
