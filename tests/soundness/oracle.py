"""Evaluates plain formulas with Python's parser, fractions and mpmath. It shares no code with symgum."""

import ast
import math
import operator
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce

import mpmath
import numpy as np

mp = mpmath.mp.clone()
mp.dps = 70
rough = mpmath.mp.clone()  # places the nodes of integrals
rough.dps = 12
OUTCOMES, TERMS, STEP = 3, 90, Fraction(1, 10**15)
RELATIONS = {
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt},
    **{ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}


class Undefined(Exception):
    pass


class Unsure(Exception):
    pass


@cache
def parsed(text):
    return ast.parse(text, mode="eval").body


def need(condition):
    if not condition:
        raise Undefined


def real(value):
    return mp.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def snapped(value):
    """Rounding error around a whole number is dropped, so that sin(pi) is zero."""
    if isinstance(value, Fraction | np.ndarray):
        return value
    gap = abs(value - (nearest := round(float(value)))) if abs(value) < 1e12 else 1
    if 1e-60 < gap < 1e-45:
        raise Unsure
    return Fraction(nearest) if gap <= 1e-60 else value


def whole(value):
    return isinstance(value, Fraction) and value.denominator == 1


def rational(value):
    """Matrices hold fractions alone. One that stands for a rounded number shows it by its long denominator."""
    if not isinstance(value, mp.mpf):
        return value
    near = (found := Fraction(mp.nstr(value, 65))).limit_denominator(10**9)
    return near if abs(found - near) < 1e-60 else found


def is_exact(value):
    return isinstance(value, Fraction) and value.denominator < 10**25


def mixed(operation, a, b):
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return operation(rational(a), rational(b))
    if isinstance(a, mp.mpf) or isinstance(b, mp.mpf):
        value, adds = operation(real(a), real(b)), operation in (operator.add, operator.sub)
        if adds and min(abs(real(a)), abs(real(b))) > 1e9 * (1 + abs(value)):  # too many digits cancel
            raise Unsure
        return snapped(value) if adds or abs(value) > 0.5 or not value else value
    return operation(a, b)


def narrowed(value):
    return value[0, 0] if isinstance(value, np.ndarray) and value.shape == (1, 1) else value


def times(a, b):
    return narrowed(a @ b) if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) else mixed(operator.mul, a, b)


def divided(a, b):
    need(b != 0)
    return mixed(operator.truediv, a, b)


def unit(size):
    return narrowed(np.array([[Fraction(i == j) for j in range(size)] for i in range(size)]))


def determinant(m):
    if not isinstance(m, np.ndarray):
        return m
    return sum((-1) ** j * m[0, j] * determinant(minor(m, 0, j)) for j in range(len(m)))


def minor(m, i, j):
    return narrowed(np.delete(np.delete(m, i, 0), j, 1))


def power(base, exponent):
    if abs(exponent) > 2 * TERMS:
        raise Unsure
    if isinstance(base, np.ndarray):
        if exponent < 0:
            places = range(len(base))
            adjugate = [[(-1) ** (i + j) * determinant(minor(base, j, i)) for j in places] for i in places]
            base = divided(np.array(adjugate), determinant(base))
        return reduce(times, [base] * abs(int(exponent)), unit(len(base)))
    if base == 0:
        need(exponent >= 0)
        return Fraction(exponent == 0)
    if whole(exponent):
        value = base ** int(exponent)
    else:
        need(base > 0)
        value = real(base) ** real(exponent)
    if abs(value) > 1e200:
        raise Unsure
    return snapped(value) if abs(value) > 0.5 else value


def gamma(x):
    need(x > 0 or not whole(x))
    if abs(x) > 2 * TERMS:
        raise Unsure
    return Fraction(math.factorial(int(x) - 1)) if whole(x) else mp.gamma(real(x))


def binomial(top, count):
    if abs(count) > TERMS:
        raise Unsure
    if whole(count):
        return reduce(times, ((top - n) / (n + 1) for n in range(int(count))), Fraction(count >= 0))
    need(top > -1)
    return snapped(mp.binomial(real(top), real(count)))


def special(name, x):
    if isinstance(x, np.ndarray):
        if np.abs(x).sum() > 12:
            raise Unsure
        return np.array([list(map(rational, row)) for row in mp.expm(mp.matrix(np.vectorize(real)(x))).tolist()])
    need({"log": x > 0, "asin": abs(x) <= 1, "acos": abs(x) <= 1, "digamma": x > 0 or not whole(x)}.get(name, True))
    if abs(x) > {"erf": 4, "tanh": 9, "exp": 1e4}.get(name, 1e3):
        raise Unsure
    value = getattr(mp, name)(real(x))
    return value if name == "exp" and x < -1 else snapped(value)


