"""Symbolic derivations: SymPy derives, an exact checker proves, NumPy cross-checks."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from symgum.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The public names load on first use, so that `import symgum` and `symgum --help` are instant."""
    api = import_module("symgum.api") if not name.startswith("_") or name == "__all__" else None
    if api is None or (name != "__all__" and name not in api.__all__):
        raise AttributeError(f"module 'symgum' has no attribute {name!r}")
    return getattr(api, name)


def __dir__() -> list[str]:
    return list(import_module("symgum.api").__all__)
