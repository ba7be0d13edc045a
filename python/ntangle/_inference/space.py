"""The fit and the test of a term on a distance matrix: distance-based redundancy analysis.

Method. Every sum of squares is ``trace(H G)``, for a projection ``H`` and Gower's centred matrix ``G`` of
``-d^2 / 2``. That needs no coordinates, so distances that are not Euclidean keep their negative axes, as in
PERMANOVA.

Under permutations, that sum is divided by the part of it that each network gives alone, which is what it
would be with no effect. Like Welch's statistic, the ratio does not mistake unequal spreads for a shift. For
groups of equal sizes the divisor is constant, and the test is PERMANOVA's.

Assumptions. They are those of the null draws, which ``design`` states.

Cost. Memory grows with the square of the number of networks, and time with that times the draws.

Source. McArdle and Anderson (2001), Fitting multivariate models to community data, Ecology 82. De Santis,
Goeman, Hemerik, Davenport and Finos (2022), Inference in generalized linear models with robustness to
misspecified variances, arXiv:2209.13918.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._inference import algebra
from ntangle._inference.algebra import Codes, Floats, stripes
from ntangle._inference.design import Design, Shuffles, Stratum
from ntangle._inference.outcome import NullDistribution, TermTest, combine_tests

Singles = NDArray[np.float32]
_Statistic = Callable[[NDArray[Any]], tuple[Floats, Floats]]
"""A function from a batch of draws to their statistics, and to how far rounding may have moved each."""

ROUNDING = 1e-12
"""A sum of squares below this share of the total is only rounding, and counts as 0."""
SINGLE_ROUNDING = 1e-6
"""Sums under null draws are in single precision, and are tied within this share of ``|H| |G|``."""


class DistanceSpace:
    """Networks, as points that lie at the given square matrix of distances from each other."""

    def __init__(self, distances: Floats) -> None:
        count = len(distances)
        # The unit of the distances has no effect on a result, and single precision has a narrow range.
        self.unit = max(float(distances[rows].max()) for rows in stripes(count)) or 1.0
        self.gower = np.empty((count, count))
        for rows in stripes(count):
            self.gower[rows] = -0.5 * np.square(distances[rows] / self.unit)
        algebra.centre_both_ways(self.gower, np.zeros(count, np.uint32))
        self._total = float(self.gower.trace())
        self._nothing = ROUNDING * self._total or ROUNDING
        # A stratum that was fitted to one term is dropped with it, and its square matrix too.
        self._residuals: WeakKeyDictionary[Stratum, _ResidualMatrix] = WeakKeyDictionary()
        self._held_sums: WeakKeyDictionary[Stratum, float] = WeakKeyDictionary()

    def r2(self, design: Design) -> float:
        """The adjusted share of the squared distances that a term adds to the controls.

        The design comes from :meth:`Layout.free`, as for :meth:`pseudo_f` and :meth:`explained`.
        """
        if not design.rank:
            return math.nan
        explained = self._held_sum(design.stratum) + self.explained(design)
        return self._adjusted(explained, design.rank + design.held.shape[1]) - self.controls_r2(
            design.stratum
        )

    def controls_r2(self, stratum: Stratum) -> float:
        """The adjusted share of the squared distances that the controls of a stratum explain."""
        return self._adjusted(self._held_sum(stratum), stratum.held.shape[1])

    def pseudo_f(self, design: Design) -> float:
        """PERMANOVA's statistic: the term's mean square over the residual mean square."""
        if not (self._total and design.rank):
            return math.nan
        explained = self.explained(design)
        left = self._total - self._held_sum(design.stratum) - explained
        return explained * design.freedom / (design.rank * left) if left > self._nothing else math.inf

    def explained(self, design: Design) -> float:
        """The term's sum of squares, in the square of :attr:`unit`."""
        if (levels := design.levels) is None:
            return self._trace(design.term)
        weights = 1 / np.bincount(levels)[levels]
        return float(
            sum(
                weights[rows] @ np.einsum("ij,ij->i", self.gower[rows], levels[rows, None] == levels)
                for rows in stripes(len(levels))
            )
        )

    def test(self, designs: Sequence[Design], shuffles: Shuffles) -> TermTest:
        """Whether the term goes with the distances in any of the designs. Those of rank 0 are passed over."""
        return combine_tests(
            [self._drawn(one, shuffles) for one in designs if one.rank and shuffles.permutations]
        )

    def residual_matrix(self, stratum: Stratum) -> Floats:
        """A new matrix ``G`` between the rows of a stratum, with its blocks and its controls removed."""
        return _residual_matrix(self.gower, stratum, np.float64)

    def _drawn(self, design: Design, shuffles: Shuffles) -> NullDistribution:
        if design.stratum.in_time:
            series = design.in_cosines()
            if series.is_inflated_by(self._residual(series.stratum).noise(series.term)):
                design = series
        residual = self._residual(design.stratum)
        statistic = (residual.flipped if design.flips else residual.permuted)(design, shuffles.threads)
        statistics, rounding = zip(*map(statistic, design.draws(*shuffles)), strict=True)
        return NullDistribution(design, np.concatenate(statistics), np.concatenate(rounding))

    def _residual(self, stratum: Stratum) -> _ResidualMatrix:
        if stratum not in self._residuals:
            self._residuals[stratum] = _ResidualMatrix(self.gower, stratum, self._nothing)
        return self._residuals[stratum]

    def _trace(self, basis: Floats) -> float:
        return float(np.vdot(basis, algebra.product(self.gower, basis))) if basis.size else 0.0

    def _held_sum(self, stratum: Stratum) -> float:
        if stratum not in self._held_sums:
            self._held_sums[stratum] = self._trace(stratum.held)
        return self._held_sums[stratum]

    def _adjusted(self, explained: float, rank: int) -> float:
        """R squared with Ezekiel's adjustment.

        Negative axes can lift a raw share above 1, so it is capped.
        """
        freedom = len(self.gower) - 1
        if rank >= freedom:
            return math.nan
        if not self._total:
            return 0.0
        return 1 - max(1 - explained / self._total, 0) * freedom / (freedom - rank)


