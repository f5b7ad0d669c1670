"""Facts, and the rules of logic that make them.

A fact says: for all values of its free symbols, if its `hyps` and `given` hold, then so does its `claim`.
It takes for granted that the size of each matrix in it is a whole number, at least 1.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NoReturn, final

from symgum.algebra.domain import defined, is_scalar
from symgum.algebra.shapes import holds_matrix, size_names
from symgum.algebra.solver import BUDGET
from symgum.analysis.entailment import entails
from symgum.errors import RuleError
from symgum.proof.steps import Method, Step
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    WHOLE_KINDS,
    Add,
    And,
    Call,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Mul,
    Named,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    conjuncts,
    exists,
    expr,
    forall,
    free_symbols,
    fresh,
    implies,
    is_integer,
    per_node,
    rename_bound,
    substitute,
    walk,
)


@final
class Fact:
    """`given` are side conditions, `cites` classical theorems taken on trust, and `holes` steps not yet proved.

    `steps` are all those in its proof that were not made by a rule of logic.
    """

    __slots__ = ("cites", "claim", "given", "holes", "hyps", "steps")
    claim: Formula
    hyps: tuple[Formula, ...]
    given: tuple[Formula, ...]
    cites: tuple[str, ...]
    holes: tuple[str, ...]
    steps: frozenset[Step]

    def __init__(self, *_: Any) -> None:
        raise RuleError("a fact comes only from a rule of proof")

    def __setattr__(self, *_: Any) -> NoReturn:
        raise RuleError("a fact cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, ({name: getattr(self, name) for name in self.__slots__},)

    def __repr__(self) -> str:
        return f"{', '.join(map(plain, self.hyps + self.given))} |- {plain(self.claim)}"


def _derive(claim: Formula, *parents: Fact, **own: Iterable[Any]) -> Fact:
    """A fact that carries all that its parents rest on."""
    fact = object.__new__(Fact)
    object.__setattr__(fact, "claim", claim)
    for name in ("hyps", "given", "cites", "holes"):
        inherited = [item for parent in parents for item in getattr(parent, name)]
        object.__setattr__(fact, name, tuple(dict.fromkeys([*inherited, *own.get(name, ())])))
    object.__setattr__(fact, "steps", frozenset(own.get("steps", ())).union(*(parent.steps for parent in parents)))
    if sizes := [size for parent in parents for size in _sizes(parent.claim)]:
        conditions = _still_sizes(sizes, [claim, *fact.hyps, *fact.given])
        object.__setattr__(fact, "given", tuple(dict.fromkeys([*fact.given, *conditions])))
    return fact


def derive(claim: Formula, *parents: Fact, by: Method, **own: Iterable[Any]) -> Fact:
    """For the other rules in this package, and no one else. The fact keeps the step, so that it is never overlooked."""
    fact = _derive(claim, *parents, **own)
    return _derive(claim, fact, steps=[Step(by, (*(p.claim for p in parents), *fact.hyps, *fact.given), claim)])


def _unpickled(fields: dict[str, Any]) -> Fact:
    return _derive(**fields)


def _debts(fact: Fact) -> dict[str, Iterable[Any]]:
    """What no rule removes."""
    return {"cites": fact.cites, "holes": fact.holes, "steps": fact.steps}


def require(condition: bool, message: str) -> None:
    if not condition:
        raise RuleError(message)


def _without(fact: Fact, dropped: Iterable[Formula]) -> Fact:
    """Not a rule: the caller must account for what is dropped."""
    gone = set(dropped)
    hyps, given = ([p for p in side if p not in gone] for side in (fact.hyps, fact.given))
    return _derive(fact.claim, hyps=hyps, given=given, **_debts(fact))


def _pieces(claim: Formula) -> list[Formula]:
    """The claim and its conjuncts at every depth, all of which it implies."""
    parts = claim.parts if isinstance(claim, And) else (claim.body,) if isinstance(claim, Named) else ()
    return [claim, *(piece for part in parts for piece in _pieces(part))]


@per_node
def _sizes(term: Term) -> tuple[str | Expr, ...]:
    """The sizes of its matrices that are not numbers. A symbol is a size by its name alone."""
    if not holds_matrix(term):
        return ()
    sides = [node.args[0] for node in walk(term) if isinstance(node, Call) and node.name == "identity"]
    return *sorted(size_names(term)), *(s.name if isinstance(s, Sym) else s for s in sides if free_symbols(s))


def _in_a_size(variable: Sym, term: Term) -> bool:
    return any(
        size == variable.name if isinstance(size, str) else variable in free_symbols(size) for size in _sizes(term)
    )


def _still_sizes(sizes: Sequence[str | Expr], terms: Sequence[Term]) -> Iterator[Formula]:
    """That the sizes are whole and positive, where no matrix is left among the terms to say so."""
    kept = {size for term in terms for size in _sizes(term)}
    for size in (size for size in sizes if size not in kept):
        named = (symbol for term in terms for symbol in free_symbols(term) if symbol.name == size)
        for side in named if isinstance(size, str) else [size]:
            yield from [side >= 1] if is_integer(side) else [side >= 1, Pred("integer", (side,))]


def _require_arbitrary(variables: Sequence[Sym], terms: Iterable[Term]) -> None:
    for term in terms:
        for variable in variables:
            if variable in free_symbols(term) or _in_a_size(variable, term):
                raise RuleError(f"{variable.name} is not arbitrary here: it occurs in {plain(term)}")


def _require_claim(fact: Fact, claim: Formula) -> None:
    same = fact.claim == claim or rename_bound(fact.claim) == rename_bound(claim)
    require(same, "" if same else f"this step needs {plain(claim)}, not {plain(fact.claim)}")


def _fit(values: Mapping[Sym, Expr], within: Sequence[Formula]) -> list[Formula]:
    """The conditions under which each value is one that its variable ranges over."""
    sequences = {node.base for claim in within for node in walk(claim) if isinstance(node, Index)}
    conditions: list[Formula] = []
    for variable, value in values.items():
        is_size = any(_in_a_size(variable, claim) for claim in within)
        require(value == variable or not is_size, f"{variable.name} is the size of a matrix")
        if isinstance(value, Sym) and (value.kind, value.shape) == (variable.kind, variable.shape):
            continue
        number = variable.kind in (Kind.REAL, *WHOLE_KINDS) and not variable.shape and variable not in sequences
        fits = number and is_scalar(value) and (variable.kind is Kind.REAL or is_integer(value))
        require(fits, f"{plain(value)} is not a value of the {variable.kind.value} symbol {variable.name}")
        conditions += [*conjuncts(defined(value)), *([value >= 0] if variable.kind is Kind.NATURAL else [])]
    return conditions


def assume(claim: Formula) -> Fact:
    return _derive(claim, hyps=[claim])


def side_condition(claim: Formula) -> Fact:
    return _derive(claim, given=[claim])


def cite(claim: Formula, theorem: str) -> Fact:
    return _derive(claim, cites=[theorem])


def hole(claim: Formula, reason: str) -> Fact:
    return _derive(claim, holes=[reason])


def decide(claim: Formula, premises: Sequence[Fact] = (), budget: int = BUDGET) -> Fact | None:
    """The claim, if normal forms and real arithmetic show that it follows."""
    step = Step(Method.NORMAL_FORMS, tuple(premise.claim for premise in premises), claim)
    return _derive(claim, *premises, steps=[step]) if entails(step.premises, claim, budget) else None


def regroup(claim: Formula, facts: Sequence[Fact]) -> Fact:
    """A conjunction of any of the facts' conjuncts."""
    known = {part for fact in facts for part in conjuncts(fact.claim)}
    require(known.issuperset(conjuncts(claim)), "a part of the conjunction is not among the facts")
    return _derive(claim, *facts)


