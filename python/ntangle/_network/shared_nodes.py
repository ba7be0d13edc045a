"""The rule for whether an id means the same node in every network of a collection.

A contrast applies it to exact counts over the aligned networks. A comparison no longer has the networks, so
it applies it to estimates from the sketches of ids that signatures keep.
"""

from __future__ import annotations

from collections.abc import Callable

SHARED_OVERLAP = 0.5
"""Networks with less overlap than this are never taken to be on the same nodes."""
MATRIX_OVERLAP = 0.95
"""Weighted networks with more overlap than this are taken as matrices over one list of nodes."""
LEAST_KAPPA = 0.25
"""Cohen's kappa between the links of two networks, above which their node numbers cannot be mere positions.
It is a judgement: generators that put hubs or blocks first give some agreement, which must not count."""


def ids_name_shared_nodes(
    *, overlap: float, may_be_positions: bool, weighted: bool, agreement: Callable[[], tuple[float, float]]
) -> bool:
    """Whether an id means the same node in every network.

    Generators and many files number each graph's nodes from 0 or 1. Such numbers count as shared only in
    weighted matrices of one size, or where the networks agree on their links far beyond chance.

    Parameters
    ----------
    overlap
        The chance that an id of one network is an id of another.
    may_be_positions
        Whether the ids could be mere positions.
    weighted
        Whether all the networks have weights.
    agreement
        Gives the chance that a link of one network is a link of another: as observed, and as it would be if
        links fell at random. It is called only if the rest does not settle the question.
    """
    if overlap < SHARED_OVERLAP:
        return False
    if not may_be_positions or (weighted and overlap > MATRIX_OVERLAP):
        return True
    observed, expected = agreement()
    return bool(observed - expected >= LEAST_KAPPA * (1 - expected))
