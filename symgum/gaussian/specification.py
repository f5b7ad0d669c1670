"""A model's equations with the user's constraints, checked, and with values put in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NoReturn

from symgum import limits
from symgum.algebra.domain import defined
from symgum.algebra.grids import Field
from symgum.algebra.ring import constant_value
from symgum.errors import InputError, LimitError
from symgum.gaussian.shortening import quickly
from symgum.proof.linear.systems import Equations
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    MOMENTS,
    TRUE,
    ZERO,
    Call,
    Expr,
    Formula,
    Index,
    Kind,
    Not,
    Sym,
    Term,
    all_of,
    expr,
    free_symbols,
    rational_value,
    substitute,
    walk,
)


@dataclass(frozen=True, eq=False)
class Specification:
    """`written` are the equations as the user typed them, and `lines` say where terms came from."""

    equations: Equations
    constraints: tuple[Formula, ...] = ()
    written: tuple[Formula, ...] = ()
    file: str | None = None
    lines: Mapping[Term, int] = field(default_factory=dict)
    values: Mapping[Sym, Expr] = field(default_factory=dict)

    def __post_init__(self) -> None:
        equations = self.equations
        if (size := sum(equations.depths.values())) > limits.MODEL_STATES or len(equations.sides) > limits.MODEL_STATES:
            raise LimitError(
                f"the state has {size:,} entries, past the limit of {limits.MODEL_STATES}", "use fewer lags", self.file
            )
        for term in equations.coefficients:
            if rational_value(term) is None and defined(term) != TRUE and quickly(Not(defined(term))):
                self._fail(term, f"{plain(term)} is undefined", "look for a division by zero or the root of a negative")
        for variance in self._variances:
            if _is_negative(variance):
                self._fail(
                    variance, f"the variance {plain(variance)} is negative", "N(mean, variance) needs variance >= 0"
                )
        few = len({symbol for value in equations.noises.values() for symbol in free_symbols(value)}) <= 2
        if self._correlated and few and quickly(Not(self.signs)):
            self._fail(
                self._correlated[0], "the noises' covariance matrix is not positive semidefinite", "lower a covariance"
            )
        for claim in self.constraints:
            self._check(claim)

    def _check(self, claim: Formula) -> None:
        moments = [node for node in walk(claim) if isinstance(node, Call) and node.name in MOMENTS]
        for argument in (argument for moment in moments for argument in moment.args):
            series = argument.base if isinstance(argument, Index) else argument
            if series not in self.equations.sides:
                self._fail(
                    claim, f"{plain(argument)} is not one series", "write Var(x[t]), E(x[t]) or Cov(x[t], x[t-1])"
                )
            if self.equations.start and isinstance(argument, Index) and not free_symbols(argument.indices[0]):
                self._fail(claim, "a constraint is about the stationary law, not one time", "write Var(x[t])")
        for symbol in free_symbols(substitute(claim, dict.fromkeys(moments, ZERO))):
            if symbol.kind is not Kind.REAL or symbol not in self.equations.parameters:
                self._fail(
                    claim,
                    f"{symbol.name} is not a parameter of the model",
                    "constrain parameters, or moments such as Var(x[t])",
                )

    def _fail(self, term: Term, message: str, remedy: str) -> NoReturn:
        raise InputError(message, remedy, self.file, self.lines.get(term))

    @property
    def _variances(self) -> list[Expr]:
        equations = self.equations
        return [*(equations.noises[u, u] for u in equations.sources), *(law[1] for law in equations.start.values())]

    @property
    def _correlated(self) -> list[Expr]:
        return [value for (u, v), value in self.equations.noises.items() if u != v]

    @cached_property
    def signs(self) -> Formula:
        """That the noises exist: no variance is negative, and their covariance matrix is semidefinite."""
        equations, terms = self.equations, self._variances
        if self._correlated:
            tied = [u for u in equations.sources if any(u in pair and len(set(pair)) > 1 for pair in equations.noises)]
            scalars = Field([ZERO, *equations.noises.values()], len(tied))
            entries = [scalars.values[equations.covariance(u, v)] for u in tied for v in tied]
            characteristic = scalars.characteristic(scalars.grid(len(tied), len(tied), [-entry for entry in entries]))
            terms += map(scalars.term, scalars.coefficients(characteristic)[2:])
        return all_of(t >= 0 if (v := constant_value(t)) is None else TRUE if v >= 0 else FALSE for t in terms)

    def at(self, values: Mapping[Sym, Expr], strict: bool = True) -> Specification:
        """With these values in place of some parameters."""
        equations = self.equations
        for symbol in values:
            if strict and symbol not in equations.parameters:
                known = ", ".join(p.name for p in equations.parameters)
                raise InputError(
                    f"{symbol.name} is not a parameter of the model",
                    f"choose among {known}" if known else None,
                    self.file,
                )
        names = {v.name for v in (equations.time, *equations.sides, *equations.sources)}
        for symbol in (s for value in values.values() for s in free_symbols(value) if s.name in names):
            raise InputError(f"a value may not mention {symbol.name}", "use numbers and parameters", self.file)

        def put(term: Expr) -> Expr:
            found = substitute(term, values)
            return found if found == term or (number := rational_value(found)) is None else expr(number)

        changed = replace(
            equations,
            sides={x: {member: put(scale) for member, scale in side.items()} for x, side in equations.sides.items()},
            constants={x: put(constant) for x, constant in equations.constants.items()},
            noises={pair: put(value) for pair, value in equations.noises.items()},
            start={member: (put(mean), put(variance)) for member, (mean, variance) in equations.start.items()},
        )
        lines = {put(term) if isinstance(term, Expr) else substitute(term, values): n for term, n in self.lines.items()}
        constraints = tuple(substitute(claim, values) for claim in self.constraints)
        for claim, before in zip(constraints, self.constraints, strict=True):
            if not free_symbols(claim) and quickly(Not(claim)):
                self._fail(before, f"the values break the constraint {plain(before)}", "change them, or remove it")
        earlier = {symbol: put(value) for symbol, value in self.values.items()}
        written = tuple(substitute(equation, values) for equation in self.written) if not values else ()
        return Specification(changed, constraints, written, self.file, lines, earlier | dict(values))


def _is_negative(variance: Expr) -> bool:
    """A formula that is never positive, such as -s**2, is taken for a slip too."""
    if (value := constant_value(variance)) is not None:
        return value < 0
    return not isinstance(variance, Sym) and bool(quickly(variance <= 0 if free_symbols(variance) else variance < 0))
