"""Finds the networks of a comparison that are copies of one network.

A network that is in a collection twice, with the same metadata, is one observation, and a test that counts it
twice finds effects that are not there. A comparison holds no links, so copies are recognised by what it does
hold: the same numbers of nodes and links, the same hashes of node ids and of their neighbours, and a distance
of 0. A copy whose nodes were renamed is therefore not found.

Small or nearly complete networks are often equal by chance, as two groups of four animals that all meet are.
Those are separate observations, so they do not count as copies.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ntangle._comparison import Comparison, graphs
from ntangle._inference.algebra import Floats
from ntangle._signature import traits

LEAST_BITS = 32
"""Equal networks are copies only if it takes this many bits to say which links they have, given their numbers
of nodes and links. That is one arrangement in four billion, and is reached from about ten nodes on."""
ZERO_DISTANCE = 1e-7
"""Some metrics take the square root of a difference, which turns rounding of 1e-16 into 1e-8."""


def find_copies(
    comparison: Comparison, rows: NDArray[np.int64], condensed: Floats
) -> NDArray[np.intp] | None:
    """For each of ``rows``, the position of its first copy among them, or None if there are no copies.

    ``rows`` and ``condensed`` are the result of :meth:`Comparison.condensed`.
    """
    from scipy.special import betaln

    if not comparison.has_networks:
        return None
    table = comparison.signatures.table
    nodes, links, hashes = table.nodes[rows], table.edges[rows], table.traits[rows]
    pairs = nodes * (nodes - 1.0) / 2
    bits = -(betaln(pairs - links + 1, links + 1) + np.log(pairs + 1)) / math.log(2)
    if traits.used_weights(table, comparison.definition):
        # Weights that differ hold at least a bit for each link, even in a complete network.
        bits += links * traits.weights_differ(table)[rows]
    # Signatures from files of format 1 have no hashes.
    suspects = np.flatnonzero((bits >= LEAST_BITS) & hashes.any(axis=1))
    keys = np.column_stack([nodes, links, hashes])[suspects]
    _, kinds, counts = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    kinds = kinds.ravel()
    suspects, kinds = suspects[counts[kinds] > 1], kinds[counts[kinds] > 1]
    by_kind = np.split(suspects[np.argsort(kinds, kind="stable")], counts[counts > 1].cumsum()[:-1])

    first_copy = np.arange(len(rows))
    before_row = graphs.row_starts(len(rows)) - first_copy - 1
    for alike in by_kind:
        while len(alike) > 1:
            first, others = alike[0], alike[1:]
            is_copy = condensed[before_row[first] + others] <= ZERO_DISTANCE
            first_copy[others[is_copy]], alike = first, others[~is_copy]
    # If all are copies of one network, every distance is 0 and no test can find anything.
    return first_copy if 1 < len(np.unique(first_copy)) < len(rows) else None
