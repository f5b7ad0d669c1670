"""The value of a term as a grid of polynomials. It is right wherever the term is defined and the premises hold."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, count

from symgum import terms as t
from symgum.audit import functions
from symgum.audit.domains import conditions, is_finite, is_number
from symgum.audit.functions import PI, applied
from symgum.audit.matrices import Grid, shortened
from symgum.audit.operators import INFINITY, OUTCOME, linear
from symgum.audit.polynomials import (
    ONE,
    ZERO,
    Atom,
    Number,
    Poly,
    Size,
    Unsupported,
    Word,
    constant,
    monomial,
    need,
    total,
)

Bound = Mapping[t.Sym, Poly]
_call = t.builtin
_DEFINITIONS: dict[str, Callable[..., t.Expr]] = {
    "sqrt": lambda x: x ** Fraction(1, 2),
    "tan": lambda x: _call("sin")(x) / _call("cos")(x),
    "sinh": lambda x: (t.exp(x) - t.exp(-x)) / 2,
    "cosh": lambda x: (t.exp(x) + t.exp(-x)) / 2,
    "tanh": lambda x: _call("sinh")(x) / _call("cosh")(x),
    "factorial": lambda x: _call("gamma")(x + 1),
    "beta": lambda x, y: _call("gamma")(x) * _call("gamma")(y) / _call("gamma")(x + y),
    "Var": lambda x: t.Cov(x, x),
    "Cov": lambda x, y: t.E(t.Mul((x, y.T))) - t.Mul((t.E(x), t.E(y).T)),
}
_ENDS = {t.Const("inf"): INFINITY.poly, -t.Const("inf"): ZERO - INFINITY.poly}
_MOST_WRITTEN_OUT = 12


class Values:
    def __init__(self) -> None:
        self.positive: set[Poly] = set()
        self.symmetric: set[t.Expr] = set()
        self.rules: dict[Poly, Poly] = {}  # an atom or a word, and what it equals
        self._variables = (Atom(f"#{n}") for n in count())
        self.of = cache(lambda term: self._value(term, {}))

    def tidy(self, value: Poly) -> Poly:
        """With the rules applied, and its words as short as they can be."""
        return total(self._tidy(dict(powers), word, c) for (powers, word), c in value.terms)

    def _tidy(self, powers: dict[Atom, Number], word: Word, c: Number) -> Poly:
        for atom, power in powers.items():
            if power >= 1 and (new := self.rules.get(atom.poly)):
                return self.tidy(monomial({**powers, atom: power - 1}, word, c) * new)
        for start, stop in combinations(range(len(word) + 1), 2):
            if new := self.rules.get(monomial({}, word[start:stop])):
                return self.tidy(monomial(powers, word[:start], c) * new * monomial({}, word[stop:]))
        shorter = shortened(word)
        return self.tidy(monomial(powers, (), c) * shorter) if shorter else monomial(powers, word, c)

    def _value(self, term: t.Expr, bound: Bound) -> Grid:
        found = self._untidy(term, bound)
        return (Grid([[found]]) if isinstance(found, Poly) else found).map(self.tidy)

    def _untidy(self, term: t.Expr, bound: Bound) -> Grid | Poly:
        def value(part: t.Expr) -> Grid:
            return self._value(part, bound) if bound else self.of(part)

        match term:
            case t.Num(number):
                return constant(number)
            case t.Const("pi" | "euler" as name):
                return PI.poly if name == "pi" else functions.exp(ONE, ())
            case t.Sym() if term in bound:
                return bound[term]
            case t.Sym():
                return _unknown(term, ("symmetric", term) if term in self.symmetric else term, [])
            case t.Index(base, (_, _) as args) if t.is_matrix(base):
                return _unknown(t.Sym("entry"), "entry", [value(base), *map(value, args)])
            case t.Index(t.Sym() as symbol, args) | t.Apply(symbol, args):
                need(len(args) == 1 or isinstance(term, t.Apply) or not symbol.shape)
                return _unknown(symbol, (type(term).__name__, symbol), list(map(value, args)))
            case t.Add(parts):  # a written zero has any size
                return reduce(Grid.__add__, [value(p) for p in parts if p not in (t.ZERO, -t.ZERO)] or [value(t.ZERO)])
            case t.Mul(parts):
                return reduce(lambda left, right: (left * right).map(self.tidy), map(value, parts))
            case t.Neg(arg):
                return value(arg).map(ZERO.__sub__)
            case t.Div(top, bottom):
                return value(top).map((value(bottom).scalar ** -1).__mul__)
            case t.Pow(base, exponent):
                return self._power(value(base), value(exponent).scalar)
            case t.Matrix(rows):
                return _blocks([[None if entry == t.ZERO else value(entry) for entry in row] for row in rows])
            case t.Call("identity", (t.Sym(name, _, ()),)):
                return Grid([[ONE]], (name,), (name,))
            case t.Call("identity", (t.Num(side),)) if side.denominator == 1 and side > 0:
                return Grid([[ONE]], (int(side),), (int(side),))
            case t.Call(name, args) if name in _DEFINITIONS:
                need(all(arg.widths == (1,) if name in t.MOMENTS else arg.is_scalar for arg in map(value, args)))
                return value(_DEFINITIONS[name](*args))
            case t.Call(name, args) if name != "identity":
                return self._function(name, list(map(value, args)))
            case t.Bind("sum" | "integral", variable, body) if is_number(variable, body):
                return self._operator(term, bound)
            case t.Bind() if not t.is_matrix(term):  # some function of its free symbols
                symbols = (bound.get(symbol) or Atom(symbol).poly for symbol in t.free_symbols(term))
                return Atom(t.rename_bound(term), (*symbols, *[OUTCOME.poly] * t.is_random(term))).poly
        raise Unsupported

    def _power(self, base: Grid, exponent: Poly) -> Grid | Poly:
        if base.is_scalar:
            return functions.power(base.scalar, exponent, self.positive)
        unit, times = base.unit(), dict(exponent.terms).get((frozenset(), ()), 0)
        need(times.denominator == 1)
        if exponent.number is None:  # A**(n + 2) is A*A*A**n, for a natural n
            rest = exponent - constant(times)
            naturals = (a.poly for a in rest.atoms if isinstance(a.name, t.Sym) and a.name.kind is t.Kind.NATURAL)
            rest, times = (rest, times) if times > 0 and rest in naturals else (exponent, 0)
            unit = base.map(lambda _: Atom("power", (base.block, rest), (base.heights[0], base.widths[0])).poly)
        return reduce(lambda found, _: (base.inverse() if times < 0 else base) * found, range(abs(int(times))), unit)

    def _function(self, name: str, args: Sequence[Grid]) -> Grid | Poly:
        match name:
            case "E":
                return args[0].map(lambda block: linear("E", OUTCOME, block, (), lambda _: True))
            case "transpose":
                return args[0].transposed()
            case "trace" | "det":
                return args[0].trace() if name == "trace" else args[0].det()
            case "exp" | "log":
                return (functions.exp if name == "exp" else functions.log)(args[0].scalar, self.positive)
            case "abs":
                return functions.root(args[0].scalar, 1, self.positive)
            case "cos" | "sin":
                return functions.turn(args[0].scalar)[name == "sin"]
        return applied(name, *(arg.scalar for arg in args))

    def _operator(self, term: t.Bind, bound: Bound) -> Grid:
        low, high = (_ENDS.get(end) or self._value(end, bound).scalar for end in term.args)
        span = (high - low).number
        if term.op == "sum" and is_finite(term) and span is not None and span in range(_MOST_WRITTEN_OUT):
            places = (low + constant(n) for n in range(int(span) + 1))
            return reduce(Grid.__add__, (self._value(term.body, {**bound, term.variable: at}) for at in places))
        fixed = (c for c in conditions(term.body) if term.variable not in t.free_symbols(c))
        divisors = [self._value(c.left, bound).scalar for c in fixed if isinstance(c, t.Rel) and c.op in ("!=", ">")]
        nonzero = {a for d in divisors for (ps, _), _ in (d**-1).terms for a, p in ps if p < 0}

        def is_nonzero(atom: Atom) -> bool:
            return atom in nonzero or functions.is_positive(atom.poly, self.positive)

        variable = next(self._variables)
        body = self._value(term.body, {**bound, term.variable: variable.poly})
        return body.map(lambda block: linear(term.op, variable, block, (low, high), is_nonzero))


def _unknown(like: t.Sym, name: object, args: Sequence[Grid]) -> Grid:
    """Some function of the arguments, with values of the kind and shape of this symbol."""
    rows, columns, *_ = (*like.shape, 1, 1)
    blocks = [functions.cancelled(arg.block) if arg.is_scalar else arg.block for arg in args]
    name = (name, "at", *[(arg.heights, arg.widths) for arg in args]) if args else name
    atom = Atom(name, (*blocks, *[OUTCOME.poly] * t.is_random(like)), (rows, columns))
    return Grid([[atom.poly]], (rows,), (columns,))


def _blocks(rows: Sequence[Sequence[Grid | None]]) -> Grid:
    """None is a written zero, which takes its size from its neighbours unless they are all numbers."""
    need(len(set(map(len, rows))) == 1)
    numbers: set[Size] = {1} if all(block.is_scalar for row in rows for block in row if block) else set()
    heights = [numbers | {block.heights[0] for block in row if block} for row in rows]
    widths = [numbers | {block.widths[0] for block in column if block} for column in zip(*rows, strict=True)]
    need(all(len(sizes) == 1 for sizes in heights + widths))
    entries = [[block.block if block else ZERO for block in row] for row in rows]
    return Grid(entries, tuple(map(set.pop, heights)), tuple(map(set.pop, widths)))
