"""Windows of time: their lengths, where they start and end, and their names."""

from __future__ import annotations

import numbers
import re
import warnings
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from ntangle._errors import InputError, LimitError
from ntangle._evolution.clock import DAY, HOUR, MINUTE, SECOND, YEAR, Micros, WallClock

MAX_SNAPSHOTS = 1_000_000
"""More snapshots than this nearly always come from a mistaken unit or a stray time."""

_MONTHS_NEED_DATES = (
    "months need dates, and these times count from a start; give it with origin=, or give unit='excel' if "
    "they are a spreadsheet's day numbers"
)
_LONGEST = 1000 * 365 * DAY
"""The longest step. It keeps the end of any window within the years that can be written."""
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONDAY = 4 * DAY
"""The first Monday of 1970, from which weeks are counted."""
_MONTHS = {
    r"M|MS|ME|(?i:mo|months?|monthly)": 1,
    r"Q|QS|QE|(?i:quarters?|quarterly)": 3,
    r"YS|YE|(?i:y|years?|yearly)": 12,
}


@dataclass(frozen=True)
class Step:
    """A duration, or a number of calendar months."""

    micros: int = 0
    months: int = 0
    week_start: int | None = None
    """For calendar weeks, 0 if they start on Monday."""

    @classmethod
    def parse(cls, option: str, value: object) -> Step:
        """Reads the value of ``every=`` or ``window=``, which ``option`` names for a message."""
        if isinstance(value, str) and (found := re.fullmatch(r"\s*([\d.]*)\s*m\s*", value)):
            count = found[1] or "1"
            raise InputError(
                f"{option}={value!r} could mean minutes or months; write '{count}min' or '{count}M'"
            )
        step = (cls._calendar(value) if isinstance(value, str) else None) or cls(_duration(value))
        if not 0 < step.typical <= _LONGEST:
            raise InputError(
                f"{option} must be a positive duration, such as '20min', '6h', '1D', '1W', '1M' (a month) "
                f"or a number of seconds, not {value!r}"
            )
        return step

    @classmethod
    def _calendar(cls, text: str) -> Step | None:
        """The step that text such as ``2W`` or ``quarterly`` stands for, or None for other units."""
        found = re.fullmatch(r"\s*(\d{0,6})\s*([A-Za-z-]+)\s*", text)
        if found is None:
            return None
        count, unit = int(found[1] or 1), found[2]
        if week := re.fullmatch(rf"w(?:eeks?|eekly|-({'|'.join(_DAYS)}))?", unit.lower()):
            # As in pandas, W-SAT is the week that ends on Saturday.
            return cls(7 * DAY * count, week_start=(_DAYS.index(week[1] or "sun") + 1) % 7)
        lengths = (months for pattern, months in _MONTHS.items() if re.fullmatch(pattern, unit))
        return next((cls(months=count * months) for months in lengths), None)

    @property
    def typical(self) -> int:
        """The length in microseconds, with a month of its mean length."""
        return self.micros + self.months * YEAR // 12

    @property
    def follows_wall(self) -> bool:
        """Whether it needs the wall clock to stay aligned to midnight. Parts of an hour do so anyway."""
        return self.months > 0 or self.micros % DAY == 0 or (DAY % self.micros == 0 and self.micros > HOUR)

    def after(self, starts: Micros) -> Micros:
        """One step after each start. A day that a shorter month lacks becomes that month's last day."""
        if not self.months:
            return starts + self.micros
        month = _month(starts)
        moved, last_day = _start_of(month + self.months), _start_of(month + self.months + 1) - DAY
        days, rest = np.divmod(starts - _start_of(month), DAY)
        return np.asarray(np.minimum(moved + days * DAY, last_day) + rest)


class Windows(NamedTuple):
    """The start of each window and its end, which is not part of it."""

    starts: Micros
    ends: Micros


def tile(first: int, last: int, every: Step, clock: WallClock) -> Windows:
    """Windows end to end, from the one that holds the instant ``first`` to the one that holds ``last``."""
    low, high = clock.wall([first, last]).tolist()
    if every.months:
        if clock.zone is None:
            raise InputError(_MONTHS_NEED_DATES)
        low, high = _month(np.array([low, high])).tolist()
        origin, length = (
            low - low % 12 if 12 % every.months == 0 or every.months % 12 == 0 else low,
            every.months,
        )
    else:
        origin, length = low - low % DAY, every.micros
        if clock.zone is None:
            origin = 0
        elif every.week_start is not None:
            origin -= (origin - _MONDAY - every.week_start * DAY) % (7 * DAY)
        if not every.follows_wall:
            origin, low, high = int(clock.instants([origin])[0]), first, last
    low, high = (low - origin) // length, (high - origin) // length
    check_count(high - low + 1, "choose a longer every=, or look for stray times")
    # There is one bound more than needed, since the wall clock can run back past one when summer time ends.
    bounds = origin + length * np.arange(low, high + 3)
    if every.follows_wall:
        bounds = np.unique(clock.instants(_start_of(bounds) if every.months else bounds))
    start, stop = np.searchsorted(bounds, [first, last], side="right")
    return Windows(bounds[start - 1 : stop], bounds[start : stop + 1])


