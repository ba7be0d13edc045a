"""A lazy, ordered collection of named networks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

from ntangle._errors import InputError
from ntangle._interactive import hiding, notebook_html
from ntangle._network.audit import READ, audit_table
from ntangle._network.loader import KEPT_BYTES, Loader
from ntangle._network.network import Network
from ntangle._network.source import Batch, Source, grouped_by_size
from ntangle._words import listed, no_network_named

if TYPE_CHECKING:
    import pandas as pd


@hiding("loader", "link_options")
class Networks(Mapping[str, Network]):
    """An ordered mapping of names to networks, loaded on demand. Make one with :func:`ntangle.read`.

    See Also
    --------
    ntangle.read : Makes one from files, folders or graphs in memory.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        metadata: pd.DataFrame | None = None,
        link_options: Mapping[str, Any] | None = None,
        kept_bytes: int = KEPT_BYTES,
    ) -> None:
        self.loader = Loader(sources, kept_bytes)
        # These options said what a link is. Saved signatures and models remember them.
        self.link_options = dict(link_options or {})
        self._metadata = metadata

    @property
    def labels(self) -> pd.Series[Any] | None:
        """The class of each network, if the input came with classes."""
        import pandas as pd

        labels = self.loader.labels()
        return pd.Series(labels, name="label").reindex(list(self)) if labels else None

    @property
    def metadata(self) -> pd.DataFrame | None:
        """What is known about each network besides its links, such as the start of a snapshot."""
        return None if self._metadata is None else self._metadata.copy()

    @property
    def audit(self) -> pd.DataFrame:
        """A row for each network and each skipped input: its status, and what cleaning changed."""
        return audit_table(self.loader.audit())

    def subset(self, names: Iterable[str]) -> Networks:
        """Some of the networks, with their labels and metadata. They are still loaded only when needed.

        Parameters
        ----------
        names
            The networks to keep, in the order wanted.

        Returns
        -------
        Networks
            A new collection, which shares this one's inputs.

        Raises
        ------
        InputError
            If a name is unknown or repeated.

        Examples
        --------
        >>> import ntangle as nt
        >>> list(nt.model_families(each=1).subset(["lattice-1", "random-1"]).labels)
        ['lattice', 'random']
        """
        names = [names] if isinstance(names, str) else list(names)
        if unknown := [name for name in names if name not in self]:
            raise InputError(no_network_named(unknown[0], self))
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"the name {repeated[0]!r} is given twice")
        rows = (row for row in self.loader.audit() if row.status == READ)
        sizes, labels = {row.name: (row.nodes or 0) + (row.edges or 0) for row in rows}, self.loader.labels()
        sources = [
            _Chosen(self.loader, group, total, {name: labels[name] for name in group if name in labels})
            for group, total in grouped_by_size((name, sizes[name]) for name in names)
        ]
        metadata = self.metadata
        return Networks(sources, None if metadata is None else metadata.reindex(names), self.link_options)

    def __getitem__(self, name: str) -> Network:
        if isinstance(name, Integral):
            raise KeyError(
                f"{name} is no name, since names are text; for scikit-learn, pass list(networks.values())"
            )
        return self.loader.get(name)

    def __contains__(self, name: object) -> bool:
        return name in self.loader.index()

    def __iter__(self) -> Iterator[str]:
        return iter(self.loader.index())

    def __len__(self) -> int:
        return len(self.loader.index())

    def __repr__(self) -> str:
        return f"<Networks: {len(self):,} ({listed(self, 3, repr)})>"

    def _repr_html_(self) -> str:
        # A column of counts that are all zero, or of notes that are all empty, would only widen the table.
        audit = self.audit
        changes = [name for name in audit.columns.drop(["status", "nodes", "edges"]) if audit[name].any()]
        return notebook_html(self, table=audit[["status", "nodes", "edges", *changes]])

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


@dataclass(frozen=True, eq=False)
class _Chosen(Source):
    """Some networks of another collection."""

    whole: Loader
    names: Sequence[str]
    edges: int
    labels: dict[str, Hashable]

    def load(self, threads: int | None) -> Batch:
        # In the order of the whole, so that none of its batches is loaded twice.
        wanted = set(self.names)
        found = {name: self.whole.get(name, threads) for name in self.whole.index() if name in wanted}
        return Batch({name: found[name] for name in self.names}, labels=self.labels, ready=wanted)
