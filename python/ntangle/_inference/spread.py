"""Whether the levels of a category differ in spread: how far their networks lie from their own middle.

This is Anderson's PERMDISP (2006), with distances from spatial medians, which a few odd networks do not move.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._inference import algebra
from ntangle._inference.algebra import Floats, stripes
from ntangle._inference.design import Design, Layout, Shuffles
from ntangle._inference.outcome import Drawn, verdict
from ntangle._inference.space import Space

FEWEST = 4
"""Networks in a level. Fewer say next to nothing about its spread."""
STEPS = 10
"""Of Weiszfeld's iteration for a median. The distances have settled to about 1% by then."""
NEAREST = 0.1
"""No network pulls on a median as if nearer than this share of the mean distance, or it would capture it."""

NO_SPREAD = 1e-7
"""The distances are roots of differences, so a mean below this share of the largest is only rounding."""
TIE, NO_SQUARES = 1e-5, 1e-12
"""Statistics are sums in single precision, and are tied within the first share of each other. A sum of
squares below the second number is nothing."""


class Spread(NamedTuple):
    pvalue: float
    """NaN unless two levels are large enough."""
    spreads: Floats
    """For each code, the mean distance of its networks from their middle. NaN for too small a level."""
    drawn: Sequence[Drawn]


def spread_test(space: Space, layout: Layout, levels: NDArray[Any], shuffles: Shuffles) -> Spread:
    """``levels`` holds a code from 0 for each network. The layout's groups and controls are allowed for."""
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
        return Spread(np.nan, spreads, [])
    designs = layout.take(kept).designs(levels[kept])
    designs = [design.in_cosines() if design.stratum.in_time else design for design in designs]
    drawn = [_drawn(design, remoteness[kept], shuffles) for design in designs if design.rank]
    return Spread(verdict(drawn).pvalue, spreads, drawn)


def _from_median(inner: Floats) -> Floats:
    """The median is a weighted mean of the members, so its distances follow from their inner products."""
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


def _drawn(design: Design, response: Floats, shuffles: Shuffles) -> Drawn:
    """The share of one response that the term explains. Moving either of the two comes to the same."""
    rows = design.reduce(response[:, None])[:, 0].astype(np.float32)
    term, sums = design.term.astype(np.float32), []
    for batch in design.draws(*shuffles):
        moved = batch * rows if design.flips else rows.take(batch)
        left = np.square(rows).sum(dtype=float)
        if design.flips:
            left = np.square(design.stratum.residual(algebra.centred(moved.T, design.blocks))).sum(axis=0)
        sums.append(np.square(algebra.product(moved, term)).sum(axis=1) / np.maximum(left, NO_SQUARES))
    statistics = np.concatenate(sums)
    return Drawn(design, statistics, TIE * statistics + NO_SQUARES)
