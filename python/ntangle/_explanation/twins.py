"""Random graphs with the degrees of a network, which are called its *twins*, and how far it is from them.

Method. A twin is made by swapping the ends of random pairs of links. The network and its twins are compared
at each size, and each graph gets its mean distance to the others. The network's p-values come from the rank
of its own mean, with a step-down correction for the number of sizes.

Assumptions. There are enough swaps for each twin to be a uniform draw, so that a network with no structure
beyond its degrees is exchangeable with its twins.

Cost. Each twin takes time in proportion to its links, and one signature.

Source. Maslov and Sneppen (2002), Specificity and stability in topology of protein networks, Science 296.
Westfall and Young (1993), Resampling-Based Multiple Testing, Wiley.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ntangle import _checks, _core
from ntangle._comparison import compare
from ntangle._errors import InputError
from ntangle._inference.algebra import Floats
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._input import network
from ntangle._metrics import METRICS
from ntangle._network import BATCH_EDGES, Network
from ntangle._progress import Report, part, progress
from ntangle._signature import Options, gather
from ntangle._signature.options import Ensemble, Statistic, options_among

if TYPE_CHECKING:
    import pandas as pd

MAX_SWAPS = 10_000
MAX_TWINS = 1000
"""Both limits are far above any need, and catch a mistyped number before it runs for days."""
BATCHES_HELD = 4
"""The twins that are held at once have about as many links as this many batches of networks."""
TIE = 1e-12
"""Distances this close are equal but for the order of a sum."""


def rewired(graph: Any, *, directed: bool = False, swaps: float = 10, seed: int = 0) -> Network:
    """A random simple graph in which every node keeps its id, its attributes and its degree.

    Weights are dropped. If the network has two declared sides, links still join one to the other.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes.
    directed
        Rewire the arcs, so that every node keeps its in-degree and its out-degree. The number of mutual pairs
        is not kept.
    swaps
        About how many times to swap the ends of two links, for each link.
    seed
        With the graph, it decides the result.

    Returns
    -------
    Network
        The twin. Every graph with these degrees is about equally likely.

    See Also
    --------
    ntangle.beyond_degrees : How far a network is from such twins.

    References
    ----------
    Maslov and Sneppen (2002), Specificity and stability in topology of protein networks, Science 296.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.rewired([(node, (node + 1) % 100) for node in range(100)], seed=1)
    <Network: 100 nodes, 100 edges>
    """
    swaps, seed = _checks.number("swaps", swaps, 1, MAX_SWAPS), _checks.seed(seed)
    directed = _checks.true_or_false("directed", directed)
    original = network(graph)
    with progress("Rewiring") as report:
        return _twins(original, directed, swaps, [seed], 1, report)[0]


def beyond_degrees(
    graph: Any,
    *,
    twins: int = 19,
    swaps: float = 10,
    metric: Literal["ks", "wasserstein", "jensenshannon"] = "ks",
    directed: bool | None = None,
    weighted: Literal[False] | None = None,
    sizes: Iterable[int] | int | None = None,
    ensemble: Ensemble | None = None,
    statistics: Iterable[Statistic] | Statistic | None = None,
    node_attribute: str | None = None,
    profile: bool | None = None,
    tolerance: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """How much of a network's signature, at each size, is more than its degree sequence.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes.
    twins
        How many :func:`rewired` twins to compare it with.
    swaps
        About how many times to swap the ends of two links, for each link, as in :func:`rewired`.
    metric
        The distance between two distributions.
    directed
        Whether to use the direction of links. The twins then keep each node's in-degree and out-degree.
    weighted
        The twins have no weights, so True is refused.
    sizes, ensemble, statistics, node_attribute, profile, tolerance, samples
        What is sampled, and how accurately, as in :func:`ntangle.signature`.
    seed
        It decides both the twins and the samples.
    threads
        All cores by default. The result is the same for any number.

    Returns
    -------
    DataFrame
        A row for each size, with NaN where the network or its twins are too small.

        - ``distance``: the mean distance from the network to a twin.
        - ``spread``: the mean distance between two twins.
        - ``excess``: the first less the second.
        - ``bound``: how far sampling may have moved ``distance``.
        - ``beyond``: whether the excess passes the bound, and ``pvalue`` is at most 0.05 (or, with fewer than
          19 twins, as small as it can be).
        - ``twins``: how many of them reach the size.
        - ``pvalue``: the chance that a random graph with these degrees lies as far out. It allows for all the
          sizes together, and is at least ``1 / (twins + 1)``.

    See Also
    --------
    ntangle.rewired : One such twin.

    References
    ----------
    Westfall and Young (1993), Resampling-Based Multiple Testing, Wiley.

    Examples
    --------
    >>> import ntangle as nt
    >>> ring = [(node, (node + step) % 200) for node in range(200) for step in (1, 2, 3)]
    >>> nt.beyond_degrees(ring, sizes=[4, 8])["beyond"].tolist()
    [True, True]
    """
    import pandas as pd

    options = options_among(locals()) | {"weighted": False}
    count = _checks.whole_number("twins", twins, 2, MAX_TWINS)
    swaps = _checks.number("swaps", swaps, 1, MAX_SWAPS)
    _checks.one_of("metric", metric, [name for name, record in METRICS.items() if record.has_sizes])
    if weighted:
        raise InputError("beyond_degrees cannot take weighted=True, as the twins have no weights")
    settings, threads = Options().updated(options), _checks.threads(threads)
    seeds = np.random.SeedSequence(settings.seed).generate_state(count, np.uint64).tolist()
    original = network(graph)
    # Only a few twins of a large network are held at once.
    step = max(BATCHES_HELD * BATCH_EDGES // (original.num_edges + original.num_nodes + 1), threads or 2)
    with progress("Twins") as report:
        parts = [gather({"network": original}, options)]
        for first in range(0, count, step):
            some = seeds[first : first + step]
            stage = part(report, first / count, len(some) / count)
            made = _twins(original, settings.directed, swaps, some, threads, stage)
            parts.append(gather(dict(enumerate(made, first)), options))
            del made
    comparison = compare(parts[0].join(*parts[1:]), metric=metric, threads=threads)
    distances = [comparison.distances(n).to_numpy() for n in settings.sizes]
    rows = [
        _summary(one, comparison.bounds(n).to_numpy())
        for one, n in zip(distances, settings.sizes, strict=True)
    ]
    table = pd.DataFrame(
        rows, pd.Index(settings.sizes, name="n"), ["distance", "spread", "excess", "bound", "twins"]
    )
    table["pvalue"] = _pvalues(np.column_stack([_remoteness(one) for one in distances]))
    is_clear = table["excess"] > table["bound"].fillna(0) + TIE
    table.insert(4, "beyond", is_clear & (table["pvalue"] <= max(SIGNIFICANT, 1 / (count + 1))))
    return table


def _twins(
    original: Network, directed: bool, swaps: float, seeds: Sequence[int], threads: int | None, report: Report
) -> list[Network]:
    sides = None if original.sides is None else original.sides.tolist()
    graphs = _core.explain.rewire(original.core, sides, directed, swaps, seeds, threads, report)
    return [Network(graph, original.node_columns, original.sides) for graph in graphs]


def _summary(distances: Floats, bounds: Floats) -> tuple[float, float, float, float, int]:
    """One row of the table, from the distances and their bounds at one size.

    The network is the first row of each matrix, and a graph that is too small has a row of NaN.
    """
    reach = ~np.isnan(distances.diagonal())
    twins = int(reach[1:].sum())
    if not (reach[0] and twins):
        return np.nan, np.nan, np.nan, np.nan, twins
    distances = distances[reach][:, reach]
    distance = distances[0].sum() / twins
    spread = distances[1:, 1:].sum() / (twins * (twins - 1)) if twins > 1 else np.nan
    return distance, spread, distance - spread, bounds[0, reach][1:].mean(), twins


def _remoteness(distances: Floats) -> Floats:
    """Each graph's mean distance to the others, over the usual one, so that sizes are comparable."""
    sums, reach = np.nansum(distances, axis=1), ~np.isnan(distances.diagonal())
    if reach.sum() < 3:
        return np.full(len(sums), np.nan)
    return np.where(reach, sums / max(sums[reach].mean(), TIE), np.nan)


def _pvalues(remoteness: Floats) -> Floats:
    """The step-down maximum over sizes, with a row for the network and then one for each twin.

    If the network is itself random, the rows are exchangeable, so it holds the largest entry no more often
    than any twin does.
    """
    order = np.argsort(remoteness[0])[: np.count_nonzero(~np.isnan(remoteness[0]))]
    highest = np.fmax.accumulate(remoteness[:, order], axis=1)
    shares = (highest >= remoteness[0, order] - TIE).mean(axis=0)
    pvalues = np.full(remoteness.shape[1], np.nan)
    pvalues[order] = np.maximum.accumulate(shares[::-1])[::-1]
    return pvalues
