"""Symbolic derivations: SymPy derives, an exact checker proves, NumPy cross-checks."""

from importlib import import_module
from importlib.util import find_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from symgum.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The public names load on first use, so that `import symgum` and `symgum --help` are instant."""
    # `from symgum import limits` asks here first, and must go on to import the module.
    is_module = find_spec(f"symgum.{name}") is not None
    if is_module or (name != "__all__" and (name.startswith("_") or name not in __dir__())):
        raise AttributeError(f"module 'symgum' has no attribute {name!r}")
    return getattr(import_module("symgum.api"), name)


def __dir__() -> list[str]:
    return list(import_module("symgum.api").__all__)
