"""A collection of named signatures that share their options, and the function that loads one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ntangle._errors import InputError
from ntangle._input import network
from ntangle._interactive import hiding, notebook_html
from ntangle._metrics import MetricName
from ntangle._network import audit_table
from ntangle._signature import storage
from ntangle._signature.contents import Contents
from ntangle._signature.options import Options
from ntangle._signature.search import search
from ntangle._signature.single import Signature
from ntangle._signature.table import SignatureTable
from ntangle._words import counted, listed, no_network_named

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


@hiding("contents", "table")
@dataclass(frozen=True, eq=False, repr=False)
class Signatures(Mapping[str, Signature]):
    """An ordered mapping of names to signatures. Make one with :func:`ntangle.signatures`.

    It stands in for its networks in :func:`ntangle.compare` and :func:`ntangle.evolve`, so that they are
    measured only once.

    See Also
    --------
    signatures : Computes them.
    load : Opens saved ones.
    """

    contents: Contents
    """The record that the rest of ntangle works on.

    :meta private:
    """

    @property
    def table(self) -> SignatureTable:
        """The signatures as arrays, for the rest of ntangle.

        :meta private:
        """
        return self.contents.table

    @property
    def options(self) -> Options:
        """The options that they were made with. ``options.metrics`` names the metrics that they serve."""
        return self.table.options

    @property
    def num_nodes(self) -> NDArray[np.int64]:
        """The number of nodes of each network, in order."""
        return self.table.nodes.copy()

    @property
    def num_edges(self) -> NDArray[np.int64]:
        """The number of edges of each network, in order."""
        return self.table.edges.copy()

    @property
    def largest_components(self) -> NDArray[np.int64]:
        """The number of nodes in the largest component of each network, in order."""
        return self.table.largest_components.copy()

    @property
    def audit(self) -> pd.DataFrame:
        """The audit of the networks that these signatures came from."""
        return audit_table(self.contents.audit)

    @property
    def labels(self) -> pd.Series[Any] | None:
        """The class of each network, if the input came with classes."""
        import pandas as pd

        labels = self.contents.labels
        return pd.Series(dict(labels), name="label").reindex(list(self)) if labels else None

    @property
    def metadata(self) -> pd.DataFrame | None:
        """What the input said about each network, such as the start of a snapshot."""
        return None if self.contents.metadata is None else self.contents.metadata.copy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the signatures to one file, with their options, labels, metadata and audit.

        Parameters
        ----------
        path
            By convention its name ends in ``.ntangle``. Any file of that name is replaced, but only once the
            new one is whole.

        See Also
        --------
        load : Opens the file.
        """
        storage.write(self.contents, path)

    def nearest(
        self,
        graph: Any,
        *,
        k: int = 5,
        metric: MetricName = "ks",
        sizes: Iterable[int] | int | None = None,
        threads: int | None = None,
    ) -> pd.Series[float]:
        """The networks in this collection that are most like a given one. The search is exact.

        Parameters
        ----------
        graph
            A signature, the name of one in this collection, or anything that :func:`ntangle.network` takes.
            A new network is measured with the options of the collection.
        k
            How many to find.
        metric
            As in :func:`ntangle.compare`. The signatures must have been made for it.
        sizes
            The sizes of the combined distance, by default all that are held. At a single size, networks that
            are too small for it are never found.
        threads
            How many threads to use, all cores by default.

        Returns
        -------
        pandas.Series
            Distances by name, nearest first. Ties keep the order of the collection. ``attrs["sizes"]`` gives
            the sizes that were compared.

        Examples
        --------
        >>> import ntangle as nt
        >>> known = nt.signatures({"path": [(0, 1), (1, 2)], "triangle": [(0, 1), (1, 2), (2, 0)]})
        >>> known.nearest([("a", "b"), ("a", "c")], k=1).to_dict()
        {'path': 0.0}
        """
        import pandas as pd

        if isinstance(graph, str) and graph in self and not os.path.isfile(graph):
            graph = self[graph]
        if isinstance(graph, str | os.PathLike):
            graph = load(graph) if storage.is_saved(graph) else network(graph, **self.contents.reading)
        if isinstance(graph, Signatures):
            if len(graph) != 1:
                raise InputError(f"a search is for one network, and these are {len(graph):,} signatures")
            [graph] = graph.values()
        found, compared = search(self.table, graph, k, metric, sizes, threads)
        index = pd.Index([self.contents.names[row] for _, row in found], name="name")
        result = pd.Series([distance for distance, _ in found], index=index, name="distance", dtype=float)
        result.attrs["sizes"] = compared
        return result

    def subset(self, names: Iterable[str]) -> Signatures:
        """Some of the signatures, with their labels and metadata.

        Parameters
        ----------
        names
            The networks to keep, in the order wanted.

        Returns
        -------
        Signatures
        """
        kept = list(dict.fromkeys(map(str, [names] if isinstance(names, str) else names)))
        return Signatures(self.contents.subset(kept))

    def join(self, *others: Signatures) -> Signatures:
        """These signatures followed by those of other collections.

        Parameters
        ----------
        *others
            Collections with other names, whose options differ from these at most in seed and accuracy.

        Returns
        -------
        Signatures
        """
        if odd := [other for other in others if not isinstance(other, Signatures)]:
            raise InputError(f"only signatures can be joined, not {odd[0]!r}; ntangle.signatures takes a mix")
        return Signatures(Contents.joined([part.contents for part in (self, *others)]))

    def __getitem__(self, name: str) -> Signature:
        if name not in self.contents.rows:
            raise KeyError(no_network_named(name, self.contents.names))
        return Signature(self.table.take([self.contents.rows[name]]))

    def __contains__(self, name: object) -> bool:
        return name in self.contents.rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.contents.names)

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def __len__(self) -> int:
        return len(self.contents.names)

    def __repr__(self) -> str:
        names = f" ({listed(self.contents.names, 3, repr)})" * bool(self)
        return f"<Signatures: {len(self):,}{names}, {self.options.summary()}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        table = self.table
        columns = {"nodes": table.nodes, "edges": table.edges, "largest_component": table.largest_components}
        shown = pd.DataFrame(columns, list(self))
        sentences = [f"They serve {listed(self.options.metrics)}."]
        if skipped := len(self.contents.audit) - len(self):
            sentences.append(f"The audit also lists {counted(skipped, 'skipped input')}.")
        labels = self.labels
        return notebook_html(self, sentences, shown if labels is None else shown.join(labels))


def load(path: str | os.PathLike[str]) -> Signatures:
    """Opens the signatures that :meth:`Signatures.save` or ``ntangle signature`` wrote. It runs no code.

    Parameters
    ----------
    path
        A ``.ntangle`` file.

    Returns
    -------
    Signatures
        With the options, labels and audit that they were saved with.

    Raises
    ------
    InputError
        If the file is missing, damaged, or of a newer format than this release knows.

    See Also
    --------
    signatures : Computes them.
    load_model : Opens a saved model.

    Examples
    --------
    >>> import tempfile, ntangle as nt
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     nt.signatures({"path": [(0, 1), (1, 2)]}).save(f"{folder}/known.ntangle")
    ...     nt.load(f"{folder}/known.ntangle")
    <Signatures: 1 ('path'), growth, n = 3..20>
    """
    return Signatures(storage.read(path))
