"""Finds the signatures nearest to a network, which is first measured with the options of the collection."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ntangle import _checks
from ntangle._distance import DistributionPairs
from ntangle._distance.search import nearest
from ntangle._errors import InputError
from ntangle._input import network
from ntangle._metrics import Metric, metric_named
from ntangle._metrics.metric import SUBGRAPHS
from ntangle._progress import progress
from ntangle._signature.parts import part_for
from ntangle._signature.single import Signature
from ntangle._signature.table import SignatureTable


def search(
    known: SignatureTable,
    graph: Any,
    k: int,
    name: str,
    sizes: Iterable[int] | int | None,
    threads: int | None,
) -> tuple[list[tuple[float, int]], tuple[int, ...]]:
    """The distances and rows of the nearest, and the sizes that were compared."""
    metric, threads = metric_named(name), _checks.threads(threads)
    k = min(_checks.whole_number("k", k, 1), len(known) + 1)
    if sizes is not None and not metric.has_sizes:
        raise InputError(f"the {name} distance has no choice of sizes")
    part_for(known, metric)
    wanted = known.options.updated({"sizes": sizes}).sizes if metric.has_sizes else ()
    query = _query(known, graph, metric, threads)
    if len(wanted) == 1 and (largest := query.largest_components[0]) < wanted[0]:
        raise InputError(
            f"the network's largest component has {largest} nodes, and the search needs {wanted[0]}"
        )
    among, ours = known.pairs(name, wanted, threads=threads), query.pairs(name, wanted)
    if isinstance(among, DistributionPairs) and isinstance(ours, DistributionPairs):
        return nearest(among, ours.distributions, k), wanted

    # Only distributions have the sketches that let a search skip rows, so here every row is compared.
    both = SignatureTable.stack([known.keeping([metric.part]), query.keeping([metric.part])])
    [distances] = both.pairs(name, wanted, threads=threads).cross([len(known)], np.arange(len(known)))
    rows = np.argsort(distances, kind="stable")[:k]
    return [(float(distances[row]), int(row)) for row in rows if not np.isnan(distances[row])], wanted


def _query(known: SignatureTable, graph: Any, metric: Metric, threads: int | None) -> SignatureTable:
    """The one-row table of a network or a signature, in the layout of the collection."""
    if not isinstance(graph, Signature):
        # A profile is computed along with the subgraphs.
        needed = known.options.keeping([metric.part, *[SUBGRAPHS] * (not metric.has_kernel)])
        one = network(graph, threads=threads)
        with progress("Signature") as report:
            return SignatureTable.compute([one], needed, threads, report)
    part_for(graph.table, metric)
    options, held = (one.keeping([metric.part]) for one in (known.options, graph.options))
    lacking = [name for name in ("sizes", "statistics") if {*getattr(options, name)} - {*getattr(held, name)}]
    if difference := options.differences(
        held, ["ensemble", "weighted", "directed", "node_attribute", *lacking]
    ):
        raise InputError(f"the collection and the signature cannot be compared: {difference}")
    return graph.table.narrowed(options) if metric.has_sizes else graph.table
