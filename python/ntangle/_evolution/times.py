"""From a column of numbers, text or timestamps to instants."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, date, tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError
from ntangle._evolution.clock import DAY, HOUR, MINUTE, SECOND, Micros, WallClock, micros
from ntangle._tables import dates, headings
from ntangle._tables.sample import UNIX_TIME

if TYPE_CHECKING:
    import pandas as pd

UNITS = {"ns": 0.001, "us": 1, "ms": 1000, "s": SECOND, "min": MINUTE, "h": HOUR, "D": DAY}
"""The microseconds in each unit."""
SPREADSHEET = "excel"
"""The unit of days since the end of 1899, on the wall clock."""
_WORDS = ("nanoseconds", "microseconds", "milliseconds", "seconds", "minutes", "hours", "days")
_NAMED_UNITS = {
    word: unit
    for unit, plural in zip(UNITS, _WORDS, strict=True)
    for word in (plural, plural[:-1], unit.lower())
}

_EARLIEST, _LATEST = -62_135_000_000 * SECOND, 221_000_000_000 * SECOND
"""The years 1 and 8973, which leaves room for the longest window."""
_SPREADSHEET_ZERO = -25_569 * DAY
"""A spreadsheet's day 0 is 30 December 1899."""
_SAMPLED = 1001
"""This many values are enough to show the typical size of a column's numbers."""
_SERIAL_DAYS = 10_000, 80_000
"""A spreadsheet's day numbers from 1927 to 2119. Under a heading such as "date", they need no unit."""
_RECENT_SERIAL_DAYS = 25_000, 55_000
"""Those from 1968 to 2050. Under any other heading, they are only suspected of being dates."""
_DIGIT_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
"""The format of a date that is written as so many digits."""


@dataclass(frozen=True)
class TimeOptions:
    """The options of ``snapshots`` that say how to read times."""

    zone: tzinfo
    format: str | None = None
    dayfirst: bool | None = None
    unit: str | None = None
    origin: Any = None


@dataclass(frozen=True)
class Times:
    """The times of the events, and a phrase that says how they were read.

    Each instant is ``zero + tick * ticks``, so that a column of integers needs no copy.
    """

    ticks: NDArray[np.int64]
    clock: WallClock
    meaning: str
    tick: int = 1
    zero: int = 0

    def instants(self, ticks: Any) -> Micros:
        return np.asarray(ticks, np.int64) * self.tick + self.zero

    def first_ticks(self, instants: Micros) -> NDArray[np.int64]:
        """The first tick at or after each instant."""
        return -((self.zero - instants) // self.tick)


def read_times(column: pd.Series[Any], name: str, options: TimeOptions, where: Callable[[int], str]) -> Times:
    """Reads a column of times. ``name`` is its heading, and ``where`` names a row for a message."""
    import pandas as pd

    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    elif column.dtype.kind == "O" and not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).infer_objects()
    if column.hasnans:
        raise InputError(f"{where(int(np.argmax(column.isna())))}: the time is missing")
    kind = column.dtype.kind
    if kind in "iuf" and options.format is None:
        times = _from_numbers(column.to_numpy(np.float64 if kind != "i" else np.int64), name, options, where)
    elif kind == "M":
        times = _from_moments(pd.DatetimeIndex(column), "timestamps", options)
    elif kind == "m":
        times = Times(micros(pd.TimedeltaIndex(column)), WallClock(None), "durations from a start")
    else:
        times = _from_text(column, name, options, where)
    if options.origin is None:
        return times
    if times.clock.zone is not None:
        raise InputError(f"origin= is for times that count from a start, and these are {times.meaning}")
    start = _origin(options)
    meaning = times.meaning.replace("a start", str(options.origin))
    return replace(times, clock=WallClock(options.zone), zero=start, meaning=meaning)


def _from_moments(moments: pd.DatetimeIndex, meaning: str, options: TimeOptions) -> Times:
    clock = WallClock(options.zone)
    if moments.tz is None:
        meaning += f" in {options.zone}"
        if clock.zone is not UTC:
            return Times(clock.instants(micros(moments)), clock, meaning)
    if moments.unit == "ns":
        return Times(micros(moments), clock, meaning)
    return Times(np.ascontiguousarray(moments.asi8), clock, meaning, int(UNITS[moments.unit]))


def _from_text(column: pd.Series[Any], name: str, options: TimeOptions, where: Callable[[int], str]) -> Times:
    import pandas as pd

    if options.format is None and (uniform := dates.parse_uniform(column)) is not None:
        return _from_moments(uniform, "dates", options)
    codes, distinct = pd.factorize(column)
    texts = pd.Index(distinct).astype(str).str.strip()

    def where_first(position: int) -> str:
        return where(int(np.argmax(codes == position)))

    if options.format is None and (numbers := dates.as_numbers(texts, where_first)) is not None:
        return _from_numbers(numbers[codes], name, options, where)
    moments, meaning = dates.parse(texts, options.format, options.dayfirst, where_first)
    if isinstance(moments, pd.TimedeltaIndex):
        return Times(micros(moments)[codes], WallClock(None), meaning)
    times = _from_moments(pd.DatetimeIndex(moments), meaning, options)
    return replace(times, ticks=times.ticks[codes])


