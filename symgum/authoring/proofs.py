"""The moves of a proof: assumptions, lemmas, chains, cases, induction, witnesses and citations."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from symgum.authoring.chains import Calc, links_in
from symgum.authoring.narrative import enumeration, sentence, tag_text
from symgum.authoring.places import located
from symgum.authoring.scopes import By, Scope, Scopes, block
from symgum.authoring.statements import Statement
from symgum.errors import InputError, SymgumError
from symgum.proof import kernel, probability
from symgum.proof.kernel import Fact
from symgum.proof.record import Display, Paragraph, Prose, Ref
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    TRUE,
    WHOLE_KINDS,
    And,
    Eq,
    Formula,
    Implies,
    Kind,
    Named,
    Quant,
    Sym,
    all_of,
    expr,
    forall,
    substitute,
)


class Proofs(Scopes):
    def _assumption(self, claims: Iterable[Any], every: Sym | Iterable[Sym] = ()) -> Formula:
        return forall(every, all_of(c.claim if isinstance(c, Statement) else self.formula(c) for c in claims))

    def assume(
        self, *claims: Any, forall: Sym | Iterable[Sym] = (), label: str | None = None, tag: str | None = None
    ) -> Statement:
        """Assume the claims from here to the end of the enclosing block, and show them."""
        if self._in_proof:
            raise located(InputError("a proof cannot add an assumption", "use `with assuming(...)` for a case"))
        claim = self._assumption(claims, forall)
        statement = Statement(self._suppose(claim, must_be_possible=True, shown=True))
        self._lead_in("Assume that", after_sentence=True)
        self._add(Display((claim,), self._labelled(statement, label, "assumption"), tag_text(tag)))
        if len(self._scopes) > 1:
            description = self._scopes[-1].description
            self._scopes[-1].description = (*description, *[" and "] * bool(description), Ref(str(statement.label)))
        return statement

    @block
    def assuming(
        self,
        *claims: Any,
        forall: Sym | Iterable[Sym] = (),
        label: str | None = None,
        tag: str | None = None,
        note: str = "",
    ) -> Iterator[Statement]:
        """A block in which the claims are assumed. Pass an earlier assumption to enter it again.

        Within a proof this is a case: afterwards it is known that the claims imply the block's last step.
        """
        if not self._in_proof and (label or tag):
            with self._scope():
                yield self.assume(*claims, forall=forall, label=label, tag=tag)
            return
        claim = self._assumption(claims, forall)
        earlier = claims[0] if len(claims) == 1 and isinstance(claims[0], Statement) else Statement()
        original = self._statements.get(str(earlier.label)) if earlier.source is self else None
        named = earlier.label if original and original.claim == claim else None  # an instance has the label too
        description = self.prose(note) or (
            (Ref(named),) if named else enumeration(claim.parts if isinstance(claim, And) else [claim] * bool(claims))
        )
        with self._scope(() if self._in_proof else description) as scope:
            if self._in_proof:
                self._add(Paragraph(self.prose(note) or ("Suppose that ", claim, ".")))
            yield Statement(self._suppose(claim, must_be_possible=not self._in_proof, shown=True), named)
            if not self._in_proof:
                return
            outcome = kernel.discharge(self._without_witnesses(self._last(scope), scope), claim)
        self._know(outcome)

    def _last(self, scope: Scope) -> Fact:
        if not scope.known:
            raise located(InputError("this block proves nothing", "end it with have, calc or solve"))
        return scope.known[-1].fact

    def _know(self, fact: Fact) -> Statement:
        if not self._in_proof:
            raise located(InputError("this step belongs in a proof", "put it inside `with lemma(...)`"))
        self._scopes[-1].known.append(statement := Statement(fact))
        return statement

    @contextmanager
    def _towards(
        self, goal: Formula | None, outcome: Statement, by: By, must_be_possible: bool
    ) -> Iterator[Formula | None]:
        """A block that ends by proving `goal`, inside its quantifiers and premises; or else gives its last step."""
        layers: list[Formula] = []
        with self._scope() as scope:
            while isinstance(goal, Implies) or (isinstance(goal, Quant) and goal.op == "forall"):
                layers.append(goal)
                if isinstance(goal, Implies):
                    self._suppose(goal.premise, must_be_possible)
                else:
                    scope.arbitrary.update(goal.variables)
                goal = goal.conclusion if isinstance(goal, Implies) else goal.body
            yield goal
            fact = self._last(scope) if goal is None else self._prove(goal, self._facts(by))
            fact = self._without_witnesses(fact, scope)
            for layer in reversed(layers):
                if isinstance(layer, Implies):
                    fact = kernel.discharge(fact, layer.premise)
                elif isinstance(layer, Quant):
                    fact = kernel.generalize(fact, layer.variables)
            if goal is None:
                outcome.own_answer = scope.known[-1].own_answer
            outcome.establish(fact)

    @block
    def lemma(
        self,
        label: str | None = None,
        claim: Any = None,
        *,
        given: Any = TRUE,
        by: By = (),
        title: str = "",
        kind: str = "lemma",
        tag: str | None = None,
    ) -> Iterator[Statement]:
        """A result whose proof is the block: that `given` implies `claim`, or without one, the last step."""
        statement = self._new_result(Statement(), label, kind, title, tag)
        premise, inner = self.formula(given), Statement()
        self._pages.append([])
        try:
            with self._scope():
                self._suppose(premise, must_be_possible=True)
                with self._towards(None if claim is None else self.formula(claim), inner, by, must_be_possible=True):
                    yield statement
        finally:
            statement.proof = self._pages.pop()
        statement.own_answer, statement.setting = inner.own_answer, self._setting()
        statement.establish(kernel.discharge(inner.fact, premise) if premise != TRUE else inner.fact)
        if self._in_proof:
            self._scopes[-1].known.append(statement)

    def theorem(self, label: str | None = None, claim: Any = None, **options: Any) -> Any:
        return self.lemma(label, claim, kind="theorem", **options)

    def _step(self, fact: Fact, note: Prose, label: str | None = None, **options: Any) -> Statement:
        """Within a proof, a displayed step; outside one, or with a label, a result."""
        if self._in_proof and label is None:
            statement = self._know(fact)
            statement.note = note
            self._add(statement)
            return statement
        statement = self._new_result(Statement(), label, **options)
        statement.proof = [Paragraph(sentence(note))] if note else []
        statement.establish(fact)
        if self._in_proof:
            self._scopes[-1].known.append(statement)
        return statement

    def have(self, claim: Any, by: By = (), note: str = "", label: str | None = None, **options: Any) -> Statement:
        """Prove a claim in one step. `options` are a result's `title`, `kind` and `tag`."""
        fact = self._prove(self.formula(claim), self._facts(by))
        return self._step(fact, self._reason(note, by), label, **options)

    def contradiction(self, by: By = (), note: str = "") -> None:
        """End a case by showing that it cannot occur."""
        self._know(self._prove(FALSE, self._facts(by)))
        self._add(Paragraph(self.prose(note or "This is a contradiction.")))

    def use(self, *statements: Statement) -> None:
        """Make earlier results available to the rest of the proof, without showing them."""
        for statement in statements:
            self._know(self._facts(statement)[-1])

    def cite(self, claim: Any, theorem: str, label: str | None = None, **options: Any) -> Statement:
        """Take a classical theorem on trust. Every result that uses it names it."""
        return self._step(self._on_trust(claim, kernel.cite, theorem), (f"by {theorem}",), label, **options)

    def hole(
        self, claim: Any, reason: str = "left to be proved", label: str | None = None, **options: Any
    ) -> Statement:
        """Leave a claim open, with every result that uses it."""
        return self._step(self._on_trust(claim, kernel.hole, reason), (reason,), label, **options)

    def _on_trust(self, claim: Any, rule: Callable[[Formula, str], Fact], name: str) -> Fact:
        """Such a claim is meant only where the assumptions hold, and must be possible there."""
        claim = self.formula(claim)
        with self._scope():
            self._suppose(claim, must_be_possible=True)
        assumed = self._in_sight(steps=False)
        premise = kernel.regroup(all_of(fact.claim for fact in assumed), assumed)
        return kernel.detach(rule(Implies(premise.claim, claim), name), premise)

    def calc(self, first: Any, label: str | None = None, title: str = "", tag: str | None = None) -> Calc:
        """Start a chain, from its first term or from several lines in one formula. See `Calc` for the next lines."""
        first = self.term(first)
        links = links_in(self.formula(first)) if isinstance(first, Formula) else []
        known = self._scopes[-1].known if self._in_proof else []

        def on_link(chain: Calc) -> None:
            if chain not in known:
                known.append(chain)

        chain = Calc(self, links[0].left if links else self.expr(first), on_link, self._origin)
        if self._in_proof and label is None:
            self._add(chain)
        else:
            self._new_result(chain, label, title=title, tag=tag)
            chain.result = chain.result and replace(chain.result, reason="the chain has no second line")
        for link in links:
            chain._link(link.op, link.right, (), ())
        return chain

    def _origin(self, definitions: list[Any]) -> Prose:
        return ("by definition",)

    @block
    def induction(self, claim: Any, on: Sym, start: int = 0, by: By = ()) -> Iterator[None]:
        """The base case must follow from what is known; the block is the step from `on` to `on + 1`."""
        if not isinstance(on, Sym) or on.kind not in WHOLE_KINDS:
            raise located(InputError(f"the induction is on {on}, which is not whole", "declare it with naturals"))
        claim, stepped = self.formula(claim), Statement()
        step = Implies(And((on >= start, claim)), substitute(claim, {on: on + 1}))
        with self._scope() as scope:
            scope.arbitrary.add(on)
            try:
                base = self._prove(substitute(claim, {on: expr(start)}), self._facts(by))
            except SymgumError as error:
                error.message += f"\n  this is the base case, {on.name} = {start}"
                raise
            self._lead_in("We use induction on ", on, ", from ", Eq(on, start), ".")
            with self._towards(step, stepped, by, must_be_possible=False):
                yield
            fact = kernel.induction(claim, on, start, base, stepped.fact)
        if start == 0 and on.kind is Kind.NATURAL:
            fact = kernel.detach(fact, self._prove(on >= start, []))
        self._know(fact)

    def obtain(self, existence: Any, by: By = ()) -> None:
        """Take a witness of a claim that something exists, under its own name, for the rest of the block."""
        if isinstance(existence, Statement):
            fact = self._facts(existence)[-1]
        else:
            fact = self._prove(self.formula(existence), self._facts(by))
        self._take_witness(fact)

    def _take_witness(self, fact: Fact, shown: bool = False) -> None:
        while isinstance(fact.claim, Named):
            fact = kernel.regroup(fact.claim.body, [fact])
        if not (isinstance(fact.claim, Quant) and fact.claim.op == "exists"):
            raise located(InputError(f"{plain(fact.claim)} does not say that something exists"))
        self._scopes[-1].obtained.append(fact)
        self._suppose(fact.claim.body, must_be_possible=False, shown=shown)

    def exhibit(self, claim: Any, values: Mapping[Sym, Any], by: By = (), note: str = "", **options: Any) -> Statement:
        """Prove that something exists by giving it."""
        whole = self.formula(claim)
        existence = whole.body if isinstance(whole, Named) else whole
        if not (isinstance(existence, Quant) and existence.op == "exists" and set(values) == set(existence.variables)):
            raise located(InputError(f"{plain(whole)} does not ask for exactly these values"))
        chosen = {variable: self.expr(values[variable]) for variable in existence.variables}
        facts = self._facts(by)
        found = kernel.witness(existence.body, chosen, self._prove(substitute(existence.body, chosen), facts))
        fact = kernel.regroup(whole, [self._brought_here(Statement(found), facts)])
        return self._step(fact, self._reason(note, by), **options)

    def variance_nonnegative(self, variable: Any) -> Statement:
        return Statement(probability.variance_nonnegative(self.expr(variable)))

    def archimedean(self, bound: Statement, note: str = "", **options: Any) -> Statement:
        """From `c + n*d >= 0` for every natural n, that `d >= 0`."""
        reason = self.prose(note or "by the Archimedean property")
        return self._step(kernel.archimedean(self._facts(bound)[-1]), reason, **options)

    @block
    def showing(self, claim: Any, by: By = (), note: str = "") -> Iterator[Statement]:
        """A step of a proof that takes a block of its own, whose witnesses and steps stay inside it."""
        outcome = Statement()
        with self._towards(self.formula(claim), outcome, by, must_be_possible=False):
            yield outcome
        self._step(outcome.fact, self._reason(note, by))
