"""The metrics that match nodes by id, and so compare two networks link by link."""

from __future__ import annotations

import math
from collections import Counter

from ntangle import _core
from ntangle._checks import warn
from ntangle._core.metrics import Descriptors
from ntangle._errors import InputError
from ntangle._metrics.metric import Metric
from ntangle._network import Network

_SECONDS_PER_PRODUCT = 1e-10
"""One multiplication and addition within a dense matrix product, on one core."""

_MOST_UNMATCHED = 0.1
"""The share of a collection that may have no ids in common with the rest.

A log has a few such networks, in its quiet windows, and must be accepted. Among published food webs, which
share only some common names, a fifth are such, and they must be refused."""

_SMALL_NETWORK = 200
"""Up to this many nodes, DeltaCon keeps at most 160 kB of a network, so its components are not sought."""

_BY_ID = "Nodes were matched by id, and a node that one network lacks was taken as isolated there."


def _check_overlap(descriptors: Descriptors) -> None:
    """Refuses a collection unless nearly all its networks are joined by shared ids, and warns of the rest."""
    groups = Counter(_core.aligned.overlapping_groups(descriptors))
    total = groups.total() - groups.pop(None, 0)
    joined = max(groups.values(), default=0)
    if joined == total:
        return
    least = f"{_core.aligned.LEAST_OVERLAP:.0%}"
    if joined == 1 or total - joined > max(1, _MOST_UNMATCHED * total):
        raise InputError(
            "this metric matches nodes by id, but these networks share almost no ids: they fall into "
            f"{len(groups):,} groups that have under {least} of their ids in common. Spell the ids "
            "alike in every network, or use a metric that needs no shared nodes, such as ks or profile"
        )
    warn(
        f"this metric matches nodes by id, but {total - joined:,} of the {total:,} networks share under "
        f"{least} of their ids with any of the rest, and are far from them for that reason alone"
    )


def _pair_seconds(length: float) -> float:
    """The time for two dense descriptors. Sparse networks that share few links take much less."""
    return _SECONDS_PER_PRODUCT * length


def _affinity_bytes(network: Network) -> float:
    """DeltaCon keeps eight bytes for each pair of nodes in a component. The largest gives the estimate."""
    nodes = network.num_nodes
    if nodes > _SMALL_NETWORK:
        nodes = int(_core.metrics.largest_components([network.core], 1)[0])
    return 4.0 * nodes * nodes


METRICS = (
    Metric(
        name="jaccard",
        label="Jaccard",
        part="jaccard",
        error="exact",
        highest=1.0,
        triangle=True,
        methods="The Jaccard distance is the share of the links of either network that are not in both. "
        + _BY_ID,
        citation="Donnat and Holmes (2018), Tracking network dynamics: a survey using graph distances, "
        "Annals of Applied Statistics 12",
        weights="cuts",
        directed=True,
        shared_nodes=True,
        pair_seconds=_pair_seconds,
        check=_check_overlap,
    ),
    Metric(
        name="euclidean",
        label="Euclidean",
        part="euclidean",
        error="exact",
        highest=math.inf,
        triangle=True,
        methods="The Euclidean distance is the root of the summed squares of the differences between two "
        f"adjacency matrices, with each pair of nodes counted once. {_BY_ID}",
        directed_methods="The Euclidean distance is the root of the summed squares of the differences "
        f"between two adjacency matrices, over the ordered pairs of nodes. {_BY_ID}",
        citation="Tantardini, Ieva, Tajoli and Piccardi (2019), Comparing methods for comparing networks, "
        "Scientific Reports 9",
        weights="always",
        directed=True,
        shared_nodes=True,
        pair_seconds=_pair_seconds,
        check=_check_overlap,
    ),
    Metric(
        name="correlation",
        label="correlation",
        part="correlation",
        error="exact",
        highest=2.0,
        triangle=False,
        reads_sides=True,
        methods="The correlation distance is one minus Pearson's correlation between two adjacency matrices, "
        "over all pairs of the nodes that either network has, or those across their sides if they have two. "
        + _BY_ID,
        citation="Finn et al. (2015), Functional connectome fingerprinting: identifying individuals using "
        "patterns of brain connectivity, Nature Neuroscience 18",
        weights="always",
        directed=True,
        shared_nodes=True,
        pair_seconds=_pair_seconds,
        check=_check_overlap,
    ),
    Metric(
        name="deltacon",
        label="DeltaCon",
        part="deltacon",
        error="exact",
        highest=math.inf,
        triangle=True,
        methods="The DeltaCon distance is the Euclidean distance between the roots of two networks' node "
        f"affinities, which were computed exactly. {_BY_ID}",
        citation="Koutra, Vogelstein and Faloutsos (2013), DeltaCon: a principled massive-graph similarity "
        "function, SIAM International Conference on Data Mining",
        weights="cuts",
        directed=False,
        shared_nodes=True,
        nbytes=_affinity_bytes,
        pair_seconds=_pair_seconds,
        check=_check_overlap,
    ),
)
