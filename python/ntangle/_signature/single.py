"""The signature of one network."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ntangle._errors import InputError
from ntangle._interactive import hiding, notebook_html
from ntangle._signature.options import Options, Statistic
from ntangle._signature.table import SignatureTable
from ntangle._words import listed

if TYPE_CHECKING:
    import pandas as pd


@hiding("table")
@dataclass(frozen=True, eq=False, repr=False)
class Signature:
    """For each size n, the distributions over a network's connected n-node subgraphs.

    Make one with :func:`ntangle.signature`. At a size that no component reaches, they are empty. A signature
    also holds the descriptor of any other metric that it was made for.

    See Also
    --------
    signature : Makes one.
    distance : Compares two.
    ntangle.plot.density : Draws the distribution at one size.
    """

    table: SignatureTable
    """The signature as a table of one row, for the rest of ntangle.

    :meta private:
    """

    @property
    def options(self) -> Options:
        """The options that it was made with. ``options.metrics`` names the metrics that it serves."""
        return self.table.options

    @property
    def sizes(self) -> tuple[int, ...]:
        """The subgraph sizes that it holds, in rising order."""
        return self.options.sizes

    @property
    def num_nodes(self) -> int:
        """The number of nodes of the network."""
        return int(self.table.nodes[0])

    @property
    def num_edges(self) -> int:
        """The number of edges of the network."""
        return int(self.table.edges[0])

    @property
    def largest_component(self) -> int:
        """The number of nodes in the largest component, which is the largest size within reach."""
        return int(self.table.largest_components[0])

    def histogram(self, n: int, statistic: Statistic = "edges") -> pd.Series[float]:
        """The distribution of a statistic over the subgraphs of ``n`` nodes.

        For a weighted signature, it is the mean over the cuts by weight that reach the size.

        Parameters
        ----------
        n
            The subgraph size.
        statistic
            One of the statistics that were measured.

        Returns
        -------
        pandas.Series
            The probability of each value that occurs. It is empty if no component has ``n`` nodes.
        """
        import pandas as pd

        values, probabilities = self.table.histogram(0, n, statistic)
        index = pd.Index(values.astype(np.int64), name=statistic)
        return pd.Series(probabilities, index=index, name="probability", copy=True)

    def density(self, n: int) -> pd.Series[float]:
        """The distribution of the density t_n, which is 0 for a tree and 1 for a clique.

        A subgraph with e edges has the density 2 (e - n + 1) / ((n - 1) (n - 2)).

        Parameters
        ----------
        n
            The subgraph size.

        Returns
        -------
        pandas.Series
            The probability of each density that occurs. It is empty if no component has ``n`` nodes.
        """
        edges = self.histogram(n)
        size = int(n)
        return edges.set_axis((2 * (edges.index - size + 1) / ((size - 1) * (size - 2))).rename("density"))

    def error(self, n: int) -> float:
        """A 95% bound on the Kolmogorov-Smirnov distance from each sampled distribution to the true one.

        Parameters
        ----------
        n
            The subgraph size.

        Returns
        -------
        float
            It is 0 if the distributions are exact, and NaN if no component has ``n`` nodes.
        """
        return float(self.table.errors[0, self.options.level(n)])

    def log_count(self, n: int) -> float:
        """The natural logarithm of :meth:`count`, which stays finite where the count is too large.

        Parameters
        ----------
        n
            The subgraph size.

        Returns
        -------
        float
        """
        if self.options.ensemble != "uniform":
            raise InputError('the growth ensemble does not count subgraphs; use ensemble="uniform"')
        if self.options.weighted:
            raise InputError("a weighted signature holds no counts of subgraphs; use weighted=False")
        return float(self.table.log_counts[0, self.options.level(n)])

    def count(self, n: int) -> int | float:
        """The number of connected induced subgraphs of ``n`` nodes. Only the uniform ensemble counts them.

        Parameters
        ----------
        n
            The subgraph size.

        Returns
        -------
        int or float
            An int if the count is exact. Otherwise an estimate, which is infinite past the range of a float.
        """
        log_count = self.log_count(n)
        exact: int | None = self.table.counts[0, self.options.level(n)]
        if exact is not None:
            return exact
        return math.exp(log_count) if log_count < math.log(sys.float_info.max) else math.inf

    def summary(self) -> pd.DataFrame:
        """The mean of each statistic at each size, with the error bound.

        Returns
        -------
        pandas.DataFrame
            A row for each size, with a column such as ``mean_edges`` for each statistic, and ``error``.
        """
        import pandas as pd

        def mean(n: int, statistic: str) -> float:
            values, probabilities = self.table.histogram(0, n, statistic)
            return float(values @ probabilities) if len(values) else math.nan

        means = {f"mean_{name}": [mean(n, name) for n in self.sizes] for name in self.options.statistics}
        return pd.DataFrame({**means, "error": self.table.errors[0]}, index=pd.Index(self.sizes, name="n"))

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Signature):
            return NotImplemented
        return self.options == other.options and self._content() == other._content()

    def _content(self) -> list[bytes]:
        table = self.table
        arrays = [
            array
            for one in (table.distributions, table.profiles)
            for array in (one.starts, one.values, one.probabilities)
        ]
        return [array.tobytes() for array in arrays] + [one.pack() for one in table.descriptors.values()]

    def __hash__(self) -> int:
        return hash((self.options, self.table.distributions.probabilities.tobytes()))

    def __repr__(self) -> str:
        return (
            f"<Signature: {self.options.summary()}, of {self.num_nodes:,} nodes and {self.num_edges:,} edges>"
        )

    def _repr_html_(self) -> str:
        if self.sizes:
            return notebook_html(self, table=self.summary())
        return notebook_html(self, [f"It holds no subgraphs, and serves {listed(self.options.metrics)}."])
