"""What the normal forms learn from claims that are known to hold: signs, symmetry, and equations to rewrite by."""

from collections.abc import Sequence
from contextlib import suppress

from symgum import terms as t
from symgum.audit.domains import conditions
from symgum.audit.functions import is_positive
from symgum.audit.matrices import transposed
from symgum.audit.polynomials import ZERO, Poly, Unsupported, constant, monomial
from symgum.audit.values import Values


def knowing(claims: Sequence[t.Formula]) -> Values:
    values, known = Values(), [part for claim in claims for part in t.conjuncts(claim) if isinstance(part, t.Rel)]
    known += [part for claim in known for part in conditions(claim.left - claim.right) if isinstance(part, t.Rel)]
    for claim in list(known):
        match claim:
            case t.Rel("==", left, right) if left == right.T or right == left.T:
                squares = (a for a in (left, right) if isinstance(a, t.Sym) and a.shape == a.shape[:1] * 2)
                values.symmetric.update(a for a in squares if a.shape)
            case t.Rel("!=", t.Call("det", (a,)), t.ZERO) if not t.is_random(a):
                known += [t.Eq(t.Mul(pair), a**0) for pair in ((a**-1, a), (a, a**-1))]
    for claim in sorted(known, key=lambda claim: (claim.op == "==", not isinstance(claim.left, t.Sym))):
        with suppress(Unsupported):
            gap = values.of(claim.left - claim.right)
            if claim.op == "==":
                _learn_rule(values, gap.block, values.of(claim.left).block, gap.is_scalar)
            elif claim.op in ("<", ">") and not t.is_random(claim):
                _learn_sign(values, gap.scalar if claim.op == ">" else ZERO - gap.scalar)
        values.of.cache_clear()
    return values


def _learn_sign(values: Values, positive: Poly) -> None:
    scale, factors = positive.factors
    unknown = [f for f, k in factors.items() if k % 2 == 1 and not is_positive(f, values.positive)]
    if len(unknown) == 1:  # an even power is positive here, and so is a fractional one
        values.positive.add(unknown[0] if scale > 0 else ZERO - unknown[0])


def _learn_rule(values: Values, zero: Poly, left: Poly, is_scalar: bool) -> None:
    """Solves for a word, or in an equation of numbers for an atom, that occurs once; on the left, if there is one."""
    for (powers, word), c in sorted(zero.items, key=lambda term: (term not in left.terms, -len(term[0][1]))):
        head = monomial(dict(powers), word)
        rest = head - zero * constant(c) ** -1
        atoms = word if not powers else [a for a, _ in powers if is_scalar and head == a.poly]
        if not rest.atoms.issuperset(atoms):
            values.rules[head] = rest
            if transposed(head) not in (head, rest):
                values.rules[transposed(head)] = transposed(rest)
            return
