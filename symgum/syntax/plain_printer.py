"""Prints terms as plain formulas, which read back as the same terms."""

from collections.abc import Iterable

from symgum.syntax.precedence import Level, chains, digits, is_one_chain, level
from symgum.terms import (
    Add,
    And,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Draw,
    Iff,
    Implies,
    Index,
    Matrix,
    Model,
    Mul,
    Named,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    Truth,
)


def plain(term: Term) -> str:
    match term:
        case Num():
            return digits(term)
        case Sym(name) | Const(name):
            return name
        case Truth(value):
            return str(value)
        case Add((first, *rest)):
            return _at(first, Level.NEGATION) + "".join(map(_signed, rest))
        case Neg(arg):
            return "-" + _at(arg, Level.PRODUCT)
        case Mul((first, *rest)):
            head = plain(first) if isinstance(first, Div) else _at(first, Level.POWER)
            return "*".join([head, *(_at(factor, Level.POWER) for factor in rest)])
        case Div(top, bottom):
            return f"{_at(top, Level.PRODUCT)}/{_at(bottom, Level.POWER)}"
        case Pow(base, exponent):
            return f"{_at(base, Level.ATOM)}**{_at(exponent, Level.ATOM)}"
        case Call(name, args) | Pred(name, args) | Apply(Sym(name), args):
            return f"{name}({_listed(args)})"
        case Index(base, indices):
            return f"{_at(base, Level.ATOM)}[{_listed(indices)}]"
        case Matrix(rows):
            return "[" + ", ".join(f"[{_listed(row)}]" for row in rows) + "]"
        case Bind(op, variable, body, args):
            return f"{op}({_listed((body, variable, *args))})"
        case Rel(op, left, right):
            return f"{plain(left)} {op} {plain(right)}"
        case And(parts):
            return " and ".join(map(_chain, chains(parts)))
        case Or(parts):
            return " or ".join(plain(p) if is_one_chain(p) else _at(p, Level.NOT) for p in parts)
        case Not(arg):
            return "not " + _at(arg, Level.NOT)
        case Implies(left, right) | Iff(left, right):
            return f"{type(term).__name__.lower()}({_listed((left, right))})"
        case Quant(op, variables, body):
            return f"{op}({_listed((*variables, body))})"
        case Named(body=body):
            return plain(body)
        case Draw(target, mean, variance):
            return f"{plain(target)} ~ N({_listed((mean, variance))})"
        case Model(body=draws):
            return f"model({_listed(draws)})"
    raise TypeError(f"not a term: {term!r}")


def _at(term: Term, least: Level) -> str:
    while isinstance(term, Named):
        term = term.body
    written_as_call = isinstance(term, Implies | Iff | Quant | Bind | Model)
    return plain(term) if written_as_call or level(term) >= least else f"({plain(term)})"


def _signed(term: Term) -> str:
    return f" - {_at(term.arg, Level.PRODUCT)}" if isinstance(term, Neg) else f" + {_at(term, Level.PRODUCT)}"


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(plain, terms))


def _chain(links: list[Term]) -> str:
    return _at(links[0], Level.NOT) + "".join(f" {r.op} {plain(r.right)}" for r in links[1:] if isinstance(r, Rel))
