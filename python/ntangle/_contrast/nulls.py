"""The null distributions against which each response is judged. The largest of their p-values is kept.

Method. The labels are permuted, and their signs are flipped. Each drawn term is freed of the covariates again
(Smith's method in Winkler et al.). For the flips, each group is weighed by its precision, or the more
variable group would blur the middle about which signs are flipped. Snapshots that resemble their past are
also permuted after *prewhitening*, which takes from each snapshot the part that the one before predicts.

A response's statistic is its *share*: the partial R squared of the labels.

Assumptions. Permutation is right for any shape of distribution, such as sparse or heavy-tailed edges, if the
networks are equally variable. Flipping is right for unequal variances, if the distributions are symmetric.
Prewhitening is right for a first-order autoregression. Keeping the largest p-value is valid if any one holds.

Cost. Each null takes one product of the draws, the networks and the responses.

Source. Winkler, Ridgway, Webster, Smith and Nichols (2014), Permutation inference for the general linear
model, NeuroImage 92. Westfall and Young (1993), Resampling-Based Multiple Testing, Wiley.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ntangle import _core
from ntangle._inference import algebra
from ntangle._inference.algebra import Codes, Floats
from ntangle._inference.corrections import familywise
from ntangle._inference.design import Design, Shuffles

TIE = 1e-5
"""The root of a share is a sum in single precision, and two that lie this near are tied."""
UNEQUAL = 1.25
"""Groups are weighed only if their variances differ by this factor. Less did not move the error rate."""
MOST_UNEQUAL = 1000
"""The largest such factor that is allowed for, so that a group that never varies keeps a finite weight."""
MEMORY_MARGIN = 2.0
"""All responses are prewhitened alike. Too little gives false alarms and too much only costs power, so the
correlation that is removed lies this many standard deviations above the mean of the responses."""
MOST_MEMORY = 0.99
"""At a correlation of 1, prewhitening would remove the constant altogether."""
VARIANCE_ROUNDS = 5
"""The variances of the groups and of the responses are estimated from each other in turn, for so many
rounds."""
LEAST_FREEDOM = 0.5
"""A group with fewer residual degrees of freedom shows nothing of its variance, and gets the others' mean."""


