"""How a series of networks drifts and changes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ntangle._errors import InputError
from ntangle._evolution import Evolution
from ntangle._evolution.tracks import VOLUME
from ntangle._signature.options import Options
from ntangle._words import capitalised
from ntangle.plot import _canvas, _keys, _layout, _marks, _names
from ntangle.plot._colours import FAINT, INK, MAIN, MISSING, NUMBERS, OKABE_ITO, SECOND, palette
from ntangle.plot._inputs import distance_label, expect, in_even_ratios
from ntangle.plot._marks import Points
from ntangle.plot._matrices import MOST_ROWS
from ntangle.plot._text import short
from ntangle.plot._time_axis import MOST_DRAWN_SINGLY, TimeAxis

LONG_SERIES = 120
"""Past this many snapshots, a line for every size would hide the others."""
SHORT_SERIES = 40
"""Up to this many snapshots, there is room for a dot on each."""

ON_SHADES = "#00b8e6"
"""A colour that shows on every shade of distance."""

_GAP_STYLE: dict[str, Any] = {"facecolor": "#f6f6f6", "edgecolor": FAINT, "hatch": "////", "linewidth": 0}
"""Hatched and colourless, so that a gap is not taken for the tinted band of a sampling bound."""
_PLAIN_RHYTHM = np.log(1.25)
"""A rhythm is drawn in links if the busiest phase has a quarter more than the quietest."""


def drift(
    evolution: Evolution,
    sizes: int | Iterable[int] | None = None,
    *,
    by_time: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """The distance from the reference against time, with change points, anomalies and gaps.

    Parameters
    ----------
    evolution
        The result of :func:`ntangle.evolve`.
    sizes
        A line for each. By default all of them, or four for a series of over 120 snapshots. Up to six get
        their sampling bounds. A metric without sizes has one line.
    by_time
        False spaces the snapshots evenly, even if their times are known.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a line for each size.

    See Also
    --------
    time_by_size : The same distances at every size.
    time_by_time : The distance between every two snapshots.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.drift(nt.evolve(nt.model_families(each=4)), [4, 8, 16])
    """
    expect("drift", evolution, Evolution)
    table, time_axis = evolution.distances(), TimeAxis(evolution, by_time)
    definition, chosen = evolution.comparison.definition, _chosen(evolution, table, sizes)
    few, places = len(chosen) < len(OKABE_ITO), time_axis.places[time_axis.rows]
    distances, bounds = (
        one[list(chosen)].to_numpy()[time_axis.rows].T for one in (table, evolution.bounds())
    )
    ramp = ListedColormap(mpl.colormaps[NUMBERS](np.linspace(0, 0.92, 256)))
    scale = ScalarMappable(None if few else Normalize(chosen[0], chosen[-1]), ramp)
    colours: Any = palette(len(chosen)) if few else scale.to_rgba(np.array(chosen))

    ax = _canvas.axes(ax, height=3.6)
    short_series = len(places) <= SHORT_SERIES
    style: dict[str, Any] = {"linewidth": 1.2 if short_series else 0.9 if few else 0.6, "marker": "o"}
    entries: list[Any] = []
    for n, values, bound, colour in zip(chosen, distances, bounds, colours, strict=False):
        # A value between two gaps has no line to show it.
        unknown = np.pad(np.isnan(values), 1, constant_values=True)
        dotted = short_series | (unknown[:-2] & unknown[2:])
        (line,) = ax.plot(
            places, values, color=colour, markersize=2 + few, markevery=dotted.tolist(), **style
        )
        if few:
            low, high = np.clip([values - bound, values + bound], 0, definition.highest)
            ax.fill_between(*_pinched_at_gaps(places, low, high), color=colour, alpha=0.22, linewidth=0)
            entries.append((f"n = {n}" if definition.has_sizes else "distance", line))
    if few and (bounds > 0).any():
        entries.append(("sampling bound", Patch(color=colours[0], alpha=0.22, linewidth=0)))
    entries += [
        *_changes(ax, evolution, time_axis, None if sizes is None else chosen, "black"),
        *_anomalies(ax, evolution, time_axis),
        *_gaps(ax, evolution, time_axis),
    ]
    top = 1.05 * max(np.nanmax(distances + few * np.nan_to_num(bounds), initial=0), 0.01)
    ax.set(xlim=time_axis.edges[[0, -1]], ylim=(-0.02 * top, top), ylabel=_distance(evolution))
    time_axis.label(ax.xaxis)
    _keys.legend(ax, entries, drop=0 if few else _keys.colour_bar(ax, scale, "Subgraph size n") + _keys.GAP)
    _canvas.note(ax, _against(evolution))
    return ax


def _pinched_at_gaps(places: Points, low: Points, high: Points) -> tuple[Points, Points, Points]:
    """A band as one polygon, which has no height across the gaps.

    Matplotlib would draw a polygon for each stretch between two gaps, which is slow when there are hundreds.
    """
    known = np.pad(~np.isnan(low), 1)
    # Each known place is listed three times. The first and last copies close the band beside a gap.
    is_open = np.stack([known[:-2], known[1:-1], known[2:]], axis=1)[known[1:-1]].ravel()
    places, low, high = (np.repeat(values[known[1:-1]], 3) for values in (places, low, high))
    kept = ~is_open | (np.arange(len(places)) % 3 == 1)
    return places[kept], low[kept], np.where(is_open, high, low)[kept]


def _chosen(evolution: Evolution, distances: pd.DataFrame, sizes: Any) -> tuple[Any, ...]:
    """The columns of the distances to draw."""
    definition = evolution.comparison.definition
    definition.check_choice_of_size(sizes)
    if sizes is not None:
        options = evolution.signatures.options
        return tuple(options.sizes[options.level(n)] for n in Options().updated({"sizes": sizes}).sizes)
    if not definition.has_sizes:
        return tuple(distances)
    measured = [n for n in evolution.sizes if distances[n].notna().any()] or evolution.sizes[:1]
    return tuple(in_even_ratios(measured, 4) if len(distances) > LONG_SERIES else measured)


def time_by_size(evolution: Evolution, *, by_time: bool = True, ax: Axes | None = None) -> Axes:
    """The distance from the reference as a heat map of time against size.

    A change point is drawn across the sizes at which it shows.

    Parameters
    ----------
    evolution
        The result of :func:`ntangle.evolve`.
    by_time
        False spaces the snapshots evenly, even if their times are known.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the heat map.

    See Also
    --------
    drift : The same distances as lines.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.time_by_size(nt.evolve(nt.model_families(each=4)))
    """
    expect("time_by_size", evolution, Evolution)
    evolution.comparison.definition.check_choice_of_size("time_by_size")
    time_axis, sizes = TimeAxis(evolution, by_time), evolution.sizes
    distances, edges = (
        evolution.distances().to_numpy()[time_axis.rows].T,
        time_axis.edges[[*time_axis.rows, -1]],
    )
    ax = _canvas.axes(ax, height=3.4)
    image = _marks.shades(ax, distances, edges, np.arange(-0.5, len(sizes), dtype=np.float64))
    changes, entries = evolution.changes, _blank(distances)
    for position, shows in zip(changes["position"], changes["sizes"], strict=True):
        rows = np.flatnonzero(np.isin(sizes, shows))
        lines = ax.vlines(
            [time_axis.edges[position]] * len(rows), rows - 0.5, rows + 0.5, ON_SHADES, linewidth=1.3
        )
        entries["change point"] = lines
    _names.size_axis(ax.yaxis, sizes)
    time_axis.label(ax.xaxis)
    _keys.colour_bar(ax, image, "Distance", bottom=True)
    _keys.legend(ax, list(entries.items()))
    _canvas.note(ax, f"{_distance(evolution)}. {_against(evolution)}")
    return ax


def time_by_time(
    evolution: Evolution, n: int | None = None, *, by_time: bool = True, ax: Axes | None = None
) -> Axes:
    """The distance between every two snapshots. A regime is a dark square, and a cycle a chequerboard.

    Parameters
    ----------
    evolution
        The result of :func:`ntangle.evolve`.
    n
        One subgraph size. By default, the combined distance.
    by_time
        False spaces the snapshots evenly, even if their times are known.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the heat map.

    See Also
    --------
    drift : The distance from one reference.
    states : The recurring states along the series.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.time_by_time(nt.evolve(nt.model_families(each=4)))
    """
    expect("time_by_time", evolution, Evolution)
    time_axis, comparison = TimeAxis(evolution, by_time), evolution.comparison
    rows = time_axis.rows[_layout.spread(len(time_axis.rows), MOST_ROWS)]
    distances, edges = comparison.pairs(n).square(rows), time_axis.edges[[*rows, -1]]
    empty = evolution.signatures.num_edges[rows] == 0
    distances[empty] = distances[:, empty] = np.nan
    ax = _canvas.axes(ax, 6.4, 4.9)
    image = _marks.shades(ax, distances, edges, edges)
    ax.invert_yaxis()
    changes = _changes(ax, evolution, time_axis, None if n is None else (n,), ON_SHADES)
    time_axis.label(ax.xaxis)
    time_axis.label(ax.yaxis)
    _keys.colour_bar(ax, image, "Distance", bottom=True)
    _keys.legend(ax, [*_blank(distances).items(), *changes])
    _canvas.note(ax, distance_label(comparison, n))
    return ax


def states(evolution: Evolution, *, by_time: bool = True, ax: Axes | None = None) -> Axes:
    """The number of links against time, coloured by state, with change points, anomalies and gaps.

    Parameters
    ----------
    evolution
        The result of :func:`ntangle.evolve`.
    by_time
        False spaces the snapshots evenly, even if their times are known.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot for each snapshot.

    See Also
    --------
    time_by_time : The distances that the states come from.
    rhythm : One cycle of a regular rhythm.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.states(nt.evolve(nt.model_families(each=4)))
    """
    expect("states", evolution, Evolution)
    time_axis, kinds = TimeAxis(evolution, by_time), evolution.timeline.states
    places, links = time_axis.places[time_axis.rows], evolution.signatures.num_edges[time_axis.rows]
    ax = _canvas.axes(ax, height=3.2)
    ax.plot(places, links, color=FAINT, linewidth=0.6)
    entries, many = [], len(places) > MOST_DRAWN_SINGLY
    style: dict[str, Any] = {
        "s": _marks.dot_width(len(places)) ** 2,
        "linewidths": 0,
        "zorder": 3,
        "rasterized": many,
    }
    for state, colour in enumerate(palette(kinds.max() + 1)):
        own = kinds[time_axis.rows] == state
        ax.scatter(places[own], links[own], color=colour, **style)
        entries.append((f"state {state}", _keys.swatch(colour)))
    entries = entries if kinds.any() else []
    entries += [
        *_changes(ax, evolution, time_axis, None, "black"),
        *_anomalies(ax, evolution, time_axis),
        *_gaps(ax, evolution, time_axis),
    ]
    top = 1.08 * max(links.max(), 1)
    ax.set(xlim=time_axis.edges[[0, -1]], ylim=(-0.03 * top, top), ylabel="Links")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.yaxis.set_major_formatter(StrMethodFormatter(_keys.PLAIN_NUMBERS))
    time_axis.label(ax.xaxis)
    _keys.legend(ax, entries)
    return ax


def rhythm(evolution: Evolution, *, ax: Axes | None = None) -> Axes:
    """All the cycles of the rhythm laid over each other, with the median of each phase.

    It shows the number of links if that follows the rhythm, and otherwise a summary of the structure.

    Parameters
    ----------
    evolution
        The result of :func:`ntangle.evolve`, with a ``period``.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot for each snapshot, and the line of medians.

    See Also
    --------
    states : The whole series, coloured by state.

    Examples
    --------
    >>> import ntangle as nt
    >>> path, triangle = [(0, 1), (1, 2)], [(0, 1), (1, 2), (2, 0)]
    >>> ax = nt.plot.rhythm(nt.evolve([path, path, triangle] * 8, sizes=[3]))
    """
    expect("rhythm", evolution, Evolution)
    timeline = evolution.timeline
    if timeline.rhythm is None:
        raise InputError("no rhythm was found in this series, so there is none to draw")
    phases, tracks, rows = timeline.phases, timeline.tracks, np.flatnonzero(timeline.whole)
    swings = np.ptp(phases.effects, axis=0)
    if swings[VOLUME] > _PLAIN_RHYTHM or not swings[:VOLUME].any():
        values, label = tracks.links[rows].astype(float), "Links"
    else:
        rows, track = rows[tracks.links[rows] > 0], int(swings[:VOLUME].argmax())
        values, label = tracks.values[rows, track], "Structure (the summary that varies most)"
    phase = phases.phase[rows]
    medians = pd.Series(values).groupby(phase).median().reindex(range(phases.period))
    ax = _canvas.axes(ax, 6.4, 3.6)
    size, many = _marks.dot_width(len(rows)) ** 2, len(rows) > MOST_DRAWN_SINGLY
    dots = ax.scatter(phase, values, s=size, color=MAIN, alpha=0.4, linewidths=0, rasterized=many)
    (line,) = ax.plot(medians.index, medians.to_numpy(), color=INK, linewidth=1.3)
    ax.set(xlabel="Place in the cycle", ylabel=label)
    _label_phases(ax, evolution)
    _keys.legend(ax, [("snapshot", dots), ("median", line)])
    _canvas.note(ax, f"A rhythm of {evolution.period:,} snapshots")
    return ax


def _label_phases(ax: Axes, evolution: Evolution) -> None:
    """By weekday, time of day or month, if the cycle is one of the calendar."""
    timeline = evolution.timeline
    period, metadata = timeline.phases.period, timeline.tested.signatures.metadata
    form = {"a day": "%H:%M", "a week": "%a", "a year": "%b"}.get(timeline.grid.calendar.get(period, ""))
    if form is None or metadata is None or metadata["start"].dtype.kind != "M":
        ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        return
    phases, rows = np.unique(timeline.phases.phase, return_index=True)
    labels = metadata["start"].iloc[rows].dt.strftime(form).to_numpy()
    ticks = np.flatnonzero(labels != np.roll(labels, 1))
    ticks = ticks[:: -(-len(ticks) // 8)]
    ax.set_xticks(phases[ticks], labels[ticks])


def _distance(evolution: Evolution) -> str:
    return capitalised(f"{evolution.comparison.label} distance")


def _against(evolution: Evolution) -> str:
    reference, typical = evolution.reference, " (typical)" * (evolution.reference_rule == "typical")
    return f"Reference: {'the previous snapshot' if reference == 'previous' else short(reference)}{typical}"


def _anomalies(ax: Axes, evolution: Evolution, time_axis: TimeAxis) -> list[Any]:
    """Marks anomalies along the top, since an empty snapshot has no distance to put a mark at."""
    places = time_axis.places[evolution.anomalies["position"].to_numpy()]
    if not len(places):
        return []
    style: dict[str, Any] = {"marker": "v", "s": 36, "color": SECOND, "linewidths": 0, "zorder": 4}
    ax.scatter(places, np.full(len(places), 0.97), transform=ax.get_xaxis_transform(), **style)
    return [("anomaly", _keys.swatch(SECOND, "v"))]


def _blank(distances: Points) -> dict[str, Any]:
    """The legend entry for the cells that have no distance, if there are any."""
    return {"empty or\ntoo small": Patch(color=MISSING)} if np.isnan(distances).any() else {}


def _changes(
    ax: Axes, evolution: Evolution, time_axis: TimeAxis, sizes: tuple[int, ...] | None, colour: str
) -> list[Any]:
    """Draws a line at each change point that shows at one of the sizes, and returns the legend entries."""
    changes, entries = evolution.changes, {}
    for position, shows, abrupt in zip(changes["position"], changes["sizes"], changes["abrupt"], strict=True):
        if sizes is None or set(shows) & set(sizes):
            line = ax.axvline(
                time_axis.edges[position], color=colour, linewidth=1.1, linestyle="--" if abrupt else ":"
            )
            entries["change point" if abrupt else "gradual change"] = line
    return sorted(entries.items())


def _gaps(ax: Axes, evolution: Evolution, time_axis: TimeAxis) -> list[Any]:
    """Hatches each run of empty snapshots, and returns the legend entry."""
    empty = np.pad(evolution.signatures.num_edges == 0, 1)
    runs = time_axis.edges[np.flatnonzero(np.diff(empty))].reshape(-1, 2)
    bands = [[(start, 0), (end, 0), (end, 1), (start, 1)] for start, end in runs]
    shapes = PolyCollection(
        bands,
        transform=ax.get_xaxis_transform(),
        zorder=0,
        rasterized=len(bands) > MOST_DRAWN_SINGLY,
        **_GAP_STYLE,
    )
    ax.add_collection(shapes, autolim=False)
    return [("gap (no links)", Patch(**_GAP_STYLE))] if bands else []
