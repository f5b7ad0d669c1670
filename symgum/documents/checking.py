"""Checks documents: reads them, shares their steps among the cores, and gathers the verdicts in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from symgum.documents.chains import Chain
from symgum.documents.context import Context
from symgum.documents.deciding import decide
from symgum.documents.findings import Checked, Finding, Step
from symgum.documents.formats import read_macros, read_pieces
from symgum.documents.macros import Macro
from symgum.documents.outline import Entry, Outline, outline
from symgum.documents.pieces import Directive
from symgum.documents.tokens import Place, Problem, source, tokenize
from symgum.errors import InputError, SymgumError
from symgum.proof.record import Verdict
from symgum.syntax.latex_reader import read_latex
from symgum.terms import Formula, all_of, conjuncts, free_symbols
from symgum.workers import cores, each

_BATCH = 24  # neighbouring steps share their subterms, so they go to one process
_MOST_PROCESSES = 8
_OPTION = Place("--assume", 0)


@dataclass
class _Document:
    outline: Outline

    @cached_property
    def context(self) -> Context:
        return Context(self.outline)


@dataclass(frozen=True)
class _Job:
    document: _Document
    entry: Entry
    chain: Chain  # the entry's own, or one of its conditions
    position: int


@dataclass(frozen=True)
class _Work:
    jobs: Sequence[_Job]
    identities: bool

    def __call__(self, number: int) -> Finding:
        job = self.jobs[number]
        if job.chain is not job.entry.chain:
            return Finding(Verdict.ASSUMED, "a condition on the relation beside it")
        try:
            return decide(job.document.context, job.entry, job.position, self.identities)
        except SymgumError as error:
            return Finding(Verdict.OPEN, error.message)
        except Exception as error:  # a fault in one step must not cost the author the others
            return Finding(Verdict.OPEN, f"symgum failed on it, with {error!r}")


def check_files(
    files: Sequence[Path],
    macros: Sequence[Path],
    assumed: Sequence[str],
    identities: bool,
    timeout: float,
    progress: Callable[[int, int], None] | None,
) -> Checked:
    known, problems = read_macros(macros)
    documents = [_read(file, known, assumed) for file in files]
    problems += [problem for document in documents for problem in _problems(document)]
    jobs = [job for document in documents for job in _jobs(document)]
    findings = {}
    for number, found in each(_Work(jobs, identities), _shares(jobs), timeout):
        findings[number] = found or Finding(Verdict.OPEN, f"it was not decided in {timeout:g} s")
        if progress:
            progress(len(findings), len(jobs))
    steps = [_step(job, findings[number]) for number, job in enumerate(jobs)]
    return Checked(_without_false_support(_blamed_once(steps)), list(dict.fromkeys(problems)))


def _read(path: Path, macros: dict[str, Macro], assumed: Sequence[str]) -> _Document:
    pieces, expander = read_pieces(path, macros)
    options = [Directive(_OPTION, f"assume {latex}") for latex in assumed]

    def expanded(directive: Directive) -> Directive:
        return directive._replace(text=source(expander.expand(tokenize(directive.text, directive.place))))

    return _Document(
        outline(expanded(piece) if isinstance(piece, Directive) else piece for piece in (*options, *pieces))
    )


def _problems(document: _Document) -> Iterator[Problem]:
    """An assumption that cannot be read is never dropped in silence."""
    problems = list(document.outline.problems)
    for entry in document.outline.entries:
        if entry.ordered:
            latex = entry.chain.latex
            try:
                if not isinstance(read_latex(latex, document.context.table), Formula):
                    raise InputError("it is not a comparison")
            except InputError as error:
                problems.append(Problem(entry.chain.relations[0].place, f"cannot assume {latex}: {error.message}"))
    for problem in problems:
        if problem.place == _OPTION:
            raise InputError(f"--assume: {problem.message}", r"write a comparison in LaTeX, such as '\sigma > 0'")
        yield problem


def _jobs(document: _Document) -> Iterator[_Job]:
    for entry in document.outline.entries:
        for chain in (entry.chain, *entry.chain.conditions) if entry.display is not None else ():
            for position, relation in enumerate(chain.relations):
                if relation.op != "declares":
                    yield _Job(document, entry, chain, position)


def _shares(jobs: Sequence[_Job]) -> list[list[int]]:
    """A short document goes to one process, which reads its formulas. A long one is read here, once, and divided."""
    shares: list[list[int]] = [[] for _ in range(min(cores(), _MOST_PROCESSES))]
    for _, group in groupby(range(len(jobs)), key=lambda number: id(jobs[number].document)):
        numbers = list(group)
        batch = _BATCH if len(numbers) > 4 * _BATCH else len(numbers)
        if batch < len(numbers):
            jobs[numbers[0]].document.context.read_all()
        for start in range(0, len(numbers), batch):
            min(shares, key=len).extend(numbers[start : start + batch])
    return shares


def _step(job: _Job, finding: Finding) -> Step:
    relation, (left, right) = job.chain.relations[job.position], job.chain.sides[job.position : job.position + 2]
    # That an unstated range of a sum is a range goes without saying, and its bounds have no names to print.
    stated = [part for part in conjuncts(finding.given) if not _is_about_unstated_bounds(part)]
    finding = replace(finding, given=all_of(stated))
    return Step(relation.place.file, relation.place.line, left, relation.latex, right, finding)


def _is_about_unstated_bounds(condition: Formula) -> bool:
    names = [symbol.name for symbol in free_symbols(condition)]
    return bool(names) and all(name.startswith("?") for name in names)


def _blamed_once(steps: list[Step]) -> list[Step]:
    for n in range(1, len(steps)):
        before, step = steps[n - 1], steps[n]
        if before.finding.spoils_next and step.verdict is not Verdict.PROVED:
            reason = f"it seems to hold once line {before.line} is mended"
            steps[n] = replace(step, finding=Finding(Verdict.OPEN, reason, step.finding.claim))
    return steps


def _without_false_support(steps: list[Step]) -> list[Step]:
    """What follows from a refuted step is not proved, nor is what follows from that in turn."""
    doubted = {
        Place(step.file, step.line): Place(step.file, step.line) for step in steps if step.verdict is Verdict.REFUTED
    }
    size = -1
    while size != len(doubted):
        size = len(doubted)
        for n, step in enumerate(steps):
            origin = next((doubted[use.place] for use in step.finding.uses if use.place in doubted), None)
            if origin and step.verdict is Verdict.PROVED:
                reason = f"it rests on the refuted step at {origin}"
                steps[n] = replace(
                    step, finding=Finding(Verdict.OPEN, reason, step.finding.claim, uses=step.finding.uses)
                )
                doubted.setdefault(Place(step.file, step.line), origin)
    return steps
