"""What a contrast reads from aligned networks: whether their nodes are shared, and each node's strength."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ntangle._inference import algebra
from ntangle._inference.algebra import Floats
from ntangle._network import Alignment
from ntangle._network.shared_nodes import ids_name_shared_nodes

FULL_SHARE = 0.95
"""Correlations fill at least this share of the cells, and counts of contacts or fibres seldom do."""


def overlap(aligned: Alignment) -> float:
    """The chance that a node of one network is a node of another."""
    holders, others = aligned.holders, aligned.weights.shape[0] - 1
    return float(holders @ (holders - 1) / max(others * holders.sum(), 1))


def are_nodes_shared(aligned: Alignment) -> bool:
    """Whether an id means the same node in every network."""
    ids = aligned.ids
    return bool(len(aligned.pairs)) and ids_name_shared_nodes(
        overlap=overlap(aligned),
        may_be_positions=all(node.isdecimal() for node in ids) and int(ids[-1]) <= len(ids),
        weighted=aligned.weighted,
        agreement=lambda: _link_agreement(aligned),
    )


def _link_agreement(aligned: Alignment) -> tuple[float, float]:
    """The chance that a link of one network is a link of another: as observed, and by chance."""
    networks = aligned.weights.shape[0]
    linking = np.asarray((aligned.weights != 0).sum(axis=0), float)
    observed = linking @ (linking - 1) / ((networks - 1) * linking.sum())
    mean_nodes = aligned.holders.sum() / networks
    expected = (
        linking.sum() / networks / (mean_nodes * (len(aligned.ids) - 1) / (1 if aligned.directed else 2))
    )
    return observed, expected


def empty_cells(aligned: Alignment) -> NDArray[np.intp]:
    """Each network's number of empty cells, if the table is so full that they may be missing values."""
    if not (aligned.weighted and isinstance(aligned.weights, np.ndarray)):
        return np.zeros(0, np.intp)
    empty = np.array([len(row) - np.count_nonzero(row) for row in aligned.weights])
    return empty if empty.sum() <= (1 - FULL_SHARE) * aligned.weights.size else empty[:0]


def strengths(aligned: Alignment) -> Floats:
    """Each node's sum of weights. With direction, all the outgoing sums come before all the incoming ones."""
    nodes, count, weights = len(aligned.ids), len(aligned.pairs), aligned.weights
    ends = (aligned.pairs + np.array([0, nodes * aligned.directed])).ravel()
    shape = (count, nodes * (1 + aligned.directed))
    incidence = sparse.csr_array((np.ones(2 * count), (np.arange(count).repeat(2), ends)), shape)
    if not isinstance(weights, np.ndarray):
        return np.asarray((weights @ incidence).toarray())
    return np.concatenate([weights[rows] @ incidence for rows in algebra.stripes(*weights.shape)])
