"""Figures of a contrast between groups of networks."""

from __future__ import annotations

from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from ntangle import _checks
from ntangle._contrast import Contrast
from ntangle._errors import InputError
from ntangle._inference.corrections import SIGNIFICANT
from ntangle.plot import _bars, _canvas, _keys, _marks, _names
from ntangle.plot._colours import INK, MAIN, OTHER, SECOND, Colouring
from ntangle.plot._inputs import expect
from ntangle.plot._text import captions, literal, short

MOST_PAIRS, MOST_MATRIX_NODES = 45, 1000
"""More rows, or more cells, than these could not be told apart on a page."""
FURTHEST = 4
"""A dot more standard deviations from the mean than this is drawn there, so as not to squeeze the rest."""
SHADED_QUANTILE = 0.999
"""The colour scale ends at this quantile of the effects, so a few extreme edges do not fade the rest."""
EDGES_FOR_A_NODE = 5
"""A subnetwork is drawn with at most this many arcs for each node. More would merge into one blot."""


def effects(contrast: Contrast, *, ax: Axes | None = None) -> Axes:
    """How far apart each two groups are, with 95% intervals.

    Parameters
    ----------
    contrast
        The result of :func:`ntangle.contrast`, for two or more groups.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a dot and an interval for each pair of groups.

    See Also
    --------
    leading_features : The features in which the groups differ.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.effects(nt.contrast(nt.model_families(each=5)))
    """
    expect("effects", contrast, Contrast)
    table = contrast.pairs.dropna(subset="effect").sort_values("effect", ascending=False)
    if table.empty:
        raise InputError("there are no pairs of groups to draw; for a number, see plot.leading_features")
    shown = table.head(MOST_PAIRS)
    names = [f"{short(a, 16)} and {short(b, 16)}" for a, b in zip(shown["a"], shown["b"], strict=True)]
    ax = _bars.ranked_axes(ax, names, len(table), "pairs")
    values = shown[["effect_low", "effect", "effect_high"]].to_numpy(float)
    low, effect, high = np.minimum(values, 1.05 * values[np.isfinite(values)].max(initial=1)).T
    colours = np.where(shown["pvalue_fwer"] <= SIGNIFICANT, MAIN, OTHER).tolist()
    ax.hlines(range(len(shown)), low, high, colors=colours, linewidth=1.6)
    ax.scatter(effect, range(len(shown)), s=28, c=colours, zorder=3, clip_on=False)
    ax.set_xlim(left=0)
    ax.set_xlabel("Distance between middles / spread within groups")
    verdicts = {MAIN: "differ in middle or spread\n(corrected p ≤ 0.05)", OTHER: "not shown to differ"}
    _keys.legend(ax, [(text, _keys.swatch(colour)) for colour, text in verdicts.items() if colour in colours])
    return ax


def leading_features(contrast: Contrast, count: int = 6, *, ax: Axes | None = None) -> Axes:
    """The features that differ most, with a dot for each network and a bar at each group's mean.

    Parameters
    ----------
    contrast
        The result of :func:`ntangle.contrast`.
    count
        How many features to show. A star marks those that differ after correction.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a band of dots for each feature.

    See Also
    --------
    effects : How far apart the groups are overall.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.leading_features(nt.contrast(nt.model_families(each=5)), 3)
    """
    expect("leading_features", contrast, Contrast)
    table, labels = contrast.features.head(_checks.whole_number("count", count, 1)), contrast.labels
    values = contrast.feature_values.loc[labels.index, table.index]
    scores = ((values - values.mean()) / values.std().replace(0, 1)).clip(-FURTHEST, FURTHEST)
    rows = [f"{name}{' *' * bool(p <= SIGNIFICANT)}" for name, p in table["pvalue_fwer"].items()]
    bands = len(contrast.levels)
    ax = _bars.ranked_axes(
        ax, rows, len(contrast.features), "features", pitch=0.3 + 0.09 * min(bands or 4, 8)
    )
    ax.set_ylim(len(rows) - 0.5, -0.5)
    if bands:
        band = labels.cat.codes.to_numpy()
        jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(labels))
        heights = (band + 0.5 + jitter) / bands
    else:
        heights = 1 - labels.rank().to_numpy() / (len(labels) + 1)
    cells = scores.set_axis(range(len(rows)), axis=1).reset_index(drop=True).stack().dropna()
    network, row = (cells.index.get_level_values(level).to_numpy() for level in (0, 1))
    points = np.column_stack([cells.to_numpy(), row + 0.8 * (heights[network] - 0.5)])
    colouring = label_colouring(contrast)
    _marks.dots(ax, points, list(labels.index[network]), colouring)
    if bands:
        means = scores.groupby(band).mean().to_numpy()
        tops = np.arange(len(rows)) + 0.8 * (np.arange(bands)[:, None] / bands - 0.5)
        ax.vlines(means.ravel(), tops.ravel(), tops.ravel() + 0.8 / bands, INK, linewidth=1.4, zorder=4)
    ax.hlines(np.arange(1, len(rows)) - 0.5, 0, 1, "0.85", linewidth=0.6, transform=ax.get_yaxis_transform())
    ax.set_xlabel("Standard deviations from the mean of all networks")
    _keys.key(ax, colouring, list(labels.index))
    return ax


