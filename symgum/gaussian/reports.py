"""Everything about one model, as a record ready for an appendix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from symgum import limits
from symgum.errors import LimitError
from symgum.gaussian import describing, families
from symgum.gaussian.checking import Checker
from symgum.gaussian.comparisons import correlations_defined, reach_result
from symgum.gaussian.describing import LARGEST_SHOWN
from symgum.gaussian.model import LinearModel
from symgum.gaussian.pictures import law_figure, sets_figure
from symgum.gaussian.polynomials import written_in
from symgum.gaussian.predictor import steady_state
from symgum.gaussian.shortening import left_side
from symgum.numeric.threads import one_thread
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
    Matrix,
    Sym,
    Term,
    all_of,
    conjuncts,
    free_symbols,
    substitute,
    walk,
)
from symgum.terms.tidy import total

T = TypeVar("T", bound=Term)
_LARGEST_LISTED = 60  # rows of a matrix in JSON
_LONG_FORMULA, _LONG_WEIGHT = 240, 28  # characters


@one_thread()
def of_model(model: LinearModel, lags: int, reach: Sequence[int], figure: bool) -> Record:
    if not 0 <= lags <= limits.MODEL_LISTED_LAGS:
        raise LimitError(f"the lags must number from 0 to {limits.MODEL_LISTED_LAGS:,}", "ask the API for one far lag")
    account = _Account(model)
    blocks = list(account.blocks(lags))
    if reach:
        found = families.reachable(model, reach)
        account.data["reachable"] = found.result.answer
        blocks += [
            Heading(("The reachable autocorrelations",)),
            correlations_defined(found, reach),
            reach_result(found, ""),
        ]
        blocks += [sets_figure([found])] if figure and found.result.answer is not None else []
    elif figure:
        blocks.append(law_figure(model, lags))
    return Record(f"The linear Gaussian model {model.name}", tuple(blocks), data=account.data)


class _Account:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.equations, self.check = model, model.equations, Checker(model)
        self.data: dict[str, Any] = dict.fromkeys(("stable_when", "mean", "autocovariances"))
        self.names = symbols(model.system)
        self.lists_matrices = model.system.size <= _LARGEST_LISTED
        self.named = 0  # how many abbreviations there are
        self.r = self.equations.name("r gamma c")

    def blocks(self, lags: int) -> Iterator[Block]:
        model = self.model
        yield Heading(("The model",))
        yield from describing.statement_of(model)
        yield from describing.state_space_form(model)
        yield from self.stability()
        if self.data["stable_when"] not in (None, FALSE):
            yield from self.stationary(lags)
        if model.never_stable or self.equations.start:
            yield from self.transient()
        if len(self.equations.sources) < len(model.observed):
            yield Paragraph(("There are fewer noises than observed series, so the Kalman gain is not unique.",))
        else:
            found = steady_state(model)
            self.data["predictor"] = {
                "verdict": found.result.verdict,
                **(found.matrices if self.lists_matrices else {}),
            } | {"at": {p.name: v for p, v in found.point.items()}}
            yield Heading(("The Kalman predictor",))
            yield from describing.predictor_blocks(model, found)

    def stability(self) -> Iterator[Block]:
        model, F = self.model, self.names["F"]
        result = self.check(model.stability())
        self.data["stable_when"] = answer = result.answer
        if not isinstance(answer, Formula):
            yield result
            return
        field, z = model.system.field, self.equations.name("z zeta")
        factors = [written_in(field, z, one) for one in model.system.determinants if not one.is_one()]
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
        title: dict[Formula, str] = {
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
        covariance = model.state_covariance()
        if len(parts := conjuncts(covariance.statement)) > LARGEST_SHOWN**2:
            title = ("the first entries of the state covariance",)
            covariance = replace(covariance, statement=all_of(parts[:LARGEST_SHOWN]), title=title)
        covariance = self.check(replace(covariance, answer=covariance.answer if self.lists_matrices else None))
        self.data |= {"mean": mean.answer, "state": model.state, "state_covariance": covariance.answer}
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
            yield from self.closed_forms(x)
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

    def closed_forms(self, x: Sym) -> Iterator[Block]:
        """Long polynomials that several cases share get names."""
        results = [self.check(result) for result in self.model.closed_form(x.name)]
        if not results:
            yield Paragraph(("The poles have no readable form, so the recurrence stands for a closed form.",))
        if all(result.answer == ZERO for result in results):
            return
        tau, weight = self.model.law.tau, self.equations.name("kappa w c")
        sums = (node for result in results for node in walk(result.statement) if isinstance(node, Add))
        plain_sums = (s for s in sums if tau not in free_symbols(s) and not any(isinstance(n, Call) for n in walk(s)))
        long = dict.fromkeys(s for s in plain_sums if len(plain(s)) > _LONG_WEIGHT and results[1:])
        names = {term: weight[self.named + n] for n, term in enumerate(long, 1)}
        self.named += len(names)
        if names:
            yield Paragraph(
                ("For the closed form, write ", all_of(Eq(name, term) for term, name in names.items()), ".")
            )
        for result in results:
            short = replace(result, statement=substitute(result.statement, names))
            yield self.explained(short, "It obeys the recurrence, and agrees with the lags that start it.")

    def first_lags(self, results: Sequence[Result]) -> Result:
        """As one result, without the long formulas that the recurrence gives."""
        needed = min(self.model.system.size, 2)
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
            for n, x in enumerate(model.observed):
                for result in map(self.check, derive(x.name)):
                    self.data.setdefault(key, result.answer)
                    if any(isinstance(node, Matrix) for node in walk(result.statement)):
                        yield from describing.with_named_matrices(model, result, n, key == "variance_at_time")
                    else:
                        yield replace(result, proof=proof * bool(result.cites))
