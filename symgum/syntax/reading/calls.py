"""Letters and words: variables, functions with or without brackets, and moments."""

import re

from symgum.syntax.latex_symbols import stem
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.atoms import (
    FENCE,
    GRID,
    LETTER,
    NUMBER,
    WORD,
    Atom,
    Row,
    every_atom,
    fail,
    has,
    is_list,
    nucleus,
    source,
    split,
)
from symgum.syntax.reading.context import END, Context, Cursor
from symgum.syntax.reading.names import (
    ONES,
    USUAL_INDICES,
    Name,
    is_transposition,
    is_vector,
    name_of,
    shape_of,
    symbol,
    unknown_shape,
)
from symgum.syntax.reading.powers import primed, raised
from symgum.syntax.reading.stand_ins import Template, applied, as_written
from symgum.terms import (
    ARITY,
    ONE,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Index,
    Kind,
    Neg,
    Sym,
    free_symbols,
    fresh,
    is_matrix,
    product_of,
)

BRACKETS = ("(", "[", r"\{", "{")
_USUAL_FUNCTIONS = frozenset("fghFG") | known.commands("phi varphi psi Phi Psi ell")
# Letters that name a particular function, so that an arbitrary function is no model of them.
_SPECIAL_FUNCTIONS = frozenset("PHIOo") | known.commands("Phi phi varphi sigma delta zeta psi Psi Gamma Theta")
_ORDERS = ("O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\tilde{O}", r"\tilde{\mathcal{O}}")
_GROWTHS = (r"\Theta", r"\Omega")
_MATRIX_WORDS = frozenset(["diag", "Diag", "vec", "adj", "chol", "blkdiag"])
_NAME = re.compile(r"[\w.*'\\-]+")
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan"}


def is_bracket(atom: Atom) -> bool:
    return atom.text in BRACKETS


def is_one_symbol(row: Row) -> bool:
    """Whether brackets round this would be pointless in a product."""
    if len(row) == 2 and is_bracket(row[1]):
        return row[0].form in (LETTER, WORD) and is_one_symbol(row[1].parts[0])
    return len(row) == 1 and row[0].form is LETTER


def moment_name(atom: Atom) -> str | None:
    return known.MOMENT_NAMES.get(atom.text)


def named(context: Context, cursor: Cursor) -> Expr:
    """The factor that starts with a letter or a word."""
    atom, table = cursor.take(), context.table
    declared = table.declared is not None and nucleus(atom) in table.declared
    if atom.form is WORD and not declared:
        if atom.text in known.ELEMENTARY or atom.text in known.RECIPROCALS:
            return _elementary(context, atom, cursor)
        is_name = _NAME.fullmatch(atom.text) or (atom.text[0].isalpha() and is_bracket(cursor.next))
        if atom.text.lower() in known.PROSE or not is_name:
            fail(f"the text '{atom.text}' is not a formula", atom.start)
    if (moment := moment_name(atom)) and not declared and _is_moment(context, atom, cursor.next):
        return _moment(context, moment, atom, cursor)
    if atom.text in ONES and (has(atom.sub, known.COMPARISONS) or any(a.form is FENCE for a in atom.sub)):
        return as_written(context, [atom, cursor.take()] if cursor.next.text == "(" else [atom], shape=())
    fence = cursor.next
    if atom.primes and (transposed := _primed_letter(context, atom, fence)) is not None:
        return transposed
    name = name_of(context, atom)
    if name.power and _is_labelled_function(context, atom, name, fence):
        template = Template(context, atom, name.args)
        text = f"{name.text}^{{{template.letters(name.power)}}}"
        return scripted(context, template.term(text + template.fenced(cursor.take())), fence)
    if is_bracket(fence) and _applies(context, atom, name, fence):
        cursor.take()
        if source(name.power) == "-1":
            return scripted(context, applied(context, name._replace(text=name.text + "^{-1}"), fence), fence)
        return scripted(context, raised(context, call(context, atom, name, fence), name.power, atom), fence)
    return raised(context, symbol(context, atom, name), name.power, atom)


