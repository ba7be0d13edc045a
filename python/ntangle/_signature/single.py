"""The signature of one network."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ntangle._errors import InputError
from ntangle._interactive import hiding
from ntangle._signature.options import Options
from ntangle._signature.table import SignatureTable

if TYPE_CHECKING:
    import pandas as pd


@hiding("table")
@dataclass(frozen=True, eq=False, repr=False)
class Signature:
    """For each size n, the distributions over a network's connected n-node subgraphs.

    Make one with :func:`ntangle.signature`. At a size that no component reaches, they are empty. A signature
    also holds the descriptor of any other metric that it was made for.
    """

    table: SignatureTable
    """The signature as a table of one row, for the rest of ntangle.

    :meta private:
    """

    @property
    def options(self) -> Options:
        return self.table.options

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.options.sizes

    @property
    def num_nodes(self) -> int:
        return int(self.table.nodes[0])

    @property
    def num_edges(self) -> int:
        return int(self.table.edges[0])

    @property
    def largest_component(self) -> int:
        """The number of nodes in the largest component, which is the largest size within reach."""
        return int(self.table.largest_components[0])

    def histogram(self, n: int, statistic: str = "edges") -> pd.Series[float]:
        """The probability of each value of a statistic that occurs among subgraphs of ``n`` nodes.

        For a weighted signature, it is the mean over the cuts by weight that reach the size.
        """
        import pandas as pd

        values, probabilities = self.table.histogram(0, n, statistic)
        index = pd.Index(values.astype(np.int64), name=statistic)
        return pd.Series(probabilities, index=index, name="probability", copy=True)

    def density(self, n: int) -> pd.Series[float]:
        """The probability of each density t_n, which is 0 for a tree and 1 for a clique."""
        edges = self.histogram(n)
        size = int(n)
        return edges.set_axis((2 * (edges.index - size + 1) / ((size - 1) * (size - 2))).rename("density"))

    def error(self, n: int) -> float:
        """A 95% bound on the KS error of each distribution at size ``n``: 0 if exact, NaN if out of reach."""
        return float(self.table.errors[0, self.options.level(n)])

    def log_count(self, n: int) -> float:
        """The natural logarithm of :meth:`count`."""
        if self.options.ensemble != "uniform":
            raise InputError('the growth ensemble does not count subgraphs; use ensemble="uniform"')
        if self.options.weighted:
            raise InputError("a weighted signature holds no counts of subgraphs; use weighted=False")
        return float(self.table.log_counts[0, self.options.level(n)])

    def count(self, n: int) -> int | float:
        """The number of connected induced subgraphs of ``n`` nodes. Uniform ensemble only.

        It is an int when exact, and otherwise an estimate, infinite past the range of a float.
        """
        log_count = self.log_count(n)
        exact: int | None = self.table.counts[0, self.options.level(n)]
        if exact is not None:
            return exact
        return math.exp(log_count) if log_count < 709.78 else math.inf

    def summary(self) -> pd.DataFrame:
        """For each size, the mean of each statistic and the error bound."""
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
        return f"<p>{repr(self)[1:-1]}</p>" + self.summary().to_html(max_rows=24) * bool(self.sizes)
