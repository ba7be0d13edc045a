"""Axes for a ranked list of bars."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes

from ntangle.plot import _canvas, _names


def ranked_axes(ax: Axes | None, names: Sequence[object], total: int, noun: str, pitch: float = 0.22) -> Axes:
    """Axes with name ``i`` at ``y = i``, from the top, and ``pitch`` inches for each.

    A note says so if the names are only the first of ``total``.
    """
    ax = _canvas.axes(ax, height=max(2.0, 0.9 + pitch * len(names)))
    ax.set_ylim(len(names) - 0.4, -0.6)
    _names.name_axis(ax, "y", names)
    ax.spines["left"].set_visible(False)
    ax.axvline(0, color="0.2", linewidth=0.8)
    ax.grid(axis="x", color="0.9", linewidth=0.6)
    ax.set_axisbelow(True)
    if total > len(names):
        _canvas.note(ax, f"The first {len(names):,} of {total:,} {noun}")
    return ax
