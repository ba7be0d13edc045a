"""The UPGMA tree, straight or circular."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from ntangle._checks import true_or_false
from ntangle._comparison import Comparison, Tree
from ntangle._errors import InputError
from ntangle.plot import _canvas, _keys, _marks, _names
from ntangle.plot._colours import INK, Colouring
from ntangle.plot._inputs import colouring_for, distance_label, expect, note_left_out
from ntangle.plot._marks import Points
from ntangle.plot._text import captions, literal

OPENING = math.radians(16)
"""The gap at the top of a circular tree, which holds its scale."""
LONGEST_ON_A_CIRCLE = 26
"""The characters of a name in a circular tree, where the longest name takes room on every side."""
ARC_STEP = math.radians(2)
"""An arc is drawn with a corner this often, which looks smooth at the size of a page."""


def dendrogram(
    result: Comparison | Tree,
    n: int | None = None,
    *,
    color: Any = None,
    metadata: Any = None,
    circular: bool = False,
    names: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The UPGMA tree, with a coloured tile at each leaf.

    Parameters
    ----------
    result
        A comparison, or a tree made from one.
    n
        One subgraph size, for a comparison. By default, the combined distance.
    color
        What colours the networks: the name of a column of ``metadata``, a Series or dict by network name, or
        a value for each network in order. By default it is the labels that came with the networks, or else
        their folders. False gives no colouring.
    metadata
        A table with a row for each network, as :func:`ntangle.explain` takes it. It holds the named columns.
    circular
        Whether the leaves lie on a circle.
    names
        Whether to write the networks' names. By default they are written if there is room.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with the tree. The names of a straight tree are its tick labels.

    See Also
    --------
    ntangle.Comparison.upgma : The tree itself, which can be cut into clusters.
    heatmap : The distances in the order of the tree.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.dendrogram(nt.compare(nt.model_families(each=2)), circular=True)
    """
    expect("dendrogram", result, Comparison, Tree)
    if isinstance(result, Tree) and n is not None:
        raise InputError("a tree has no choice of size; pass n to upgma, or draw the comparison")
    circular = true_or_false("circular", circular)
    tree = result if isinstance(result, Tree) else result.upgma(n)
    colouring, leaves = colouring_for(result, color, metadata), tree.leaves
    label = "Distance" if isinstance(result, Tree) else distance_label(result, n)
    named = _names.wanted(names, len(leaves), 2 * _names.MOST_IN_A_ROW if circular else _names.MOST_IN_A_ROW)
    ax = (_circular if circular else _straight)(ax, _elbows(tree, leaves), leaves, colouring, named)
    ax.set_xlabel(label)
    _keys.key(ax, colouring, leaves, "s")
    if isinstance(result, Comparison):
        note_left_out(ax, result, n, label if circular else "")
    return ax


def _elbows(tree: Tree, leaves: Sequence[str]) -> Points:
    """For each merge, four corners as (height, position), from one child round to the other."""
    place = {name: at for at, name in enumerate(leaves)}
    positions = [float(place[name]) for name in tree.names]
    children = tree.linkage[:, :2].astype(np.int64)
    for left, right in children.tolist():
        positions.append((positions[left] + positions[right]) / 2)
    tops = tree.linkage[:, 2]
    feet = np.concatenate([np.zeros(len(leaves)), tops])[children]
    heights = np.column_stack([feet[:, 0], tops, tops, feet[:, 1]])
    return np.stack([heights, np.array(positions)[children[:, [0, 0, 1, 1]]]], axis=2)


def _branches(ax: Axes, points: Points, starts: Any, leaves: int) -> None:
    """Draws all the branches as one path, which is quick to draw and small to save."""
    codes = np.full(len(points), Path.LINETO)
    codes[starts] = Path.MOVETO
    width = float(np.clip(2.6 / leaves**0.27, 0.3, 1.2))
    style: dict[str, Any] = {"fill": False, "edgecolor": INK, "linewidth": width, "clip_on": False}
    ax.add_artist(PathPatch(Path(points, codes), in_layout=False, zorder=2, **style))


def _straight(
    ax: Axes | None, elbows: Points, leaves: list[str], colouring: Colouring | None, named: bool
) -> Axes:
    count, top = len(leaves), elbows[..., 0].max() or 1.0
    ax = _canvas.axes(ax, height=max(2.4, _names.row_length(count) + 0.8) if named else 6.5)
    _branches(ax, elbows.reshape(-1, 2), slice(None, None, 4), count)
    left = -top * (0.035 if named else 0.07)
    _marks.tiles(ax, _marks.strip(count, left, -0.006 * top), leaves, colouring)
    ax.set(xlim=(left, 1.02 * top), ylim=(count - 0.5 + count / 150, -0.5), yticks=[])
    ax.set_xticks(_scale(top, 6))
    ax.spines["left"].set_visible(False)
    ax.spines["bottom"].set_bounds(0, 1.02 * top)
    if named:
        _names.name_axis(ax, "y", leaves)
    else:
        ax.set_ylabel(f"{count:,} networks")
    return ax


