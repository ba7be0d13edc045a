"""TU data sets, and the files of labels that come with collections."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._core import Listing, formats
from ntangle._errors import InputError
from ntangle._formats.format import Request
from ntangle._formats.links import are_integers, weighed
from ntangle._formats.options import naming
from ntangle._formats.text import as_utf8, read_numbers
from ntangle._network import Attributes, Draft, named_columns
from ntangle._words import counted

PARTS = (
    "graph_indicator",
    "graph_labels",
    "graph_attributes",
    "node_labels",
    "node_attributes",
    "edge_labels",
    "edge_attributes",
)
"""``NAME_A.txt`` comes with ``NAME_<part>.txt``."""


def read(request: Request) -> list[Draft]:
    links, options, threads, parts, _ = request
    with naming("the graph indicator"):
        graph_of = formats.read_tu_indicator(as_utf8(parts["graph_indicator"]), options.limits, threads)
    listings, runs = formats.read_tu(as_utf8(links), graph_of, options.limits, threads)
    graphs, lengths = np.array(runs, np.int64).reshape(-1, 2).T
    of_nodes = _columns(parts, "node", len(graph_of))
    of_edges = _columns(parts, "edge", int(lengths.sum()))
    _check_whole(listings)
    drafts = [
        Draft(listing, nodes, edge_attributes=edges)
        for listing, nodes, edges in zip(
            listings,
            _by_graph(of_nodes, graph_of, len(listings)),
            _by_graph(of_edges, graphs.repeat(lengths if of_edges else 0), len(listings)),
            strict=True,
        )
    ]
    return drafts if options.weight is None else [weighed(draft, options) for draft in drafts]


def _columns(parts: Mapping[str, bytes], owner: str, rows: int) -> dict[str, NDArray[Any]]:
    """The labels and attributes of all the nodes, or of all the links."""
    columns: dict[str, NDArray[Any]] = {}
    for name in ("label", "attribute"):
        if (data := parts.get(f"{owner}_{name}s")) is None:
            continue
        if len(table := read_numbers(data, f"{owner} {name}s")) != rows:
            raise InputError(
                f"there are {len(table):,} {owner} {name}s for {counted(rows, owner)}; a file is cut short"
            )
        # Labels are categories, though written as numbers.
        is_coded = name == "label" and are_integers(table)
        columns |= named_columns(name, table.astype(np.int64).astype(object) if is_coded else table)
    return columns


def _by_graph(columns: Attributes, graph_of: NDArray[np.integer], graphs: int) -> list[Attributes]:
    """The attributes of each graph, from columns that run over all of them."""
    if not columns:
        return [{}] * graphs
    order = np.argsort(graph_of, kind="stable")
    columns = {name: values[order] for name, values in columns.items()}
    stops = np.cumsum(np.bincount(graph_of, minlength=graphs)).tolist()
    return [
        {name: values[start:stop] for name, values in columns.items()}
        for start, stop in pairwise([0, *stops])
    ]


def _check_whole(listings: list[Listing]) -> None:
    """Raises if the file of links was cut short.

    Links come graph by graph, and both ways. A cut leaves one graph with only one direction of some links, or
    the last graphs with none.
    """
    linked = [listing for listing in listings if listing.num_links]
    if (
        len(linked) > 1
        and _is_mirrored(linked[0])
        and _is_mirrored(linked[-2])
        and not _is_mirrored(linked[-1])
    ):
        raise InputError("the last graph with links lacks their other directions; the file is cut short")
    bare = listings[len(linked) :]
    if len(bare) > 1 and all(listing.num_links == 0 and listing.num_nodes > 2 for listing in bare):
        raise InputError(
            f"the last {len(bare):,} of {len(listings):,} graphs have no links; the file is cut short"
        )


def _is_mirrored(listing: Listing) -> bool:
    sources, targets = listing.links().T
    return np.array_equal(np.bincount(sources), np.bincount(targets))


def read_labels(data: bytes, graphs: int) -> list[Hashable]:
    """A label from each line: integers if all are, or else numbers if all are, or else text."""
    lines = [line.strip() for line in as_utf8(data).decode().splitlines() if line.strip()]
    if len(lines) != graphs:
        raise InputError(f"there are {len(lines):,} labels for {graphs:,} graphs; a file may be cut short")
    for kind in (int, float):
        try:
            return list(map(kind, lines))
        except ValueError:
            continue
    return list(lines)
