"""Real arithmetic decided a second time: terms go straight to z3, with none of the checker's algebra in between."""

from functools import reduce
from itertools import combinations, permutations
from operator import add, eq, ge, gt, le, lt, mul, ne

import z3

from symgum import terms as t

COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
STEPS = ("simplify", "propagate-values", "solve-eqs", "purify-arith", "elim-term-ite", "tseitin-cnf", "nlsat")
WORK = 20_000_000


class Unsupported(Exception):
    pass


def is_rational(term):
    """Whether it needs no unknown but its real symbols, so that a quantifier can bind them."""
    match term:
        case t.Sym(_, kind, shape):
            return kind is t.Kind.REAL and not shape
        case t.Pow(base, t.Num(exponent)):
            return exponent.denominator == 1 and is_rational(base)
        case t.Pow() | t.Call() | t.Index() | t.Apply() | t.Bind() | t.Pred() | t.Model():
            return False
    return all(map(is_rational, term.children()))


class Translation:
    """Whatever has no meaning here is an unknown function of its arguments, so a contradiction found is real."""

    def __init__(self, reads_quantifiers):
        self.reads_quantifiers = reads_quantifiers
        self.unknowns, self.propositions, self.laws = {}, {}, []

    def unknown(self, name, *args):
        args = [z3.simplify(arg, som=True, sort_sums=True) for arg in args]
        key = name, *map(z3.ExprRef.sexpr, args)
        return self.unknowns.setdefault(key, (z3.Real(f"u{len(self.unknowns)}"), name, args))[0]

    def value(self, term, needs):
        """The term as a real number. What it needs in order to be defined is added to `needs`."""
        match term:
            case t.Num(number):
                return z3.RealVal(str(number))
            case t.Sym(_, t.Kind.REAL | t.Kind.INTEGER | t.Kind.NATURAL, ()):
                self.laws += [self.unknown(term) >= 0] * (term.kind is t.Kind.NATURAL)
                return self.unknown(term)
            case t.Add(parts) | t.Mul(parts):
                return reduce(add if isinstance(term, t.Add) else mul, (self.value(part, needs) for part in parts))
            case t.Neg(arg):
                return -self.value(arg, needs)
            case t.Div(top, bottom):
                needs.append((divisor := self.value(bottom, needs)) != 0)
                return self.value(top, needs) / divisor
            case t.Pow(base, exponent) if t.is_integer(exponent):
                return self.power(self.value(base, needs), z3.simplify(self.value(exponent, needs)), needs)
            case t.Index(t.Sym(_, t.Kind.REAL, ()) as sequence, indices):
                return self.unknown((sequence, len(indices)), *(self.value(index, needs) for index in indices))
            case t.Call("abs", (arg,)):
                return z3.Abs(self.value(arg, needs))
            case t.Call("min" | "max" as name, args):
                beats = lt if name == "min" else gt
                return reduce(lambda x, y: z3.If(beats(x, y), x, y), (self.value(arg, needs) for arg in args))
            case t.Call("sqrt", (arg,)):
                root = self.unknown("sqrt", square := self.value(arg, needs))
                needs.append(square >= 0)
                self.laws.append(z3.Implies(square >= 0, z3.And(root >= 0, root * root == square)))
                return root
            case t.Call("E", (arg,)):
                return sum(w * (self.unknown(("E", x[0]), *x[1]) if x else 1) for w, x in self.line(arg, needs))
            case t.Call("Var" | "Cov", args):
                left, right = ([part for part in self.line(arg, needs) if part[1]] for arg in (args[0], args[-1]))
                return sum((v * w * self.covariance(x, y) for v, x in left for w, y in right), z3.RealVal(0))
        raise Unsupported(term)

    def power(self, base, exponent, needs):
        if z3.is_rational_value(exponent) and exponent.as_long() >= 0:
            return reduce(mul, [base] * exponent.as_long(), z3.RealVal(1))
        needs.append(z3.Or(exponent >= 0, base != 0))
        if z3.is_rational_value(exponent):
            return 1 / self.power(base, z3.simplify(-exponent), needs)
        found = self.unknown("power", base, exponent)
        self.laws += [z3.Implies(exponent == 0, found == 1), z3.Implies(exponent == 1, found == base)]
        self.laws.append(z3.Implies(base > 0, found > 0))
        return found

    def covariance(self, x, y):
        """Symmetric by construction."""
        return sum(self.unknown(("Cov", p[0], q[0]), *p[1], *q[1]) for p, q in ((x, y), (y, x)))

    def line(self, term, needs):
        """Weights, each with a random symbol and its indices, or with None for the number 1."""
        match term:
            case _ if not t.is_random(term):
                return [(self.value(term, needs), None)]
            case t.Sym(shape=()):
                return [(1, (term, ()))]
            case t.Index(t.Sym(shape=()) as process, (index,)):
                return [(1, ((process,), (self.value(index, needs),)))]
            case t.Add(parts):
                return [pair for part in parts for pair in self.line(part, needs)]
            case t.Neg(arg):
                return [(-w, x) for w, x in self.line(arg, needs)]
            case t.Div(top, bottom):
                return self.line(t.Mul((1 / bottom, top)), needs)
            case t.Mul(parts) if sum(map(t.is_random, parts)) == 1:
                *fixed, random = sorted(parts, key=t.is_random)
                return [(self.value(t.product_of(fixed), needs) * w, x) for w, x in self.line(random, needs)]
        raise Unsupported(term)

    def truth(self, claim):
        match claim:
            case t.Truth(value):
                return z3.BoolVal(value)
            case t.Named(body=body):
                return self.truth(body)
            case t.And(parts) | t.Or(parts):
                return (z3.And if isinstance(claim, t.And) else z3.Or)(*map(self.truth, parts))
            case t.Not(arg):
                return z3.Not(self.truth(arg))
            case t.Implies(first, second):
                return z3.Implies(self.truth(first), self.truth(second))
            case t.Iff(first, second):
                return self.truth(first) == self.truth(second)
            case t.Rel(op, left, right) if not t.is_random(claim):
                gap = self.value(left - right, needs := [])
                if all(map(t.is_integer, (left, right))):
                    self.laws.append(z3.Or(gap <= -1, gap == 0, gap >= 1))
                return z3.And(*needs, COMPARISONS[op](gap, 0))
            case t.Quant(op, variables, body) if self.reads_quantifiers and is_rational(body):
                return (z3.Exists if op == "exists" else z3.ForAll)(
                    list(map(self.unknown, variables)), self.truth(body)
                )
        return self.propositions.setdefault(t.rename_bound(claim), z3.Bool(f"p{len(self.propositions)}"))

    def between_unknowns(self):
        for (u, name, xs), (v, other, ys) in combinations(self.unknowns.values(), 2):
            if name == other and xs:
                yield z3.Implies(z3.And(*map(eq, xs, ys)), u == v)
        for (u, name, xs), (v, other, ys) in permutations(self.unknowns.values(), 2):
            gap = z3.simplify(ys[1] - xs[1], som=True) if name == other == "power" else None
            if z3.is_rational_value(gap) and gap.as_long() > 0:
                fits = z3.And(xs[0] == ys[0], z3.Or(xs[1] >= 0, xs[0] != 0))
                yield z3.Implies(fits, v == self.power(xs[0], gap, []) * u)


def _is_contradictory(claims, reads_quantifiers):
    translation = Translation(reads_quantifiers)
    problem = list(map(translation.truth, claims))
    solver = z3.Then(*(("simplify", "nlqsat") if reads_quantifiers else STEPS)).solver()
    solver.set(rlimit=WORK)
    return solver.check(*problem, *translation.laws, *translation.between_unknowns()) == z3.unsat


def follows(premises, claim):
    """Quantified parts are first taken as mere propositions, which is quicker."""
    ways = (False, True) if any(isinstance(node, t.Quant) for node in t.walk(claim)) else (False,)
    return any(_is_contradictory([*premises, t.Not(claim)], way) for way in ways)
