"""Graphs whose nodes are networks."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ntangle import _checks
from ntangle._comparison import Comparison, graphs
from ntangle._errors import LimitError
from ntangle.plot import _canvas, _keys, _layout, _marks, _names
from ntangle.plot._colours import Colouring
from ntangle.plot._inputs import colouring_for, condensed, distance_label, expect, note_left_out
from ntangle.plot._links import links_between

MOST_LINKS = 1_000_000
"""More links than this are solid ink on any page, and take long to draw."""
KEPT_OF_THE_TREE = 0.8
"""The default cutoff keeps this share of the spanning tree's links, so the widest gaps part the graph."""


def mst(
    comparison: Comparison,
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The minimum spanning tree. The length of a drawn link carries no meaning.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    n
        One subgraph size. By default, the combined distance.
    color
        What colours the networks: the name of a column of ``metadata``, a Series or dict by network name, or
        a value for each network in order. By default it is the labels that came with the networks, or else
        their folders. False gives no colouring.
    metadata
        A table with a row for each network, as :func:`ntangle.explain` takes it. It holds the named columns.
    names
        Whether to write the networks' names. By default they are written if there is room.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot for each network, and the links of the tree.

    See Also
    --------
    ntangle.Comparison.mst : The tree as a rustworkx graph.
    threshold : All the links up to a distance.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.mst(nt.compare(nt.model_families(each=2)))
    """
    expect("mst", comparison, Comparison)
    colouring = colouring_for(comparison, color, metadata)
    present, distances = condensed(comparison, n)
    ax = _draw(ax, present, graphs.spanning_pairs(distances, len(present)), colouring, names)
    note_left_out(ax, comparison, n, distance_label(comparison, n))
    return ax


def threshold(
    comparison: Comparison,
    cutoff: float | None = None,
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The graph that links the networks at most ``cutoff`` apart.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    cutoff
        The largest distance that gives a link.
        By default, the distance that keeps four fifths of the links of the minimum spanning tree.
    n
        One subgraph size. By default, the combined distance.
    color
        What colours the networks: the name of a column of ``metadata``, a Series or dict by network name, or
        a value for each network in order. By default it is the labels that came with the networks, or else
        their folders. False gives no colouring.
    metadata
        A table with a row for each network, as :func:`ntangle.explain` takes it. It holds the named columns.
    names
        Whether to write the networks' names. By default they are written if there is room.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot for each network, and the links. A note above gives the cutoff.

    See Also
    --------
    ntangle.Comparison.threshold : The same as a rustworkx graph.
    mst : The fewest links that join all the networks.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.threshold(nt.compare(nt.model_families(each=2)), 0.1)
    """
    expect("threshold", comparison, Comparison)
    colouring = colouring_for(comparison, color, metadata)
    present, distances = condensed(comparison, n)
    if cutoff is None:
        kept = np.quantile(
            distances[graphs.spanning_pairs(distances, len(present))], KEPT_OF_THE_TREE, method="lower"
        )
        # It is rounded up to two digits, so that the note gives the exact value.
        unit = 10 ** (np.floor(np.log10(kept)) - 1) if kept else 1
        cutoff = max(float(kept), float(f"{np.ceil(kept / unit) * unit:.2g}"))
    close = distances <= _checks.number("cutoff", cutoff, 0)
    if (links := np.count_nonzero(close)) > MOST_LINKS:
        raise LimitError(
            f"a cutoff of {cutoff:g} gives {links:,} links, and a figure takes {MOST_LINKS:,}; "
            "lower it, or draw the minimum spanning tree"
        )
    ax = _draw(ax, present, np.flatnonzero(close), colouring, names)
    note_left_out(ax, comparison, n, f"Linked up to {cutoff:g}: {distance_label(comparison, n)}")
    return ax


def _draw(
    ax: Axes | None,
    present: list[str],
    pairs: graphs.Positions,
    colouring: Colouring | None,
    names: bool | None,
) -> Axes:
    count = len(present)
    edges = np.column_stack(graphs.ends(pairs, count))
    points = _layout.graph_layout(count, edges)
    width, height = np.ptp(points, axis=0) + 1
    tallest = float(np.interp(count, [4, 50], [2.6, 5.8]))
    ax = _canvas.axes(ax, height=float(np.clip(6.5 * height / width + 0.6, min(tallest, 4.6), tallest)))
    ax.add_collection(links_between(points, edges), autolim=False)
    _marks.dots(ax, points, present, colouring)
    named = _names.wanted(names, count, _names.MOST_BESIDE_DOTS)
    ax.margins(float(np.interp(count, [4, 30], [0.2, 0.07])) if named else 0.02)
    if not named or count < 15:
        ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    if named:
        _names.name_dots(ax, points, present, points[edges])
    _keys.key(ax, colouring, present)
    return ax
