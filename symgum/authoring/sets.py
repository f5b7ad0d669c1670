"""Steps about sets of real points: elimination, solving with cases, witnesses, areas and figures.

Most scripts have none, so each step imports what it needs.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from symgum.authoring.crosschecks import check_area
from symgum.authoring.narrative import sentence
from symgum.authoring.places import located
from symgum.authoring.scopes import By, listed
from symgum.authoring.solving import Solving
from symgum.authoring.statements import Statement
from symgum.errors import InputError, SymgumError
from symgum.proof import kernel, tactics
from symgum.proof.drawings import Dot, PlaneSets, Shape, Window
from symgum.proof.kernel import Fact
from symgum.proof.record import Case, Paragraph, Result
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    Eq,
    Formula,
    Iff,
    Kind,
    Not,
    Quant,
    Sym,
    all_of,
    any_of,
    free_symbols,
    implies,
    substitute,
    walk,
)
from symgum.workers import Later


class Sets(Solving):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._areas: set[Sym] = set()

    def _attempt(self, claim: Formula, facts: Sequence[Fact]) -> Fact | None:
        """Quantifiers over the reals are decided by elimination."""
        found = super()._attempt(claim, facts)
        if found is None and any(isinstance(node, Quant) for node in walk(claim)):
            premises = tactics.connected(claim, [fact for fact in tactics.split(facts) if _is_real(fact.claim)])
            with suppress(InputError):
                if whole := _by_elimination(implies(all_of(fact.claim for fact in premises), claim)):
                    return kernel.decide(claim, [whole, *premises])
        return found

    def region(self, claim: Any, label: str | None = None, by: By = (), note: str = "", **options: Any) -> Statement:
        """Find a short formula without quantifiers that says the same. The sets in `by` stand for their answers."""
        from symgum.regions.eliminate import region

        claim, derived = self.formula(claim), [Statement(points.as_derived or points.fact) for points in listed(by)]
        facts = [self._facts(points)[-1] for points in derived]
        found = region(_with_answers(claim, facts))
        if found.fact is None or found.answer is None:
            raise located(SymgumError(f"open: {plain(claim)}: {found.reason}"))
        statement = self._new_result(Statement(), label, **options)
        lead = self._reason(note, by)
        statement.proof = [Paragraph(sentence(lead))] if lead else []
        statement.proof.append(lambda: found.steps)  # slow, so left until the worker is drawing
        statement.establish(self._prove(Iff(claim, found.answer), [found.fact, *facts]))

        statement.as_derived = statement.fact

        def restate(value: Any) -> None:
            answer = self.formula(value)
            same = self._exactly(Iff(statement.answer, answer))
            statement.establish(self._prove(Iff(claim, answer), [statement.fact, same]))

        statement.on_restate = restate
        return statement

    def solve_cases(self, system: Any, unknowns: Sequence[Any], label: str | None = None, **options: Any) -> Statement:
        """Every real solution, as disjoint cases. Restate it with a list of `Case`."""
        from symgum.regions.solve import as_formula, solve

        system = self.formula(system)
        found = solve(system, [symbol for unknown in unknowns for symbol in free_symbols(self.expr(unknown))])
        if found.fact is None:
            raise located(SymgumError(f"open: {plain(system)}: {found.reason}"))
        statement = self._new_result(Statement(), label, **options)
        statement.proof = list(found.steps)
        _establish_cases(statement, found.fact, found.cases)

        def restate(given: Iterable[Case]) -> None:
            cases = [self._adopt_case(case) for case in given]
            claims = [as_formula(case) for case in cases]
            for first, second in combinations(claims, 2):
                self._exactly(Not(first & second))
            _establish_cases(statement, self._exactly(Iff(system, any_of(claims))), cases)

        statement.on_restate = restate
        return statement

    def _exactly(self, claim: Formula) -> Fact:
        """A claim about real numbers that needs no assumption."""
        return _by_elimination(claim) or self._prove(claim, [])

    def _adopt_case(self, case: Case) -> Case:
        values = {unknown: self.expr(value) for unknown, value in case.values.items()}
        return Case(
            self.formula(case.when), values, note=self.prose(case.note) if isinstance(case.note, str) else case.note
        )

    def witness(self, points: Statement, label: str | None = None, note: str = "", **options: Any) -> Statement:
        """Find a point of a set that `region` gave. The answer is the point, as equations."""
        from symgum.regions.sets import RealSet

        claim = points.claim
        found = RealSet(free_symbols(points.answer), points.answer).witness()
        if found is None or not isinstance(claim, Iff):
            raise located(SymgumError(f"the set {plain(points.answer)} has no point"))
        point = all_of(Eq(symbol, value) for symbol, value in found.point.items())
        statement = self.have(implies(point, claim.left), points, note, label, **{"kind": "example", **options})
        statement.set_answer(point)
        return statement

    def area(self, points: Statement, x: Sym, y: Sym, name: Sym, label: str | None = None, title: str = "") -> Result:
        """The area of a set that `region` gave, called `name`."""
        from symgum.regions.sets import RealSet

        self._require_new(name)
        if name in (x, y, *free_symbols(points.claim), *self._areas):
            raise located(InputError(f"{name.name} already has a meaning here", "give the area a name of its own"))
        found = RealSet((x, y), points.answer).area()
        self._areas.add(name)
        result = Result(
            self._claim_label(label),
            Eq(name, found.value),
            found.verdict if not points.fact.holes else points.verdict,
            title=self.prose(title),
            assumptions=points.fact.hyps,
            given=points.given,
            cites=points.fact.cites,
            answer=found.value,
            proof=found.steps,
            steps=points.fact.steps | found.fact.steps if found.fact else None,
        )
        self._add(holder := Statement())
        holder.result, holder.proof = result, list(found.steps)
        holder.cross_check = Later(check_area, points.answer, x, y, found.value)
        return result

    def draw_sets(
        self,
        label: str,
        sets: Mapping[str, Statement],
        x: Sym,
        y: Sym,
        window: Window,
        caption: str,
        marks: Mapping[str, tuple[Any, Any]] | None = None,
    ) -> None:
        """A figure of plane sets, from back to front, drawn from their formulas."""
        from symgum.regions.outline import outline

        shapes = [outline(points.answer, x, y, window, name) for name, points in sets.items()]
        dots = tuple(Dot((float(p), float(q)), True, name) for name, (p, q) in (marks or {}).items())
        self.figure(label, PlaneSets(x, y, window, (*shapes, *([Shape("", dots=dots)] if dots else []))), caption)


def _by_elimination(claim: Formula) -> Fact | None:
    from symgum.algebra.work import OutOfWork, Work
    from symgum.proof.elimination import valid

    with suppress(OutOfWork):
        return valid(claim, Work())
    return None


def _is_real(claim: Formula) -> bool:
    return all(node.kind is Kind.REAL and not node.shape for node in walk(claim) if isinstance(node, Sym))


def _with_answers(claim: Formula, sets: Sequence[Fact]) -> Formula:
    answers: dict[Any, Any] = {fact.claim.left: fact.claim.right for fact in sets if isinstance(fact.claim, Iff)}
    return substitute(claim, answers)


def _establish_cases(statement: Statement, fact: Fact, cases: Iterable[Case]) -> None:
    if statement.result is not None:
        statement.result = replace(statement.result, cases=tuple(cases))
    statement.establish(fact)
