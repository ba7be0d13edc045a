"""What the metadata of a series says about its snapshots' places in time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ntangle._evolution.clock import DAY, HOUR, YEAR, Micros, micros
from ntangle._evolution.tracks import Mask, Rows
from ntangle._inference.groups import disjoint_spans

if TYPE_CHECKING:
    import pandas as pd

_UNEVEN = 0.1
"""The share by which steps may differ and still count as regular, as months do."""


class Spacing:
    """The places in time of ``count`` snapshots.

    Their metadata may be missing, or be about something else.
    """

    def __init__(self, metadata: pd.DataFrame | None, count: int) -> None:
        self._metadata, self._count = metadata, count
        start, end = self._moments("start"), self._moments("end")
        self._spans = None if start is None or end is None else (micros(start.array), micros(end.array))

    def column(self, name: str) -> pd.Series[Any] | None:
        return self._metadata[name] if self._metadata is not None and name in self._metadata else None

    @property
    def whole(self) -> Mask:
        """Whether each snapshot is whole. A window that the log only partly covers is unlike the rest."""
        partial = self.column("partial")
        return np.ones(self._count, bool) if partial is None else partial.to_numpy() != np.True_

    @property
    def is_cumulative(self) -> bool:
        spans = self._spans
        return spans is not None and self._count > 1 and bool(spans[0][0] == spans[0][-1] < spans[1][0])

    @property
    def is_windows(self) -> bool:
        """Whether they are the windows of a log, and not cumulative."""
        return self._spans is not None and self.column("events") is not None and not self.is_cumulative

    def disjoint(self) -> Rows:
        """The rows of a largest set of snapshots that do not overlap in time."""
        if self._spans is None:
            return np.arange(self._count)
        starts, ends = self._spans
        if (starts[1:] >= ends[:-1]).all() or (starts[1:] < starts[:-1]).any():
            return np.arange(self._count)
        return disjoint_spans(starts, ends)

    def grid(self) -> TimeGrid:
        """Each snapshot's position on a regular grid of time, or its row if the times are not regular.

        The grid follows the wall clock, so neither a missing file nor daylight saving puts a rhythm out of
        step.
        """
        start, plain = self._moments("start"), TimeGrid(np.arange(self._count), None)
        if start is None or self._count < 3:
            return plain
        steps: Micros = np.diff(
            micros((start.dt.tz_localize(None) if start.dtype.kind == "M" else start).array)
        )
        step = int(np.quantile(steps, 0.5, method="lower"))
        if step <= 0 or steps.min() <= -HOUR:
            return plain
        counts = np.round(steps / step).astype(np.int64)
        is_uneven = (np.abs(steps / step - counts) > _UNEVEN * counts.clip(1, 2)).any()
        # A grid on which most positions are empty would say nothing of a rhythm.
        if is_uneven or counts.sum() > 2 * self._count:
            return plain
        return TimeGrid(np.maximum.accumulate(np.append(0, counts.cumsum())), step)

    def _moments(self, name: str) -> pd.Series[Any] | None:
        column = self.column(name)
        return column if column is not None and column.dtype.kind in "mM" and not column.hasnans else None


class TimeGrid(NamedTuple):
    """A regular grid of time, and where the snapshots lie on it."""

    positions: Rows
    """The position of each snapshot, in steps."""
    step: int | None
    """The length of a step in microseconds, or None if the snapshots do not come at regular times."""

    @property
    def calendar(self) -> dict[int, str]:
        """The names of the day, the week and the year, by their lengths in steps, where those are whole."""
        if self.step is None:
            return {}
        cycles = {
            length // self.step: name
            for length, name in [(DAY, "a day"), (7 * DAY, "a week")]
            if length % self.step == 0
        }
        for parts in (4, 12):
            if abs(self.step * parts / YEAR - 1) < _UNEVEN:
                cycles[parts] = "a year"
        return cycles
