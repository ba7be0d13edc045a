"""Distributions of the density t_n."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from ntangle._checks import true_or_false
from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._explanation import rewired
from ntangle._input import network
from ntangle._network import Network
from ntangle._signature import Ensemble, Signature, Signatures, Statistic, gather
from ntangle._signature.options import Options, options_among
from ntangle.plot import _canvas, _keys, _marks, _names
from ntangle.plot._colours import MAIN, SECOND, TOL_MUTED, Colouring
from ntangle.plot._inputs import colouring_for, expect
from ntangle.plot._marks import Points
from ntangle.plot._text import literal

MOST_PLAIN_CURVES = 30
"""More curves of probability than this make a tangle, so they are drawn as cumulative ones."""
LARGEST_DOTTED_SIZE = 20
"""At larger sizes the possible densities lie so close that a dot on each would hide the line."""
NEGLECTED_TAIL = 0.001
"""The probability that may lie beyond the end of the axis. It would be thinner than a line."""
SHORTEST_BAR = 0.005
"""A bar below this share of the longest would be under a pixel long, and is left out."""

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
    """The distribution P(t_n) of the density of subgraphs, for several networks at one size.

    Parameters
    ----------
    signatures
        Signatures, a comparison, or one signature.
    n
        The subgraph size.
    color
        What colours the networks: the name of a column of ``metadata``, a Series or dict by network name, or
        a value for each network in order. By default up to nine networks get a colour each, and more are
        coloured by their labels, their folders or their size. False gives no colouring.
    metadata
        A table with a row for each network, as :func:`ntangle.explain` takes it. It holds the named columns.
    cumulative
        Whether to draw P(t_n <= t), in which the KS distance is the largest vertical gap.
        By default it is drawn for more than 30 networks, whose probabilities would make a tangle.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a line for each network that reaches the size.

    See Also
    --------
    across_sizes : One network at every size.
    ntangle.Signature.density : The numbers behind one line.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.density(nt.signatures(nt.model_families(each=1)), 10)
    """
    expect("density", signatures, Signatures, Comparison, Signature, Mapping)
    held = signatures.signatures if isinstance(signatures, Comparison) else signatures
    if not isinstance(held, Signatures):
        held = {"network": held} if isinstance(held, Signature) else dict(held)
    several = gather(held, {})
    n, table = several.options.sizes[several.options.level(n)], several.table
    histograms = [table.histogram(row, n, "edges") for row in range(len(table))]
    reaching = np.flatnonzero([len(edges) for edges, _ in histograms])
    rows = reaching[_marks.shuffled(len(reaching))].tolist()
    if not rows:
        raise InputError(f"no network has a component of {n} nodes{_after_cuts(table.options)}")
    names = [several.contents.names[row] for row in rows]
    if color is None and 1 < len(names) <= len(TOL_MUTED):
        colouring: Colouring | None = Colouring.of(pd.Series(names, index=names))
    else:
        colouring = colouring_for(several, color, metadata)
        if colouring is None and color is None and len(names) > 1 and np.ptp(table.nodes):
            colouring = Colouring.of(pd.Series(table.nodes, list(several), float, "Nodes"))
    cumulative = (
        len(names) > MOST_PLAIN_CURVES if cumulative is None else true_or_false("cumulative", cumulative)
    )

    curves = [_curve(histograms[row], n, cumulative) for row in rows]
    ax = _canvas.axes(ax, height=3.6)
    colours, few = _marks.colours(colouring, names), len(names) <= len(TOL_MUTED)
    width, alpha = (np.interp(len(names), [9, 60, 600], ends) for ends in ([1.4, 0.9, 0.4], [1, 0.8, 0.4]))
    lines = LineCollection(curves, colors=colours, linewidths=width, alpha=alpha, zorder=2)
    _marks.tag(lines, names)
    ax.add_collection(lines)
    if few and not cumulative and n <= LARGEST_DOTTED_SIZE:
        for curve, colour in zip(curves, colours, strict=True):
            ax.plot(*curve[curve[:, 1] > 0].T, "o", color=colour, markersize=3)
    # A long, thin tail would squeeze the bulk of every curve into a corner.
    right = max(
        curve[curve[:, 1] < 1 - NEGLECTED_TAIL if cumulative else curve[:, 1] > NEGLECTED_TAIL / 2, 0].max(
            initial=0
        )
        for curve in curves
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


def _after_cuts(options: Options) -> str:
    """The end of a message about components, which under ``weighted=True`` are those of the cuts."""
    return " among its strongest links" * bool(options.weighted)


def _step(n: int) -> float:
    """The density that one more edge adds."""
    return 2 / ((n - 1) * (n - 2))


def _curve(histogram: tuple[Any, Any], n: int, cumulative: bool) -> Points:
    """The points of one line: densities, and their probabilities or cumulative probabilities."""
    edges, probabilities = histogram
    extra, most = (edges.astype(np.int64) - (n - 1)).tolist(), round(1 / _step(n))
    # The neighbours of each value are drawn too, or a line would pass over those that never occur.
    shares = {near: 0.0 for value in extra for near in (value - 1, value + 1) if 0 <= near <= most}
    shares.update(zip(extra, probabilities.tolist(), strict=True))
    curve: Points = np.array(sorted(shares.items())) * (_step(n), 1)
    if cumulative:
        curve[:, 1] = curve[:, 1].cumsum()
    return curve


def across_sizes(
    graph: Any,
    twin: Any = None,
    *,
    weighted: bool | None = None,
    directed: bool | None = None,
    sizes: Iterable[int] | int | None = None,
    ensemble: Ensemble | None = None,
    statistics: Iterable[Statistic] | Statistic | None = None,
    profile: bool | None = None,
    tolerance: float | None = None,
    samples: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One network's P(t_n) at every size, back to back with its rewired twin's.

    Bars are probabilities, scaled at each size, and lines are means. The scale of density is its square root.

    Parameters
    ----------
    graph
        Anything that :func:`ntangle.network` takes, or a signature.
    twin
        A graph or its signature. By default ``nt.rewired(graph)``, or none if ``graph`` is a signature.
    weighted
        True draws the mean over four nested cuts by weight, and needs a ``twin`` that has weights.
    directed
        True samples with the direction of the links, and keeps the in- and out-degrees in the twin.
    sizes
        Numbers of nodes in a subgraph, 3 to 20 by default.
    ensemble
        ``"growth"``, the default, grows subgraphs from random nodes. ``"uniform"`` makes all of them equally
        likely.
    statistics, profile
        What else the signatures measure, so that the options of a comparison can be passed on whole. Only the
        density is drawn, so the statistics must include ``"edges"``.
    tolerance
        The largest KS error of each distribution at 95% confidence, 0.01 by default.
    samples
        A fixed number of walks or particles, in place of ``tolerance``.
    seed
        The random seed of the sampling and of the twin, 0 by default.
    threads
        How many threads to use, all cores by default.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the bars and means at each size.

    See Also
    --------
    density : Several networks at one size.
    ntangle.beyond_degrees : Tests the difference from rewired twins.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.across_sizes(nt.model_families(each=1)["small-world-1"])
    """
    options = options_among(locals())
    given = [
        item if isinstance(item, Signature) else network(item) for item in (graph, twin) if item is not None
    ]
    if twin is None and isinstance(given[0], Network):
        if weighted:
            raise InputError("a rewired twin has no weights, so weighted=True needs a twin of your own")
        given.append(rewired(given[0], directed=bool(directed), seed=seed or 0))
    both = list(gather(given, options).values())
    signature = both[0]
    sides = list(
        zip(
            ("Network", "Rewired twin" if twin is None else "Twin"),
            both,
            (MAIN, SECOND),
            (-1, 1),
            strict=False,
        )
    )
    shown = [n for n in signature.sizes if len(signature.density(n))]
    if not shown:
        raise InputError(
            f"the network has no component of {signature.sizes[0]} nodes{_after_cuts(signature.options)}"
        )

    ax = _canvas.axes(ax, height=3.8)
    densities = [[one.density(n) for n in shown] for _, one, _, _ in sides]
    top = max(_bulk(shares).index.max() for side in densities for shares in side if len(shares)) or 1.0
    entries: list[Any] = []
    for (label, _, colour, direction), side in zip(sides, densities, strict=True):
        bars = np.concatenate(
            [_bars(at, direction, shown[at], shares, top) for at, shares in enumerate(side)]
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
    _names.size_axis(ax.xaxis, shown)
    ax.set(xlim=(-0.7, len(shown) - 0.3), ylim=(-0.0009 * top, 1.06 * top))
    ax.set_ylabel("Density $t_n$ (square-root scale)")
    _keys.legend(ax, entries)
    return ax


def _bulk(shares: pd.Series[float]) -> pd.Series[float]:
    """The probabilities without those whose bars would be too short to see."""
    return shares[shares >= SHORTEST_BAR * shares.max()]


def _bars(at: int, direction: int, n: int, shares: pd.Series[float], top: float) -> Points:
    """The corners of the bars of one size, which start at ``x = at`` and point left (-1) or right (1)."""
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
