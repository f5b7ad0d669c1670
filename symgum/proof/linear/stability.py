"""The Schur-Cohn test: when every eigenvalue of the dynamics is inside the unit circle."""

from collections.abc import Iterator, Sequence
from math import gcd

from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly, constant_value
from symgum.errors import RuleError
from symgum.proof.kernel import Fact, derive
from symgum.proof.linear.systems import System
from symgum.proof.steps import Method
from symgum.terms import FALSE, TRUE, Bind, Const, Eq, Expr, Formula, Iff, Kind, Sym, all_of, conjuncts
from symgum.terms.tidy import unsigned

SCHUR_COHN = "the Schur-Cohn test"


def transition(system: System) -> tuple[Sym, Formula]:
    """A name for the transition matrix, and its definition."""
    name = system.equations.name("F Phi", shape=(system.size, system.size))
    return name, Eq(name, system.field.matrix(system.F))


def is_stable(system: System, matrix: Expr) -> Formula:
    k = system.equations.name("k j", Kind.NATURAL)
    return Eq(Bind("limit", k, matrix**k, (Const("inf"),)), 0)


def stability(system: System) -> Fact:
    """That stability is a conjunction: one condition for each factor of the characteristic polynomial."""
    conditions = [c for determinant in system.determinants for c in inside_unit_circle(system.field, determinant)]
    matrix, definition = transition(system)
    claim = Iff(is_stable(system, matrix), all_of(conditions))
    return derive(claim, hyps=[definition, system.equations.well_defined], cites=[SCHUR_COHN], by=Method.LINEAR_MODELS)


def restated(fact: Fact, same: Fact) -> Fact:
    """In the conjunction on the right of an equivalence, replace some parts by what `same` says they mean."""
    match fact.claim, same.claim:
        case Iff(left, right), Iff(old, new) if set(conjuncts(old)) <= set(conjuncts(right)):
            kept = (new if part in conjuncts(old) else part for part in conjuncts(right))
            return derive(Iff(left, all_of(kept)), fact, same, by=Method.LINEAR_MODELS)
    raise RuleError("these are not two equivalences that join")


def inside_unit_circle(field: Field, characteristic: Poly) -> Iterator[Formula]:
    """For each factor, the condition that it has no root with |z| <= 1, where its value at 0 is not zero."""
    for factor, _ in field.reduced(characteristic).factor()[1]:
        a = field.coefficients(factor)
        a = a[:: gcd(*(k for k, value in enumerate(a) if value)) or 1]  # z and z**s leave the circle together
        if field.numeric or all(value.is_constant() for value in a):
            yield TRUE if _steps_down(field, [v if field.numeric else v.leading_coefficient() for v in a]) else FALSE
        elif len(a) == 2:
            pole = unsigned(field.term(-a[1], a[0]))
            yield (-1 < pole) & (pole < 1)
        else:
            a = [value / a[0] if a[0].is_constant() else value * a[0] for value in a]  # the test needs a[0] > 0
            yield all_of(_positive(field, value) for value in _jury(field, a))


def _steps_down(field: Field, a: Sequence[Scalar]) -> bool:
    """Whether every reflection coefficient is inside (-1, 1)."""
    while len(a) > 1:
        field.work.spend(len(a) * (1 + a[-1].height_bits() // 200))
        if abs(reflection := a[-1] / a[0]) >= 1:
            return False
        a = [mine - reflection * mirrored for mine, mirrored in zip(a[:-1], a[:0:-1], strict=True)]
    return True


def _jury(field: Field, a: Sequence[Scalar]) -> Iterator[Scalar]:
    """The test in Jury's form: the values at 1 and -1 and every second inner determinant are positive."""
    degree = len(a) - 1
    yield sum(a, field.zero)
    yield sum((value * (-1) ** k for k, value in enumerate(a)), field.zero)
    for size in range(1 + degree % 2, degree, 2):
        for sign in (1, -1):
            upper = [[a[j - i] if j >= i else field.zero for j in range(size)] for i in range(size)]
            for i, row in enumerate(upper):
                for j in range(size - 1 - i, size):
                    row[j] = row[j] + sign * a[degree + size - 1 - i - j]
            yield field.determinant(upper)


def _positive(field: Field, value: Scalar) -> Formula:
    term = field.term(value)
    return term > 0 if (constant := constant_value(term)) is None else TRUE if constant > 0 else FALSE
