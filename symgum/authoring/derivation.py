"""`Derivation`: the front door for scripts."""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from typing import Any

from symgum.authoring.chains import Calc
from symgum.authoring.narrative import sentence
from symgum.authoring.places import located
from symgum.authoring.sets import Sets
from symgum.authoring.statements import Statement
from symgum.errors import InputError, SymgumError
from symgum.numeric.outcome import CrossCheck
from symgum.proof.record import Block, Chain, Display, Paragraph, Record
from symgum.report.rendering import render


class CrossCheckError(SymgumError):
    """NumPy disagrees with a result."""


class Derivation(Sets):
    """Symbols, assumptions, results and prose, in the order of the report. Each step is checked as it is made."""

    def __getitem__(self, label: str) -> Statement:
        """The result or assumption with this label, for use here or in another derivation."""
        if label not in self._statements:
            raise located(InputError(f"no result has the label {label}", f"choose from {', '.join(self._statements)}"))
        return self._statements[label]

    def assert_proved(self) -> None:
        """For tests: fails unless there are results, all of them proved, and NumPy disagrees with none."""
        results = self.record().results
        left = [f"{r.label} is {r.verdict}: {r.reason}" for r in results if r.verdict not in ("proved", "assumed")]
        if left or not results:
            raise AssertionError("\n".join(left) or "the derivation has no results")

    def _repr_html_(self) -> str:
        """For Jupyter. The frame keeps the report's styles off the notebook."""
        return f'<iframe srcdoc="{escape(render(self.record(), "html"))}" width="100%" height="600"></iframe>'

    def record(self) -> Record:
        """Everything so far, with each result cross-checked in floating point."""
        self._require_entered()
        for label, place in self._references.items():
            if label not in self._labels:
                remedy = f"choose from {', '.join(sorted(self._labels))}" if self._labels else None
                raise located(InputError(f"nothing has the label {label}", remedy), place)
        return Record(self.title, _blocks(self._pages[0]), dict(self.notation))


def _blocks(page: Iterable[Any]) -> tuple[Block, ...]:
    groups = ([_block(item)] if isinstance(item, Statement) else item() if callable(item) else [item] for item in page)
    return tuple(block for group in groups for block in group)


def _block(statement: Statement) -> Block:
    if (result := statement.result) is None:
        return statement.chain if isinstance(statement, Calc) else Display((statement.claim,), note=statement.note)
    check = statement.cross_check() if statement.cross_check else CrossCheck(None)
    if check.agrees is False:
        remedy = "check what it cites or leaves open; if nothing, this is a fault in symgum"
        raise located(CrossCheckError(f"NumPy disagrees with {result.label}: {check.detail}", remedy), statement.place)
    proof = _proof_by(statement.chain) if isinstance(statement, Calc) else _blocks(statement.proof)
    return replace(result, proof=proof, numeric=check)


def _proof_by(chain: Chain) -> tuple[Block, ...]:
    """A chain of one link would only repeat the statement."""
    if len(chain.links) > 1:
        return (chain,)
    return tuple(Paragraph(sentence(link.note)) for link in chain.links if link.note)
