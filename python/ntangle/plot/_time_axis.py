"""Where the snapshots of a series lie along an axis, and how that axis is labelled."""

from __future__ import annotations

from typing import Any

import matplotlib.dates
import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ntangle._checks import true_or_false
from ntangle._evolution import Evolution
from ntangle.plot import _names
from ntangle.plot._canvas import size_in_points
from ntangle.plot._marks import Points
from ntangle.plot._text import literal, short

dates: Any = matplotlib.dates  # It has no type hints.

MOST_DRAWN_SINGLY = 2000
"""A page has no more dots across than this, so a longer series draws each run of gaps as one."""

_UNITS = {"Days": 86_400, "Hours": 3600, "Minutes": 60, "Seconds": 1}


class TimeAxis:
    """An axis of dates, elapsed time or the share removed, if known and rising, or else of snapshots.

    Attributes
    ----------
    places
        Where each snapshot lies on the axis.
    edges
        The borders between the snapshots, and those at both ends.
    rows
        The snapshots to draw. In a long series, the first of a run of gaps stands for it all.
    """

    def __init__(self, evolution: Evolution, by_time: bool = True) -> None:
        self._names = evolution.names
        self._label, places = _measure(evolution) if true_or_false("by_time", by_time) else ("", None)
        if places is None or len(places) < 2 or not (np.diff(places) > 0).all():
            self._label, places = "Snapshot", np.arange(len(self._names), dtype=float)
        self.places: Points = places
        ends = np.pad(places, 1, "reflect", reflect_type="odd") if len(places) > 1 else np.array([-1.0, 0, 1])
        self.edges: Points = (ends[:-1] + ends[1:]) / 2
        filled = evolution.signatures.num_edges > 0
        self.rows = np.flatnonzero(filled | np.append(True, filled[:-1]) | (len(filled) <= MOST_DRAWN_SINGLY))

    def label(self, axis: Axis) -> None:
        ax: Any = axis.axes
        across = axis is ax.xaxis
        length = size_in_points(ax)[not across]
        if self._label == "Date":
            locator = dates.AutoDateLocator("UTC", minticks=3, maxticks=max(5, int(length / 42)))
            axis.set_major_locator(locator)
            axis.set_major_formatter(dates.ConciseDateFormatter(locator, "UTC", show_offset=across))
            axis.get_offset_text().set_fontsize("small")
        elif self._label == "Snapshot":
            names = self._names
            some = [short(name, 20) for name in names[:: len(names) // MOST_DRAWN_SINGLY + 1]]
            pitch = 72 * _names.name_length(some) + 24 if across else 24
            every = -(-len(names) // max(2, int(0.8 * length / pitch)))
            axis.set_ticks(range(0, len(names), every), [short(name, 20) for name in names[::every]])
            literal(axis.get_ticklabels())
        else:
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
            if self._label == "Removed":
                axis.set_major_formatter(PercentFormatter(1))
        axis.set_label_text(self._label)


def _measure(evolution: Evolution) -> tuple[str, Points | None]:
    """The label of the axis and the place of each snapshot, or None if only their order is known."""
    times, metadata = evolution.times, evolution.signatures.metadata
    if times is not None and times.dtype.kind == "M":
        # Snapshots are placed by the local clock, unless daylight saving turns it back between two.
        local = times - times.iloc[0] + times.dt.tz_localize(None).iloc[0]
        wall = times.dt.tz_localize(None)
        shown = wall if wall.is_monotonic_increasing and wall.is_unique else local
        return "Date", np.asarray(dates.date2num(shown.to_numpy()))
    if times is not None and times.dtype.kind == "m":
        seconds = times.dt.total_seconds().to_numpy()
        unit = next((name for name, length in _UNITS.items() if np.ptp(seconds) >= 3 * length), "Seconds")
        return unit, seconds / _UNITS[unit]
    if metadata is not None and {"fraction", "removed"} <= set(metadata):
        return "Removed", metadata["fraction"].to_numpy(float)
    return "", None
