"""A comparison whose distances the user computed elsewhere."""

from __future__ import annotations

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._comparison.comparison import Comparison, check_count
from ntangle._comparison.graphs import row_blocks
from ntangle._distance import MatrixPairs, Pairs
from ntangle._errors import InputError
from ntangle._formats.options import naming
from ntangle._input import read_table
from ntangle._metrics import PRECOMPUTED, Metric
from ntangle._network import READ
from ntangle._signature import Signatures, Statistic
from ntangle._tables import id_text
from ntangle._words import listed, no_network_named

if TYPE_CHECKING:
    import pandas as pd

_ROUNDING = 1e-6
"""The share of the largest distance by which a matrix may miss its rules. It allows for single precision."""


class Precomputed(Comparison):
    """A comparison that knows the names and the distances, and nothing else about the networks."""

    has_networks = False

    def __init__(self, names: Sequence[str], matrix: NDArray[np.float64], threads: int | None) -> None:
        self._rows, self._matrix = {name: row for row, name in enumerate(names)}, matrix
        self.metric, self.threads, self.sizes, self._latest = PRECOMPUTED.name, threads, (), None

    @classmethod
    def of(cls, given: Any, threads: int | None) -> Precomputed:
        """From a DataFrame, an array or a file. It must be square, symmetric and non-negative."""
        if not isinstance(given, str | os.PathLike):
            return cls(*_checked(*_named(given)), threads)
        table = _read(given)
        with naming(os.fsdecode(given)):
            return cls(*_checked(*_named(table)), threads)

    @property
    def definition(self) -> Metric:
        return PRECOMPUTED

    @property
    def signatures(self) -> Signatures:
        raise InputError("this needs the networks, and a comparison of precomputed distances has none")

    @property
    def label(self) -> str:
        return PRECOMPUTED.label

    @property
    def names(self) -> list[str]:
        return list(self._rows)

    @property
    def audit(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"status": READ, "note": "", "included": True, "left_out": "", "sizes_above_half": ""}
        return pd.DataFrame(columns, pd.Index(self.names, name="name"))

    def subset(self, names: Iterable[str]) -> Comparison:
        kept = list(dict.fromkeys(map(str, [names] if isinstance(names, str) else names)))
        rows = np.array([self.row(name) for name in kept], np.intp)
        return Precomputed(kept, self._matrix[np.ix_(rows, rows)], self.threads)

    def row(self, name: object) -> int:
        if str(name) not in self._rows:
            raise InputError(no_network_named(name, self._rows))
        return self._rows[str(name)]

    def pairs(self, n: int | None = None, *, statistic: Statistic | None = None) -> Pairs:
        PRECOMPUTED.check_choice_of_size(statistic if n is None else n)
        return MatrixPairs(self._matrix)

    def errors(self, n: int | None = None) -> NDArray[np.float64]:
        PRECOMPUTED.check_choice_of_size(n)
        return np.full(len(self._rows), np.nan)


def _read(path: str | os.PathLike[str]) -> Any:
    """Bare numbers as NumPy saves them, or a table with names along its top and perhaps down its side."""
    name = os.path.expanduser(path)
    with suppress(OSError, ValueError, EOFError), warnings.catch_warnings(action="ignore"):
        if name.endswith(".npy"):
            return np.load(name, allow_pickle=False)
        with open(name, encoding="utf-8-sig") as lines:
            bare = np.loadtxt((line.replace(",", " ") for line in lines), ndmin=2)
        if bare.shape[0] == bare.shape[1]:
            return bare
    table = read_table(path)
    headings = {*map(id_text, table.columns)}
    for heading in (heading for heading, dtype in table.dtypes.items() if dtype.kind == "O"):
        if 2 * sum(id_text(cell) in headings for cell in table[heading]) > len(table):
            table = table.set_index(heading)
            break
    else:
        # Names that are numbers, or that differ from the headings, can only be known by their place.
        if table.shape[1] > len(table) and table.iloc[:, 0].notna().any():
            table = table.set_index(table.columns[0])
    # A separator at the end of each line makes an empty column.
    return table.dropna(axis="columns", how="all") if table.shape[1] > len(table) > 0 else table


def _named(given: Any) -> tuple[list[str], NDArray[np.float64]]:
    """The names and the numbers. The columns of a DataFrame are matched to its rows by name."""
    import pandas as pd

    if isinstance(given, pd.DataFrame) and given.shape[0] != given.shape[1]:
        odd = sorted({*map(id_text, given.index)} ^ {*map(id_text, given.columns)})
        if 0 < len(odd) < min(given.shape):
            raise InputError(
                "precomputed distances must be a square matrix, but only the rows or only the columns have "
                f"{listed(odd, 3, repr)}"
            )
    try:
        matrix = np.array(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"precomputed distances must be a square DataFrame or array of numbers ({error})"
        ) from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        hint = "; scipy.spatial.distance.squareform makes one of a condensed matrix" * (matrix.ndim == 1)
        raise InputError(f"precomputed distances must be a square matrix, not of shape {matrix.shape}{hint}")
    check_count(len(matrix))
    positions = list(map(str, range(len(matrix))))
    if not isinstance(given, pd.DataFrame):
        return positions, matrix
    rows, columns = (list(map(id_text, axis)) for axis in given.axes)
    if {*rows} != {*columns} and positions in (rows, columns):
        # Only one side has names.
        rows = columns = columns if rows == positions else rows
    if len({*rows}) < len(rows):
        raise InputError(f"two networks have the name {Counter(rows).most_common(1)[0][0]!r}")
    if odd := sorted({*rows} ^ {*columns}):
        raise InputError(
            f"the rows and the columns must have the same names; only one has {listed(odd, 3, repr)}"
        )
    return rows, matrix if rows == columns else matrix[:, pd.Index(columns).get_indexer(pd.Index(rows))]


def _checked(names: list[str], matrix: NDArray[np.float64]) -> tuple[list[str], NDArray[np.float64]]:
    """Checks the matrix, and removes rounding errors in place: it ends symmetric and zero on the diagonal."""

    def refuse(faults: NDArray[np.bool_], rule: str, first: int = 0) -> None:
        """``faults`` covers the part of the matrix that starts at this row and column."""
        if faults.any():
            row, column = np.add(np.unravel_index(faults.argmax(), faults.shape), first)
            back = f", and {matrix[column, row]:.10g} the other way" * (rule == "symmetric")
            raise InputError(
                f"precomputed distances must be {rule}, but from {names[row]!r} to {names[column]!r} "
                f"it is {matrix[row, column]:.10g}{back}"
            )

    refuse(~np.isfinite(matrix), "finite numbers, with none missing")
    slack = _ROUNDING * max(matrix.max(), -matrix.min())
    refuse(matrix < -slack, "non-negative")
    for rows in row_blocks(len(matrix)):
        upper, lower = matrix[rows, rows.start :], matrix[rows.start :, rows].T
        refuse(np.abs(upper - lower) > slack, "symmetric", rows.start)
        upper[:] = lower[:] = np.maximum((upper + lower) / 2, 0)
    refuse(
        np.diag(matrix.diagonal() > slack), "zero on the diagonal (turn similarities into distances first)"
    )
    np.fill_diagonal(matrix, 0)
    return names, matrix
