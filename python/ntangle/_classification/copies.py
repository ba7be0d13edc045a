"""Finds the networks that are copies of one graph."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ntangle._classification.columns import FeatureColumns
from ntangle._classification.measure import Measurements

MOST_EXACT_NODES = 5000
"""In larger networks, ``paths`` and ``bipartite`` are sampled, so they may differ between copies."""


def find_copies(measured: Measurements) -> NDArray[np.intp] | None:
    """A number for each network that only its copies share, or None if there are no copies.

    Copies have the same fingerprint, whatever their nodes are called, and the same value of every feature
    that is not sampled. So molecules with one skeleton and different atoms are not copies.
    """
    fingerprints = pd.Series(measured.fingerprints, dtype=np.uint64)
    suspects = np.flatnonzero(fingerprints.duplicated(keep=False))
    if not len(suspects):
        return None
    columns = FeatureColumns.fit(measured)
    values, groups = columns.values(measured)[suspects], columns.groups
    is_large = measured.sizes[suspects, 0] > MOST_EXACT_NODES
    values[np.ix_(is_large, np.isin(groups, ["paths", "bipartite"]))] = 0
    # Sums taken in another order differ in their last digits, so values are compared in single precision.
    # Adding pi first hides the rounding of sums that should be 0, and moves round numbers off the points
    # where rounding could part them.
    with np.errstate(over="ignore"):
        rounded = np.nan_to_num(values[:, ~np.isin(groups, ["tangle", "extra"])] + np.pi).astype(np.float32)
    units = np.arange(len(fingerprints))
    first: dict[tuple[int, bytes], int] = {}
    for row, own in zip(suspects.tolist(), rounded, strict=True):
        units[row] = first.setdefault((measured.fingerprints[row], own.tobytes()), row)
    return units if len(first) < len(suspects) else None
