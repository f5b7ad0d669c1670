"""Reads a model as a paper writes it, and names the line of whatever is wrong."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from symgum import limits
from symgum.algebra.domain import is_linear, is_scalar
from symgum.algebra.ring import constant_value, normal
from symgum.analysis.moments import linear_parts
from symgum.errors import InputError, LimitError
from symgum.gaussian import spelling
from symgum.gaussian.backshift import Backshift
from symgum.gaussian.model import LinearModel
from symgum.gaussian.specification import Specification
from symgum.proof.linear.systems import Equations, Member
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import (
    MOMENTS,
    ONE,
    ZERO,
    Add,
    Call,
    Eq,
    Expr,
    Formula,
    Index,
    Kind,
    Mul,
    Neg,
    Sym,
    Term,
    free_symbols,
    is_random,
    substitute,
    walk,
)
from symgum.terms.tidy import product, total

_OBSERVE = re.compile(r"(?:observed?|observations?|outputs?)\b\s*:?\s*(?![\s=~\[])(.*)", re.IGNORECASE)
_ASSUME = re.compile(r"(?:assume|where|with|require|subject to|constraints?)\b\s*:?\s*(?![\s=~\[])(.*)", re.IGNORECASE)
_COVARIANCE = re.compile(r"[Cc]ov\s*\((.*?)\)\s*==?(.*)")
_STATEMENT = re.compile(r"([^=~<>!]*?)\s*(~|:=|==?)\s*(.*)")
_EXAMPLE = "write x[t] = a*x[t-1] + e[t], e ~ N(0, s) or observe x; start a comment with #"


def read_model(path: str | Path, timeout: float | None = None) -> LinearModel:
    """The model in a file. `timeout` is in seconds, for each result."""
    path = Path(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limits.FORMULA_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text", "save it as UTF-8", str(path)) from None
    except OSError as error:
        raise InputError(error.strerror or "it cannot be read", file=str(path)) from None
    return LinearModel(_Reader(str(path)).read(text), path.stem, timeout)


def linear_model(text: str, name: str = "model", timeout: float | None = None) -> LinearModel:
    """The model in a string, written as in a file."""
    return LinearModel(_Reader(None).read(text), name, timeout)


def read_values(text: str) -> dict[str, Expr]:
    """As in a=1/2, q=1."""
    values = {}
    for item in filter(None, spelling.top_level(text.replace(";", ","))):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals or not name.isidentifier() or name in values:
            raise InputError(f"cannot read {item!r} as a new value", "write a=1/2,q=0.25, with each name once")
        values[name] = read_expr(value)
    return values


class _Reader:
    def __init__(self, file: str | None) -> None:
        self.file, self.time = file, Sym("t", Kind.INTEGER)
        self.processes: dict[str, Sym] = {}
        self.lines: dict[Term, int] = {}
        self.sides: dict[Sym, dict[Member, Expr]] = {}
        self.constants: dict[Sym, Expr] = {}
        self.noises: dict[tuple[Sym, Sym], Expr] = {}
        self.means: dict[Sym, Expr] = {}
        self.start: dict[Member, tuple[Expr, Expr]] = {}
        self.written: list[Formula] = []
        self.constraints: list[Formula] = []
        self.values: dict[Sym, Expr] = {}
        self.observed: list[Sym] = []
        self.line: int | None = None
        self.taken: set[str] = set()
        self.given: set[Term] = set()

    @contextmanager
    def at(self, line: int | None) -> Iterator[None]:
        self.line = line
        try:
            yield
        except InputError as error:
            error.file, error.line, error.column = self.file, error.line if error.file else line, None
            raise

    def read(self, text: str) -> Specification:
        with self.at(None):
            if len(text) > limits.FORMULA_CHARACTERS:
                raise LimitError(
                    f"it is longer than {limits.FORMULA_CHARACTERS:,} characters", "use the API's matrices"
                )
            if any(len(name) > limits.MODEL_NAME for name in re.findall(spelling.NAME, text)):
                raise LimitError(f"a name is longer than {limits.MODEL_NAME} characters", "shorten it")
            if "\0" in text:
                raise InputError("it is not UTF-8 text", "save it as UTF-8")
        typed, statements = list(spelling.statements(text)), []
        self.backshift = Backshift([statement for _, statement in typed])
        for line, statement in typed:
            with self.at(line):
                statements += [(line, solved) for solved in self.backshift.solved(statement)]
        series = self.declare(statements)
        self.taken = set(re.findall(spelling.NAME, text))
        self.sides = {self.processes[name]: {} for name in series}
        for line, statement in statements:
            with self.at(line):
                self.statement(statement)
        return self.finished()

    def declare(self, statements: list[tuple[int, str]]) -> list[str]:
        """Finds the time index and the names of the processes, and returns those of the series."""
        heads = [
            (found, sign, right)
            for _, statement in statements
            if (parts := _STATEMENT.fullmatch(statement)) and not _ASSUME.match(statement)
            for left, sign, right in [parts.groups()]
            for name in spelling.top_level(left)
            if (found := spelling.head(name)) and not _COVARIANCE.match(statement)
        ]
        times = [m[0] for (_, index), _, _ in heads if index and (m := re.search(spelling.NAME, index))]
        indices = re.findall(rf"[\[({{_]\s*({spelling.NAME})", " ".join(statement for _, statement in statements))
        self.time = Sym(max(times, key=indices.count, default="t"), Kind.INTEGER)
        moving = [(name, sign, right) for (name, index), sign, right in heads if self.moves(index)]
        names = [name for name, _, _ in moving]
        mentions = re.compile(rf"(?:\[|_\{{?|\()\s*{self.time.name}\b")
        series = [name for name, sign, right in moving if sign != "~" or mentions.search(right)]
        for (name, index), sign, _ in heads:
            if sign == "~" and not self.moves(index) and not (index and name in names):
                names.append(f"{name}_{index}" if index else name)
        self.processes = {name: Sym(name, Kind.RANDOM) for name in names}
        return list(dict.fromkeys(series))

    def moves(self, index: str | None) -> bool:
        return bool(index and re.search(rf"\b{self.time.name}\b", index))

    def expr(self, text: str) -> Expr:
        plainly = spelling.plain_syntax(text, self.processes, self.time.name)
        return read_expr(plainly, {**self.processes, self.time.name: self.time})

    def fixed(self, text: str, what: str) -> Expr:
        term = self.expr(re.sub(r"^(?:mean|var|variance)\s*=", "", text))
        self.check_fixed(term, what)
        return term

    def check_fixed(self, term: Expr, what: str) -> None:
        for node in walk(term):
            if isinstance(node, Index) and not is_random(node):
                name = plain(node.base)
                close = get_close_matches(name, self.processes, 1) or [n for n in self.processes if name.endswith(n)]
                hint = f"; or did you mean {close[0]}?" if close else ""
                raise InputError(f"{name} is not defined", f"give it an equation, or a law: {name} ~ N(0, s){hint}")
        if any(symbol.kind is Kind.RANDOM for symbol in free_symbols(term)) or not is_scalar(term):
            raise InputError(f"{what}, {plain(term)}, is not a fixed number", "use only parameters and numbers in it")
        if self.time in free_symbols(term):
            raise InputError(
                f"{what}, {plain(term)}, changes with time", "write a trend as a series: m[t] = m[t-1] + b"
            )

    def statement(self, text: str) -> None:
        parts = _STATEMENT.fullmatch(text)
        if found := _OBSERVE.fullmatch(text):
            for item in re.findall(r"[^\s,\[({]+(?:[\[({][^\])}]*[\])}])?", re.sub(r"\band\b", ",", found[1])):
                self.observed.append(self.series(item))
                if self.time_of(item) != 0:
                    raise InputError(f"{item} is not a series at the present time", "give it an equation of its own")
        elif found := _ASSUME.fullmatch(text):
            self.assume(found[1])
        elif found := _COVARIANCE.fullmatch(text):
            self.covariance(spelling.top_level(found[1]), found[2])
        elif parts and parts[2] == "~":
            for left in spelling.top_level(parts[1]):
                self.law(left, parts[3])
        elif parts and spelling.head(parts[1]) and not re.match(r"(?:Var|E)\b\s*\(", text):
            self.equation(parts[1], parts[3], parts[2])
        elif re.search("[<>≤≥≠]|[=!]=", text) or re.match(r"(?:Var|E)\s*\(", text):
            self.assume(text)
        else:
            raise InputError("this is not an equation for one series, a law or an observe line", _EXAMPLE)

    def target(self, text: str) -> tuple[str, str | None]:
        """A name such as u_1 is whole, unless u is a series."""
        if (found := spelling.head(text)) is None:
            raise InputError(f"{text!r} is not a series or a noise", _EXAMPLE)
        name, index = found
        whole = index and name not in self.processes and not text.endswith(("]", ")"))
        return (f"{name}_{index}", None) if whole else found

    def series(self, text: str) -> Sym:
        name = text if text in self.processes else self.target(text)[0]
        if self.processes.get(name) not in self.sides:
            known = ", ".join(x.name for x in self.sides)
            raise InputError(f"{name} is not a series with an equation", f"choose among {known}" if known else _EXAMPLE)
        return self.processes[name]

    def time_of(self, text: str) -> int | None:
        """How far ahead of the present a series or a noise is named; None at a fixed time."""
        index = None if text in self.processes else self.target(text)[1]
        return 0 if index is None else self.offset(self.expr(index)) if self.moves(index) else None

    def offset(self, index: Expr, moves: bool = True) -> int:
        value = constant_value(index - self.time if moves else index)
        if value is None or value.denominator != 1:
            t = self.time.name
            raise InputError(f"{plain(index)} is not a time such as {t}, {t}-1 or {t}-12", "give each lag as a number")
        if abs(value) > limits.MODEL_STATES:
            raise LimitError(f"a time is more than {limits.MODEL_STATES} steps away", "use a coarser time step")
        return int(value)

    def once(self, key: Term, what: str) -> None:
        if key in self.given:
            raise InputError(f"{what} is already given on line {self.lines[key]}", "remove one of the two")
        self.given.add(key)
        self.lines[key] = self.line or 0

    def gaussian(self, arguments: list[str]) -> tuple[str, Expr]:
        if len(arguments) != 2 or re.match(r"(?:sd|std|scale|sigma)\s*=", arguments[1]):
            raise InputError(
                "a law takes a mean and a variance", "write N(0, s), or N(0, sigma^2); decimals have a point"
            )
        variance = self.fixed(arguments[1], "the variance")
        self.lines.setdefault(variance, self.line or 0)
        return re.sub(r"^mean\s*=", "", arguments[0]), variance

    def law(self, left: str, right: str) -> None:
        found = list(spelling.laws(right))
        if len(found) != 1 or (right[: found[0][0]] + right[found[0][1] :]).strip(" ,").lower().replace(
            ".", ""
        ) not in ("", "iid"):
            raise InputError(f"{right} is not a Gaussian law", "write N(mean, variance)")
        name, index = self.target(left)
        if name not in self.processes:
            raise InputError(f"{name} is not a series with an equation", _EXAMPLE)
        process, (mean, variance) = self.processes[name], self.gaussian(found[0][2])
        if process in self.sides and self.moves(index):
            self.equation(left, f"{mean} + N(0, {found[0][2][1]})", "=")
        elif process in self.sides and index is None:
            raise InputError(
                f"{name} has an equation, so it is not a noise", f"for an initial law, write {name}[0] ~ ..."
            )
        elif index and not self.moves(index):
            self.initial(left, index, self.fixed(mean, "the mean"), variance)
        else:
            self.once(process, f"the law of {name}")
            self.noises[process, process], self.means[process] = variance, self.fixed(mean, "the mean")

    def initial(self, left: str, index: str, mean: Expr, variance: Expr) -> None:
        series, time = self.series(left), self.offset(self.expr(index), moves=False)
        self.once(series[time], f"the law of {plain(series[time])}")
        self.start[series, time] = mean, variance

    def covariance(self, names: list[str], value: str) -> None:
        pair = tuple(self.processes.get(self.target(name)[0]) for name in names)
        match pair:
            case (Sym() as u, Sym() as v) if u != v and u not in self.sides and v not in self.sides:
                if (time := self.time_of(names[0])) is None or time != self.time_of(names[1]):
                    raise InputError(
                        "noises may be correlated only at equal times, and alike at every time",
                        f"write Cov({u.name}, {v.name}) = ..., and put any lag in the equations",
                    )
                self.once(Mul(tuple(sorted((u, v), key=plain))), "this covariance")
                self.noises[u, v] = self.fixed(value, "the covariance")
                self.lines.setdefault(self.noises[u, v], self.line or 0)
            case _:
                self.assume(f"Cov({', '.join(names)}) == {value}")

    def assume(self, text: str) -> None:
        for part in spelling.top_level(text):
            plainly = spelling.plain_syntax(part, self.processes, self.time.name)
            claim = read_formula(plainly, {**self.processes, self.time.name: self.time})
            self.lines[claim] = self.line or 0
            self.constraints.append(claim)

    def equation(self, left: str, right: str, sign: str) -> None:
        name, index = self.target(left)
        if index is None:
            if name in self.processes:
                raise InputError(f"{name} needs a time", f"write {name}[{self.time.name}] = ...")
            if sign == "==":
                return self.assume(f"{name} == {right}")
            if re.search(rf"\[\s*{self.time.name}\b", right) or list(spelling.laws(right)):
                raise InputError(f"{name} needs a time", f"write {name}[{self.time.name}] = ..., or {name} ~ N(0, s)")
            self.once(Sym(name), f"the value of {name}")
            self.values[Sym(name)] = self.fixed(right, f"the value of {name}")
            return None
        if not self.moves(index):
            if re.search(spelling.NAME, index):
                raise InputError(f"the time is called {self.time.name} elsewhere", "use one name for it")
            return self.initial(left, index, self.fixed(right, "the initial value"), ZERO)
        series, now = self.processes[name], self.offset(self.expr(index))
        self.once(series, f"the equation of {name}")
        term = self.expr(self.with_named_noises(right, name, index))
        term = substitute(
            term, {u: u[self.expr(index)] for u in self.bare(term)} | {n: n for n in walk(term) if isinstance(n, Index)}
        )
        term = self.backshift.applied(term)
        self.written.append(Eq(series[self.expr(index)], term))
        self.collect(series, now, term)
        return None

    def with_named_noises(self, right: str, series: str, index: str) -> str:
        """Each N(mean, variance) inside an equation becomes a noise of its own."""
        for start, end, arguments in reversed(list(spelling.laws(right))):
            mean, variance = self.gaussian(arguments)
            name = next(n for k in range(len(self.taken) + 1) if (n := f"e{k or ''}_{series}") not in self.taken)
            self.taken.add(name)
            noise = self.processes[name] = Sym(name, Kind.RANDOM)
            self.noises[noise, noise], self.means[noise] = variance, self.fixed(mean, "the mean")
            right = f"{right[:start]} {name}[{index}] {right[end:]}"
        return right

    def bare(self, term: Term) -> list[Sym]:
        """The noises written without a time."""
        if isinstance(term, Sym) and term in self.sides:
            raise InputError(
                f"{term.name} needs a time", f"write {term.name}[{self.time.name}-1], or rename the parameter"
            )
        if isinstance(term, Sym | Index):
            return [term] if isinstance(term, Sym) and term.kind is Kind.RANDOM else []
        return [noise for child in term.children() for noise in self.bare(child)]

    def collect(self, series: Sym, now: int, term: Expr) -> None:
        undefined = [node for node in walk(term) if isinstance(node, Index) and not is_random(node)]
        for node in undefined:
            self.check_fixed(node, "")
        for part in term.terms if isinstance(term, Add) else [term]:
            if not is_linear(part) or any(isinstance(node, Call) and node.name in MOMENTS for node in walk(part)):
                shown = plain(part.arg if isinstance(part, Neg) else part)
                raise InputError(f"{shown} is not linear", "multiply each series and noise by parameters only")
        side, constant = self.sides[series], []
        for scale, member in linear_parts(term):
            scale = _tidied(scale)
            self.check_fixed(scale, "the coefficient" if member else "the constant")
            self.lines.setdefault(scale, self.line or 0)
            match member:
                case None:
                    constant.append(scale)
                case Index(Sym() as source, (index,)):
                    if (lag := now - self.offset(index)) < 0:
                        target = plain(self.written[-1].children()[0])
                        raise InputError(
                            f"{target} refers to the future: {plain(member)}", "use present and past values"
                        )
                    side[source, lag] = total([side.get((source, lag), ZERO), scale])
                case _:
                    raise InputError(f"{plain(member)} takes one index, its time")
        self.constants[series] = total(constant)

    def finished(self) -> Specification:
        with self.at(None):
            if not self.sides:
                raise InputError("the model has no equation", _EXAMPLE)
            if not self.observed and len(self.sides) > 1:
                raise InputError("the model does not say what is observed", f"add: observe {list(self.sides)[-1].name}")
        try:
            TopologicalSorter({x: [v for v, lag in side if not lag] for x, side in self.sides.items()}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            with self.at(max(self.lines[x] for x in cycle)):
                needs = " needs ".join(plain(x[self.time]) for x in cycle)
                raise InputError(f"the reference is circular: {needs}", "lag one of them, or solve for it") from None
        for x, side in self.sides.items():
            shifts = (product(scale, self.means.get(source, ZERO)) for (source, _), scale in side.items())
            self.constants[x] = total([self.constants[x], *shifts])
        noises = dict(sorted(self.noises.items(), key=lambda item: item[0][0] != item[0][1]))
        observed = tuple(dict.fromkeys(self.observed or self.sides))
        equations = Equations(self.time, self.sides, self.constants, noises, observed, self.start)
        shifted_noises = any(constant_value(mean) != 0 for mean in self.means.values())
        written = () if shifted_noises else tuple(self.written)
        found = Specification(equations, tuple(self.constraints), written, self.file, self.lines)
        return found.at(self.resolved_values(), strict=False)

    def resolved_values(self) -> dict[Sym, Expr]:
        needs = {name: [s for s in free_symbols(value) if s in self.values] for name, value in self.values.items()}
        values: dict[Sym, Expr] = {}
        try:
            for name in TopologicalSorter(needs).static_order():
                values[name] = substitute(self.values[name], values)
                if free_symbols(self.values[name]) != free_symbols(values[name]):
                    values[name] = normal(values[name])
        except CycleError as error:
            with self.at(self.lines[error.args[1][0]]):
                raise InputError(f"{error.args[1][0].name} is defined by itself", "write `assume` before it") from None
        return values


def _tidied(scale: Expr) -> Expr:
    """Without the factors of 1 that splitting a product leaves."""
    match scale:
        case Neg(arg):
            return product(-ONE, _tidied(arg))
        case Mul(factors):
            return product(*map(_tidied, factors))
    return scale
