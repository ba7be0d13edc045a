"""``nt.snapshots``: checks the options, reads the log, and chooses how to cut it."""

from __future__ import annotations

import os
from datetime import date, timedelta, tzinfo
from typing import Any, Literal

import numpy as np

from ntangle import _checks
from ntangle._errors import InputError
from ntangle._evolution import cuts
from ntangle._evolution.clock import OPEN, time_zone
from ntangle._evolution.log import read_log
from ntangle._evolution.series import Snapshots
from ntangle._evolution.times import SPREADSHEET, UNITS, TimeOptions, spreadsheet_hint
from ntangle._evolution.windows import Step, default_step
from ntangle._formats.options import Column, Weight
from ntangle._input.entry import checked_column, read_options
from ntangle._network import Negative

Duration = str | float | timedelta | np.timedelta64


def snapshots(
    log: Any,
    *,
    every: Duration | None = None,
    window: Duration | None = None,
    cumulative: bool = False,
    links: int | None = None,
    time: Column | tuple[Column, str] | None = None,
    end: Column | Literal[False] | None = None,
    tz: str | tzinfo | None = None,
    dayfirst: bool | None = None,
    unit: Literal["ns", "us", "ms", "s", "min", "h", "D", "excel"] | None = None,
    origin: str | date | None = None,
    source: Column | None = None,
    target: Column | None = None,
    weight: Weight | None = None,
    min_weight: float | None = None,
    density: float | None = None,
    negative: Negative | None = None,
    bipartite: bool | None = None,
    node_table: Any = None,
    header: bool | None = None,
    threads: int | None = None,
) -> Snapshots:
    """Cuts a log of timed links into a series of networks, which are built when they are needed.

    A snapshot has the nodes that take part in its events. A window without events stays in the series, as an
    empty network. A link keeps its direction, and weighs as much as it has events in the window, or the sum
    of their weights.

    Parameters
    ----------
    log
        A file, a DataFrame, an array or a list of rows, in any order of time.
    every
        The time from one snapshot to the next: a duration such as ``"20min"``, a
        number of seconds, or calendar weeks (``"1W"``), months (``"1M"``), quarters or years. Windows are
        aligned to midnight. ``"1m"`` is refused, since it could mean a minute or a month. The
        default is a day, unless the times are dates that come a week, a month, a quarter or a year apart.
    window
        The length of each snapshot, if it is not ``every``. A longer one slides.
    cumulative
        Each snapshot also holds all the events before it.
    links
        In place of ``every``, a snapshot for each so many pairs not seen before, and one for the remainder.
    time
        The column of times (a name, or a position from 0), a format such as ``"%d/%m/%Y"``, or both.
    end
        The column that says when each tie ended. A tie is in every window that it overlaps, and one without
        an end lasts to the last. Pairs such as ``onset`` and ``terminus``, or ``start`` and ``end``, are
        found by themselves. False takes each row as an instant.
    tz
        The time zone of the windows, and of dates that have no offset. UTC by default.
    dayfirst
        Whether ``01/02/2024`` is in February. Needed only if no date in the log tells.
    unit
        What numeric times count: ``"ns"``, ``"us"``, ``"ms"``, ``"s"``, ``"min"``, ``"h"``, ``"D"``, or
        ``"excel"`` for a spreadsheet's day numbers.
    origin
        The date from which they count, if it is not 1970. Without it, such times have no weekdays.
    source, target, weight, bipartite, node_table, threads
        As for :func:`ntangle.network`.
    negative, density
        As for :func:`ntangle.network`. They act on each snapshot.
    header
        Whether the first row of the file is its header.
    min_weight
        Keeps the links that weigh at least this within a snapshot.

    Returns
    -------
    Snapshots
        With ``metadata`` (``start``, ``end``, ``weekday``, ``weekend``, ``events``, ``partial``),
        ``gaps``, and ``notes`` on what was taken as what.

    See Also
    --------
    evolve : Follows the series.

    Examples
    --------
    >>> import ntangle as nt
    >>> log = [("ann", "bo", "2024-03-01 09:00"), ("bo", "cy", "2024-03-03 17:30")]
    >>> nt.snapshots(log, every="1D").metadata["events"].to_dict()
    {'2024-03-01': 1, '2024-03-02': 0, '2024-03-03': 1}
    """
    if isinstance(log, str | os.PathLike) and os.path.isdir(log):
        raise InputError(
            f"{log} is a folder, and a log is one file; a folder of snapshots goes straight to nt.evolve"
        )
    cumulative = _checks.true_or_false("cumulative", cumulative)
    dayfirst = None if dayfirst is None else _checks.true_or_false("dayfirst", dayfirst)
    if links is not None and (every is not None or window is not None):
        raise InputError("links= cuts by new links, and every= and window= by time; give only one kind")
    if cumulative and window is not None:
        raise InputError("a cumulative snapshot reaches back to the start, so it takes no window=")
    if links is None:
        # A mistake is reported before the log is read.
        step = None if every is None else Step.parse("every", every)
        length = None if window is None else Step.parse("window", window)
    else:
        links = _checks.whole_number("links", links, 1, 2**31)
    column, format = _time(time)
    if unit is not None:
        _checks.one_of("unit", unit, [*UNITS, SPREADSHEET])
    timing = TimeOptions(time_zone(tz), format, dayfirst, unit, origin)
    options = read_options(
        source, target, weight, min_weight, density, negative, bipartite, node_table, header=header
    )
    threads = _checks.threads(threads)

    events, times, ends = read_log(
        log, column, False if end is False else checked_column("end", end), options, timing, threads
    )
    if links is None and every is None:
        starts = times.instants(times.ticks)
        every = default_step(starts if ends is None else np.append(starts, ends[ends != OPEN]), times.clock)
    settings: dict[str, Any] = {
        "every": every,
        "window": window,
        "links": links,
        "cumulative": cumulative,
    }
    settings |= {"tz": times.clock.zone and str(times.clock.zone), **options.selection._asdict()}
    if links is not None:
        series = cuts.by_links(events, times, links, settings, threads)
    else:
        step = step or Step.parse("every", every)
        if ends is None:
            series = cuts.by_time(events, times, step, length, settings, threads)
        else:
            series = cuts.by_overlap(events, times, ends, step, length, settings, threads)
        if len(series) == 1 and times.clock.zone is None and unit is None:
            _checks.warn(
                f"the whole log is in one window ({series.notes[0]}); check every=, time= and unit="
                + spreadsheet_hint(times)
            )
    series.loader.threads = threads
    return series


def _time(time: object) -> tuple[Column | None, str | None]:
    """The column and the format that ``time=`` gives. Either may be None."""
    if isinstance(time, tuple | list) and len(time) == 2 and isinstance(time[1], str) and "%" in time[1]:
        return checked_column("time", time[0]), time[1]
    return (None, time) if isinstance(time, str) and "%" in time else (checked_column("time", time), None)
