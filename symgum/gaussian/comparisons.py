"""Reachable sets, and the comparison of two families, as blocks of a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from symgum.gaussian import describing, families
from symgum.gaussian.checking import check_inclusion, check_reach, check_same_law
from symgum.gaussian.describing import assignments
from symgum.gaussian.model import LinearModel
from symgum.gaussian.pictures import sets_figure
from symgum.gaussian.shortening import left_side
from symgum.numeric.threads import one_thread
from symgum.proof.record import Block, Heading, Paragraph, Prose, Record, Result
from symgum.terms import (
    Formula,
    Iff,
    Named,
)


@one_thread()
def of_families(first: LinearModel, second: LinearModel, reach: Sequence[int], figure: bool) -> Record:
    inclusions = families.compare_families(first, second, reach)
    sets = [found.inner for found in inclusions]
    blocks: list[Block] = []
    for n, found in enumerate(sets, 1):
        blocks += [Heading((f"The family {found.model.name}",)), *describing.statement_of(found.model, f"model_{n}")]
        blocks += [*[correlations_defined(found, reach)] * (n == 1), reach_result(found, f"_{n}")]
    blocks.append(Heading(("Comparison",)))
    data: dict[str, Any] = {"reachable": [found.result.answer for found in sets]}
    for inclusion in inclusions:
        blocks.append(_inclusion_result(inclusion))
        witness = {s.name: v for s, v in (inclusion.witness or {}).items()} or None
        parameters = None if inclusion.parameters is None else {s.name: v for s, v in inclusion.parameters.items()}
        data[inclusion.result.label] = {"holds": inclusion.holds, "witness": witness, "parameters": parameters}
    if all(found.holds for found in inclusions):
        blocks.append(Paragraph(("So the two families reach the same set.",)))
    if figure and all(found.result.answer is not None for found in sets):
        blocks.append(sets_figure(sets, inclusions))
    data["same_law_when"] = None
    if len(first.observed) == len(second.observed) and not first.never_stable and not second.never_stable:
        result = families.same_law(first, second)
        data["same_law_when"] = result.answer
        blocks += [Heading(("The same law",)), *_same_law_blocks(first, second, result)]
    return Record(f"The families {first.name} and {second.name}", tuple(blocks), data=data)


def correlations_defined(found: families.Reach, lags: Sequence[int]) -> Paragraph:
    x, plural = found.model.observed[0][found.model.equations.time], "s" * bool(lags[1:])
    count = " and ".join(filter(None, (", ".join(map(str, lags[:-1])), str(lags[-1]))))
    return Paragraph(
        (
            "Write ",
            *describing.listed(found.correlations),
            f" for the autocorrelation{plural} at lag{plural} {count} of ",
            x,
            ". Parameters are admissible if the model is stable, no variance is negative and its constraints hold.",
        )
    )


def reach_result(found: families.Reach, subscript: str) -> Result:
    result = found.result
    if not isinstance(result.answer, Formula):
        return result
    slots = ", ".join(f"#{n}" for n in range(1, len(found.lags) + 1))
    template = (f"({slots})" if found.lags[1:] else slots) + r" \in \mathcal{S}" + subscript
    statement = Iff(Named(template, found.correlations, left_side(result.statement)), result.answer)
    steps: Prose = (
        "By the stationary covariances, admissible parameters reach a point exactly when ",
        found.conditions,
    )
    proof = (Paragraph((*steps, ". Eliminating the parameters leaves the formula.")),)
    return replace(result, statement=statement, proof=proof, numeric=check_reach(found))


def _inclusion_result(found: families.Inclusion) -> Result:
    proof: Prose = ("Decide the implication over the real numbers.",)
    if found.witness:
        values: Prose = (" It is reached at ", assignments(found.parameters), ".") if found.parameters else ()
        proof = ("Substitute the point in both formulas.", *values)
    return (
        found.result
        if found.holds is None
        else replace(found.result, proof=(Paragraph(proof),), numeric=check_inclusion(found))
    )


def _same_law_blocks(first: LinearModel, second: LinearModel, result: Result) -> Iterator[Block]:
    if shared := [p for p in first.parameters if p in second.parameters]:
        yield Paragraph(
            ("The models share the parameter" + "s" * bool(shared[1:]) + " ", *describing.listed(shared), ".")
        )
    if not isinstance(result.answer, Formula):
        yield result
        return
    proof = (
        Paragraph(
            (
                "Stationary Gaussian processes have one law when their means and spectra agree. "
                "Clear the denominators, and compare coefficients.",
            )
        ),
    )
    premises = ("For admissible parameters",)
    statement = Iff(Named(r"\text{the laws agree}", (), left_side(result.statement)), result.answer)
    yield replace(
        result,
        statement=statement,
        premises=premises,
        proof=proof,
        numeric=check_same_law(first, second, result.answer),
    )
