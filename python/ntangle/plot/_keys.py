"""Legends and colour bars. They stand to the right of the axes, where they hide no data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter
from matplotlib.transforms import ScaledTranslation, Transform

from ntangle.plot._canvas import figure_of, size_in_points
from ntangle.plot._colours import Colouring
from ntangle.plot._names import name_length
from ntangle.plot._text import literal, short

GAP = 0.12
"""Inches between the axes and a key."""

PLAIN_NUMBERS = "{x:,.10g}"


def swatch(colour: str, marker: str = "o") -> Line2D:
    return Line2D([], [], linestyle="", marker=marker, markersize=6.5, color=colour, markeredgewidth=0)


def legend(ax: Axes, entries: Sequence[tuple[str, Artist]], title: str = "", *, drop: float = 0) -> None:
    """Draws a legend of texts and their symbols, which starts ``drop`` inches below the top of the axes."""
    if not entries:
        return
    box = ax.legend(
        [handle for _, handle in entries],
        ["-"] * len(entries),  # Matplotlib skips a label that starts with an underscore.
        title=short(title, 28) or None,
        loc="upper left",
        bbox_to_anchor=(GAP, -drop),
        bbox_transform=_inches_from(ax, 1, 1),
        alignment="left",
        frameon=False,
        fontsize="small",
        title_fontsize="small",
        borderaxespad=0,
        borderpad=0,
        handlelength=1.4,
        handletextpad=0.5,
        labelspacing=0.4,
    )
    for text, (label, _) in zip(box.get_texts(), entries, strict=True):
        text.set_text(label)
    literal([*box.get_texts(), box.get_title()])


def colour_bar(ax: Axes, scale: ScalarMappable, title: str, *, bottom: bool = False) -> float:
    """Draws a colour bar at the top or the bottom, and returns its length in inches."""
    length = min(1.5, 0.48 * size_in_points(ax)[1] / 72)
    bounds = (GAP, 0 if bottom else -length, 0.13, length)
    inset = ax.inset_axes(bounds, transform=_inches_from(ax, 1, 0 if bottom else 1))
    bar: Any = figure_of(ax).colorbar(scale, cax=inset, format=StrMethodFormatter(PLAIN_NUMBERS))
    bar.locator = (
        LogLocator(numticks=6) if isinstance(scale.norm, LogNorm) else MaxNLocator(5, steps=[1, 2, 2.5, 5])
    )
    bar.minorlocator = NullLocator()
    bar.outline.set_linewidth(0.5)
    bar.set_label(short(title, 24), fontsize="small")
    inset.tick_params(labelsize="small", length=2, width=0.5)
    literal([inset.yaxis.label])
    return length


def key(ax: Axes, colouring: Colouring | None, names: Sequence[str], marker: str = "o") -> None:
    """Draws the legend or the colour bar that explains the colours of these networks."""
    if colouring is None:
        return
    entries = [(label, swatch(colour, marker)) for label, colour in colouring.entries(names)]
    if colouring.scale is None:
        legend(ax, entries, colouring.title)
    else:
        legend(ax, entries, drop=colour_bar(ax, colouring.scale, colouring.title) + GAP)


def width(colouring: Colouring | None, names: Sequence[str]) -> float:
    """About the inches that :func:`key` takes."""
    if colouring is None:
        return 0.0
    return max(0.8, 0.45 + name_length([label for label, _ in colouring.entries(names)]))


def _inches_from(ax: Axes, x: float, y: float) -> Transform:
    return figure_of(ax).dpi_scale_trans + ScaledTranslation(x, y, ax.transAxes)  # type: ignore[arg-type]
