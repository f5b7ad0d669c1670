"""Which symbols are random. Only the others may leave an expectation, so doubt makes a symbol random."""

from collections.abc import Iterator

from symgum.syntax.latex_symbols import SymbolTable, stem
from symgum.syntax.reading.atoms import LETTER, source, split
from symgum.syntax.reading.names import head_of, is_capital, shape_of
from symgum.syntax.reading.scanning import scan
from symgum.syntax.reading.vocabulary import COMPARISONS, LETTERS, commands
from symgum.terms import MOMENTS, Apply, Bind, Call, Expr, Index, Kind, Pow, Sym, Term, walk

_USUALLY_RANDOM = frozenset("efghrsuvwxyz") | commands("epsilon varepsilon eta xi zeta nu")
_USUALLY_FUNCTIONS = frozenset("fgh")
COEFFICIENTS = frozenset("abc")
_ESTIMATES = (r"\hat", r"\tilde")
_MOST_ROUNDS = 6


def settle_randomness(table: SymbolTable, nodes: list[Term], equations: list[list[Expr]]) -> None:
    averaged = [arg for node in nodes if isinstance(node, Call) and node.name in MOMENTS for arg in node.args]
    if not averaged:
        return
    random = {name for name, kind in table.kinds.items() if kind is Kind.RANDOM} | set(_integrated_out(table))
    definitions = [
        (name, rest[0])
        for first, *rest in filter(None, equations)
        if rest and isinstance(first, Sym | Index) and (name := head_of(first))
    ]
    lone = {head_of(arg.base if isinstance(arg, Pow) else arg) for arg in averaged} - table.indices
    fixed = {name for name, kind in table.kinds.items() if kind is Kind.INTEGER and name not in lone}
    fixed |= {name for name, value in definitions if _has_moment(value) and not any(_names(table, value))}
    fixed |= {head_of(e[1]) or "" for e in equations if len(e) == 2 and isinstance(e[0], Call) and _has_moment(e[0])}
    for _ in range(_MOST_ROUNDS):
        count = len(random)
        # What defines a random symbol ends up inside its moments.
        inside = averaged + [value for name, value in definitions if name in random]
        groups = [set(_names(table, arg)) - fixed for arg in inside]
        for arg, names in zip(inside, groups, strict=True):
            alone = isinstance(arg.base if isinstance(arg, Pow) else arg, Sym | Index)
            random |= names - COEFFICIENTS if alone else {name for name in names if _looks_random(table, name)}
        # After E[aX + b], the b of E[b] is still a coefficient.
        beside = (names for names in groups if names & random - COEFFICIENTS)
        coefficients = COEFFICIENTS & table.constants.union(*beside)
        for arg, names in zip(averaged, groups, strict=False):
            if not names & random and not _has_moment(arg) and not (names <= coefficients and len(names) < 2):
                random |= names
        seen = set().union(*groups)
        random |= {name for name, value in definitions if name in seen and random.intersection(_names(table, value))}
        if count == len(random):
            break
    table.kinds.update(dict.fromkeys(random, Kind.RANDOM))


def _integrated_out(table: SymbolTable) -> Iterator[str]:
    """The x of E_x, E_{x ~ p} or E_{q(x)}. A lone Greek subscript is a parameter, and p and q are laws."""
    for measure in table.measures:
        pieces, signs = split(scan(measure), COMPARISONS)
        for atom in pieces[0]:
            if atom.form is LETTER and (signs or not (atom.text in LETTERS or atom.text in "pqPQt")):
                yield source([atom])
            elif atom.text == "(":  # a tuple, or a density's arguments up to its bar
                averaged = split(atom.parts[0], ("|", r"\mid", ";"))[0][0]
                yield from (source([letter]) for letter in averaged)


def _looks_random(table: SymbolTable, name: str) -> bool:
    shape = shape_of(table, name)
    is_coefficient_matrix = bool(shape) and shape[1] != 1
    return (
        name.startswith(_ESTIMATES)
        or name.endswith("()")
        or stem(name) in _USUALLY_RANDOM
        or (is_capital(name) and not is_coefficient_matrix)
    )


def _has_moment(term: Term) -> bool:
    return any(isinstance(node, Call) and node.name in MOMENTS for node in walk(term))


def _names(table: SymbolTable, term: Term) -> Iterator[str]:
    """The values that the term depends on, leaving out indices and what a moment averages. `X()` is a process."""
    match term:
        case Sym(name) | Index(Sym(name)):
            yield name
        case Call(name) if name in MOMENTS or name == "identity":
            pass
        case Bind(_, variable, body, points):
            yield from (name for name in _names(table, body) if name != variable.name)
            yield from (name for point in points for name in _names(table, point))
        case Apply(function, args):
            inner = [name for arg in args for name in _names(table, arg)]
            head = head_of(term)
            if head in table.depends:
                yield head
            elif head == function.name and "#" in head:
                yield from (head, *inner)
            elif head and _is_process(table, head, inner):
                yield head + "()"
            else:
                yield from inner
        case _:
            for child in term.children():
                yield from _names(table, child)


def _is_process(table: SymbolTable, head: str, arguments: list[str]) -> bool:
    if head.startswith(_ESTIMATES):
        return True
    at_times = all(name in ("s", "u") or not _looks_random(table, name) for name in arguments)
    return at_times and stem(head) not in _USUALLY_FUNCTIONS and (_looks_random(table, head) or stem(head) == "n")
