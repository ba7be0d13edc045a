"""Graphs in memory. Each library is known by its classes' module, so none is imported here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ntangle import _core
from ntangle._core import formats
from ntangle._errors import InputError
from ntangle._formats import edge_index
from ntangle._formats.arrays import array_draft, array_drafts, sparse_draft
from ntangle._formats.frames import frame_drafts
from ntangle._formats.links import payload_draft, weighed
from ntangle._formats.options import ReadOptions
from ntangle._network import Draft, Network, as_attribute
from ntangle._tables import id_text


class GraphType(NamedTuple):
    """How the graphs of one class are read."""

    draft: Callable[[Any, ReadOptions, int | None], Draft]
    size: Callable[[Any], int]
    """Estimates a graph's nodes and edges, in constant time."""
    tabular: bool = False
    """It has columns for ``source=`` and ``target=`` to name."""


def _rustworkx(graph: Any, options: ReadOptions, threads: int | None, directed: bool = False) -> Draft:
    count = graph.num_nodes()
    # Removed nodes leave holes in the indices.
    has_holes = count and graph.node_indices()[-1] != count - 1
    # The peak is here, at 32 bytes an edge, so nothing else is held yet.
    links: Any = graph.edge_list().__array__() if graph.num_edges() else []
    ids: Any = count
    if has_holes:
        ids = np.asarray(graph.node_indices()).astype(np.int64)
        places = np.zeros(ids[-1] + 1, np.uint32)
        places[ids] = np.arange(count)
        links = places[links.view(np.int64)] if len(links) else links
    listing = _core.Listing(ids, links, None, directed)
    if directed:
        listing.declare(True)
    del links
    return payload_draft(listing, graph.nodes(), graph.edges(), options)


def _networkx(graph: Any, options: ReadOptions, threads: int | None) -> Draft:
    listing, payloads = formats.from_adjacency(
        list(graph), graph.adjacency(), graph.is_directed(), graph.is_multigraph()
    )
    if payloads is None:
        payloads = [] if options.weight is None else [{}] * listing.num_links
    elif options.weight is not None:
        payloads = [payload or {} for payload in payloads]
    # The public view of NetworkX's nodes would make a small graph a fifth slower to read.
    return payload_draft(listing, list(graph._node.values()), payloads, options)  # noqa: SLF001


def _igraph(graph: Any, options: ReadOptions, threads: int | None) -> Draft:
    attributes = {name: graph.vs[name] for name in graph.vertex_attributes()}
    ids = graph.vcount()
    if (names := attributes.get("name")) and None not in names and len(set(map(id_text, names))) == ids:
        ids = list(map(id_text, attributes.pop("name")))
    listing = _core.Listing(ids, graph.get_edgelist(), None, False)
    if graph.is_directed():
        listing.declare(True)
    draft = Draft(listing, {name: as_attribute(values) for name, values in attributes.items()})
    draft.edge_attributes = {name: as_attribute(graph.es[name]) for name in graph.edge_attributes()}
    return weighed(draft, options)


def _frame(frame: Any, options: ReadOptions, threads: int | None) -> Draft:
    return frame_drafts(_as_pandas(frame), options, threads)[0]


def _as_pandas(frame: Any) -> Any:
    """A pandas or Polars DataFrame as the former."""
    import pandas as pd

    if isinstance(frame, pd.DataFrame):
        return frame
    return pd.DataFrame({name: frame[name].to_numpy() for name in frame.columns})


def split_table(table: Any, options: ReadOptions) -> list[Draft]:
    """A draft for each value of the column that ``by=`` names."""
    if (kind := graph_type(table)) is None or not kind.tabular:
        raise InputError("by= splits a table of links, which this is not")
    if kind is _FRAME:
        return frame_drafts(_as_pandas(table), options, None)
    array = table if isinstance(table, np.ndarray) else np.array(list(table), object)
    return array_drafts(array, options, None)


def _geometric(data: Any, options: ReadOptions, threads: int | None) -> Draft:
    """PyTorch Geometric's ``Data``, whose tensors become arrays by their own methods."""
    fields = {name: getattr(data, name, None) for name in edge_index.FIELDS}
    if fields["edge_index"] is None and getattr(data, "adj_t", None) is not None:
        raise InputError("its links are in adj_t; leave out the transform ToSparseTensor")
    for name, value in fields.items():
        for step in ("detach", "cpu", "to_dense", "numpy"):
            value = getattr(value, step)() if hasattr(value, step) else value
        fields[name] = None if value is None else np.asarray(value)
    return edge_index.draft(fields, options)


