"""A record as JSON, in which every formula is a string of plain syntax."""

import json
from typing import Any

from symgum.proof.record import Case, Record, Ref, Result
from symgum.report.files import SIGNATURE
from symgum.syntax.plain_printer import plain
from symgum.terms import Term


def as_json(record: Record) -> str:
    """`record.data` may hold terms and cases at any depth, and may replace `results`."""
    content = {"title": record.title, **record.data}
    content.setdefault("results", record.results)
    return json.dumps(content | {"generator": SIGNATURE}, indent=2, ensure_ascii=False, default=_value) + "\n"


def _value(value: Any) -> Any:
    if isinstance(value, Term):
        return plain(value)
    if isinstance(value, Case):
        found = {"when": value.when, "values": {plain(unknown): term for unknown, term in value.values.items()}}
        return found if value.then is None else found | {"then": value.then}
    if isinstance(value, Result):
        return _result(value)
    raise TypeError(f"no JSON for {type(value).__name__}")


def _result(result: Result) -> dict[str, Any]:
    check, point = result.numeric, result.counterexample
    title = "".join(p if isinstance(p, str) else p.label if isinstance(p, Ref) else plain(p) for p in result.title)
    always = {
        "label": result.label,
        "kind": result.kind,
        "title": title,
        "verdict": result.verdict,
        "assumptions": result.assumptions,
        "statement": result.statement,
        "answer": result.answer,
        "given": result.given,
        "cites": result.cites,
        "numeric": {"agrees": None} if check is None else {"agrees": check.agrees, "methods": check.methods},
    }
    if check and check.detail:
        always["numeric"] = {"agrees": check.agrees, "methods": check.methods, "detail": check.detail}
    optional = {
        "tag": result.tag,
        "cases": result.cases,
        "reason": result.reason or None,
        "counterexample": None if point is None else {plain(name): value for name, value in point.items()},
    }
    return always | {key: value for key, value in optional.items() if value is not None}
