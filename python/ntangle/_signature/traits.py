"""What networks carry besides their links: weights, direction, and nodes in common.

A signature keeps a few numbers on these, so that a result can say what its distance did not use, even after
the networks are gone. Signatures from files of format 1 have zeros, and so nothing is said of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._metrics import METRICS, Metric
from ntangle._network import Network
from ntangle._words import listed

if TYPE_CHECKING:
    from ntangle._signature.table import SignatureTable

_HAS_WEIGHTS, _WEIGHTS_DIFFER, _HAS_DIRECTION, _HAS_NAMES = range(4)
_IDS = slice(4, 4 + _core.metrics.ID_BINS)
_NEIGHBOURS = slice(_IDS.stop, _IDS.stop + _core.metrics.ID_BINS)
_UNREAD_NUMBERS = _NEIGHBOURS.stop
WIDTH = _UNREAD_NUMBERS + 1
"""The numbers for each network: Rust's ``Traits``, then whether a column could have been its weights."""

NEARLY_COMPLETE = 0.9
"""A weighted network that links this share of its pairs has its structure in its weights."""
_FEWEST_NODES = 5
"""Smaller networks are often complete by chance."""
_SHARED_NAMES, _SHARED_NUMBERS = 0.5, 0.8
"""The overlap from which ids count as shared. Unrelated networks of like size share most of their numbers."""
_BEYOND_CHANCE = 4
"""Standard deviations by which numbered nodes must keep their neighbours, to count as the same nodes."""


def traits_of(networks: Sequence[Network], threads: int | None) -> NDArray[np.uint32]:
    """A row of numbers for each network."""
    measured = _core.metrics.traits([network.core for network in networks], threads).reshape(-1, WIDTH - 1)
    unread = [not network.weighted and bool(network.weight_candidates) for network in networks]
    return np.column_stack([measured, np.array(unread, np.uint32)])


def lacks_weights(table: SignatureTable) -> bool:
    """Whether there are links, and none has a weight."""
    return bool(table.edges.any() and not table.traits[:, _HAS_WEIGHTS].any())


def weights_differ(table: SignatureTable) -> NDArray[np.bool_]:
    """Whether each network has weights that are not all equal."""
    return np.asarray(table.traits[:, _WEIGHTS_DIFFER] > 0)


def used_weights(table: SignatureTable, metric: Metric) -> bool:
    """Whether the metric reads weights under the table's options, and there are any."""
    return metric.uses_weights(table.options.weighted) and not lacks_weights(table)


def check_links_say_something(table: SignatureTable) -> None:
    """Refuses to compare by links alone when most networks are weighted and nearly complete."""
    full = weights_differ(table) & (table.nodes >= _FEWEST_NODES) & (_densities(table) >= NEARLY_COMPLETE)
    if (count := int(full.sum())) > len(table) / 2:
        subject = (
            "the network is weighted and links at least 90% of its"
            if len(table) == 1
            else f"{count:,} of the {len(table):,} networks are weighted and link at least 90% of their"
        )
        raise InputError(
            f"{subject} pairs, so links alone would tell almost nothing. Use the weights with weighted=True "
            "(--weighted), keep the strongest links with density= when reading (--density), or ask for links "
            "alone with weighted=False (--no-weighted)"
        )


def unused(table: SignatureTable, metric: Metric) -> dict[str, str]:
    """A sentence for each of ``weights``, ``direction`` and ``shared nodes`` that the metric passed over."""
    options, sentences = table.options, {}

    def having(column: int) -> str:
        count = int(np.count_nonzero(table.traits[:, column]))
        if count == len(table):
            return "The networks have"
        return f"{count:,} of the {len(table):,} networks {'has' if count == 1 else 'have'}"

    if table.traits[:, _WEIGHTS_DIFFER].any() and not metric.uses_weights(options.weighted):
        sentences["weights"] = (
            f"{having(_WEIGHTS_DIFFER)} weights, which this distance did not use; weighted=True (--weighted) "
            f"would{' under another metric' * (metric.weights == 'none')}."
        )
    elif table.traits[:, _UNREAD_NUMBERS].any() and metric.weights != "none":
        also = (
            "" if metric.uses_weights(options.weighted) else ", and weighted=True (--weighted) would use them"
        )
        sentences["weights"] = (
            f"{having(_UNREAD_NUMBERS)} a column of numbers that was not read. If those are weights, name it "
            f"with weight= (--weight) when reading{also}."
        )
    if table.traits[:, _HAS_DIRECTION].any() and not options.directed:
        sentences["direction"] = (
            f"{having(_HAS_DIRECTION)} directed links, and this distance did not use their direction; "
            f"directed=True (--directed) would{' under another metric, such as ks' * (not metric.directed)}."
        )
    if not metric.shared_nodes and _share_nodes(table):
        matching = [name for name, other in METRICS.items() if other.shared_nodes]
        sentences["shared nodes"] = (
            "The networks have shared nodes, to judge by their ids, and this distance did not use which node "
            f"is which; the metrics {listed(matching)} would (such as --metric jaccard)."
        )
    return sentences


def _densities(table: SignatureTable) -> NDArray[np.float64]:
    return np.asarray(2 * table.edges / np.maximum(table.nodes * (table.nodes - 1.0), 1))


def _share_nodes(table: SignatureTable) -> bool:
    """Whether an id seems to mean the same node in each network and the next.

    Shared names are evidence enough. Numbers may be mere positions, so they must also keep their neighbours
    more often than chance allows, unless the networks are too full for that to show.
    """
    ids, neighbours = table.traits[:, _IDS], table.traits[:, _NEIGHBOURS]
    filled = (ids[1:] > 0) | (ids[:-1] > 0)
    same = filled & (ids[1:] == ids[:-1])
    overlap = same.sum() / max(filled.sum(), 1)
    if table.traits[:, _HAS_NAMES].sum() > len(table) / 2:
        return bool(overlap >= _SHARED_NAMES)
    if overlap < _SHARED_NUMBERS:
        return False
    density = _densities(table)
    if np.median(density) > 0.5 and table.traits[:, _WEIGHTS_DIFFER].all():
        return True
    both = density[1:] * density[:-1]
    chance = (both / np.maximum(density[1:] + density[:-1] - both, 1e-300))[:, None]
    tried = same & (neighbours[1:] > 0) & (neighbours[:-1] > 0)
    kept, expected = (tried & (neighbours[1:] == neighbours[:-1])).sum(), (tried * chance).sum()
    return bool(kept > expected + max(_BEYOND_CHANCE * np.sqrt(expected), tried.sum() / 4))
