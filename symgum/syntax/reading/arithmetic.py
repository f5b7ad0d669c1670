"""Sums, products and quotients of factors."""

import re
from fractions import Fraction

from symgum import limits
from symgum.errors import LimitError
from symgum.syntax.reading import brackets, calculus, calls, sums
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.atoms import COMMAND, FENCE, GRID, LETTER, NUMBER, WORD, Atom, Row, fail, source, split
from symgum.syntax.reading.compounds import with_compounds
from symgum.syntax.reading.context import END, Context, Cursor
from symgum.syntax.reading.dots import with_dots
from symgum.syntax.reading.names import is_vector, unknown_shape
from symgum.syntax.reading.powers import raised
from symgum.syntax.reading.scanning import DEPTH
from symgum.syntax.reading.stand_ins import UNCLEAR_DOTS, Template, with_gap
from symgum.terms import (
    Add,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Neg,
    Num,
    Term,
    expr,
    is_matrix,
    product_of,
    sum_of,
    walk,
)

_FACTOR_SIGNS = known.BIG_OPERATORS | {r"\infty", r"\nabla", r"\partial"}
_SHALLOW = 200  # characters that cannot make a term too deep
_WORK = 20  # factors read for each character, with the attempts that fail


class Arithmetic(Context):
    def check_depth(self, depth: int, atom: Atom) -> None:
        if depth > DEPTH:
            raise LimitError(f"nested more than {DEPTH} deep", "name the inner parts", column=atom.start + 1)

    def value(self, row: Row, owner: Atom) -> Expr:
        if not row:
            fail("a value is missing" if owner is END else f"a value is missing at {owner.text}", owner.start)
        if len(row) == 1 and not row[0].sign:
            return self.factor(Cursor(row))
        cursor = Cursor(with_compounds(row, self.table))
        terms: list[Expr] = []
        starts: list[int] = []
        dots: tuple[int, Atom] | None = None
        while True:
            starts.append(cursor.position)
            if cursor.ahead(1).sign == r"\ldots" and cursor.next.sign in known.SIGNS and not dots:
                if cursor.next.sign != "+" or cursor.ahead(2).sign not in ("+", END.sign):
                    fail("dots are read only between plus signs", cursor.ahead(1).start, "write a sum with bounds")
                dots = len(terms), cursor.ahead(1)
                cursor.move(cursor.position + 2)
            else:
                terms.append(self.signed(cursor))
            if cursor.next.sign == "|" and cursor.next.sub and not dots:
                self.evaluate(cursor, terms, starts)
            if cursor.next is END:
                break
            if cursor.next.sign not in known.SIGNS:
                self.unexpected(cursor.next)
        if not dots:
            return sum_of(terms)
        if completed := with_dots("sum", terms[: dots[0]], terms[dots[0] :]):
            return sum_of(completed)
        if not 0 < dots[0] < len(terms) or not any(isinstance(node, Index) for node in walk(terms[-1])):
            fail(UNCLEAR_DOTS, dots[1].start, "write a sum with bounds")
        return with_gap(self, cursor.row)

    def evaluate(self, cursor: Cursor, terms: list[Expr], starts: list[int]) -> None:
        """A bar with no opening bracket evaluates its term, and the terms before it that hold its variable."""
        end, mark = cursor.position, cursor.take()
        value = calculus.evaluated(self, cursor.row[starts[-1] : end], mark)
        name = value.variable.name if isinstance(value, Bind) else source(split(mark.sub, "=")[0][0])
        first = len(terms) - 1
        while first and _evaluated_too(cursor.row[starts[first - 1] : starts[first]], name):
            first -= 1
        if first < len(terms) - 1 and not self.instead(f"${source([mark])}$ evaluates only the last term"):
            value = calculus.evaluated(self, cursor.row[starts[first] : end], mark)
            del terms[first + 1 :], starts[first + 1 :]
        if cursor.next is not END and cursor.next.sign not in known.SIGNS:
            if cursor.next.sign in known.TIMES:
                cursor.take()
            value = product_of([value, self.product(cursor)])
        terms[-1] = value

    def unexpected(self, atom: Atom) -> None:
        if atom.sign in known.COMPARISONS | known.CONNECTIVES:
            fail(f"a condition ({atom.text}) where a value is expected", atom.start)
        if re.match(r"\d, ?\d", self.text[atom.start - 1 :]):
            fail("a comma between digits: write 1{,}000 for a thousand, and 0.5 for a half", atom.start)
        fail("this bar has no partner" if atom.sign in ("|", r"\|") else f"unexpected {atom.text}", atom.start)

    def signed(self, cursor: Cursor, whole_product: bool = True) -> Expr:
        signs = []
        while cursor.next.sign in known.SIGNS:
            signs.append(self.plain(cursor.take()))
            self.check_depth(self.depth + len(signs), signs[-1])
        value = self.product(cursor) if whole_product else self.factor(cursor)
        for sign in reversed(signs):
            if sign.sign == "-":
                value = Neg(value)
            elif sign.sign != "+":
                template = Template(self, sign)
                value = template.array_or_number(f"{sign.sign} {template.place(value)}")
        return value

    def plain(self, sign: Atom) -> Atom:
        if sign.scripted:
            fail(f"a script on {sign.text} is not read", sign.start)
        return sign

    def product(self, cursor: Cursor) -> Expr:
        start = cursor.position
        factors, depth = [self.factor(cursor)], self.depth
        while (atom := cursor.next) is not END:
            sign = atom.sign
            if not sign or sign in _FACTOR_SIGNS:
                before = cursor.ahead(-1)
                if before.form is NUMBER and not before.scripted:
                    self.after_number(cursor, factors)
                else:
                    factors.append(self.factor(cursor))
            elif sign == r"\ldots" or (sign in known.TIMES and cursor.ahead(1).sign == r"\ldots"):
                cursor.move(cursor.position + 1 + (sign != r"\ldots"))
                cursor.move(cursor.position + (cursor.next.sign in known.TIMES))
                if not (completed := with_dots("product", factors, [self.factor(cursor)])):
                    cursor.move(sums.term_end(cursor.row, cursor.position - 1))
                    return with_gap(self, cursor.since(start))
                factors = completed
            elif sign in known.TIMES and not self.is_other_operation(cursor, factors[-1]):
                if self.plain(cursor.take()).sign == cursor.next.sign == "*" and cursor.next.start == atom.start + 1:
                    fail("** is not read", atom.start, "write a power with ^")
                while cursor.next.sign in known.TIMES:  # repeated where a line was broken
                    self.plain(cursor.take())
                factors.append(self.signed(cursor, whole_product=False))
            elif sign == "/" or sign in known.OTHER_OPERATIONS or sign in known.TIMES:
                depth += 1
                self.check_depth(depth, atom)
                left = product_of(factors)
                factors = [self.quotient(cursor, left) if sign == "/" else self.other_operation(cursor, left)]
            else:
                break
        return product_of(factors)

    def after_number(self, cursor: Cursor, factors: list[Expr]) -> None:
        atom, before = cursor.next, cursor.ahead(-1)
        if atom.form is NUMBER and not atom.scripted:
            fail("two numbers side by side", atom.start, r"write \cdot between them")
        factors.append(factor := self.factor(cursor))
        match factors[-2], factor:
            case Num(places=0) as whole, Div(Num(top, 0), Num(bottom, 0)) if 0 < top < bottom and not atom.spaced:
                if self.instead(f"${source([before, atom])}$ is a mixed number"):
                    factors[-2:] = [Add((whole, factor))]

    def is_other_operation(self, cursor: Cursor, left: Expr) -> bool:
        """A cross or dot product of vectors, or a convolution."""
        sign, right = cursor.next.sign, cursor.ahead(1)
        if sign == "*" and all(_is_time(cursor.ahead(n)) for n in (-1, 2)) and right.form is LETTER:
            return not self.instead("* is a product and no convolution")
        if sign == "*":
            return any(a.text in self.table.called for a in (cursor.ahead(-1), right) if cursor.ahead(2).text != "(")
        return is_vector(left) and is_vector(self.attempt([right])) and cursor.ahead(2).text != "("

    def other_operation(self, cursor: Cursor, left: Expr) -> Expr:
        sign = cursor.take()
        right = self.factor(cursor)
        if sign.sign == r"\cdot":
            return product_of([left.T, right])
        factors = [right]
        while not cursor.next.sign:
            factors.append(self.factor(cursor))
        template = Template(self, sign)
        text = f"({template.place(left)} {template.letters([sign])} {template.place(product_of(factors))})"
        is_array = is_matrix(left) or is_matrix(right)
        return template.term(text, unknown_shape(text, is_vector(right)) if is_array else ())

    def quotient(self, cursor: Cursor, top: Expr) -> Expr:
        """`a/b \\cdot c` is (a/b) c. `a/bc` is usually a/(bc), and `1/2 x` usually x/2."""
        numerator, slash = cursor.ahead(-1), self.plain(cursor.take())
        start, first = cursor.position, cursor.next
        factors = [self.signed(cursor, whole_product=False)]
        following = cursor.next
        if not following.sign or following.sign in _FACTOR_SIGNS:
            end = next((n for n in range(cursor.position, len(cursor.row)) if cursor.row[n].sign), len(cursor.row))
            likely = not (following.spaced or calls.starts_operator(following) or first.form is FENCE)
            likely = likely and (following.text == r"\pi" or not (numerator.form is first.form is NUMBER))
            whole = source([slash, *cursor.row[start:end]])
            if likely != self.instead(f"${whole}$ divides by {'the first factor only' if likely else 'every factor'}"):
                factors.append(self.factor(cursor))
                while not cursor.next.sign and not cursor.next.spaced:
                    factors.append(self.factor(cursor))
        return Div(top, product_of(factors))

    def factor(self, cursor: Cursor) -> Expr:
        self.depth += 1
        self.work += 1
        try:
            self.check_depth(self.depth, cursor.next)
            if self.work > _WORK * (len(self.text) + 100):
                raise LimitError("the formula is too involved to read", "split it")
            value, depth = self.primary(cursor), self.depth
            while cursor.next.sign in ("!", r"\%"):
                mark = cursor.take()
                depth += 1
                self.check_depth(depth, mark)
                if (
                    mark.sub
                    or mark.primes
                    or cursor.next.sign == "!"
                    or (mark.sign != "!" and cursor.next.form is NUMBER)
                ):
                    fail(f"this use of {mark.text} is not read", mark.start)
                value = Call("factorial", (value,)) if mark.sign == "!" else Div(value, expr(100))
                value = raised(self, value, mark.sup, mark)
            return value
        finally:
            self.depth -= 1

    def primary(self, cursor: Cursor) -> Expr:
        atom = cursor.next
        if atom.form is LETTER:
            if atom.text == r"\mathrm{d}" and cursor.ahead(1) is not END or self.is_differential(cursor):
                return calculus.gradient(self, cursor)
            return calls.named(self, cursor)
        if atom.form is NUMBER:
            return calls.named(self, cursor) if atom.sub and atom.text in ("0", "1") else self.number(cursor.take())
        if atom.form is FENCE:
            return brackets.bracket(self, cursor.take())
        if atom.form is COMMAND:
            cursor.take()
            if atom.text == r"\frac" and (parts := calculus.leibniz(atom)) and not self.d_is_variable(atom):
                if atom.sub or atom.primes or (atom.sup and not parts.top):
                    fail("this script on a derivative is not read", atom.start)
                return raised(self, calculus.derivative(self, cursor, parts), atom.sup, atom)
            return brackets.command(self, atom)
        if atom.form is WORD:
            if atom.text == "root" and calls.is_bracket(cursor.ahead(1)):
                return self.root(cursor)
            is_operator = atom.text == "lim" or atom.text in known.EXTREMA
            return sums.limit(self, cursor) if is_operator else calls.named(self, cursor)
        if atom.form is GRID:
            return brackets.grid(self, cursor.take())
        if atom.sign in calculus.INTEGRALS:
            return calculus.integral(self, cursor)
        if atom.sign in known.BIG_OPERATORS:
            return sums.big_operator(self, cursor)
        if atom.sign in (r"\nabla", r"\partial"):
            return calculus.gradient(self, cursor)
        if atom.sign == r"\infty":
            if cursor.take().sub or atom.primes:
                fail(r"this script on \infty is not read", atom.start)
            return raised(self, Const("inf"), atom.sup, atom)
        if atom is END:
            fail(f"a value is missing after {cursor.row[-1].text}", cursor.row[-1].start)
        if atom.sign == r"\ldots":
            fail(UNCLEAR_DOTS, atom.start, "write a sum with bounds")
        fail(f"expected a value, found {atom.text}", atom.start)

    def is_differential(self, cursor: Cursor) -> bool:
        if cursor.next.text != "d" or cursor.next.scripted or "d" in self.table.bare or "d" in self.scope:
            return False
        return cursor.ahead(1).text in self.table.variables

    def d_is_variable(self, fraction: Atom) -> bool:
        if fraction.parts[0][0].text != "d":
            return False
        if self.table.declared is not None:
            return "d" in self.table.declared
        return "d" in self.table.bare and self.instead(f"the d of ${source([fraction])}$ is a variable")

    def number(self, atom: Atom) -> Expr:
        if len(atom.text) > limits.NUMBER_DIGITS:
            message = f"a number of more than {limits.NUMBER_DIGITS:,} digits"
            raise LimitError(message, "use a symbol", column=atom.start + 1)
        if atom.sub or atom.primes:
            fail("this script on a number is not read", atom.start)
        whole, _, decimals = atom.text.partition(".")
        value = Fraction(int(whole + decimals), 10 ** len(decimals)) if decimals else Fraction(int(whole))
        return raised(self, Num(value, len(decimals)), atom.sup, atom)

    def root(self, cursor: Cursor) -> Expr:
        head, fence = cursor.take(), cursor.take()
        pieces = split(fence.parts[0], ",")[0]
        if len(pieces) != 3 or len(pieces[1]) != 1 or head.scripted:
            fail("root takes a polynomial, its variable and a number", head.start)
        variable = sums.bound_symbol(self, source(pieces[1]), Kind.REAL)
        with self.binding(source(pieces[1]), variable):
            body = self.value(pieces[0], fence)
        return calls.scripted(self, Bind("root", variable, body, (self.value(pieces[2], fence),)), fence)


def is_too_deep(term: Term, text: str) -> bool:
    """Quotients, primes and derivatives deepen a term without any bracket."""
    if len(text) < _SHALLOW:
        return False
    level = {term}
    for _ in range(limits.NESTING * 2):
        level = {child for node in level for child in node.children()}
    return bool(level)


def _is_time(atom: Atom) -> bool:
    """Whether this is the bracket of x(t) or x(t - s)."""
    return atom.text == "(" and source(atom.parts[0][:1]) in ("t", "n")


def _evaluated_too(term: Row, name: str) -> bool:
    return sums.mentions(term, name) and not any(
        a.sign in calculus.INTEGRALS or a.sign == "|" or (a.form is FENCE and a.sub) for a in term
    )
