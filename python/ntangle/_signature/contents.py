"""What a collection of signatures holds, and how collections are cut, joined and renamed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ntangle._errors import InputError
from ntangle._network import READ, AuditRow
from ntangle._signature.table import SignatureTable
from ntangle._words import no_network_named

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Contents:
    """The record behind :class:`ntangle.Signatures`, which is also what a ``.ntangle`` file holds."""

    names: Sequence[str]
    table: SignatureTable
    """A row for each name, in the same order."""
    audit: Sequence[AuditRow]
    """A row for each name, and one for each input that was skipped."""
    labels: Mapping[str, Hashable] = field(default_factory=dict)
    metadata: pd.DataFrame | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The options that the files were read with. New files that are compared with them get the same."""

    @classmethod
    def of_rows(cls, named: Mapping[str, SignatureTable]) -> Contents:
        """From the one-row table of each name."""
        table = SignatureTable.stack(list(named.values()))
        sizes = zip(named, table.nodes.tolist(), table.edges.tolist(), strict=True)
        return cls(
            list(named), table, [AuditRow(name, READ, "", nodes, edges) for name, nodes, edges in sizes]
        )

    @classmethod
    def joined(cls, parts: Sequence[Contents]) -> Contents:
        """One or more collections end to end. Their names must be distinct."""
        table = SignatureTable.stack([part.table for part in parts])
        names = [name for part in parts for name in part.names]
        if len(distinct := set(names)) < len(names):
            raise InputError(
                f"two networks have the name {Counter(names).most_common(1)[0][0]!r}; leave one out, or set "
                "the collections apart with ntangle.signatures({'old': ..., 'new': ...})"
            )
        metadata = None
        if described := [part.metadata for part in parts if part.metadata is not None]:
            import pandas as pd

            metadata = pd.concat(described).reindex(names)
        # An input that several parts skipped keeps one row, and it keeps none if another part has read it.
        audit = {
            row.name: row
            for part in parts
            for row in part.audit
            if row.status == READ or row.name not in distinct
        }
        labels = {name: label for part in parts for name, label in part.labels.items()}
        return cls(names, table, list(audit.values()), labels, metadata, parts[0].reading)

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row of each name."""
        return {name: row for row, name in enumerate(self.names)}

    def row(self, name: object) -> int:
        """The row of a name that a user gave, which is refused if it is unknown."""
        if str(name) not in self.rows:
            raise InputError(no_network_named(name, self.names))
        return self.rows[str(name)]

    def subset(self, names: Sequence[str]) -> Contents:
        """Only these distinct names, in this order."""
        return Contents(
            names,
            self.table.take([self.row(name) for name in names]),
            [self._audit_by_name[name] for name in names],
            {name: self.labels[name] for name in names if name in self.labels},
            None if self.metadata is None or not names else self.metadata.reindex(list(names)),
            self.reading,
        )

    def reordered(self, names: Sequence[str]) -> Contents:
        """All the names in another order. Unlike a subset, it keeps the audit of the skipped inputs."""
        ordered = self.subset(names)
        skipped = [row for row in self.audit if row.name not in self.rows]
        return replace(ordered, audit=[*ordered.audit, *skipped])

    def prefixed(self, key: str) -> Contents:
        """With ``key/`` before each name, or with ``key`` as the name of the only signature."""

        def renamed(name: str) -> str:
            return key if len(self.names) == 1 and name in self.rows else f"{key}/{name}"

        return replace(
            self,
            names=list(map(renamed, self.names)),
            audit=[row._replace(name=renamed(row.name)) for row in self.audit],
            labels={renamed(name): label for name, label in self.labels.items()},
            metadata=None if self.metadata is None else self.metadata.rename(index=renamed),
        )

    @cached_property
    def _audit_by_name(self) -> dict[str, AuditRow]:
        return {row.name: row for row in self.audit if row.status == READ}
