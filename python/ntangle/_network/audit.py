"""The record of what was read, changed and skipped."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ntangle._checks import warn
from ntangle._network.network import Network

if TYPE_CHECKING:
    import pandas as pd

READ = "read"
NOT_A_NETWORK = "not a network"
FAILED = "failed"


class Caution(str):
    """A note that the user is also warned of, once, when the network is read."""

    __slots__ = ()


class AuditRow(NamedTuple):
    """One network, or one input that gave none. Plain values, so that it can be stored."""

    name: str
    status: str
    note: str = ""
    nodes: int | None = None
    edges: int | None = None
    isolated: int | None = None
    loops: int | None = None
    repeats: int | None = None
    reciprocal: int | None = None
    zero_weight: int | None = None
    below_min_weight: int | None = None

    @classmethod
    def of(cls, name: str, network: Network) -> AuditRow:
        """The row of a network that was read. Its note is a :class:`Caution` if any of the network's is."""
        note = ""
        if notes := network.notes:
            note = (Caution if Caution in map(type, notes) else str)("; ".join(notes))
        # This skips the named tuple's own constructor, which is slow over thousands of tiny networks.
        return tuple.__new__(cls, (name, READ, note, *network.core.counts()))

    def without_caution(self) -> AuditRow:
        return self._replace(note=str(self.note)) if isinstance(self.note, Caution) else self


def warn_of_cautions(rows: Iterable[AuditRow]) -> None:
    """Gives one warning for all the rows whose note is a :class:`Caution`."""
    if cautioned := [row for row in rows if isinstance(row.note, Caution)]:
        first, others = cautioned[0], len(cautioned) - 1
        warn(f"{first.name}{f' and {others:,} more (see the audit)' * bool(others)}: {first.note}")


def audit_table(rows: Iterable[AuditRow]) -> pd.DataFrame:
    import pandas as pd

    table = pd.DataFrame(list(rows), columns=AuditRow._fields).set_index("name")
    return table.astype(dict.fromkeys(table.columns.drop(["status", "note"]), "Int64"))
