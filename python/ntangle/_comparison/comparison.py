"""The result of comparing a collection of networks."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._comparison import graphs, outliers, scaling
from ntangle._comparison.tree import Tree, upgma
from ntangle._distance import Pairs
from ntangle._errors import InputError, LimitError
from ntangle._interactive import ROWS_IN_A_NOTEBOOK, hiding, notebook_html
from ntangle._metrics import Metric, metric_named
from ntangle._signature import Signatures, Statistic, traits
from ntangle._signature.options import spell_sizes
from ntangle._words import counted

if TYPE_CHECKING:
    import pandas as pd
    import rustworkx as rx

MAX_NETWORKS = 30_000
"""The limit for anything that needs all pairs. The square matrix of this many networks takes 7.2 GB."""


@hiding("condensed", "errors", "has_networks", "included", "pairs", "row")
class Comparison:
    """Distances between networks, computed on demand. Make one with :func:`ntangle.compare`.

    The n-tangle metrics have a distance at each subgraph size ``n``. Wherever ``n`` is None, the *combined*
    distance is meant: the mean over the statistics and over the sizes that either network reaches, in which a
    size that only one reaches counts as 1. The other metrics have no sizes, and refuse ``n``.

    Attributes
    ----------
    metric
        The name of the distance.
    sizes
        The sizes of the combined distance: those given, or else the default ones that any network reaches.
        It is empty for a metric without sizes.
    threads
        How many threads compute the distances, or None for all cores.

    See Also
    --------
    compare : Makes one.
    explain : Which properties of the networks account for the distances.
    report : One page with the findings and figures.
    """

    has_networks = True
    """False if the distances were given as a matrix, so that there are no signatures and no sizes.

    :meta private:
    """

    def __init__(self, signatures: Signatures, metric: str, threads: int | None = None) -> None:
        self._signatures, self._table = signatures, signatures.table
        self.metric, self.threads = metric, threads
        self.sizes = self._table.combined_sizes if self.definition.has_sizes else ()
        self._latest: tuple[int | None, NDArray[np.float64]] | None = None

    @property
    def definition(self) -> Metric:
        """The facts about the metric.

        ``highest`` is its largest value, ``triangle`` says whether it obeys the triangle inequality, and
        ``methods`` and ``citation`` are text for a paper.
        """
        return metric_named(self.metric)

    @property
    def signatures(self) -> Signatures:
        """The signatures that are compared. A comparison of precomputed distances has none, and raises."""
        return self._signatures

    @property
    def label(self) -> str:
        """What to call the distance in a sentence, such as ``weighted KS``."""
        weighted = traits.used_weights(self._table, self.definition)
        return self.definition.labelled(weighted, self.signatures.options.directed)

    @property
    def names(self) -> list[str]:
        """The names of the networks, in the order of the input."""
        return list(self.signatures)

    @property
    def labels(self) -> pd.Series[Any] | None:
        """The class of each network, if the input came with classes."""
        return self.signatures.labels if self.has_networks else None

    @property
    def metadata(self) -> pd.DataFrame | None:
        """What the input said about each network, such as the start of a snapshot."""
        return self.signatures.metadata if self.has_networks else None

    @property
    def num_nodes(self) -> NDArray[np.int64] | None:
        """The number of nodes of each network, or None if only the distances were given."""
        return self.signatures.num_nodes if self.has_networks else None

    @property
    def num_edges(self) -> NDArray[np.int64] | None:
        """The number of edges of each network, or None if only the distances were given."""
        return self.signatures.num_edges if self.has_networks else None

    @property
    def largest_components(self) -> NDArray[np.int64] | None:
        """The nodes in the largest component of each network, or None if only the distances were given."""
        return self.signatures.largest_components if self.has_networks else None

    @property
    def audit(self) -> pd.DataFrame:
        """The audit of the input, with each network's reach and whether trees and graphs include it."""
        import pandas as pd

        largest, included = self.signatures.largest_components, self.included()
        # For each network, the sizes that lie between half of its largest component and the whole.
        spans = np.searchsorted(self.sizes, [largest / 2, largest], side="right").T.tolist()
        spelled = {(first, end): spell_sizes(self.sizes[first:end]) for first, end in set(map(tuple, spans))}
        reach = pd.DataFrame(
            {
                "largest_component": pd.array(largest, "Int64"),
                "included": included,
                "left_out": np.where(included, "", f"no component has {spell_sizes(self.sizes)} nodes"),
                "sizes_above_half": [spelled[first, end] for first, end in spans],
            },
            index=self.names,
        )
        audit = self.signatures.audit.join(reach)
        audit = audit.assign(included=audit["included"].eq(True)).fillna(
            {"left_out": "", "sizes_above_half": ""}
        )
        audit = audit.astype({"included": bool}).rename_axis("name")
        labels = self.labels
        return audit if labels is None else audit.join(labels.astype(object))

    def subset(self, names: Iterable[str]) -> Comparison:
        """The comparison of some of the networks. No distance changes.

        Parameters
        ----------
        names
            The networks to keep, in the order wanted.

        Returns
        -------
        Comparison
        """
        return Comparison(self.signatures.subset(names), self.metric, self.threads)

    def row(self, name: object) -> int:
        """The position of a network among :attr:`names`.

        :meta private:
        """
        return self.signatures.contents.row(name)

    def unused(self) -> list[str]:
        """What the input had and the distance did not use: weights, direction, or shared nodes.

        Returns
        -------
        list of str
            A sentence for each, which names the option that would use it.
        """
        return list(traits.unused(self._table, self.definition).values()) if self.has_networks else []

    def included(self, n: int | None = None) -> NDArray[np.bool_]:
        """Whether each network has distances. All do, except at a single size that some are too small for.

        :meta private:
        """
        undefined = self.pairs(n).undefined
        return np.ones(len(self.names), bool) if undefined is None else ~undefined

    def left_out(self, n: int | None = None) -> list[str]:
        """The networks that have no distances at a single size, because no component of theirs is so large.

        Trees and graphs at that size leave them out.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance, which leaves out no network unless it has
            only one size.

        Returns
        -------
        list of str
        """
        names = self.names
        return [names[row] for row in np.flatnonzero(~self.included(n)).tolist()]

    def pairs(self, n: int | None = None, *, statistic: Statistic | None = None) -> Pairs:
        """An object that computes the distances between any rows, without the whole matrix.

        :meta private:
        """
        self.definition.check_choice_of_size(statistic)
        return self._table.pairs(self.metric, self._sizes(n), statistic, self.threads)

    def errors(self, n: int | None = None) -> NDArray[np.float64]:
        """Each network's share of the 95% bound on a distance: 0 if it is exact, and NaN if it is unknown.

        :meta private:
        """
        return self._table.error_shares(self.metric, self._sizes(n))

    def condensed(self, n: int | None = None) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The included rows in order of name, and the distances among them in SciPy's condensed form.

        The order of names makes ties independent of the order of the input. The array is kept for the next
        call, so do not write to it.

        :meta private:
        """
        rows = self._rows_by_name(n)
        check_count(len(rows))
        latest = self._latest
        if latest is None or latest[0] != n:
            self._latest = latest = None  # The old distances are freed before the new ones are made.
            self._latest = latest = n, self.pairs(n).condensed(rows)
        return rows, latest[1]

    def distances(self, n: int | None = None, *, statistic: Statistic | None = None) -> pd.DataFrame:
        """The square matrix of distances, with the networks in the order of the input.

        Parameters
        ----------
        n
            One subgraph size. Networks that are too small for it get NaN.
        statistic
            One statistic, in place of the mean over all that were measured.

        Returns
        -------
        pandas.DataFrame
            A row and a column for each network.

        See Also
        --------
        bounds : How far sampling may have moved each distance.
        ntangle.plot.heatmap : Draws the matrix.
        """
        check_count(count := len(self.names))
        pairs, latest = self.pairs(n, statistic=statistic), self._latest
        if latest is not None and latest[0] == n and statistic is None and self.included(n).all():
            # A copy costs about as much as the quickest distances, and far less than the others.
            return self._frame(graphs.square(latest[1], self._rows_by_name(n)))
        return self._frame(pairs.square(np.arange(count)))

    def bounds(self, n: int | None = None) -> pd.DataFrame:
        """How far sampling may have moved each of :meth:`distances`: the sum of two 95% error bounds.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        pandas.DataFrame
            A row and a column for each network. It is 0 for an exact distance. It is NaN where no bound is
            known, as for a sampled Jensen-Shannon distance, which a KS error does not bound.
        """
        check_count(len(self.names))
        errors = self.errors(n)
        return self._frame(np.add.outer(errors, errors))

    def by_size(self, a: str, b: str, *, statistic: Statistic | None = None) -> pd.Series[float]:
        """The distance between two networks at each subgraph size that the signatures hold.

        Parameters
        ----------
        a, b
            The names of the networks.
        statistic
            One statistic, in place of the mean over all that were measured.

        Returns
        -------
        pandas.Series
            Distances by size. They are NaN at the sizes that either network is too small for.

        See Also
        --------
        ntangle.plot.by_size : Draws them.
        """
        import pandas as pd

        self.definition.check_choice_of_size("by_size")
        table, sizes = self._table.take([self.row(a), self.row(b)]), self._table.options.sizes
        distances = [table.pairs(self.metric, [n], statistic, 1).between(0, 1) for n in sizes]
        return pd.Series(distances, index=pd.Index(sizes, name="n"), name="distance")

    def by_part(self, a: str, b: str) -> pd.Series[float]:
        """What each part of the metric adds to the distance between two networks.

        The parts are the sizes and statistics, or those of the profile. Any other metric is one part.

        Parameters
        ----------
        a, b
            The names of the networks.

        Returns
        -------
        pandas.Series
            The parts, largest first. They sum to the distance.

        See Also
        --------
        ntangle.plot.by_part : Draws them.
        """
        import pandas as pd

        two = self.subset([a, b])
        shares = two.pairs().shares(two.row(a), two.row(b))
        parts = pd.Series(shares, name="distance", dtype=float).rename_axis("part")
        return parts.sort_values(ascending=False, kind="stable")

    def closest(self, count: int = 5, n: int | None = None) -> pd.DataFrame:
        """The pairs of networks that are most alike.

        Parameters
        ----------
        count
            How many pairs to give.
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        pandas.DataFrame
            A row for each pair, closest first, with the columns ``a``, ``b`` and ``distance``.

        See Also
        --------
        Signatures.nearest : The networks that are most like a given one.
        """
        import pandas as pd

        count = _checks.whole_number("count", count, 1)
        rows, condensed = self.condensed(n)
        pairs = graphs.smallest(condensed, count)
        names = np.array(self.names, object)
        a, b = (names[rows[end]] for end in graphs.ends(pairs, len(rows)))
        return pd.DataFrame({"a": a, "b": b, "distance": condensed[pairs]})

    def upgma(self, n: int | None = None) -> Tree:
        """The tree that average-linkage clustering (UPGMA) makes of the networks.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        Tree
            It can be cut into clusters, or written in Newick format.

        See Also
        --------
        ntangle.plot.dendrogram : Draws it.

        References
        ----------
        Sokal and Michener (1958), A statistical method for evaluating systematic relationships, University of
        Kansas Science Bulletin 38.
        """
        rows, condensed = self.condensed(n)
        if len(rows) < 2:
            large = f" with a component of {self._sizes(n)[0]} nodes" if self.left_out(n) else ""
            raise InputError(f"a tree needs two networks{large}, and there are {len(rows)}")
        return upgma(self._names_in_order(rows), _ranks(rows), condensed)

    def mst(self, n: int | None = None) -> rx.PyGraph[str, float]:
        """The minimum spanning tree, which links all the networks by the least total distance.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        rustworkx.PyGraph
            Each node holds the name of a network, and each edge a distance.

        See Also
        --------
        ntangle.plot.mst : Draws it.

        References
        ----------
        Prim (1957), Shortest connection networks and some generalizations, Bell System Technical Journal 36.
        """
        rows, condensed = self.condensed(n)
        return self._graph(rows, condensed, graphs.spanning_pairs(condensed, len(rows)))

    def threshold(self, cutoff: float, n: int | None = None) -> rx.PyGraph[str, float]:
        """The graph that links each two networks that are at most ``cutoff`` apart.

        Parameters
        ----------
        cutoff
            The largest distance that gives a link.
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        rustworkx.PyGraph
            Each node holds the name of a network, and each edge a distance.

        See Also
        --------
        ntangle.plot.threshold : Draws it.
        """
        cutoff = _checks.number("cutoff", cutoff, 0)
        rows, condensed = self.condensed(n)
        return self._graph(rows, condensed, np.flatnonzero(condensed <= cutoff))

    def outliers(self, n: int | None = None) -> pd.DataFrame:
        """Ranks the networks by how far they lie from the others, and says which lie too far for chance.

        A network's score is its distance to its k-th nearest neighbour, so up to k odd networks cannot hide
        each other, while a larger group counts as a cluster. k is the natural logarithm of the number of
        networks, rounded down, and at least 2. Networks are outliers when a wide gap separates their scores
        from all the others, and from those of their own neighbours. Most collections have none.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        pandas.DataFrame
            By name, the most unusual first, with the columns ``score`` and ``outlier``. ``attrs["k"]`` is k.
            Among fewer than eight networks, none is called an outlier.

        References
        ----------
        Ramaswamy, Rastogi and Shim (2000), Efficient algorithms for mining outliers from large data sets,
        Proceedings of SIGMOD.

        Examples
        --------
        >>> import ntangle as nt, rustworkx as rx
        >>> graphs = {f"random{i}": rx.undirected_gnm_random_graph(80, 240, seed=i) for i in range(12)}
        >>> graphs |= {"grid": rx.generators.grid_graph(9, 9), "mesh": rx.generators.grid_graph(8, 10)}
        >>> sorted(nt.compare(graphs, metric="profile").outliers().query("outlier").index)
        ['grid', 'mesh']
        """
        import pandas as pd

        (rows, condensed), names = self.condensed(n), self.names
        found = outliers.find(condensed, len(rows), np.nan_to_num(self.errors(n)[rows]))
        index = pd.Index([names[row] for row in rows], name="name")
        table = pd.DataFrame({"score": found.scores, "outlier": found.flags}, index)
        table = table.sort_values("score", ascending=False, kind="stable")
        table.attrs["k"] = found.k
        return table

    def coordinates(self, k: int = 2, n: int | None = None) -> pd.DataFrame:
        """The principal coordinates: points whose straight-line distances are close to the networks'.

        Parameters
        ----------
        k
            How many coordinates. Any beyond those that the distances span are zero.
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        pandas.DataFrame
            A row for each included network, in the order of the input, and columns ``PC1``, ``PC2``, ...
            ``attrs["explained"]`` gives each coordinate's share of the variation.

        See Also
        --------
        ntangle.plot.embedding : Draws the first two.

        References
        ----------
        Gower (1966), Some distance properties of latent root and vector methods used in multivariate
        analysis, Biometrika 53.
        """
        import pandas as pd

        k = _checks.whole_number("k", k, 1, int(self.included(n).sum()) or None)
        rows, square = self._square_by_name(n)
        points, shares = scaling.principal_coordinates(square, None, k, overwrite=True)
        columns = [f"PC{axis}" for axis in range(1, k + 1)]
        table = pd.DataFrame(points[np.argsort(rows)], self._names_in_order(rows), columns)
        table.attrs["explained"] = tuple(shares.tolist())
        return table

    def kernel(self, n: int | None = None) -> pd.DataFrame:
        """A positive semi-definite matrix of similarities, for scikit-learn's ``kernel="precomputed"``.

        It is ``exp(-d / m)``, where ``m`` is the median of the distances that are not zero. Any negative
        eigenvalues are then set to zero, and the diagonal is scaled back to 1. So, unlike a distance, an
        entry depends on the whole collection.

        Parameters
        ----------
        n
            One subgraph size. By default, the combined distance.

        Returns
        -------
        pandas.DataFrame
            A row and a column for each included network, in the order of the input.
        """
        from ntangle._comparison.kernel_frame import KernelFrame

        scaling.check_kernel_count(int(self.included(n).sum()))
        rows, square = self._square_by_name(n)
        names, order = self._names_in_order(rows), np.argsort(rows)
        return KernelFrame(scaling.kernel(square)[np.ix_(order, order)], names, names, copy=False)

    def _rows_by_name(self, n: int | None) -> NDArray[np.int64]:
        rows = np.flatnonzero(self.included(n)).tolist()
        return np.array(sorted(rows, key=self.names.__getitem__), np.int64)

    def _square_by_name(self, n: int | None) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        from scipy.spatial.distance import squareform

        rows, condensed = self.condensed(n)
        if not len(rows):
            raise InputError(f"no network has a component of {self._sizes(n)[0]} nodes")
        return rows, squareform(condensed)

    def _sizes(self, n: int | None) -> tuple[int, ...]:
        self.definition.check_choice_of_size(n)
        options = self._table.options
        if n is not None:
            return (options.sizes[options.level(n)],)
        # Sizes that no network reaches change no distance, so they are left out. Two are kept, because at a
        # single size a network that is too small has no distances.
        return self.sizes if len(self.sizes) > 1 else options.sizes[:2]

    def _names_in_order(self, rows: NDArray[np.int64]) -> list[str]:
        names = self.names
        return [names[row] for row in np.sort(rows)]

    def _graph(
        self, rows: NDArray[np.int64], condensed: NDArray[np.float64], pairs: NDArray[np.int64]
    ) -> rx.PyGraph[str, float]:
        first, second = (_ranks(rows)[end] for end in graphs.ends(pairs, len(rows)))
        return graphs.build(self._names_in_order(rows), first, second, condensed[pairs])

    def _frame(self, matrix: NDArray[np.float64]) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(matrix, index=self.names, columns=self.names, copy=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_latest": None}

    def __repr__(self) -> str:
        words = [counted(len(self.names), "network"), self.metric]
        if self.has_networks:
            options = self.signatures.options
            words += [options.ensemble, f"n = {spell_sizes(self.sizes)}"] * self.definition.has_sizes
            words += [name for name in ("weighted", "directed") if getattr(options, name)]
        if left_out := len(self.left_out()):
            words.append(f"{left_out:,} too small")
        return f"<Comparison: {', '.join(words)}>"

    def _repr_html_(self) -> str:
        names, sentences = self.names, self.unused()
        if len(names) > ROWS_IN_A_NOTEBOOK:
            sentences.append(
                f"These are the first {ROWS_IN_A_NOTEBOOK} networks; distances() gives them all."
            )
        return notebook_html(self, sentences, self.subset(names[:ROWS_IN_A_NOTEBOOK]).distances())


def _ranks(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each row comes in the order of the input."""
    return np.argsort(np.argsort(rows))


def check_count(count: int) -> None:
    """Refuses all pairs of too many networks."""
    if count > MAX_NETWORKS:
        raise LimitError(
            f"a full matrix of {count:,} networks would need {8 * count**2 / 1e9:,.0f} GB, and the limit is "
            f"{MAX_NETWORKS:,} networks; compare a part with signatures.subset(), "
            "or search with signatures.nearest()"
        )
