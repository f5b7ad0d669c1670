"""What the look of a document's formulas shows: which letters count, vary, stand bare, or take arguments."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from symgum.errors import InputError
from symgum.syntax.latex_symbols import SymbolTable
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.arithmetic import Arithmetic
from symgum.syntax.reading.atoms import FENCE, LETTER, NUMBER, WORD, Atom, Row, every_atom, has, is_list, source, split
from symgum.syntax.reading.calculus import INTEGRALS, differentials, leibniz
from symgum.syntax.reading.calls import is_averaged, is_bracket, is_one_symbol, moment_name
from symgum.syntax.reading.compounds import letter_runs, with_compounds
from symgum.syntax.reading.context import END
from symgum.syntax.reading.names import DOT, UPRIGHT_UNITS, USUAL_INDICES, is_shift, name_of
from symgum.syntax.reading.scanning import scan
from symgum.syntax.reading.sums import counters, is_run

_ARITHMETIC = known.SIGNS | known.TIMES | {"/", "!"}
_CONSTANTS = frozenset("abcCk")
_CARTESIAN = re.compile(r"[aux][+-](?:[ij][bvy]|[bvy][ij])")
_NEARBY = 60  # atoms after a sum in which its index is looked for
_ORDERS = frozenset(known.RELATIONS) | {r"\in"}


def record_usage(table: SymbolTable, formulas: list[Row]) -> None:
    rows = [row for formula in formulas for row in _rows(formula, "formula")]
    table.has_exponentials = False
    _find_words(table, [row for row, place in rows if place != "script"])
    rows = [(with_compounds(row, table) if place != "script" else row, place) for row, place in rows]
    for row, place in rows:
        _find_binders(table, row, place)
    for formula in formulas:
        _find_statements(table, formula)
    reader, arities = Arithmetic(table), defaultdict[str, set[int]](set)
    separated: set[str] = set()
    unseparated: set[str] = set()
    for row, _ in rows:
        for atom in row:
            if (atom.sub or atom.sup) and atom.form in (LETTER, WORD):
                with suppress(InputError):
                    if (name := name_of(reader, atom)).args:
                        table.sequences.add(name.text)
                        (separated if has(atom.sub, ",") else unseparated).add(name.text)
    table.unseparated = unseparated - separated
    for row, place in rows:
        if place != "script":
            with suppress(InputError):
                _find_uses(reader, row, place, arities)
    table.overloaded = {name for name, counts in arities.items() if len(counts) > 1}
    table.imaginary -= table.indices
    for row, _ in rows:
        table.imaginary.update(_beside_frequencies(row))
        table.imaginary.update(atom.text for atom in row if atom.text in UPRIGHT_UNITS)
    for formula in formulas if table.imaginary else ():
        is_definition = len(formula) > 2 and formula[1].sign == "="
        if is_definition and any(atom.text in table.imaginary for atom in every_atom(formula[2:])):
            table.complexes.add(formula[0].text)
    if "d" not in table.bare:
        table.increments = set("tsxyz") - table.variables
    if any(atom.text == r"\frac" and source(atom.parts[1]).endswith(("dt", "{d}t")) for row, _ in rows for atom in row):
        for letter in {atom.text for row, _ in rows for atom in row if atom.text.startswith(DOT)}:
            table.depends.setdefault(letter[len(DOT) : -1], {})["t"] = scan("t")[0]
    # In a change of variables each of x and y is differentiated in turn, and neither is a function.
    table.depends = {
        name: dict(sorted(on.items()))
        for name, on in table.depends.items()
        if name not in table.variables | table.called
    }


def _rows(row: Row, place: str) -> Iterator[tuple[Row, str]]:
    """Each row with its place: a whole formula, an operand, arguments, or a script that may be a label."""
    yield row, place
    for n, atom in enumerate(row):
        for part in atom.parts:
            listed = (
                atom.form is FENCE
                and n
                and row[n - 1].form in (LETTER, WORD)
                and row[n - 1].text not in known.ELEMENTARY
            )
            yield from _rows(part, "script" if place == "script" else "arguments" if listed else "operand")
        if atom.sub:
            yield from _rows(atom.sub, "script")
        if atom.sup:
            is_label = (
                len(atom.sup) == 1
                and atom.form is not NUMBER
                and (atom.sup[0].text in "HT(" or atom.sup[0].form is WORD)
            )
            yield from _rows(atom.sup, "script" if is_label and not atom.sign or place == "script" else "operand")


def _find_words(table: SymbolTable, rows: list[Row]) -> None:
    """A run of letters is one name if one of them is seen nowhere else, and no other run rearranges it."""
    runs: set[str] = set()
    alone: set[str] = set()
    for row in rows:
        inside: set[int] = set()
        for start, end in letter_runs(row) if len(row) > 2 else ():
            runs.add("".join(atom.text for atom in row[start:end]))
            inside.update(range(start, end))
        alone.update(atom.text for n, atom in enumerate(row) if n not in inside and not atom.sub)
    spellings = Counter("".join(sorted(run)) for run in runs)
    for run in runs:
        has_differential = "d" in run[-2::-2] and len(run) < 6
        unseen = set(run) - alone
        is_alphabetical = list(run) == sorted(set(run)) and ord(run[-1]) - ord(run[0]) < 6
        is_product = has_differential or is_alphabetical or spellings["".join(sorted(run))] > 1
        if not is_product and len(unseen) > (len(set(run)) == len(run)):
            table.words.add(run)


def _find_binders(table: SymbolTable, row: Row, place: str) -> None:
    has_dots, first_integral = False, len(row)
    for n, atom in enumerate(row):
        text = atom.text
        if atom.sub and atom.form in (LETTER, WORD) and text not in known.FUNCTION_WORDS:
            for piece in split(atom.sub, (",", "|", r"\mid"))[0] if len(atom.sub) > 2 else ():
                letters = [a.text for a in piece if a.form is LETTER and not a.scripted]
                if has(piece[1:-1], known.SIGNS) and (is_shift(piece) or USUAL_INDICES.intersection(letters)):
                    table.indices.update(letters)
        step = atom.sup[0].parts[0] if len(atom.sup) == 1 and atom.sup[0].text in ("(", "[") else ()
        if is_shift(step) and step[0].text in ("k", "l", "t") and atom.form is LETTER and text != "e":
            table.indices.add(step[0].text)
        is_mean = moment_name(atom) == "E" and (text != "E" or any(map(is_bracket, row[n + 1 : n + 2])))
        if is_mean or (atom.sub and moment_name(atom) in ("Var", "Cov")):
            table.measures.add(source(atom.sub))
        if text in (r"\sum", r"\prod"):
            _find_counters(table, atom, row[n + 1 : n + _NEARBY])
        elif text == "lim" or text == r"\forall":
            bound = atom.sub[:1] or row[n + 1 : n + 2]
            table.indices.update(a.text for a in bound if a.text in USUAL_INDICES and a.text not in "st")
        elif text in INTEGRALS:
            first_integral = min(first_integral, n)
        elif text == r"\frac" and (parts := leibniz(atom)):
            variables = {source([plain := _without_power(letter)]): plain for letter, _ in parts.variables}
            table.variables.update(variables)
            body = parts.top or (row[n + 1 : n + 2] if n + 2 >= len(row) or row[n + 2].sign else ())
            is_name = len(body) == 1 and body[0].form in (LETTER, WORD) and not body[0].sup
            if variables and is_name and body[0].text not in _CONSTANTS:
                table.depends.setdefault(source(body), {}).update(variables)
        elif text in ("exp", "log", "ln") or (
            text in ("e", r"\mathrm{e}") and any(a.form is not NUMBER for a in atom.sup)
        ):
            table.has_exponentials = True
            exponent = atom.sup or (row[n + 1].parts[0] if text == "exp" and row[n + 1 :] and row[n + 1].parts else ())
            table.imaginary.update(_units(exponent))
        elif text == r"\ldots":
            has_dots = True
        elif atom.primes == 1 and n + 1 < len(row) and _is_gram_product(atom, row[n + 1]):
            table.primes_transpose = True
    if first_integral < len(row):
        integrals = row[first_integral:]
        table.variables.update(source([integrals[mark + 1]]) for mark in differentials(integrals))
    if has_dots and place != "script":
        _find_last_members(table, [atom for atom in every_atom(row) if len(atom.sub) == 1])


def _find_last_members(table: SymbolTable, members: list[Atom]) -> None:
    """The n of x_1, ..., x_n counts, and x is a sequence."""
    numbered = {atom.text for atom in members if atom.sub[0].form is NUMBER and atom.form is LETTER}
    table.indices.update(a.sub[0].text for a in members if a.text in numbered and a.sub[0].form is LETTER)
    table.sequences.update(letter + "_{#1}" for letter in numbered)


def _beside_frequencies(row: Row) -> Iterator[str]:
    """The j of j omega, j 2 pi or 2 pi j."""
    for n, atom in enumerate(row):
        if atom.text in ("i", "j") and not atom.scripted:
            before, after = source(row[max(n - 2, 0) : n]), source(row[n + 1 : n + 3])
            if before == r"2\pi" or after == r"2\pi" or (after.startswith(r"\omega") and "_" not in after[:7]):
                yield atom.text


def _without_power(letter: Atom) -> Atom:
    is_label = bool(letter.sup) and letter.sup[0].form is FENCE
    return letter.with_scripts(letter.sub, letter.sup if is_label else (), letter.primes)


def _units(exponent: Row) -> Iterator[str]:
    for atom in exponent:
        if atom.text in ("i", "j") and not atom.scripted:
            yield atom.text
        elif atom.text == r"\frac":
            yield from _units(atom.parts[0])


def _is_gram_product(atom: Atom, following: Atom) -> bool:
    """X'X or (y - m)'(y - m)."""
    if atom.form is FENCE:
        return following.form is FENCE and source(atom.parts[0]) == source(following.parts[0])
    if following.primes:
        return False
    bold = atom.text.startswith((r"\mathbf", r"\boldsymbol")) and following.text.startswith(
        (r"\mathbf", r"\boldsymbol")
    )
    return bold or (atom.text == following.text and atom.text.isupper())


def _find_counters(table: SymbolTable, atom: Atom, body: Row) -> None:
    names = [source([counter]) for counter in counters(atom.sub)]
    subscripts = {a.text for b in every_atom(body) for a in every_atom([*b.sub, *b.sup])}
    if not atom.sub:
        names = [name for name in "ijkt" if name in subscripts]
    # The x of a sum of p(x) is no label's index, as it would be in p_x.
    table.indices.update(name for name in names if name in "ijklmnt" or (name in subscripts and name not in "xyz"))
    if len(names) == 1 and atom.sup and len(atom.sub) > 2 and atom.sub[1].sign == "=":
        table.ranges.setdefault(names[0], set()).add((source(atom.sub[2:]), source(atom.sup)))


def _find_statements(table: SymbolTable, formula: Row) -> None:
    """What a formula says of a letter that is alone on its left."""
    pieces, signs = split(formula, known.COMPARISONS | known.CONNECTIVES)
    for left, sign, right in zip(pieces, signs, pieces[1:], strict=False):
        if sign.sign == r"\in" and len(right) == 1:
            table.sets.add(right[0].text)
            table.complexes.update(atom.text for atom in left if right[0].text == r"\mathbb{C}")
        if not left or not right or (len(left) > 1 and left[-2].sign != ","):
            continue
        subject = left[-1]
        if sign.sign == r"\sim" and right[0].text == "CN":
            table.complexes.add(subject.text)
        if sign.sign == "=" and _CARTESIAN.fullmatch(source(right)):
            table.complexes.add(subject.text)
        is_the_constant = right[0].text.startswith(("2.7", "3.1", "lim", r"\sum")) or subject.scripted
        is_the_constant |= source(right) == r"\sqrt{-1}" or right[0].text == r"\mathbb{C}"
        if subject.text in ("e", "i", "j", r"\pi") and sign.sign in _ORDERS and not is_the_constant:
            table.plain.add(subject.text)
        if subject.text in ("i", "j") and source([subject, sign, *right])[1:] in ("^{2}=-1", r"=\sqrt{-1}"):
            table.imaginary.add(subject.text)
        listed = split(right[0].parts[0] if right[0].text == r"\{" and sign.sign == r"\in" else right, ",")[0]
        if sign.sign in ("=", r"\in") and is_run(listed) and subject.text not in "xyzXYZ":
            table.indices.add(subject.text)
        if sign.sign == "=" and is_shift(subject.sup) and _is_iteration(subject, right):
            table.raised.add(subject.text)
            table.indices.add(subject.sup[0].text)
    table.sets = {name for name in table.sets if name not in known.CLOSERS}


def _is_iteration(subject: Atom, right: Row) -> bool:
    """x^{k+1} = x^k - ..., which no power satisfies."""
    earlier = subject.with_scripts(subject.sub, subject.sup[:1])
    return len(right) > 2 and source(right[:1]) == source([earlier]) and right[1].sign in known.SIGNS


def _find_uses(reader: Arithmetic, row: Row, place: str, arities: dict[str, set[int]]) -> None:
    table = reader.table
    for n, atom in enumerate(row):
        if atom.form not in (LETTER, WORD) or atom.text in known.FUNCTION_WORDS:
            continue
        before, after = row[n - 1] if n else END, row[n + 1] if n + 1 < len(row) else END
        name = name_of(reader, atom)
        if atom.primes > 1 and not is_bracket(after):
            table.arguments.setdefault(atom.text, set()).update("xt")
        if is_bracket(after):
            inside = after.parts[0]
            is_raised = name.power and source(name.power) != "2"
            if is_list(after) or (
                is_one_symbol(inside) and not (is_raised or after.spaced or after.sup or inside[0].text == atom.text)
            ):
                table.called.add(name.text.replace("'", ""))
                arities[name.text].add(len(arguments := split(inside, ",")[0]))
                table.arguments.setdefault(name.text, set()).update(map(source, arguments))
                table.calls.setdefault(name.text, {})[source(inside)] = after
            elif atom.text in (r"\Gamma", "E"):
                table.called.add(name.text.replace("'", ""))
            continue
        if atom.text == "E" and not atom.sub and (is_averaged(after) or before.text == "S"):  # EX, or SE
            continue
        if (
            before.text in known.DIFFERENTIALS[1:]
            or before.sign in (r"\nabla", r"\circ")
            or after.sign in (r"\circ", ":")
        ):
            continue
        if (
            (atom.text == "d" and not atom.sub and (after.form is LETTER or len(row) == 1))
            or before.text == "d"
            and n == 1
        ):
            continue
        if atom.text == r"\pi" and not atom.sub and before.sign == "-" and n > 1 and row[n - 2].text == "1":
            table.plain.add(atom.text)
        beside = any(not a.sign or a.sign in _ARITHMETIC for a in (before, after))
        is_inverse = atom.text in ("f", "g", "h", "F") and source(name.power) == "-1"
        compared = any(a.sign in known.RELATIONS and a.sign != "=" for a in (before, after))
        if (
            beside
            or compared
            or (name.power and not is_inverse)
            or (place == "operand" and not has(row, known.SEPARATORS))
        ):
            table.bare.add(name.text)
