"""Distributions of the density t_n."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._explanation import rewired
from ntangle._input import network
from ntangle._network import Network
from ntangle._signature import OptionsGiven, Signature, Signatures, gather
from ntangle.plot import _canvas, _keys, _marks, _names
from ntangle.plot._colours import MAIN, SECOND, TOL_MUTED, Colouring
from ntangle.plot._inputs import colouring_for, expect
from ntangle.plot._marks import Points
from ntangle.plot._text import literal

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def density(
    signatures: Signatures | Comparison | Signature | Mapping[str, Signature],
    n: int,
    *,
    color: Any = None,
    metadata: Any = None,
    cumulative: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """P(t_n) of several networks at one size.

    Parameters
    ----------
    signatures
        Signatures, a comparison, or one signature.
    n
        The subgraph size.
    color, metadata, ax
        See :mod:`ntangle.plot`. By default, up to nine networks get a colour each, and more without classes
        are coloured by size.
    cumulative
        Whether to draw P(t_n <= t), in which the KS distance is the largest vertical gap.
        By default it is drawn for more than 30 networks, whose probabilities would make a tangle.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a line for each network that reaches the size.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.density(nt.signatures(nt.model_families(each=1)), 10)
    """
    expect("density", signatures, Signatures, Comparison, Signature, dict)
    held = signatures.signatures if isinstance(signatures, Comparison) else signatures
    several = gather({"network": held} if isinstance(held, Signature) else held, {})
    n, table = several.options.sizes[several.options.level(n)], several.table
    reaching = np.flatnonzero(table.largest_components >= n)
    rows = reaching[_marks.shuffled(len(reaching))].tolist()
    if not rows:
        raise InputError(f"no network has a component of {n} nodes")
    names = [several.contents.names[row] for row in rows]
    if color is None and 1 < len(names) <= len(TOL_MUTED):
        colouring: Colouring | None = Colouring.of(pd.Series(names, index=names))
    else:
        colouring = colouring_for(several, color, metadata)
        if colouring is None and color is None and len(names) > 1 and np.ptp(table.nodes):
            colouring = Colouring.of(pd.Series(table.nodes, list(several), float, "Nodes"))
    cumulative = len(names) > 30 if cumulative is None else cumulative

    curves = [_curve(*table.histogram(row, n, "edges"), n, cumulative) for row in rows]
    ax = _canvas.axes(ax, height=3.6)
    colours, few = _marks.colours(colouring, names), len(names) <= len(TOL_MUTED)
    width, alpha = (np.interp(len(names), [9, 60, 600], ends) for ends in ([1.4, 0.9, 0.4], [1, 0.8, 0.4]))
    lines = LineCollection(curves, colors=colours, linewidths=width, alpha=alpha, zorder=2)
    _marks.tag(lines, names)
    ax.add_collection(lines)
    if few and not cumulative and n <= 20:
        for curve, colour in zip(curves, colours, strict=True):
            ax.plot(*curve[curve[:, 1] > 0].T, "o", color=colour, markersize=3)
    # A long, thin tail would squeeze the bulk of every curve into a corner.
    right = max(
        curve[curve[:, 1] < 0.999 if cumulative else curve[:, 1] > 5e-4, 0].max(initial=0) for curve in curves
    )
    right = min(1, right + 2 * _step(n))
    ax.autoscale_view()
    # Matplotlib's mathematics would take longer to load than the figure takes to draw.
    symbol = f"t{str(n).translate(_SUBSCRIPTS)}"
    ax.set(xlim=(-0.02 * right, 1.02 * right), xlabel=f"Density {symbol} (0 for a tree, 1 for a clique)")
    ax.set_ylabel("Cumulative probability" if cumulative else f"P({symbol})")
    literal([ax.xaxis.label, ax.yaxis.label])
    _keys.key(ax, colouring, names)
    if missing := len(several) - len(names):
        _canvas.note(ax, f"{missing:,} of {len(several):,} networks too small to show")
    return ax


def _step(n: int) -> float:
    """The density that one more edge adds."""
    return 2 / ((n - 1) * (n - 2))


def _curve(edges: Any, probabilities: Any, n: int, cumulative: bool) -> Points:
    extra, most = (edges.astype(np.int64) - (n - 1)).tolist(), round(1 / _step(n))
    # The neighbours of each value are drawn too, or a line would pass over those that never occur.
    shares = {near: 0.0 for value in extra for near in (value - 1, value + 1) if 0 <= near <= most}
    shares.update(zip(extra, probabilities.tolist(), strict=True))
    curve: Points = np.array(sorted(shares.items())) * (_step(n), 1)
    if cumulative:
        curve[:, 1] = curve[:, 1].cumsum()
    return curve


def across_sizes(
    graph: Any, twin: Any = None, *, ax: Axes | None = None, **options: Unpack[OptionsGiven]
) -> Axes:
    """One network's P(t_n) at every size, back to back with its rewired twin's.

    Bars are probabilities, scaled at each size, and lines are means. The scale of density is its square root.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes, or a signature.
    twin
        A graph or its signature. By default ``nt.rewired(graph)``, or none if ``graph`` is a signature.
    ax
        See :mod:`ntangle.plot`.
    **options
        Those of :func:`ntangle.signature`. The seed also decides the twin.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the bars and means at each size.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.across_sizes(nt.model_families(each=1)["small-world-1"])
    """
    given = [
        item if isinstance(item, Signature) else network(item) for item in (graph, twin) if item is not None
    ]
    if twin is None and isinstance(given[0], Network):
        if options.get("weighted"):
            raise InputError("a rewired twin has no weights, so weighted=True needs a twin of your own")
        given.append(rewired(given[0], directed=bool(options.get("directed")), seed=options.get("seed") or 0))
    both = list(gather(given, options).values())
    signature = both[0]
    sides = list(zip(("Network", "Rewired twin"), both, (MAIN, SECOND), (-1, 1), strict=False))
    sizes = [n for n in signature.sizes if n <= signature.largest_component]
    if not sizes:
        raise InputError(f"the network has no component of {signature.sizes[0]} nodes")

    ax = _canvas.axes(ax, height=3.8)
    densities = [[one.density(n) for n in sizes] for _, one, _, _ in sides]
    top = max(_bulk(shares).index.max() for side in densities for shares in side if len(shares)) or 1.0
    entries: list[Any] = []
    for (label, _, colour, direction), side in zip(sides, densities, strict=True):
        bars = np.concatenate(
            [_bars(at, direction, sizes[at], shares, top) for at, shares in enumerate(side)]
        )
        ax.add_collection(PolyCollection(list(bars), facecolors=colour, linewidths=0, alpha=0.55))
        means = [shares.index.to_numpy() @ shares.to_numpy() if len(shares) else np.nan for shares in side]
        ax.plot(means, "o-", color=colour, markersize=3, linewidth=1.1)
        entries.append((label, _keys.swatch(colour, "s")))
    entries.append(("Mean", Line2D([], [], color="0.35", marker="o", markersize=3, linewidth=1.1)))
    ax.set_yscale("function", functions=(_signed_root, _signed_square))
    ticks = [
        tick
        for tick in (0, 0.002, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
        if tick == 0 or top / 150 < tick <= top
    ]
    ax.set_yticks(ticks, [f"{tick:g}" for tick in ticks])
    _names.size_axis(ax.xaxis, sizes)
    ax.set(xlim=(-0.7, len(sizes) - 0.3), ylim=(-0.0009 * top, 1.06 * top))
    ax.set_ylabel("Density $t_n$ (square-root scale)")
    _keys.legend(ax, entries)
    return ax


def _bulk(shares: pd.Series[float]) -> pd.Series[float]:
    """Less the values whose bars would be too short to see."""
    return shares[shares >= 0.005 * shares.max()]


def _bars(at: int, direction: int, n: int, shares: pd.Series[float], top: float) -> Points:
    shown = _bulk(shares)
    values, ends = shown.index.to_numpy(), at + direction * 0.46 * (shown / shown.max()).to_numpy()
    roots = np.sqrt(values)
    half = np.minimum(0.014 * top**0.5, (np.sqrt(values + _step(n)) - roots) / 2)
    low, high, start = _signed_square(roots - half), _signed_square(roots + half), np.full(len(shown), at)
    return np.stack(
        [np.column_stack([start, ends, ends, start]), np.column_stack([low, low, high, high])], axis=2
    )


def _signed_root(values: Any) -> Any:
    return np.sign(values) * np.sqrt(np.abs(values))


def _signed_square(values: Any) -> Any:
    return np.sign(values) * np.square(values)