def scripted(context: Context, value: Expr, fence: Atom) -> Expr:
    """The value of a call with the scripts of its closing bracket."""
    if fence.sub:
        template = Template(context, fence)
        value = template.term(f"{template.place(value)}_{{{template.pieces(fence.sub)}}}")
    return raised(context, primed(context, value, fence), fence.sup, fence)


def _primed_letter(context: Context, atom: Atom, following: Atom) -> Expr | None:
    """A prime that is no part of the name: a transpose, or the derivative of y where dy/dx is written too."""
    table, base = context.table, atom.with_scripts(atom.sub)
    if is_bracket(following) and is_one_symbol(following.parts[0]):
        return None
    if table.primes_transpose and atom.primes == 1:
        return raised(context, context.value([base], atom).T, atom.sup, atom)
    if len(table.depends.get(source([base]), ())) == 1:
        value = context.value([base], atom)
        if isinstance(value, Apply) and isinstance(variable := value.args[0], Sym):
            for _ in range(atom.primes):
                value = Bind("derivative", variable, value, (variable,))
            return raised(context, value, atom.sup, atom)
    return None


def _is_labelled_function(context: Context, atom: Atom, name: Name, fence: Atom) -> bool:
    """In Q^a(s, u) or f^n(x) the superscript may be a label, an iterate or a power, so it is left opaque."""
    table, last = context.table, name.power[-1]
    if table.declared is not None or last.form is NUMBER or last.text == "T" or is_transposition([last]):
        return False
    if atom.text in ("e", r"\mathrm{e}") or fence.spaced or fence.text != "(":
        return False
    if is_list(fence) or name.text not in table.bare:
        return is_list(fence) or is_one_symbol(fence.parts[0])
    return is_one_symbol(fence.parts[0]) and context.instead(f"${source([atom])}$ is a function")


def _applies(context: Context, atom: Atom, name: Name, fence: Atom) -> bool:
    """Whether the bracket holds the name's arguments, or is a factor."""
    table, text, inside = context.table, name.text, fence.parts[0]
    if table.declared is not None:
        own = context.scope.get(text) or table.declared.get(text) or table.declared.get(nucleus(atom))
        if isinstance(own, Sym):
            return own.kind is Kind.FUNCTION
        return text not in (r"\pi", "e", r"\mathrm{e}") and not (atom.text == "I" and atom.sub)
    if text in table.functions or is_list(fence):
        return True
    if not inside or text in context.scope or text in ("e", r"\mathrm{e}") and name.power or fence.text == "{":
        return False
    bare, called = text in table.bare, text.replace("'", "") in table.called
    if name.power and not (called and (is_one_symbol(inside) or _is_sample(fence) or not bare)):
        return False
    if len(inside) == 1 and inside[0].form is GRID and not (called or atom.form is WORD):
        return False
    if not bare and (called or atom.form is WORD or atom.text.startswith((r"\mathcal", r"\mathbb"))):
        return True
    usual = stem(text) in _USUAL_FUNCTIONS
    if not called and (fence.spaced or (bare and fence.sup) or (shape_of(table, text) and has(inside, known.SIGNS))):
        return False
    if is_one_symbol(inside):
        if called and not fence.spaced and (usual or atom.form is WORD or stem(text) in ("p", "q")):
            return True
        has_power = fence.sup or name_of(context, inside[0]).power
        likely = not (fence.spaced or (has_power and not called and not usual))
    elif _holds_itself(atom, inside) or (not called and (bare or _looks_like_a_factor(context, atom, text, fence))):
        return False
    else:
        is_number = all(a.form is NUMBER or a.sign == "-" for a in inside)
        is_needless = not has(inside, known.SIGNS) and not fence.sup and (called or inside[0].text != r"\frac")
        is_sigmoid = text == r"\sigma" and (not bare or not has(inside[1:], known.SIGNS))
        likely = usual or _is_sample(fence) or (not bare and is_number) or is_needless or is_sigmoid
    shown = re.sub(r"#\d", r"\\cdot ", text)
    return likely != context.instead(f"${shown}$ {'multiplies its bracket' if likely else 'is a function'}")


