"""The raw folder of an Open Graph Benchmark data set.

``edge.csv`` lists the links of all the graphs, each with its own nodes from 0. ``num-node-list.csv`` and
``num-edge-list.csv`` say how many nodes and links each graph has. The largest sets use ``data.npz``.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ntangle._errors import InputError
from ntangle._formats.edge_index import features, indexed_listing
from ntangle._formats.format import Request
from ntangle._formats.links import are_integers, weighed
from ntangle._formats.options import ReadOptions
from ntangle._formats.text import read_numbers
from ntangle._formats.tu import read_labels
from ntangle._network import Draft

PARTS = {
    "num_nodes_list": "num-node-list",
    "num_edges_list": "num-edge-list",
    "node_feat": "node-feat",
    "edge_feat": "edge-feat",
    "graph_label": "graph-label",
}
"""The stem of the file that holds each array."""


def read(request: Request) -> list[Draft]:
    parts = {"edge_index": request.data, **request.parts}
    labels = parts.pop("graph_label", b"")
    arrays: dict[str, Any] = {}
    for part, data in parts.items():
        table = read_numbers(data, PARTS.get(part, "links"))
        arrays[part] = table if b"." in data or not are_integers(table) else table.astype(np.int64)
    drafts = of_arrays(arrays | {"edge_index": arrays["edge_index"].T}, request.options)
    # A line with commas has the labels of several tasks, so no single class.
    if labels and b"," not in labels:
        for draft, label in zip(drafts, read_labels(labels, len(drafts)), strict=True):
            draft.label = label
    return drafts


def of_arrays(arrays: Mapping[str, Any], options: ReadOptions) -> list[Draft]:
    """The drafts in arrays that are named as in ``data.npz``."""
    links = arrays["edge_index"].T if arrays["edge_index"].size else np.empty((0, 2), int)
    counts = [np.ravel(arrays[name]) for name in ("num_nodes_list", "num_edges_list")]
    if not all(map(are_integers, counts)):
        raise InputError("the numbers of nodes and of links of each graph must be whole numbers")
    nodes, edges = (values.astype(np.int64) for values in counts)
    if (
        len(nodes) != len(edges)
        or links.shape != (edges.sum(), 2)
        or np.minimum(nodes, edges).min(initial=0) < 0
    ):
        raise InputError(
            f"the counts are of {len(nodes):,} and {len(edges):,} graphs with {edges.sum():,} links, and "
            f"{len(links):,} links are listed; a file may be cut short"
        )
    options.limits.check("nodes", sum(nodes.tolist()))
    of_nodes = features(arrays.get("node_feat"), int(nodes.sum()), "node-feat")
    of_edges = features(arrays.get("edge_feat"), len(links), "edge-feat")
    drafts, node, edge = [], 0, 0
    for node_count, edge_count in zip(nodes.tolist(), edges.tolist(), strict=True):
        own_nodes, own_edges = slice(node, node := node + node_count), slice(edge, edge := edge + edge_count)
        draft = Draft(
            indexed_listing(node_count, links[own_edges], options),
            {name: values[own_nodes] for name, values in of_nodes.items()},
            edge_attributes={name: values[own_edges] for name, values in of_edges.items()},
        )
        drafts.append(draft if options.weight is None else weighed(draft, options))
    return drafts
