"""Rows, closest pairs and graphs from a condensed distance matrix.

A condensed matrix lists the distances above the diagonal row by row, as in SciPy. A pair of items is known by
its position in that list.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import rustworkx as rx

Positions = NDArray[np.int64]

CELLS_AT_ONCE = 1 << 18
"""Passes over a matrix take this many distances at a time, which keeps their temporary arrays small."""


def row_blocks(count: int) -> Iterator[slice]:
    """The rows of a square matrix of ``count`` items, a few at a time."""
    step = max(CELLS_AT_ONCE // max(count, 1), 1)
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def row_starts(count: int) -> Positions:
    """The position of the pair ``(i, i + 1)`` for each ``i``."""
    rows = np.arange(count)
    return rows * (2 * count - rows - 1) // 2


def _row_offsets(count: int) -> Positions:
    """The pair ``(i, j)`` with ``i < j`` has the position ``offsets[i] + j``."""
    return row_starts(count) - np.arange(count) - 1


def ends(pairs: Positions, count: int) -> tuple[Positions, Positions]:
    """The smaller and the larger item of each pair."""
    starts = row_starts(count)
    first = np.searchsorted(starts, pairs, side="right") - 1
    return first, pairs - starts[first] + first + 1


def block(
    condensed: NDArray[np.float64], count: int, rows: Positions, columns: Positions
) -> NDArray[np.float64]:
    """Some rows and columns of the square matrix."""
    low, high = np.minimum.outer(rows, columns), np.maximum.outer(rows, columns)
    return np.where(low == high, 0.0, condensed[_row_offsets(count)[low] + high])


def square(condensed: NDArray[np.float64], places: Positions) -> NDArray[np.float64]:
    """The square matrix in which item ``i`` has the row and the column ``places[i]``, made without a copy."""
    count = len(places)
    matrix = np.zeros((count, count))
    for item, start in enumerate(row_starts(count).tolist()):
        matrix[places[item]][places[item + 1 :]] = condensed[start : start + count - item - 1]
    # Each pair now stands on one side of the diagonal, and has a zero on the other.
    for rows in row_blocks(count):
        upper, lower = matrix[rows, rows.start :], matrix[rows.start :, rows].T
        upper[:] = lower[:] = upper + lower
    return matrix


def smallest(condensed: NDArray[np.float64], count: int) -> Positions:
    """The ``count`` closest pairs, in order. Of equally close pairs, the earlier comes first."""
    best = np.empty(0, np.int64)
    # Each step sorts the best so far again, so a step is never shorter than they are.
    step = max(CELLS_AT_ONCE, count)
    for start in range(0, len(condensed), step):
        some = condensed[start : start + step]
        if start:
            candidates = some < condensed[best[-1]]
        else:
            candidates = some <= np.partition(some, min(count, len(some)) - 1)[:count].max()
        best = np.concatenate([best, start + np.flatnonzero(candidates)])
        best = best[np.argsort(condensed[best], kind="stable")[:count]]
    return best


def spanning_pairs(condensed: NDArray[np.float64], count: int) -> Positions:
    """The pairs of a minimum spanning tree, by Prim's algorithm in quadratic time.

    SciPy's would take a distance of zero for a missing link. Ties go to the earlier item.
    """
    before_row = _row_offsets(count)
    outside = np.arange(1, count)
    best_pair = outside - 1
    best = condensed[best_pair]
    chosen = np.empty(len(outside), np.int64)
    for step in range(len(chosen)):
        at = int(best.argmin())
        newest, chosen[step] = outside[at], best_pair[at]
        for array in (outside, best_pair, best):
            array[at:-1] = array[at + 1 :]
        outside, best_pair, best = outside[:-1], best_pair[:-1], best[:-1]
        pair = np.concatenate([before_row[outside[:at]] + newest, before_row[newest] + outside[at:]])
        distance = condensed[pair]
        closer = np.flatnonzero(distance < best)
        best[closer], best_pair[closer] = distance[closer], pair[closer]
    return chosen


def build(
    names: Sequence[str], first: Positions, second: Positions, distances: NDArray[np.float64]
) -> rx.PyGraph[str, float]:
    """A graph with a node for each name, and an edge from each of ``first`` to its own of ``second``."""
    import rustworkx as rx

    graph: rx.PyGraph[str, float] = rx.PyGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from(list(zip(first.tolist(), second.tolist(), distances.tolist(), strict=True)))
    return graph
