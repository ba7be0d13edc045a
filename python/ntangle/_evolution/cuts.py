"""Cutting a log into snapshots, by time or by new links."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ntangle._core import evolution as core
from ntangle._errors import InputError
from ntangle._evolution import windows
from ntangle._evolution.clock import OPEN, Micros, WallClock, days_of_week
from ntangle._evolution.contents import EventRanges, RunningCounts, Ties, WindowContents
from ntangle._evolution.events import Events, Log
from ntangle._evolution.series import Snapshots, Tiles
from ntangle._evolution.times import Times
from ntangle._evolution.windows import Step, Windows

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_WATCHED = 4
"""Ties must start, or end, in this many windows before their absence from others means anything."""
_LEAST_SILENCE = 0.02
"""A window is not partial if it lacks less than this share of its length, which hardly changes its
network."""
_MANY_REPEATS = 3
"""With more than this many events for each link, counting them is quicker than merging them again for each
cumulative snapshot."""


def by_time(
    log: Log, times: Times, every: Step, window: Step | None, settings: dict[str, Any], threads: int | None
) -> Snapshots:
    """Cuts a log of instants into windows of time, which may slide or be cumulative."""
    clock = times.clock
    first, last = times.instants([times.ticks.min(), times.ticks.max()]).tolist()
    tiles = windows.tile(first, last, every, clock)
    sliding = tiles if window is None else windows.slide(tiles, last, every, window, clock)
    bounds = np.unique(np.concatenate([*tiles, sliding.ends]))
    offsets, spans, links, weights = core.group(log.events, times.ticks, times.first_ticks(bounds), threads)
    if links is not None:
        log = log.having(Events(links, weights))
    names = windows.names(tiles.starts, every, clock)
    next_event, latest_event = np.minimum.accumulate(spans[::-1, 0])[::-1], np.maximum.accumulate(spans[:, 1])

    def series(cut: Windows, under: Tiles | None = None) -> Snapshots:
        low, high = (np.searchsorted(bounds, edge) for edge in cut)
        counts = offsets[high] - offsets[low]
        used = np.flatnonzero(counts)
        late = times.instants(next_event[low[used]]) - cut.starts[used]
        early = cut.ends[used] - times.instants(latest_event[high[used] - 1])
        partial = np.zeros(len(counts), bool)
        if len(used) > 1:
            partial[used[0]] = _stands_out(late, every)
            partial[used[-1]] = _stands_out(early[::-1], every)
        metadata = _describe(names[: len(counts)], cut, clock).assign(events=counts, partial=partial)
        return Snapshots(log, EventRanges(log.events, offsets[low], offsets[high]), metadata, settings, under)

    if settings["cumulative"]:
        disjoint = series(tiles)
        return _accumulated(log, disjoint, Tiles(disjoint, np.arange(len(names))), threads)
    return _slid(series, tiles, sliding)


def by_overlap(
    log: Log,
    times: Times,
    ends: Micros,
    every: Step,
    window: Step | None,
    settings: dict[str, Any],
    threads: int | None,
) -> Snapshots:
    """Cuts a log of lasting ties, each of which is in every window that it overlaps.

    An end may be ``OPEN``.
    """
    if settings["cumulative"]:
        # A tie stays from its start on, so its end makes no difference.
        return by_time(log, times, every, window, settings, threads)
    clock, starts = times.clock, times.instants(times.ticks)
    # A tie holds its start and not its end, unless they are the same.
    finals, closed = np.maximum(starts, ends - 1), ends != OPEN
    last = int(max(starts.max(), finals.max(where=closed, initial=starts[0])))
    tiles = windows.tile(int(starts.min()), last, every, clock)
    sliding = tiles if window is None else windows.slide(tiles, last, every, window, clock)
    names = windows.names(tiles.starts, every, clock)
    watched = _watched(starts, finals[closed], tiles)

    def series(cut: Windows, under: Tiles | None = None) -> Snapshots:
        firsts, stops = (
            np.searchsorted(cut.ends, starts, side="right"),
            np.searchsorted(cut.starts, finals, side="right"),
        )
        ties = Ties.of(log.events, firsts, stops, len(cut.starts))
        partial = (cut.starts < watched[0]) | (cut.starts > watched[1])
        metadata = _describe(names[: len(cut.starts)], cut, clock).assign(
            events=ties.sizes(), partial=partial
        )
        return Snapshots(log, ties, metadata, settings, under)

    return _slid(series, tiles, sliding)


def _watched(starts: Micros, finals: Micros, tiles: Windows) -> tuple[int, int]:
    """The starts of the first and last windows in which the log seems to have been kept.

    If new ties come in most windows and then stop, later windows hold only what is left of the old ones.
    Likewise, if ties end in most windows but not in the first, those hold only the ties that lasted.
    """
    opened, closed = (np.unique(np.searchsorted(tiles.ends, of, side="right")) for of in (starts, finals))
    low, high = 0, len(tiles.starts) - 1
    if len(opened) >= _FEWEST_WATCHED and 2 * len(opened) > opened[-1] - (closed[0] if len(closed) else 0):
        high = int(opened[-1])
    if len(closed) >= _FEWEST_WATCHED and 2 * len(closed) > high - closed[0] > 0:
        low = int(closed[0])
    return int(tiles.starts[low]), int(tiles.starts[high])


def _slid(
    series: Callable[[Windows, Tiles | None], Snapshots], tiles: Windows, sliding: Windows
) -> Snapshots:
    """The series of the sliding windows, with that of the tiles under it if they overlap."""
    if (sliding.ends[:-1] <= sliding.starts[1:]).all() and len(sliding.ends) == len(tiles.ends):
        return series(sliding, None)
    return series(
        sliding, Tiles(series(tiles, None), np.arange(len(tiles.ends)).clip(max=len(sliding.ends) - 1))
    )


def by_links(log: Log, times: Times, links: int, settings: dict[str, Any], threads: int | None) -> Snapshots:
    """Cuts a log after every so many pairs that were not linked before."""
    order = core.by_time(log.events, times.ticks, threads)
    log, ticks = log.having(log.events.take(order)), times.ticks[order]
    first_seen = log.first_seen(False, threads)
    new = np.flatnonzero(first_seen == np.arange(len(order), dtype=np.uint32))
    if not len(new):
        raise InputError("the log has no links to count: every event is a loop or weighs nothing")
    count = -(-len(new) // links)
    windows.check_count(count, "choose a larger links=")
    offsets = np.concatenate([[0], new[links::links], [len(order)]])
    names = [str(total) for total in [*range(links, len(new), links), len(new)]]

    def series(log: Log, names: list[str], offsets: NDArray[np.int64], held: NDArray[np.int64]) -> Snapshots:
        moments = times.instants(ticks[offsets.clip(max=len(ticks) - 1)])
        metadata = _describe(names, Windows(moments[:-1], moments[1:]), times.clock)
        partial = (np.arange(len(names)) == len(names) - 1) & (len(new) % links > 0)
        metadata = metadata.assign(events=np.diff(held), partial=partial)
        return Snapshots(log, EventRanges(log.events, held[:-1], held[1:]), metadata, settings)

    if not settings["cumulative"]:
        # A link belongs to the snapshot in which it is new, with its repeats there.
        starts = np.repeat(offsets[:-1].astype(np.uint32), np.diff(offsets))
        kept = np.flatnonzero((first_seen >= starts) & (first_seen != core.NO_LINK))
        return series(log.having(log.events.take(kept)), names, offsets, np.searchsorted(kept, offsets))
    # New links come ever more slowly even in a steady log, so changes are tested on equal numbers of events.
    even = np.append(np.arange(count) * links * len(order) // len(new), len(order))
    tiles = series(log, [str(stop) for stop in even[1:].tolist()], even, even)
    snapshot_of = np.searchsorted(offsets, even[:-1], side="right") - 1
    return _accumulated(log, series(log, names, offsets, offsets), Tiles(tiles, snapshot_of), threads)


def _describe(names: list[str], cut: Windows, clock: WallClock) -> pd.DataFrame:
    """The metadata that every kind of snapshot has: its start, its end and its day of the week."""
    import pandas as pd

    start, end = (clock.stamps(edge) for edge in cut)
    return pd.DataFrame({"start": start, "end": end, **days_of_week(start)}, pd.Index(names, name="snapshot"))


def _stands_out(silences: Micros, every: Step) -> bool:
    """Whether the first window is partial: it is silent at its edge for longer than any other window is."""
    return bool(silences[0] > max(silences[1:].max(), _LEAST_SILENCE * every.typical))


def _accumulated(log: Log, steps: Snapshots, tiles: Tiles, threads: int | None) -> Snapshots:
    """The cumulative series, in which each of ``steps`` also holds the events of all those before it."""
    metadata = steps.metadata
    stops = metadata["events"].to_numpy().cumsum()
    metadata = metadata.assign(start=metadata["start"].iloc[0], events=stops)
    contents: WindowContents = EventRanges(log.events, np.zeros_like(stops), stops)
    if log.events.weights is None:
        first_seen = log.first_seen(log.directed, threads)
        new = (first_seen == core.NO_LINK) | (first_seen == np.arange(len(first_seen), dtype=np.uint32))
        if _MANY_REPEATS * np.count_nonzero(new) < len(new):
            contents = RunningCounts.of(log.events.links, first_seen, stops)
    return Snapshots(log, contents, metadata, steps.settings, tiles)
