"""Assembles the report on a chain, a section at a time, so that a deadline loses only what is unfinished."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from symgum.errors import LimitError
from symgum.markov import numeric_report, symbolic_report
from symgum.markov.chain import MarkovChain, NonNegativeMatrix, tolerance
from symgum.markov.parametric import ParametricChain
from symgum.markov.products import ChainFamily, ChainProduct
from symgum.markov.sections import Part, Section
from symgum.proof.record import Record, Result, Verdict
from symgum.terms import TRUE

Subject = NonNegativeMatrix | ParametricChain | ChainProduct | ChainFamily
NOTATION = {
    "tau_1": r"\tau_1",
    "tau_B": r"\tau_B",
    "t_forget": r"t_{\mathrm{forget}}",
    "index": r"\mathrm{index}",
    "classes": r"\mathrm{classes}",
}


def _parts(subject: Subject, epsilon: Fraction) -> tuple[str, list[Part]]:
    if isinstance(subject, ChainFamily):
        return f"Products of a family of matrices on {subject.size} states", symbolic_report.family_parts(subject)
    if isinstance(subject, ChainProduct):
        rest = _parts(subject.chain, epsilon)[1]
        return f"A product of matrices on {subject.chain.size} states", [symbolic_report.product_part(subject), *rest]
    size = f"{subject.size:,} state{'s' * (subject.size > 1)}"
    if isinstance(subject, ParametricChain):
        return f"A Markov chain on {size}, with parameters", symbolic_report.parametric_parts(subject, epsilon)
    kind = "Markov chain" if isinstance(subject, MarkovChain) else "non-negative matrix"
    return f"A {kind} on {size}", numeric_report.parts(subject, epsilon)


def _unfinished(part: Part, reason: str) -> Section:
    result = Result(part.label, TRUE, Verdict.OPEN, title=(part.title,), reason=reason)
    return Section([result], dict.fromkeys(part.keys))


def stages(subject: Subject, epsilon: Any) -> Iterator[Record]:
    """Ever fuller reports. In each, the sections still to come are open."""
    title, parts = _parts(subject, tolerance(epsilon))
    sections = [_unfinished(part, "out of time; raise --timeout") for part in parts]
    for n, part in enumerate(parts):
        try:
            sections[n] = part.make(part)
        except LimitError as error:
            sections[n] = _unfinished(part, error.message)
        data: dict[str, Any] = {}
        for section in sections:
            data |= {key: value for key, value in section.data.items() if data.get(key) is None}
        blocks = tuple(block for section in sections for block in section.blocks)
        data["open"] = [block.label for block in blocks if isinstance(block, Result) and block.verdict is Verdict.OPEN]
        yield Record(title, blocks, NOTATION, data)
