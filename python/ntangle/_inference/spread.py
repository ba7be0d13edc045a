"""Whether the levels of a category differ in spread: how far their networks lie from their own middle.

Method. This is PERMDISP. Each network's distance from the spatial median of its level is taken as a response,
on which the levels are tested by the draws of ``design``. Medians are used because a few odd networks do not
move them. Each distance is corrected for its leverage, or small levels would seem the less varied.

Assumptions. With no difference in spread, the corrected distances are about exchangeable between the levels.

Cost. The medians take a few passes over the distances within each level. A draw then takes time in proportion
to the networks times the levels.

Source. Anderson (2006), Distance-based tests for homogeneity of multivariate dispersions, Biometrics 62.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._inference import algebra
from ntangle._inference.algebra import Floats, stripes
from ntangle._inference.design import Design, Layout, Shuffles
from ntangle._inference.outcome import NullDistribution, combine_tests
from ntangle._inference.space import DistanceSpace

FEWEST = 4
"""The fewest networks in a level that is tested. Fewer say next to nothing about its spread."""
STEPS = 10
"""The steps of Weiszfeld's iteration for a median. The distances have settled to about 1% by then."""
NEAREST = 0.1
"""The iteration weighs each network by one over its distance, so one that lay on the median would hold it
there. No network is therefore taken to be nearer than this share of the mean distance."""

NO_SPREAD = 1e-7
"""The distances are roots of differences, so a mean below this share of the largest is only rounding."""
TIE, NO_SQUARES = 1e-5, 1e-12
"""Statistics are sums in single precision, and are tied within the first share of each other. A sum of
squares below the second number is nothing."""


class SpreadTest(NamedTuple):
    pvalue: float
    """It is NaN unless two levels have enough networks."""
    spreads: Floats
    """For each code, the mean distance of its networks from their middle. NaN for too small a level."""
    drawn: Sequence[NullDistribution]


def spread_test(space: DistanceSpace, layout: Layout, levels: NDArray[Any], shuffles: Shuffles) -> SpreadTest:
    """Tests for a difference in spread, allowing for the layout's groups and controls.

    ``levels`` holds a code from 0 for each network.
    """
    counts = np.bincount(levels)
    remoteness = np.full(len(levels), np.nan)
    # The controls are fitted inside the levels, so that a shift between levels is not taken for their effect.
    held = algebra.orthonormal(algebra.centred(layout.whole.held, algebra.codes(levels)))
    left, right = algebra.removal(space.gower, held)
    for level in np.flatnonzero(counts >= FEWEST):
        members = np.flatnonzero(levels == level)
        inner, own_right = algebra.submatrix(space.gower, members), right[:, members]
        for rows in stripes(len(members)) if held.size else ():
            inner[rows] -= left[members[rows]] @ own_right
        # What is fitted to few networks lies nearer to them than the truth does.
        leverage = 1 / len(members) + np.square(held[members]).sum(axis=1)
        remoteness[members] = _from_median(inner) / np.sqrt(np.maximum(1 - leverage, algebra.NO_LENGTH**0.5))
    spreads = space.unit * np.bincount(levels, remoteness) / np.where(counts, counts, np.nan)
    kept = ~np.isnan(remoteness)
    if np.count_nonzero(counts >= FEWEST) < 2 or not shuffles.permutations:
        return SpreadTest(np.nan, spreads, [])
    designs = layout.take(kept).designs(levels[kept])
    designs = [design.in_cosines() if design.stratum.in_time else design for design in designs]
    drawn = [_drawn(design, remoteness[kept], shuffles) for design in designs if design.rank]
    return SpreadTest(combine_tests(drawn).pvalue, spreads, drawn)


def _from_median(inner: Floats) -> Floats:
    """Each member's distance from the spatial median, given the members' inner products.

    The median is a weighted mean of the members, so no coordinates are needed.
    """
    count = len(inner)
    weights = np.full(count, 1 / count)
    for _ in range(STEPS):
        along = algebra.product(inner, weights)
        distances = np.sqrt(np.maximum(inner.diagonal() - 2 * along + weights @ along, 0))
        if distances.mean() < NO_SPREAD:
            return np.zeros(count)
        weights = 1 / np.maximum(distances, NEAREST * distances.mean())
        weights /= weights.sum()
    return np.asarray(distances)


def _drawn(design: Design, response: Floats, shuffles: Shuffles) -> NullDistribution:
    """The share of one response that the term explains, under each draw.

    The draws are applied to the response, which is cheaper than applying them to the term and is equivalent.
    """
    rows = design.reduce(response[:, None])[:, 0].astype(np.float32)
    term, sums = design.term.astype(np.float32), []
    for batch in design.draws(*shuffles):
        moved = batch * rows if design.flips else rows.take(batch)
        left = np.square(rows).sum(dtype=float)
        if design.flips:
            left = np.square(design.stratum.residual(algebra.centred(moved.T, design.blocks))).sum(axis=0)
        sums.append(np.square(algebra.product(moved, term)).sum(axis=1) / np.maximum(left, NO_SQUARES))
    statistics = np.concatenate(sums)
    return NullDistribution(design, statistics, TIE * statistics + NO_SQUARES)
