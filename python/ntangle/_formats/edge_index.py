"""Graphs in the manner of PyTorch Geometric: a 2 x m array of links, and arrays of features beside it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._formats.links import are_integers, weighed
from ntangle._formats.options import ReadOptions
from ntangle._network import Attributes, Draft, named_columns

FIELDS = ("edge_index", "num_nodes", "x", "edge_attr", "edge_weight", "y")


def draft(fields: Mapping[str, Any], options: ReadOptions) -> Draft:
    """A draft from arrays under the names in ``FIELDS``. An undirected edge is listed both ways."""
    links, count, x, edge_attr, edge_weight, y = (fields.get(name) for name in FIELDS)
    links = np.empty((2, 0), int) if links is None else links
    if links.ndim != 2 or len(links) != 2:
        raise InputError(f"edge_index must have two rows, not the shape {links.shape}")
    if count is None:
        count = links.max(initial=-1) + 1 if x is None or not x.ndim else len(x)
    if np.size(count) != 1 or not np.ravel(count)[0] >= 0:
        raise InputError(f"num_nodes must be one count, not {count!r:.60}")
    listing = indexed_listing(int(np.ravel(count)[0]), links.T, options)
    listing.matrix = True
    of_edges = features(edge_attr, listing.num_links, "edge_attr")
    if edge_weight is not None:
        listing.set_weights(np.ravel(edge_weight).astype(np.float64))
    found = Draft(listing, features(x, listing.num_nodes, "x"), edge_attributes=of_edges)
    if y is not None and y.size == 1:
        found.label = y.item()
    named = options.weight is None or (options.weight == "edge_weight" and listing.weighted)
    return found if named else weighed(found, options)


def indexed_listing(nodes: int, links: NDArray[Any], options: ReadOptions) -> _core.Listing:
    """The listing of an (m, 2) array of links among nodes that are numbered from 0."""
    options.limits.check("nodes", nodes)
    options.limits.check("edges", len(links))
    if not are_integers(links) or (len(links) and not 0 <= links.min() <= links.max() < nodes):
        raise InputError(f"the ends of the links must be nodes from 0 to {nodes - 1:,}")
    return _core.Listing(nodes, links.astype(np.uint32), None, True)


def features(table: NDArray[Any] | None, rows: int, what: str) -> Attributes:
    """A table as attributes. One-hot rows are the category ``label``, and integer columns are categories."""
    if table is None or not table.size:
        return {}
    if not table.ndim or len(table) != rows:
        raise InputError(f"{what} must have {rows:,} rows, not the shape {table.shape}")
    table = table.reshape(rows, -1)
    if table.shape[1] > 1 and np.count_nonzero(table) == rows and (table == 1).any(axis=1).all():
        return {"label": table.argmax(axis=1).astype(object)}
    return named_columns("feature", table.astype(object) if table.dtype.kind in "iu" else table)
