"""Networks matched by node id, as one table with a row for each network and a column for each pair of nodes.

Rust aligns one batch of networks at a time, and the batches are then merged here, so the networks are never
all in memory beside the table. Time and memory grow with the number of links.
"""

from __future__ import annotations

import mmap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._network.network import Network
from ntangle._network.source import grouped_by_size

if TYPE_CHECKING:
    import pandas as pd

MOST_DOUBLE_CELLS = 1 << 24
"""A table with more filled cells is kept in single precision, which halves its memory."""
DENSE_SHARE = 0.3
"""A table with more than this share of its cells filled is kept dense. It is then quicker to read, and not
much larger than a sparse one, which also stores an index for each cell."""


@dataclass(frozen=True, eq=False)
class Alignment:
    """The nodes and links of several networks, in one numbering."""

    ids: list[str]
    """The ids that any of the networks has, in order."""
    holders: NDArray[np.intp]
    """For each node, how many of the networks have it."""
    node_attributes: pd.DataFrame
    """A row for each node, from the first network that has the node and has attributes."""
    pairs: NDArray[np.uint32]
    """A sorted row for each pair that any network links, with the positions of its two ends in ``ids``."""
    weights: Any
    """A NumPy array or a SciPy sparse array, with a row for each network and a column for each pair. It is
    zero where a network lacks the link."""
    weighted: bool
    """False if every link has been given a weight of 1."""
    directed: bool


class _Block(NamedTuple):
    """The rows of one batch."""

    pairs: NDArray[np.intp]
    """The ends of each column, with the nodes numbered in the order in which they were first seen."""
    weights: Any


def align(
    networks: Mapping[str, Network],
    *,
    weighted: bool | None,
    directed: bool,
    id_key: Callable[[str], Any] = str,
    threads: int | None = None,
) -> Alignment:
    """Matches the nodes of the networks by id. A node that a network lacks is isolated there.

    If ``weighted``, links have their weights, with their signs, and a missing weight is refused. Otherwise,
    and in a network without weights, each link weighs 1. None uses the weights if every network with links
    has them. If ``directed``, a pair is a source and a target, and otherwise its smaller end comes first.
    The ids are sorted by ``id_key``.
    """
    import pandas as pd
    from scipy.sparse import csr_array

    number_of: dict[str, int] = {}
    blocks: list[_Block] = []
    members: list[NDArray[np.intp]] = []
    attributes: list[pd.DataFrame] = []
    uses_weights, filled = weighted is None or bool(weighted), 0
    for items, _ in grouped_by_size((item, item[1].num_edges) for item in networks.items()):
        batch = dict(items)
        if weighted is None:
            uses_weights &= all(network.weighted or not network.num_edges for network in batch.values())
        graphs = [network.core for network in batch.values()]
        ids, nodes, pairs, cells = _core.aligned.pair_table(
            list(batch), graphs, uses_weights, directed, threads
        )
        known = len(number_of)
        numbers = np.array([number_of.setdefault(node, len(number_of)) for node in ids], np.intp)
        members += [numbers[own] for own in nodes]
        is_new = numbers >= known
        for network, own in zip(batch.values(), nodes, strict=True):
            if network.node_columns and is_new[own].any():
                attributes.append(network.node_attributes[is_new[own]])
                is_new[own] = False

        weights: Any = csr_array(cells, shape=(len(batch), len(pairs)))
        filled += weights.nnz
        weights = weights.astype(_precision(filled), copy=False)
        ends = numbers[pairs]
        if blocks and np.array_equal(blocks[-1].pairs, ends):
            # Full matrices all link the same pairs, which then need to be held and placed only once.
            ends = blocks[-1].pairs
        blocks.append(_Block(ends, _dense(weights) if _is_dense(weights.nnz, weights.shape) else weights))

    ids = sorted(number_of, key=id_key)
    position = np.argsort(np.array([number_of[node] for node in ids], np.intp))
    pairs, columns = _united_pairs(blocks, position, directed)
    table = _joined(blocks, columns, (len(members), len(pairs)), filled)
    if weighted is None and not uses_weights:
        # Earlier batches may have been given their weights before a network without any was met.
        table = (table != 0).astype(np.float32)
    holders = np.bincount(position[np.concatenate(members)], minlength=len(ids))
    described = (pd.concat(attributes) if attributes else pd.DataFrame()).reindex(pd.Index(ids, name="node"))
    return Alignment(ids, holders, described, pairs, table, uses_weights, directed)


def _precision(filled: int) -> type[np.floating[Any]]:
    return np.float64 if filled <= MOST_DOUBLE_CELLS else np.float32


def _is_dense(filled: int, shape: tuple[int, int]) -> bool:
    return filled > DENSE_SHARE * shape[0] * shape[1]


def _dense(weights: Any) -> NDArray[Any]:
    """The block as an array in memory of its own, which goes back to the system as soon as it is freed.

    The usual allocator would keep the freed blocks, and the whole table would then take twice its size.
    """
    memory = mmap.mmap(-1, weights.shape[0] * weights.shape[1] * weights.dtype.itemsize)
    return np.asarray(weights.toarray(out=np.frombuffer(memory, weights.dtype).reshape(weights.shape)))


def _united_pairs(
    blocks: list[_Block], position: NDArray[np.intp], directed: bool
) -> tuple[NDArray[np.uint32], list[NDArray[np.intp]]]:
    """The sorted pairs of all the blocks, and for each block the column that each of its pairs has there."""
    keys = {}
    for identity, pairs in {id(block.pairs): block.pairs for block in blocks}.items():
        first, second = position[pairs].T
        if not directed:
            first, second = np.minimum(first, second), np.maximum(first, second)
        keys[identity] = first * len(position) + second
    # Each block's keys come in long sorted runs, which a stable sort merges in nearly linear time.
    united = np.sort(np.concatenate(list(keys.values())), kind="stable")
    united = united[np.diff(united, prepend=-1) > 0]
    columns = {identity: np.searchsorted(united, own) for identity, own in keys.items()}
    ends = np.column_stack(np.divmod(united, max(len(position), 1))).astype(np.uint32)
    return ends, [columns[id(block.pairs)] for block in blocks]


def _joined(
    blocks: list[_Block], columns: list[NDArray[np.intp]], shape: tuple[int, int], filled: int
) -> Any:
    """The whole table. It empties ``blocks``, so that each is freed as soon as it has been copied."""
    from scipy import sparse

    precision = _precision(filled)
    if not _is_dense(filled, shape):
        parts = []
        while blocks:
            part = sparse.csr_array(blocks.pop().weights, dtype=precision)
            cells = part.data, columns.pop()[part.indices], part.indptr
            parts.append(sparse.csr_array(cells, (part.shape[0], shape[1])))
        return sparse.vstack(parts[::-1]).tocsc()
    table, stop = np.zeros(shape, precision), shape[0]
    while blocks:
        weights, own = blocks.pop().weights, columns.pop()
        rows, stop = slice(stop - weights.shape[0], stop), stop - weights.shape[0]
        is_in_place = len(own) == shape[1] and (np.diff(own) == 1).all()
        dense = weights if isinstance(weights, np.ndarray) else weights.toarray()
        table[rows, slice(None) if is_in_place else own] = dense
    return table
