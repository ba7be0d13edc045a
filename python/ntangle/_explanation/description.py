"""Statistics that describe how a column lies on the distances. None of them is a test.

They are Mantel's correlation, the correlation of ranks along the minimum spanning tree (as in Gallos and
Fefferman 2014), and the accuracy of the nearest neighbour. Each takes one pass over the distances.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._comparison import graphs
from ntangle._inference import algebra
from ntangle._inference.algebra import Codes, Floats

TIE = 1e-12
"""Distances within this share of each other are equal but for the order of a sum."""


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The distances among some networks, which are in order of name, and the group of each network."""

    condensed: Floats
    groups: Codes | None = None

    @property
    def count(self) -> int:
        return (1 + math.isqrt(1 + 8 * len(self.condensed))) // 2

    @cached_property
    def square(self) -> Floats:
        return algebra.square_of(self.condensed, self.count)

    def only(self, kept: NDArray[np.bool_], groups: Codes | None = None) -> Neighbours:
        """The distances among the networks that are kept."""
        if kept.all():
            return Neighbours(self.condensed, groups)
        rows = np.flatnonzero(kept)
        condensed, start = np.empty(len(rows) * (len(rows) - 1) // 2), 0
        before = graphs.row_starts(self.count)[rows] - rows - 1
        for place in range(len(rows)):
            line = self.condensed[before[place] + rows[place + 1 :]]
            condensed[start : (start := start + len(line))] = line
        return Neighbours(condensed, groups)

    def mantel(self, values: NDArray[Any], threads: int | None) -> float:
        """Pearson's correlation of the distances with differences in a number, or with unlike categories."""
        return _core.explain.mantel(self.condensed, values.astype(float), values.dtype.kind != "f", threads)

    def ranks(self, values: Floats) -> tuple[Floats, Floats]:
        """Each network's rank, and the mean rank of its neighbours in the minimum spanning tree."""
        ranks = algebra.ranks(values)
        near, far = np.concatenate(self._tree), np.concatenate(self._tree[::-1])
        return ranks, np.asarray(np.bincount(near, ranks[far]) / np.bincount(near), np.float64)

    def mst_correlation(self, values: Floats) -> float:
        """The correlation of each network's rank with the mean rank of its neighbours in the tree."""
        ranks, around = self.ranks(values)
        return float(np.corrcoef(ranks, around)[0, 1]) if np.ptp(around) else math.nan

    def accuracy(self, levels: NDArray[np.intp]) -> tuple[float, float]:
        """How often the nearest network of another group shares the level, and how often any one does."""
        groups = np.arange(len(levels)) if self.groups is None else self.groups
        if (groups == groups[0]).all():
            return math.nan, math.nan
        hits = np.empty(len(levels))
        for rows, nearest in zip(algebra.stripes(self.count), self._nearest, strict=True):
            near, far = np.divmod(nearest, self.count)
            hits[rows] = np.bincount(near, levels[rows][near] == levels[far]) / np.bincount(near)
        _, cell, in_cell = np.unique(
            groups * np.int64(len(levels)) + levels, return_inverse=True, return_counts=True
        )
        chance = (np.bincount(levels)[levels] - in_cell[cell]) / (len(levels) - np.bincount(groups)[groups])
        return float(hits.mean()), float(chance.mean())

    @cached_property
    def _tree(self) -> tuple[graphs.Positions, graphs.Positions]:
        return graphs.ends(graphs.spanning_pairs(self.condensed, self.count), self.count)

    @cached_property
    def _nearest(self) -> list[NDArray[np.intp]]:
        """For each stripe of the square, the cells of the networks that are tied for nearest."""
        groups = np.arange(self.count) if self.groups is None else self.groups
        found = []
        for rows in algebra.stripes(self.count):
            distances = np.where(groups[rows, None] != groups, self.square[rows], np.inf)
            found.append(np.flatnonzero(distances <= distances.min(axis=1, keepdims=True) * (1 + TIE)))
        return found
