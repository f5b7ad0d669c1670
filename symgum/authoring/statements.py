"""What a script gets back from each step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from symgum.authoring.crosschecks import check_claim
from symgum.authoring.narrative import Narrative, enumeration
from symgum.authoring.places import Place, located, script_place
from symgum.errors import InputError
from symgum.numeric.outcome import CrossCheck
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.proof.record import Prose, Result, Verdict
from symgum.syntax.latex_printer import latex
from symgum.syntax.plain_printer import plain
from symgum.terms import Expr, Formula, Iff, Implies, Quant, Rel, Sym, Term, all_of, expr, free_symbols
from symgum.workers import Later


@dataclass(frozen=True)
class Setting:
    """The assumptions that a reader knows of: the standing ones, and those of the scopes in `descriptions`."""

    stated: frozenset[Formula] = frozenset()
    descriptions: tuple[Prose, ...] = ()

    def premises(self, fact: Fact) -> Prose:
        """Any other hypothesis is spelt out, so that no result is printed without one that it needs."""
        unstated = enumeration([hypothesis for hypothesis in fact.hyps if hypothesis not in self.stated])
        texts = filter(None, (*self.descriptions, unstated))
        return tuple(part for n, text in enumerate(texts) for part in (" and " if n else "Under ", *text))


class Statement:
    """A fact, with the label and the `result` that the report shows for it, if any."""

    def __init__(self, fact: Fact | None = None, label: str | None = None) -> None:
        self._fact, self.label = fact, label
        self.source: Narrative | None = None  # the derivation that gave the label
        self.result: Result | None = None
        self.proof: list[Any] = []  # a result's blocks and steps, or calls that give blocks
        self.note: Prose = ()  # a step's reason
        self.setting = Setting()  # what the report says is assumed where the result stands
        self.place: Place = script_place()
        self.own_answer: Term | None = None
        self.cross_check: Later[CrossCheck] | None = None
        self.as_derived: Fact | None = None  # a set's fact before any restating
        self.on_restate: Callable[[Any], None] | None = None

    @property
    def fact(self) -> Fact:
        if self._fact is None:
            raise located(InputError(f"{self.label} is not proved yet", "use it after its proof ends"))
        return self._fact

    def establish(self, fact: Fact) -> None:
        self._fact = fact
        if self.result is not None:
            self.result = replace(
                self.result,
                statement=fact.claim,
                verdict=self.verdict,
                assumptions=fact.hyps,
                premises=self.setting.premises(fact),
                given=self.given,
                cites=fact.cites,
                steps=fact.steps,
                answer=self.own_answer if self.own_answer is not None else _right_side(fact.claim),
                reason="; ".join(fact.holes),
            )
            if self.cross_check:
                self.cross_check.withdraw()  # of a shorter chain, or of an answer that is now restated
            self.cross_check = Later(check_claim, fact.claim, fact.hyps + fact.given)

    def set_answer(self, answer: Term) -> None:
        """For a claim whose answer is not its right side."""
        self.own_answer = answer
        self.result = self.result and replace(self.result, answer=answer)

    @property
    def claim(self) -> Formula:
        return self.fact.claim

    @property
    def given(self) -> Formula:
        return all_of(self.fact.given)

    @property
    def verdict(self) -> Verdict:
        return Verdict.OPEN if self.fact.holes else Verdict.ASSUMED if self.claim in self.fact.hyps else Verdict.PROVED

    @property
    def answer(self) -> Any:
        """An equation's right side, or a set's formula."""
        found = self.own_answer if self.own_answer is not None else _right_side(self.claim)
        if found is None:
            raise located(InputError(f"{plain(self.claim)} is not an equation or a set", "use .claim"))
        return found

    def at(self, **values: Any) -> Statement:
        """The statement at these values of its symbols."""
        fact, chosen = (
            self.fact,
            {name: (self.source.expr if self.source else expr)(value) for name, value in values.items()},
        )
        bound = fact.claim.variables if isinstance(fact.claim, Quant) and fact.claim.op == "forall" else ()
        free = [symbol for claim in (fact.claim, *fact.hyps, *fact.given) for symbol in free_symbols(claim)]
        for name in chosen.keys() - {symbol.name for symbol in (*bound, *free)}:
            raise located(InputError(f"{plain(fact.claim)} has no symbol {name}"))
        outer: dict[Any, Expr] = {s: chosen[s.name] for s in free if s.name in chosen and s not in bound}
        inner = {n: chosen[symbol.name] for n, symbol in enumerate(bound) if symbol.name in chosen}
        fact = kernel.instantiate(fact, outer)
        if inner and isinstance(fact.claim, Quant):  # by position, since `instantiate` may have renamed them
            fact = kernel.specialize(fact, {fact.claim.variables[n]: value for n, value in inner.items()})
        instance = Statement(fact, self.label)
        instance.source = self.source
        return instance

    def restate(self, answer: Any) -> Self:
        """Prove that the answer can be written in this form, and print that."""
        if self.on_restate is None:
            raise located(InputError("only a derived answer can be restated", "write the claim in the form you want"))
        self.on_restate(answer)
        return self

    def to_sympy(self) -> Any:
        """The answer as a SymPy expression."""
        from symgum.terms.sympy_bridge import to_sympy

        return to_sympy(self.answer)

    def to_function(self, *symbols: Sym) -> Callable[..., Any]:
        """The answer as a NumPy function of these symbols; by default, of all its symbols in alphabetical order."""
        from symgum.numeric.evaluate import to_function

        return to_function(self.answer, symbols or sorted(free_symbols(self.answer), key=lambda symbol: symbol.name))

    def _repr_latex_(self) -> str:
        """For Jupyter."""
        notation = self.source.notation if self.source else {}
        conditions = rf"\text{{ given }} {latex(self.given, notation)}" if self.fact.given else ""
        return rf"$\displaystyle {latex(self.claim, notation)} \qquad \text{{{self.verdict}}}{conditions}$"

    def __repr__(self) -> str:
        conditions = f" given {plain(self.given)}" if self.fact.given else ""
        return f"{self.verdict}: {plain(self.claim)}{conditions}"


def _right_side(claim: Formula) -> Term | None:
    match claim:
        case Rel("==", _, right):
            return right
        case Iff(_, condition):
            return condition
        case Quant("forall", _, body) | Implies(_, body):
            return _right_side(body)
    return None


# `print` and Jupyter look for these methods, and `terms` may not import the printers.
Term.__str__ = plain  # type: ignore[assignment, method-assign]
Term._repr_latex_ = lambda term: rf"$\displaystyle {latex(term)}$"  # type: ignore[attr-defined]
