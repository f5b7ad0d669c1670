"""The subterms of a term, each once. The entries of matrices share so much that a full walk can take seconds."""

from functools import lru_cache

from symgum.terms import Term


@lru_cache(maxsize=1024)
def subterms(term: Term) -> tuple[Term, ...]:
    """Parents first and left to right."""
    seen: dict[Term, None] = {}
    stack = [term]
    while stack:
        if (node := stack.pop()) not in seen:
            seen[node] = None
            stack.extend(reversed(node.children()))
    return tuple(seen)