def _from_numbers(
    values: NDArray[Any], name: str, options: TimeOptions, where: Callable[[int], str]
) -> Times:
    """Reads numbers as dates in digits, a spreadsheet's day numbers, Unix times, or times from a start."""
    low, high = values.min().item(), values.max().item()
    typical = abs(float(np.median(_some_of(values))))
    # As in "day", "time_ms" and "time (days)".
    named, name = re.split(r"[\W_]+", name.strip(" )]").casefold())[-1], headings.plain(name)
    unit, counted = options.unit or _NAMED_UNITS.get(named), options.origin is not None
    if options.unit is None and not counted:
        if (spelled := _from_digits(values, low, high, name, options)) is not None:
            return spelled
        if name in ("date", "datetime") and _SERIAL_DAYS[0] <= low <= high < _SERIAL_DAYS[1]:
            unit = SPREADSHEET
        elif name == "date" and low >= _SERIAL_DAYS[0] and high < UNIX_TIME:
            raise InputError(
                f"dates such as {low!r} can be read in several ways; give their format, as in time='%d%m%Y', "
                f"or their unit, such as unit='s', or unit={SPREADSHEET!r} for a spreadsheet's day numbers"
            )
        elif _may_be_serial_days(low, high) and (values % 1).any():
            raise InputError(
                f"times such as {low!r} could be seconds from a start or a spreadsheet's day numbers; "
                f"say which with unit='s' or unit={SPREADSHEET!r}"
            )
        if typical >= UNIX_TIME and unit not in ("ms", "us", "ns"):
            # Each finer unit starts a thousand times higher.
            unit = ("s", "ms", "us", "ns")[int(np.searchsorted([1e11, 1e14, 1e17], typical, side="right"))]
    is_serial = unit == SPREADSHEET
    unit = "D" if is_serial else unit or "s"
    tick, word = UNITS[unit], dict(zip(UNITS, _WORDS, strict=True))[unit]
    for extreme in (low, high):
        if not _EARLIEST < extreme * tick < _LATEST:
            row = where(int(np.argmax(values == extreme)))
            raise InputError(
                f"{row}: the time {extreme!r} is out of range for {word}; check it, or give unit="
            )
    if is_serial:
        wall = np.round(values * (DAY / SECOND)).astype(np.int64) * SECOND + _SPREADSHEET_ZERO
        clock = WallClock(options.zone)
        return Times(clock.instants(wall), clock, f"a spreadsheet's day numbers in {options.zone}")
    is_unix = not counted and typical * tick >= UNIX_TIME * SECOND and tick <= SECOND
    clock, meaning = (
        (WallClock(options.zone), f"Unix {word}") if is_unix else (WallClock(None), f"{word} from a start")
    )
    if values.dtype.kind == "f":
        return Times(np.round(values * tick).astype(np.int64), clock, meaning)
    if unit == "ns":
        return Times(values // 1000, clock, meaning)
    return Times(np.ascontiguousarray(values), clock, meaning, int(tick))


def _some_of(values: NDArray[Any]) -> NDArray[Any]:
    """An evenly spaced sample, from which a long column can be judged quickly."""
    return values[:: len(values) // _SAMPLED + 1]


def _may_be_serial_days(low: float, high: float) -> bool:
    """Whether the numbers suit a spreadsheet's recent dates, and would span under an hour as seconds."""
    return _RECENT_SERIAL_DAYS[0] <= low <= high < _RECENT_SERIAL_DAYS[1] and high - low < HOUR / SECOND


def spreadsheet_hint(times: Times) -> str:
    """For times that were taken as seconds from a start: the end of a message, if they could be dates."""
    low, high = times.instants([times.ticks.min(), times.ticks.max()]) / SECOND
    is_likely = times.clock.zone is None and _may_be_serial_days(low, high)
    return f"; if the times are a spreadsheet's day numbers, give unit={SPREADSHEET!r}" * bool(is_likely)


def _from_digits(
    values: NDArray[Any], low: float, high: float, name: str, options: TimeOptions
) -> Times | None:
    """Reads dates that are written as 2004 or 20040415, or gives None.

    Every value must be a valid date, which counts of seconds would not all be.
    """
    import pandas as pd

    digits = len(f"{high:.0f}")
    scale = 10 ** (digits - 4)
    earliest = 1000 if name in ("year", "date") else 1900 if digits > 8 else 1800
    if digits not in _DIGIT_FORMATS or not earliest * scale <= low <= high < 2101 * scale:
        return None
    for part in (_some_of(values), values):
        codes, distinct = pd.factorize(part)
        texts = pd.Index(distinct.astype(np.int64)).astype(str)
        moments = pd.to_datetime(texts, format=_DIGIT_FORMATS[digits], errors="coerce")
        if (
            (distinct % 1).any()
            or moments.hasnans
            or (moments.strftime(_DIGIT_FORMATS[digits]) != texts).any()
        ):
            return None
    times = _from_moments(moments, f"dates as {_DIGIT_FORMATS[digits]}", options)
    return replace(times, ticks=times.ticks[codes])


def _origin(options: TimeOptions) -> int:
    """The instant that ``origin=`` names."""
    import pandas as pd

    origin = options.origin
    if isinstance(origin, str):
        moments, _ = dates.parse(pd.Index([origin]), None, options.dayfirst, lambda _: "origin=")
    else:
        moments = pd.DatetimeIndex([origin]) if isinstance(origin, date | np.datetime64) else pd.Index([])
    if not isinstance(moments, pd.DatetimeIndex) or moments.hasnans:
        raise InputError(f"origin must be a date, such as '2009-10-01', not {origin!r}")
    times = _from_moments(moments, "", options)
    return int(times.instants(times.ticks)[0])