def detach(implication: Fact, premise: Fact) -> Fact:
    """Modus ponens."""
    if not isinstance(claim := implication.claim, Implies):
        raise RuleError(f"{plain(claim)} is not an implication")
    _require_claim(premise, claim.premise)
    return _derive(claim.conclusion, implication, premise)


def discharge(fact: Fact, premise: Formula) -> Fact:
    return _derive(implies(premise, fact.claim), _without(fact, _pieces(premise)))


def cut(fact: Fact, lemma: Fact) -> Fact:
    """Remove the hypothesis or side condition that `lemma` proves."""
    return _derive(fact.claim, _without(fact, [lemma.claim]), lemma)


def generalize(fact: Fact, variables: Sequence[Sym]) -> Fact:
    _require_arbitrary(variables, fact.hyps + fact.given)
    _fit({variable: fresh(variable, ()) for variable in variables}, [fact.claim])
    return _derive(forall(variables, fact.claim), fact)


def specialize(fact: Fact, values: Mapping[Sym, Expr]) -> Fact:
    """Give values to some of the variables of a universal claim."""
    claim = fact.claim
    if not (isinstance(claim, Quant) and claim.op == "forall" and set(values) <= set(claim.variables)):
        raise RuleError(f"{plain(claim)} is not a claim for all {', '.join(v.name for v in values)}")
    rest = forall([variable for variable in claim.variables if variable not in values], claim.body)
    return _derive(substitute(rest, values), fact, hyps=_fit(values, [rest]))