def beta(a, b):
    need(a > 0 and b > 0)
    return mp.beta(real(a), real(b))


FUNCTIONS = {
    "abs": abs,
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "sign": lambda x: Fraction(int(x > 0) - int(x < 0)),
    "floor": lambda x: Fraction(math.floor(x) if isinstance(x, Fraction) else int(mp.floor(x))),
    "ceil": lambda x: -FUNCTIONS["floor"](-x),
    "min": lambda *args: min(args, key=real),
    "max": lambda *args: max(args, key=real),
    "tan": lambda x: divided(special("sin", x), special("cos", x)),
    "gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "binomial": binomial,
    "beta": beta,
    "transpose": lambda m: m.T if isinstance(m, np.ndarray) else m,
    "trace": lambda m: m.trace() if isinstance(m, np.ndarray) else m,
    "det": determinant,
    "identity": lambda size: unit(int(size)),
    "outcomes": lambda *values: list(values),
}
OPERATIONS = {
    ast.Add: lambda a, b: mixed(operator.add, a, b),
    ast.Sub: lambda a, b: mixed(operator.sub, a, b),
    ast.Mult: times,
    ast.Div: divided,
    ast.Pow: power,
}
PLACES = {"f": ["t"], "g": ["t"], "h": ["t_1", "t_2"]}
CONSTANTS = {"pi": +mp.pi, "euler": +mp.e, "inf": mp.inf}


