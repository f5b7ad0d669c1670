"""What checking found, and its record."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from symgum.documents.context import Use
from symgum.documents.quoting import quoted, sign, typeset
from symgum.documents.tokens import Problem
from symgum.proof.record import Block, Display, Paragraph, Prose, Record, Result, Verdict
from symgum.syntax.latex_reader import author_latex as latex
from symgum.syntax.latex_symbols import imaginary_units, is_opaque
from symgum.terms import TRUE, Eq, Expr, Formula, Kind, Rel, Sym, Term, free_symbols

JUDGED = (Verdict.PROVED, Verdict.REFUTED, Verdict.NUMERIC)
_PLACE = re.compile(r"(?<!\\)#\d")


@dataclass(frozen=True)
class Fix:
    """One side, as `term`, after changing `old` to `new` in it."""

    side: Literal["left", "right"]
    kind: str
    old: Expr
    new: Expr
    term: Expr

    def mended(self, claim: Rel) -> Rel:
        return Eq(claim.left, self.term) if self.side == "right" else Eq(self.term, claim.right)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str = ""
    claim: Rel | None = None
    given: Formula = TRUE
    cites: tuple[str, ...] = ()
    uses: tuple[Use, ...] = ()
    residual: Term | None = None
    counterexample: Mapping[Term, Term] | None = None
    fix: Fix | None = None
    provided: tuple[Use, ...] = ()  # those of `uses` that the text may not mean to hold at the step
    spoils_next: bool = False  # the same slip is why the next link fails


@dataclass(frozen=True)
class Step:
    """One relation between two neighbours in a chain. `lhs`, `rel` and `rhs` are LaTeX, with macros expanded."""

    file: str
    line: int
    lhs: str
    rel: str
    rhs: str
    finding: Finding

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def read_as(self) -> str | None:
        """The claim as it was judged, in LaTeX printed from its term. An unread step has none."""
        claim = self.finding.claim
        return None if claim is None else f"{latex(claim.left)} {sign(self.rel)} {latex(claim.right)}"

    @property
    def symbols(self) -> dict[str, list[str]]:
        """By kind, the symbols of the claim that were not read as fixed real numbers."""
        found: dict[str, list[str]] = {}
        for symbol in () if self.finding.claim is None else free_symbols(self.finding.claim):
            if (kind := _kind(symbol)) and not symbol.name.startswith("?"):
                name = _PLACE.sub(r"{\\cdot}", symbol.name) if "#" in symbol.name else latex(symbol)
                found.setdefault(kind, []).append(name)
        return {kind: list(dict.fromkeys(names)) for kind, names in found.items()}

    def as_json(self) -> dict[str, Any]:
        found, fix = self.finding, self.finding.fix
        always = {name: getattr(self, name) for name in ("file", "line", "lhs", "rel", "rhs", "verdict")}
        point = found.counterexample
        optional = {
            "read_as": self.read_as,
            "symbols": self.symbols or None,
            "reason": found.reason or None,
            "given": found.given if found.verdict is Verdict.PROVED else None,
            "cites": found.cites or None,
            "uses": [{**use.place._asdict(), "latex": use.latex} for use in found.uses] or None,
            "provided": [{**use.place._asdict(), "latex": use.latex} for use in found.provided] or None,
            "residual": found.residual,
            "counterexample": None if point is None else {latex(name): latex(value) for name, value in point.items()},
            "fix": fix and latex(fix.term),
            "edit": fix and {"side": fix.side, "kind": fix.kind, "old": latex(fix.old), "new": latex(fix.new)},
        }
        return always | {key: value for key, value in optional.items() if value is not None}

    def as_result(self, label: str) -> Result:
        found = self.finding
        notes: list[Block] = []
        if self.verdict in JUDGED:
            kinds = ((f"{kind.capitalize()}: ", typeset(", ".join(names)), ".") for kind, names in self.symbols.items())
            notes += [Paragraph(("Read as",)), Display((typeset(self.read_as or ""),)), *map(Paragraph, kinds)]
        notes += [Paragraph((f"Uses {use.place}: ", quoted(use.latex))) for use in found.uses]
        if fix := found.fix:
            said: Prose = (f"Changing {fix.kind}, ", fix.old, " to ", fix.new, f", mends the {fix.side} side:")
            notes += [Paragraph(said), Display((fix.term,))]
        written = f"{self.lhs} {self.rel} {self.rhs}"
        return Result(
            label,
            TRUE if found.claim is None else quoted(self.lhs, self.rel, self.rhs),
            found.verdict,
            kind="step",
            title=(f"{self.file}:{self.line}",),
            given=found.given,
            cites=found.cites,
            proof=tuple(notes),
            reason=f"{found.reason}: {written}" if found.claim is None else found.reason,
            counterexample=found.counterexample,
        )


def _kind(symbol: Sym) -> str:
    if imaginary_units(symbol):
        return "imaginary unit"
    if is_opaque(symbol):
        return "opaque"
    form = "" if not symbol.shape else "vector" if symbol.shape[1] == 1 else "matrix"
    return f"{'' if symbol.kind is Kind.REAL else symbol.kind.value} {form}".strip()


def inline(term: Term) -> str:
    """A formula within a reason."""
    return f"${latex(term)}$"


@dataclass(frozen=True)
class Checked:
    """The steps in the order of the documents, and the problems met on the way."""

    steps: Sequence[Step]
    problems: Sequence[Problem]

    @property
    def counts(self) -> dict[str, int]:
        counted = Counter(step.verdict for step in self.steps)
        return {verdict.value: counted[verdict] for verdict in Verdict}

    def record(self) -> Record:
        problems = [Paragraph((f"{problem.place}: {problem.message}",)) for problem in self.problems]
        results = [step.as_result(f"step{n}") for n, step in enumerate(self.steps, 1)]
        data = {
            "steps": [step.as_json() for step in self.steps],
            "counts": self.counts,
            "problems": [{**problem.place._asdict(), "message": problem.message} for problem in self.problems],
            "results": [],
        }
        return Record("Checked steps", (*problems, *results), data=data)