def _is_sample(fence: Atom) -> bool:
    """Whether this is as in x[n - k]."""
    return fence.text == "[" and fence.parts[0][0].text in USUAL_INDICES


def _holds_itself(atom: Atom, inside: Row) -> bool:
    """As in r(1 - r)."""
    return not atom.sub and any(other.text == atom.text and not other.sub for other in inside)


def _looks_like_a_factor(context: Context, atom: Atom, name: str, fence: Atom) -> bool:
    if name == r"\pi" or not (fence.text == "(" or _is_sample(fence)):
        return True
    is_typed_apart = context.text[fence.start - 1 : fence.start].isspace()
    return is_typed_apart and atom.text not in _USUAL_FUNCTIONS and has(fence.parts[0], known.SIGNS)


def arguments(context: Context, fence: Atom) -> tuple[Expr, ...]:
    return tuple(context.value(piece, fence) for piece in split(fence.parts[0], ",")[0])


def _builtin(context: Context, text: str, count: int) -> str | None:
    beside_gamma = r"\Gamma" in context.table.called or context.table.declared is not None
    if text == r"\Gamma" and count == 1:
        return "gamma"
    if count == 2 and (text == r"\mathrm{B}" or (text == "B" and beside_gamma)):
        return "beta"
    return "digamma" if count == 1 and text in (r"\psi", r"\mathrm{digamma}") and beside_gamma else None


def call(context: Context, atom: Atom, name: Name, fence: Atom) -> Expr:
    table, text = context.table, name.text
    pieces, separators = split(fence.parts[0], known.SEPARATORS)
    only_commas = all(separator.sign == "," for separator in separators)
    if table.declared is not None and (own := table.declared.get(text)):
        return Apply(own, name.args + arguments(context, fence))
    if only_commas and text not in table.functions and (builtin := _builtin(context, text, len(pieces))):
        return Call(builtin, arguments(context, fence))
    if atom.primes and len(pieces) == 1 and not name.args:
        return _slope(context, atom, name, fence)
    if table.declared is not None:
        fail(f"{text} is not a declared function", atom.start, "declare it, or write it as its notation does")
    shape = unknown_shape(text + source([fence]), False) if atom.text in _MATRIX_WORDS else shape_of(table, text)
    if has(fence.parts[0], known.COMPARISONS):
        shape = ()
    is_process = table.kinds.get(text + "()") is Kind.RANDOM
    if is_process and only_commas and (not shape or len(pieces) + len(name.args) == 1):
        # A random process is a sequence, whatever its time ranges over.
        template = Template(context, atom, name.args)
        return Index(Sym(text + template.fenced(fence), Kind.RANDOM, shape), tuple(template.args))
    # O(h) - O(h) is not zero, so each one in a formula is a function of its own.
    if atom.text in _ORDERS or (text in _GROWTHS and any(a.text == "n" for a in every_atom(fence.parts[0]))):
        earlier = context.text.count(context.text[atom.start : fence.start + 1], 0, atom.start)
        return applied(context, name._replace(text=text + "{}" * earlier), fence, shape)
    special = atom.form is WORD or atom.text in _SPECIAL_FUNCTIONS or atom.text.startswith(r"\math") or "^{(" in text
    ordinary = text in table.functions or not (special or text in table.bare or text in table.overloaded)
    if (
        ordinary
        and not is_process
        and only_commas
        and not name.args
        and fence.text == "("
        and text not in table.depends
    ):
        values = [context.attempt(piece) for piece in pieces]
        if all(value is not None for value in values):
            return Apply(Sym(text, Kind.FUNCTION, shape), tuple(filter(None, values)))
    return applied(context, name, fence, shape)


