"""What checking found, as a compiler would list it."""

from collections.abc import Collection, Iterator

from symgum.documents.findings import JUDGED, Checked, Step
from symgum.proof.record import Verdict
from symgum.syntax.latex_reader import author_latex as latex
from symgum.terms import TRUE, conjuncts

_LONGEST_SIDE = 100


def listing(checked: Checked, shown: Collection[Verdict]) -> str:
    """Errors come last, beside the counts, where a terminal leaves them in view."""
    steps = sorted((s for s in checked.steps if s.verdict in shown), key=lambda step: step.verdict is Verdict.REFUTED)
    lines = [line for step in steps for line in _lines(step)]
    total, warnings = len(checked.steps), len(checked.problems)
    counts = ", ".join(f"{count} {verdict}" for verdict, count in checked.counts.items())
    if provisional := sum(step.verdict is Verdict.PROVED and bool(step.finding.provided) for step in checked.steps):
        counts = counts.replace("proved", f"proved ({provisional} provisionally)")
    summary = f"{total} step{'s' * (total != 1)}: {counts}" if total else "no displayed relations were found"
    summary += f"; {warnings} warning{'s' * (warnings != 1)}" * bool(warnings)
    text = "\n".join([*lines, *[""] * bool(lines), summary, ""])
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def _lines(step: Step) -> Iterator[str]:
    found = step.finding
    yield f"{step.file}:{step.line}: {step.verdict}" + f": {found.reason}" * bool(found.reason)
    left, right = (side if step.verdict is Verdict.REFUTED else _shortened(side) for side in (step.lhs, step.rhs))
    if len(left) + len(right) > _LONGEST_SIDE:
        yield from (f"    {left}", f"    {step.rel} {right}")
    else:
        yield f"    {left} {step.rel} {right}"
    if step.verdict in JUDGED:
        yield f"  read as: {step.read_as}"
        if kinds := step.symbols:
            yield "  symbols: " + "; ".join(f"{kind} {', '.join(names)}" for kind, names in kinds.items())
    if found.given != TRUE:
        yield "  given: " + ", ".join(map(latex, conjuncts(found.given)))
    for use in found.uses:
        yield f"  uses {use.place}: {_shortened(use.latex)}"
    if found.cites:
        yield f"  cites: {', '.join(found.cites)}"
    if found.residual is not None and step.verdict is not Verdict.PROVED:
        yield f"  left - right: {_shortened(latex(found.residual))}"
    if found.counterexample:
        yield "  counterexample: " + ", ".join(f"{latex(k)} = {latex(v)}" for k, v in found.counterexample.items())
    if fix := found.fix:
        yield f"  fix: {fix.kind} on the {fix.side}; write {latex(fix.new)} for {latex(fix.old)}"
        if fix.term != fix.new:
            yield f"    {latex(fix.term)}"


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SIDE else text[: _LONGEST_SIDE - 4] + " ..."
