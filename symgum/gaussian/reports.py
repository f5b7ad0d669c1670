"""Everything about one model, or a comparison of two, as a record ready for an appendix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from symgum import limits
from symgum.errors import LimitError
from symgum.gaussian import describing, families
from symgum.gaussian.checking import Checker, check_inclusion, check_reach, check_same_law
from symgum.gaussian.describing import LARGEST_SHOWN, assignments
from symgum.gaussian.model import LinearModel, left_side
from symgum.gaussian.pictures import law_figure, sets_figure
from symgum.gaussian.predictor import predictor
from symgum.proof.linear.riccati import symbols
from symgum.proof.record import Block, Heading, Paragraph, Prose, Record, Ref, Result, Verdict
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    TRUE,
    ZERO,
    Add,
    Call,
    Eq,
    Formula,
    Iff,
    Index,
    Named,
    Sym,
    Term,
    all_of,
    conjuncts,
    substitute,
    walk,
)
from symgum.terms.tidy import total

T = TypeVar("T", bound=Term)
_LONG_FORMULA = 240  # characters


def model_report(model: LinearModel, lags: int = 6, reach: Sequence[int] = (), figure: bool = False) -> Record:
    """`reach` adds the set of the autocorrelations at those lags; the `figure` then shows that set."""
    if not 0 <= lags <= limits.MODEL_LISTED_LAGS:
        raise LimitError(f"the lags must number from 0 to {limits.MODEL_LISTED_LAGS:,}", "ask the API for one far lag")
    account = _Account(model)
    blocks = list(account.blocks(lags))
    if reach:
        found = families.reachable(model, reach)
        account.data["reachable"] = found.result.answer
        blocks += [Heading(("The reachable autocorrelations",)), _correlations(found, reach), _reach_result(found, "")]
        blocks += [sets_figure([found])] if figure and found.result.answer is not None else []
    elif figure:
        blocks.append(law_figure(model, lags))
    return Record(f"The linear Gaussian model {model.name}", tuple(blocks), data=account.data)


class _Account:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.equations, self.check = model, model.equations, Checker(model)
        self.data: dict[str, Any] = dict.fromkeys(("stable_when", "mean", "autocovariances"))
        self.names = symbols(model.dynamics.whole)
        self.r = self.equations.name("r gamma c")

    def blocks(self, lags: int) -> Iterator[Block]:
        model = self.model
        yield Heading(("The model",))
        yield from describing.statement_of(model)
        yield from describing.state_space_form(model)
        yield from self.stability()
        if not model.never_stable:
            yield from self.stationary(lags)
        if model.never_stable or self.equations.start:
            yield from self.transient()
        if self.equations.sources:
            found = predictor(model)
            self.data["predictor"] = {"verdict": found.result.verdict, **found.matrices} | {
                "at": {p.name: v for p, v in found.point.items()}
            }
            yield Heading(("The Kalman predictor",))
            yield from describing.predictor_blocks(model, found)

    def stability(self) -> Iterator[Block]:
        model, F = self.model, self.names["F"]
        result = self.check(model.stability())
        self.data["stable_when"] = answer = result.answer
        if not isinstance(answer, Formula):
            yield result
            return
        field, z = model.dynamics.field, self.equations.name("z zeta")
        factors = [field.written_in(z, model.dynamics.determinant(block)) for block in model.dynamics.blocks]
        proof: tuple[Block, ...] = (Paragraph(("No series depends on its own past, so every eigenvalue is 0.",)),)
        if factors:
            readable = sum(len(plain(factor)) for factor in factors) < 4 * _LONG_FORMULA
            roots: Prose = describing.listed(factors) if readable else ("its reversed characteristic polynomial",)
            proof = (
                Paragraph(
                    (
                        "The nonzero eigenvalues of ",
                        F,
                        " are the reciprocals of the roots in ",
                        z,
                        " of ",
                        *roots,
                        ". The Schur-Cohn test tells when all these roots are outside the unit circle.",
                    )
                ),
            )
        stable = left_side(result.statement)
        stable = substitute(stable, {s: F for s in walk(stable) if isinstance(s, Sym) and s.name == F.name})
        statement = stable if answer == TRUE else ~stable if answer == FALSE else Iff(stable, answer)
        title = {
            TRUE: "the model is stable",
            FALSE: "the model is never stable" if model.parameters else "the model is not stable",
        }
        yield replace(result, statement=statement, title=(title.get(answer, "when the model is stable"),), proof=proof)

    def stationary(self, lags: int) -> Iterator[Block]:
        model, equations = self.model, self.equations
        yield Heading(("The stationary law",))
        mean = self.check(model.mean())
        if mean.verdict is Verdict.OPEN:
            yield replace(mean, title=("the stationary law",))
            return
        signs = model.specification.signs
        yield Paragraph(
            ("In this section the model is stable and stationary", *(", with ", signs) * (signs != TRUE), ".")
        )
        yield self.explained(mean, "Take expectations in each equation, and solve.")
        F, H, W, S, R = (self.names[name] for name in "FHWSR")
        Ft, Ht = (F.T, H.T) if F.shape else (F, H)
        P, N = equations.name("P Pi", shape=F.shape), equations.name("N M", shape=S.shape)
        covariance = self.check(model.state_covariance())
        self.data |= {"mean": mean.answer, "state": model.state, "state_covariance": covariance.answer}
        if len(parts := conjuncts(covariance.statement)) > LARGEST_SHOWN**2:
            covariance = replace(
                covariance,
                statement=all_of(parts[:LARGEST_SHOWN]),
                title=("the first entries of the state covariance",),
            )
        yield self.explained(
            covariance,
            "The state covariance ",
            P,
            " with these entries satisfies the Lyapunov equation ",
            Eq(P, F * P * Ft + W),
            " identically.",
        )

        tau, r = model.law.tau, self.r
        if model.observed[1:]:
            yield Paragraph(("Write ", r[tau], " for the matrix of the observed series' covariances at lag ", tau, "."))
        else:
            yield Paragraph(("Write ", Eq(r[tau], model.law.moment((0, 0), tau)), " for the autocovariance."))
        rule = all_of([Eq(r[0], H * P * Ht + R), Eq(r[tau], H * F ** (tau - 1) * N), Eq(N, F * P * Ht + S)])
        results = [self.check(model.autocovariance(k)) for k in range(lags + 1)]
        if not (unfinished := [result for result in results if result.verdict is Verdict.OPEN]):
            self.data["autocovariances"] = [result.answer for result in results]
        if done := [result for result in results if result.verdict is not Verdict.OPEN]:
            yield self.explained(
                self.first_lags(done), "By ", Ref("state_space"), ", for ", tau >= 1, " the lags are ", rule, "."
            )
        yield from unfinished[:1]
        for x in model.observed:
            yield self.explained(
                self.check(model.recurrence(x.name)),
                "The characteristic polynomial annihilates ",
                F,
                "; factors that the series does not show cancel.",
            )
            closed = [self.check(result) for result in model.closed_form(x.name)]
            for result in closed if any(result.answer != ZERO for result in closed) else ():
                yield self.explained(result, "It obeys the recurrence, and agrees with the lags that start it.")
            if not closed:
                yield Paragraph(("The poles have no readable form, so the recurrence stands for a closed form.",))
            density = self.check(model.spectral_density(x.name), x)
            self.data.setdefault("spectral_densities", {})[x.name] = density.answer
            meaning = (
                "Sum the autocovariances times ",
                Call("cos", (tau * model.law.omega,)),
                " over all whole ",
                tau,
                ", by their generating function.",
            )
            yield self.explained(density, *meaning)

    def first_lags(self, results: Sequence[Result]) -> Result:
        """As one result, without the long formulas that the recurrence gives."""
        needed = min(self.model.dynamics.whole.size, 2)
        shown = [
            r
            for k, r in enumerate(results)
            if k <= needed or len(plain(r.statement)) < _LONG_FORMULA * len(self.model.law.pairs)
        ]
        worst = min(results, key=lambda r: {False: 0, None: 1, True: 2}[r.numeric.agrees if r.numeric else None])
        statement = all_of(result.statement for result in shown)
        return replace(worst, label="autocovariances", title=("the first lags",), statement=statement, answer=None)

    def explained(self, result: Result, *proof: Any) -> Result:
        """With its proof, and with r[k] for the lags of a single series."""
        if result.verdict is Verdict.OPEN:
            return result
        if not self.model.observed[1:] and result.label not in ("mean", "state_covariance"):
            result = replace(result, statement=self.abbreviated(result.statement))
        return replace(result, proof=(Paragraph(proof),))

    def abbreviated(self, term: T) -> T:
        match term:
            case Call("Var" | "Cov", (Index(_, (index,)), *_)):
                return cast(T, self.r[total(index.terms[1:]) if isinstance(index, Add) else ZERO])
        return term.map(self.abbreviated)

    def transient(self) -> Iterator[Block]:
        model = self.model
        yield Heading(("The law at each time",))
        yield describing.initial_law(self.equations)
        proof = (
            Paragraph(
                (
                    "Each step moves the state's moments by one affine map, so they obey a linear recurrence. "
                    "Its solution is fitted to the first times.",
                )
            ),
        )
        for key, derive in (("mean_at_time", model.mean_at_time), ("variance_at_time", model.variance_at_time)):
            results = [self.check(result) for x in model.observed for result in derive(x.name)]
            self.data[key] = results[0].answer
            yield from (replace(result, proof=proof * bool(result.cites)) for result in results)


def comparison_report(
    first: LinearModel, second: LinearModel, reach: Sequence[int] = (1, 2), figure: bool = False
) -> Record:
    """The autocorrelations that each family reaches, their inclusions, and when the two laws are the same."""
    inclusions = families.compare(first, second, reach)
    sets = [found.inner for found in inclusions]
    blocks: list[Block] = []
    for n, found in enumerate(sets, 1):
        blocks += [Heading((f"The family {found.model.name}",)), *describing.statement_of(found.model, f"model_{n}")]
        blocks += [*[_correlations(found, reach)] * (n == 1), _reach_result(found, f"_{n}")]
    blocks.append(Heading(("Comparison",)))
    data: dict[str, Any] = {"reachable": [found.result.answer for found in sets]}
    for found in inclusions:
        blocks.append(_inclusion_result(found))
        witness = {s.name: v for s, v in (found.witness or {}).items()} or None
        parameters = None if found.parameters is None else {s.name: v for s, v in found.parameters.items()}
        data[found.result.label] = {"holds": found.holds, "witness": witness, "parameters": parameters}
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


def _correlations(found: families.Reach, lags: Sequence[int]) -> Paragraph:
    x, count = found.model.observed[0][found.model.equations.time], " and ".join(map(str, lags))
    return Paragraph(
        (
            "Write ",
            *describing.listed(found.correlations),
            f" for the autocorrelation at lag {count} of ",
            x,
            ". Parameters are admissible if the model is stable, no variance is negative and its constraints hold.",
        )
    )


def _reach_result(found: families.Reach, subscript: str) -> Result:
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
