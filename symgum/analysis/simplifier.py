"""Learns facts, keeps equations as rules, and brings terms and formulas to normal form under them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Self

from symgum.algebra.domain import guarded, is_scalar, own_condition
from symgum.algebra.ring import spelling
from symgum.algebra.shapes import SCALAR, shape_of
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, SIGNS
from symgum.algebra.solver import consistent
from symgum.analysis import matrices
from symgum.analysis.context import Context, Stuck
from symgum.analysis.quotients import factors, quotient, tidy
from symgum.analysis.rewriting import exists, rewritten
from symgum.analysis.signs import NONZERO, Signs
from symgum.analysis.vanishing import vanishes
from symgum.analysis.words import as_term
from symgum.terms import (
    FALSE,
    TRUE,
    WHOLE_KINDS,
    ZERO,
    And,
    Apply,
    Bind,
    Call,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Ne,
    Not,
    Or,
    Pow,
    Pred,
    Quant,
    Rel,
    Sym,
    Truth,
    all_of,
    any_of,
    conjuncts,
    forall,
    free_symbols,
    fresh,
    implies,
    is_matrix,
    is_random,
    rational_value,
    rename_bound,
    substitute,
    walk,
)

_NESTED_INSTANCES, _CHAINED_INSTANCES, _MOST_FACTORED = 3, 60, 30
_SOLVABLE = {"E", "trace", "det", "log", "digamma", "min", "max"}


class Simplifier(Context):
    """With a `budget`, z3 is asked for the signs that form alone does not show."""

    def __init__(
        self, sizes: Mapping[str, Expr], budget: int = 0, outer: Self | None = None, kind: Kind = Kind.REAL
    ) -> None:
        self.sizes, self.budget, self._outer = dict(sizes), budget, outer
        self.signs = Signs(outer.signs if outer else None)
        self.whole = set(outer.whole) if outer else set()
        self.rules = dict(outer.rules) if outer else {}
        self.zero_matrices = list(outer.zero_matrices) if outer else []
        self._known: set[Formula] = set(outer._known) if outer else set()
        self.comparisons: list[Rel] = list(outer.comparisons) if outer else []
        self._universal: list[Quant] = list(outer._universal) if outer else []
        self._depth: int = outer._depth + 1 if outer else 0
        self._instances: int = outer._instances if outer else 0
        self._variable = Sym(f"#e{self._depth - 1}", kind)  # the bound variable, if there is an outer context
        self._unfolding = self._chained = 0
        self._seen: set[Expr] = set()
        self.wishes: list[Formula] = []
        self.doubted = False  # whether z3 might know a sign that was asked for
        self._forget()

    def _forget(self) -> None:
        """What was worked out stays true, but a new fact may give it a simpler form."""
        self._rewritten: dict[Expr, Expr] = {}
        self.systems, self.integrals = {}, {}

    def enter(self, kind: Kind) -> tuple[Self, Sym]:
        inner = type(self)(self.sizes, self.budget, self, kind)
        return inner, inner._variable

    def wish(self, condition: Formula) -> None:
        if self._outer is None:
            self.wishes.append(condition)
        elif (variable := self._variable) not in free_symbols(condition):
            self._outer.wish(condition)
        elif isinstance(condition, Rel) and condition.op == "!=":
            for factor, _ in factors(self.rewrite(_difference(condition)))[1]:
                if variable not in free_symbols(factor):
                    self._outer.need(Ne(factor, 0))
        elif variable.kind is Kind.INTEGER and any(isinstance(node, Index) for node in walk(condition)):
            ends = self.comparisons[len(self._outer.comparisons) :][:2]
            wanted, index = implies(all_of(ends), condition), Sym("i", Kind.INTEGER)
            if index.name in (taken := [symbol.name for symbol in free_symbols(wanted)]):
                index = fresh(index, taken)
            self._outer.wish(forall(index, substitute(wanted, {variable: index})))

    def rewrite(self, term: Expr) -> Expr:
        if (found := self._rewritten.get(term)) is None:
            try:
                found = rewritten(self, term)
            except Stuck:
                if shape_of(term) != SCALAR:
                    raise
                found = rename_bound(term)
                found = self.atom(Call("trace", (found,)) if is_matrix(found) else found)
            self._rewritten[term] = found
        return found

    def atom(self, atom: Expr) -> Expr:
        shallow = self._instances < _NESTED_INSTANCES and self._chained < _CHAINED_INSTANCES
        if self._universal and shallow and atom not in self._seen:
            self._seen.add(atom)
            self._chained += bool(self._unfolding)  # the value of one instance may call for the next, without end
            self._instances += 1
            try:
                for claim in self._universal:
                    self.learn(part for instance in self._at(claim, atom) for part in conjuncts(guarded(instance)))
            finally:
                self._instances -= 1
        if (value := self.rules.pop(atom, None)) is None:
            return atom
        self._unfolding += 1
        try:  # without the rule, since later ones may turn its value back into the atom
            return self.rewrite(value)
        finally:
            self.rules[atom] = value
            self._unfolding -= 1

    def _at(self, claim: Quant, atom: Expr) -> list[Formula]:
        """The instances of a universal claim that speak of this member of a sequence, or value of a function."""
        found = []
        for pattern in dict.fromkeys(walk(claim.body)) if isinstance(atom, Index | Apply) else ():
            (head, *slots), (other, *args) = pattern.children() or (None,), atom.children()
            if type(pattern) is type(atom) and head == other and len(slots) == len(args):
                values = {slot: arg for slot, arg in zip(slots, args, strict=True) if slot in claim.variables}
                if len(values) == len(claim.variables) and all(self._fits(v, values[v]) for v in claim.variables):  # type: ignore[arg-type]
                    body = substitute(claim.body, values)  # type: ignore[arg-type]
                    while isinstance(body, Implies) and self.holds(guarded(body.premise)):
                        body = body.conclusion
                    found.append(body)
        return found

    def _fits(self, variable: Sym, value: Expr) -> bool:
        if variable.shape or not is_scalar(value) or not self.is_defined(value):
            return False
        if variable.kind in WHOLE_KINDS:
            return self.is_whole(value) and (variable.kind is Kind.INTEGER or self.holds(value >= 0))
        return variable.kind is Kind.REAL

    def definition(self, atom: Expr) -> Expr | None:
        for claim in self._universal:
            match claim.body:
                case Rel("==", Index(head) | Apply(head), right) if head not in free_symbols(right):
                    for instance in self._at(claim, atom):
                        if isinstance(instance, Rel) and instance.left == atom:
                            return instance.right
        return None

    def learn(self, facts: Iterable[Formula]) -> None:
        relations = []
        for fact in facts:
            # The laws read X != 0 at every outcome, but as a fact it may only deny that X is always zero.
            if fact in self._known or (isinstance(fact, Rel) and fact.op == "!=" and is_random(fact)):
                continue
            self._known.add(fact)
            match fact:
                case Quant("forall"):
                    self._known.add(rename_bound(fact))
                    self._universal.append(fact)
                    self._seen.clear()
                case Pred("integer", (arg,)):
                    with suppress(Stuck):
                        self.whole.add(self.simplify(arg))
                case Pred("defined", (term,)):  # of a random term, at every outcome
                    if isinstance(condition := own_condition(term), Rel):
                        relations.append(condition)
                case Rel():
                    relations.append(fact)
            self._forget()
        equations = sorted((fact for fact in relations if fact.op == "=="), key=_readiness)
        inequalities = [fact for fact in relations if fact.op != "=="]
        # Signs are learnt again after the equations, which change how their terms are written.
        for fact in [*inequalities, *equations, *(inequalities if equations else [])]:
            with suppress(Stuck):
                (self._learn_equation if fact.op == "==" else self._learn_sign)(fact)
            self._forget()

    def _learn_sign(self, fact: Rel) -> None:
        difference, signs = self.simplify(_difference(fact)), SIGNS[fact.op]
        if not is_random(difference):
            self.comparisons.append(Rel(fact.op, difference, ZERO))
        self.signs.learn(difference, signs)
        if signs in (POSITIVE, NEGATIVE) and self.is_whole(difference):
            self.signs.learn(tidy(difference + (-1 if signs == POSITIVE else 1)), signs | NULL)

    def _learn_equation(self, fact: Rel) -> None:
        if shape_of(difference := _difference(fact)) != SCALAR:
            self._learn_matrix_equation(fact)
            return
        ring, top, _ = quotient(self.simplify(difference))
        atoms = sorted(
            ring.used(top), key=lambda a: (a != fact.left, not is_random(a), isinstance(a, Sym), -len(spelling(a)))
        )
        for atom in filter(_is_solvable, atoms):
            slope = top.derivative(ring.atoms.index(atom))
            value = tidy(ring.term(slope * ring.gens[atom] - top) / ring.term(slope))
            alone = not any(
                atom in walk(other) for other in (*ring.used(slope), *ring.used(top - slope * ring.gens[atom]))
            )
            if alone and is_random(atom) >= is_random(fact) and not self.sign(ring.term(slope)) & NULL:
                if self.is_whole(atom):
                    self.whole.add(value)
                self.rules[atom] = value
                if isinstance(atom, Sym) and atom.kind is Kind.NATURAL:
                    self._learn_sign(value >= 0)
                return
        self._learn_sign(fact)

    def _learn_matrix_equation(self, fact: Rel) -> None:
        self.learn(matrices.entrywise(self, _difference(fact)) or ())
        for name, value in ((fact.left, fact.right), (fact.right, fact.left)):
            if isinstance(name, Sym | Index) and (name := matrices.leaf(self, name)) not in self.rules:
                words = matrices.expand(self, value)
                used = {node for term in (value, as_term(words, ZERO)) for node in walk(term)}
                if words and name not in used and is_random(name) >= is_random(value):
                    self.rules[name] = value
                    return
        zero = matrices.expand(self, _difference(fact))
        self.zero_matrices += [zero, matrices.transposed(self, zero)]

    def sign(self, term: Expr) -> int:
        signs = self.signs.as_written(term)
        if signs & NONZERO == NONZERO and not is_random(term):
            bounded = {symbol for fact in self.comparisons if fact.op != "!=" for symbol in free_symbols(fact)}
            if bounded.issuperset(free_symbols(term)) or len(quotient(term).top) > 2:
                self._doubt()
                for op in ("<", "==", ">") if self.budget else ():
                    if consistent((*self.comparisons, Rel(op, tidy(term), ZERO)), self.budget) is False:
                        signs &= ~SIGNS[op]
        return signs or EVERY

    def _doubt(self) -> None:
        self.doubted = True
        if self._outer:
            self._outer._doubt()

    def holds(self, claim: Formula) -> bool:
        return self.settle(claim) == TRUE

    def settle(self, claim: Formula, fully: bool = True) -> Formula:
        """An equivalent of a guarded claim. Unless `fully`, what is known to hold is kept, for a solver to use."""
        if fully and claim in self._known:
            return TRUE
        match claim:
            case Rel():
                with suppress(Stuck):
                    return self._comparison(claim, fully)
            case And(parts):
                return all_of(self.settle(part, fully) for part in parts)
            case Or(parts):
                cases: list[Formula] = [FALSE]
                for part in parts:  # none is looked at after a true one, or it would make needless wishes
                    cases.append(TRUE if cases[-1] == TRUE else self.settle(part, fully))
                return any_of(cases)
            case Not(arg):
                inner = self.settle(arg, fully)
                return Truth(not inner.value) if isinstance(inner, Truth) else Not(inner)
            case Implies(premise, conclusion):
                return self.settle(Or((Not(premise), conclusion)), fully)
            case Iff():
                return claim.map(lambda side: self.settle(side, fully))
            case Pred("integer", (arg,)) if is_scalar(arg):
                if self.is_whole(value := self.simplify(arg)):
                    return TRUE
                return Pred("integer", (value,)) if rational_value(value) is None else FALSE
            case Pred("defined", (Bind() as term,)) if fully and exists(self, term):
                return TRUE
            case Quant("forall") if fully and (rename_bound(claim) in self._known or self._always(claim)):
                return TRUE
        return claim

    def _always(self, claim: Quant) -> bool:
        inner, body = self, claim.body
        for variable in claim.variables:
            if variable.shape:
                return False
            inner, arbitrary = inner.enter(variable.kind)
            body = substitute(body, {variable: arbitrary})
        while isinstance(body, Implies):
            inner.learn(conjuncts(guarded(body.premise)))
            body = body.conclusion
        return inner.holds(guarded(body))

    def _comparison(self, claim: Rel, fully: bool) -> Formula:
        """Random variables and matrices are only ever shown to compare; the solver knows nothing of them."""
        difference = _difference(claim)
        if shape_of(difference) != SCALAR:
            return TRUE if claim.op == "==" and matrices.is_zero(self, difference) else claim
        difference = self.rewrite(difference)
        top, is_equation = quotient(difference).top, claim.op == "=="
        if vanishes(self, difference) if is_equation else top.is_zero():
            signs = NULL
        elif not fully and free_symbols(difference):
            signs = EVERY
        elif is_equation:
            signs = self.signs.of(difference) if len(top) < _MOST_FACTORED else EVERY
        else:
            signs = self.sign(difference)
        if not signs & ~SIGNS[claim.op]:
            return TRUE
        if is_random(claim):
            return claim
        return FALSE if not signs & SIGNS[claim.op] else Rel(claim.op, tidy(difference), ZERO)


def _difference(relation: Rel) -> Expr:
    if relation.right == ZERO:
        return relation.left
    return -relation.right if relation.left == ZERO else relation.left - relation.right


def _readiness(equation: Rel) -> tuple[bool, bool]:
    """Definitions come first, and equations with inverses last, when the symmetries are known."""
    return not isinstance(equation.left, Sym), any(isinstance(node, Pow) for node in walk(equation))


def _is_solvable(atom: Expr) -> bool:
    return isinstance(atom, Sym | Index | Apply | Bind) or (isinstance(atom, Call) and atom.name in _SOLVABLE)
