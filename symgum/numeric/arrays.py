"""The value of a term at one point, for matrices of any size."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from symgum.errors import InputError
from symgum.numeric.balls import Array
from symgum.numeric.matrices import has_matrix
from symgum.numeric.outcome import Unsupported
from symgum.terms import Add, Call, Div, Expr, Matrix, Mul, Neg, Pow, Sym, Term, free_symbols, is_matrix

Scalars = Callable[[Expr, Mapping[Sym, Array]], Array]


class Algebra:
    """Matrix operations go to NumPy, and all else to `scalars`. A value is a number or has two axes."""

    def __init__(self, values: Mapping[Sym, Array], scalars: Scalars) -> None:
        self._scalars, self._values = scalars, dict(values)
        self._sizes: dict[int | str, int] = {}
        for symbol in [symbol for symbol in values if symbol.shape]:
            array = np.asarray(values[symbol], dtype=float)
            array = self._values[symbol] = array[:, None] if array.ndim == 1 else array
            sides = zip(symbol.shape, array.shape, strict=False)
            if array.ndim != 2 or any(
                n != (s if isinstance(s, int) else self._sizes.setdefault(s, n)) for s, n in sides
            ):
                wanted = " by ".join(str(self._sizes.get(side, side)) for side in symbol.shape)
                raise InputError(f"{symbol.name} must be {wanted}, but its shape is {np.shape(values[symbol])}")

    def value(self, term: Expr) -> Array:
        found = self._value(term)
        return found.item() if np.size(found) == 1 and np.ndim(found) else found

    def _value(self, term: Expr) -> Array:
        match term:
            case Sym(shape=(_, _)):
                return self._values[term]
            case Call("trace" | "det" as name, (arg,)):
                return (np.trace if name == "trace" else np.linalg.det)(np.atleast_2d(self.value(arg)))
            case Call("identity", (size,)):
                return np.eye(int(self.value(size)))
            case Call("transpose", (arg,)):
                return np.transpose(self.value(arg))
            case Matrix(rows):
                return np.block([[self.value(entry) for entry in row] for row in rows])
            case Add(parts) if is_matrix(term):
                return reduce(np.add, map(self.value, parts))
            case Mul(factors) if is_matrix(term):
                return reduce(lambda done, part: _product(done, self.value(part)), factors, 1.0)
            case Neg(arg):
                return -self.value(arg)
            case Div(top, bottom) if is_matrix(top):
                return self.value(top) * self.value(1 / bottom)
            case Pow(base, exponent) if is_matrix(base) and np.ndim(square := self.value(base)):
                return _power(square, self.value(exponent))
        numbers = {symbol: value for symbol, value in self._values.items() if not symbol.shape}
        numbers |= {node: self._sizes[node.name] for node in free_symbols(term) if node.name in self._sizes}

        def without_matrices(part: Term) -> Term:
            if not isinstance(part, Expr) or not has_matrix(part):
                return part
            if np.ndim(value := self.value(part)):
                raise Unsupported("this operation on a matrix has no numerical form")
            numbers[name := Sym(f"#part {len(numbers)}")] = value
            return name

        return self._scalars(term.map(without_matrices), numbers)


def _product(left: Array, right: Array) -> Array:
    return left * right if 1 in (np.size(left), np.size(right)) else left @ right


def _power(square: Array, exponent: float) -> Array:
    if exponent != int(exponent):
        raise Unsupported("the power of a matrix must be a whole number")
    singular = exponent < 0 and np.linalg.matrix_rank(square) < len(square)
    return square * np.nan if singular else np.linalg.matrix_power(square, int(exponent))
