"""Whether premises imply a claim: z3 looks for a contradiction between them and its denial, with ever more laws."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import Any

import z3

from symgum import terms as t
from symgum.audit import laws
from symgum.audit.domains import defined, is_number
from symgum.audit.polynomials import Unsupported, need
from symgum.audit.premises import knowing
from symgum.audit.translation import Translation
from symgum.audit.values import Values

_NONLINEAR = ("simplify", "propagate-values", "solve-eqs", "purify-arith", "elim-term-ite", "tseitin-cnf", "nlsat")
_QUANTIFIED = ("simplify", "qe-light", "nlqsat")
_SHORT = 300_000
# Whether to learn from the premises, the rounds of laws, z3's tactics, and its budget.
_ATTEMPTS = (
    *((learns, 0, _NONLINEAR, _SHORT) for learns in (False, True)),
    (False, 0, _QUANTIFIED, 20_000_000),
    *((learns, rounds, _NONLINEAR, 1_000_000) for rounds in (1, 2, 3) for learns in (False, True)),
    (False, 0, _NONLINEAR, 20_000_000),
    (False, 0, ("simplify", "blast-term-ite", *_QUANTIFIED), 20_000_000),  # last, as each `abs` can double the formula
)
_MOST_INSTANCES = 40


def follows(premises: Sequence[t.Formula], claim: t.Formula) -> bool | None:
    """False only for a claim of real algebra that fails at some point; None if it is not known."""
    claims = [*premises, t.Not(claim)]
    symbols = dict.fromkeys(symbol for part in claims for symbol in t.free_symbols(part))
    claims += [n >= 0 for n in symbols if n.kind is t.Kind.NATURAL and not n.shape]
    has_sizes = any(t.is_matrix(node) for part in claims for node in t.walk(part))  # they are tacitly whole
    plain, learned = Values(), cache(lambda: knowing(premises))
    for learns, rounds, tactics, work in _ATTEMPTS:
        with suppress(Unsupported, RecursionError):
            values = learned() if learns else plain
            need(not learns or values.rules or values.positive or values.symmetric)
            translation = Translation(values, reads_quantifiers="nlqsat" in tactics)
            problem = [*map(translation.truth, claims), *_assumed(translation, rounds)]
            problem += translation.facts(equal_arguments=rounds > 0)
            answer = _solved(z3.And(problem), tactics, work)
            if answer == z3.unsat or (answer == z3.sat and translation.is_exact and not has_sizes and not learns):
                return bool(answer == z3.unsat)
    return None


def _solved(problem: Any, tactics: Sequence[str], work: int) -> Any:
    if work > _SHORT:  # what z3 finds depends on what its context has seen, but a new one outlasts a short search
        problem = problem.translate(z3.Context())
    solver = z3.Then(*tactics, ctx=problem.ctx).solver()
    solver.set(rlimit=work)
    return solver.check(problem)


def _assumed(translation: Translation, rounds: int) -> Iterator[Any]:
    """Laws about what the translation has met, then about what those laws mention, and so on."""
    done: set[t.Formula] = set()
    witnesses: dict[t.Quant, list[t.Sym]] = {}
    for _ in range(rounds):
        found = [law for law in dict.fromkeys(_laws(translation, witnesses)) if law not in done]
        done.update(found)
        yield from map(translation.truth, found)


def _laws(translation: Translation, witnesses: dict[t.Quant, list[t.Sym]]) -> Iterator[t.Formula]:
    terms = dict.fromkeys(term for claim, _ in translation.met for term in _open_terms(claim))
    numbers = dict.fromkeys(term for term in terms if _is_fixed_number(term, translation.values))
    yield from (t.implies(defined(term), law) for term in numbers for law in laws.of_term(term))
    general = []
    for claim, wanted in translation.met:
        if isinstance(claim, t.Rel) and claim.left in numbers and claim.right in numbers:
            sides = (claim.left, claim.right) if claim.op in (">", ">=") else (claim.right, claim.left)
            yield from (t.implies(defined(*sides), law) for law in laws.of_comparison(*sides))
        if isinstance(claim, t.Quant) and claim.op == "forall" and wanted:
            yield t.implies(claim, claim.body)
        if isinstance(claim, t.Quant) and all(is_number(x, claim.body) for x in claim.variables):
            if wanted == (claim.op == "forall"):
                general.append(claim)
            elif claim not in witnesses:
                witnesses[claim] = list(map(translation.fresh, claim.variables))
                yield laws.of_quantifier(claim, witnesses[claim], are_witnesses=True)
    places = {arg for term in terms if isinstance(term, t.Index | t.Apply) for arg in term.children()[1:]}
    values = [*(x for chosen in witnesses.values() for x in chosen), *(n for n in numbers if n in places)]
    for claim in general:
        choices = product(values, repeat=len(claim.variables))
        yield from (laws.of_quantifier(claim, chosen) for chosen in islice(choices, _MOST_INSTANCES))


def _open_terms(term: t.Term) -> Iterator[t.Expr]:
    """Those in which no variable is bound from outside."""
    if isinstance(term, t.Expr):
        yield term
    if not isinstance(term, t.Quant | t.Model):
        for part in term.args if isinstance(term, t.Bind) else term.children():
            yield from _open_terms(part)


def _is_fixed_number(term: t.Expr, values: Values) -> bool:
    with suppress(Unsupported):
        return not t.is_random(term) and values.of(term).is_scalar
    return False