def _network(network: Network, options: ReadOptions, threads: int | None) -> Draft:
    """A network that is clean already, listed again so that more options can act on it."""
    links, weights, of_edges = network.edges, network.weights, network.edge_columns
    if has_arcs := network.directed or not network.core.symmetric:
        links, weights = network.arcs, network.arc_weights
        rows = network.edge_rows(links) if of_edges else None
        of_edges = {name: values[rows] for name, values in of_edges.items()}
    listing = _core.Listing(list(network.node_ids), links, weights, has_arcs)
    if network.directed:
        listing.declare(True)
    unread = tuple(name for name in network.weight_candidates if name not in of_edges)
    draft = Draft(
        listing, network.node_columns, network.sides, edge_attributes=of_edges, unread_numbers=unread
    )
    return draft if options.weight is None or options.remembered else weighed(draft, options)


def _pairs(pairs: Any, options: ReadOptions, threads: int | None) -> Draft:
    """A list of links, or of a matrix's rows. The cells stay objects, so that ids keep their spelling."""
    pairs = list(pairs)
    if (
        not all(isinstance(pair, tuple | list | np.ndarray) for pair in pairs)
        or len(set(map(len, pairs))) > 1
    ):
        raise InputError(
            "a list must hold pairs of nodes, or rows of one length; for many graphs, use ntangle.read"
        )
    array = np.array(pairs, dtype=object)
    if array.ndim > 2 and array.shape[1] == 2 and isinstance(pairs[0][0], tuple):
        # The nodes are tuples, as in a grid.
        array = np.fromiter(chain.from_iterable(pairs), object).reshape(-1, 2)
    if array.ndim == 2 and array.shape[1] == 3 and isinstance(array[0, 2], dict):
        ends = array_draft(array[:, :2], ReadOptions(bipartite=options.bipartite), threads)
        return replace(payload_draft(ends.listing, [], array[:, 2].tolist(), options), sides=ends.sides)
    if (
        array.shape == (3, 3)
        and isinstance(pairs[0], tuple)
        and not options.names_ends
        and (array.diagonal().any() and (array != array.T).any())
    ):
        # Three weighted links make a square, but neither a symmetric one nor one with an empty diagonal.
        options = replace(options, source=0, target=1)
    return array_draft(array, options, threads)


def _rustworkx_size(graph: Any) -> int:
    size: int = graph.num_edges() + graph.num_nodes()
    return size


_FRAME = GraphType(_frame, len, tabular=True)
_PAIRS = GraphType(_pairs, len, tabular=True)
_SPARSE = GraphType(
    lambda matrix, options, _: sparse_draft(matrix, options),
    lambda matrix: max(matrix.nnz // 2, *matrix.shape),
)
_GEOMETRIC = GraphType(_geometric, lambda data: 0 if data.edge_index is None else data.edge_index.shape[-1])
_GRAPH_TYPES = {
    ("ntangle", "Network"): GraphType(_network, lambda network: network.num_edges + network.num_nodes),
    ("ntangle", "Deferred"): GraphType(lambda later, *how: later.make(*how), lambda later: later.edges),
    ("rustworkx", "PyGraph"): GraphType(_rustworkx, _rustworkx_size),
    ("rustworkx", "PyDiGraph"): GraphType(partial(_rustworkx, directed=True), _rustworkx_size),
    ("networkx", "Graph"): GraphType(_networkx, lambda graph: 10 * len(graph)),
    ("igraph", "Graph"): GraphType(_igraph, lambda graph: graph.ecount() + graph.vcount()),
    ("torch_geometric", "Data"): _GEOMETRIC,
    ("scipy", "sparray"): _SPARSE,
    ("scipy", "spmatrix"): _SPARSE,
    ("numpy", "ndarray"): GraphType(array_draft, lambda array: array.size // 2, tabular=True),
    ("pandas", "DataFrame"): _FRAME,
    ("polars", "DataFrame"): _FRAME,
    ("rustworkx", "EdgeList"): _PAIRS,
    ("rustworkx", "WeightedEdgeList"): _PAIRS,
    ("networkx", "OutEdgeView"): _PAIRS,
    ("networkx", "OutEdgeDataView"): _PAIRS,
    **{("builtins", name): _PAIRS for name in ("list", "tuple", "set", "frozenset")},
}


def graph_type(value: object) -> GraphType | None:
    """How a value is read: by its class, or else by having an ``edge_index`` and not being a data set."""
    kind = _type_of_class(type(value))  # type: ignore[arg-type]
    if (
        kind is None
        and not hasattr(value, "__len__")
        and hasattr(getattr(value, "edge_index", None), "shape")
    ):
        return _GEOMETRIC
    return kind


@lru_cache(maxsize=256)
def _type_of_class(cls: type) -> GraphType | None:
    keys = ((base.__module__.partition(".")[0], base.__name__) for base in cls.__mro__)
    return next((_GRAPH_TYPES[key] for key in keys if key in _GRAPH_TYPES), None)


def not_a_graph(value: object) -> InputError:
    return InputError(
        f"{value!r:.60} is a {type(value).__name__}, not a graph; pass a rustworkx, NetworkX, igraph or "
        "PyTorch Geometric graph, a sparse matrix, an array, a DataFrame or a path"
    )