class Point:
    """`draw(name, point)` gives each value that `values` lacks. A random variable is a list of equally likely values.

    A function has listed values, such as `f(1/2)`, and elsewhere the formula under `f(t)`.
    """

    def __init__(self, draw, values, bound=None, outcome=0):
        self.draw, self.values, self.bound, self.outcome = draw, values, bound or CONSTANTS, outcome

    def where(self, name, value):
        return Point(self.draw, self.values, {**self.bound, name: value}, self.outcome)

    def lookup(self, name):
        if name in self.bound:
            return self.bound[name]
        if name not in self.values:
            self.values[name] = self.draw(name, self)
        return value[self.outcome] if isinstance(value := self.values[name], list) else value

    def value(self, node):
        match node:
            case ast.BinOp(left, op, right):
                return OPERATIONS[type(op)](self.value(left), self.value(right))
            case ast.Name(name):
                return self.lookup(name)
            case ast.Constant(number):
                return Fraction(str(number))
            case ast.UnaryOp(ast.USub(), arg):
                return -self.value(arg)
            case ast.List(rows):
                return narrowed(np.array([[self.value(entry) for entry in row.elts] for row in rows]))
            case ast.Subscript(base, ast.Tuple([i, j])):
                row, column = (self.value(index) - 1 for index in (i, j))
                entries = np.atleast_2d(self.value(base))
                if not (0 <= row < entries.shape[0] and 0 <= column < entries.shape[1]):
                    raise Unsure
                return entries[int(row), int(column)]
            case ast.Subscript(ast.Name(name), index):
                return self.lookup(f"{name}[{self.value(index)}]")
            case ast.Call(ast.Name(name), args) if hasattr(self, f"_{name}"):
                return getattr(self, f"_{name}")(*args)
            case ast.Call(ast.Name(name), args) if name in PLACES:
                return self.applied(name, list(map(self.value, args)))
            case ast.Call(ast.Name(name), args):
                values = list(map(self.value, args))
                return FUNCTIONS[name](*values) if name in FUNCTIONS else special(name, *values)
        raise TypeError(ast.unparse(node))

    def applied(self, name, args):
        if (listed := f"{name}({', '.join(str(rational(arg)) for arg in args)})") in self.values:
            return self.values[listed]
        formula = self.lookup(f"{name}({', '.join(PLACES[name])})")
        return Point(self.draw, self.values, {**CONSTANTS, **dict(zip(PLACES[name], args, strict=True))}).value(
            parsed(formula)
        )

    def _each(self, node):
        return [Point(self.draw, self.values, self.bound, n).value(node) for n in range(OUTCOMES)]

    def _E(self, x):
        return reduce(OPERATIONS[ast.Add], self._each(x)) / OUTCOMES

    def _Cov(self, x, y):
        return OPERATIONS[ast.Sub](self._E(ast.BinOp(x, ast.Mult(), y)), times(self._E(x), self._E(y)))

    def _Var(self, x):
        return self._Cov(x, x)

    def _terms(self, body, index, lower, upper):
        first, last = self.value(lower), self.value(upper)
        last = first + TERMS if last == mp.inf else last
        need(whole(first) and whole(last) and last >= first - 1)
        if last < first:
            try:
                self.where(index.id, first).value(body)
            except Undefined:  # conventions differ on whether such an empty sum has a value
                raise Unsure from None
        return [self.where(index.id, Fraction(n)).value(body) for n in range(int(first), int(last) + 1)]

    def _sum(self, *args):
        terms = self._terms(*args)
        if self.value(args[-1]) != mp.inf:
            return reduce(OPERATIONS[ast.Add], terms, Fraction(0))
        need(not terms[-1] or abs(real(terms[-1])) < abs(real(terms[-3])) or abs(terms[-1]) < 1)
        if max(map(abs, terms[-3:])) > 1e-13:
            raise Unsure
        return mp.fsum(map(real, terms))

    def _product(self, *args):
        return reduce(times, self._terms(*args), Fraction(1))

    def _beside(self, body, x, at, direction=1):
        places = (mixed(operator.add, self.value(at), h * direction) for h in (-STEP, STEP))
        return [real(self.where(x.id, place).value(body)) for place in places]

    def _derivative(self, body, x, at):
        if not isinstance(place := self.value(at), np.ndarray):
            return self._slope(body, x, at, 1)
        directions = np.eye(place.size, dtype=int).astype(object).reshape(-1, *place.shape)
        return np.array([rational(self._slope(body, x, at, each)) for each in directions]).reshape(place.shape)

    def _slope(self, body, x, at, direction):
        middle, (below, above) = (
            real(self.where(x.id, self.value(at)).value(body)),
            self._beside(body, x, at, direction),
        )
        need(abs(above - 2 * middle + below) < real(STEP) * (1e-6 + 1e-3 * abs(above - below) / real(STEP)))
        return (above - below) / real(2 * STEP)

    def _limit(self, body, x, at):
        sides = []
        for h in (-STEP, STEP):
            with suppress(Undefined):  # at the edge of its domain, a body is approached from inside
                sides.append(real(self.where(x.id, mixed(operator.add, self.value(at), h)).value(body)))
        need(sides)
        below, above = sides[0], sides[-1]
        if len(sides) == 1 and abs(above) < 1e-3 and above:  # a root tends to zero too slowly to tell
            raise Unsure
        if abs(above - below) > 1e-10 or abs(above) > 1e6:
            raise Unsure
        return (above + below) / 2

    def _integral(self, body, x, lower, upper):
        def height(place):
            if abs(place) > 150:
                return 0
            return rough.mpf(real(self.where(x.id, mp.mpf(place)).value(body)))

        ends = [rough.mpf(real(self.value(end))) for end in (lower, upper)]
        try:
            value, error = rough.quad(height, ends, error=True, maxdegree=5)
        except Undefined:
            raise Unsure from None
        if error > 1e-10:
            raise Unsure
        return mp.mpf(value)

    def truth(self, node):
        """A comparison is false where a side is undefined."""
        try:
            return self.strictly(node)
        except Undefined:
            return False

    def strictly(self, node):
        match node:
            case ast.Compare(left, ops, rights):
                sides = list(map(self.value, [left, *rights]))
                return all(compare(*link, error_of(node)) for link in zip(ops, sides, sides[1:], strict=False))
            case ast.Constant(value):
                return value
            case ast.BoolOp(op, parts):
                return (all if isinstance(op, ast.And) else any)(map(self.truth, parts))
            case ast.UnaryOp(ast.Not(), arg):
                return not self.truth(arg)
            case ast.Call(ast.Name("implies"), [premise, conclusion]):
                return not self.truth(premise) or self.truth(conclusion)
            case ast.Call(ast.Name("integer"), [arg]):
                return whole(self.value(arg))
            case ast.Call(ast.Name("defined"), [arg]):
                return self._each(arg) is not None
            case ast.Call(ast.Name("forall"), [ast.Name(index), body]):
                return all(self.where(index, Fraction(n)).truth(body) for n in range(-8, 13))
        raise TypeError(ast.unparse(node))


@cache
def error_of(node):
    return 1e-9 if re.search("derivative|integral|limit|inf", ast.unparse(node)) else 1e-55


def compare(op, a, b, error):
    holds = RELATIONS[type(op)]
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        a, b = np.max(np.abs(mixed(operator.sub, a, b))) / (1 + math.floor(np.max(np.abs(rational(a))))), Fraction(0)
    if is_exact(a) and is_exact(b):
        return holds(a, b)
    if isinstance(a, Fraction) and a == b:
        return holds(0, 0)
    gap = real(a) - real(b)
    size = abs(gap) / (1 + abs(real(a)))
    if size > 100 * error:
        return holds(gap, 0)
    is_tiny = error < 1e-50 and abs(gap) > 1e-9 * abs(real(a))
    if size > error or is_tiny or not holds(0, 0):  # it may be a real difference, or only the error
        raise Unsure
    return True
