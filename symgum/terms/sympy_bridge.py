"""Terms to SymPy and back. SymPy simplifies on construction, so gather domain conditions before converting."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any, cast

import sympy
from sympy.core.function import AppliedUndef

from symgum.errors import InputError
from symgum.terms.functions import MOMENTS, product_of, sum_of
from symgum.terms.nodes import (
    FALSE,
    TRUE,
    ZERO,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Matrix,
    Mul,
    Named,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Pred,
    Rel,
    Relation,
    Sym,
    Term,
    Truth,
    expr,
)
from symgum.terms.traversal import WHOLE_KINDS, fresh, is_matrix, substitute

_FUNCTIONS: dict[str, Any] = {
    **{name: getattr(sympy, name) for name in ("exp", "log", "sign", "floor", "gamma", "factorial", "erf", "beta")},
    **{name: getattr(sympy, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")},
    **{name: sympy.Function(name, real=True) for name in MOMENTS},
    "abs": sympy.Abs,
    "digamma": sympy.digamma,
    "sqrt": sympy.sqrt,
    "ceil": sympy.ceiling,
    "binomial": sympy.binomial,
    "min": sympy.Min,
    "max": sympy.Max,
    "transpose": sympy.Transpose,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "identity": sympy.Identity,
}
_FUNCTION_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_CONSTANTS = {"pi": sympy.pi, "euler": sympy.E, "inf": sympy.oo}
_BINDERS = {"sum": sympy.Sum, "product": sympy.Product, "integral": sympy.Integral}
_CONNECTIVES = {And: sympy.And, Or: sympy.Or, Not: sympy.Not, Implies: sympy.Implies, Iff: sympy.Equivalent}
_ASSUMPTIONS: dict[Kind, dict[str, bool]] = {
    Kind.INTEGER: {"integer": True},
    Kind.NATURAL: {"integer": True, "nonnegative": True},
}
_SIGNS: dict[str, Relation] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def to_sympy(term: Term) -> Any:
    match term:
        case Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Const(name):
            return _CONSTANTS[name]
        case Sym(name, _, (rows, columns)):
            return sympy.MatrixSymbol(name, *(n if isinstance(n, int) else sympy.Symbol(n) for n in (rows, columns)))
        case Sym(name, kind):
            return sympy.Symbol(name, **_ASSUMPTIONS.get(kind, {"real": True}))
        case Truth(value):
            return sympy.true if value else sympy.false
        case Named(body=body):
            return to_sympy(body)
        case Apply(function, args):
            return sympy.Function(function.name, real=True)(*map(to_sympy, args))
        case Index(Sym(name, _, ()), indices):
            return sympy.IndexedBase(name, real=True)[tuple(map(to_sympy, indices))]
        case Matrix(rows):
            return sympy.ImmutableMatrix([list(map(to_sympy, row)) for row in rows])
        case Bind(op, variable, body, args):
            return _binder_to_sympy(op, to_sympy(variable), to_sympy(body), list(map(to_sympy, args)))
    if not isinstance(term, Add | Mul | Neg | Div | Pow | Call | Index | Rel | And | Or | Not | Implies | Iff):
        raise InputError("SymPy has no form for this formula", "convert its sides, or a result's answer")
    parts = [to_sympy(child) for child in term.children()]
    match term:
        case Add():
            return reduce(add, parts) if is_matrix(term) else sympy.Add(*parts)
        case Mul():
            return sympy.prod(parts) if is_matrix(term) else sympy.Mul(*parts)
        case Neg():
            return -parts[0]
        case Div():
            return parts[0] / parts[1]
        case Pow():
            return parts[0] ** parts[1]
        case Call(name):
            return _FUNCTIONS[name](*parts)
        case Index():
            return parts[0][tuple(parts[1:])]
        case Rel(op):
            return sympy.Rel(*parts, op, evaluate=False)
    return _CONNECTIVES[type(term)](*parts)


def _binder_to_sympy(op: str, variable: Any, body: Any, args: list[Any]) -> Any:
    match op:
        case "derivative":
            slope = sympy.Derivative(body, variable)
            return slope if args[0] == variable else sympy.Subs(slope, variable, args[0])
        case "limit":
            return sympy.Limit(body, variable, args[0], "+" if args[0].is_infinite else "+-")
        case "between":
            return body.subs(variable, args[1]) - body.subs(variable, args[0])
        case "root":
            if body.free_symbols != {variable}:
                raise InputError("SymPy cannot name a root of a polynomial with parameters", "substitute them first")
            return sympy.Poly(body, variable).sqf_part().real_roots()[int(args[0]) - 1]
    return _BINDERS[op](body, (variable, *args))


def from_sympy(value: Any, symbols: Iterable[Sym] = ()) -> Term:
    """The term for a SymPy object. A SymPy symbol named like one of `symbols` becomes that symbol."""
    known = {symbol.name: symbol for symbol in symbols}

    def convert(node: Any) -> Any:
        return _from_sympy(node, known, convert)

    return cast(Term, convert(value))


def _from_sympy(node: Any, known: dict[str, Sym], convert: Callable[[Any], Any]) -> Term:
    if isinstance(node, sympy.MatrixBase):
        return Matrix(tuple(tuple(map(convert, row)) for row in node.tolist()))
    match node:
        case sympy.Rational():
            return expr(Fraction(node.p, node.q))
        case sympy.Float():
            return expr(float(node))
        case sympy.Symbol() | sympy.IndexedBase() if node.is_real is not False or not node.is_commutative:
            name = f"{node.name}_{node.dummy_index}" if node.is_Dummy else node.name
            kind = Kind.REAL if not node.is_integer else Kind.NATURAL if node.is_nonnegative else Kind.INTEGER
            symbol = Sym.unshared(name, kind, () if node.is_commutative else ("n", "n"))
            symbol.__dict__["_imported"] = _assumptions(node, Sym(name, kind)) if type(node) is sympy.Symbol else ()
            return known.get(name, symbol)
        case sympy.MatrixSymbol():
            return known.get(
                node.name, Sym(node.name, shape=tuple(int(n) if n.is_Integer else str(n) for n in node.shape))
            )
        case sympy.Indexed():
            return Index(convert(node.base), tuple(map(convert, node.indices)))
        case sympy.MatAdd():
            return sum_of(map(convert, sorted(node.args, key=lambda part: sympy.count_ops(part))))
        case sympy.MatMul():
            scale, matrices = node.as_coeff_matrices()
            negative = scale.could_extract_minus_sign()
            size = -scale if negative else scale
            product = product_of(map(convert, [size] * (size != 1) + matrices))
            return Neg(product) if negative else product
        case sympy.Add():
            ordered = sorted(node.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
            return sum_of(map(convert, ordered))
        case sympy.MatPow():
            return Pow(*map(convert, node.args))
        case sympy.Mul() | sympy.Pow():
            return _product_from_sympy(node, convert)
        case sympy.Rel():
            return Rel(node.rel_op, convert(node.lhs), convert(node.rhs))
        case sympy.And() | sympy.Or():
            return (And if isinstance(node, sympy.And) else Or)(tuple(map(convert, node.args)))
        case sympy.Not():
            return Not(convert(node.args[0]))
        case sympy.Implies() | sympy.Equivalent() if len(node.args) == 2:
            return (Implies if isinstance(node, sympy.Implies) else Iff)(*map(convert, node.args))
        case sympy.Sum() | sympy.Product() | sympy.Integral() if all(len(limit) == 3 for limit in node.limits):
            op, body = type(node).__name__.lower(), node.function
            variable, lower, upper = node.limits[-1]
            if len(node.limits) > 1:
                body = type(node)(body, *node.limits[:-1])
            bound = convert(variable)
            if (op == "integral") == (bound.kind in WHOLE_KINDS):
                bound = Sym(bound.name, Kind.REAL if op == "integral" else Kind.INTEGER)
            inner = from_sympy(body, [*known.values(), bound])
            return Bind(op, bound, cast(Expr, inner), (convert(lower), convert(upper)))
        case sympy.Derivative() if all(part.is_Symbol and count.is_Integer for part, count in node.variable_count):
            slope: Expr = convert(node.expr)
            for variable in map(convert, node.variables):
                slope = Bind("derivative", variable, slope, (variable,))
            return slope
        case sympy.Subs() if isinstance(node.expr, sympy.Derivative) and len(node.variables) == 1:
            dummy = fresh(Sym("u"), [symbol.name for symbol in node.expr.free_symbols])
            at_dummy: Expr = convert(node.expr.xreplace({node.variables[0]: to_sympy(dummy)}))
            return substitute(at_dummy, {known.get(dummy.name, dummy): convert(node.point[0])})
        case sympy.Limit():
            body, variable, place, side = node.args
            if not place.is_infinite and str(side) != "+-":
                raise InputError(f"{node} is one-sided, as SymPy's limits are by default", 'pass dir="+-"')
            return Bind("limit", convert(variable), convert(body), (convert(place),))
        case sympy.polygamma() if node.args[0] == 0:
            return Call("digamma", (convert(node.args[1]),))
        case sympy.CRootOf() if node.is_real:
            polynomial, variable = node.poly.as_expr(), node.poly.gen
            return Bind("root", convert(variable), convert(polynomial), (expr(node.index + 1),))
        case sympy.log() if len(node.args) == 2:
            return Div(*(Call("log", (convert(arg),)) for arg in node.args))
    if node.func in _FUNCTION_NAMES:
        return Call(_FUNCTION_NAMES[node.func], tuple(map(convert, node.args)))
    if isinstance(node, AppliedUndef) and node.is_commutative:
        return Apply(Sym(node.name, Kind.FUNCTION), tuple(map(convert, node.args)))
    constants: dict[Any, Term] = {sympy.true: TRUE, sympy.false: FALSE, -sympy.oo: Neg(Const("inf"))}
    constants |= {value: Const(cast(Any, name)) for name, value in _CONSTANTS.items()}
    if node in constants:
        return constants[node]
    raise InputError(f"symgum has no real term for SymPy's {type(node).__name__}: {node}", "rewrite it without that")


def _product_from_sympy(node: Any, convert: Callable[[Any], Any]) -> Expr:
    coefficient, rest = node.as_coeff_Mul(rational=True)
    top = [expr(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
    bottom = [expr(coefficient.q)] if coefficient.q != 1 else []
    for factor in rest.as_ordered_factors():
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        side, exponent = (
            (bottom, -exponent) if exponent.is_Rational and exponent < 0 and base.is_commutative else (top, exponent)
        )
        if exponent == 1:
            side.append(convert(base))
        else:
            side.append(
                Call("sqrt", (convert(base),)) if exponent == sympy.S.Half else Pow(convert(base), convert(exponent))
            )
    size = Div(product_of(top), product_of(bottom)) if bottom else product_of(top)
    return Neg(size) if coefficient < 0 else size


def _assumptions(node: Any, symbol: Sym) -> tuple[Formula, ...]:
    """What a SymPy symbol assumes silently, as explicit formulas."""
    found: list[Formula] = []
    sign = next((op for name, op in _SIGNS.items() if getattr(node, f"is_{name}", None)), None)
    if sign and not (sign == ">=" and symbol.kind is Kind.NATURAL):
        found.append(Rel(sign, symbol, ZERO))
    if node.is_even or node.is_odd:
        found.append(Pred("integer", ((symbol if node.is_even else symbol + 1) / 2,)))
    return tuple(found)