def _slope(context: Context, atom: Atom, name: Name, fence: Atom) -> Expr:
    """f'(a) is the derivative of f at a."""
    point = context.value(fence.parts[0], fence)
    plain = Name(name.text.replace("'", ""))
    function = call(context, atom.with_scripts(atom.sub), plain, fence)
    if not isinstance(function, Apply | Call):
        return applied(context, name, fence)
    taken = {symbol.name for symbol in free_symbols(point)}
    variable = point if isinstance(point, Sym) and point.kind is Kind.REAL else fresh(Sym("x"), taken)
    body: Expr = function.map(lambda part: variable if part == point else part)
    for order in range(atom.primes, 0, -1):
        body = Bind("derivative", variable, body, (variable if order > 1 else point,))
    return body


def starts_operator(atom: Atom) -> bool:
    """Whether an argument without brackets ends before this atom."""
    if atom.text == r"\frac":
        return any(a.text in (r"\partial", r"\mathrm{d}") for a in atom.parts[1][:1])
    return atom.text in known.FUNCTION_WORDS or (atom.text != "E" and moment_name(atom) is not None) or bool(atom.sign)


def operand(context: Context, head: Atom, cursor: Cursor) -> Expr:
    """An argument without brackets: the factors that touch, as in sin 2x."""
    if cursor.next is END:
        fail(f"{head.text} lacks its argument", head.start)
    negative = cursor.next.sign == "-" and bool(cursor.take())
    first = cursor.next
    factors = [context.factor(cursor)]
    where = nucleus(head) + " " + (first.text if first.form in (LETTER, NUMBER) else r"\ldots")
    while not starts_operator(following := cursor.next):
        is_phase = len(factors) == 1 and first.text == r"\omega" and following.text in ("t", "n", "k", "T", r"\tau")
        if (
            not (first.form is NUMBER or is_phase)
            or following.spaced
            or following.form is FENCE
            or is_bracket(cursor.ahead(1))
        ):
            likely = not following.spaced and following.form is LETTER and first.form is not FENCE
            likely = (
                likely
                and not is_bracket(cursor.ahead(1))
                and cursor.ahead(-1).form is not FENCE
                and not shape_of(context.table, following.text)
            )
            if likely == context.instead(
                f"${where}$ {'ends before' if likely else 'takes in'} ${source([following])}$"
            ):
                break
        factors.append(context.factor(cursor))
    value = product_of(factors)
    if cursor.next.sign == "/" and not starts_operator(cursor.ahead(1)):
        likely = first.text in ("1", r"\pi")
        if likely != context.instead(f"${where}$ {'ends before' if likely else 'takes in'} the /"):
            cursor.take()
            value = Div(value, context.factor(cursor))
    return Neg(value) if negative else value


def _elementary(context: Context, atom: Atom, cursor: Cursor) -> Expr:
    name, power, fence = known.ELEMENTARY.get(atom.text, atom.text), atom.sup, cursor.next
    if source(power) == "-1":
        if name not in _INVERSES:
            fail(f"the inverse of {atom.text} is not read", atom.start)
        name, power = _INVERSES[name], ()
    if atom.primes or (atom.sub and name != "log") or source(power).startswith("("):
        fail(f"this script on {atom.text} is not read", atom.start)
    bracketed = is_bracket(fence) and not _power_is_inside(context, atom, fence, cursor.ahead(1))
    argument = context.value(cursor.take().parts[0], fence) if bracketed else operand(context, atom, cursor)
    value: Expr = Call(name, (argument,))
    if name in known.RECIPROCALS:
        top, bottom = known.RECIPROCALS[name]
        value = Div(Call(top, (argument,)) if top else ONE, Call(bottom, (argument,)))
    if atom.sub:
        value = Div(value, Call("log", (context.value(atom.sub, atom),)))
    value = raised(context, value, power, atom)
    return scripted(context, value, fence) if bracketed else value


