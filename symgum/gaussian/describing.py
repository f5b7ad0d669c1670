"""A model, its state-space form and its predictor, as blocks of a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from symgum.algebra.ring import normal
from symgum.gaussian.model import LinearModel
from symgum.gaussian.predictor import Predictor, same_moments
from symgum.proof.linear.riccati import definitions, riccati_equations, shown, symbols
from symgum.proof.linear.systems import Equations
from symgum.proof.record import Block, Display, Paragraph, Prose, Ref, Result, Verdict
from symgum.terms import ZERO, Cov, Draw, Eq, Expr, Kind, Sym, Term, all_of, conjuncts, free_symbols, substitute

LARGEST_SHOWN = 6  # rows of a matrix
_MOST_EQUATIONS = 20


def listed(terms: Sequence[Term]) -> Prose:
    joints = ["", *[", "] * (len(terms) - 2), " and "]
    return tuple(part for joint, term in zip(joints, terms, strict=False) for part in (joint, term) if part != "")


def assignments(values: Mapping[Sym, Expr]) -> Term:
    return all_of(Eq(symbol, value) for symbol, value in values.items())


def statement_of(model: LinearModel, label: str = "model") -> Iterator[Block]:
    equations, specification, t = model.equations, model.specification, model.equations.time
    observed = listed([x[t] for x in model.observed])
    if len(equations.sides) > _MOST_EQUATIONS:
        yield Paragraph((f"The model has {len(equations.sides)} series, of which we observe ", *observed, "."))
        return
    yield Paragraph(("We observe ", *observed, " in the model"))
    yield Display(specification.written or tuple(map(equations.equation, equations.sides)), label)
    laws = [
        Draw(u[t], ZERO, value) if u == v else Eq(Cov(u[t], v[t]), value) for (u, v), value in equations.noises.items()
    ]
    if laws:
        independent = (
            ""
            if len(laws) == 1
            else " and, except as stated, independent"
            if laws[len(equations.sources) :]
            else " and independent"
        )
        yield Paragraph(
            (f"where {'the noises are' if laws[1:] else 'the noise is'} white{independent}: ", *listed(laws), ".")
        )
    if domain := [c for c in conjuncts(equations.well_defined) if free_symbols(c)]:
        yield Paragraph(("The coefficients are defined where ", all_of(domain), "."))
    if specification.values:
        yield Paragraph(("We have put ", assignments(specification.values), "."))
    if specification.constraints:
        yield Paragraph(("The family is constrained by ", all_of(specification.constraints), "."))


def initial_law(equations: Equations) -> Paragraph:
    laws = [
        Eq(x[time], mean) if v == ZERO else Draw(x[time], mean, v) for (x, time), (mean, v) in equations.start.items()
    ]
    if not laws:
        return Paragraph(("No initial law is given, so each series that depends on past series is 0 up to time 0.",))
    rest = ", independent of the noises. Any other series that depends on past series is 0 until then."
    return Paragraph(("The model starts from ", *listed(laws), rest))


def with_named_matrices(model: LinearModel, result: Result, series: int, variance: bool) -> Iterator[Block]:
    """A moment at each time as a sum of matrix powers. Large matrices are named and not written out."""
    equations, members = model.equations, model.transient.system.members
    wishes = ("L M", "Phi Psi", *(("Pi Xi", "V U") if variance else ("mu nu", "d g")))
    matrices = model.transient.matrices(series, variance)
    names = [equations.name(w, shape=(len(m.rows), len(m.rows[0]))) for w, m in zip(wishes, matrices, strict=True)]
    few = len(members) <= LARGEST_SHOWN
    state = listed([equations.at(*member) for member in members]) if few else (f"the {len(members)} past values",)
    moment = "variance" if variance else "mean"
    yield Paragraph(
        ("Take ", *state, " as the state. Let ", names[1], " move it, and let ", names[0], " give its part of ")
        + (model.observed[series][equations.time], f". Its {moment} starts at ", names[2], ", and each step adds ")
        + (names[3], ":" if few else ". They are too large to print.")
    )
    if few:
        yield Display(tuple(map(Eq, names, matrices)))
    short = substitute(result.statement, dict(zip(matrices, names, strict=True)))
    yield replace(result, statement=short, proof=(Paragraph(("Write the recursion of the state's moments out.",)),))


def state_space_form(model: LinearModel) -> Iterator[Block]:
    system, equations, t = model.system, model.equations, model.equations.time
    F, H, W, S, R, *_ = symbols(system).values()
    s, w, v, y = (equations.name(wishes, Kind.RANDOM) for wishes in ("s z xi", "w eta", "v nu zeta", "y"))
    x = y if model.observed[1:] else model.observed[0]
    state = listed(model.state) if system.size <= LARGEST_SHOWN else (f"{system.size} present and past values",)
    stacked: Prose = (", and ", y[t], " the observed series") if x == y else ()
    yield Paragraph(("Let the state ", s[t], " hold ", *state, *stacked, ". Up to constants,"))
    yield Display((Eq(s[t + 1], F * s[t] + w[t]), Eq(x[t], H * s[t] + v[t])), "state_space")
    yield Paragraph(
        ("where ", w[t], " and ", v[t], " are white, with variances ", W, " and ", R, " and covariance ", S, ".")
    )
    if system.size <= LARGEST_SHOWN:
        yield Display(tuple(definitions(system)), "matrices")


def predictor_blocks(model: LinearModel, found: Predictor) -> Iterator[Block]:
    system, equations, t = model.system, model.equations, model.equations.time
    names = symbols(system)
    F, H, K, B = (names[name] for name in "FHKB")
    yield Paragraph(
        (
            "The error covariance ",
            names["Sigma"],
            ", the gain ",
            K,
            " and the innovation variance ",
            B,
            " solve the Riccati equation",
        )
    )
    yield Display(tuple(riccati_equations(system)), "riccati")
    result = found.result
    if found.discriminant is not None:
        delta = equations.name("Delta D")
        short = {normal(found.discriminant): delta}
        yield Paragraph(("It is a quadratic, with the discriminant ", Eq(delta, found.discriminant), "."))
        result = replace(result, statement=substitute(result.statement, short), given=substitute(result.given, short))
    if result.verdict is Verdict.OPEN:
        yield result
        return
    if system.size > LARGEST_SHOWN:
        result = replace(result, statement=Eq(B, shown(found.matrices["B"], B)))
    at: Prose = (
        ("At ", assignments(found.point), ", for the solution of ") if found.point else ("For the solution of ",)
    )
    proof = (
        Paragraph(
            ("Substitute these values in ", Ref("riccati"), ", and apply the Schur-Cohn test to ", F - K * H, ".")
        ),
    )
    yield replace(
        result,
        premises=(*at, Ref("riccati"), " that makes ", F - K * H, " stable"),
        proof=proof * (result.verdict is Verdict.PROVED),
    )
    p, e, y = (equations.name(wishes, Kind.RANDOM) for wishes in ("p g", "epsilon e nu", "y"))
    x = y if model.observed[1:] else model.observed[0]
    yield Paragraph(
        (
            "The predicted state ",
            p[t],
            " then follows a model without state noise, in which ",
            e[t],
            " is white with variance ",
            B,
            ":",
        )
    )
    yield Display((Eq(p[t + 1], (F - K * H) * p[t] + K * x[t]), Eq(x[t], H * p[t] + e[t])), "innovations")
    if not model.never_stable:
        P = equations.name("P Pi", shape=F.shape)
        lead = (
            "Let ",
            P,
            " be the state covariance. By ",
            Ref("riccati"),
            ", the equations that give it, the variance",
        )
        yield Paragraph(
            (*lead, " and every later lag also hold for ", Ref("innovations"), ", at ", P - names["Sigma"], ".")
        )
        proof = (Paragraph(("Subtract ", Ref("riccati"), " from the Lyapunov equation.")),)
        yield replace(same_moments(model, found), proof=proof)