def differences(contrast: Contrast, *, ax: Axes | None = None) -> Axes:
    """The effect on each edge as a matrix, in the order of the contrast's ``node_order``.

    Below the diagonal are all the edges, and above it those that differ after correction. With direction, all
    arcs are shown, from the row to the column.

    Parameters
    ----------
    contrast
        The result of :func:`ntangle.contrast`, for networks on shared nodes.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the matrix.

    See Also
    --------
    subnetwork : One connected set of differing edges.

    Examples
    --------
    >>> import ntangle as nt, numpy as np
    >>> rng = np.random.default_rng(0)
    >>> matrices = [np.corrcoef(rng.normal(size=(10, 50))) for _ in range(12)]
    >>> ax = nt.plot.differences(nt.contrast(matrices, ["a", "b"] * 6))
    """
    expect("differences", contrast, Contrast)
    edges, directed = contrast.edges, contrast.choices.directed
    everyone = contrast.node_attributes.index
    strongest = pd.unique(edges[["source", "target"]].to_numpy().ravel())[:MOST_MATRIX_NODES]
    nodes, blocks = _ordered(contrast, everyone if len(everyone) <= MOST_MATRIX_NODES else strongest)
    first, second = (nodes.get_indexer(pd.Index(edges[end])) for end in ("source", "target"))
    kept = (first >= 0) & (second >= 0)
    first, second, effect = first[kept], second[kept], edges["effect"].to_numpy()[kept]
    top = (
        float(np.quantile(finite, SHADED_QUANTILE))
        if len(finite := np.abs(effect[np.isfinite(effect)]))
        else 0
    )
    top = top or 1
    effect, matrix = effect.clip(-top, top), np.zeros((len(nodes), len(nodes)))
    if directed:
        matrix[first, second] = effect
    else:
        low, high = np.minimum(first, second), np.maximum(first, second)
        matrix[high, low] = effect
        matrix[low, high] = effect * (edges["pvalue_fwer"].to_numpy()[kept] <= SIGNIFICANT)

    ax = _canvas.axes(ax, height=5.6)
    is_signed = len(contrast.levels) <= 2
    colours = mpl.colormaps["RdBu_r" if is_signed else "gist_heat_r"]
    image = ax.imshow(matrix, colours, vmin=-top * is_signed, vmax=top, interpolation_stage="data")
    ax.spines[:].set(visible=True, linewidth=0.5)
    if blocks is not None and blocks.dtype.kind != "f" and blocks.nunique() <= _names.MOST_BESIDE_DOTS / 2:
        _name_blocks(ax, blocks)
    elif len(nodes) <= _names.MOST_IN_A_ROW:
        for which in ("x", "y"):
            _names.name_axis(ax, which, _named(contrast, nodes))
    else:
        ax.set(
            xticks=[],
            yticks=[],
            xlabel="Nodes, in order of " + ("id" if blocks is None else short(blocks.name)),
        )
        literal([ax.xaxis.label])
    levels = [short(level, 9) for level in contrast.levels]
    title = (
        "Highest - lowest (d)"
        if not is_signed
        else f"{levels[1]} - {levels[0]} (d)"
        if levels
        else "Correlation"
    )
    _keys.colour_bar(ax, image, title)
    part = "From row to column" if directed else "Below the diagonal: all edges. Above it: corrected p ≤ 0.05"
    _canvas.note(ax, part + f". {len(nodes):,} of {len(everyone):,} nodes" * (len(nodes) < len(everyone)))
    return ax


