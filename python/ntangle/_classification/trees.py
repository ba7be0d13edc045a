"""Extremely randomised trees, which Rust grows and applies.

Each tree is grown without one of ten bags of the training rows. What the trees estimate for the bag that they
did not see ("out of bag") shows how well they would do on new networks, and guides every choice of a forest.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._classification.dealing import deal
from ntangle._classification.target import Target
from ntangle._core import measures

BAGS = 10
"""The training rows are dealt into this many bags, so each tree sees nine tenths of them."""
SHRINKAGES = (0.0, 2.0, 5.0, 10.0, 20.0, 40.0, 80.0, 160.0)
"""The strengths of shrinkage that are tried, in rows. A node with about this many rows keeps half of its
difference from its parent. They double, from no smoothing to a great deal."""
MOST_SCORED = 150_000
"""At most this many rows times classes are scored out of bag, which keeps the time in proportion to the
number of classes."""
ROWS_A_STEP, LARGEST_UNSPLIT = 2500, 5
"""On a large set, the last few splits make a tree much larger and add no accuracy. So nodes with one more row
are left unsplit for every 2,500 training rows, up to nodes of five."""
BLOCK, SPARE_BLOCKS = 32, 4
"""Rust tries columns in blocks of this many. As most counts of patterns are 0 throughout a node, it may read
four times as many blocks as it would need if every column varied."""


class DecisionTree(NamedTuple):
    """One tree, as the arrays that Rust reads."""

    splits: NDArray[np.uint32]
    """Each node's column and right child. The left child is the next node."""
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.uint32]
    """The training rows in the leaves, as rows of a node, a class and a count."""
    means: NDArray[np.float64]
    """In regression, the mean number in each leaf."""


class GrownTree(NamedTuple):
    """A tree that has just been grown, with what only training needs."""

    tree: DecisionTree
    falls: NDArray[np.float32]
    """The fall in impurity at each node."""


class OutOfBag(NamedTuple):
    """The shrinkage that suits some trees best, and their errors under it."""

    shrinkage: float
    errors: NDArray[np.float64]
    """The estimates less the truth, by half of the trees, row and output.

    The product of the two halves' errors stands in for the squared error. It cancels the noise of having few
    trees, which would otherwise favour more smoothing than a whole forest needs.
    """


@dataclass(frozen=True, eq=False)
class TreeGrower:
    """Grows trees on one table, and tests them out of bag."""

    table: NDArray[np.float32]
    target: Target
    bag: NDArray[np.uint32]
    bags: int
    """The number of bags. It is 0 if there are too few rows or trees to leave any out."""
    scored: NDArray[np.intp]
    """The rows whose estimates out of bag are looked at."""
    threads: int | None

    @classmethod
    def of(
        cls,
        table: NDArray[np.float32],
        target: Target,
        units: NDArray[np.intp] | None,
        trees: int,
        random: np.random.Generator,
        threads: int | None,
    ) -> TreeGrower:
        """Deals the rows into bags. Rows with the same value in ``units`` share one, as they share a fold."""
        bag = deal(target.strata, units, BAGS, random).astype(np.uint32)
        bags = int(bag.max()) + 1
        scored = np.sort(random.permutation(len(target))[: max(MOST_SCORED // target.outputs, 2 * BAGS)])
        return cls(
            table, target, bag, bags * (bags > 1 and min(len(target), trees) >= 2 * BAGS), scored, threads
        )

    def grow(self, columns: NDArray[np.intp], seed: int, first: int, stop: int) -> list[GrownTree]:
        """The trees from number ``first`` up to ``stop``. Tree t leaves out bag t modulo the bags."""
        if first >= stop:
            return []
        # The usual numbers of columns to try: their square root for classes, and a third of them for numbers.
        tries = math.isqrt(len(columns))
        if self.target.classes is None:
            tries = max(tries, min(len(columns) // 3, 2 * BLOCK))
        fewest_to_split = min(2 + len(self.target) // ROWS_A_STEP, LARGEST_UNSPLIT + 1)
        grown = measures.grow_trees(
            self.table,
            self.target.values,
            columns.astype(np.uint32),
            self.bag,
            self.bags,
            tries,
            SPARE_BLOCKS * math.ceil(tries / BLOCK),
            fewest_to_split,
            seed,
            (first, stop),
            self.threads,
        )
        return [GrownTree(DecisionTree(*arrays), falls) for arrays, falls in grown]

    def out_of_bag(self, grown: Sequence[GrownTree]) -> OutOfBag:
        """The errors of these trees under the shrinkage that suits them best."""
        rows, outputs = self.scored, self.target.outputs
        table = self.table if len(rows) == len(self.table) else self.table[rows]
        forest = [one.tree for one in grown], outputs
        estimates = measures.forest_out_of_bag(
            forest, table, self.bag[rows], self.bags, SHRINKAGES, self.threads
        )
        errors = estimates.reshape(len(rows), 2, -1, outputs) - self.target[rows].perfect[:, None, None]
        best = int(np.einsum("rso,rso->s", errors[:, 0], errors[:, 1]).argmin())
        return OutOfBag(SHRINKAGES[best], np.ascontiguousarray(errors[:, :, best].swapaxes(0, 1)))
