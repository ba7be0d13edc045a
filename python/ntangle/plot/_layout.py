"""Positions in the plane, for distances and for graphs. The same input always gives the same picture."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse import csgraph

from ntangle._blas import one_blas_thread
from ntangle._comparison.graphs import Positions
from ntangle._comparison.scaling import principal_coordinates
from ntangle.plot._marks import Points

MOST_LANDMARKS = 1500
"""Past this many items, positions come from the distances to this many, so the cost grows linearly."""

START_LANDMARKS = 100
"""A graph's first layout comes from the path lengths to this many nodes, which is plenty for two axes."""

MOST_PAIR_STEPS, FEWEST_STEPS, MOST_STEPS = 1e7, 25, 200
"""A layout stops after this many updates of a pair of nodes, so that a large one takes fewer steps."""

FOLDING = 0.78
"""The target distance of two nodes is their path length to this power, which folds a long chain."""

SETTLED = 0.003
"""A layout is finished once no node moves by this share of a link."""

CACHED_NUMBERS = 2**16
"""Rows of forces are worked out this many numbers at a time, so that they stay in the processor's cache."""


def spread(count: int, most: int) -> Positions:
    """At most ``most`` evenly spaced positions below ``count``."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def graph_layout(count: int, edges: Positions) -> Points:
    """Each component is laid out so that edges are about 1 long, and then they are put in rows by size."""
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    _, component = csgraph.connected_components(graph, directed=False)
    members = np.split(np.argsort(component, kind="stable"), np.cumsum(np.bincount(component))[:-1])
    members.sort(key=len, reverse=True)
    graph = graph + graph.T
    with one_blas_thread():
        shapes = [
            _component(graph[nodes][:, nodes]) if len(nodes) > 1 else np.zeros((1, 2)) for nodes in members
        ]
    gap = max(0.7, 0.03 * np.ptp(shapes[0]))
    boxes = np.array([np.ptp(shape, axis=0) + gap for shape in shapes])
    row_width = max(boxes[:, 0].max(), math.sqrt(1.5 * boxes.prod(axis=1).sum()))
    points, x, y, row_height = np.empty((count, 2)), 0.0, 0.0, 0.0
    for at in np.argsort(-boxes[:, 1], kind="stable"):
        width, height = boxes[at]
        if x + width > row_width:
            x, y, row_height = 0.0, y - row_height, 0.0
        row_height = max(row_height, height)
        points[members[at]] = shapes[at] - shapes[at].min(axis=0) + (x, y - (row_height + height) / 2)
        x += width
    return points


def _component(graph: sparse.csr_array) -> Points:
    """Stress majorisation of path lengths, from classical scaling."""
    count = graph.shape[0]
    landmarks = spread(count, START_LANDMARKS)
    if count <= MOST_LANDMARKS:
        hops = _all_hops(graph)
        from_landmarks = hops[landmarks].astype(np.float64)
    else:
        from_landmarks = csgraph.shortest_path(graph, "D", unweighted=True, indices=landmarks)
    points = principal_coordinates(from_landmarks**FOLDING, landmarks)[0]
    points += np.random.default_rng(0).normal(0, 0.3, points.shape)  # Separates twin nodes.
    if count <= MOST_LANDMARKS:
        points = _majorised(points, hops)
    points -= points.mean(axis=0)
    lying: Points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    # A clique needs room for its nodes, though all are one step apart.
    return lying * max(1, 0.6 * math.sqrt(count / max(np.ptp(lying, axis=0).prod(), 1)))


def _all_hops(graph: sparse.csr_array) -> NDArray[np.uint16]:
    """The path lengths of a connected, symmetric graph, by breadth-first search from all its nodes at once.

    Each node holds a bit for each source, so a level costs ``edges * nodes / 64`` (Then et al. 2014).
    Bit ``b`` of all the lengths is kept in ``planes[b]``, which spares unpacking the bits at every level.
    """
    count = graph.shape[0]
    own = np.packbits(np.eye(count, 64 * math.ceil(count / 64), dtype=bool), axis=1).view(np.uint64)
    front, unseen = own.T.copy(), ~own.T
    planes = np.zeros((count.bit_length(), *front.shape), np.uint64)
    words = max(1, CACHED_NUMBERS // graph.nnz)
    level = 0
    while front.any():
        level += 1
        for start in range(0, len(front), words):
            some = front[start : start + words]
            some[:] = np.bitwise_or.reduceat(some.take(graph.indices, axis=1), graph.indptr[:-1], axis=1)
        front &= unseen
        unseen ^= front
        for bit in range(level.bit_length()):
            if level >> bit & 1:
                planes[bit] |= front
    hops = np.zeros((count, count), np.uint16)
    for bit, plane in enumerate(planes[: level.bit_length()]):
        hops |= np.unpackbits(plane.T.copy().view(np.uint8), axis=1, count=count).astype(np.uint16) << bit
    return hops


def _majorised(points: Points, hops: NDArray[np.uint16]) -> Points:
    """Lowers the stress, weighted by ``hops ** -2`` (Gansner, Koren and North 2004)."""
    count = len(points)
    lengths = np.array([np.inf, *range(1, hops.max() + 1)])
    weights, pulls = ((lengths**power).astype(np.float32).take(hops) for power in (-2, FOLDING - 2))
    # The constant fixes the centre, which the Laplacian leaves free.
    laplacian = 1 / count - weights
    np.fill_diagonal(laplacian, weights.sum(axis=1, dtype=float) + 1 / count)
    factor = linalg.cholesky(laplacian.T, overwrite_a=True, check_finite=False)
    rows, sums = max(1, CACHED_NUMBERS // count), np.empty((count, 3), np.float32)
    x, y, _ = places = np.ones((3, count), np.float32)
    places[:2] = points.T
    for _ in range(int(np.clip(MOST_PAIR_STEPS / count**2, FEWEST_STEPS, min(30 + 3 * count, MOST_STEPS)))):
        for start in range(0, count, rows):
            some = slice(start, start + rows)
            forces = np.square(x[some, None] - x)
            forces += np.square(y[some, None] - y)
            forces += 1e-6
            np.divide(pulls[some], np.sqrt(forces, out=forces), out=forces)
            sums[some] = forces @ places.T
        moved = linalg.lapack.spotrs(factor, sums[:, 2:] * places[:2].T - sums[:, :2])[0].T
        step, places[:2] = np.abs(moved - places[:2]).max(), moved
        if step < SETTLED:
            break
    return places[:2].T.astype(np.float64)