def instantiate(fact: Fact, values: Mapping[Sym, Expr]) -> Fact:
    """Give values to free symbols, in the hypotheses too."""
    conditions = _fit(values, [fact.claim, *fact.hyps, *fact.given])
    hyps, given = ([substitute(p, values) for p in side] for side in (fact.hyps, fact.given))
    return _derive(substitute(fact.claim, values), hyps=hyps + conditions, given=given, **_debts(fact))


def witness(body: Formula, values: Mapping[Sym, Expr], instance: Fact) -> Fact:
    """From `body` at these values, that some values satisfy it."""
    _require_claim(instance, substitute(body, values))
    return _derive(exists(values, body), instance, hyps=_fit(values, [body]))


def choose(existence: Fact, fact: Fact) -> Fact:
    """Remove the hypotheses that only describe a witness of `existence`."""
    claim = existence.claim
    if not (isinstance(claim, Quant) and claim.op == "exists"):
        raise RuleError(f"{plain(claim)} does not say that something exists")
    rest = _without(fact, _pieces(claim.body))
    _require_arbitrary(claim.variables, [claim, rest.claim, *rest.hyps, *rest.given])
    return _derive(rest.claim, rest, existence)


def induction(claim: Formula, n: Sym, start: int, base: Fact, step: Fact) -> Fact:
    """The claim for every whole n >= start."""
    require(n.kind in WHOLE_KINDS, f"induction needs a whole number, and {n.name} is not one")
    require(isinstance(start, int), "induction starts at a whole number, such as 0 or 1")
    require(start >= 0 or n.kind is Kind.INTEGER, f"{n.name} is never negative")
    _fit({n: n + 1}, [claim])
    _require_claim(base, substitute(claim, {n: expr(start)}))
    _require_claim(step, implies(And((n >= start, claim)), substitute(claim, {n: n + 1})))
    _require_arbitrary([n], step.hyps + step.given)
    return _derive(implies(n >= start, claim), base, step)


def archimedean(fact: Fact) -> Fact:
    """From `c + n*d >= 0` for every natural n, that `d >= 0`."""
    match fact.claim:
        case Quant("forall", (n,), Rel(">=", Add((*start, Mul((factor, *rest)))) as line, floor)) if factor == n:
            slope = Mul(tuple(rest)) if len(rest) > 1 else rest[0]
            require(n.kind is Kind.NATURAL and is_scalar(line) and is_scalar(floor), "n must be a natural number")
            _require_arbitrary([n], [*start, slope, floor])
            return _derive(slope >= 0, fact)
    raise RuleError("the Archimedean property needs `c + n*d >= 0` for every natural n")