def slide(tiles: Windows, last: int, every: Step, window: Step, clock: WallClock) -> Windows:
    """A window from the start of each tile, until one holds the instant ``last``."""
    if window.months and clock.zone is None:
        raise InputError(_MONTHS_NEED_DATES)
    if window.months or (every.follows_wall and window.follows_wall):
        ends = clock.instants(window.after(clock.wall(tiles.starts)))
    else:
        ends = window.after(tiles.starts)
    count = np.argmax(ends > last) + 1 if ends[-1] > last else len(ends)
    return Windows(tiles.starts[:count], ends[:count])


def default_step(instants: Micros, clock: WallClock) -> str:
    """A day, unless the times are dates that come a week, a month, a quarter or a year apart."""
    if clock.zone is None or (clock.wall(instants[:1000]) % DAY).any():
        return "1D"
    wall = clock.wall(np.unique(instants))
    days = np.diff(wall) / DAY
    if len(days) < 2 or (wall % DAY).any():
        return "1D"
    spacings = {"1Y": (364, np.inf), "1Q": (89, 92), "1M": (28, 31), "1W": (7, 7)}
    fitting = (
        step for step, (least, most) in spacings.items() if least <= days.min() <= np.median(days) <= most
    )
    return next(fitting, "1D")


def check_count(count: int, remedy: str) -> None:
    """Refuses to make too many snapshots."""
    if count > MAX_SNAPSHOTS:
        raise LimitError(f"that would make {count:,} snapshots, and the limit is {MAX_SNAPSHOTS:,}; {remedy}")


def names(starts: Micros, every: Step, clock: WallClock) -> list[str]:
    """The name of each window, which is its start, written as exactly as the step needs."""
    wall = clock.wall(starts)
    exactness = (("D", DAY), ("m", MINUTE), ("s", SECOND), ("ms", 1000), ("us", 1))
    unit: Any = next(unit for unit, length in exactness if every.micros % length == 0)
    if every.months:
        unit = "M" if every.months % 12 else "Y"
    texts = [text.replace("T", " ") for text in np.datetime_as_string(wall.view("M8[us]"), unit).tolist()]
    if clock.zone is None:
        if unit in ("s", "ms", "us"):
            return [f"{start / SECOND:.6f}".rstrip("0").rstrip(".") + "s" for start in wall.tolist()]
        return [
            f"day {day} {text.partition(' ')[2]}".rstrip()
            for day, text in zip((wall // DAY).tolist(), texts, strict=True)
        ]
    # When the clocks go back, the second pass through an hour is told apart by its offset.
    for again in np.flatnonzero(wall[1:] <= np.maximum.accumulate(wall)[:-1]) + 1:
        texts[again] += clock.stamps([starts[again]])[0].strftime("%z")
    return texts


def _duration(value: Any) -> int:
    """A duration in microseconds, or 0 if the value is not one. A bare number is in seconds."""
    import pandas as pd

    try:
        if isinstance(value, str):
            text = {"daily": "1D", "hourly": "1h"}.get(value.lower(), value.strip())
            if re.fullmatch(r"[\d.]+", text):
                return round(float(text) * SECOND)
            value = f"1{text}" if text.isalpha() else text
        if isinstance(value, str | timedelta | np.timedelta64):
            with warnings.catch_warnings(action="ignore"):  # of old spellings, such as 1H and 1d
                return int(pd.Timedelta(value) // pd.Timedelta(microseconds=1))
        if isinstance(value, numbers.Real) and not isinstance(value, bool):
            return round(float(value) * SECOND)
    except (ValueError, OverflowError):
        pass
    return 0


def _month(wall: Micros) -> Micros:
    return wall.view("M8[us]").astype("M8[M]").view(np.int64)


def _start_of(months: Micros) -> Micros:
    return months.view("M8[M]").astype("M8[us]").view(np.int64)
