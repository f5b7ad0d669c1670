"""Prints terms as LaTeX, as they were written, with the commands that pdfLaTeX, GitHub and pandoc all know.

Factors are set apart by a space and a function touches its bracket; line breaking relies on that.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby

from symgum.syntax.latex_names import name_in_latex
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
    Expr,
    Iff,
    Implies,
    Index,
    Kind,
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

RELATIONS = {"==": "=", "!=": r"\neq", "<": "<", "<=": r"\leq", ">": ">", ">=": r"\geq"}
AND, OR = r"\mathrel{\text{ and }}", r"\mathrel{\text{ or }}"
_CONSTANTS = {"pi": r"\pi", "euler": r"\mathrm{e}", "inf": r"\infty"}
_WAVES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_OPERATORS = {
    **{name: rf"\{name}" for name in ("exp", "log", *_WAVES, "det", "min", "max")},
    **{f"a{name}": rf"\arc{name}" for name in ("sin", "cos", "tan")},
}
_NAMES = _OPERATORS | {
    "gamma": r"\Gamma",
    "digamma": r"\psi",
    "beta": r"\mathrm{B}",
    "trace": r"\mathrm{tr}",
    "sign": r"\mathrm{sgn}",
    "E": r"\mathbb{E}",
}
_FENCES = {"abs": (r"\lvert ", r"\rvert"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_DOMAINS = {Kind.REAL: r"\mathbb{R}", Kind.INTEGER: r"\mathbb{Z}", Kind.NATURAL: r"\mathbb{N}"}
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|begin|left)(?![a-zA-Z])")
# Around a template's #1: what sets it apart, so that a sum needs no brackets there.
_SEPARATOR = r"[,;=<>&]|\\(?:in|notin|leq?|geq?|neq?|sim|mid|succeq|succ|preceq|prec|to|\|)(?![a-zA-Z])"
_OPENS = re.compile(rf"(?:^|[(\[{{]|\\l[vV]ert|\\langle|{_SEPARATOR})\s*$")
_CLOSES = re.compile(rf"\s*(?:$|[)\]}}]|\\}}|\\right|\\r[vV]ert|\\rangle|\\text|{_SEPARATOR})")


def latex(term: Term, notation: Mapping[str, str] | None = None) -> str:
    """`notation` gives the LaTeX of symbols and functions by name; #1, #2, ... stand for arguments or indices."""
    return _printed(term, tuple((notation or {}).items()))


@lru_cache(maxsize=4096)  # a report measures and prints each term several times
def _printed(term: Term, notation: tuple[tuple[str, str], ...]) -> str:
    return _Printer(dict(notation)).show(term)


def fenced(inner: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left}{inner}\right{right}" if _TALL.search(inner) else f"{left}{inner}{right}"


