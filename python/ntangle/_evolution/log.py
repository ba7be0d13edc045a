"""From a file or a table of events to their links and their times."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ntangle._core import evolution as core
from ntangle._errors import InputError
from ntangle._evolution.clock import OPEN, Micros
from ntangle._evolution.events import Events, Log
from ntangle._evolution.times import TimeOptions, Times, read_times
from ntangle._formats.options import Column, ReadOptions, naming
from ntangle._formats.table import Links, choices_of, explained, finished_links, read_links
from ntangle._input.tables import open_table
from ntangle._network import Draft, clean
from ntangle._tables import Ambiguous, Schema, find_schema
from ntangle._tables.cells import MISSING_TEXT
from ntangle._tables.times import MIDNIGHT

if TYPE_CHECKING:
    import pandas as pd

_NO_END = r"\+?inf(?:inity)?|9999[-/.]\d.*|\d\d?[-/.]\d\d?[-/.]9999\b.*"
"""Matches the ways in which databases write that a tie has not ended: infinity, or a date in the year
9999."""


class TimedLog(NamedTuple):
    """A log with the time of each event."""

    log: Log
    times: Times
    ends: Micros | None
    """For lasting ties, the end of each, which is ``OPEN`` if it has none."""


def read_log(
    log: Any,
    time: Column | None,
    end: Column | Literal[False] | None,
    options: ReadOptions,
    timing: TimeOptions,
    threads: int | None,
) -> TimedLog:
    """Reads a file or a table of events.

    ``end=False`` takes each row as an instant, even if the table has a column of ends.
    """
    is_path, column = isinstance(log, str | os.PathLike), None if end is False else end
    table = open_table(
        log if is_path else _as_frame(log),
        replace(choices_of(options), time=time, end=column),
        options.limits,
    )

    def read(options: ReadOptions) -> tuple[Schema, Links]:
        choices = replace(table.choices(options), time=time, end=column)
        schema = find_schema(table.sample, choices, "log")
        schema = replace(schema, end=()) if end is False else schema
        return schema, read_links(table, schema, (*schema.time, *schema.end), choices, options, threads)

    with naming(os.fsdecode(log)) if is_path else nullcontext():
        if not table.sample.rows:
            raise InputError("the log has no events")
        try:
            schema, rows = read(options)
        except Ambiguous as doubt:
            raise explained(
                doubt,
                table.sample,
                lambda other: [Draft(read(other)[1].listing)],
                options,
            ) from None
        starts, heading, ends = _joined(rows, schema.time), table.sample.heading(schema.time[0]), None
        if schema.end:
            times, ends = _spans(starts, _joined(rows, schema.end), heading, timing, rows.where)
        else:
            times = read_times(starts, heading, timing, rows.where)

    def label(place: int) -> str:
        return str(table.sample.columns[place])

    places = zip(("source", "target", "weight"), (*schema.ends, schema.weight), strict=True)
    roles = [f"{role}: {label(place)}" for role, place in places if place is not None]
    roles.append(f"time: {' and '.join(map(label, schema.time))}, as {times.meaning}")
    if schema.end:
        roles.append(f"end: {' and '.join(map(label, schema.end))}")
    draft = finished_links(Draft(rows.listing, notes=(", ".join(roles), *rows.notes)), schema, False, threads)
    draft.pairs, draft.unread_numbers = None, table.measures(schema)

    links, weights, directed = core.take_events(draft.listing)
    whole = clean(draft, None, threads)
    if (origin := whole.core.origin()) is not None:
        ranks = np.empty_like(origin)
        ranks[origin] = np.arange(len(origin))
        # In parts, since NumPy widens the indices first.
        for part in np.array_split(links, len(links) // (1 << 18) + 1):
            part[:] = ranks[part]
    if options.node_table is not None:
        whole = options.node_table.join(whole)
    return TimedLog(Log(whole, Events(links, weights), directed, options.selection), times, ends)


def _joined(rows: Links, places: tuple[int, ...]) -> pd.Series[Any]:
    """One column, or a date with the time of day from the columns after it."""
    import pandas as pd

    first, *clock = (pd.Series(rows.columns[place], copy=False) for place in places)
    if not clock:
        return first
    column = first.astype(str).str.replace(MIDNIGHT, "", regex=True)
    for piece in clock:
        column = column + " " + piece.astype(str)
    return column.where(first.notna())


def _spans(
    starts: pd.Series[Any],
    ends: pd.Series[Any],
    heading: str,
    timing: TimeOptions,
    where: Callable[[int], str],
) -> tuple[Times, Micros]:
    """The starts and ends of lasting ties.

    The two are read as one column, so that they get the same unit and the same order of day and month.
    """
    import pandas as pd

    count, closed = len(starts), np.flatnonzero(~_is_open(ends))
    rows = np.append(np.arange(count), closed)
    both = pd.concat([starts, ends.iloc[closed]], ignore_index=True) if len(closed) else starts
    times = read_times(both, heading, timing, lambda place: where(int(rows[place])))
    instants = np.full(count, OPEN)
    instants[closed] = times.instants(times.ticks[count:])
    times = replace(times, ticks=times.ticks[:count])
    if (early := instants < times.instants(times.ticks)).any():
        raise InputError(
            f"{where(int(early.argmax()))}: the tie ends before it starts; leave the end blank if it has not "
            "ended, or name only the column of starts with time= to take each row as an instant"
        )
    return times, instants


def _is_open(ends: pd.Series[Any]) -> NDArray[np.bool_]:
    """Whether each end is missing, infinite, or in the year 9999, as databases write an open one."""
    if ends.dtype.kind in "iuf":
        return np.asarray(~np.isfinite(ends.to_numpy(np.float64, na_value=np.nan)))
    if ends.dtype.kind in "mM":
        return np.asarray(ends.isna() | (ends.dtype.kind == "M" and ends.dt.year == 9999))
    import pandas as pd

    codes, distinct = ends.factorize()
    texts = pd.Index(distinct).astype(str).str.strip()
    is_open = texts.isin(MISSING_TEXT) | texts.str.fullmatch(_NO_END, case=False)
    return np.asarray(np.append(is_open, True)[codes])


def _as_frame(log: Any) -> pd.DataFrame:
    import pandas as pd

    if hasattr(log, "to_pandas"):
        log = log.to_pandas()
    if isinstance(log, pd.DataFrame):
        return log
    is_rows = isinstance(log, list | tuple) and all(isinstance(row, tuple | list | dict) for row in log[:9])
    if is_rows or isinstance(log, dict) or (isinstance(log, np.ndarray) and log.ndim <= 2):
        try:
            return pd.DataFrame(log, copy=False)
        except (ValueError, TypeError) as error:
            raise InputError(f"the log is not a table: {error}") from None
    raise InputError(
        f"a log must be a path, a DataFrame, an array or a list of rows, not {log!r:.60}; "
        "graphs go straight to nt.evolve"
    )
