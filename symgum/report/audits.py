"""An audit, as lines for the terminal and as JSON."""

from dataclasses import replace

from symgum.proof.auditing import Audit
from symgum.proof.record import Record
from symgum.syntax.plain_printer import plain

_LONGEST_STEP = 100


def audit_text(audit: Audit) -> str:
    proved = len(audit.confirmed) + len(audit.unconfirmed)
    lines = [f"audit: {len(audit.confirmed)} of {proved} proved results rest on the small base alone"]
    if audit.citing:
        lines[0] += f", {len(audit.citing)} of them with the theorems that they cite"
    for result in audit.unconfirmed:
        said = "has a FALSE step, by" if result.false else "proved, and also rests on"
        lines.append(f"  {result.label}: {said} {' and '.join(result.leans_on)}")
        for step in (result.false or result.steps)[:1]:
            claim = plain(step.claim)
            lines.append(f"    for {claim if len(claim) <= _LONGEST_STEP else claim[: _LONGEST_STEP - 4] + ' ...'}")
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in "\n".join([*lines, ""]))


def audit_faults(audit: Audit) -> str:
    """The message for an audit that failed."""
    steps = {step: result.label for result in reversed(audit.unconfirmed) for step in result.false}
    lines = []
    for step, label in steps.items():
        lines += [f"{label} is NOT proved: the audit found this step false: {plain(step.claim)}"]
        lines += [f"    under {plain(premise)}" for premise in step.premises]
    return "\n".join([*lines, "  remedy: this is a fault in symgum; please report it"])


def with_audit(record: Record, audit: Audit | None) -> Record:
    """For JSON, which gains the key `audit`."""
    if audit is None:
        return record
    unconfirmed = [
        {
            "label": result.label,
            "leans_on": result.leans_on,
            "steps": [step.claim for step in result.steps],
            "false": [step.claim for step in result.false],
        }
        for result in audit.unconfirmed
    ]
    return replace(record, data={**record.data, "audit": {"confirmed": audit.confirmed, "unconfirmed": unconfirmed}})
