"""`confirm`: the audit of a derivation, a record or a checked document."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symgum.proof.auditing import Audit, audit
from symgum.proof.conditions import domain_conditions
from symgum.proof.judging import prepared
from symgum.proof.record import Record, Result
from symgum.proof.steps import Method, Step
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import TRUE, Formula, Quant, all_of, forall, free_symbols, implies

if TYPE_CHECKING:
    from symgum.authoring.derivation import Derivation
    from symgum.documents import findings


def confirm(subject: "Derivation | Record | findings.Checked", timeout: float | None = None) -> Audit:
    """Prove the proved results again with the small checker. `timeout` is for each step."""
    if hasattr(subject, "steps"):
        return audit([_as_reported(step) for step in subject.steps if step.verdict == "proved"], timeout)
    return audit((subject if isinstance(subject, Record) else subject.record()).results, timeout)


def _as_reported(step: "findings.Step") -> Result:
    """A step of a document is proved afresh from what its report lists: the statements used, and the conditions."""
    found, result = step.finding, Result(f"{step.file}:{step.line}", TRUE, step.verdict)
    used = [_where_defined(use.formula) for use in found.uses if use.formula is not None]
    if found.claim is None or len(used) < len(found.uses):
        return result
    if any(map(imaginary_units, (found.claim, found.given, *used))):  # the small checker would take a unit for real
        return result
    claim, known = prepared(found.claim, (*used, found.given))
    # The report leaves out that the bounds of a sum make a range, where the document does not state them.
    tacit = [part for part in domain_conditions(claim) if {s.name[0] for s in free_symbols(part)} == {"?"}]
    method = Method.DOCUMENTS if used else Method.NORMAL_FORMS
    return replace(result, steps=frozenset([Step(method, (*known, *tacit), claim)]))


def _where_defined(statement: Formula) -> Formula:
    """To define f(x) as 1/x is not to claim that 1/0 has a value."""
    match statement:
        case Quant("forall", variables, body):
            return forall(variables, implies(all_of(domain_conditions(body)), body))
    return statement
