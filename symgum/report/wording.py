"""The words around a result's formulas, which every format shares."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from symgum.numeric.outcome import CrossCheck
from symgum.proof.record import Block, Case, Heading, Paragraph, Prose, Record, Ref, Result, Table, Verdict
from symgum.terms import TRUE, Expr, Formula, Iff, Rel, Term, all_of


@dataclass(frozen=True)
class NumberedRef(Ref):
    """A mention of a result by its own number, even if it has a tag."""


_WARNINGS = {
    Verdict.REFUTED: "This is false",
    Verdict.NUMERIC: "This agrees at sampled points and is not proved",
    Verdict.OPEN: "This is not proved",
    Verdict.UNREAD: "This could not be read",
}


def listed(items: Iterable[Prose], last: str = " and ") -> Prose:
    parts = list(items)
    joints = [*[", "] * (len(parts) - 2), last, ""][-len(parts) :]
    return tuple(piece for part, joint in zip(parts, joints, strict=False) for piece in (*part, joint) if piece != "")


def sentence(text: Prose, mark: str = ".") -> Prose:
    """The text with a closing mark, unless it has one."""
    ended = not text or (isinstance(text[-1], str) and text[-1].rstrip().endswith(tuple(".,:;!?")))
    return text if ended else (*text, mark)


def shown_statement(result: Result) -> Formula:
    """Cases stand in for the right side of an equivalence."""
    statement = result.statement
    return statement.left if result.cases is not None and isinstance(statement, Iff) else statement


def premises(result: Result) -> Prose:
    told = result.premises or (("If ", all_of(result.assumptions)) if result.assumptions else ())
    return sentence(told, ",")


def after_statement(result: Result) -> Prose:
    """The rest of the sentence that the statement is part of."""
    provided: Prose = () if result.given == TRUE else ("provided ", result.given)
    if result.cases is None:
        return sentence(provided)
    count = len(result.cases)
    claim = {0: "never holds", 1: "holds exactly in this case"}.get(count, "holds exactly in these disjoint cases")
    return (claim + ", " * bool(provided), *provided, ":" if count else ".")


def remarks(result: Result) -> Prose:
    """What a reader must know before relying on the result."""
    said: list[Prose] = []
    if result.verdict in _WARNINGS:
        said.append((_WARNINGS[result.verdict] + (f": {result.reason}" if result.reason else ""),))
    elif result.reason:
        said.append((result.reason[0].upper() + result.reason[1:],))
    if result.counterexample:
        said.append(("Counterexample: ", *listed(_assignments(result.counterexample), ", ")))
    if result.cites:
        said.append(("It rests on ", *listed((cited,) for cited in result.cites)))
    if result.numeric and result.numeric.agrees is False:
        said.append((f"The cross-check {cross_check(result.numeric)}",))
    return tuple(piece for text in said for piece in (" ", *sentence(text)))[1:]


def _assignments(values: Mapping[Term, Term]) -> Iterable[Prose]:
    for name, value in values.items():
        yield (Rel("==", name, value),) if isinstance(name, Expr) and isinstance(value, Expr) else (name, ": ", value)


def case_text(case: Case) -> Prose:
    outcome = [*(Rel("==", unknown, value) for unknown, value in case.values.items())]
    then = all_of([*outcome, *([] if case.then is None else [case.then])])
    if case.when == TRUE:
        text: Prose = ("Always",) if then == TRUE else (then,)
    else:
        text = (case.when,) if then == TRUE else ("If ", case.when, ", then ", then)
    return (*text, ". ", *sentence(case.note)) if case.note else (*text, ".")


def cross_check(check: CrossCheck | None) -> str:
    if check is None or check.agrees is None:
        return f"none: {check.detail}" if check and check.detail else "none"
    details = "; ".join(filter(None, (*check.methods, check.detail)))
    return ("agrees" if check.agrees else "DISAGREES") + (f": {details}" if details else "")


def tally(results: Iterable[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def closing_section(record: Record) -> tuple[Block, ...]:
    """The table of verdicts and cross-checks."""
    if not (results := record.results):
        return ()
    introduction = (
        f"Verdicts: {tally(results)}. A proved result was established by exact reasoning. "
        "Its cross-check is an independent numerical test, which proves nothing by itself."
    )
    table = Table((("Result",), ("Verdict",), ("Cross-check",)), tuple(map(_verdict_row, results)))
    return Heading(("Verdicts and cross-checks",)), Paragraph((introduction,)), table


def _verdict_row(result: Result) -> tuple[Prose, ...]:
    name: Prose = (NumberedRef(result.label), *((": ", *result.title) if result.title else ()))
    given: Prose = () if result.given == TRUE else (", given ", result.given)
    cites = (", citing ", *listed((cited,) for cited in result.cites)) if result.cites else ()
    return name, (str(result.verdict), *given, *cites), (cross_check(result.numeric),)