class _ResidualMatrix:
    """The matrix ``G`` between the rows of a stratum, with its blocks and its controls removed."""

    def __init__(self, gower: Floats, stratum: Stratum, nothing: float) -> None:
        self._blocks = None if stratum.is_cosines else stratum.blocks
        self._held, self._nothing = stratum.held.astype(np.float32), nothing
        self._matrix = _residual_matrix(gower, stratum, np.float32)
        self._own = self._matrix.diagonal().copy()
        self._norm = _norm(self._matrix)

    def permuted(self, design: Design, threads: int | None) -> _Statistic:
        """The statistic under permutations: the sum over pairs, over the sum for each network alone."""
        # One column is quicker as a vector than as two levels.
        levels, count = design.levels if design.rank > 1 else None, len(self._matrix)
        term = design.term.T.ravel().astype(np.float32) if levels is None else levels
        # The kernel's projection onto levels includes the grand mean, whose two parts are constant.
        mean = np.array([-self._own.sum(dtype=float), np.abs(self._own).sum(dtype=float)]) / count
        mean *= levels is not None
        # Negative axes can take a network's own square below 0, which is no measure of its variance.
        np.fill_diagonal(self._matrix, np.abs(self._own))
        tie = SINGLE_ROUNDING * self._norm * math.sqrt(design.rank + 1) + self._nothing

        def statistic(orders: NDArray[np.uint32]) -> tuple[Floats, Floats]:
            pairs, alone = (_core.explain.permuted_forms(self._matrix, term, orders, threads) - mean).T
            return _ratio(pairs, tie, alone, SINGLE_ROUNDING * np.abs(alone) + self._nothing)

        return statistic

    def flipped(self, design: Design, threads: int | None) -> _Statistic:
        """What the flipped term explains, over its squared length once the controls are again removed.

        Without that divisor, flipped terms would lose a part to the controls that the observed one does not
        (De Santis, Goeman, Hemerik, Davenport and Finos 2022). Both are forms in the signs, of an entrywise
        product with the term's projection, so a category costs as much as a number.
        """
        term, together = design.term.astype(np.float32), design.together
        firsts = None if together is None else algebra.firsts(together)
        np.fill_diagonal(self._matrix, self._own)
        explained = _weighted(lambda rows: self._matrix[rows], term, together)
        lost = _weighted(self._removed, term, together)
        tie, rank = SINGLE_ROUNDING * self._norm * math.sqrt(design.rank) + self._nothing, design.rank

        def statistic(signs: NDArray[np.int8]) -> tuple[Floats, Floats]:
            signs = signs if firsts is None else signs.take(firsts, axis=1)
            sums, losses = (
                _core.explain.flipped_forms(matrix, signs, threads).sum(axis=1)
                for matrix in (explained, lost)
            )
            return _ratio(sums, tie, rank - losses, SINGLE_ROUNDING * rank)

        return statistic

    def _removed(self, rows: slice) -> Singles:
        """Some rows of the projection onto the blocks and the controls."""
        projection: Singles = self._held[rows] @ self._held.T
        if (blocks := self._blocks) is not None:
            shares = (1 / np.bincount(blocks)[blocks[rows], None]).astype(np.float32)
            projection += shares * (blocks[rows, None] == blocks) if blocks.any() else shares
        return projection

    def noise(self, term: Floats) -> Floats:
        """For each row, the sum of squares that the term leaves."""
        np.fill_diagonal(self._matrix, self._own)
        left, right = algebra.removal(self._matrix, term)
        return np.asarray(np.maximum(self._own - np.einsum("ij,ji->i", left, right), 0))


