"""Drawings of the labelled patterns that a model relied on."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from ntangle import _checks
from ntangle._classification import Evaluation
from ntangle._classification.patterns import PatternNode, parse
from ntangle._errors import InputError
from ntangle.plot import _canvas
from ntangle.plot._colours import INK, MAIN, SECOND
from ntangle.plot._inputs import expect
from ntangle.plot._text import literal, short

ACROSS = 3
"""Patterns in a row. Each has a square cell whose side is 1."""
RADIUS, LONGEST_STEP = 0.36, 0.2
"""The room for a pattern in its cell, and the longest edge, so that small patterns are not stretched."""


def patterns(evaluation: Evaluation, *, top: int = 9, ax: Axes | None = None) -> Axes:
    """The labelled patterns that mattered most, each drawn around the node that it describes.

    A node with a solid outline has no neighbours but those shown. One with a dotted outline may have more. A
    pattern is a tree of walks, so a ring is drawn opened up, and its nodes may appear twice.

    Parameters
    ----------
    evaluation
        The result of :func:`ntangle.evaluate`, on networks whose nodes or edges have labels.
    top
        The most patterns to show.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a grid of patterns, the most important first.

    See Also
    --------
    importances : All kinds of feature, as bars.

    Examples
    --------
    >>> import ntangle as nt
    >>> ax = nt.plot.patterns(nt.evaluate(nt.model_families(each=3), include="patterns", cv=3))
    """
    expect("patterns", evaluation, Evaluation)
    shown = list(evaluation.patterns.items())[: _checks.whole_number("top", top, 1)]
    if not shown:
        raise InputError("this evaluation counted no patterns; they need labels on the nodes or the edges")
    rows = -(-len(shown) // ACROSS)
    ax = _canvas.axes(ax, height=rows * _canvas.WIDTH / ACROSS)
    for place, (name, pattern) in enumerate(shown):
        row, column = divmod(place, ACROSS)
        _draw(ax, parse(pattern), np.array([column + 0.5, row + 0.57]))
        title = (
            f"{place + 1}. {short(name, 30)}\nimportance {evaluation.importances['permutation'][name]:.2g}"
        )
        literal([ax.text(column + 0.5, row + 0.02, title, ha="center", va="top", fontsize=7.5, color=INK)])
    ax.set(xlim=(0, ACROSS), ylim=(rows, 0), aspect="equal")
    ax.set_axis_off()
    return ax


def _draw(ax: Axes, nodes: Sequence[PatternNode], centre: NDArray[np.float64]) -> None:
    points = centre + _radial_layout(nodes)
    size = 7.5 if len(nodes) <= 16 else 5.5
    links = [
        (points[node.parent], point)
        for node, point in zip(nodes, points, strict=True)
        if node.parent is not None
    ]
    ax.add_collection(LineCollection(links, colors="0.45", linewidths=1))
    texts = []
    for node, (x, y) in zip(nodes, points.tolist(), strict=True):
        is_centre = node.parent is None and (node.is_complete or len(nodes) == 1)
        outline = {
            "boxstyle": "round,pad=0.25,rounding_size=0.7",
            "facecolor": "#dbe9f6" if is_centre else "white",
            "edgecolor": MAIN,
            "linestyle": "solid" if node.is_complete else "dotted",
        }
        texts.append(
            ax.text(x, y, short(node.label, 10), ha="center", va="center", fontsize=size, bbox=outline)
        )
        if node.edge_label and node.parent is not None:
            x, y = (points[node.parent] + (x, y)) / 2
            backing = {"boxstyle": "square,pad=0.05", "facecolor": "white", "linewidth": 0}
            label = short(node.edge_label, 8)
            texts.append(
                ax.text(
                    x, y, label, ha="center", va="center", fontsize=size - 1.5, color=SECOND, bbox=backing
                )
            )
    literal(texts)


def _radial_layout(nodes: Sequence[PatternNode]) -> NDArray[np.float64]:
    """Each node lies on the circle of its depth, in a wedge as wide as its share of the leaves."""
    leaves = np.zeros(len(nodes))
    for place, node in reversed(list(enumerate(nodes))):
        leaves[place] = max(leaves[place], 1)
        if node.parent is not None:
            leaves[node.parent] += leaves[place]
    depths, starts, taken = np.zeros((3, len(nodes)))
    for place, node in enumerate(nodes):
        if (parent := node.parent) is not None:
            depths[place], starts[place] = depths[parent] + 1, starts[parent] + taken[parent]
            taken[parent] += leaves[place]
    angles = 2 * np.pi * (starts + leaves / 2 - leaves[min(1, len(nodes) - 1)] / 2) / leaves[0]
    radii = depths * min(LONGEST_STEP, RADIUS / max(depths.max(), 1))
    points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(points - (points.max(axis=0) + points.min(axis=0)) / 2)
