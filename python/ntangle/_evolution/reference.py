"""What each snapshot of a series is measured against."""

from __future__ import annotations

import numbers
import os
from collections.abc import Collection
from datetime import date

import numpy as np
from numpy.typing import NDArray

from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._signature.options import DEFAULT_SIZES
from ntangle._words import listed

RULES = ("first", "typical", "previous", "last")

_CANDIDATES = 128
"""The typical snapshot is sought among at most this many, since all their pairs are compared."""


def snapshot_or_rule(reference: object, names: Collection[str]) -> str | None:
    """The rule or the name of the snapshot that ``reference=`` stands for, or None if it is a graph."""
    if isinstance(reference, date):
        reference = reference.isoformat().replace("T", " ").removesuffix(" 00:00:00")
    elif not isinstance(reference, str | numbers.Real):
        return None
    text = str(reference)
    if text in RULES or text in names:
        return text
    if isinstance(reference, numbers.Real) and f"{reference:g}" in names:
        return f"{reference:g}"
    if isinstance(reference, str) and os.path.isfile(os.path.expanduser(text)):
        return None
    # A year or a date is enough for a name that starts with it.
    begun = [name for name in names if len(text) >= 4 and name.startswith(text)]
    if len(begun) == 1:
        return begun[0]
    shown = listed(begun or names, 4, repr)
    problem = f"begins {len(begun):,} names" if begun else "is no snapshot or file; the names are"
    raise InputError(
        f"reference={reference!r} {problem} {shown}; give a name, a graph, "
        "'first', 'typical', 'previous' or 'last'"
    )


def rows_of(reference: str, comparison: Comparison, whole: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each snapshot, the row that it is measured against, or -1.

    A rule such as ``"first"`` passes over the snapshots that are too small to have any distance.
    """
    signatures, count = comparison.signatures, len(whole)
    if reference not in RULES:
        return np.full(count, comparison.row(reference))
    least = signatures.options.sizes[0] if comparison.definition.has_sizes else 2
    usable = np.flatnonzero(signatures.largest_components >= least)
    if not len(usable):
        return np.full(count, -1)
    if reference == "previous":
        return np.append(-1, usable)[np.searchsorted(usable, np.arange(count))]
    if reference == "typical":
        return np.full(count, _typical(comparison, usable[whole[usable]] if whole[usable].any() else usable))
    return np.full(count, usable[0 if reference == "first" else -1])


def _typical(comparison: Comparison, rows: NDArray[np.int64]) -> int:
    """The snapshot with the least mean distance to the others, among those of a fair size.

    Most windows of a log may be tiny. So a fair size is that of the snapshot that holds the median link.
    """
    signatures = comparison.signatures
    reach, links = signatures.largest_components[rows], signatures.num_edges[rows]
    fair = min(
        np.quantile(reach, 0.5, weights=links, method="inverted_cdf"),
        DEFAULT_SIZES[-1] if not comparison.sizes else comparison.sizes[-1],
    )
    rows = rows[reach >= fair]
    rows = rows[np.unique(np.linspace(0, len(rows) - 1, _CANDIDATES).round().astype(np.int64))]
    return int(rows[np.nansum(comparison.pairs().square(rows), axis=1).argmin()])
