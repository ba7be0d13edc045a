"""Applies the options that act on a graph wherever it came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.options import ReadOptions
from ntangle._network import Draft, Network, clean_each

_SIDE_NAMES = ("bipartite", "type", "side", "mode")
"""NetworkX marks the sides with the first of these, which always counts, and igraph with the second."""


def finished(
    drafts: Sequence[Draft], options: ReadOptions, threads: int | None
) -> list[Network | InputError]:
    """Cleans the drafts, and gives them the node table and their sides. A refused draft gives its error."""
    networks = clean_each(drafts, options.selection, threads)
    always = options.node_table or options.bipartite
    for place, draft in enumerate(drafts):
        if (always or _SIDE_NAMES[0] in draft.attributes) and isinstance(network := networks[place], Network):
            try:
                joined = options.node_table.join(network) if options.node_table else network
                networks[place] = _with_sides(joined, bool(options.bipartite))
            except InputError as error:
                networks[place] = error
    return networks


def _with_sides(network: Network, wanted: bool) -> Network:
    """Takes the sides from an attribute with two values, if every link crosses between them."""
    names = [name for name in _SIDE_NAMES[: None if wanted else 1] if name in network.node_columns]
    if not (names or wanted) or network.sides is not None:
        return network
    for name in names:
        sides = _two_sides(network.node_columns[name], wanted)
        if sides is not None and (sides[network.edges].sum(axis=1) == 1).all():
            return network.changed(sides=sides)
    if wanted and network.num_edges:
        raise InputError(
            "bipartite=True, but the graph declares no sides that every link crosses; give its nodes an "
            "attribute 'bipartite' of 0 and 1, which node_table= can add"
        )
    return network


def _two_sides(values: NDArray[Any], any_names: bool) -> NDArray[np.bool_] | None:
    if values.dtype.kind in "biuf" and np.isin(values, (0, 1)).all():
        return values.astype(bool)
    names = np.array(list(map(str, values)) if any_names else [])
    return names == max(names) if len(set(names)) == 2 else None
