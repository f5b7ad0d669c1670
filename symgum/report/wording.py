"""The words around a result's formulas, which every format shares."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import cast

from symgum.numeric.outcome import CrossCheck
from symgum.proof.record import Block, Case, Figure, Heading, Paragraph, Prose, Record, Ref, Result, Table, Verdict
from symgum.syntax.precedence import Level, chains, level
from symgum.terms import (
    TRUE,
    And,
    Expr,
    Formula,
    Iff,
    Implies,
    Kind,
    Model,
    Named,
    Or,
    Quant,
    Rel,
    Sym,
    Term,
    all_of,
    free_symbols,
)


@dataclass(frozen=True)
class NumberedRef(Ref):
    """A mention of a result by its own number, even if it has a tag."""


_KINDS = {kind: kind.value for kind in Kind} | {Kind.INTEGER: "integers", Kind.FUNCTION: "functions"}
_WHOLE = {Kind.NATURAL: ("a natural number", "natural numbers"), Kind.INTEGER: ("an integer", "integers")}
_WARNINGS = {
    Verdict.REFUTED: "This is false",
    Verdict.NUMERIC: "This is only numerical, and is not proved",
    Verdict.OPEN: "This is not proved",
    Verdict.UNREAD: "This could not be read",
}


def listed(items: Iterable[Prose], last: str = " and ") -> Prose:
    parts = list(items)
    joints = [*[", "] * (len(parts) - 2), last, ""][-len(parts) :]
    return tuple(piece for part, joint in zip(parts, joints, strict=False) for piece in (*part, joint) if piece != "")


def spoken(text: Prose) -> Prose:
    """The text with `and` and `or` as words between formulas, where a line may break."""
    return tuple(piece for part in text for piece in (_spoken(part) if isinstance(part, Term) else (part,)))


def _spoken(term: Term, inside: Level | None = None) -> Prose:
    said: Prose = (term,)
    if isinstance(term, Or):
        said = tuple(piece for part in term.parts for piece in (" or ", *_spoken(part, Level.OR)))[1:]
    elif isinstance(term, And) and len(groups := chains(term.parts)) > 1:
        links = (group[0] if len(group) == 1 else And(cast(tuple[Formula, ...], tuple(group))) for group in groups)
        said = listed(_spoken(link, Level.AND) for link in links)
    return ("(", *said, ")") if inside and (len(said) > 1 or level(term) < inside) else said


def sentence(text: Prose, mark: str = ".") -> Prose:
    """The text with a closing mark, unless it has one."""
    ended = not text or (isinstance(text[-1], str) and text[-1].rstrip().endswith(tuple(".,:;!?")))
    return text if ended else (*text, mark)


def as_rows(term: Term) -> tuple[Term, ...]:
    """A model's draws and a conjunction's equations stand one to a row."""
    if isinstance(term, Model):
        return term.body
    equations = isinstance(term, And) and all(isinstance(part, Rel) and part.op == "==" for part in term.parts)
    return term.parts if isinstance(term, And) and equations else (term,)


def has_formula(result: Result) -> bool:
    return result.verdict not in (Verdict.UNREAD, Verdict.OPEN) or result.statement != TRUE


def shown_statement(result: Result) -> Formula:
    """Cases stand in for the right side of an equivalence."""
    statement = result.statement
    return statement.left if result.cases is not None and isinstance(statement, Iff) else statement


def premises(result: Result, clauses: Iterable[Prose] = ()) -> Prose:
    """The words that lead up to the displayed statement."""
    said = [*filter(None, [sentence(result.premises, ",")]), *clauses]
    said += [("the condition",)] * (result.cases is not None)
    text = tuple(piece for clause in said for piece in (" ", *clause))[1:]
    return text if result.premises or not text else (str(text[0]).capitalize(), *text[1:])


def in_words(result: Result) -> tuple[Prose, Formula]:
    """The statement as a paper puts it: outer quantifiers and premises in words, and then the rest."""
    claim = shown_statement(result)
    clauses: list[Prose] = []
    while result.cases is None:
        match claim:
            case Quant("forall", variables, body) if not any(variable.shape for variable in variables):
                groups = groupby(variables, lambda variable: variable.kind)
                ranges = [(f"all {_KINDS[kind]} ", *listed((v,) for v in group)) for kind, group in groups]
                clauses.append(("for ", *listed(ranges), ","))
            case Implies(premise, body):
                clauses.append(("if ", premise, ", then"))
            case _:
                break
        claim = body
    return premises(result, clauses), claim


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
        said.append(_with_formulas(result, _WARNINGS[result.verdict] + (f": {result.reason}" if result.reason else "")))
    elif result.reason:
        said.append(_with_formulas(result, result.reason[0].upper() + result.reason[1:]))
    if result.counterexample:
        said.append(("Counterexample: ", *listed(_assignments(result.counterexample), ", ")))
    if result.cites:
        said.append(("It rests on ", *listed((cited,) for cited in result.cites)))
    if result.numeric and result.numeric.agrees is False:
        said.append((f"The cross-check {cross_check(result.numeric)}",))
    return tuple(piece for text in said for piece in (" ", *sentence(text)))[1:]


def _with_formulas(result: Result, reason: str) -> Prose:
    """The reason for a document's step has LaTeX between dollars, which is safe to set once the step has been read."""
    if result.kind != "step" or not has_formula(result):
        return (reason,)
    return tuple(Named(part, (), TRUE) if n % 2 else part for n, part in enumerate(reason.split("$")) if part)