def _circular(
    ax: Axes | None, elbows: Points, leaves: list[str], colouring: Colouring | None, named: bool
) -> Axes:
    count, top = len(leaves), elbows[..., 0].max() or 1.0
    shown = captions(leaves, LONGEST_ON_A_CIRCLE) if named else []
    side = max(3.8, _names.row_length(count) / 2.9) + 1.7 * _names.name_length(shown) if named else 5.4
    ax = _canvas.axes(ax, side + _keys.width(colouring, leaves), side + 0.2)
    step = (2 * math.pi - OPENING) / count

    def radius(height: Any) -> Any:
        return 1 - 0.92 * height / top

    def angle(position: Any) -> Any:
        return math.pi / 2 - OPENING / 2 - step * (position + 0.5)

    def at(radii: Any, positions: Any) -> Points:
        return np.stack([radii * np.cos(angle(positions)), radii * np.sin(angle(positions))], axis=-1)

    # Each merge is drawn as a line in from one child, an arc, and a line out to the other child.
    first, last = elbows[:, 0, 1], elbows[:, 3, 1]
    sizes = 4 + (np.abs(last - first) * step / ARC_STEP).astype(np.int64)
    starts, merge = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    along = np.clip((np.arange(len(merge)) - starts[merge] - 1) / (sizes[merge] - 3), 0, 1)
    heights = elbows[merge, 1, 0]
    heights[starts], heights[starts + sizes - 1] = elbows[:, 0, 0], elbows[:, 3, 0]
    _branches(ax, at(radius(heights), first[merge] + along * (last - first)[merge]), starts, count)

    rim = 1.06 if named else 1.09
    across = np.linspace(-0.5, 0.5, 2 + int(step / ARC_STEP))
    outline = np.arange(count)[:, None] + np.concatenate([across, across[::-1]])
    _marks.tiles(ax, at(np.repeat([1.012, rim], len(across)), outline), leaves, colouring)
    for height in _scale(top, 5):
        if radius(height) > 0.35:
            ax.add_artist(Circle((0, 0), radius(height), fill=False, color="0.88", linewidth=0.5, zorder=0))
            ax.text(0, radius(height), f"{height:g}", ha="center", va="top", fontsize=6.5, color="0.35")

    texts = []
    for position, name in enumerate(shown):
        degrees = math.degrees(angle(position))
        flipped = degrees < -90
        style: dict[str, Any] = {"rotation": degrees + 180 * flipped, "ha": "right" if flipped else "left"}
        x, y = at(rim + 0.025, position)
        texts.append(ax.text(x, y, name, va="center", rotation_mode="anchor", in_layout=False, **style))
    literal(texts)
    ax.set_axis_off()
    ax.add_artist(_canvas.BeforeDrawing(partial(_fit_circle, ax, texts, rim + 0.025, step)))
    return ax


def _fit_circle(ax: Axes, texts: list[Text], rim: float, step: float, renderer: Any) -> None:
    """Makes the circle as large as its names allow. Limits keep it round: a fixed aspect clips legends."""
    room = np.array(_canvas.size_in_points(ax))
    radius, centre = room.min() / 2, np.zeros(2)
    if texts:
        lengths = _fit_names(texts, radius, step, renderer)
        outwards = np.array([text.get_position() for text in texts]) / rim
        for tried in np.linspace(0.2, 1, 60) * room.min() / 2:
            tips = np.vstack([(tried + lengths[:, None]) * outwards, [(tried, tried), (-tried, -tried)]])
            if (np.ptp(tips, axis=0) + _names.LARGEST <= room).all():
                radius, centre = tried, (tips.min(axis=0) + tips.max(axis=0)) / 2
    x, y = rim / radius * (centre[:, None] + room[:, None] * [-0.5, 0.5])
    ax.set(xlim=x, ylim=y)


def _fit_names(texts: list[Text], half: float, step: float, renderer: Any) -> Points:
    """Takes the largest font that keeps the names apart, and returns their lengths in points."""
    font = texts[0].get_fontproperties().copy()
    font.set_size(10)
    widths = [renderer.get_text_width_height_descent(text.get_text(), font, False)[0] for text in texts]
    ems = 1.06 * np.array(widths) / renderer.points_to_pixels(10)
    size = min(half * step / (_names.LEADING + ems.max() * step), 0.6 * half / max(ems.max(), 1))
    size = min(max(size, _names.SMALLEST), _names.LARGEST)
    inner = half - ems.max() * size
    fits = bool(inner > 0.25 * half)
    every = math.ceil(1.05 * size / (inner * step)) if fits else 1
    for position, text in enumerate(texts):
        text.set(fontsize=size, visible=fits and position % every == 0)
    return np.asarray(ems * size * fits)


def _scale(top: float, most: int) -> list[float]:
    """Round heights from 0 to ``top``, with at most ``most`` steps between them."""
    return [
        tick for tick in MaxNLocator(most, steps=[1, 2, 5]).tick_values(0, top) if 0 <= tick <= 1.02 * top
    ]
