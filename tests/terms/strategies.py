"""Random terms, for the property tests of anything that prints, reads or rewrites them."""

from fractions import Fraction

from hypothesis import settings
from hypothesis import strategies as st

from symgum import terms
from symgum.terms import ARITY, BINDERS, NEGATED, PREDICATES, Kind, Num, Sym

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)
REALS = tuple(map(Sym, ["x", "y", "x_1", "beta", "E", "lambda"]))
COUNTER, FUNCTION, SEQUENCE = Sym("k", Kind.INTEGER), Sym("f", Kind.FUNCTION), Sym("z")
SYMBOLS = {symbol.name: symbol for symbol in (*REALS, COUNTER, FUNCTION, SEQUENCE)}

reals = st.sampled_from(REALS)
numbers = st.builds(lambda n, places: Num(Fraction(n, 10**places), places), st.integers(0, 30), st.integers(0, 2))


def _tuples(parts, least, most=None):
    return st.lists(parts, min_size=least, max_size=most or least).map(tuple)


def _operators(parts, exponents):
    return (
        st.builds(terms.Add, _tuples(parts, 2, 3))
        | st.builds(terms.Mul, _tuples(parts, 2, 3))
        | st.builds(terms.Neg, parts)
        | st.builds(terms.Div, parts, parts)
        | st.builds(terms.Pow, parts, exponents)
    )


def _applications(node, counts, parts):
    names = st.sampled_from(sorted(counts))
    return names.flatmap(lambda name: st.builds(node, st.just(name), _tuples(parts, counts[name] or 2)))


def _expressions(parts):
    def binder(op, args):
        variables = st.just(COUNTER) if op in ("sum", "product") else reals
        return st.builds(terms.Bind, st.just(op), variables, parts, st.just(args))

    return _operators(parts, parts) | st.one_of(
        _applications(terms.Call, ARITY, parts),
        _applications(binder, BINDERS, parts).flatmap(lambda built: built),
        st.builds(terms.Apply, st.just(FUNCTION), _tuples(parts, 1, 2)),
        st.builds(terms.Index, st.just(SEQUENCE) | parts, _tuples(parts, 1, 2)),
        st.builds(terms.Matrix, _tuples(_tuples(parts, 2), 1, 2)),
    )


def _connectives(parts):
    return st.one_of(
        st.builds(terms.And, _tuples(parts, 2, 3)),
        st.builds(terms.Or, _tuples(parts, 2, 3)),
        st.builds(terms.Not, parts),
        st.builds(terms.Implies, parts, parts),
        st.builds(terms.Iff, parts, parts),
        st.builds(terms.Quant, st.sampled_from(["exists", "forall"]), st.tuples(reals), parts),
    )


_small_exponents = st.integers(-2, 3).map(terms.expr)
arithmetic = st.recursive(reals | numbers, lambda parts: _operators(parts, _small_exponents), max_leaves=8)
_atoms = reals | numbers | st.just(COUNTER) | st.sampled_from(["pi", "euler", "inf"]).map(terms.Const)
expressions = st.recursive(_atoms, _expressions, max_leaves=8)
_sides = st.sampled_from(REALS[:2]) | expressions  # sides repeat often enough to make chains
_comparisons = st.builds(terms.Rel, st.sampled_from(sorted(NEGATED)), _sides, _sides)
_conditions = _comparisons | _applications(terms.Pred, PREDICATES, _sides) | st.builds(terms.Truth, st.booleans())
formulas = st.recursive(_conditions, _connectives, max_leaves=6)
