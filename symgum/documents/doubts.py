"""Why the equations that a proof uses may not apply to its step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, zip_longest
from typing import Any

from symgum.documents.complexes import prove
from symgum.documents.context import Use
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.search import Rewritten
from symgum.proof import judging
from symgum.proof.conditions import may_be_given
from symgum.proof.equations import Rule, arguments, rewrite
from symgum.syntax.latex_symbols import stem
from symgum.terms import FALSE, Apply, Bind, Const, Eq, Formula, Rel, Sym, Term, expr, free_symbols, substitute, walk

_UNNAMED = re.compile(r"\bconst|\\pm|\+ ?C$|(?<![a-zA-Z])[Oo](?:\}|_p)?(?:\\left)?\(|\+ ?(?:\\mathcal\{N\}|N)\([^;|]*$")
_DENSITY = re.compile(r"(?:[pqPH]|[pq]_\{\\\w+\})(?:\(.*)?")


def inexact(link: Link, uses: Sequence[Use]) -> str | None:
    """An equation that holds only in some sense cannot be substituted, nor is its "const" that of another."""
    if len(vague := [use for use in uses if _UNNAMED.search(use.latex)]) > 1:
        return f"lines {vague[0].place.line} and {vague[1].place.line} may mean different values by one notation"
    for use in uses if not link.entry.loosened else ():
        if sense := link.context.senses.get(use.place):
            return f'it needs line {use.place.line} exactly, but that has "{sense}"'
    return None


def mixed_densities(link: Link, state: Rewritten, assumptions: Sequence[Formula]) -> str | None:
    """p(x) and p(y) are the densities of two variables, so the proof is repeated with a function for each."""
    terms = [link.claim, state.claim, *(side for rule in state.rules for side in (rule.old, rule.new))]
    terms = [term for term in terms if any(_DENSITY.fullmatch(symbol.name) for symbol in free_symbols(term))]
    seen: dict[Sym, Apply] = {}
    for node in (node for term in terms for node in walk(term) if isinstance(node, Apply) and _variables(node)):
        if _variables(first := seen.setdefault(node.function, node)) != _variables(node):
            rules = (Rule(_apart(rule.old), _apart(rule.new), rule.parameters) for rule in state.rules)
            claim = reduce(rewrite, rules, _apart(link.claim if state.rules else state.claim))
            is_safe = prove(claim, [*map(_apart, assumptions)])
            return None if is_safe else f"{inline(first)} and {inline(node)} may be different functions"
    return None


def _variables(value: Apply) -> list[str]:
    """The letter in each argument of a density. One that counts names no variable."""
    firsts = [s for arg in value.args for s in free_symbols(arg)[:1]] if _DENSITY.fullmatch(value.function.name) else []
    return [letter for symbol in firsts if (letter := stem(symbol.name)) not in "ijklmn"]


def _apart(term: Any) -> Any:
    new = term.map(_apart)
    if isinstance(term, Apply) and (letters := _variables(term)):
        return Apply(replace(term.function, name=f"?{term.function.name}{letters}"), new.args)
    return new


def limits(link: Link, state: Rewritten, assumptions: Sequence[Formula]) -> list[Formula] | None:
    """What puts each equation within its stated range at the places where it is used, or None if that cannot be."""
    needs, claim = list[Formula](), link.claim
    for use, rule in zip_longest(state.uses, state.rules) if any(use.limits for use in state.uses) else ():
        for limit in use.limits:
            needs += _instances(claim, rule, limit) if rule and rule.parameters else [limit]
        claim = rewrite(claim, rule) if rule else claim
    needs = [need for need in dict.fromkeys(needs) if need in assumptions or not judging.prove(need, ())]
    if all(need in assumptions for need in needs):
        return needs
    symbols = dict.fromkeys(symbol for need in needs for symbol in free_symbols(need))
    latest = (pair for s in symbols for pair in islice(link.context.rules(link.entry, s, anywhere=False), 1))
    values = [Eq(rule.old, rule.new) for rule, _ in latest if not free_symbols(rule.new)]
    known = [*assumptions, *values, *(h.formula for h in link.context.ranges(link.entry, symbols))]
    return needs if may_be_given([need for need in needs if not judging.prove(need, known)], known) else None


def _instances(term: Term, rule: Rule, limit: Formula) -> Iterator[Formula]:
    if rule.at(term) is not None:
        pairs = zip(arguments(rule.old), arguments(term), strict=True)
        yield substitute(limit, {parameter: value for parameter, value in pairs if parameter in rule.parameters})
    elif isinstance(term, Bind):
        for need in _instances(term.body, rule, limit):
            yield from _throughout(term, need) if term.variable in free_symbols(need) else [need]
    for part in term.args if isinstance(term, Bind) else term.children():
        yield from _instances(part, rule, limit)


def _throughout(binder: Bind, need: Formula) -> list[Formula]:
    """Conditions on the ends that make it hold between them. A range that is left unstated is the definition's own."""
    variable, ends = binder.variable, binder.args
    if any(symbol.name.startswith("?") for end in ends for symbol in free_symbols(end)):
        return []
    finite = [end for end in ends if Const("inf") not in walk(end)]
    if len(ends) == 1:
        return [substitute(need, {variable: substitute(ends[0], {Const("inf"): expr(10**9)})})]
    inside = [ends[0] <= variable] * (ends[0] in finite) + [variable <= ends[1]] * (ends[1] in finite)
    if binder.op == "integral" and isinstance(need, Rel) and need.op in ("<", ">"):  # single points do not count
        need = Rel("<=" if need.op == "<" else ">=", need.left, need.right)
    given = [substitute(need, {variable: end}) for end in finite]
    return given if judging.prove(need, [*given, *inside]) else [FALSE]
