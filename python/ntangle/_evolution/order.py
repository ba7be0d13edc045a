"""The order in time of networks whose names are dates, and what their names say."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from ntangle._errors import InputError
from ntangle._evolution.clock import WEEKDAYS, days_of_week
from ntangle._input.paths import natural_key
from ntangle._signature import Signatures
from ntangle._tables import dates

if TYPE_CHECKING:
    import pandas as pd

_MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_YEAR, _DAY, _GAP = r"(?P<year>(?:1[5-9]|20)\d\d)", r"(?P<day>\d\d?)", r"[-_./ ,]"
_LAYOUTS = (
    rf"{_YEAR}{_GAP}(?P<month>\d\d?){_GAP}{_DAY}",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<one>\d\d?){_GAP}(?P<other>\d\d?){_GAP}{_YEAR}",
    rf"(?P<one>\d\d)(?P<other>\d\d){_YEAR}",
    rf"{_DAY}{_GAP}*{_MONTH}{_GAP}*{_YEAR}",
    rf"{_MONTH}{_GAP}*{_DAY}{_GAP}+{_YEAR}",
    rf"{_YEAR}{_GAP}*{_MONTH}(?:{_GAP}*{_DAY})?",
    rf"{_MONTH}{_GAP}*{_YEAR}",
    rf"{_YEAR}-(?P<month>\d\d)",
    rf"(?P<month>\d\d){_GAP}{_YEAR}",
)
"""The ways in which a name can hold a date with its whole year, in the order in which they are tried."""
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WIDER = 3
"""A reading of short dates is ruled out only if it spans this many times as long as the best one."""


def by_date(signatures: Signatures, dayfirst: bool | None) -> Signatures:
    """Sorts networks by the dates in their names, if they come in the natural order of those names.

    Any other order is someone's choice, and is kept.
    """
    given = list(signatures)
    if signatures.contents.metadata is not None or given != sorted(given, key=natural_key):
        return signatures
    names, metadata = _in_order(given, dayfirst)
    contents = signatures.contents if names == given else signatures.contents.reordered(names)
    return Signatures(replace(contents, metadata=metadata))


def _in_order(names: Sequence[str], dayfirst: bool | None) -> tuple[list[str], pd.DataFrame | None]:
    """The names by date, if each holds one, and their metadata. Otherwise, and for ties, the order stays."""
    import pandas as pd

    for layout in _LAYOUTS:
        matches = _in_all(rf"(?<!\d){layout}(?!\d)", names)
        if not matches:
            continue
        texts = pd.Index([_spelled(match.groupdict()) for match in matches])
        try:
            found = _dates(texts, names, dayfirst)
        except dates.AmbiguousDates:
            day, month = (_dates(texts, names, choice).index.tolist() for choice in (True, False))
            if day == month:
                return day, None
            raise InputError(
                f"the names, such as {names[-1]!r}, could have the day first or the month first, "
                "which changes their order; pass dayfirst=True or False"
            ) from None
        except InputError:
            continue
        return found.index.tolist(), found.to_frame().assign(**days_of_week(pd.Index(found)))
    for rule in (_months, _weekdays, partial(_short_dates, dayfirst=dayfirst), _years, _decimals):
        if keys := rule(names):
            return [names[at] for at in _order(keys)], None
    return list(names), None


def _order(keys: Sequence[Any]) -> list[int]:
    return sorted(range(len(keys)), key=keys.__getitem__)


def _weekdays(names: Sequence[str]) -> Sequence[Any]:
    """A key to sort by, if each name holds a day of the week and no number. Otherwise it is empty."""
    days = [day[:3] for day in WEEKDAYS]
    found = _in_all(rf"^\D*?(?<![a-z])({'|'.join([*WEEKDAYS, *days])})(?![a-z])\D*$", names)
    return [days.index(match[1][:3].title()) for match in found]


def _months(names: Sequence[str]) -> Sequence[Any]:
    """A key to sort by, if each name holds a month and no number. Otherwise it is empty."""
    return [_month(match["month"]) for match in _in_all(rf"^\D*{_MONTH}\D*$", names)]


def _short_dates(names: Sequence[str], dayfirst: bool | None) -> Sequence[Any]:
    """The date in each name, where years are written without their century or not at all.

    Names such as ``12-11-19`` and ``Nov_19`` have several readings. The one that spans the least time is
    taken, since a wrong reading mostly scatters the dates over many years.
    """
    readings: list[list[datetime]] = []
    if found := _in_all(rf"(?<![\d.])(\d\d){_GAP}?(\d\d){_GAP}?(\d\d)(?!\d)", names):
        texts = [" ".join(match.groups()) for match in found]
        layouts = ["%y %m %d", *["%d %m %y"] * (dayfirst is not False), *["%m %d %y"] * (not dayfirst)]
    elif found := _in_all(rf"^\D*{_DAY}{_GAP}*{_MONTH}{_GAP}*(?P<year>\d\d)?\D*$", names):
        texts = [f"{match['day']} {_month(match['month'])} {match['year'] or '00'}" for match in found]
        layouts = ["%d %m %y"]
    else:
        found = _in_all(rf"^\D*{_MONTH}{_GAP}*(?P<number>\d\d?)\D*$", names)
        texts = [f"{_month(match['month'])} {match['number']} 2000" for match in found]
        layouts = ["%m %d %Y", "%m %y 2000"] if found else []
    for layout in layouts:
        with suppress(ValueError):
            readings.append([datetime.strptime(text, layout) for text in texts])
    if not readings:
        return []
    best, *others = sorted(readings, key=_span)
    for other in others:
        if _span(other) < _WIDER * _span(best) and _order(other) != _order(best):
            raise InputError(
                f"the dates in the names, such as {names[-1]!r}, have readings that differ in order; "
                "pass dayfirst=, or write their years in full"
            )
    return best


def _span(moments: Sequence[datetime]) -> timedelta:
    return max(moments) - min(moments)


def _years(names: Sequence[str]) -> Sequence[Any]:
    """The year in each of such names as ``Q4_2019`` and ``week1_2020``, whose numbers restart each year."""
    period = r"(?<![a-z])(?:q|quarter|w|wk|week|m|month|h|term)[-_ ]?\d\d?"
    return [match[1] for match in _in_all(rf"{period}[-_ ]((?:19|20)\d\d)(?!\d)", names)]


def _decimals(names: Sequence[str]) -> Sequence[Any]:
    """A key that sorts numbers with a point as fractions, if they plainly are fractions.

    0.05 comes before 0.1, but version 1.9 comes before 1.10, so a point alone does not show a fraction.
    """
    split = [re.split(r"(\d+(?:\.\d+)?)", name) for name in names]
    numbers = {number for parts in split for number in parts[1::2] if "." in number}
    plainly = any(re.search(r"\.0+[1-9]", one) for one in numbers) or all(
        re.fullmatch(r"0\.\d*[1-9]|\d+\.(0|25|5|75)", one) for one in numbers
    )
    if not (numbers and plainly):
        return []
    return [[float(part) if at % 2 else part.casefold() for at, part in enumerate(parts)] for parts in split]


def _in_all(pattern: str, names: Sequence[str]) -> list[re.Match[str]]:
    """The match of the pattern in each name, or nothing unless it matches them all."""
    matches = []
    for name in names:
        if (match := re.search(pattern, name, re.IGNORECASE)) is None:
            return []
        matches.append(match)
    return matches


def _month(text: str) -> int:
    return int(text) if text.isdigit() else _MONTHS.index(text[:3].lower()) + 1


def _spelled(parts: dict[str, str | None]) -> str:
    if "one" in parts:
        return f"{parts['one']}/{parts['other']}/{parts['year']}"
    return f"{parts['year']}-{_month(parts['month'] or ''):02}-{int(parts.get('day') or 1):02}"


def _dates(texts: pd.Index[str], names: Sequence[str], dayfirst: bool | None) -> pd.Series[pd.Timestamp]:
    import pandas as pd

    moments, _ = dates.parse(texts, None, dayfirst, names.__getitem__)
    return pd.Series(moments, index=pd.Index(names, name="snapshot"), name="start").sort_values(kind="stable")
