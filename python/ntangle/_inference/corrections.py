"""Corrections for many tests: those of Holm, of Benjamini and Hochberg, and of Westfall and Young.

A p-value that is NaN stands for a test that was not made, and does not count among the tests.
"""

from __future__ import annotations

import numpy as np

from ntangle._inference.algebra import Floats

SIGNIFICANT = 0.05
"""The level at which reports and figures call a corrected p-value significant."""


def spelled(pvalue: float) -> str:
    """Such as ``p = 0.03``, for a test whose far tail is too approximate to quote."""
    return "p < 0.001" if pvalue < 0.001 else f"p = {pvalue:.2g}"


def holm(pvalues: Floats) -> Floats:
    """Holm's step-down correction, which bounds the chance of any false alarm."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))]
    corrected = np.full(len(pvalues), np.nan)
    corrected[order] = np.minimum(np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def qvalues(pvalues: Floats) -> Floats:
    """Benjamini and Hochberg's correction, which bounds the expected share of false alarms among alarms."""
    from scipy.stats import false_discovery_control

    corrected, tested = np.full(len(pvalues), np.nan), ~np.isnan(pvalues)
    corrected[tested] = false_discovery_control(pvalues[tested])
    return corrected


def familywise(statistics: Floats, maxima: Floats, tie: float = 1e-9) -> Floats:
    """Westfall and Young's correction: the share of draws whose largest statistic reaches each observed one.

    ``maxima`` includes that of the observed data. Values within the share ``tie`` of each other are equal.
    """
    below = np.searchsorted(np.sort(maxima), statistics * (1 - tie * np.sign(statistics)))
    return np.where(np.isnan(statistics), np.nan, (len(maxima) - below) / len(maxima))
