"""The UPGMA tree. Nothing here recurses, since thousands of equal networks make a tree that deep."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._distance import average_linkage
from ntangle._interactive import notebook_html
from ntangle._words import listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A tree of networks. Make one with :meth:`Comparison.upgma`.

    Attributes
    ----------
    names
        The networks in the tree, in the order of the input.
    linkage
        SciPy's linkage matrix, in which leaf ``i`` is ``names[i]``.

    See Also
    --------
    Comparison.upgma : Makes one.
    ntangle.plot.dendrogram : Draws it.
    """

    names: tuple[str, ...]
    linkage: NDArray[np.float64]

    @property
    def leaves(self) -> list[str]:
        """The names from one side of the drawn tree to the other."""
        return [self.names[node] for node in self._walk() if node < len(self.names)]

    def clusters(self, k: int) -> pd.Series[int]:
        """Cuts the tree into ``k`` clusters, by undoing its last ``k - 1`` merges.

        Parameters
        ----------
        k
            The number of clusters.

        Returns
        -------
        pandas.Series
            The cluster of each network, by name. Clusters are numbered from 1 to ``k`` along the tree.

        See Also
        --------
        clearest_cut : Suggests a value for ``k``.
        """
        import pandas as pd

        count = len(self.names)
        first_undone = 2 * count - _checks.whole_number("k", k, 1, count)
        # The root of each cluster is among these nodes, and the walk passes it just before its leaves.
        tops = {len(self.linkage) + count - 1, *self._children()[first_undone - count :].ravel().tolist()}
        clusters, cluster = np.empty(count, np.int64), 0
        for node in self._walk():
            cluster += node < first_undone and node in tops
            if node < count:
                clusters[node] = cluster
        return pd.Series(clusters, index=list(self.names), name="cluster")

    def clearest_cut(self, most: int = 9) -> int | None:
        """The number of clusters that lie below the widest gap between two successive merges.

        Parameters
        ----------
        most
            The largest number of clusters to consider.

        Returns
        -------
        int or None
            None for fewer than four networks, and if the highest merges are all at one height.
        """
        gaps = -np.diff(self.linkage[::-1, 2][: _checks.whole_number("most", most, 1)])
        return int(gaps.argmax()) + 2 if len(self.names) >= 4 and gaps.max(initial=0) > 0 else None

    def newick(self) -> str:
        """The tree in Newick format, which tree viewers such as iTOL and FigTree read.

        Returns
        -------
        str
            The path between two leaves is as long as the height of their merge.
        """
        count, children = len(self.names), self._children().tolist()
        depths = [0.0] * count + (self.linkage[:, 2] / 2).tolist()
        pieces: list[str] = []
        stack: list[int | str] = [";", 2 * count - 2]
        while stack:
            item = stack.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif item < count:
                pieces.append(_quoted(self.names[item]))
            else:
                left, right = children[item - count]
                to_left, to_right = (max(depths[item] - depths[child], 0.0) for child in (left, right))
                stack += [f":{to_right:.12g})", right, f":{to_left:.12g},", left, "("]
        return "".join(pieces)

    def _children(self) -> NDArray[np.int64]:
        return self.linkage[:, :2].astype(np.int64)

    def _walk(self) -> list[int]:
        """All nodes, each before its left and then its right subtree."""
        count, children = len(self.names), self._children().tolist()
        order, stack = [], [2 * count - 2]
        while stack:
            order.append(node := stack.pop())
            if node >= count:
                stack += reversed(children[node - count])
        return order

    def __repr__(self) -> str:
        return f"<Tree: {len(self.names):,} networks, height {self.linkage[-1, 2]:.3f}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        k = self.clearest_cut() or 1
        clusters = self.clusters(k)
        members = pd.Series(clusters.index).groupby(clusters.to_numpy())
        table = pd.DataFrame({"networks": members.size(), "members": members.agg(listed)})
        cut = f"Its clearest cut gives {k} clusters." if k > 1 else "It has no clear cut into clusters."
        return notebook_html(self, [f"{cut} ntangle.plot.dendrogram draws it."], table.rename_axis("cluster"))


def upgma(names: Sequence[str], leaves: NDArray[np.int64], condensed: NDArray[np.float64]) -> Tree:
    """The average-linkage tree. ``leaves`` gives the position in ``names`` of each item of the matrix."""
    merges = average_linkage(condensed, len(names))
    nodes = np.concatenate([leaves, np.arange(len(names), 2 * len(names) - 1)])
    merges[:, :2] = nodes[merges[:, :2].astype(np.int64)]
    return Tree(tuple(names), merges)


def _quoted(name: str) -> str:
    """Newick reads a bare underscore as a space, so that needs quotes too."""
    return name if re.fullmatch(r"[A-Za-z0-9./-]+", name) else "'" + name.replace("'", "''") + "'"
