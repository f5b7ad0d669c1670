"""The short ways to build terms keep their meaning, for none, one or many parts."""

import operator
from itertools import product

from symgum import plain, read
from symgum.terms import (
    FALSE,
    MIRRORED,
    NEGATED,
    TRUE,
    And,
    Eq,
    Named,
    Ne,
    Or,
    Sum,
    Sym,
    all_of,
    any_of,
    conjuncts,
    exists,
    forall,
    functions,
    implies,
    product_of,
    sum_of,
)

x, y = Sym("x"), Sym("y")
p, q = Eq(x, 0), Ne(y, 0)
COMPARE = dict(
    zip(
        ["==", "!=", "<", "<=", ">", ">="],
        (getattr(operator, name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]),
        strict=True,
    )
)


def test_negating_and_mirroring_a_comparison():
    for (op, holds), a, b in product(COMPARE.items(), range(2), range(2)):
        assert holds(a, b) == COMPARE[MIRRORED[op]](b, a) != COMPARE[NEGATED[op]](a, b)


def test_the_numbers_of_arguments():
    assert {name: count for name, count in functions.ARITY.items() if count != 1} == {
        "binomial": 2,
        "beta": 2,
        "Cov": 2,
        "min": None,
        "max": None,
    }
    assert plain(functions.builtin("beta")(x, 2)) == "beta(x, 2)"
    assert set(functions.PREDICATES.values()) == {1}
    assert functions.BINDERS == {op: 1 if op in ("derivative", "limit", "root") else 2 for op in functions.BINDERS}


def test_conjunctions_and_disjunctions():
    lists = ([], [p], [p, TRUE], [p, FALSE], [p, q, p])
    assert [all_of(parts) for parts in lists] == [TRUE, p, p, FALSE, And((p, q))]
    assert [any_of(parts) for parts in lists] == [FALSE, p, TRUE, p, Or((p, q))]
    assert [all_of([p & q, p | q]), any_of([p & q, p | q])] == [And((p, q, p | q)), Or((p & q, p, q))]
    assert conjuncts(And((TRUE, Named("", (), p & q), p | q))) == [p, q, p | q]


def test_sums_and_products():
    lists = ([], [x], [x, y])
    assert [plain(build(parts)) for build in (sum_of, product_of) for parts in lists] == [
        "0",
        "x",
        "x + y",
        "1",
        "x",
        "x*y",
    ]
    assert sum_of([x]) == product_of([x]) == x
    assert plain(Sum(x, x, 1, y)) == "sum(x, x, 1, y)"


def test_quantifiers_and_implications():
    assert [exists(x, p), forall([x, y], p)] == [read("exists(x, x == 0)"), read("forall(x, y, x == 0)")]
    assert exists([], p) == forall([], p) == implies(TRUE, p) == p
    assert plain(implies(q, p)) == "implies(y != 0, x == 0)"
