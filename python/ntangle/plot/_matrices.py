"""A comparison's distances as a heat map and as a map in the plane."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ntangle._comparison import Comparison
from ntangle._comparison.graphs import block
from ntangle._comparison.scaling import principal_coordinates
from ntangle.plot import _canvas, _keys, _layout, _marks, _names
from ntangle.plot._inputs import colouring_for, condensed, distance_label, expect, note_left_out

MOST_ROWS = 2000
"""A page has no more dots than this, so a larger heat map shows evenly spaced rows."""


def heatmap(
    comparison: Comparison,
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The distance matrix in the order of the tree, with a coloured tile for each network.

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
        The axes with the matrix. The names are their tick labels.

    See Also
    --------
    ntangle.Comparison.distances : The numbers behind the shades.
    dendrogram : The tree that orders the rows.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.heatmap(nt.compare(nt.model_families(each=2)), 8)
    """
    expect("heatmap", comparison, Comparison)
    colouring, leaves = colouring_for(comparison, color, metadata), comparison.upgma(n).leaves
    present, distances = condensed(comparison, n)
    count, row_of = len(leaves), {name: row for row, name in enumerate(present)}
    rows = np.array([row_of[name] for name in leaves])[_layout.spread(count, MOST_ROWS)]
    matrix = block(distances, count, rows, rows)

    named = _names.wanted(names, count, _names.MOST_BESIDE_DOTS)
    side = max(3.4, 0.85 * _names.row_length(count)) if named else 4.8
    margin = _names.name_length(leaves, 8 if count < 30 else 6.5) if named else 0.3
    room = 72 * side if ax is None else 0.7 * min(_canvas.size_in_points(ax))
    ax = _canvas.axes(ax, side + margin + max(0.8, _keys.width(colouring, leaves)), side + margin + 0.4)
    end = count - 0.5
    edges = np.linspace(-0.5, end, len(matrix) + 1)
    image = _marks.shades(ax, matrix, edges, edges)
    start = -0.5 - 0.04 * count
    tiles = _marks.strip(count, start, -0.5 - 0.007 * count)
    _marks.tiles(ax, tiles, leaves, colouring)
    _marks.tiles(ax, tiles[..., ::-1], leaves, colouring)
    ax.set(xlim=(start, end), ylim=(end, start), xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if named:
        _names.name_axis(ax, "x", leaves, room / 1.04)
        _names.name_axis(ax, "y", leaves, room / 1.04)
    else:
        ax.set_xlabel(f"{count:,} networks, in the order of the tree")
    _keys.colour_bar(ax, image, "Distance", bottom=True)
    _keys.key(ax, colouring, leaves, "s")
    note_left_out(ax, comparison, n, distance_label(comparison, n))
    return ax


def embedding(
    comparison: Comparison,
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A two-dimensional map in which near networks are alike: their principal coordinates.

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
        The axes with a dot for each network. Both have the scale of the distances.

    See Also
    --------
    ntangle.Comparison.coordinates : The coordinates as a table.
    mst : The networks linked to their neighbours.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.embedding(nt.compare(nt.model_families(each=2)), color="size")
    """
    expect("embedding", comparison, Comparison)
    colouring = colouring_for(comparison, color, metadata)
    present, distances = condensed(comparison, n)
    count = len(present)
    landmarks = _layout.spread(count, _layout.MOST_LANDMARKS)
    from_landmarks = block(distances, count, landmarks, np.arange(count))
    points, shares = principal_coordinates(from_landmarks, landmarks)

    ax = _canvas.axes(ax, height=4.6)
    _marks.dots(ax, points, present, colouring)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    ax.set(xlabel=f"First coordinate ({shares[0]:.0%})", ylabel=f"Second coordinate ({shares[1]:.0%})")
    if _names.wanted(names, count, _names.MOST_BESIDE_DOTS):
        _names.name_dots(ax, points, present)
    _keys.key(ax, colouring, present)
    note_left_out(ax, comparison, n, distance_label(comparison, n))
    return ax
