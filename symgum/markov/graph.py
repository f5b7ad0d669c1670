"""The communicating classes of a matrix, and the order of its canonical form."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from symgum.proof import chain_structure
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_structure import Structure


@dataclass(frozen=True)
class StateClass:
    """Each step within the class leads from one of its cyclic `subclasses` to the next. No cycle, no `period`."""

    states: tuple[int, ...]
    closed: bool
    period: int | None
    subclasses: tuple[tuple[int, ...], ...]

    @property
    def kind(self) -> str:
        return "transient" if not self.closed or not self.period else "primitive" if self.period == 1 else "periodic"


def structure_of(matrix: Exact) -> Structure:
    size, starts, targets = matrix.size, matrix.starts, matrix.targets
    if matrix.positive:
        return chain_structure.classes(matrix, np.zeros(size, int), np.arange(size).clip(0, 1), np.arange(size))
    graph = _graph(starts, targets)
    # SciPy numbers the components as it finishes them, which is the order that the rule asks for.
    count, label = connected_components(graph, connection="strong")
    if count == 1:
        _, parent = breadth_first_order(graph, 0)
        parent[0], backwards = 0, breadth_first_order(graph.T, 0, return_predecessors=False)
    else:
        roots = np.unique(label, return_index=True)[1]
        inner = label[matrix.sources] == label[targets]
        graph = _graph(np.append(0, np.cumsum(inner))[starts], targets[inner])
        (_, parent), (backwards, _) = _from_all(graph, roots), _from_all(graph.T.tocsr(), roots)
        parent[roots] = roots
    way_back = np.empty(size, np.int64)
    way_back[backwards] = np.arange(size)
    return chain_structure.classes(matrix, label, _depths(parent), way_back)


def _graph(starts: Array, targets: Array) -> csr_array:
    shape = (len(starts) - 1,) * 2
    return csr_array(
        (np.ones(len(targets)), targets.astype(np.int32, copy=False), starts.astype(np.int32, copy=False)), shape=shape
    )


def _from_all(graph: csr_array, roots: Array) -> tuple[Array, Array]:
    """One search from every root, through an added state that leads to them."""
    joined = _graph(np.append(graph.indptr, graph.nnz + len(roots)), np.append(graph.indices, roots))
    order, parent = breadth_first_order(joined, graph.shape[0])
    return order[1:], parent[:-1]


def _depths(parent: Array) -> Array:
    """By pointer doubling. A root is its own parent."""
    parent = parent.astype(np.intp)
    depth: Array = (parent != np.arange(len(parent))).astype(np.int64)
    while (above := depth[parent]).any():
        depth, parent = depth + above, parent[parent]
    return depth


def _grouped(keys: Array, states: Array) -> list[tuple[int, ...]]:
    ordered = states[np.argsort(keys, kind="stable")].tolist()
    return [tuple(ordered[start:end]) for start, end in pairwise([0, *np.cumsum(np.bincount(keys)).tolist()])]


def is_plainly_primitive(matrix: Exact) -> bool:
    """Strongly connected with a loop: the common case, which needs no search for a period."""
    graph = _graph(matrix.starts, matrix.targets)
    return bool(graph.diagonal().any()) and connected_components(graph, connection="strong", return_labels=False) == 1


def classes_of(structure: Structure) -> list[StateClass]:
    """In the order of their first states."""
    found, groups = [], _grouped(structure.label, np.arange(structure.matrix.size))
    for states, closed, period in zip(groups, structure.closed.tolist(), structure.period.tolist(), strict=True):
        subclasses = [states] * period
        if period > 1:
            subclasses = _grouped(structure.depth[members := np.array(states)] % period, members)
        found.append(StateClass(states, closed, period or None, tuple(subclasses)))
    return sorted(found, key=lambda one: one.states[0])


def canonical_order(structure: Structure, classes: list[StateClass]) -> list[int]:
    """Primitive blocks, periodic blocks by subclass, and then the rest, so that it is block lower triangular."""
    rank = {"primitive": 0, "periodic": 1, "transient": 2}
    blocks = sorted(classes, key=lambda c: (rank[c.kind], structure.label[c.states[0]] * (c.kind == "transient")))
    return [state for block in blocks for part in block.subclasses or [block.states] for state in part]