class NullDraws:
    """One kind of null draw, and the statistics that it gives for the responses that are added to it."""

    def __init__(
        self,
        design: Design,
        shuffles: Shuffles,
        *,
        flips: bool,
        weights: Floats | None = None,
        memory: float = 0,
    ) -> None:
        """``weights`` has a factor for each row, and ``memory`` is a serial correlation to remove."""
        self._design, self._threads, self._memory = design, shuffles.threads, memory
        self._weights = None if weights is None else weights[:, None]
        self._held, self._term = design.held, design.term
        self._is_transformed = weights is not None or memory > 0
        if self._is_transformed:
            # Prewhitening changes the constant too, which is then held fixed like a covariate.
            constant = np.full((len(design.blocks), int(memory > 0)), len(design.blocks) ** -0.5)
            held = self._transformed(np.hstack([constant, design.held]))
            self._held = algebra.orthonormal(self._centred(held))
            self._term = algebra.orthonormal(self._freed(self._transformed(design.term)))
        rows, count, term = len(design.blocks), shuffles.permutations + 1, self._term.T
        parts = algebra.stripes(count, term.size)
        if flips:
            together = np.arange(rows, dtype=np.uint32) if design.together is None else design.together
            signs = np.concatenate(list(replace(design, together=together).draws(*shuffles)))
            drawn = (signs[part, None, :] * term for part in parts)
        else:
            orders = design.stratum.orders(0, count, shuffles)
            drawn = (term[:, orders[part]].swapaxes(0, 1) for part in parts)
        self._draws = np.concatenate([self._orthonormal(terms) for terms in drawn])
        self._maxima = np.zeros(count, np.float32)
        self._histogram: Any = 0
        self._shares: list[Floats] = []
        self._reached: list[NDArray[np.uint32]] = []
        self._marks: list[NDArray[np.uint16]] = []

    @property
    def least_pvalue(self) -> float:
        """The share of the draws that change nothing, below which no p-value can fall."""
        agreement = np.square(self._draws @ self._term).sum(axis=(1, 2))
        return float(np.mean(agreement > self._term.shape[1] * (1 - 2 * TIE)))

    @property
    def shares(self) -> Floats:
        """The partial R squared of each response, as observed."""
        return np.concatenate(self._shares)

    def add(self, scaled: NDArray[np.float32], shares: Floats, threshold: float) -> None:
        """Tests more responses, which are given as residuals of length 1 with their observed shares.

        ``threshold`` is the share above which an edge joins a subnetwork.
        """
        if self._is_transformed:
            weighed = self._freed(self._transformed(scaled))
            weighed /= np.maximum(np.linalg.norm(weighed, axis=0), algebra.NO_LENGTH)
            scaled = np.ascontiguousarray(weighed, np.float32)
            shares = np.square(self._term.T @ weighed).sum(axis=0)
        maxima, reached, histogram, marks = _core.contrast.null_shares(
            scaled, _floors(shares), self._draws, threshold, self._threads
        )
        np.maximum(self._maxima, maxima, out=self._maxima)
        self._histogram += histogram
        self._shares.append(shares)
        self._reached.append(reached)
        self._marks.append(marks.reshape(len(maxima), -1))

    def pvalues(self) -> tuple[Floats, Floats, Floats]:
        """Each response's p-value, its family-wise p-value by the largest shares, and its q-value.

        At any share, the false discovery rate is the mean number of responses that a draw puts at or above
        it, over the number that the data do. A response's q-value is the least such rate at or below its own
        share (Storey and Tibshirani 2003, Statistical significance for genomewide studies, PNAS 100).
        """
        floors, draws = _floors(self.shares), len(self._maxima)
        order = np.argsort(floors)
        floors = floors[order]
        by_chance = np.cumsum(self._histogram[::-1])[::-1][_core.contrast.bins(floors)] / draws
        rates = np.clip(by_chance / (len(floors) - np.searchsorted(floors, floors)), 1 / draws, 1)
        corrected, qvalues = np.empty((2, len(floors)))
        corrected[order] = familywise(floors.astype(float), self._maxima.astype(float))
        qvalues[order] = np.minimum.accumulate(rates)
        alone = np.concatenate(self._reached) / draws
        return alone, corrected, np.maximum(qvalues, alone)

    def subnetwork_pvalues(self, pairs: NDArray[np.uint32], sizes: NDArray[np.intp]) -> Floats:
        """For each size, the share of the draws that have a connected set of at least so many edges."""
        largest = _core.contrast.largest_subnetworks(np.hstack(self._marks), pairs, self._threads)
        # The first draw is the data, in which single precision may move an edge across the threshold.
        largest[0] = max(largest[0], sizes.max(initial=0))
        return familywise(sizes.astype(float), largest.astype(float))

    def _transformed(self, rows: NDArray[Any]) -> Floats:
        """The rows times their weights, or less the part of each that the row before it predicts."""
        if self._weights is not None:
            return np.asarray(self._weights * rows)
        first = np.sqrt(1 - self._memory**2) * rows[:1]
        return np.vstack([first, rows[1:] - self._memory * rows[:-1]], dtype=np.float64)

    def _centred(self, rows: Floats) -> Floats:
        blocks, weights = self._design.blocks, self._weights
        if self._memory:
            return rows
        if weights is None:
            return algebra.centred(rows, blocks)
        summing = algebra.summing(blocks, weights[:, 0])
        return np.asarray(rows - weights * (summing @ rows / (summing @ weights))[blocks])

    def _freed(self, rows: Floats) -> Floats:
        """The rows without the differences between blocks, and without the covariates."""
        rows = self._centred(rows)
        return rows - self._held @ (self._held.T @ rows) if self._held.size else rows

    def _orthonormal(self, terms: Floats) -> NDArray[np.float32]:
        """Frees each drawn term and makes it orthonormal. Both arrays are by draw, column and row."""
        terms = self._freed(terms.reshape(-1, terms.shape[2]).T).T.reshape(terms.shape)
        lengths, directions = np.linalg.eigh(terms @ terms.swapaxes(1, 2))
        scales = np.where(lengths > algebra.NO_LENGTH, lengths, np.inf) ** -0.5
        return np.ascontiguousarray(scales[:, :, None] * directions.swapaxes(1, 2) @ terms, np.float32)


