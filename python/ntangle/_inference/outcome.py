"""From statistics under null draws to p-values.

Method. A p-value is the share of the draws, the observed data among them, whose statistic is at least the
observed one. Several tests of one term are combined by Tippett's rule: their least weighted p-value is itself
a statistic, and is judged against the same draws. So no correction for their number is needed.

Cost. Each test's statistics are sorted once.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ntangle._inference.algebra import Floats
from ntangle._inference.design import Design, Scope


class NullDistribution(NamedTuple):
    """The statistic of one design: first as observed, and then under each null draw."""

    design: Design
    statistics: Floats
    rounding: Floats
    """How far rounding may have moved each statistic. Two that lie within it of each other count as tied."""

    def pvalues(self) -> Floats:
        """For each draw, the share of all draws that are at least as high."""
        below = np.searchsorted(np.sort(self.statistics + self.rounding), self.statistics - self.rounding)
        return np.asarray((len(below) - below) / len(below))


class TermTest(NamedTuple):
    """The outcome of testing one term in all its designs."""

    pvalue: float
    """The p-value for an effect in any of the designs. It is NaN if none could be tested."""
    parts: dict[Scope, float]
    """The p-value of each stratum alone."""
    drawn: Sequence[NullDistribution]


def combine_tests(drawn: Sequence[NullDistribution]) -> TermTest:
    """Combines the tests of one term, both all together and for each stratum."""
    scopes = dict.fromkeys(one.design.scope for one in drawn)
    parts = {scope: _combined(one for one in drawn if one.design.scope == scope) for scope in scopes}
    return TermTest(_combined(drawn) if drawn else math.nan, parts, drawn)


def _combined(drawn: Iterable[NullDistribution]) -> float:
    """The p-value of the least weighted p-value among the tests."""
    least = np.min([one.pvalues() / one.design.weight for one in drawn], axis=0)
    return float(np.mean(least <= least[0]))
