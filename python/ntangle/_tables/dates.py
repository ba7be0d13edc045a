"""Dates written as text. Day and month are never guessed: the column must tell, or the user."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_DAY_AND_MONTH = r"^(?:[A-Za-z]{3,9},? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b,?(.*)"
_YEAR_FIRST = r"\d{4}(?:[-/.]\d\d?(?:[-/.]\d\d?)?|\d{4}T.*)\b|\d{4}-\d\d-\d\dT"
_MONTH_NAME = r"(?i)(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_ZONED = r"(?i)\d:\d\d(?::[\d.,]+)? ?(?:[ap]m ?)?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)\b|T\d+(?:Z|[+-]\d\d)"
_NOT_DATES = ["now", "today"]
"""pandas accepts these words under any format."""
_TESTED_TEXTS = 99
"""Whether a column holds numbers is decided by most of this many cells. The rest must then agree."""
_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
_TWO_DIGITS = re.compile(r"\d\d")
CLOCK = r"(?i)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?"


class AmbiguousDates(InputError):
    """Day-first and month-first both fit."""


def is_date(text: str) -> bool:
    if not _TWO_DIGITS.search(text):
        return False
    if re.match(_DAY_AND_MONTH, text) or (
        re.match(_YEAR_FIRST, text) and not re.fullmatch(r"\d+\.\d+", text)
    ):
        return True
    return bool(re.search(_MONTH_NAME, text) and re.search(r"\d{4}|\d\d?[- ]\w+[- ]\d\d|\d, \d\d", text))


def as_numbers(texts: pd.Index[str], where: Callable[[int], str]) -> NDArray[Any] | None:
    """The values of cells that are numbers written as text, or None if most of them are something else."""
    import pandas as pd

    top = texts[:_TESTED_TEXTS]
    if 2 * sum(re.fullmatch(_NUMBER, text) is not None for text in top) <= len(top):
        return None
    _refuse(~texts.str.fullmatch(_NUMBER), texts, where, "is not a number, as the others are")
    numbers = np.asarray(pd.to_numeric(texts.to_numpy(object)))
    return numbers if numbers.dtype.kind == "i" else numbers.astype(np.float64)


def parse_uniform(column: pd.Series[Any]) -> pd.DatetimeIndex | None:
    """Parses the usual case of a large log at once: ISO times that are all written like the first."""
    import pandas as pd

    found = re.fullmatch(
        r"\d{4}-\d\d-\d\d([T ])\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?", str(column.iloc[0])
    )
    if found is None or not isinstance(column.iloc[0], str) or column.isin(_NOT_DATES).any():
        return None
    format = f"%Y-%m-%d{found[1]}%H:%M:%S{'.%f' * bool(found[2])}{'%z' * bool(found[3])}"
    moments = pd.DatetimeIndex(pd.to_datetime(column, format=format, errors="coerce", utc=bool(found[3])))
    return None if moments.hasnans else moments


def parse(
    texts: pd.Index[str], format: str | None, dayfirst: bool | None, where: Callable[[int], str]
) -> tuple[pd.Index[Any], str]:
    """Timestamps, or durations if there are only times of day, and what they were taken as."""
    import pandas as pd

    if format is not None:
        try:
            moments = pd.to_datetime(texts, format=format, errors="coerce", utc="%z" in format.lower())
        except (ValueError, re.error) as error:
            raise InputError(f"time={format!r} is not a format for dates: {error}") from None
        _refuse(moments.isna() | texts.isin(_NOT_DATES), texts, where, f"does not fit the format {format!r}")
        return moments, f"dates as {format}"
    if re.fullmatch(CLOCK, texts[0]):
        return _times_of_day(texts, where), "times of day from a start"
    spelled, meaning = texts, "dates"
    if not texts.str.match(_YEAR_FIRST).all():
        spelled, meaning = _year_first(texts, dayfirst, where)
    zoned = np.asarray(spelled.str.contains(_ZONED))
    _refuse(
        zoned != zoned[0], texts, where, f"and {texts[0]!r} must both have an offset from UTC, or neither"
    )
    moments = _to_datetime(spelled, bool(zoned[0]))
    _refuse(
        moments.isna(), texts, where, "is not a date that can be read; give the format, as in time='%d/%m/%Y'"
    )
    return moments, meaning


def _to_datetime(texts: pd.Index[str], zoned: bool) -> pd.DatetimeIndex:
    """Tries three parsers in turn. Each is slower than the one before, and gets only what that one left."""
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    moments = np.full(len(texts), np.datetime64("NaT", "us"))
    with warnings.catch_warnings(action="ignore"):
        for way in ("ISO8601", "guessed", "mixed"):
            left = np.flatnonzero(np.isnat(moments))
            if way == "mixed":
                # It would make a date of nearly anything, and drop a zone that it does not know.
                doubtful = texts[left].str.contains(r"\d:\d\d.* (?![AP]M|UTC|GMT)[A-Z]{3,5}\b")
                left = left[np.array([is_date(text) for text in texts[left]], bool) & ~doubtful]
            format = guess_datetime_format(texts[left[0]]) if len(left) and way == "guessed" else way
            if len(left) and format and not re.match(r"%Y\W%d", format):
                found = pd.to_datetime(texts[left], format=format, errors="coerce", utc=True)
                moments[left] = found.tz_localize(None).as_unit("us").to_numpy()
    moments[texts.isin(_NOT_DATES)] = np.datetime64("NaT", "us")
    return pd.DatetimeIndex(moments, tz="UTC" if zoned else None)


def _year_first(
    texts: pd.Index[str], dayfirst: bool | None, where: Callable[[int], str]
) -> tuple[pd.Index[str], str]:
    """Rewrites dates such as 15/04/2004 as 2004-04-15, and leaves the others."""
    import pandas as pd

    parts = texts.str.extract(_DAY_AND_MONTH).dropna()
    if parts.empty:
        return texts, "dates"
    first, second, year = (parts[column].astype(int) for column in range(3))
    if dayfirst is None and year.max() <= 31 and second.max() <= 12 and 3 * np.ptp(first) + 3 < np.ptp(year):
        # 24-03-25, 24-03-26, ... would otherwise be the same day of many years.
        raise InputError(
            f"{where(parts.index[0])}: {texts[parts.index[0]]!r} may have the year first; give the format, "
            "as in time='%y-%m-%d', or dayfirst="
        )
    if dayfirst is None:
        day_first, month_first = parts.index[first > 12], parts.index[second > 12]
        if len(day_first) and len(month_first):
            one, other = day_first[0], month_first[0]
            raise InputError(
                f"{texts[one]!r} ({where(one)}) has the day first, "
                f"but {texts[other]!r} ({where(other)}) the month"
            )
        if not len(day_first) + len(month_first) and len(unclear := parts.index[first != second]):
            raise AmbiguousDates(
                f"{where(unclear[0])}: {texts[unclear[0]]!r} could have the day first or the month first, "
                "and no other tells; pass dayfirst=True or False, or the format, as in time='%d/%m/%Y'"
            )
        dayfirst = len(day_first) > 0
    day, month = (parts[0], parts[1]) if dayfirst else (parts[1], parts[0])
    wrong = np.zeros(len(texts), bool)
    wrong[parts.index] = (second if dayfirst else first) > 12
    _refuse(wrong, texts, where, f"does not have the {'day' if dayfirst else 'month'} first")
    # Two-digit years turn at 1969, as in POSIX.
    year = year.where(year >= 100, year + np.where(year < 69, 2000, 1900))
    spelled = pd.Series(texts)
    spelled[parts.index] = year.astype(str) + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3]
    return pd.Index(spelled), f"{'day' if dayfirst else 'month'}-first dates"


def _times_of_day(texts: pd.Index[str], where: Callable[[int], str]) -> pd.TimedeltaIndex:
    import pandas as pd

    _refuse(~texts.str.fullmatch(CLOCK), texts, where, f"is not a time of day, as {texts[0]!r} is")
    parts = texts.str.extract(CLOCK)
    hours, minutes, seconds = (parts[column].fillna("0").astype(float) for column in range(3))
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * parts[3].isin(["p", "P"]))
    return pd.TimedeltaIndex(pd.to_timedelta(3600 * hours + 60 * minutes + seconds, unit="s"))


def _refuse(wrong: Any, texts: pd.Index[str], where: Callable[[int], str], problem: str) -> None:
    if np.any(wrong):
        position = int(np.argmax(wrong))
        found = f"{texts[position]!r:.60} {problem}" if texts[position] else "is missing"
        raise InputError(f"{where(position)}: the time {found}")
