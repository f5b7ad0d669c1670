"""Reads plain formulas: Python's expression syntax, parsed and never evaluated."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, NoReturn, TypeVar, cast

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.syntax.precedence import joined
from symgum.terms import (
    ARITY,
    BINDERS,
    FALSE,
    PREDICATES,
    TRUE,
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
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Pred,
    Quant,
    Rel,
    Relation,
    Sym,
    Term,
    decimal,
    per_node,
    substitute,
)

T = TypeVar("T", bound=Term)
_NO_LETTERS = "²³¹⁰-ⁿᵀ¼-¾⅐-⅞"  # powers and fractions, which Unicode counts as parts of a word
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>[^\W\d{_NO_LETTERS}][^\W{_NO_LETTERS}]*)"
    r"|(?P<sign>\*\*|[<>=!]=|\S)"
)
_SPELLINGS = {"^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*", "@": "*"}
_FUNCTION_SPELLINGS = {"ln": "log", "Abs": "abs", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "tr": "trace"}
_RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
_CONSTANTS: dict[str, Term] = {
    "True": TRUE,
    "False": FALSE,
    "pi": Const("pi"),
    "euler": Const("euler"),
    "inf": Const("inf"),
}
_REMEDIES = {
    "&": "write `and`",
    "|": "write `or`, or abs(x)",
    "!": "write `not`, `!=` or factorial(n)",
    "~": "write `not`",
    "\\": "this is plain syntax, not LaTeX: write alpha, a/b and sqrt(x)",
    "{": "group with round brackets",
    "²": "write ^2",
    ",": "join conditions with `and`; a decimal has a point",
}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def read(text: str, symbols: Mapping[str, Expr] | None = None) -> Term:
    """The expression or formula in `text`. A name missing from `symbols` is a real variable."""
    return _Reader(text, symbols or {}).whole(Term)


def read_expr(text: str, symbols: Mapping[str, Expr] | None = None) -> Expr:
    return _Reader(text, symbols or {}).whole(Expr)


def read_formula(text: str, symbols: Mapping[str, Expr] | None = None) -> Formula:
    return _Reader(text, symbols or {}).whole(Formula)


class _Reader:
    def __init__(self, text: str, symbols: Mapping[str, Expr]) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise LimitError(f"the formula is longer than {limits.FORMULA_CHARACTERS:,} characters", "split it")
        self.text, self.symbols = text, symbols
        self.tokens = [_Token(m.lastgroup or "", _SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(text)]
        self.tokens.append(_Token("end", "", len(text.rstrip())))
        self.position = self.depth = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def fail(self, message: str, remedy: str | None, at: _Token, error: type[InputError] = InputError) -> NoReturn:
        before, after = self.text[: at.start].rpartition("\n")[2], self.text[at.start :].partition("\n")[0]
        pointer = f"\n    {before[-60:]}{after[:30]}\n    {' ' * len(before[-60:])}^"
        line = self.text.count("\n", 0, at.start) + 1 if "\n" in self.text.strip() else None
        raise error(message + pointer, remedy, line=line, column=len(before) + 1)

    def unexpected(self, wanted: str) -> NoReturn:
        found = self.next
        juxtaposed = wanted != "a value" and (found.kind in ("name", "number") or found.text == "(")
        remedy = "write * between factors" if juxtaposed else _REMEDIES.get(found.text)
        self.fail(f"expected {wanted}, found {repr(found.text) if found.text else 'the end'}", remedy, found)

    def take(self, text: str) -> bool:
        found = self.next.text == text
        self.position += found
        return found

    def deepen(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            self.fail(f"nested more than {limits.NESTING} deep", "name the inner parts", self.next, LimitError)

    def as_kind(self, kind: type[T], term: Term, at: _Token) -> T:
        if isinstance(term, kind):
            return term
        if kind is Formula:
            self.fail("expected a condition, found a value", "compare it with something, as in x > 0", at)
        self.fail(f"expected {'a name' if kind is Sym else 'a value, found a condition'}", None, at)

    def whole(self, kind: type[T]) -> T:
        term = self.logic()
        if self.next.kind != "end":
            self.unexpected("an operator")
        return self.as_kind(kind, term, self.tokens[0])

    def logic(self) -> Term:
        """`or`, `and` and `not` in one loop, to keep the stack shallow."""
        alternatives: list[Formula] = []
        parts: list[Formula] = []
        while True:
            start, negations = self.next, 0
            while self.take("not"):
                negations += 1
                self.deepen()
            links = self.comparison()
            self.depth -= negations
            if not (alternatives or parts or negations or len(links) > 1 or self.next.text in ("and", "or")):
                return links[0]
            found = [self.as_kind(Formula, link, start) for link in links]
            for _ in range(negations):
                found = [Not(joined(And, found))]
            parts += found
            if self.take("and"):
                continue
            alternatives.append(joined(And, parts))
            parts = []
            if not self.take("or"):
                return joined(Or, alternatives)

    def comparison(self) -> list[Term]:
        start, left = self.next, self.sum()
        links: list[Term] = []
        while (op := self.next.text) in _RELATIONS:
            self.position += 1
            middle, right = self.next, self.sum()
            links.append(Rel(cast(Relation, op), self.as_kind(Expr, left, start), self.as_kind(Expr, right, middle)))
            start, left = middle, right
        return links or [left]

    def sum(self) -> Term:
        start, first = self.next, self.product()
        if self.next.text not in ("+", "-"):
            return first
        terms = [self.as_kind(Expr, first, start)]
        while (sign := self.next.text) in ("+", "-"):
            self.position += 1
            start = self.next
            term = self.as_kind(Expr, self.product(), start)
            terms.append(Neg(term) if sign == "-" else term)
        return Add(tuple(terms))

    def signed(self, operand: Callable[[], Term]) -> Expr:
        negative = self.next.text == "-"
        self.position += 1
        self.deepen()
        start = self.next
        term = self.as_kind(Expr, operand(), start)
        self.depth -= 1
        return Neg(term) if negative else term

    def product(self) -> Term:
        if self.next.text in ("-", "+"):
            return self.signed(self.product)
        start, first, depth = self.next, self.power(), self.depth
        if self.next.text not in ("*", "/"):
            return first
        factors = [self.as_kind(Expr, first, start)]
        while (sign := self.next.text) in ("*", "/"):
            self.position += 1
            start = self.next
            factor = self.as_kind(Expr, self.power(), start)
            if sign == "/":
                self.deepen()
            factors = [*factors, factor] if sign == "*" else [Div(joined(Mul, factors), factor)]
        self.depth = depth
        return joined(Mul, factors)

    def power(self) -> Term:
        if self.next.text in ("-", "+"):
            return self.signed(self.power)
        start, depth = self.next, self.depth
        self.deepen()
        base = self.atom()
        while self.take("["):
            self.deepen()
            base = Index(self.as_kind(Expr, base, start), self.values(self.arguments("]")))
        if self.take("**"):
            at = self.next
            base = Pow(self.as_kind(Expr, base, start), self.as_kind(Expr, self.power(), at))
        self.depth = depth
        return base

    def arguments(self, closer: str) -> list[tuple[Term, _Token]]:
        opener = self.tokens[self.position - 1]
        found = []
        while True:
            start = self.next
            found.append((self.logic(), start))
            if self.take(closer):
                return found
            if self.next.kind == "end":
                self.fail("this bracket is never closed", f"add {closer}", opener)
            if not self.take(","):
                self.unexpected(repr(closer))

    def values(self, arguments: list[tuple[Term, _Token]]) -> tuple[Expr, ...]:
        return tuple(self.as_kind(Expr, *argument) for argument in arguments)

    def atom(self) -> Term:
        token = self.next
        if token.text in ("and", "or", "not") or (token.kind in ("sign", "end") and token.text not in ("(", "[")):
            self.unexpected("a value")
        self.position += 1
        if token.kind == "number":
            return self.number(token)
        if token.text == "(":
            (inner, _), *rest = self.arguments(")")
            if rest:
                self.fail("a list where one value was expected", _REMEDIES[","], rest[0][1])
            return inner
        if token.text == "[":
            return self.matrix(token)
        if self.take("("):
            return self.call(token, self.arguments(")"))
        return self.symbols.get(token.text, _CONSTANTS.get(token.text, Sym(token.text)))

    def number(self, token: _Token) -> Num:
        mantissa, _, exponent = token.text.lower().partition("e")
        if len(token.text) > limits.NUMBER_DIGITS or abs(int(exponent or 0)) > limits.NUMBER_DIGITS - len(mantissa):
            self.fail(f"a number of more than {limits.NUMBER_DIGITS:,} digits", "use a symbol", token, LimitError)
        value = Fraction(token.text)
        return decimal(value) if exponent else Num(value, len(mantissa.partition(".")[2]))

    def matrix(self, opener: _Token) -> Matrix:
        rows = []
        while self.take("["):
            rows.append(self.values(self.arguments("]")))
            self.take(",")
        if not self.take("]") or len({len(row) for row in rows}) != 1:
            self.fail("not a matrix", "write rows of one length, as in [[a, b], [c, d]]; group with ( )", opener)
        return Matrix(tuple(rows))

    def call(self, token: _Token, arguments: list[tuple[Term, _Token]]) -> Term:
        name = _FUNCTION_SPELLINGS.get(token.text, token.text)

        def need(count: int | None) -> None:
            if len(arguments) != count and (count is not None or len(arguments) < 2):
                self.fail(f"{name} takes {count or 'at least 2'} argument{'s' * (count != 1)}", None, token)

        declared = self.symbols.get(token.text)
        if isinstance(declared, Sym) and declared.kind is Kind.FUNCTION:
            return Apply(declared, self.values(arguments))
        if name in ("exists", "forall"):
            need(None)
            variables, body = self.binding(arguments[:-1], self.as_kind(Formula, *arguments[-1]))
            return Quant("exists" if name == "exists" else "forall", variables, body)
        if name in ("implies", "iff"):
            need(2)
            return (Implies if name == "implies" else Iff)(*[self.as_kind(Formula, *a) for a in arguments])
        if name in BINDERS:
            need(BINDERS[name] + 2)
            kind = Kind.INTEGER if name in ("sum", "product") else Kind.REAL
            (variable,), operand = self.binding(arguments[1:2], self.as_kind(Expr, *arguments[0]), kind)
            if _operator_depth(operand) >= limits.NESTED_OPERATORS:
                problem = f"more than {limits.NESTED_OPERATORS} sums, integrals or the like inside each other"
                self.fail(problem, "name the inner parts", token, LimitError)
            return Bind(name, variable, operand, self.values(arguments[2:]))
        if name in PREDICATES:
            need(PREDICATES[name])
            return Pred(name, self.values(arguments))
        if name not in ARITY:
            self.fail(f"{name} is not a known function", f"for a product, write {name}*(...)", token)
        need(ARITY[name])
        return Call(name, self.values(arguments))

    def binding(self, names: list[tuple[Term, _Token]], body: T, kind: Kind = Kind.REAL) -> tuple[tuple[Sym, ...], T]:
        """The bound variables. An undeclared one takes `kind`, and a bound `pi` is no constant."""
        renamed: dict[Term, Sym] = {}
        for term, at in names:
            symbol = Sym(term.name) if isinstance(term, Const) else self.as_kind(Sym, term, at)
            renamed[term] = symbol if symbol.name in self.symbols else Sym(symbol.name, kind)
        return tuple(renamed.values()), substitute(body, {old: new for old, new in renamed.items() if old != new})


@per_node
def _operator_depth(term: Term) -> int:
    return isinstance(term, Bind) + max(map(_operator_depth, term.children()), default=0)
