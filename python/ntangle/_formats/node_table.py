"""A table of node attributes, to be joined to networks."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._formats.frames import FrameTable, cell_text, series_attribute
from ntangle._network import Caution, Network
from ntangle._tables import Choices, find_schema, headings, id_text
from ntangle._tables.keys import Key, choose_key, is_positional
from ntangle._tables.records import without_header

if TYPE_CHECKING:
    import pandas as pd


class NodeTable:
    """A table whose rows name nodes, in its index, its first column or a column such as ``id``."""

    def __init__(self, table: pd.DataFrame) -> None:
        import pandas as pd

        self.table = table
        self._columns = {str(name): series_attribute(values) for name, values in table.items()}
        self._positional = is_positional(table.index)
        schema = find_schema(FrameTable(table.head(0)).sample, Choices(), "records")
        names = [str(table.columns[place]) for place in schema.keys]
        keys: dict[str | None, Any] = {} if self._positional else {None: table.index}
        keys |= {name: self._columns[name] for name in names}
        if self._positional and headings.IDENTITIES.isdisjoint(map(headings.plain, names)):
            keys[None] = table.index
        self._keys = {
            name: pd.Index(list(map(cell_text, values.tolist())), dtype=object)
            for name, values in keys.items()
        }

    def join(self, network: Network) -> Network:
        """The network with the table's columns added. Nodes match by id or label; rows add no nodes."""
        if not network.num_nodes:
            return network
        if self._lacks_header(network):
            return self._headless.join(network)
        usable = [
            name
            for name, index in self._keys.items()
            if name is not None or not self._positional or len(index) == network.num_nodes
        ]
        found = [self._match(name, _spellings(network, name)) for name in usable]
        if not any(one.matches for one, _ in found):
            raise InputError(f"no row of node_table names a node such as {network.node_ids[0]!r}")
        chosen = choose_key([one for one, _ in found], "nodes of node_table")
        key, rows = usable[chosen], found[chosen][1]
        best = int((rows >= 0).sum())
        self._refuse_conflicts(key)
        joined = {name: _take(values, rows) for name, values in self._columns.items() if name != key}
        notes = [
            f"{what} ({count:,})"
            for what, count in (
                ("nodes have no row in node_table", network.num_nodes - best),
                ("rows of node_table name no node", len(self.table) - best),
            )
            if count > 0
        ]
        if _is_shifted(network, self._keys[key], rows):
            notes.append(
                Caution(
                    "node_table numbers its rows from 1, but the nodes are numbered from 0, so each node "
                    "may have the row of the one before it; if so, subtract 1 from the table's ids"
                )
            )
        return network.changed(node_columns=joined, notes=tuple(notes))

    def _match(self, name: str | None, spellings: list[list[str]]) -> tuple[Key, NDArray[np.intp]]:
        """A column as a key, under the spelling of the nodes that matches most, and each node's row or -1."""
        index = self._keys[name]
        first = np.append(np.flatnonzero(~index.duplicated()), -1)
        distinct = index if index.is_unique else index[first[:-1]]
        found = (first[distinct.get_indexer(ids)] for ids in spellings)  # type: ignore[arg-type]
        rows = max(found, key=lambda rows: int((rows >= 0).sum()))
        owners = np.full(len(index), -1)
        owners[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        heading = name or (None if self._positional else str(self.table.index.name or ""))
        return Key(heading, index.tolist(), owners), rows

    def _lacks_header(self, network: Network) -> bool:
        """Whether what heads the first column is itself a node."""
        first = next(iter(self._columns), "")
        unknown = headings.plain(first) not in headings.IDENTITIES and first not in self._keys.get(
            first, [first]
        )
        return self._positional and unknown and not first.isdigit() and first in network.node_ids

    @cached_property
    def _headless(self) -> NodeTable:
        return NodeTable(without_header(self.table))

    def _refuse_conflicts(self, key: str | None) -> None:
        index = self._keys[key]
        if not index.is_unique:
            rows = (
                self.table.astype(str)
                .set_axis(range(self.table.shape[1]), axis=1)
                .assign(key=index.to_numpy())
                .drop_duplicates()
            )
            if (repeated := rows["key"][rows["key"].duplicated()]).size:
                raise InputError(f"node_table has different rows for the node {repeated.iloc[0]!r}")


def _is_shifted(network: Network, keys: pd.Index[Any], rows: NDArray[np.intp]) -> bool:
    """Whether the table's ids are exactly 1, 2, 3, ..., and leave a node 0 without a row."""
    has_zero = network.node_ids[0] == "0" and rows[0] < 0
    return has_zero and set(keys) == set(map(str, range(1, len(set(keys)) + 1)))


def _spellings(network: Network, heading: str | None) -> list[list[str]]:
    """The lists of names by which a table could refer to the nodes, the likeliest for its heading first."""
    ids = list(network.node_ids)
    if network.sides is not None and ids[0].startswith("left:"):
        return [ids, [name.partition(":")[2] for name in ids]]
    labels = [network.node_columns[name] for name in ("label", "name", "id") if name in network.node_columns]
    spelled = [list(map(id_text, values.tolist())) for values in labels]
    return [*spelled, ids] if headings.plain(heading or "") in ("label", "name") else [ids, *spelled]


def _take(values: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    if (rows >= 0).all():
        return values[rows]
    return np.where(rows < 0, np.nan if values.dtype.kind in "iuf" else np.array(None), values[rows])
