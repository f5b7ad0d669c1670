"""Whether a statement that a verdict uses is meant to hold at the step."""

from dataclasses import replace

from symgum.documents.context import Context, Use, is_name
from symgum.documents.findings import Finding
from symgum.documents.links import Link
from symgum.documents.outline import Entry
from symgum.documents.search import Rewritten
from symgum.documents.varying import has_binder
from symgum.proof.equations import Rule, rewrite
from symgum.proof.record import Verdict
from symgum.syntax.latex_symbols import is_opaque
from symgum.terms import Expr, Sym, free_symbols


def within_reach(link: Link, state: Rewritten, found: Finding) -> Finding:
    """The finding as it is, or with the statements that it is provisional on, or else open."""
    context, entry, doubted = link.context, link.entry, []
    moved, cited = _at_other_arguments(link, state), [equation.entry.number for equation in context.cited(entry)]
    for use in found.uses:
        if use.number in (None, entry.number) or (stated := context.entries[use.number]).ordered:
            continue
        is_plain, clause = context.is_plain(stated), stated.clause
        is_near = clause.argument == entry.clause.argument or stated.number > entry.number or stated.number in cited
        if use in moved and not is_plain:
            return _open(found, use, " at other arguments, and the words there may limit its range")
        if not (is_near or stated.supposed) and use in state.uses and _is_supposition(context, stated):
            return _open(found, use, ", which may have been supposed only for a while")
        defines = (clause.defines or stated.chain.relations[0].op == ":=") and not _gives_a_value(context, stated)
        if not (is_near or (is_plain and (defines or stated.supposed))) or (
            use in moved and not (clause.free and defines)
        ):
            doubted.append(use)
    lines = " and ".join(dict.fromkeys(f"line {use.place.line}" for use in doubted))
    reason = f"provided that what is stated on {lines} holds here too"
    return replace(found, reason=reason, provided=tuple(doubted)) if doubted else found


def _open(found: Finding, use: Use, why: str) -> Finding:
    return Finding(Verdict.OPEN, f"it needs line {use.place.line}{why}", found.claim, uses=found.uses, provided=(use,))


def _at_other_arguments(link: Link, state: Rewritten) -> list[Use]:
    claim, found = link.claim, []
    for use, rule in zip(state.uses, state.rules, strict=False):
        before, claim = claim, rewrite(claim, rule)
        found += [use] if rule.parameters and claim != rewrite(before, Rule(rule.old, rule.new)) else []
    return found


def _is_supposition(context: Context, stated: Entry) -> bool:
    """Naming something new cannot make a later step false. Tying down what is already there can, whatever the words."""
    name = context.term(stated.chain.sides[0])
    if not (isinstance(name, Expr) and is_name(name)) or (isinstance(name, Sym) and context.is_taken(stated, name)):
        return True
    return _gives_a_value(context, stated) and not stated.clause.defines


def _gives_a_value(context: Context, stated: Entry) -> bool:
    """As `a = 0` and `m = n` do."""
    name, value = map(context.term, stated.chain.sides[:2])
    if name is None or value is None or stated.chain.relations[0].op != "==":
        return False
    if isinstance(value, Sym):
        return not (is_opaque(value) or value in free_symbols(name))
    return not (free_symbols(value) or has_binder(value))
