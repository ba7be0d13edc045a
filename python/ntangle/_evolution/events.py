"""A list of links on one set of nodes, and networks built on demand from parts of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._core import evolution as core
from ntangle._network import Network, Selection


class Events(NamedTuple):
    """The two ends of each event, and its weight if the log has weights."""

    links: NDArray[np.uint32]
    weights: NDArray[np.float64] | None

    def part(self, start: int, stop: int) -> Events:
        """A view of a run of the events. A pickle of it holds only that run."""
        return Events(self.links[start:stop], None if self.weights is None else self.weights[start:stop])

    def take(self, positions: NDArray[Any]) -> Events:
        return Events(
            self.links.take(positions, axis=0), None if self.weights is None else self.weights[positions]
        )


class SnapshotEvents(NamedTuple):
    """The events from which one network is built."""

    events: Events
    repeats: int = 0
    """How many repeated events were merged beforehand, which the audit must still count."""
    nodes: NDArray[np.uint32] | None = None
    """Nodes that are kept even if they have no link."""


@dataclass(frozen=True, eq=False)
class Log:
    """A list of events, and the rules by which networks are built from parts of it."""

    whole: Network
    """A network with every node and its attributes. The ends of the events are positions among its nodes."""
    events: Events
    directed: bool = False
    """Whether ``a b`` and ``b a`` are different arcs."""
    selection: Selection = field(default_factory=Selection)
    counted: bool = True
    """Whether events without weights weigh 1 each, so that a link weighs as much as it has events."""

    def having(self, events: Events) -> Log:
        """The same log with other events."""
        return replace(self, events=events)

    def first_seen(self, directed: bool, threads: int | None) -> NDArray[np.uint32]:
        """For each event, the position of the first between its nodes, or ``NO_LINK``."""
        return core.first_seen(self.events, self.whole.num_nodes, directed, threads)

    def build(self, pieces: Sequence[SnapshotEvents], threads: int | None) -> list[Network]:
        """A network for each set of events."""
        whole, sides, networks = self.whole, self.whole.sides, []
        for graph in core.build(
            whole.core, sides, pieces, self.directed, self.counted, self.selection, threads
        ):
            nodes = graph.origin() if whole.node_columns or sides is not None else None
            columns = {name: values[nodes] for name, values in whole.node_columns.items()}
            networks.append(Network(graph, columns, None if sides is None else sides[nodes], whole.notes))
        return networks
