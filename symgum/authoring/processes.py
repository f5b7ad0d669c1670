"""Processes in a script: draws from Gaussian laws, and sequences defined by recursion."""

from dataclasses import dataclass
from typing import Any

from symgum.authoring.narrative import enumeration, tag_text
from symgum.authoring.places import located
from symgum.authoring.proofs import Proofs
from symgum.authoring.statements import Statement
from symgum.errors import InputError, RuleError
from symgum.proof import probability
from symgum.proof.record import Display, Prose, Ref
from symgum.terms import Draw, Index, Kind, Model, Quant, Sym, Term, all_of, conjuncts, free_symbols


@dataclass(frozen=True)
class Normal:
    """A Gaussian law. A variance of zero is a point mass."""

    mean: Any
    var: Any


@dataclass(frozen=True)
class Drawn:
    """One line of a model: `target` is drawn from `law`. `tag` is its number in the source paper."""

    target: Index
    law: Normal
    tag: str | None = None


class Processes(Proofs):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._origins: dict[Term, str] = {}

    def model(self, *lines: Drawn) -> Statement:
        """Assume that processes follow these draws, each with fresh noise, and that no variance is negative.

        Returns the statement that such processes exist.
        """
        if self._in_proof:
            raise located(InputError("a proof cannot add a model", "state it before the lemma, or obtain(model)"))
        draws = tuple(Draw(line.target, self.expr(line.law.mean), self.expr(line.law.var)) for line in lines)
        times = {s for draw in draws for s in free_symbols(draw.target) if s.kind is not Kind.RANDOM}
        if len(times) != 1:
            raise located(InputError("the draws must share one time index", "draw x[0], and x[t + 1] for a natural t"))
        model = Model(times.pop(), draws)
        try:
            existence = probability.model_exists(model)
        except RuleError as error:
            raise located(InputError(error.message)) from None
        self._require_new(*probability.drawing_order(model))
        needs = [hyp for hyp in existence.hyps if free_symbols(hyp) or not self._attempt(hyp, [])]
        self._suppose(all_of([model, *needs]), must_be_possible=True, shown=True)
        self._lead_in("Assume these draws, each with fresh noise:")
        for draw, line in zip(draws, lines, strict=True):
            self._origins[draw] = self._claim_label(None, "draw")
            self._add(Display((draw,), self._origins[draw], tag_text(line.tag)))
        return Statement(existence)

    def define(self, sequence: Sym, n: Sym, first: Any, following: Any, label: str | None = None) -> Statement:
        """Let `sequence[0]` be `first` and `sequence[n + 1]` be `following`, for the rest of the block.

        Returns the statement that the sequence exists.
        """
        self._require_new(sequence)
        existence = probability.recursion(sequence, n, self.expr(first), self.expr(following))
        self._take_witness(existence, shown=True)
        body = existence.claim.body if isinstance(existence.claim, Quant) else existence.claim
        equations = tuple(part.body if isinstance(part, Quant) else part for part in conjuncts(body))
        label = self._claim_label(label, "definition")
        self._origins |= dict.fromkeys(equations, label)
        self._lead_in("Define")
        self._add(Display(equations, label))
        return Statement(existence, label)

    def _require_new(self, *sequences: Sym) -> None:
        for sequence in sequences:
            if any(sequence in free_symbols(claim) for claim in self._assumptions()):
                raise located(InputError(f"{sequence.name} already has a meaning here", "choose a new name"))

    def _origin(self, definitions: list[Any]) -> Prose:
        labels = [
            label for label in dict.fromkeys(self._origins.values()) if label in map(self._origins.get, definitions)
        ]
        return ("by ", *enumeration([Ref(label) for label in labels])) if labels else ()
