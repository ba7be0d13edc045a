"""The immutable, cleaned form of one graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._interactive import hiding, notebook_html
from ntangle._network.attributes import Attributes, numeric_names
from ntangle._words import listed

if TYPE_CHECKING:
    import pandas as pd
    import rustworkx as rx

_CHANGES = ("isolated", "loops", "repeats", "reciprocal", "zero_weight", "below_min_weight")


_OWN_BYTES, _BYTES_A_VALUE = 1000, 16
"""About what Python's objects take for a network, and for each value of an attribute."""


@hiding("changed", "core", "edge_columns", "edge_rows", "nbytes", "node_columns")
@dataclass(eq=False, repr=False)
class Network:
    """A simple graph with text ids, in label order. Make one with :func:`ntangle.network`.

    Its edges are undirected. It also keeps the arcs that they stand for, which ``directed=True`` uses.

    See Also
    --------
    ntangle.network : Makes one from a graph in memory or a file.
    Networks : A collection of them.

    Examples
    --------
    >>> import ntangle as nt
    >>> network = nt.network([("b", "a"), ("b", "c"), ("c", "b")])
    >>> network.edges.tolist(), network.arcs.tolist()
    ([[0, 1], [1, 2]], [[1, 0], [1, 2], [2, 1]])
    """

    _graph: _core.Graph
    _attributes: Attributes = field(default_factory=dict)
    _sides: NDArray[np.bool_] | None = None
    _notes: tuple[str, ...] = ()
    _edge_attributes: Attributes = field(default_factory=dict)
    _unread_numbers: tuple[str | int, ...] = ()

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it takes, counting Python's own objects.

        :meta private:
        """
        graph, values = self._graph, 0
        if self._attributes or self._edge_attributes:
            values = graph.num_nodes * len(self._attributes) + graph.num_edges * len(self._edge_attributes)
        return _OWN_BYTES + graph.nbytes + _BYTES_A_VALUE * values

    @property
    def core(self) -> _core.Graph:
        """The graph as the Rust kernels take it.

        :meta private:
        """
        return self._graph

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed in reading the input."""
        return self._notes

    @property
    def num_nodes(self) -> int:
        """The number of nodes, counting isolated ones."""
        return self._graph.num_nodes

    @property
    def num_edges(self) -> int:
        """The number of undirected edges, after cleaning."""
        return self._graph.num_edges

    @cached_property
    def node_ids(self) -> tuple[str, ...]:
        """The id of each node. A node's position here is its index everywhere else."""
        return tuple(self._graph.node_ids())

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A table with a row for each node id and a column for each attribute."""
        import pandas as pd

        return pd.DataFrame(dict(self._attributes), index=pd.Index(self.node_ids, name="id"), copy=True)

    @property
    def node_columns(self) -> Attributes:
        """The node attributes as arrays by name, which are not copies and must not be changed.

        :meta private:
        """
        return self._attributes

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """A table with a row for each of :attr:`edges`, by its ends, and a column for each attribute.

        An edge that was listed more than once has the values of its first listing.
        """
        import pandas as pd

        index = pd.MultiIndex([self.node_ids] * 2, list(self.edges.T), names=["source", "target"])
        return pd.DataFrame(dict(self._edge_attributes), index=index, copy=True)

    @property
    def edge_columns(self) -> Attributes:
        """The edge attributes as arrays by name, which are not copies and must not be changed.

        :meta private:
        """
        return self._edge_attributes

    @property
    def edges(self) -> NDArray[np.uint32]:
        """An (m, 2) array of node indices, smaller end first, sorted."""
        return self._graph.edges()

    @property
    def weights(self) -> NDArray[np.float64] | None:
        """The weight of each of :attr:`edges` (NaN where it is missing), or None without weights."""
        return self._graph.weights()

    @property
    def weighted(self) -> bool:
        """Whether the links have weights."""
        return self._graph.weighted

    @property
    def weight_candidates(self) -> list[str | int]:
        """The input's other numbers for each link, as ``weight=`` would name them."""
        return [*self._unread_numbers, *numeric_names(self._edge_attributes)]

    @property
    def directed(self) -> bool:
        """Whether the input declared direction. A plain list of links does not, but still keeps its arcs."""
        return self._graph.directed

    @property
    def arcs(self) -> NDArray[np.uint32]:
        """An array of node indices with a sorted row ``source, target`` for each arc.

        An edge of an input that is declared undirected is an arc each way.
        """
        return self._graph.arcs()

    @property
    def arc_weights(self) -> NDArray[np.float64] | None:
        """The weight of each of :attr:`arcs`, or None without weights."""
        return self._graph.arc_weights()

    @property
    def sides(self) -> NDArray[np.bool_] | None:
        """True for each node of the second side, or None unless the input declared two sides."""
        return None if self._sides is None else self._sides.copy()

    @property
    def audit(self) -> dict[str, Any]:
        """How many listed links each part of the cleaning rule removed, and how many nodes are isolated.

        If anything was assumed in reading the input, ``"note"`` says what.
        """
        counts = dict(zip(_CHANGES, self._graph.counts()[2:], strict=True))
        return {**counts, "note": "; ".join(self._notes)} if self._notes else counts

    @overload
    def to_rustworkx(self, *, directed: Literal[False] = False) -> rx.PyGraph[Any, Any]: ...
    @overload
    def to_rustworkx(self, *, directed: Literal[True]) -> rx.PyDiGraph[Any, Any]: ...
    @overload
    def to_rustworkx(self, *, directed: bool) -> rx.PyGraph[Any, Any] | rx.PyDiGraph[Any, Any]: ...
    def to_rustworkx(self, *, directed: bool = False) -> rx.PyGraph[Any, Any] | rx.PyDiGraph[Any, Any]:
        """A rustworkx graph with indices 0..N-1.

        Parameters
        ----------
        directed
            Gives a ``PyDiGraph`` of the arcs, and not a ``PyGraph`` of the edges.

        Returns
        -------
        PyGraph or PyDiGraph
            A node's payload is a dict of its ``"id"`` and attributes. An edge's is a dict of its ``"weight"``
            and attributes, or None if it has neither. Both arcs of a pair have the attributes of its edge.
        """
        import rustworkx as rx

        columns = {name: values.tolist() for name, values in self._attributes.items()}
        if "id" in columns:
            columns["id_attribute"] = columns.pop("id")
        graph: rx.PyGraph[Any, Any] | rx.PyDiGraph[Any, Any] = rx.PyDiGraph() if directed else rx.PyGraph()
        graph.add_nodes_from(_records({"id": self.node_ids, **columns}))
        links, weights = (self.arcs, self.arc_weights) if directed else (self.edges, self.weights)
        values = dict(self._edge_attributes)
        if directed and values:
            rows = self.edge_rows(links)
            values = {name: column[rows] for name, column in values.items()}
        if weights is not None:
            values["weight"] = weights
        if values:
            payloads = _records({name: column.tolist() for name, column in values.items()})
            graph.extend_from_weighted_edge_list(list(zip(*links.T.tolist(), payloads, strict=True)))
        else:
            graph.extend_from_edge_list(list(zip(*links.T.tolist(), strict=True)))
        return graph

    def edge_rows(self, arcs: NDArray[np.uint32]) -> NDArray[np.intp]:
        """The row of :attr:`edges` to which each of some :attr:`arcs` belongs.

        :meta private:
        """
        key = np.array([self.num_nodes, 1], np.int64)
        return np.searchsorted(self.edges @ key, np.sort(arcs) @ key)

    def changed(
        self,
        *,
        node_columns: Attributes | None = None,
        sides: NDArray[np.bool_] | None = None,
        notes: Iterable[str] = (),
    ) -> Network:
        """A copy with these node attributes and notes added, and with these sides if any are given.

        :meta private:
        """
        return replace(
            self,
            _attributes={**self._attributes, **(node_columns or {})},
            _sides=self._sides if sides is None else sides,
            _notes=(*self._notes, *notes),
        )

    def __repr__(self) -> str:
        return f"<Network: {self.num_nodes:,} nodes, {self.num_edges:,} edges>"

    def _repr_html_(self) -> str:
        import pandas as pd

        kind = ["directed" if self.directed else "undirected", "weighted" if self.weighted else "unweighted"]
        sentences = [f"It is {listed(kind + ['bipartite'] * (self._sides is not None))}."]
        for owner, attributes in (("nodes", self._attributes), ("edges", self._edge_attributes)):
            if attributes:
                sentences.append(f"Its {owner} have the attributes {listed(attributes, spell=repr)}.")
        return notebook_html(self, sentences, pd.DataFrame(self.audit, index=["audit"]))


def _records(columns: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