class _Printer:
    def __init__(self, notation: Mapping[str, str], in_script: bool = False) -> None:
        self.notation, self.in_script = notation, in_script

    def show(self, term: Term) -> str:
        match term:
            case Num():
                return digits(term)
            case Const(name):
                return self.notation.get(name, _CONSTANTS[name])
            case Sym(name):
                own = self.notation.get(name)
                return own if own and "#1" not in own else name_in_latex(name)
            case Add((first, *rest)):
                return self.at(first, Level.NEGATION) + "".join(map(self.signed, rest))
            case Neg(arg):
                return "-" + self.at(arg, Level.PRODUCT)
            case Mul(factors):
                return self.product(factors)
            case Div(top, bottom) if self.in_script and isinstance(top, Num | Sym) and isinstance(bottom, Num | Sym):
                return f"{self.show(top)}/{self.show(bottom)}"
            case Div(top, bottom):
                return self.fraction(top, bottom)
            case Pow(Call(name, args), Num(n, places=0) as power) if n and name in _WAVES and name not in self.notation:
                return f"{_NAMES[name]}^{{{digits(power)}}}{fenced(self.listed(args))}"
            case Pow(base, exponent):
                return f"{self.base(base)}^{{{self.script(exponent)}}}"
            case Call(name, args) | Pred(name, args) | Apply(Sym(name), args) | Index(Sym(name), args) if (
                "#1" in self.notation.get(name, name)
            ):
                return self.filled(self.notation.get(name, name), args)
            case Call(name, args):
                return self.call(name, args)
            case Apply(function, args):
                return self.show(function) + fenced(self.listed(args))
            case Index(base, indices):
                head = self.show(base)
                head = head if isinstance(base, Sym) and "_" not in head else fenced(head)
                return f"{head}_{{{','.join(map(self.script, indices))}}}"
            case Matrix(rows):
                body = r" \\ ".join(" & ".join(map(self.show, row)) for row in rows)
                return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
            case Bind():
                return self.binder(term)
        return self.logic(term)

    def logic(self, term: Term) -> str:
        match term:
            case Truth(value):
                return rf"\text{{{str(value).lower()}}}"
            case Rel(op, left, right):
                return f"{self.show(left)} {RELATIONS[op]} {self.show(right)}"
            case Pred("integer", (arg,)):
                return rf"{self.show(arg)} \in \mathbb{{Z}}"
            case Pred(name, args):
                return rf"{self.listed(args)} \text{{ is {name}}}"
            case And(parts):
                return f" {AND} ".join(map(self.chain, chains(parts)))
            case Or(parts):
                return f" {OR} ".join(self.show(p) if is_one_chain(p) else self.at(p, Level.NOT) for p in parts)
            case Not(Named(template, args)) if re.findall(_SEPARATOR, template.replace(",", "")) == [r"\in"]:
                return self.filled(re.sub(r"\\in\b", r"\\notin", template), args)
            case Not(arg):
                return r"\lnot" + fenced(self.show(arg))
            case Implies(left, right) | Iff(left, right):
                arrow = r"\implies" if isinstance(term, Implies) else r"\iff"
                return f"{self.at(left, Level.OR)} {arrow} {self.at(right, Level.OR)}"
            case Quant(op, variables, body):
                ranges = (self.ranging(list(group)) for _, group in groupby(variables, lambda v: (v.kind, v.shape)))
                return "\\" + op + " " + r",\; ".join(ranges) + r" :\; " + self.show(body)
            case Named(template, args):
                return self.filled(template, args)
            case Draw(target, mean, variance):
                return rf"{self.show(target)} \sim \mathcal{{N}}{fenced(self.listed((mean, variance)))}"
            case Model(body=draws):
                return r",\; ".join(map(self.show, draws))
        raise TypeError(f"not a term: {term!r}")

    def at(self, term: Term, least: Level) -> str:
        return self.show(term) if level(term) >= least else fenced(self.show(term))

    def script(self, term: Term) -> str:
        return _Printer(self.notation, in_script=True).show(term)

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join(map(self.show, terms))

    def signed(self, term: Term) -> str:
        negative = isinstance(term, Neg)
        return f" {'-' if negative else '+'} {self.at(term.arg if isinstance(term, Neg) else term, Level.PRODUCT)}"

    def fraction(self, top: Expr, bottom: Expr) -> str:
        return rf"\frac{{{self.show(top)}}}{{{self.show(bottom)}}}"

    def product(self, factors: tuple[Expr, ...]) -> str:
        text, last = "", ""
        for position, factor in enumerate(factors):
            if isinstance(factor, Div):
                shown = self.fraction(factor.top, factor.bottom)
            else:  # an operator such as a sum reaches to the end of the product
                ends = isinstance(factor, Bind) and position == len(factors) - 1
                shown = self.at(factor, Level.PRODUCT if ends else Level.POWER)
            if not position:
                gap = ""
            elif re.match(r"[0-9]", shown) or (shown.startswith(r"\frac") and re.fullmatch(r"[0-9.]+", last)):
                gap = r" \cdot "
            else:
                gap = r" \, " if r"\mathit" in last or shown.startswith((r"\mathit", r"\mathrm")) else " "
            text, last = text + gap + shown, shown
        return text

    def base(self, term: Expr) -> str:
        """What a superscript or a factorial's mark can follow."""
        shown = self.show(term)
        match term:
            case Call(name) if name in _OPERATORS or name in ("sqrt", "transpose", "factorial"):
                return fenced(shown)
            case Call("trace", (Matrix(),)):
                return fenced(shown)
            case Call(name) | Apply(Sym(name)) if "#1" not in self.notation.get(name, name):
                return shown
            case Apply(Sym(name)) if re.fullmatch(r"[^ (\[]*[(\[][^()\[\]]*[)\]]", self.notation.get(name, name)):
                return shown
        bare = level(term) == Level.ATOM and not isinstance(term, Call | Apply)
        raised = re.search(r"[\^' ]", re.sub(r"_\{[^{}]*\}", "", shown)) and not isinstance(term, Matrix)
        return shown if bare and not raised else fenced(shown)

    def call(self, name: str, args: tuple[Expr, ...]) -> str:
        if name not in self.notation:
            match name:
                case "sqrt":
                    return rf"\sqrt{{{self.show(args[0])}}}"
                case "abs" | "floor" | "ceil":
                    return fenced(self.show(args[0]), *_FENCES[name])
                case "factorial":
                    return self.base(args[0]) + "!"
                case "binomial":
                    return rf"\binom{{{self.show(args[0])}}}{{{self.show(args[1])}}}"
        if name == "transpose":
            return self.base(args[0]) + "^{" + self.notation.get(name, r"\top") + "}"
        if name == "identity":
            size = self.script(args[0])
            is_unstated = isinstance(args[0], Sym) and args[0].name.startswith("?")
            return self.notation.get(name, "I") + ("" if is_unstated else f"_{{{size}}}")
        # `beta` and `gamma` in the notation are the symbols, not the functions.
        own = None if name in ("beta", "gamma") else self.notation.get(name)
        head = own or _NAMES.get(name, rf"\mathrm{{{name}}}")
        if name in ("det", "trace") and isinstance(args[0], Matrix):
            return head + self.show(args[0])
        return head + fenced(self.listed(args), *("[]" if name == "E" else "()"))

    def binder(self, term: Bind) -> str:
        variable, inner = self.show(term.variable), self.show(term.body)
        body = inner if level(term.body) >= Level.PRODUCT else fenced(inner)
        # Before a differential, a product must end where it seems to.
        tail = term.body.factors[-1] if isinstance(term.body, Mul) else term.body
        integrand = fenced(inner) if isinstance(tail, Bind) and tail.op != "integral" else body
        first, last = self.script(term.args[0]), self.script(term.args[-1])
        unstated = re.fullmatch(r"\?_\{\\min (.*)\}", first)
        match term.op:
            case "sum" | "product" if unstated:
                below = f"{variable} {unstated[1]}" if unstated[1].startswith(r"\in ") else unstated[1]
                return rf"\{term.op[:4]}_{{{below}}} {body}"
            case "integral" if unstated:
                below = "" if unstated[1] == variable else f"_{{{unstated[1]}}}"
                return rf"\int{below} {integrand} \,\mathrm{{d}}{variable}"
            case "sum" | "product":
                return rf"\{term.op[:4]}_{{{variable}={first}}}^{{{last}}} {body}"
            case "integral":
                return rf"\int_{{{first}}}^{{{last}}} {integrand} \,\mathrm{{d}}{variable}"
            case "between":
                return rf"\left[{inner}\right]_{{{variable}={first}}}^{{{last}}}"
            case "limit":
                return rf"\lim_{{{variable} \to {first}}} {body}"
            case "derivative":
                slope = rf"\frac{{\partial}}{{\partial {variable}}}{fenced(inner)}"
                at_itself = term.args[0] == term.variable
                return slope if at_itself else rf"\left.{slope}\right\rvert_{{{variable}={first}}}"
        return rf"\mathrm{{{term.op}}}" + fenced(f"{inner}, {variable}, {self.listed(term.args)}")

    def chain(self, links: list[Term]) -> str:
        rest = (f" {RELATIONS[link.op]} {self.show(link.right)}" for link in links[1:] if isinstance(link, Rel))
        return self.at(links[0], Level.NOT) + "".join(rest)

    def ranging(self, variables: list[Sym]) -> str:
        names, kind, shape = self.listed(variables), variables[0].kind, variables[0].shape
        if kind not in _DOMAINS:
            return rf"\text{{ {kind.value} }} {names}"
        size = r" \times ".join(self.show(Sym(str(side))) for side in shape)
        return rf"{names} \in {_DOMAINS[kind]}" + (f"^{{{size}}}" if size else "")

    def filled(self, template: str, args: tuple[Expr, ...]) -> str:
        def argument(found: re.Match[str]) -> str:
            if int(found[1]) > len(args):
                return found[0].replace("#", r"\#")
            arg, before, after = args[int(found[1]) - 1], template[: found.start()], template[found.end() :]
            if before.endswith(("_", "^")):
                return f"{{{self.script(arg)}}}"
            apart = _OPENS.search(before) and _CLOSES.match(after)
            shown = self.show(arg) if apart else self.base(arg)
            runs_on = re.search(r"\\[a-zA-Z]+$", shown) and re.match("[#a-zA-Z]", after)
            return " " * before[-1:].isalpha() + shown + " " * bool(runs_on)

        return re.sub(r"(?<!\\)#([1-9])", argument, template)