def _residual_matrix(gower: Floats, stratum: Stratum, precision: type[np.floating[Any]]) -> NDArray[Any]:
    if stratum.combining is not None:
        gower = algebra.centre_both_ways(algebra.both_sides(stratum.combining, gower), stratum.blocks)
    elif stratum.blocks.any():
        gower = algebra.centre_both_ways(algebra.submatrix(gower, np.arange(len(gower))), stratum.blocks)
    if stratum.is_cosines:
        gower = algebra.cosines(algebra.cosines(gower).T)
    left, right = algebra.removal(gower, stratum.held)
    residual = np.empty(gower.shape, precision)
    for rows in stripes(len(gower)):
        residual[rows] = gower[rows] - left[rows] @ right if left.size else gower[rows]
    return residual


def _ratio(
    above: Floats, rounding: float, below: Floats, its_rounding: Floats | float
) -> tuple[Floats, Floats]:
    """A quotient, and how far the rounding of its two parts may have moved it."""
    below = np.maximum(below, its_rounding)
    return above / below, (rounding + np.abs(above / below) * its_rounding) / below


def _weighted(stripe: Callable[[slice], Singles], term: Singles, together: Codes | None) -> Singles:
    """A matrix times ``term @ term.T``, entry by entry, summed over the rows that are flipped together."""
    count = len(term)
    adding = None if together is None else algebra.summing(together).astype(np.float32)
    result = np.zeros((count if adding is None else adding.shape[0],) * 2, np.float32)
    for rows in stripes(count):
        part = stripe(rows) * (np.dot(term[rows], term.T) if term.shape[1] > 1 else term[rows] * term.T)
        if adding is None or together is None:
            result[rows] = part
        else:
            present, local = np.unique(together[rows], return_inverse=True)
            result[present] += (adding @ (algebra.summing(local).astype(np.float32) @ part).T).T
    return result


def _norm(matrix: Singles) -> float:
    return math.sqrt(sum(float(np.vdot(matrix[rows], matrix[rows])) for rows in stripes(len(matrix))))