def nulls(design: Design, shuffles: Shuffles, weights: Floats | None = None) -> list[NullDraws]:
    """Both kinds of null draw, or one where the other would add nothing."""
    if np.bincount(design.blocks).max() == 2:
        # Within pairs, a permutation is a flip.
        return [NullDraws(design, shuffles, flips=True)]
    leverage = np.square(design.term).sum(axis=1)
    if weights is None and not design.flips and np.ptp(leverage) < algebra.NO_LENGTH:
        # In groups of one size and one variance, flips only deal the networks out again, as permutations do.
        return [NullDraws(design, shuffles, flips=False)]
    return [
        NullDraws(design, shuffles, flips=False),
        NullDraws(design, shuffles, flips=True, weights=weights),
    ]


def serial_nulls(design: Design, shuffles: Shuffles, residuals: Floats) -> list[NullDraws]:
    """Permutations after prewhitening, if the rows are snapshots whose responses resemble their past."""
    if not design.stratum.in_time:
        return []
    noise = residuals - design.term @ (design.term.T @ residuals)
    squares = np.square(noise).sum(axis=0)
    if not (varies := squares > algebra.NO_LENGTH).any():
        return []
    # Each response's correlation between neighbours comes from von Neumann's ratio.
    correlations = 1 - np.square(np.diff(noise, axis=0)).sum(axis=0)[varies] / squares[varies] / 2
    # The responses' true correlations vary less than their estimates, by the variance of an estimate.
    variance = max(correlations.var() - (1 - correlations.mean() ** 2) / len(noise), 0)
    memory = float(min(correlations.mean() + MEMORY_MARGIN * variance**0.5, correlations.max()))
    # Each column that was fitted takes some of the correlation with it, which is added back.
    fitted = len(noise) - design.freedom
    memory = min(memory + fitted * (1 + memory) / len(noise), MOST_MEMORY)
    return [NullDraws(design, shuffles, flips=False, memory=memory)] if memory > 0 else []


def precisions(design: Design, residuals: Floats, bins: Codes) -> Floats | None:
    """For each row, one over the standard deviation of its bin, or None if these are about equal.

    A bin's variance is relative to that of each response, and is averaged over the responses.
    """
    term = design.term
    freedom = np.maximum(np.bincount(bins, 1 - design.leverage), algebra.NO_LENGTH)
    squares = algebra.summing(bins) @ np.square(residuals - term @ (term.T @ residuals))
    squares = squares[:, squares.sum(axis=0) > algebra.NO_LENGTH]
    if not squares.size:
        return None
    variances = np.ones(len(freedom))
    is_known = freedom >= LEAST_FREEDOM
    for _ in range(VARIANCE_ROUNDS):
        variances = (squares / (squares.T @ (1 / variances))).mean(axis=1) / freedom
        variances[~is_known] = variances[is_known].mean() if is_known.any() else 1
        variances = np.maximum(variances / variances.max(), 1 / MOST_UNEQUAL)
    return None if variances.min() * UNEQUAL > 1 else np.asarray(variances[bins] ** -0.5)


def _floors(shares: Floats) -> NDArray[np.float32]:
    """For each share, the least value that counts as tied with it."""
    return np.square(np.maximum(np.sqrt(shares) - TIE, 0)).astype(np.float32)
