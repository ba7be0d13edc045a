"""Whether groups differ under a distance, in their middles or in their spreads, and by how much.

Method. The middles are compared by distance-based redundancy analysis and the spreads by PERMDISP, both from
``ntangle._inference``, and the two tests are combined. Each pair of groups is tested in the same way, and the
pairs are corrected by the largest standardised statistic of each draw. The effect of a pair is a multivariate
Cohen's d, with an interval from the noncentral F distribution.

Assumptions. The tests assume what their draws do. The interval also assumes independent networks or groups,
which are roughly normal about their middles.

Cost. Each test takes time in proportion to the draws times the square of the number of its networks.
"""

from __future__ import annotations

import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from ntangle._contrast.question import Question
from ntangle._inference import algebra
from ntangle._inference.algebra import Floats
from ntangle._inference.corrections import familywise, qvalues
from ntangle._inference.design import Shuffles
from ntangle._inference.outcome import NullDistribution, combine_tests
from ntangle._inference.space import ROUNDING, DistanceSpace
from ntangle._inference.spread import spread_test
from ntangle._progress import progress

CONFIDENCE = 0.95
"""The level of the interval of an effect."""
POWER_STEPS = 40
"""The steps of the power method for the longest axis. It only sets the width of an interval, so a few digits
are enough."""
MOST_NONCENTRALITY = 1000
"""Past this, the series of the noncentral F distribution grows long, and an approximation is as good."""
SCORE_TIE = 1e-4
"""The scores come from sums in single precision, and count as equal within this share of each other."""
PAIR_COLUMNS = (
    *("a", "b", "effect", "effect_low", "effect_high", "spread_ratio"),
    *("pvalue_location", "pvalue_spread", "pvalue", "pvalue_fwer", "qvalue"),
)


class OverallTest(NamedTuple):
    """The overall test of the labels."""

    pvalue: float
    """The p-value for a difference of either kind."""
    pvalue_location: float
    pvalue_spread: float
    r2: float
    """The adjusted share of the squared distances that the labels add to the covariates."""
    spreads: Floats
    """For each level, the mean distance of its networks from their middle."""
    drawn: list[NullDistribution]


def difference(question: Question, space: DistanceSpace, shuffles: Shuffles) -> OverallTest:
    """Tests the labels for a difference in location and, if they are groups, in spread."""
    layout = question.layout()
    location = space.test(question.designs(), shuffles)
    drawn, of_spread, spreads = list(location.drawn), math.nan, np.empty(0)
    if question.levels and drawn:
        spread = spread_test(space, layout, question.values, shuffles)
        drawn, of_spread, spreads = [*drawn, *spread.drawn], spread.pvalue, spread.spreads
    free = layout.free(question.values)
    r2 = space.r2(question.with_lines(free) if question.rests_on_lines else free)
    return OverallTest(combine_tests(drawn).pvalue, location.pvalue, of_spread, r2, spreads, drawn)


def pairs(question: Question, distances: Floats, shuffles: Shuffles) -> pd.DataFrame:
    """The table of the pairs of levels. Each pair is tested on its own networks, with draws of its own."""
    rows: list[dict[str, Any]] = []
    scores = []
    chosen = list(combinations(question.levels, 2))
    with progress("Testing pairs") as report:
        for number, (a, b) in enumerate(chosen):
            kept = question.labels.isin([a, b]).to_numpy()
            pair, space = (
                question.take(kept),
                DistanceSpace(algebra.submatrix(distances, np.flatnonzero(kept))),
            )
            row: dict[str, Any] = {"a": a, "b": b}
            found = difference(pair, space, shuffles._replace(seed=(shuffles.seed + number) % 2**64))
            if found.drawn:
                row |= zip(PAIR_COLUMNS[2:5], _effect(pair, space), strict=True)
                with np.errstate(divide="ignore", invalid="ignore"):
                    row["spread_ratio"] = found.spreads[1] / found.spreads[0]
                row |= {name: getattr(found, name) for name in ("pvalue_location", "pvalue_spread", "pvalue")}
            rows.append(row)
            scores.append(_standard_scores(found.drawn, shuffles))
            report((number + 1) / len(chosen))
    table = pd.DataFrame(rows, columns=list(PAIR_COLUMNS))
    pvalues = table["pvalue"].to_numpy(float)
    if len(rows) > 1:
        observed = np.where(np.isnan(pvalues), np.nan, [one[0] for one in scores])
        pvalues = np.maximum(pvalues, familywise(observed, np.max(scores, axis=0), tie=SCORE_TIE))
    table["pvalue_fwer"], table["qvalue"] = pvalues, qvalues(table["pvalue"].to_numpy(float))
    return table


