"""One question to z3, through its C interface.

z3's Python objects free themselves. One that a timeout interrupts as it is made frees what it never held, and one in a
traceback may be freed by another thread; either corrupts the heap. Here an interruption can only leak.
"""

from collections.abc import Mapping
from contextlib import ExitStack
from fractions import Fraction
from functools import cache, partial, reduce
from threading import get_ident
from typing import Any, NamedTuple

from symgum.algebra.ring import normal
from symgum.terms import Bind, Expr, Sym, expr, sum_of

Settings = Mapping[str, int]
Answer = tuple[bool | None, dict[str, Expr]]
# z3's own `qfnra-nlsat` also runs `factor`, which uses freed memory if the budget ends inside it.
_PREPARATION = ("simplify", "propagate-values", "solve-eqs", "elim-uncnstr", "purify-arith", "simplify")
_STEPS = {"nlsat": (*_PREPARATION, "tseitin-cnf-core", "nlsat"), "smt": ("smt",)}


def check(text: str, tactic: str, tuning: Settings, limits: Settings, values: bool) -> Answer:
    """Whether the assertions can hold, None if z3 gives up; and, if asked for, the numbers in its model."""
    # Which model z3 finds depends on what its context has seen, so a question for values gets a new one.
    with ExitStack() as cleanup:
        z3 = _Session(_new_context() if values else _context(get_ident()), cleanup)
        if values:
            cleanup.callback(z3.call, "del_context")
        steps = (z3.tactic(name) for name in _STEPS[tactic])
        made = reduce(partial(z3.held, "tactic", "tactic_and_then"), steps)
        if tuning:
            made = z3.held("tactic", "tactic_using_params", made, z3.params(tuning))
        solver = z3.held("solver", "mk_solver_from_tactic", made)
        z3.call("solver_set_params", solver, z3.params({**limits, "ctrl_c": False}))  # or z3 would swallow Ctrl-C
        z3.call("solver_from_string", solver, text)
        holds = {1: True, -1: False}.get(z3.call("solver_check", solver))
        return holds, z3.numbers(z3.held("model", "solver_get_model", solver)) if holds and values else {}


def _new_context() -> tuple[Any, Any]:
    """With its handler of errors, which must live as long."""
    import z3

    context = z3.Z3_mk_context_rc(z3.Config(None))
    return context, z3.Z3_set_error_handler(context, z3.z3_error_handler)


@cache
def _context(thread: int) -> tuple[Any, Any]:
    """Threads cannot share one."""
    return _new_context()


class _Session(NamedTuple):
    context: tuple[Any, Any]
    cleanup: ExitStack

    def call(self, function: str, *args: Any) -> Any:
        import z3

        return getattr(z3, f"Z3_{function}")(self.context[0], *args)

    def held(self, kind: str, function: str, *args: Any) -> Any:
        self.call(f"{kind}_inc_ref", made := self.call(function, *args))
        self.cleanup.callback(self.call, f"{kind}_dec_ref", made)
        return made

    def tactic(self, name: str) -> Any:
        settings = self.params({"elim_and": True, "blast_distinct": True} if name == "simplify" else {})
        return self.held("tactic", "tactic_using_params", self.held("tactic", "mk_tactic", name), settings)

    def params(self, settings: Settings) -> Any:
        params = self.held("params", "mk_params")
        for name, value in settings.items():
            setter = "params_set_bool" if isinstance(value, bool) else "params_set_uint"
            self.call(setter, params, self.call("mk_string_symbol", name), value)
        return params

    def numbers(self, model: Any) -> dict[str, Expr]:
        """The model must have no truth values."""
        found = {}
        for n in range(self.call("model_get_num_consts", model)):
            constant = self.call("model_get_const_decl", model, n)
            name = self.call("get_symbol_string", self.call("get_decl_name", constant))
            found[name] = self._number(self.call("model_get_const_interp", model, constant))
        return found

    def _number(self, value: Any) -> Expr:
        if not self.call("is_algebraic_number", value):
            return expr(Fraction(self.call("get_numeral_string", value)))
        x, vector = Sym("x"), self.held("ast_vector", "algebraic_get_poly", value)
        powers = range(self.call("ast_vector_size", vector))
        polynomial = sum_of(self._number(self.call("ast_vector_get", vector, n)) * x**n for n in powers)
        return Bind("root", x, normal(polynomial), (expr(self.call("algebraic_get_i", value)),))
