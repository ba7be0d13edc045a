"""Where two networks differ."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ntangle import _checks
from ntangle._comparison import Comparison
from ntangle._errors import InputError
from ntangle._words import capitalised
from ntangle.plot import _canvas, _keys
from ntangle.plot._bars import ranked_axes
from ntangle.plot._colours import MAIN, TOL_MUTED, palette
from ntangle.plot._inputs import expect
from ntangle.plot._text import captions, literal


def by_size(comparison: Comparison, a: str, b: str | Sequence[str], *, ax: Axes | None = None) -> Axes:
    """The distance between networks against the subgraph size, within its sampling bound.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    a
        The name of a network.
    b
        The name of another, or up to nine names.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a line and a band for each of ``b``.

    See Also
    --------
    ntangle.Comparison.by_size : The numbers behind one line.
    by_part : What each part adds to the distance.

    Examples
    --------
    >>> import ntangle as nt
    >>> comparison = nt.compare(nt.model_families(each=2))
    >>> ax = nt.plot.by_size(comparison, "random-1", ["random-2", "lattice-1"])
    """
    expect("by_size", comparison, Comparison)
    others = _others(b)
    curves = [comparison.by_size(a, other) for other in others]
    sizes = curves[0].index.to_numpy()
    errors = np.array([comparison.errors(n) for n in sizes.tolist()])
    ax = _canvas.axes(ax, height=3.4)
    entries: list[Any] = []
    bounded = False
    styles = zip(captions(others, 28), palette(len(others)), "os^Dv<>ph", strict=False)
    for other, curve, (label, colour, marker) in zip(others, curves, styles, strict=True):
        distances = curve.to_numpy()
        bound = errors[:, [comparison.row(name) for name in (a, other)]].sum(axis=1)
        low, high = np.clip([distances - bound, distances + bound], 0, 1)
        ax.fill_between(sizes, low, high, color=colour, alpha=0.22, linewidth=0)
        (line,) = ax.plot(sizes, distances, color=colour, marker=marker, markersize=3.5, linewidth=1.3)
        entries.append((label, line))
        bounded |= bool((bound > 0).any())
    if bounded:
        entries.append(("sampling bound", Patch(color="0.4", alpha=0.22, linewidth=0)))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.set(xlabel="Subgraph size n", ylabel=capitalised(f"{comparison.label} distance"))
    ax.set_ylim(bottom=-0.02 * ax.get_ylim()[1])
    _keys.legend(ax, entries, f"From {captions([a], 20)[0]} to")
    return ax


def by_part(comparison: Comparison, a: str, b: str, *, top: int = 15, ax: Axes | None = None) -> Axes:
    """What each part adds to the distance between two networks. It suits the profile distance.

    Parameters
    ----------
    comparison
        The result of :func:`ntangle.compare`.
    a, b
        The names of two networks.
    top
        The most parts to show.
    ax
        The axes to draw on. By default, those of a new figure whose size suits the result.

    Returns
    -------
    matplotlib.axes.Axes
        The axes with a bar for each part, the largest first.

    See Also
    --------
    ntangle.Comparison.by_part : The numbers behind the bars.
    by_size : The distance at each subgraph size.

    Examples
    --------
    >>> import ntangle as nt
    >>> comparison = nt.compare(nt.model_families(each=1), metric="profile")
    >>> ax = nt.plot.by_part(comparison, "random-1", "lattice-1")
    """
    expect("by_part", comparison, Comparison)
    parts = comparison.by_part(a, b)
    shown = parts.head(_checks.whole_number("top", top, 1))
    ax = ranked_axes(ax, list(shown.index), len(parts), "parts")
    ax.barh(range(len(shown)), shown, 0.7, color=MAIN)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    ax.set_xlabel(f"Part of the distance between\n{' and '.join(captions([a, b], 28))}")
    literal([ax.xaxis.label])
    return ax


def _others(b: str | Sequence[str]) -> list[str]:
    others = [str(name) for name in b] if np.ndim(b) else [str(b)]
    if not 1 <= len(others) <= len(TOL_MUTED):
        raise InputError(f"b must name from 1 to {len(TOL_MUTED)} networks, not {len(others):,}")
    return others