def _standard_scores(drawn: list[NullDistribution], shuffles: Shuffles) -> Floats:
    """For each draw, the highest of the statistics, in standard deviations of the draws.

    Ranks would do as well for a few pairs. With many, the least p-value of all would be tied among the draws.
    """
    scores = [np.zeros(shuffles.permutations + 1)]
    for one in drawn:
        # The root of a sum of squares is nearly symmetric, so that no test has the longest tail by its kind
        # alone.
        roots = np.sqrt(one.statistics - min(one.statistics.min(), 0))
        if np.ptp(one.statistics) > 2 * one.rounding.max():
            scores.append((roots - roots.mean()) / roots.std())
    return np.asarray(np.max(scores, axis=0))


def _effect(pair: Question, space: DistanceSpace) -> tuple[float, float, float]:
    """The distance between the two middles, over the root mean square distance of a network from its own.

    On one axis this is Cohen's d. What chance alone would put between the middles is taken off, with each
    network's own variance. The interval inverts the noncentral F distribution, for as many axes as the total
    variance would fill at the variance of the longest one. That is the worst case, so the interval errs wide.
    """
    design = pair.designs()[0]
    term = design.term[:, 0]
    information = float(term @ design.reduce(pair.values[:, None].astype(float))[:, 0]) ** 2
    residual = space.residual_matrix(design.stratum)
    along = algebra.product(residual, term)
    explained = float(term @ along)
    along -= explained * term / 2
    for rows in algebra.stripes(len(term)):
        residual[rows] -= np.outer(along[rows], term) + np.outer(term[rows], along)
    variances = np.abs(residual.diagonal())
    if variances.sum() <= ROUNDING * explained or not variances.any():
        return (math.inf, math.inf, math.inf) if explained > 0 else (0, 0, 0)
    parts = term**2 * variances / np.maximum(1 - design.leverage, algebra.NO_LENGTH)
    noise = max(float(parts.sum()), ROUNDING * variances.sum())
    scale = noise * design.freedom / (information * variances.sum())

    # Satterthwaite's degrees of freedom, from the mean part on each side of the contrast.
    sides = (term > 0).astype(int)
    typical = (np.bincount(sides, parts) / np.maximum(np.bincount(sides), 1))[sides]
    freedom = max(noise**2 / max(np.square(typical).sum(), 1e-300) * design.freedom / len(term), 1)
    axes = max(variances.sum() / _largest_eigenvalue(residual), 1)
    ratio = max(explained / noise, 0)
    point = max(ratio - 1, 0)
    tail = (1 - CONFIDENCE) / 2
    low, high = (_noncentrality(ratio, axes, axes * freedom, chance) for chance in (1 - tail, tail))
    return math.sqrt(scale * point), math.sqrt(scale * min(low, point)), math.sqrt(scale * max(high, point))


def _noncentrality(ratio: float, axes: float, freedom: float, chance: float) -> float:
    """The noncentrality for each axis at which an F ratio falls below the observed one with this chance."""
    from scipy.optimize import brentq

    def excess(each: float) -> float:
        if axes * max(each, ratio) <= MOST_NONCENTRALITY:
            return float(special.ncfdtr(axes, freedom, axes * each, ratio)) - chance
        # Patnaik's (1949) central F with the same mean and variance.
        return (
            float(special.fdtr(axes * (1 + each) ** 2 / (1 + 2 * each), freedom, ratio / (1 + each))) - chance
        )

    return 0.0 if excess(0) <= 0 else float(brentq(excess, 0, 1e4 * (ratio + 1)))


def _largest_eigenvalue(matrix: Floats) -> float:
    """The size of the largest eigenvalue of a symmetric matrix, by the power method."""
    vector = matrix[np.abs(matrix.diagonal()).argmax()]
    for _ in range(POWER_STEPS):
        vector = algebra.product(matrix, vector / np.linalg.norm(vector))
    return float(np.linalg.norm(vector))
