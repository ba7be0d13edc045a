"""What explains a comparison."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ntangle import _checks
from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._explanation import explain
from ntangle._explanation.metadata import mst_ranks
from ntangle._inference.corrections import SIGNIFICANT
from ntangle.plot import _canvas, _keys, _marks, _names
from ntangle.plot._bars import ranked_axes
from ntangle.plot._colours import FAINT, MAIN, SECOND
from ntangle.plot._inputs import colouring_for, expect, values_for
from ntangle.plot._text import literal, short

MOST_NAMED_DOTS = 25
"""Ranks crowd along the diagonal, which leaves room for only this many names."""


def explanation(table: pd.DataFrame | Comparison, *, top: int = 15, ax: Axes | None = None) -> Axes:
    """The share of the distances that each property explains, alone and beyond size and density.

    Parameters
    ----------
    table
        The result of :func:`ntangle.explain`, or a comparison to explain by what came with its networks.
    top
        The most properties to show.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the bars of each property, in the order of the table.

    See Also
    --------
    ntangle.explain : Makes the table.
    neighbour_ranks : How one number runs along the spanning tree.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.explanation(nt.explain(nt.compare(nt.model_families(each=3))))
    """
    expect("explanation", table, pd.DataFrame, Comparison)
    table = explain(table) if isinstance(table, Comparison) else table
    if missing := {"r2", "pvalue_holm", "partial_r2", "partial_pvalue_holm"} - set(table):
        raise InputError(f"this is not a table of ntangle.explain: it has no column {min(missing)!r}")
    if table.empty:
        raise InputError("no property varies among these networks, so there is nothing to draw")
    shown = table.head(_checks.whole_number("top", top, 1))
    ax = ranked_axes(ax, list(shown.index), len(table), "properties", pitch=0.32)
    entries: list[Any] = []
    tested = table["pvalue_holm"].notna().any()
    for prefix, label, colour, shift in (
        ("", "Alone", MAIN, -0.19),
        ("partial_", "Beyond size\nand density", SECOND, 0.19),
    ):
        if prefix and shown[f"{prefix}r2"].isna().all():
            continue
        fills = np.where((shown[f"{prefix}pvalue_holm"] <= SIGNIFICANT) | (not tested), colour, "white")
        rows = np.arange(len(shown)) + shift
        ax.barh(rows, shown[f"{prefix}r2"], 0.33, color=fills, edgecolor=colour, linewidth=0.8)
        entries.append((label, Patch(color=colour)))
    if tested:
        entries.append(
            (f"Not significant\n(Holm, {SIGNIFICANT:g})", Patch(facecolor="white", edgecolor="0.3"))
        )
    ax.set_xlabel("Share of the squared distances (adjusted R²)")
    _keys.legend(ax, entries)
    return ax


def neighbour_ranks(
    comparison: Comparison,
    by: Any = "(size)",
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each network's rank by a number, against the mean rank of its neighbours in the spanning tree.

    Dots along the diagonal mean that the number orders the collection.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    by
        The number, in any form that ``color`` takes. By default it is each network's number of nodes.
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
        The axes with a dot for each network. A note above gives the correlation.

    See Also
    --------
    explanation : What each property explains.
    mst : The tree that says who the neighbours are.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.neighbour_ranks(nt.compare(nt.model_families(each=3)), "density")
    """
    expect("neighbour_ranks", comparison, Comparison)
    values = values_for(comparison, by, metadata)
    ranks = mst_ranks(comparison, values.astype(float) if values.dtype.kind in "iuf" else values, n)
    colouring = colouring_for(comparison, color, metadata)
    present, points = list(ranks.index), ranks.to_numpy()
    ax = _canvas.axes(ax, 4.6 + _keys.width(colouring, present), 4.4)
    count = len(present)
    ax.plot([1, count], [1, count], color=FAINT, linewidth=0.8, linestyle="--")
    _marks.dots(ax, points, present, colouring)
    named = _names.wanted(names, count, MOST_NAMED_DOTS)
    ax.margins(0.1 if named else 0.03)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5]))
    title = "" if values.name is None else f" by {short(values.name).strip('()')}"
    ax.set(xlabel=f"Rank{title}", ylabel="Mean rank of neighbours in the MST")
    literal([ax.xaxis.label])
    if named:
        _names.name_dots(ax, points, present)
    _keys.key(ax, colouring, present)
    correlation = f"r = {np.corrcoef(points.T)[0, 1]:.2f}, " if np.ptp(points, axis=0).all() else ""
    _canvas.note(ax, f"{correlation}{count:,} networks")
    return ax
