"""The public ways to compare two networks, or many."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, Literal

from ntangle import _checks
from ntangle._comparison.comparison import Comparison
from ntangle._comparison.precomputed import Precomputed
from ntangle._errors import InputError
from ntangle._input import network, points_to_read
from ntangle._metrics import PRECOMPUTED, MetricName, metric_named
from ntangle._signature import Signature, gather
from ntangle._signature.options import DEFAULT_SIZES, MAX_SIZE, Ensemble, Statistic, options_among

_SELECTABLE = ("sizes", "statistics")
"""Two signatures that differ in these are compared on those that both hold."""


@points_to_read
def compare(
    graphs: Any,
    *,
    metric: MetricName | Literal["precomputed"] = "ks",
    weighted: bool | None = None,
    directed: bool | None = None,
    sizes: Iterable[int] | int | None = None,
    ensemble: Ensemble | None = None,
    statistics: Iterable[Statistic] | Statistic | None = None,
    node_attribute: str | None = None,
    profile: bool | None = None,
    tolerance: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    executor: Any = None,
) -> Comparison:
    """Compares every network of a collection with every other.

    Parameters
    ----------
    graphs
        Anything that :func:`ntangle.read` takes, signatures, the paths of saved ones, or a list or dict that
        mixes these. With ``metric="precomputed"``, a square DataFrame or array, or a file that holds one.
    metric
        ``"ks"``, ``"wasserstein"`` and ``"jensenshannon"`` are the n-tangle distances, between distributions
        over connected subgraphs. ``"profile"`` has no settings, and tells kinds of network apart best.
        ``"portrait"``, ``"gcd"``, ``"netemd"``, ``"netsimile"``, ``"netlsd"`` and ``"wl"`` are published
        distances. ``"jaccard"``, ``"euclidean"``, ``"correlation"`` and ``"deltacon"`` match nodes by id.
        ``"precomputed"`` takes your own distances. An option that the metric does not take is refused.
    weighted
        True uses the weights: the distance is the mean over four nested cuts, each of which keeps the
        strongest links. False ignores them. The default ignores them too, but refuses networks that are
        weighted and nearly complete. ``"euclidean"`` and ``"correlation"`` use weights unless it is False.
    directed
        True uses the direction of the links. A metric with no directed form refuses it.
    sizes
        Numbers of nodes in a subgraph, 3 to 20 by default. They go up to 1,000, or to 64 in the uniform
        ensemble, with direction, or with statistics other than edges.
    ensemble
        ``"growth"``, the default, grows subgraphs from random nodes. ``"uniform"`` makes all of them equally
        likely.
    statistics
        Any of ``"edges"`` (the default), ``"max_degree"``, ``"triangles"`` and ``"leaves"``. With direction,
        ``"mutual"``, ``"sources"`` and ``"sinks"`` are always measured too.
    node_attribute
        For ``metric="wl"``, the attribute that labels the nodes. By default their degrees do.
    profile
        True also keeps what ``metric="profile"`` needs, so that the signatures serve that metric too.
    tolerance
        The largest KS error of each distribution at 95% confidence, or the largest error of a ``"netlsd"``
        distance. It is 0.01 by default, and 0 asks for exact counts (uniform ensemble only). With weights it
        bounds the mean error of the cuts, and is 0.0125 by default.
    samples
        A fixed number of walks or particles, in place of ``tolerance``.
    seed
        The random seed, 0 by default. The same graph, options and seed always give the same result.
    threads
        How many threads to use, all cores by default. The result is the same for any number.
    cache
        A folder in which to keep each finished signature. A rerun computes only what is missing from it.
    executor
        A Dask client or a ``concurrent.futures`` executor to do the work on.

    Returns
    -------
    Comparison
        It gives the distances, trees, outliers and coordinates on demand.

    See Also
    --------
    distance : The same distance between two networks.
    explain : Which properties of the networks account for the distances.
    report : One page with the findings and figures.

    References
    ----------
    Gallos and Fefferman (2014), Revealing effective classifiers through network comparison. The source of
    each other metric is in ``comparison.definition.citation``.

    Examples
    --------
    >>> import ntangle as nt
    >>> graphs = {"path": [(0, 1), (1, 2)], "triangle": [(0, 1), (1, 2), (2, 0)]}
    >>> nt.compare(graphs).upgma().newick()
    '(path:0.5,triangle:0.5);'
    """
    given, threads = options_among(locals()), _checks.threads(threads)
    if metric == PRECOMPUTED.name:
        others = {**given, "cache": cache, "executor": executor, "threads": None}
        if refused := [name for name, value in others.items() if value is not None]:
            raise InputError(f"{refused[0]}= does not apply to precomputed distances")
        return Precomputed.of(graphs, threads)
    signatures = gather(graphs, given, executor, metric_named(metric).name, cache)
    if not signatures:
        raise InputError("there are no networks to compare")
    return Comparison(signatures, metric, threads)


@points_to_read
def distance(
    a: Any,
    b: Any,
    n: int | None = None,
    *,
    metric: MetricName = "ks",
    weighted: bool | None = None,
    directed: bool | None = None,
    sizes: Iterable[int] | int | None = None,
    ensemble: Ensemble | None = None,
    statistics: Iterable[Statistic] | Statistic | None = None,
    node_attribute: str | None = None,
    profile: bool | None = None,
    tolerance: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> float:
    """The distance between two networks. It is the one that :func:`ntangle.compare` gives for them.

    Parameters
    ----------
    a, b
        Graphs or signatures.
    n
        One subgraph size. By default, the mean is taken over the sizes that either network reaches, and a
        size that only one reaches counts as 1.
    metric
        Any metric of :func:`ntangle.compare` but ``"precomputed"``.
    weighted
        True uses the weights: the distance is the mean over four nested cuts, each of which keeps the
        strongest links. False ignores them. The default ignores them too, but refuses networks that are
        weighted and nearly complete. ``"euclidean"`` and ``"correlation"`` use weights unless it is False.
    directed
        True uses the direction of the links. A metric with no directed form refuses it.
    sizes
        Numbers of nodes in a subgraph, 3 to 20 by default. They go up to 1,000, or to 64 in the uniform
        ensemble, with direction, or with statistics other than edges.
    ensemble
        ``"growth"``, the default, grows subgraphs from random nodes. ``"uniform"`` makes all of them equally
        likely.
    statistics
        Any of ``"edges"`` (the default), ``"max_degree"``, ``"triangles"`` and ``"leaves"``. With direction,
        ``"mutual"``, ``"sources"`` and ``"sinks"`` are always measured too.
    node_attribute
        For ``metric="wl"``, the attribute that labels the nodes. By default their degrees do.
    profile
        True also keeps what ``metric="profile"`` needs, so that the signatures serve that metric too.
    tolerance
        The largest KS error of each distribution at 95% confidence, or the largest error of a ``"netlsd"``
        distance. It is 0.01 by default, and 0 asks for exact counts (uniform ensemble only). With weights it
        bounds the mean error of the cuts, and is 0.0125 by default.
    samples
        A fixed number of walks or particles, in place of ``tolerance``.
    seed
        The random seed, 0 by default. The same graph, options and seed always give the same result.
    threads
        How many threads to use, all cores by default. The result is the same for any number.

    Returns
    -------
    float
        From 0 to 1 for the n-tangle metrics and the profile. It is NaN only at a single size that either
        network is too small for.

    See Also
    --------
    compare : All pairs of a collection, with each network described once.

    References
    ----------
    Gallos and Fefferman (2014), Revealing effective classifiers through network comparison.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.distance([(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)])
    1.0
    """
    given = options_among(locals())
    definition = metric_named(metric)
    definition.check_choice_of_size(n)
    ready = [item.options for item in (a, b) if isinstance(item, Signature)]
    if len(ready) == 2 and "sizes" in definition.options and ready[0].differences(ready[1], _SELECTABLE):
        shared = {name: set(getattr(ready[0], name)) & set(getattr(ready[1], name)) for name in _SELECTABLE}
        given = shared | given if all(shared.values()) else given
    elif not ready and sizes is None and n is not None and n not in DEFAULT_SIZES:
        given["sizes"] = [_checks.whole_number("n", n, 3, MAX_SIZE)]
    pair = [item if isinstance(item, Signature) else network(item, threads=threads) for item in (a, b)]
    return Comparison(gather(pair, given, metric=metric), metric, threads).pairs(n).between(0, 1)
