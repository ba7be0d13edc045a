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
from ntangle._network.shared_nodes import ids_name_shared_nodes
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
_STANDARD_ERRORS = 2
"""The agreement of links is estimated from a few nodes, so it is lowered by this many standard errors."""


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
    if not (weighted := weights_differ(table)).any():
        return
    full = weighted & (table.nodes >= _FEWEST_NODES) & (_densities(table) >= NEARLY_COMPLETE)
    if (count := int(full.sum())) > len(table) / 2:
        share = f"at least {NEARLY_COMPLETE:.0%}"
        subject = (
            f"the network is weighted and links {share} of its"
            if len(table) == 1
            else f"{count:,} of the {len(table):,} networks are weighted and link {share} of their"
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
    """Whether an id seems to mean the same node in every network, to judge by the sketches of their ids.

    Each bin of a sketch holds the least hash of some ids. Two networks agree on a bin with a chance that is
    the Jaccard similarity of their ids. The sketches cannot tell other numbers from positions.
    """
    ids, linked = table.traits[:, _IDS], table.edges > 0
    overlap = _dice(_jaccard(ids, np.ones_like(ids), table.nodes)[0])

    def agreement() -> tuple[float, float]:
        # Where two networks keep the same node in a bin, the least hash of its neighbours is compared.
        similarity, trials = _jaccard(table.traits[:, _NEIGHBOURS], ids, table.edges)
        error = np.sqrt(similarity * (1 - similarity) / max(trials, 1))
        density = 2 * table.edges.sum() / (table.nodes.sum() * (table.nodes.max() - 1.0))
        return overlap * _dice(max(similarity - _STANDARD_ERRORS * error, 0)), density

    return bool(linked.any()) and ids_name_shared_nodes(
        overlap=overlap,
        may_be_positions=not table.traits[:, _HAS_NAMES].any(),
        weighted=bool(table.traits[linked, _HAS_WEIGHTS].all()),
        agreement=agreement,
    )


def _jaccard(
    hashes: NDArray[np.uint32], groups: NDArray[np.uint32], sizes: NDArray[np.int64]
) -> tuple[float, int]:
    """The share of pairs of networks that agree on a bin, and the number of independent trials behind it.

    ``hashes`` and ``groups`` have a row for each network and a column for each bin. Only pairs in the same
    group count, each by the sum of its ``sizes``, and group 0 is no group. A hash of 0 is an empty bin, and
    two empty bins are no trial.
    """

    def equal_pairs(values: NDArray[np.uint64], among: NDArray[np.bool_]) -> float:
        _, classes, counts = np.unique(values[among], return_inverse=True, return_counts=True)
        return float(sizes[among] @ (counts[classes] - 1.0))

    agreeing, tried, trials = 0.0, 0.0, 0
    for values, group in zip(hashes.T, groups.T.astype(np.uint64), strict=True):
        grouped, empty = group > 0, values == 0
        agreeing += equal_pairs(group << 32 | values, grouped & ~empty)
        tried += equal_pairs(group, grouped) - equal_pairs(group, grouped & empty)
        trials += int(grouped.sum()) - len(np.unique(group[grouped]))
    return agreeing / max(tried, 1), trials


def _dice(jaccard: float) -> float:
    """The chance that a member of one set is in the other, for sets with this Jaccard similarity."""
    return 2 * jaccard / (1 + jaccard)
