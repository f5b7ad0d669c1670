"""What is assumed and known at each point of a script, and how a step is proved from it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from symgum.algebra.domain import is_scalar
from symgum.algebra.solver import BUDGET
from symgum.authoring.failures import explain, with_missing_forall
from symgum.authoring.narrative import Narrative, T, enumeration, tag_text
from symgum.authoring.places import Place, located, script_place
from symgum.authoring.sizes import require_fit
from symgum.authoring.statements import Setting, Statement
from symgum.errors import InputError, RuleError, SymgumError
from symgum.gaussian.unfolding import support
from symgum.gaussian.unrolling import cannot_hold
from symgum.proof import kernel, tactics
from symgum.proof.conditions import domain_conditions, may_be_given
from symgum.proof.judging import judge
from symgum.proof.kernel import Fact
from symgum.proof.record import Paragraph, Prose, Ref, Result, Verdict
from symgum.syntax.plain_printer import plain
from symgum.terms import TRUE, ZERO, And, Formula, Mul, Ne, Num, Pow, Rel, Sym, all_of, conjuncts, imported_assumptions

P = ParamSpec("P")
S = TypeVar("S", bound="Scopes")
V = TypeVar("V")
By = Statement | Iterable[Statement]


@dataclass
class Scope:
    description: Prose = ()  # how a result names these assumptions
    assumed: list[Fact] = field(default_factory=list)
    stated: set[Formula] = field(default_factory=set)  # the assumptions that the report shows outside any proof
    known: list[Statement] = field(default_factory=list)  # the steps of a proof so far
    obtained: list[Fact] = field(default_factory=list)  # what exists, whose witnesses are assumed
    arbitrary: set[Sym] = field(default_factory=set)  # what outer scopes suppose of these is out of sight


def listed(by: By) -> list[Statement]:
    statements = [by] if isinstance(by, Statement) or not isinstance(by, Iterable) else list(by)
    if not all(isinstance(statement, Statement) for statement in statements):
        raise located(
            InputError(
                "by= takes results that were proved or assumed",
                'prove or assume it first, or find it by its label: d["label"]',
            )
        )
    return statements


def equations_in(by: By) -> list[Rel]:
    found = []
    for statement in listed(by):
        equations = [part for part in conjuncts(statement.claim) if isinstance(part, Rel) and part.op == "=="]
        if not equations:
            raise located(InputError(f"{plain(statement.claim)} holds no equation", "choose a time with .at(t=0)"))
        found += equations
    return found


def _plainly(condition: Formula) -> list[Formula]:
    """`2*a*b**2 != 0` as `a != 0` and `b != 0`."""
    match condition:
        case Rel("!=", Mul(factors), zero) if zero == ZERO and is_scalar(condition.left):
            return [part for factor in factors for part in _plainly(Ne(factor, 0))]
        case Rel("!=", Pow(base, Num(power)), zero) if zero == ZERO and power:
            return _plainly(Ne(base, 0))
        case Rel("!=", Num(value), zero) if zero == ZERO and value:
            return []
    return [condition]


def block(method: Callable[Concatenate[S, P], Iterator[V]]) -> Callable[Concatenate[S, P], AbstractContextManager[V]]:
    """A context manager whose call is an error without `with`, since it would silently assume or prove nothing."""

    @contextmanager
    def entered(scopes: S, steps: Iterator[V]) -> Iterator[V]:
        scopes._unentered = None
        yield from steps

    @wraps(method)
    def call(self: S, /, *args: P.args, **options: P.kwargs) -> AbstractContextManager[V]:
        self._require_entered()
        steps = method(self, *args, **options)
        self._unentered = method.__name__, script_place()
        return entered(self, steps)

    return call


class Scopes(Narrative):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._scopes = [Scope()]
        self._statements: dict[str, Statement] = {}
        self._unentered: tuple[str, Place] | None = None

    @property
    def _in_proof(self) -> bool:
        return len(self._pages) > 1

    def _require_entered(self) -> None:
        if self._unentered:
            (name, place), self._unentered = self._unentered, None
            raise located(InputError(f"{name} does nothing by itself", f"open a block: with d.{name}(...):"), place)

    @contextmanager
    def _scope(self, description: Prose = ()) -> Iterator[Scope]:
        self._scopes.append(Scope(description))
        try:
            yield self._scopes[-1]
        except SymgumError as error:
            raise error if error.file else located(error) from None
        finally:
            self._scopes.pop()

    def _adopt(self, term: T) -> T:
        """What a SymPy symbol assumes becomes a standing assumption, shown like any other."""
        for claim in map(super()._adopt, imported_assumptions(term)):
            if claim not in self._assumptions():
                self._suppose(claim, must_be_possible=True)
                self._scopes[0].assumed.append(self._scopes[-1].assumed.pop())
                self._scopes[0].stated.add(claim)
                self._pages[0].insert(len(self._pages[0]) - self._in_proof, Paragraph(("Assume that ", claim, ".")))
        return super()._adopt(term)

    def _assumptions(self) -> list[Formula]:
        return [fact.claim for fact in self._in_sight(steps=False)]

    def _in_sight(self, steps: bool) -> list[Fact]:
        facts: list[Fact] = []
        for scope in self._scopes:
            if scope.arbitrary:
                facts = [fact for fact in facts if scope.arbitrary.isdisjoint(tactics.fixed_symbols(fact))]
            facts += [*scope.assumed, *(step.fact for step in scope.known if steps)]
        return facts

    def _suppose(self, claim: Formula, must_be_possible: bool, shown: bool = False) -> Fact:
        require_fit(claim)
        parts = [kernel.assume(part) for part in (claim.parts if isinstance(claim, And) else [claim]) if part != TRUE]
        if must_be_possible and parts and cannot_hold([*self._assumptions(), claim]):
            others = ", ".join(map(plain, self._assumptions()))
            problem = f"contradicts what is assumed already: {others}" if others else "cannot hold"
            raise located(InputError(f"the assumption {plain(claim)} {problem}", "anything would follow; drop one"))
        self._scopes[-1].assumed += parts
        if shown and not self._in_proof:
            self._scopes[-1].stated.update(part.claim for part in parts)
        return kernel.regroup(claim, parts)

    def _facts(self, by: By = ()) -> list[Fact]:
        """All that a step may use: the results it names, the steps before it, and the assumptions."""
        self._require_entered()
        facts = self._in_sight(steps=True)
        for statement in listed(by):
            facts.append(self._brought_here(statement, facts))
        return facts

    def _brought_here(self, statement: Statement, facts: Sequence[Fact]) -> Fact:
        """The statement's fact, with the hypotheses of its own scope proved from this one."""
        fact, here = statement.fact, set(self._assumptions())
        for hypothesis in [hyp for hyp in fact.hyps if hyp not in here]:
            if (lemma := tactics.prove(hypothesis, facts, support)) is None:
                message = f"{statement.label or plain(fact.claim)} needs {plain(hypothesis)}, which is not known here"
                raise located(RuleError(message, "assume it, or name a result that proves it earlier in by="))
            fact = kernel.cut(fact, lemma)
        for condition in fact.given:
            if (lemma := tactics.prove(condition, facts, support)) and not lemma.given:
                fact = kernel.cut(fact, lemma)
        return fact

    def _attempt(self, claim: Formula, facts: Sequence[Fact]) -> Fact | None:
        return tactics.prove(claim, facts, support)

    def _holds(self, claim: Formula) -> bool:
        return self._attempt(claim, self._facts()) is not None

    def _prove(self, claim: Formula, facts: Sequence[Fact]) -> Fact:
        """The claim, given that its sides are defined, or else an error that explains why not."""
        require_fit(claim)
        facts = list(facts)
        for condition in domain_conditions(claim):
            if self._attempt(condition, facts) is None:
                self._check_given([condition], [fact.claim for fact in facts], claim)
                facts += map(kernel.side_condition, _plainly(condition))
        if (fact := self._attempt(claim, facts)) is None:
            # A law may ask for more, such as that a series converges.
            if wanted := judge(claim, [known.claim for known in facts]).given:
                fact = self._attempt(claim, [*facts, *map(kernel.side_condition, wanted)])
            if fact is None:
                assumed = [f.claim for scope in self._scopes for f in scope.assumed if f.claim in scope.stated]
                arbitrary = {symbol for scope in self._scopes for symbol in scope.arbitrary}
                raise located(with_missing_forall(explain(claim, facts), assumed, arbitrary))
        return self._with_sound_conditions(fact)

    def _with_sound_conditions(self, fact: Fact) -> Fact:
        """Its side conditions must be possible. Those that follow from the rest go, unless the rest presuppose them."""
        self._check_given(fact.given, self._assumptions(), fact.claim)
        presupposed = {condition for other in fact.given for condition in domain_conditions(other)}
        for condition in [c for c in fact.given if c not in presupposed] if len(fact.given) > 1 else ():
            others = [*self._in_sight(steps=False), *(kernel.side_condition(c) for c in fact.given if c != condition)]
            if lemma := kernel.decide(condition, tactics.connected(condition, others), BUDGET // 100):
                fact = kernel.cut(fact, lemma)
        return fact

    def _check_given(self, conditions: Sequence[Formula], assumptions: Sequence[Formula], claim: Formula) -> None:
        if not may_be_given(conditions, assumptions):
            message = f"{plain(claim)} needs {plain(all_of(conditions))}, for which the assumptions leave no room"
            raise located(RuleError(message, "look for a side that is undefined, such as a division by zero"))

    def _without_witnesses(self, fact: Fact, scope: Scope) -> Fact:
        for existence in reversed(scope.obtained):
            fact = kernel.choose(existence, fact)
        return fact

    def _reason(self, note: str, by: By) -> Prose:
        mentions = list(dict.fromkeys(self._mention(statement) for statement in listed(by) if statement.label))
        return self.prose(note) if note or not mentions else ("by ", *enumeration(mentions))

    def _mention(self, statement: Statement) -> Ref | str:
        source = statement.source or self
        return Ref(str(statement.label)) if source is self else f"{statement.label} of “{source.title}”"

    def _labelled(self, statement: Statement, label: str | None, stem: str = "result") -> str:
        statement.label, statement.source = self._claim_label(label, stem), self
        self._statements[statement.label] = statement
        return statement.label

    def _setting(self) -> Setting:
        stated = frozenset(claim for scope in self._scopes for claim in scope.stated)
        return Setting(stated, tuple(scope.description for scope in self._scopes))

    def _new_result(
        self,
        statement: Statement,
        label: str | None,
        kind: str = "proposition",
        title: str = "",
        tag: str | None = None,
    ) -> Statement:
        """Give the statement its place in the report, before it is established."""
        label = self._labelled(statement, label)
        statement.setting = self._setting()
        statement.result = Result(label, TRUE, Verdict.OPEN, kind, self.prose(title), tag=tag_text(tag))
        self._add(statement)
        return statement
