"""Which columns of a log say when each link happened, or when it began and ended."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np

from ntangle._errors import InputError
from ntangle._tables import dates, ends, headings
from ntangle._tables.matrices import RARE
from ntangle._tables.sample import ColumnSample, Sample

MIDNIGHT = r"[ T]00:00:00$"
"""How a spreadsheet's date ends, when it has no time of day."""
_UNIX_SPREAD = 6
"""Most of a log's Unix times are within this factor of each other (1979 to 2024). Long ids are not."""
_LEAST_SORTED = 10
"""Fewer values than this may rise by chance."""
_LEADING_COLUMNS = 6
"""The ends of a log's links are among this many of its first columns."""


def find_spell(sample: Sample, taken: set[int | None]) -> tuple[int, int] | None:
    """Two columns such as ``onset`` and ``terminus``, if they hold times and leave two columns for nodes."""
    for pair in headings.spell_pairs(sample.header) if sample.header else ():
        start, end = (sample.columns[place] for place in pair)
        # Beside dates, the ends are times whatever stands for an open one. Their reader reports the rest.
        timed = start.holds_dates or all(
            one.is_numeric or one.holds_dates or one.is_empty for one in (start, end)
        )
        others = [
            one
            for one in sample.columns
            if one not in (start, end)
            and one.name not in headings.PERIODS | headings.MEASURES | headings.KINDS
        ]
        backwards = (
            start.numbers is not None
            and end.numbers is not None
            and (end.numbers < start.numbers).mean() > RARE
        )
        if timed and len(others) >= 2 and not backwards and taken.isdisjoint(pair):
            return pair
    return None


def find_time(sample: Sample, taken: set[int | None], ends_known: bool) -> int:
    """The column of times: by a heading such as ``date``, by its values, or by one such as ``year``."""
    if (place := sample.declared.time) is not None:
        return _only(sample.columns[place : place + 1])
    free = [one for one in sample.columns if one.place not in taken and one.name not in headings.MEASURES]
    free = [one for one in free if headings.names_moment(one.heading) or not one.is_mostly_empty]
    signs: list[Callable[[ColumnSample], bool]] = [
        lambda one: headings.names_moment(one.heading),
        lambda one: one.holds_dates,
        lambda one: _holds_unix_times(sample, one),
        lambda one: one.name in headings.PERIODS,
    ]
    for shows in signs:
        found = list(filter(shows, free))
        if found and not any(one.holds_days or _holds_unix_times(sample, one) for one in found):
            # Whatever its name, a small number or a time of day may be only a part of the time.
            found += [one for one in free if one not in found and one.holds_days]
        later_parts = {place for one in found for place in with_clock(sample, one.place)[1:]}
        if found := [one for one in found if one.place not in later_parts]:
            place = _only(found)
            days = [one for one in free if one.name == "day" and len(one.levels) > 1]
            if days and found[0].matches(dates.CLOCK):
                raise InputError(
                    f"{found[0]} holds times of day, and {days[0]} no dates; join them in one column, or "
                    "choose one with time="
                )
            return place
    return _only(_small_times(sample, free, taken, ends_known))


def _small_times(
    sample: Sample, free: Sequence[ColumnSample], taken: set[int | None], ends_known: bool
) -> list[ColumnSample]:
    """The columns of small numbers that could be times. Only place and order tell them from ids."""
    candidates = [] if ends_known else ends.candidates(sample, set())
    if sample.width < 3 or not (ends_known or len(candidates) > 1):
        return []
    pair = () if ends_known else ends.plain_ends(sample, candidates)
    numeric = [one for one in free if one not in pair and one.is_numeric]
    found = [one for one in numeric if len(one.levels) > 1] or numeric
    rising = [one for one in found if one.rises]
    found = rising if len(rising) == 1 else found
    first, second, third = sample.columns[:3]
    if found == [third] and pair == (first, second) and first.is_numeric:
        could_be_ends = 2 * second.share(third) >= first.share(second) and second.share(third) > 0
        if could_be_ends and (first.rises or not rising):
            return [first, third]
    return found


def _only(found: Sequence[ColumnSample]) -> int:
    """The position of the one column that was found to hold times. Raises if there are none or several."""
    if not found:
        raise InputError("no column holds times; if one does, give its name or position with time=")
    if len(found) > 1:
        choices = " or ".join(map(str, found))
        raise InputError(f"the time could be in {choices}; say which with time= (positions count from 0)")
    if found[0].matches(r"<[\[(].*>"):
        raise InputError(
            f"{found[0]} holds Gephi's sets of times, which are not read; write a row for each time, or for "
            "each interval with columns called start and end"
        )
    return found[0].place


def _holds_unix_times(sample: Sample, one: ColumnSample) -> bool:
    """Whether a column holds Unix times. Long ids recur at the other end of links, or lie far apart."""
    if one.numbers is None or not one.is_unix_sized:
        return False
    # The start and the end of contacts share values too, but both rise.
    is_sorted = len(one.cells) >= _LEAST_SORTED and one.rises
    for other in sample.columns[:_LEADING_COLUMNS]:
        if other is not one and one.share(other) > RARE and not (is_sorted and other.rises):
            return False
    # Infinite values give a quantile of NaN, which fails the test below.
    with np.errstate(invalid="ignore"):
        low, high = np.nanquantile(one.numbers, [RARE, 1 - RARE])
    return bool(high < _UNIX_SPREAD * low)


def with_clock(sample: Sample, place: int) -> tuple[int, ...]:
    """A column of days, with the time of day that follows it or is the only one in the table."""
    columns = sample.columns
    if not columns[place].holds_days or any(
        ":" in re.sub(MIDNIGHT, "", day) for day in columns[place].levels
    ):
        return (place,)
    near = (one for one in columns if one.place == place + 1 or headings.names_moment(one.heading))
    clocks = [one.place for one in near if one.matches(dates.CLOCK + r"(?:Z|[+-]\d\d:?\d\d)?")]
    if place + 1 not in clocks and len(clocks) != 1:
        return (place,)
    places = [place, place + 1 if place + 1 in clocks else clocks[0]]
    for pattern in (r"(?i)[ap]m", r"[+-]\d\d:?\d\d|UTC|GMT"):
        if places[-1] + 1 < len(columns) and columns[places[-1] + 1].matches(pattern):
            places.append(places[-1] + 1)
    return tuple(places)
