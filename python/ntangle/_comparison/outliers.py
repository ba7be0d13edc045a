"""Which networks lie too far from the others for chance.

The score of a network is its distance to its k-th nearest neighbour (Ramaswamy, Rastogi and Shim 2000). The
highest scores belong to outliers if they pass either of two tests.

- The gap below them is wide for the way in which the other networks differ. Where they differ in many small
  ways, a network's first and 2k-th neighbours are about as far away, all scores are nearly equal, and a
  narrow gap is telling. Where they differ in one way, such as density, the 2k-th neighbour is much further
  than the first, the networks at either end have high scores by chance, and the gap must be wider. That ratio
  is local, so clusters of unequal spread do not disturb it.
- They are much larger than any distance among the other networks. This test alone serves collections in
  which many networks are copies of each other.

The constants come from simulation, and ``benches/calibration/outliers.py`` measures the false alarms and the
power that they give. The cost is one or two passes over the distances.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._comparison.graphs import block, row_blocks

Numbers = NDArray[np.float64]
Rows = NDArray[np.int64]

FEWEST = 8
"""With fewer networks, there are too few others to judge by."""
POWER = 2.2
"""Take the median ratio of the distances to the 2k-th and to the first neighbour. The ratio of the scores on
either side of a gap must reach that median to this power."""
ENOUGH_RATIO, SMALL_SAMPLE = 3, 8
"""A gap with m scores below it is always wide enough if it spans a ratio of ENOUGH_RATIO + SMALL_SAMPLE / m.
The worst case is networks that differ in one way, and normal numbers reach this in under 5% of samples."""
LEAST_RATIO = 1.5
"""An outlier's score is at least this many times that of any other network, however alike those are."""
DIAMETERS = 2.5
"""A score of this many times the largest distance among the others is enough. Eight normal numbers reach it
in about 2% of samples, and more numbers or more dimensions far less often."""
MOST_SHARE = 0.2
"""More networks than this share are an ordinary part of the collection, and cannot all be outliers."""


class Outliers(NamedTuple):
    scores: Numbers
    flags: NDArray[np.bool_]
    k: int


def find(condensed: Numbers, count: int, errors: Numbers) -> Outliers:
    """Scores ``count`` items by their distances. ``errors`` holds each item's share of a distance's bound."""
    k = min(max(int(math.log(max(count, 1))), 2), max(count - 1, 0))
    nearest, neighbours = _nearest(condensed, count, min(2 * k, max(count - 1, 0)))
    scores, neighbours = nearest[:, k - 1] if k else np.zeros(count), neighbours[:, :k]
    flags = np.zeros(count, bool)
    if count >= FEWEST:
        order, most = np.argsort(-scores, kind="stable"), max(int(MOST_SHARE * count), k)
        found = max(_above_a_gap(nearest[order], k, most), _beyond_the_rest(condensed, scores, order, most))
        flags[order[:found]] = True
        # A loose cluster has high scores too, but there the neighbours' scores are as high.
        of_neighbours = scores[neighbours].min(axis=1)
        flags &= scores > np.maximum(LEAST_RATIO * of_neighbours, errors + errors[neighbours].max(axis=1))
    return Outliers(scores, flags, k)


def _nearest(condensed: Numbers, count: int, wanted: int) -> tuple[Numbers, Rows]:
    """Each item's distances to its ``wanted`` nearest neighbours, and those neighbours, nearest first."""
    nearest, neighbours = np.zeros((count, wanted)), np.zeros((count, wanted), np.int64)
    items = np.arange(count)
    for rows in row_blocks(count if wanted else 0):
        distances = block(condensed, count, items[rows], items)
        np.fill_diagonal(distances[:, rows], np.inf)
        unsorted = np.argpartition(distances, wanted - 1, axis=1)[:, :wanted]
        order = np.take_along_axis(distances, unsorted, axis=1).argsort(axis=1, kind="stable")
        neighbours[rows] = np.take_along_axis(unsorted, order, axis=1)
        nearest[rows] = np.take_along_axis(distances, neighbours[rows], axis=1)
    return nearest, neighbours


def _beyond_the_rest(condensed: Numbers, scores: Numbers, order: Rows, most: int) -> int:
    """How many items, up to ``most``, have scores far above the largest distance among all the later ones.

    ``order`` lists the items from the highest score down.
    """
    count, highest = len(order), scores[order[:most]]
    # One row bounds all those diameters from below, which usually spares the pass over the matrix.
    if highest[0] <= DIAMETERS * block(condensed, count, order[most : most + 1], order[most:]).max():
        return 0
    blocks = (block(condensed, count, order[rows], order[rows.start :]) for rows in row_blocks(count))
    to_later = np.concatenate([np.triu(distances).max(axis=1) for distances in blocks])
    diameters = np.maximum.accumulate(to_later[::-1])[::-1]
    return int(np.max(np.flatnonzero(highest > DIAMETERS * diameters[1 : most + 1]) + 1, initial=0))


def _above_a_gap(nearest: Numbers, k: int, most: int) -> int:
    """How many items, up to ``most``, lie above a gap too wide for chance. They come highest score first."""
    scores = nearest[:, k - 1]
    logs = np.log(scores[scores > 0])
    if len(np.unique(logs.round(9))) < len(scores) / 2:
        return 0  # Between scores that are mostly tied or zero, wide gaps are usual.
    gaps = -np.diff(logs[: most + 1])
    first, last = nearest[:, 0], nearest[:, -1]
    growth = np.divide(last, first, out=np.full(len(scores), np.inf), where=first > 0)
    for above in np.flatnonzero(gaps >= math.log(LEAST_RATIO))[::-1] + 1:
        enough = ENOUGH_RATIO + SMALL_SAMPLE / (len(scores) - above)
        if gaps[above - 1] >= min(POWER * math.log(np.median(growth[above:])), math.log(enough)):
            return int(above)
    return 0
