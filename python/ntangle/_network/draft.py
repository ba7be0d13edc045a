"""From what an input lists to a Network, through the one cleaning rule in Rust."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._errors import InputError
from ntangle._network.attributes import Attributes, numeric_names
from ntangle._network.audit import Caution
from ntangle._network.network import Network
from ntangle._network.selection import Selection, no_weights

_COMPLETE = "every possible link is present, so only the weights tell it from any other of its size"
_ALL_LINKS = Selection()
_LEAST_ACROSS = 6
"""Two sides with fewer pairs than this are often all linked by chance."""


@dataclass(slots=True)
class Draft:
    """A graph before cleaning. Attributes and sides follow the order of the listing's ids."""

    listing: _core.Listing
    attributes: Attributes = field(default_factory=dict)
    sides: NDArray[np.bool_] | None = None
    notes: tuple[str, ...] = ()
    """What was assumed, for the audit. A :class:`Caution` draws a warning too."""
    pairs: int | None = None
    """Sources times targets, for a table whose rows carry numbers."""
    edge_attributes: Attributes = field(default_factory=dict)
    """They follow the order of the listing's links."""
    unread_numbers: tuple[str | int, ...] = ()
    """What ``weight=`` would take for each column of numbers that is not among ``edge_attributes``."""
    name: str | None = None
    """Its name among the networks of its input, if the input gives one."""
    label: Hashable = None
    """Its class, if the input gives one."""
    schema: object = None
    """How a table was understood, for ``inspect``."""


def clean_each(
    drafts: Sequence[Draft], selection: Selection = _ALL_LINKS, threads: int | None = None
) -> list[Network | InputError]:
    """Cleans the drafts in one parallel call, using them up. A refused draft gives its error."""
    refused: dict[int, InputError] = {}
    for draft in drafts:
        if draft.edge_attributes:
            draft.listing.trace_edges()
    for place, draft in enumerate(drafts) if (given := selection.given) else ():
        if draft.listing.num_links and not draft.listing.weighted:
            refused[place] = no_weights(
                given[0], [*draft.unread_numbers, *numeric_names(draft.edge_attributes)]
            )
        if draft.sides is not None:
            draft.listing.set_pairs(_pairs_across(draft.sides))
    graphs = _core.clean([draft.listing for draft in drafts], *selection, threads)
    results: list[Network | InputError] = [
        _network(graph, draft) if isinstance(graph, _core.Graph) else graph
        for graph, draft in zip(graphs, drafts, strict=True)
    ]
    for place, error in refused.items():
        results[place] = error
    return results


def clean(draft: Draft, min_weight: float | None = None, threads: int | None = None) -> Network:
    [result] = clean_each([draft], Selection(min_weight=min_weight), threads)
    if isinstance(result, InputError):
        raise result
    return result


def _network(graph: _core.Graph, draft: Draft) -> Network:
    attributes, sides, notes, of_edges = draft.attributes, draft.sides, draft.notes, draft.edge_attributes
    if (attributes or sides is not None) and (origin := graph.origin()) is not None:
        attributes = {name: values[origin] for name, values in attributes.items()}
        sides = None if sides is None else sides[origin]
    if of_edges:
        rows = graph.edge_origin()
        of_edges = {name: values[rows] for name, values in of_edges.items()}
    if (graph.weighted or draft.pairs) and _is_complete(graph, draft):
        remedy = "weighted=True uses them, and min_weight=" if graph.weighted else "weight= with min_weight="
        note = f"{_COMPLETE}; {remedy} keeps the strong links"
        # Comparing refuses complete weighted networks itself, but cannot know of numbers that were not read.
        notes += (note if graph.weighted or graph.num_nodes <= 3 else Caution(note),)
    return Network(graph, attributes, sides, notes, of_edges, draft.unread_numbers)


def _pairs_across(sides: NDArray[np.bool_]) -> int:
    second = int(sides.sum())
    return second * (len(sides) - second)


def _is_complete(graph: _core.Graph, draft: Draft) -> bool:
    """Whether every pair is linked. A single edge and a star do not count."""
    nodes, edges, _, loops, repeats, reciprocal, *_ = graph.counts()
    if repeats and not graph.weighted:
        return False
    across = draft.pairs or (0 if draft.sides is None else _pairs_across(draft.sides))
    complete = edges == nodes * (nodes - 1) // 2 >= 3 or edges + loops + reciprocal == across >= max(
        _LEAST_ACROSS, nodes
    )
    return complete and (graph.weights_differ or not graph.weighted)