def subnetwork(contrast: Contrast, number: int = 0, *, most: int = 40, ax: Axes | None = None) -> Axes:
    """One connected set of differing edges, as arcs between its named nodes.

    Parameters
    ----------
    contrast
        The result of :func:`ntangle.contrast`, for networks on shared nodes.
    number
        Its row in ``contrast.subnetworks``. The first is the largest.
    most
        The most nodes to show. Of a larger set, the strongest edges are drawn.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a row for each node. A note above gives the p-value.

    See Also
    --------
    differences : The effect on every edge.

    Examples
    --------
    >>> import ntangle as nt, numpy as np
    >>> rng = np.random.default_rng(0)
    >>> matrices = [np.corrcoef(rng.normal(size=(10, 50))) for _ in range(12)]
    >>> ax = nt.plot.subnetwork(nt.contrast(matrices, ["a", "b"] * 6, threshold=1))
    """
    expect("subnetwork", contrast, Contrast)
    most = _checks.whole_number("most", most, 2)
    if contrast.subnetworks.empty:
        raise InputError(
            f"no edge passes the threshold of {contrast.threshold:.3g}, so there is no subnetwork"
        )
    whole = contrast.subnetworks.iloc[
        _checks.whole_number("number", number, 0, len(contrast.subnetworks) - 1)
    ]
    edges = contrast.edges[contrast.edges["subnetwork"].isin([number])]
    codes, ids = pd.factorize(edges[["source", "target"]].to_numpy().ravel())
    fits = np.maximum.accumulate(codes)[1::2] < most
    edges = edges[fits].head(EDGES_FOR_A_NODE * most)
    nodes, _ = _ordered(contrast, ids[: codes[: 2 * len(edges)].max() + 1])

    ax = _canvas.axes(ax, height=max(2.4, 0.7 + _names.row_length(len(nodes))))
    first, second = (nodes.get_indexer(pd.Index(edges[end]))[:, None] for end in ("source", "target"))
    turn = np.linspace(0, np.pi, 41)
    arcs = np.stack(
        [abs(second - first) / 2 * np.sin(turn), first + (second - first) * (1 - np.cos(turn)) / 2], 2
    )
    strength = edges["statistic"].abs().rank(pct=True).to_numpy()
    kinds, styles, title = _edge_styles(contrast, edges)
    colours, dashes = zip(*(styles[kind] for kind in kinds), strict=True)
    lines = LineCollection(
        list(arcs), colors=colours, linestyles=list(dashes), linewidths=0.6 + 1.4 * strength, alpha=0.8
    )
    ax.add_collection(lines)
    if contrast.choices.directed:
        for marker, chosen in (("v", (second > first)[:, 0]), ("^", (second < first)[:, 0])):
            tips = arcs[chosen, len(turn) // 2]
            ax.scatter(
                tips[:, 0], tips[:, 1], s=30, c=np.array(colours)[chosen].tolist(), marker=marker, zorder=3
            )
    ax.scatter(np.zeros(len(nodes)), range(len(nodes)), s=14, c=INK, zorder=3, clip_on=False)
    ax.set(
        xlim=(-0.02 * arcs[..., 0].max(), 1.03 * arcs[..., 0].max()), ylim=(len(nodes) - 0.5, -0.5), xticks=[]
    )
    ax.spines[:].set_visible(False)
    _names.name_axis(ax, "y", _named(contrast, nodes))
    entries = [
        (short(kind, 28), Line2D([], [], color=colour, linestyle=dash))
        for kind, (colour, dash) in sorted(styles.items())
    ]
    _keys.legend(ax, entries, title)
    some = f"The strongest {len(edges):,} of " * bool(len(edges) < whole["edges"])
    _canvas.note(ax, f"{some}{whole['edges']:,} edges; corrected p = {whole['pvalue']:.2g}")
    return ax


def label_colouring(contrast: Contrast) -> Colouring:
    return Colouring.of(contrast.labels, categorical=bool(contrast.levels))


def _edge_styles(
    contrast: Contrast, edges: pd.DataFrame
) -> tuple[list[str], dict[str, tuple[str, Any]], str]:
    """The kind of each edge, the colour and dashes of each kind, and the title of their legend."""
    if len(contrast.levels) <= 2:
        kinds = list(edges["direction"])
        return (
            kinds,
            {
                kind: (SECOND if effect > 0 else MAIN, "-")
                for kind, effect in zip(kinds, edges["effect"], strict=True)
            },
            "Edge",
        )
    means = edges[[f"mean {level}" for level in contrast.levels]].to_numpy()
    offsets = means - np.median(means, axis=1, keepdims=True)
    colouring, kinds, styles = label_colouring(contrast), [], {}
    for row in offsets:
        level, is_high = contrast.levels[np.abs(row).argmax()], row.max() >= -row.min()
        kinds.append(f"{level}, {'high' if is_high else 'low'}")
        styles[kinds[-1]] = colouring.colour(level), "-" if is_high else "--"
    return kinds, styles, "Most unusual group"


def _ordered(contrast: Contrast, chosen: Any) -> tuple[pd.Index[str], pd.Series[Any] | None]:
    """Some nodes in the order of the contrast's attribute, with its values. Blocks keep their order."""
    nodes = contrast.node_attributes.index
    nodes = nodes[nodes.isin(chosen)]
    if (blocks := contrast.node_order) is None:
        return nodes, None
    blocks = blocks[nodes]
    keys = blocks.to_numpy() if blocks.dtype.kind in "iuf" else blocks.factorize(use_na_sentinel=False)[0]
    blocks = blocks.iloc[np.argsort(keys, kind="stable")]
    return blocks.index, blocks


def _named(contrast: Contrast, nodes: pd.Index[str]) -> list[str]:
    return list(nodes if contrast.node_names is None else contrast.node_names[nodes])


def _name_blocks(ax: Axes, blocks: pd.Series[Any]) -> None:
    """Rules off the blocks, and names those that are thick enough for a line of text."""
    codes, values = blocks.astype(object).fillna("no value").factorize()
    sizes = np.bincount(codes)
    borders = np.cumsum(sizes) - 0.5
    for rule in (ax.hlines, ax.vlines):
        rule(borders[:-1], -0.5, len(blocks) - 0.5, "0.45", linewidth=0.4)
    thick = sizes >= len(blocks) / 40
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks((borders - sizes / 2)[thick], captions(values[thick], 24))
        axis.set_tick_params(length=0, labelsize=_names.LARGEST - 1, labelrotation=90 * (axis is ax.xaxis))
        literal(axis.get_ticklabels())
