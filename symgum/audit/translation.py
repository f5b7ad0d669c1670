"""Claims as z3 formulas of real arithmetic. What has no meaning there is an unknown, so a contradiction is real."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cache, reduce
from itertools import combinations, count, repeat
from operator import eq, ge, gt, le, lt, mul, ne
from typing import Any

import z3

from symgum import terms as t
from symgum.audit.domains import conditions, defined, is_number
from symgum.audit.operators import OUTCOME, binds
from symgum.audit.polynomials import Atom, Number, Poly, Unsupported, monomial, need, total
from symgum.audit.slopes import differentiated
from symgum.audit.values import Values

_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


class Translation:
    """`is_exact` says that nothing so far was left unknown, so that a model is real too."""

    def __init__(self, values: Values, reads_quantifiers: bool) -> None:
        self.values, self.reads_quantifiers, self.is_exact = values, reads_quantifiers, True
        self.met: dict[tuple[t.Formula, bool], None] = {}  # with `wanted`
        self._names = count()
        self._unknowns: dict[Atom, Any] = {}
        self._propositions: dict[Hashable, Any] = {}
        self._facts: list[Any] = []
        self._bound: list[Atom] = []
        self._value = cache(self._value)  # type: ignore[method-assign]

    def fresh(self, like: t.Sym) -> t.Sym:
        return t.Sym(f"#any {next(self._names)}", like.kind)

    def truth(self, claim: t.Formula, wanted: bool = True) -> Any:
        """`wanted` says whether the claim is assumed or denied, which only guides the choice of laws."""
        match claim:
            case t.Truth(value):
                return z3.BoolVal(value)
            case t.Named(body=body):
                return self.truth(body, wanted)
            case t.And(parts) | t.Or(parts):
                return (z3.And if isinstance(claim, t.And) else z3.Or)([self.truth(part, wanted) for part in parts])
            case t.Not(arg):
                return z3.Not(self.truth(arg, not wanted))
            case t.Implies(first, second):
                return self.truth(t.Or((~first, second)), wanted)
            case t.Iff(first, second):
                return self.truth(first, wanted) == self.truth(second, wanted)
        self.met[claim, wanted] = None
        if isinstance(claim, t.Quant) and self.reads_quantifiers:
            need(all(x.kind is t.Kind.REAL and is_number(x, claim.body) for x in claim.variables))
            names = {x: self.fresh(x) for x in claim.variables}
            variables = [self._atom(Atom(name)) for name in names.values()]
            self._bound += map(Atom, names.values())
            body = self.truth(t.substitute(claim.body, names))
            return (z3.Exists if claim.op == "exists" else z3.ForAll)(variables, body)
        if not isinstance(claim, t.Rel | t.Pred):
            return self._proposition(claim)
        with suppress(Unsupported):
            if (worked := differentiated(claim)) != claim:
                applies = self.truth(defined(*_sides(worked)), False)
                return z3.If(applies, self.truth(worked, wanted), self._atomic(claim, wanted))
        return self._atomic(claim, wanted)

    def _atomic(self, claim: t.Rel | t.Pred, wanted: bool) -> Any:
        """A comparison or a property is false where a term of it is undefined."""
        needs = (condition for side in _sides(claim) for condition in conditions(side))
        domain = [self._proposition(c) if c == claim else self.truth(c, wanted) for c in needs]
        try:
            return z3.And(*domain, self._where_defined(claim))
        except Unsupported:
            return z3.And(*domain, self._proposition(claim))

    def _where_defined(self, claim: t.Rel | t.Pred) -> Any:
        if isinstance(claim, t.Pred):
            value = self.values.of(claim.args[0])  # its sizes must fit
            if claim.name == "defined" or t.is_integer(claim.args[0]):
                return z3.BoolVal(True)
            number = value.scalar.number
            return self._proposition(("whole", value.scalar)) if number is None else z3.BoolVal(number.denominator == 1)
        gap = self.values.of(t.Add((claim.left, -claim.right)))
        if claim.op == "==" and (t.is_random(claim) or not gap.is_scalar):
            return z3.And([self._vanishes(block) for row in gap.rows for block in row])
        if t.is_integer(claim.left) and t.is_integer(claim.right):
            self._facts.append(z3.Or((size := self._value(gap.scalar)) <= -1, size == 0, size >= 1))
        return self._compared(claim.op, gap.scalar)

    def _compared(self, op: str, gap: Poly) -> Any:
        top, bottom = gap.fraction
        odd = [atom for atom, power in bottom.items() if power % 2 == 1 and op not in ("==", "!=")]
        signs = map(self._atom, sorted(odd, key=lambda atom: atom.order))
        return _COMPARISONS[op](reduce(mul, signs, self._value(top)), 0)

    def _vanishes(self, block: Poly) -> Any:
        """It does if the weight of each word and random part does."""
        weights: dict[Hashable, list[Poly]] = {}
        for (powers, word), c in block.items:
            fixed = {atom: power for atom, power in powers if OUTCOME not in atom.inside}
            weights.setdefault((powers.difference(fixed.items()), word), []).append(monomial(fixed, (), c))
        each = z3.And([self._compared("==", total(parts)) for parts in weights.values()])
        return each if set(weights) <= {(frozenset(), ())} else z3.Or(each, self._proposition(("zero", block)))

    def _proposition(self, key: Hashable) -> Any:
        need(not self.reads_quantifiers)  # it might depend on a bound variable
        self.is_exact = False
        key = t.rename_bound(key) if isinstance(key, t.Term) else key
        return self._propositions.setdefault(key, z3.Bool(f"p{len(self._propositions)}"))

    def _value(self, value: Poly) -> Any:
        terms = [z3.RealVal(0)]
        for (powers, word), c in value.items:
            need(not word)
            factors = (self._power(atom, power) for atom, power in sorted(powers, key=lambda pair: pair[0].order))
            terms.append(reduce(mul, factors, z3.RealVal(str(c))))
        return z3.Sum(terms)

    def _power(self, atom: Atom, power: Number) -> Any:
        need(power > 0 or not self.reads_quantifiers)  # z3 is not asked to divide by a bound variable
        base = self._atom(atom if power.denominator == 1 else Atom(("root", power.denominator), (atom.poly,)))
        found = reduce(mul, repeat(base, abs(power.numerator)))
        return found if power > 0 else 1 / found

    def _atom(self, atom: Atom) -> Any:
        need(OUTCOME not in atom.inside)
        if atom in self._unknowns:
            return self._unknowns[atom]
        if atom.name in ("bracket", "abs", "sign", "min", "max"):
            x, *others = map(self._value, atom.args)
            if atom.name == "sign":
                return z3.If(x > 0, z3.RealVal(1), z3.If(x < 0, z3.RealVal(-1), 0))
            beats = lt if atom.name == "min" else gt
            return reduce(lambda x, y: z3.If(beats(x, y), x, y), [-x] if atom.name == "abs" else others, x)
        need(atom.inside.isdisjoint(self._bound))
        found = self._unknowns[atom] = z3.Real(f"u{len(self._unknowns)}")
        match atom.name:
            case ("root", int(degree)):
                x = self._value(atom.args[0])
                self._facts.append(z3.Implies(x >= 0, z3.And(found >= 0, reduce(mul, repeat(found, degree)) == x)))
            case t.Sym(_, t.Kind.REAL):
                pass
            case name:
                self.is_exact = False
                self._facts += [found > 0] * (name in ("exp", "pi"))
        return found

    def facts(self, equal_arguments: bool) -> Iterator[Any]:
        """About the unknowns. A function has equal values at equal arguments."""
        for (f, u), (g, v) in combinations(list(self._unknowns.items()), 2) if equal_arguments else ():
            if f.name == g.name and (not binds(f) or f.args[0] == g.args[0]):
                with suppress(Unsupported):
                    same = [self._value(x) == self._value(y) for x, y in zip(f.args, g.args, strict=True) if x != y]
                    yield z3.Implies(z3.And(same), u == v)
        yield from self._facts


def _sides(claim: t.Rel | t.Pred) -> tuple[t.Expr, ...]:
    return claim.args if isinstance(claim, t.Pred) else (claim.left, claim.right)
