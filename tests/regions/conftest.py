"""Random formulas, and z3 as a judge that shares no algebra with the engine."""

import operator
from fractions import Fraction
from functools import reduce
from random import Random

import pytest
import z3

from symgum.terms import Add, And, Call, Div, Iff, Implies, Mul, Neg, Not, Num, Or, Pow, Quant, Rel, Sym, Truth

OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Judge:
    def number(self, term, guards, roots):
        def go(part):
            return self.number(part, guards, roots)

        match term:
            case Num(value):
                return z3.RealVal(str(value))
            case Sym(name):
                return z3.Real(name)
            case Add(parts) | Mul(parts):
                return reduce(operator.add if isinstance(term, Add) else operator.mul, map(go, parts))
            case Neg(arg):
                return -go(arg)
            case Div(top, bottom):
                guards.append((below := go(bottom)) != 0)
                return go(top) / below
            case Pow(base, Num(power)):
                return reduce(operator.mul, [go(base)] * int(power))
            case Call("abs", (arg,)):
                return z3.Abs(go(arg))
            case Call("sqrt", (arg,)):
                roots.append(root := z3.FreshReal())
                guards += [root >= 0, root * root == go(arg)]
                return root
        raise TypeError(term)

    def claim(self, formula):
        match formula:
            case Truth(value):
                return z3.BoolVal(value)
            case Rel(op, left, right):
                guards, roots = [], []
                sides = [self.number(side, guards, roots) for side in (left, right)]
                whole = z3.And(*guards, OPERATORS[op](*sides))
                return z3.Exists(roots, whole) if roots else whole
            case And(parts) | Or(parts):
                return (z3.And if isinstance(formula, And) else z3.Or)(*map(self.claim, parts))
            case Not(arg):
                return z3.Not(self.claim(arg))
            case Implies(left, right):
                return z3.Implies(self.claim(left), self.claim(right))
            case Iff(left, right):
                return self.claim(left) == self.claim(right)
            case Quant(op, variables, body):
                return (z3.Exists if op == "exists" else z3.ForAll)(
                    [z3.Real(v.name) for v in variables], self.claim(body)
                )
        raise TypeError(formula)

    def can_hold(self, formula, tactic="nlqsat"):
        """True or False, or None where z3 gives up."""
        solver = z3.Then("simplify", "purify-arith", tactic).solver()
        solver.set("rlimit", 300_000, "timeout", 3000)
        solver.add(self.claim(formula))
        outcome = solver.check()
        return None if outcome == z3.unknown else outcome == z3.sat


class Maker:
    """Sparse polynomials with small coefficients, which often share roots and lose degree."""

    def __init__(self, seed):
        self.random = Random(seed)

    def polynomial(self, names, degree=2):
        pick = self.random
        terms = [
            "*".join(
                [str(pick.choice([1, 1, 1, -1, -1, 2, -2, 3])), *pick.choices(names, k=pick.randint(n == 0, degree))]
            )
            for n in range(pick.randint(1, 3))
        ]
        return "(" + " + ".join(terms) + ")"

    def side(self, names, degree, fancy):
        shapes = ["{}", "{}", "{}", "{}*{}"] + ["{}/{}", "abs({}) - {}", "sqrt({}) - {}"] * fancy
        shape = self.random.choice(shapes)
        return shape.format(*(self.polynomial(names, degree if shape == "{}" else 1) for _ in range(2)))

    def formula(self, names, size, degree=2, fancy=False):
        if size == 1:
            op = self.random.choice(["==", "==", "!=", "<", "<=", ">=", ">"])
            return f"{self.side(names, degree, fancy)} {op} {self.random.choice([0, 0, 1])}"
        left = self.random.randint(1, size - 1)
        parts = (self.formula(names, n, degree, fancy) for n in (left, size - left))
        return self.random.choice(["({} and {})"] * 4 + ["({} or {})", "implies({}, {})"]).format(*parts)

    def number(self):
        return Fraction(self.random.choice([0, 0, 1, -1, 1, -1, 2, -2, 3]), self.random.choice([1, 1, 1, 2, 3]))


@pytest.fixture(scope="session")
def judge():
    return Judge()


@pytest.fixture(scope="session")
def maker():
    return Maker
