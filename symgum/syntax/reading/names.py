"""Which scripts of a letter are part of its name, which are indices, and which are a power."""

import re
from typing import NamedTuple, TypeGuard
from zlib import crc32

from symgum.syntax.latex_symbols import IMAGINARY, OPAQUE, STEM, Shape, SymbolTable, stem
from symgum.syntax.reading.atoms import (
    COMMAND,
    FENCE,
    LETTER,
    NUMBER,
    WORD,
    Atom,
    Row,
    every_atom,
    fail,
    has,
    nucleus,
    source,
    split,
)
from symgum.syntax.reading.context import Context
from symgum.syntax.reading.vocabulary import ELEMENTARY, LETTERS, SIGNS, commands
from symgum.terms import (
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Matrix,
    Mul,
    Neg,
    Sym,
    Term,
    expr,
    free_symbols,
    is_matrix,
)

_MARKS = {"*", "+", "-"} | commands("star dagger circ perp bullet uparrow downarrow # pm")
_INDEX_SEPARATORS = {",", ";", ":", "|", r"\mid"}
USUAL_INDICES = frozenset("ijklmnstKNT")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(?:\\[a-z]+\{)*\\?(?:var)?(\w)")
_IDENTITIES = (r"\mathbf{I}", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{Id}", "I")
UPRIGHT_UNITS = (r"\mathrm{i}", r"\mathrm{j}", r"\imath", r"\jmath")
_PLACE = re.compile(r"(?<!\\)#")
_COMPLEMENT = re.compile(r"(?<![\d.])1 ?- ?\\pi\b")
_NO_NUMBER = re.compile(r"0|1[a-zA-Z]|.*\.")  # as in p_{01}, x_{1i} and t_{2.5}
OUTCOME = Sym(r"\omega" + OPAQUE, Kind.RANDOM)  # an unseen argument, which makes opaque notation random
_NOTATION = re.compile(r"\\(frac|partial|begin|int|sum|nabla|l[vV]ert|langle|pm|mp|lim|max|min)|\[")
DOT = r"\dot{"
ONES = ("1", r"\boldsymbol{1}", r"\mathbf{1}", r"\mathbb{1}")


class Name(NamedTuple):
    """`text` holds #1, #2, ... for `args`. `power` is what is left of the superscript."""

    text: str
    args: tuple[Expr, ...] = ()
    power: Row = ()


class _Script(NamedTuple):
    """A script with # for each index."""

    text: str
    args: tuple[Expr, ...] = ()


def is_transposition(row: Row) -> bool:
    return len(row) == 1 and row[0].text in (r"\top", r"\mathrm{T}", r"\mathsf{T}") and not row[0].scripted


def is_shift(row: Row) -> bool:
    """Whether this is as in `t + 1`."""
    return len(row) == 3 and row[0].form is LETTER and row[1].sign in SIGNS and row[2].form is NUMBER


def _label_length(context: Context, atom: Atom) -> int:
    """How many atoms at the start of the superscript belong to the name."""
    first, rest = atom.sup[0], atom.sup[1:]
    if atom.text in context.table.raised and ((first.text in context.table.indices and not rest) or is_shift(atom.sup)):
        return len(atom.sup)
    if first.sign in ("+", "-", r"\pm"):
        return int(not rest or (first.sign != "-" and is_transposition(rest)))
    if rest and not (len(rest) == 1 and (rest[0].form is NUMBER or rest[0].text == "T" or is_transposition(rest))):
        return 0
    if first.sign in _MARKS or (first.form is WORD and first.text not in ELEMENTARY):
        return 1
    if first.text == r"\pi" and is_capital(atom.text):  # a policy's value
        return 1
    is_euler = atom.text in ("e", r"\mathrm{e}")
    if first.form is LETTER:
        return int(first.text.startswith(r"\mathrm") and not is_transposition([first]) and not is_euler)
    if first.text not in "([" or first.scripted or is_euler:
        return 0
    inside = first.parts[0]
    counts = is_shift(inside) and inside[0].text in context.table.indices
    if first.text == "[" or counts or has(inside, ",") or (len(inside) == 1 and inside[0].form is not COMMAND):
        return 1
    if len(inside) < 2 or (has(inside[1:], {*SIGNS, "/"}) and not is_shift(inside)):
        return 0
    likely = inside[-1].form is LETTER and inside[0].form is not NUMBER
    return int(
        likely != context.instead(f"the superscript of ${source([atom])}$ is {'a power' if likely else 'an index'}")
    )


def _is_index(context: Context, atom: Atom) -> bool:
    if atom.form is not LETTER:
        return False
    text = source([atom]) if atom.scripted else atom.text
    if text in context.counters or text in context.table.indices:
        return True
    # The x of f_x and the X of f_X are labels even under an integral over them; a parameter or a time is not.
    varies = text in context.scope or text in context.table.variables
    return varies and stem(text) not in ("x", "y", "z") and not is_capital(text)


def _script(context: Context, row: Row) -> list[_Script]:
    """The script with every possible index taken out, if that differs, then with only the certain ones."""
    if len(row) == 1 and not row[0].scripted and row[0].form in (LETTER, NUMBER):  # nearly every script is
        found, text = tuple(_possible_indices(context, row, splits=True)), row[0].text
        if _is_index(context, row[0]):
            return [_Script("#", found)]
        whole = [_Script("#", (expr(int(text)),))] if re.fullmatch("[1-9]0", text) else []
        return [*[_Script(",".join("#" * len(found)), found)] * bool(found), *whole, _Script(text)]
    args: list[Expr] = []

    def take_out(atom: Atom) -> str | None:
        if _is_index(context, atom) and (index := context.attempt([atom])) is not None:
            args.append(index)
            return "#"
        if atom.sup and (base := take_out(atom.with_scripts(atom.sub, (), atom.primes))):  # the k of k^2
            return f"{base}^{{{source(atom.sup, take_out)}}}"
        return None

    pieces, separators = split(row, _INDEX_SEPARATORS)
    certain, possible = [], []
    every: list[Expr] | None = []
    for piece in pieces:
        counts = has(piece[1:-1], SIGNS) and (
            any(_is_index(context, a) for a in piece) or all(a.form is not LETTER for a in piece)
        )
        if counts and (sum_ := context.attempt(piece)) is not None:
            args.append(sum_)
            text, indices = "#", [sum_]
        else:
            count = len(args)
            text = source(piece, None if _is_word(context, piece) else take_out)
            text = ",".join(text) if not text.strip("#") else text
            indices = args[count:] if not text.strip("#,") else _possible_indices(context, piece)
        certain.append(text)
        possible.append(",".join("#" * len(indices)))
        every = every + indices if indices and every is not None else None

    def written(texts: list[str]) -> str:
        marks = ["|" if atom.sign == r"\mid" else atom.sign for atom in separators]
        return "".join(text + mark for text, mark in zip(texts, [*marks, ""], strict=True))

    sure = _Script(written(certain), tuple(args))
    return [_Script(written(possible), tuple(every)), sure] if every and len(every) > len(args) else [sure]


def _is_word(context: Context, piece: Row) -> bool:
    """Whether a run of letters is a label such as `train`, whatever indices it happens to hold."""
    if len(piece) < 3 or any(a.form is not LETTER for a in piece) or all(_is_index(context, a) for a in piece):
        return False
    if not any(atom.text in context.counters for atom in piece):
        return True
    if len(piece) == 3 and not any(atom.text in "eiou" for atom in piece[1:]):
        return False
    return len(piece) > 3 or not context.instead(f"the subscript ${source(piece)}$ holds an index")


def _possible_indices(context: Context, piece: Row, splits: bool = False) -> list[Expr]:
    """`splits` makes a pair of the digits in a_{12}."""
    found: list[Expr] = []
    for atom in piece:
        if atom.text.isdigit() and len(atom.text) < 3 and not atom.scripted:
            found += [expr(int(digits)) for digits in (atom.text if splits else [atom.text])]
        elif (atom.text in USUAL_INDICES and not atom.scripted) or _is_index(context, atom):
            found.append(context.value([atom], atom) if atom.scripted else symbol(context, atom, Name(atom.text)))
        else:
            return []
    return found


def numbered(text: str, start: int = 1) -> str:
    """The template with each lone # given its number."""
    first, *rest = _PLACE.split(text)
    return first + "".join(f"#{n}{part}" for n, part in enumerate(rest, start))


def name_of(context: Context, atom: Atom) -> Name:
    head = nucleus(atom) + "'" * atom.primes
    if not atom.sub and not atom.sup:
        return Name(head)
    if context.table.declared is not None:
        return _declared_name(context, atom, context.table.declared)
    length = _label_length(context, atom) if atom.sup else 0
    label, power = atom.sup[:length], atom.sup[length:]
    if length == 1 and label[0].form is FENCE:
        fence = label[0]
        above = [_Script(fence.text + s.text + fence.closer, s.args) for s in _script(context, fence.parts[0])]
    else:
        above = _script(context, label) if label else [_Script("")]
    name = _known_name(context, head, above, atom.sub, power)
    member = head + "_{#1}"
    if not label and name.text != member and member in context.table.sequences:
        # Beside x_i, each of x_{2n}, x_{-1}, x_{12} and the x_p of a count p has a second reading.
        index = context.attempt(atom.sub) if _may_be_one_index(context.table, atom.sub) else None
        if index is not None and context.instead("a subscript such as $2n$ or $12$ is one index"):
            return Name(member, (index,), power)
    return name


def _known_name(context: Context, head: str, above: list[_Script], below: Row, power: Row) -> Name:
    """The first way to read the scripts that names a sequence, or else the one with only certain indices."""
    for high in above:
        for low in _script(context, below) if below else [_Script("")]:
            text = head + (high.text and f"^{{{high.text}}}") + (low.text and f"_{{{low.text}}}")
            name = Name(numbered(text) if "#" in text else text, high.args + low.args, power)
            if name.text in context.table.unseparated:
                return name._replace(text=name.text.replace(",#", "#"))
            if name.text in context.table.sequences:
                return name
    return name


def _may_be_one_index(table: SymbolTable, row: Row) -> bool:
    letters = [atom.text for atom in every_atom(row) if atom.form in (LETTER, WORD)]
    counts = all(letter in USUAL_INDICES or table.kinds.get(letter) is Kind.INTEGER for letter in letters)
    return counts and len(letters) < 2 and not _NO_NUMBER.match(source(row))


def _declared_name(context: Context, atom: Atom, declared: dict[str, Sym]) -> Name:
    if (whole := source([atom])) in declared or whole in context.scope:
        return Name(whole)
    if (lower := source([atom.with_scripts(atom.sub, (), atom.primes)])) in declared or lower in context.scope:
        return Name(lower, (), atom.sup)
    for label, power in ((atom.sup, atom.sup[:0]), (atom.sup[:0], atom.sup)):
        head = source([atom.with_scripts((), label, atom.primes)])
        inside = label[0].parts[0] if len(label) == 1 and label[0].form is FENCE else label
        pieces = split(atom.sub, ",")[0] if atom.sub else []
        below = f"_{{{','.join('#' * len(pieces))}}}" if pieces else ""
        raised = head.replace(f"{source(inside)}{label[0].closer}}}", f"#{label[0].closer}}}") if label else head
        for text, rows in ((head + below, pieces), (raised + below, [inside, *pieces]), (head, pieces)):
            if (text := numbered(text)) in declared or text in context.scope:
                return Name(text, tuple(context.value(row, atom) for row in rows), power)
    return Name(lower, (), atom.sup)


def shape_of(table: SymbolTable, name: str) -> Shape:
    """Bold type makes a matrix of a capital and a vector of any other letter."""
    if name in table.shapes:
        return table.shapes[name]
    bold = _BOLD.search(name.partition("_")[0].partition("^")[0]) if "{" in name else None
    return unknown_shape(name, not bold[1].isupper()) if bold else ()


def unknown_shape(name: str, vector: bool) -> Shape:
    return (f"?{name}0", 1 if vector else f"?{name}1")


def symbol(context: Context, atom: Atom, name: Name) -> Expr:
    """What the name stands for, before its power."""
    table, text = context.table, name.text
    known = context.scope.get(text) or (table.declared and table.declared.get(text))
    if known:
        return Index(known, name.args) if name.args else known
    if (constant := _constant(context, atom, name)) is not None:
        return constant
    if table.declared is not None:
        fail(f"{text} is not a declared symbol", atom.start, "declare it, or write it as its notation does")
    if text in table.imaginary or text in UPRIGHT_UNITS:
        if not table.reads_complex:
            fail(f"{text} seems to be the imaginary unit, and complex numbers are not read", atom.start)
        return IMAGINARY[text]
    if atom.text == r"\delta" and (len(name.args) == 2 or source(atom.sub) in ("ij", "jk", "i,j")):  # Kronecker's
        return Apply(Sym(text, Kind.FUNCTION), name.args) if name.args else Sym(text + OPAQUE)
    plain = Sym(text, table.kinds.get(text, Kind.REAL), shape_of(table, text))
    context.has_arrays |= bool(plain.shape)
    if name.args:
        return _member(context, atom, name, plain)
    return _varying(context, atom, plain) if table.depends else plain


def _varying(context: Context, atom: Atom, plain: Sym) -> Expr:
    """The y of dy/dx is a function of x everywhere, and a dot over such a letter is its derivative in t."""
    depends = context.table.depends
    if plain.name in depends and plain.kind is not Kind.RANDOM:
        variables = tuple(context.value([letter], letter) for letter in depends[plain.name].values())
        return Apply(Sym(plain.name, Kind.FUNCTION, plain.shape), variables)
    moving = plain.name[len(DOT) : -1]
    if plain.name.startswith(DOT) and "t" in depends.get(moving, ()):
        time = context.value([depends[moving]["t"]], atom)
        path = symbol(context, atom.renamed(LETTER, moving), Name(moving))
        if isinstance(time, Sym) and isinstance(path, Apply):
            return Bind("derivative", time, path, (time,))
    return plain


def _member(context: Context, atom: Atom, name: Name, sequence: Sym) -> Expr:
    table = context.table
    if len(name.args) == 1 or not sequence.shape:
        return Index(sequence, name.args)
    # Two indices on an array would pick an entry, so a member such as P_{k|k-1} is a symbol of its own.
    if any(set(free_symbols(arg)) & set(context.scope.values()) for arg in name.args):
        if sequence.kind is Kind.RANDOM:
            fail("a random array with two running indices is not read", atom.start)
        return Apply(Sym(name.text, Kind.FUNCTION, sequence.shape), name.args)
    written = source([atom.with_scripts(atom.sub, atom.sup[: len(atom.sup) - len(name.power)], atom.primes)])
    written = re.sub(r"\\mid ?", "|", written)
    return Sym(written, table.kinds.get(written, sequence.kind), sequence.shape)


def _constant(context: Context, atom: Atom, name: Name) -> Expr | None:
    table, text = context.table, name.text
    if atom.text in ("const", "const.", "constant", "Const"):
        return Sym(text + OPAQUE)
    if text == r"\mathrm{e}":
        return Const("euler")
    if text == "e":
        if is_transposition(name.power) or ("e" in table.shapes and source(name.power) in ("", "T")):
            return None
        if any(a.form is not NUMBER for a in name.power):
            return Const("euler")
        usual = "e" not in table.plain
        return Const("euler") if usual and (table.has_exponentials or not context.instead("e is a variable")) else None
    if text == r"\pi":
        is_share = text in table.plain and (
            _COMPLEMENT.search(context.text) or not context.instead(r"$\pi$ is the constant")
        )
        return None if is_share else Const("pi")
    if atom.text in ("0", r"\mathbf{0}"):
        return ZERO
    if atom.text in ONES:
        is_indicator = atom.text == r"\mathbb{1}" or any(is_capital(a.text) and a.text != "N" for a in atom.sub)
        shape = () if is_indicator else unknown_shape(text, vector=True)
        kind = Kind.RANDOM if is_indicator and atom.sub else Kind.REAL
        if not name.args:
            return Sym(text + OPAQUE, kind, shape)
        return Apply(Sym(text, Kind.FUNCTION, shape), (*name.args, OUTCOME) if kind is Kind.RANDOM else name.args)
    is_identity = atom.text == r"\mathbf{I}" or atom.text in table.shapes or (table.declared is not None and atom.sub)
    if atom.text not in _IDENTITIES or atom.primes or "^" in text.partition("_")[0] or not is_identity:
        return None
    size = context.attempt(split(atom.sub, {r"\times"})[0][0])
    # Each identity of unstated size has a size of its own.
    place = f"{crc32(context.text.encode(errors='replace')):x}.{atom.start}"
    return Call("identity", (size or Sym(f"?I_{{{place}}}", Kind.NATURAL),))


def is_capital(name: str) -> bool:
    letter = stem(name)
    if letter == r"\Delta" and len(name) > len(letter):
        return False
    return letter.lstrip("\\")[:1].isupper() and (len(letter) == 1 or letter in LETTERS)


def head_of(term: Term) -> str | None:
    """The name of a symbol, of a sequence, or of a letter that is applied. Other opaque terms have none."""
    match term:
        case Sym(name) | Index(Sym(name)):
            return name
        case Apply(Sym(name)):
            letter = name.rpartition("(")[0] if name.endswith(")") else name
            return letter if STEM.match(letter) and not _NOTATION.search(letter) else None
    return None


def is_vector(value: Expr | None) -> TypeGuard[Expr]:
    """Whether the form shows a column."""
    match value:
        case Sym(shape=shape) | Apply(Sym(shape=shape)) | Index(Sym(shape=shape), (_,)):
            return shape[1:] == (1,)
        case Matrix(rows):
            return len(rows[0]) == 1 and all(is_vector(cell) or not is_matrix(cell) for (cell,) in rows)
        case Neg(inner) | Div(inner) | Call("E", (inner,)) | Bind(body=inner):
            return is_vector(inner)
        case Add(parts):
            return any(map(is_vector, parts))
        case Mul(parts):
            transposed = [part.args[0] for part in parts if isinstance(part, Call) and part.name == "transpose"]
            return sum(map(is_vector, parts)) > sum(map(is_vector, transposed))
    return False