def _power_is_inside(context: Context, head: Atom, fence: Atom, following: Atom) -> bool:
    """Whether log(x)^n is the logarithm of a power."""
    if head.text in ("log", "ln") and following.sign == "!":
        return True
    if known.ELEMENTARY.get(head.text) == "trace":
        return bool(fence.sup) and not context.instead(f"the power is on the trace of ${source(fence.parts[0])}$")
    if not fence.sup or head.text not in ("log", "ln") or fence.text == "{":
        return False
    if len(fence.sup) > 1 or fence.sup[0].form is not NUMBER:
        return True
    likely = not is_one_symbol(fence.parts[0])
    return likely != context.instead(
        f"the power in ${source([head.with_scripts(), fence])}$ is {'outside' if likely else 'inside'}"
    )


def is_averaged(atom: Atom) -> bool:
    """Whether a plain E before this may be an expectation, as in EX."""
    return stem(atom.text) in ("X", "Y", "Z")


def _is_moment(context: Context, atom: Atom, following: Atom) -> bool:
    if atom.text in ("E", r"\mathbf{E}"):
        table = context.table
        if not table.bare.isdisjoint((atom.text, name_of(context, atom).text)) or atom.text in table.functions:
            return False
        return is_bracket(following) or (is_averaged(following) and atom.text in table.called)
    return not following.sign or following.sign in known.BIG_OPERATORS


def _moment(context: Context, name: str, atom: Atom, cursor: Cursor) -> Expr:
    fence, start = cursor.next, cursor.position
    bracketed = is_bracket(fence) and not _reaches_past(context, name, fence, cursor.ahead(1))
    conditional = bracketed and has(fence.parts[0], known.SEPARATORS - {","})
    # E^Q and E^* name a measure, as a subscript does.
    is_power = source(atom.sup).lstrip("-").isdigit() or is_transposition(atom.sup)
    label, power = ((), atom.sup) if is_power else (atom.sup, ())
    is_one_of_many = atom.sub and (len(context.table.measures) > 1 or has(atom.sub, {"|", r"\mid"}))
    if not bracketed:
        args: tuple[Expr, ...] = (operand(context, atom, cursor),)
    elif cursor.take() and not conditional:
        args = arguments(context, fence)
    if conditional or label or atom.primes or is_one_of_many or _is_indexed(context, atom.sub):
        template = Template(context, atom)
        head = template.letters([atom.renamed(WORD, name).with_scripts(atom.sub, label, atom.primes)])
        places = len(template.args)
        inside = template.pieces(fence.parts[0] if bracketed else cursor.since(start))
        text, first = f"{head}[{inside}]", template.args[places:][:1]
        is_array = any(map(is_matrix, first))
        value = template.term(text, unknown_shape(text, name == "E" and is_vector(first[0])) if is_array else ())
    elif name == "Cov" and len(args) == 1:
        value = Call("Var", args)
    elif len(args) != ARITY[name]:
        fail(f"{name} of {len(args)} values is not read", atom.start)
    else:
        value = Call(name, args)
    value = raised(context, value, power, atom)
    return scripted(context, value, fence) if bracketed else value


def _is_indexed(context: Context, measure: Row) -> bool:
    """Whether the measure varies, as in E_t or under a derivative in its parameter."""
    varying = context.table.indices | context.table.variables
    is_law = len(measure) > 1
    return any(a.text in context.scope or (a.text in varying and not is_law) for a in every_atom(measure))


def _reaches_past(context: Context, name: str, fence: Atom, following: Atom) -> bool:
    """E(X - m)^2 is usually the mean of a square, and E[X]^2 the square of a mean."""
    if name != "E" or is_list(fence) or not has(fence.parts[0][1:], known.SIGNS) or context.table.declared is not None:
        return False
    if not fence.sup and not (following.text == fence.text == "(" and not following.spaced):
        return False
    likely = fence.text == "(" and bool(fence.sup)
    return likely != context.instead(f"E {'ends at' if likely else 'reaches past'} ${source([fence.with_scripts()])}$")
