"""Instants, in microseconds since 1970 UTC or since an unknown start, and their wall-clock readings."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ntangle._errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Micros = NDArray[np.int64]

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 31_556_952 * SECOND
"""The mean length of a Gregorian year, which is 365.2425 days."""

OPEN = np.iinfo(np.int64).max
"""The end of a tie that outlasts its log."""

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def time_zone(tz: object) -> tzinfo:
    import pandas as pd

    if tz is None or isinstance(tz, tzinfo):
        return tz or UTC
    try:
        if isinstance(tz, str) and tz and (zone := pd.Timestamp(0, tz=tz).tz):
            return zone
    except (ValueError, LookupError, OSError, TypeError):
        pass
    raise InputError(f"tz must name a time zone, such as 'Europe/Warsaw' or '+02:00', not {tz!r}")


def micros(moments: Any) -> Micros:
    """A pandas index of times or durations, in microseconds."""
    return np.asarray(moments.as_unit("us").asi8)


def days_of_week(starts: pd.Index[Any]) -> dict[str, Any]:
    """The columns ``weekday`` and ``weekend``, which are empty unless these are dates."""
    import pandas as pd

    if not isinstance(starts, pd.DatetimeIndex):
        return {"weekday": None, "weekend": None}
    days = np.asarray(starts.day_of_week)
    return {"weekday": np.array(WEEKDAYS, object)[days], "weekend": days >= 5}


@dataclass(frozen=True)
class WallClock:
    """Converts between instants and what the clocks of a time zone read."""

    zone: tzinfo | None
    """The time zone, or None if the times count from an unknown start."""

    def stamps(self, instants: ArrayLike) -> pd.Index[Any]:
        """Timestamps in the zone, or durations without one."""
        import pandas as pd

        values = np.asarray(instants, np.int64)
        if self.zone is None:
            return pd.TimedeltaIndex(values.view("m8[us]"))
        return pd.DatetimeIndex(values.view("M8[us]"), tz=UTC).tz_convert(self.zone)

    def wall(self, instants: ArrayLike) -> Micros:
        """What the clock reads at each instant, in microseconds."""
        stamps: Any = self.stamps(instants)
        return micros(stamps if self.zone is None else stamps.tz_localize(None))

    def instants(self, wall: ArrayLike) -> Micros:
        """The instant of each reading of the clock.

        Around daylight saving, a reading that comes twice is taken the first time, and one that is skipped
        moves forward.
        """
        import pandas as pd

        values = np.asarray(wall, np.int64)
        if self.zone in (None, UTC):
            return values
        readings, first_time = pd.DatetimeIndex(values.view("M8[us]")), np.ones(len(values), bool)
        return micros(readings.tz_localize(self.zone, ambiguous=first_time, nonexistent="shift_forward"))
