"""Python's own errors in a script, put in the script's terms."""

import inspect
import re
from difflib import get_close_matches

import symgum
from symgum.authoring.chains import Calc
from symgum.authoring.derivation import Derivation
from symgum.errors import InputError
from symgum.terms import Term

_OURS = "(?:Sym|Num|Const|Add|Mul|Neg|Div|Pow|Call|Apply|Index|Bind|Matrix)"
# Habits from Python, NumPy and SymPy, by the message that each leads to.
_HABITS = {
    rf"for \^: .*'{_OURS}'": "write a power with **",
    rf"for [&|]: .*'{_OURS}'": "put each comparison in brackets, as in (x > 0) & (y > 0)",
    rf"real number, not {_OURS}$|support ufuncs|sympify .*symgum": "take exp, log, sqrt and the like from symgum",
    rf"'{_OURS}' object cannot be interpreted as an integer": "over a symbolic range, write Sum(body, i, 1, n)",
    r"'function' object is not subscriptable": "call it with round brackets, as in E(X)",
    r"'Statement' object does not support the context manager": "the blocks are assuming, lemma, induction and showing",
    rf"'{_OURS}' object has no attribute 'subs'": "write substitute(term, {x: value})",
    r"name 'Fraction' is not defined": "add: from fractions import Fraction",
}
_BAD_CALL = re.compile(r"(?:\w+\.)?(\w+)\(\) ((?:missing|takes|got) .*)")


def explained(error: BaseException, otherwise: str) -> InputError:
    """With a remedy that fits the mistake, or else `otherwise`."""
    message = f"{type(error).__name__}: {str(error).removeprefix(f'{type(error).__name__}: ')}"
    if isinstance(error, TypeError) and (call := _BAD_CALL.match(str(error))):
        if call[1] == "_new_result":
            return InputError(f"TypeError: this step {call[2]}", "a result takes label=, title=, kind= and tag=")
        if usage := _usage(call[1], str(error)):
            return InputError(f"TypeError: {usage.partition('(')[0]}() {call[2]}", f"call it as {usage}")
    habits = (remedy for pattern, remedy in _HABITS.items() if re.search(pattern, str(error)))
    return InputError(message, next(habits, None) or _spelling(error) or otherwise)


def _usage(name: str, message: str) -> str | None:
    """The parameters of one of our functions or methods."""
    methods = (getattr(owner, name) for owner in (Derivation, Calc) if hasattr(owner, name))
    public = [getattr(symgum, name)] if name in symgum.__all__ else []
    for function in (*public, *methods):
        if message.startswith(f"{function.__qualname__}("):
            parameters = (p for p in inspect.signature(function).parameters.values() if p.name != "self")
            bare = [p.replace(annotation=p.empty, default=p.empty if p.default is p.empty else ...) for p in parameters]
            return f"{'Derivation' if name == '__init__' else name}{inspect.Signature(bare)}".replace("Ellipsis", "...")
    return None


def _spelling(error: BaseException) -> str | None:
    if isinstance(error, NameError) and error.name in symgum.__all__:
        return f"add: from symgum import {error.name}"
    if isinstance(error, AttributeError) and type(error.obj).__module__.startswith("symgum."):
        names = [name for name in dir(error.obj) if not name.startswith("_")]
        if not isinstance(error.obj, Term) and (close := get_close_matches(str(error.name), names, cutoff=0.5)):
            return f"perhaps {' or '.join(close)}"
    return None
