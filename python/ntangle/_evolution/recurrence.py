"""Telling a rhythm from regimes that recur.

Regimes of about equal length pass the test for a rhythm, which would then hide every change between them.
So a cycle that no calendar expects is given up if change points explain all of it, unless they keep time.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ntangle._evolution.changes import find_changes, group_means, testable
from ntangle._evolution.rhythm import STRICTER, WEEK, Phases, find_rhythm
from ntangle._evolution.tracks import Mask, Rows, Tracks

_DAY = 24
"""The hours of a day. Snapshots may follow that cycle, or a week's, even if they have no times."""
_MANY_CYCLES = 6
"""Any other cycle longer than two weeks must keep time this often to be more than a few steps."""
_ON_TIME, _MISSED = 0.75, 3
"""Changes keep time if each recurs a cycle later to within the first number of snapshots, on average.
One that does not recur at all counts as the second."""


def is_only_regimes(
    period: int, tracks: Tracks, whole: Mask, calendar: Collection[int], alpha: float, threads: int | None
) -> bool:
    """Whether the series is better described by change points than by a rhythm of this period."""
    if period <= WEEK or any(length > 1 and period % length == 0 for length in calendar):
        return False
    plain = Phases.of(tracks, whole, None)
    rows = testable(tracks, plain, whole)
    starts = [change.row for change in find_changes(tracks, plain, rows, alpha, threads)]
    if not starts:
        return False
    is_cycle = period <= 2 * WEEK or period == _DAY or np.ptp(tracks.positions) + 1 >= _MANY_CYCLES * period
    if is_cycle and _keep_time(tracks.positions[starts], period):
        return False
    rest = tracks.values.copy()
    rest[rows] += rest[rows].mean(axis=0) - group_means(rest[rows], np.searchsorted(starts, rows, "right"))
    return find_rhythm(replace(tracks, values=rest), whole, calendar, alpha / STRICTER) is None


def _keep_time(changes: Rows, period: int) -> bool:
    """Whether the changes recur at intervals of the period."""
    due = changes[changes + period < changes[-1] + _MISSED] + period
    errors = [min(np.abs(changes - place).min(), _MISSED) for place in due]
    return bool(errors and np.mean(errors) <= _ON_TIME)
