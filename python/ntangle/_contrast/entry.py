"""``nt.contrast``: checks the options, and matches the labels and covariates to the networks."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ntangle import _checks
from ntangle._classification.recipe import Include
from ntangle._comparison import Comparison
from ntangle._contrast.nulls import nulls
from ntangle._contrast.question import LabelKind, ask
from ntangle._contrast.result import Contrast, ContrastOptions
from ntangle._errors import InputError
from ntangle._inference.corrections import SIGNIFICANT
from ntangle._inference.design import Design, Shuffles
from ntangle._input import collection, points_to_read, read_table
from ntangle._metrics import MetricName, metric_named
from ntangle._network import Networks
from ntangle._signature import Signatures

if TYPE_CHECKING:
    import pandas as pd

MOST_PERMUTATIONS = 1_000_000
"""The tables keep every draw of the labels, so their limit is lower than that of ``explain``."""
FEW_UNITS = 12
"""With more independent units than this, the distinct permutations are too many to limit a p-value."""


@points_to_read
def contrast(
    graphs: Any,
    labels: Any = None,
    metadata: Any = None,
    covariates: Any = (),
    groups: Any = None,
    permutations: int = 999,
    seed: int = 0,
    *,
    metric: MetricName | None = None,
    weighted: bool | None = None,
    directed: bool = False,
    shared_nodes: bool | None = None,
    threshold: float | None = None,
    atlas: Any = None,
    node_names: str | None = None,
    node_order: str | None = None,
    include: Include = None,
    kind: LabelKind | None = None,
    threads: int | None = None,
) -> Contrast:
    """Tests whether groups of networks differ, and finds the features, nodes and edges in which they do.

    Parameters
    ----------
    graphs
        Anything that :func:`ntangle.read` takes. A :class:`Comparison` also serves, with any options or with
        your own distances, but it gives only ``pvalue`` and ``pairs``.
    labels
        Two or more groups, or a number: a column of ``metadata``, a dict or Series by name, or a value for
        each network in order. By default, the labels that came with the networks, or else their sub-folders.
    metadata
        A DataFrame or a file with a row for each network.
    covariates
        What to hold fixed: columns of ``metadata``, a table or a dict of such values as ``labels`` takes, or
        ``"size"`` and ``"density"`` for those of the networks.
    groups
        Which networks are related, in any form that ``labels`` takes: the subject in a paired or repeated
        design, or the study. By default a column that plainly names these is used, and snapshots are tested
        as a series in time. False declines both.
    permutations
        The number of random draws for each test. No p-value can fall below ``1 / (permutations + 1)``.
    seed
        With the networks and the options, it decides the result.
    metric
        Any metric of :func:`ntangle.compare`, for the overall test. By default it is ``"euclidean"`` for
        weighted networks on shared nodes, ``"jaccard"`` for other networks on shared nodes, and otherwise
        ``"profile"``.
    weighted
        By default, weights are used if every network has them. False uses links alone.
    directed
        Whether to test each arc, and not each pair of nodes, and to use the directed form of the metric.
    shared_nodes
        Whether an id means the same node in every network. By default that is judged from the ids and the
        links.
    threshold
        The absolute t, or the F for more than two groups, that an edge must pass to join a subnetwork. By
        default it is the value with an uncorrected p-value of 0.001.
    atlas
        For numbered nodes, a DataFrame or a file with a row for each node in order. One with half as many
        rows describes the first half of the nodes and then the second, as an atlas of one hemisphere does. To
        match a table by id, read the networks with ``node_table=``.
    node_names, node_order
        The node attributes that name the nodes, and that order them in figures. By default, an attribute
        headed name, label, region or structure, and the category that splits the nodes most evenly.
    include
        The groups of features to test, as in :func:`ntangle.features`. By default, those of the links, and of
        their weights and direction where these are used.
    kind
        Whether numeric labels are a ``"number"`` or the codes of a ``"category"``. By default, two values are
        a category, and so are up to eight whole numbers that each occur more than once.
    threads
        All cores by default. The result is the same for any number.

    Returns
    -------
    Contrast
        It has ``pvalue``, ``pairs`` and ``features``, and for networks on shared nodes ``nodes``, ``edges``
        and ``subnetworks``. Each is computed when it is first read.

    See Also
    --------
    explain : Ranks many properties by how well each accounts for the distances.
    evaluate : How well the labels can be predicted.
    report : One page with the findings and figures.

    References
    ----------
    Zalesky, Fornito and Bullmore (2010), Network-based statistic: identifying differences in brain networks,
    NeuroImage 53.

    Winkler, Ridgway, Webster, Smith and Nichols (2014), Permutation inference for the general linear model,
    NeuroImage 92.

    Westfall and Young (1993), Resampling-Based Multiple Testing, Wiley.

    Examples
    --------
    >>> import ntangle as nt, rustworkx as rx
    >>> graphs = [rx.undirected_gnm_random_graph(60, 174, seed=seed) for seed in range(8)]
    >>> graphs += [rx.barabasi_albert_graph(60, 3, seed=seed) for seed in range(8)]
    >>> contrast = nt.contrast(graphs, ["random"] * 8 + ["hubs"] * 8)
    >>> contrast.metric, contrast.pvalue < 0.01
    ('profile', True)
    """
    shuffles = Shuffles.checked(permutations, seed, threads, fewest=1, most=MOST_PERMUTATIONS)
    weighted = None if weighted is None else _checks.true_or_false("weighted", weighted)
    shared_nodes = None if shared_nodes is None else _checks.true_or_false("shared_nodes", shared_nodes)
    directed = directed is not None and _checks.true_or_false("directed", directed)
    if kind is not None:
        _checks.one_of("kind", kind, ("category", "number"))
    if threshold is not None and not _checks.number("threshold", threshold, 0):
        raise InputError("threshold must be above 0")
    if metric is not None:
        metric_named(metric)
    of_nodes = {"threshold": threshold, "atlas": atlas, "node_names": node_names, "node_order": node_order}
    if asked := [name for name, value in of_nodes.items() if value is not None]:
        if shared_nodes is False:
            raise InputError(f"{asked[0]}= is for networks on shared nodes, but shared_nodes=False")
        shared_nodes = True
    source: Networks | Comparison
    if isinstance(graphs, Comparison):
        unused = {"metric": metric, "weighted": weighted, "directed": directed or None, "include": include}
        unused |= {**of_nodes, "shared_nodes": shared_nodes}
        if refused := [name for name, value in unused.items() if value is not None]:
            raise InputError(f"{refused[0]}= does not apply to a comparison, whose distances are settled")
        source, names = graphs, graphs.names
    elif isinstance(graphs, Signatures):
        raise InputError("signatures hold no links; pass the networks, or ntangle.compare(signatures)")
    else:
        source = collection(graphs)
        names = list(source)

    in_order = not isinstance(graphs, Mapping | Comparison | str | os.PathLike)
    question = ask(
        source,
        names,
        labels,
        metadata,
        covariates,
        groups,
        kind=kind,
        in_order=in_order,
        sizes=lambda: _sizes(source),
    )
    rows = None if atlas is None else read_table(atlas)
    choices = ContrastOptions(
        shuffles,
        metric,
        weighted,
        directed,
        shared_nodes,
        threshold,
        include,
        rows,
        node_names,
        node_order,
    )
    result = Contrast(source, question, choices)
    _warn_if_powerless(result.design, shuffles)
    if asked:
        # A wrong atlas or attribute is reported now, and not after the tests.
        _ = result.node_names, result.node_order
    return result


def _sizes(source: Networks | Comparison) -> pd.DataFrame:
    """The size and density of each network, for use as covariates."""
    import pandas as pd

    if isinstance(source, Comparison) and not source.has_networks:
        raise InputError("precomputed distances have no size or density; give them as columns of metadata=")
    audit = source.audit.dropna(subset="nodes")
    nodes, edges = (audit[name].astype(float) for name in ("nodes", "edges"))
    return pd.DataFrame({"size": nodes, "density": 2 * edges / (nodes * (nodes - 1)).clip(lower=1)})


def _least_pvalue(design: Design, shuffles: Shuffles) -> float:
    return max(null.least_pvalue for null in nulls(design, shuffles))


def _warn_if_powerless(design: Design, shuffles: Shuffles) -> None:
    """Warns if there are so few draws, or so few networks, that no p-value can be significant."""
    least = 1 / (shuffles.permutations + 1)
    if least > SIGNIFICANT:
        _checks.warn(
            f"with {shuffles.permutations} permutations no p-value can fall below {least:.2g}, so nothing "
            "can be significant; use 999 or more"
        )
    elif design.units <= FEW_UNITS and (least := _least_pvalue(design, shuffles)) > SIGNIFICANT:
        _checks.warn(
            f"{design.units} independent networks or groups allow so few permutations that no p-value can "
            f"fall below about {least:.1g}, so nothing can be significant"
        )
