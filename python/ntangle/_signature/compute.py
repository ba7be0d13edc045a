"""The public ways to compute signatures."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from ntangle import _checks
from ntangle._input import network, points_to_read
from ntangle._metrics import MetricName
from ntangle._progress import progress
from ntangle._signature.collection import Signatures
from ntangle._signature.gathering import gather
from ntangle._signature.options import Ensemble, Statistic, options_among, options_for
from ntangle._signature.screening import check_weights, outline
from ntangle._signature.single import Signature
from ntangle._signature.table import SignatureTable


@points_to_read
def signature(
    graph: Any,
    *,
    metric: Iterable[MetricName] | MetricName | None = None,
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
) -> Signature:
    """Describes one network, by default with the distributions of density over its connected subgraphs.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes.
    metric
        The metric of :func:`ntangle.compare` that the signature is for, or a list of them. Only what they
        need is computed, and an option that none of them takes is refused. The default serves ``"ks"``,
        ``"wasserstein"`` and ``"jensenshannon"``.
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
    Signature
        It gives the distributions at each size, and stands in for the network in a comparison.

    See Also
    --------
    signatures : The same for many networks.
    distance : The distance between two networks or signatures.

    References
    ----------
    Gallos and Fefferman (2014), Revealing effective classifiers through network comparison.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.signature([(0, 1), (1, 2), (2, 3), (3, 0)]).histogram(4).to_dict()
    {4: 1.0}
    """
    options, threads = options_for(metric, options_among(locals())), _checks.threads(threads)
    one = network(graph, threads=threads)
    if weighted or one.weighted:
        check_weights(outline([one], threads), options, weighted, [one])
    with progress("Signature") as report:
        table = SignatureTable.compute([one], options, threads, report)
    return Signature(table)


@points_to_read
def signatures(
    graphs: Any,
    *,
    metric: Iterable[MetricName] | MetricName | None = None,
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
) -> Signatures:
    """The signature of each of many networks, streamed in batches.

    Parameters
    ----------
    graphs
        Anything that :func:`ntangle.read` takes. A list or dict may also hold signatures and the paths of
        saved ones, which are kept as they are and lend their options to the graphs beside them.
    metric
        The metric of :func:`ntangle.compare` that the signatures are for, or a list of them. Each file is
        read once for all of them. The default serves ``"ks"``, ``"wasserstein"`` and ``"jensenshannon"``.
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
    Signatures
        A mapping from names to signatures, which can be saved, joined and searched.

    See Also
    --------
    compare : The distances between them.
    load : Opens saved signatures.

    References
    ----------
    Gallos and Fefferman (2014), Revealing effective classifiers through network comparison.

    Examples
    --------
    >>> import ntangle as nt
    >>> nt.signatures({"path": [(0, 1), (1, 2)], "triangle": [(0, 1), (1, 2), (2, 0)]}, sizes=[3])
    <Signatures: 2 ('path' and 'triangle'), growth, n = 3>
    """
    return gather(graphs, options_among(locals()), executor, metric, cache)