def _assignments(values: Mapping[Term, Term]) -> Iterable[Prose]:
    for name, value in values.items():
        yield (Rel("==", name, value),) if isinstance(name, Expr) and isinstance(value, Expr) else (name, ": ", value)


def case_texts(cases: Sequence[Case], solved: bool = False) -> list[Prose]:
    """In a solution, an unknown that a case neither solves for nor mentions is said to be free."""
    unknowns = list(dict.fromkeys(unknown for case in cases for unknown in case.values)) if solved else []
    return [_case_text(case, unknowns) for case in cases]


def _case_text(case: Case, unknowns: Iterable[Sym]) -> Prose:
    outcome = [*(Rel("==", unknown, value) for unknown, value in case.values.items())]
    then = all_of([*outcome, *([] if case.then is None else [case.then])])
    free = [(unknown,) for unknown in unknowns if unknown not in free_symbols(case.when & then)]
    text: Prose = () if then == TRUE else (then,)
    if free:
        text = (*text, ", and " * bool(text), *listed(free), " is free" if len(free) == 1 else " are free")
    if case.when != TRUE:
        text = ("If ", case.when, ", then ", *text) if text else (case.when,)
    text = text or ("Always",)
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
    methods = list(dict.fromkeys(method for result in results if result.numeric for method in result.numeric.methods))
    keys = {method: chr(ord("a") + n % 26) * (n // 26 + 1) for n, method in enumerate(methods)}
    legend = "; ".join(f"({key}) {method}" for method, key in keys.items())
    introduction = (
        f"Verdicts: {tally(results)}. A proved result was established by exact reasoning. "
        "Its cross-check is an independent numerical test, which proves nothing by itself."
        + (f" The tests are: {legend}." if legend else "")
    )
    table = Table((("Result",), ("Verdict",), ("Cross-check",)), tuple(_verdict_row(r, keys) for r in results))
    return Heading(("Verdicts and cross-checks",)), Paragraph((introduction, *_whole_numbers(results))), table


def _whole_numbers(results: Iterable[Result]) -> Prose:
    """No formula shows that a symbol is whole, though a result may be false otherwise. A document speaks for itself."""
    claims = (claim for r in results if r.kind != "step" for claim in (r.statement, r.given, *r.assumptions))
    symbols = dict.fromkeys(symbol for claim in claims for symbol in free_symbols(claim))
    ranges: list[Prose] = []
    for kind, (one, several) in _WHOLE.items():
        if names := [(symbol,) for symbol in symbols if symbol.kind is kind]:
            ranges.append((*listed(names), f" are {several}" if names[1:] else f" is {one}"))
    return (" In these results, ", *listed(ranges, ", and "), ".") if ranges else ()


def _verdict_row(result: Result, keys: Mapping[str, str]) -> tuple[Prose, ...]:
    tag: Prose = (", ", Ref(result.label)) if result.tag else ()
    name: Prose = (NumberedRef(result.label), *tag, *((": ", *result.title) if result.title else ()))
    check = result.numeric
    used = ", ".join(sorted(keys[method] for method in check.methods)) if check and check.agrees else ""
    given: Prose = () if result.given == TRUE else (", given ", result.given)
    cites = (", citing ", *listed((cited,) for cited in result.cites)) if result.cites else ()
    return name, (str(result.verdict), *given, *cites), (f"agrees: {used}" if used else cross_check(check),)


def without_proofs(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Results and figures that stood inside a proof are kept, before the result that they served."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Result):
            kept += without_proofs(inner for inner in block.proof if isinstance(inner, Result | Figure))
        kept.append(replace(block, proof=()) if isinstance(block, Result) else block)
    return tuple(kept)
